package analyze

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
)

func TestArchivesThatCannotBeListedMayReplaceAnything(t *testing.T) {
	s := newSession(t, map[string]string{"docs/a.md": "a", "broken.tar": "no archive"})
	s.Git("archive", "-o", "docs.tar", "HEAD:docs")
	s.stops(
		`git archive HEAD | tar -x`, `curl -L https://example.com/x.tgz | tar xz`, `curl https://example.com/x.tgz | tar xzf - -C src`, `tar xf broken.tar`,
		`curl -O https://example.com/x.zip && unzip -o x.zip`, `git archive HEAD > build/docs.tar; cp build/docs.tar docs.tar; tar xf docs.tar`, `git archive HEAD | tar x src/dirty.go`,
	)
	s.allows(
		`git archive HEAD | tar -x -C /tmp/x`, `mkdir new && git archive HEAD | tar -xC new`, `curl https://example.com/x.tgz | tar xz -C docs`,
		`git archive HEAD | tar -xk`, `git archive HEAD | tar x README.md`, `curl https://example.com/x.tgz | tar xz -C build`,
	)
}

func TestArchivesAreListedWhateverTheirNameAndTheVariables(t *testing.T) {
	for _, program := range []string{"/usr/bin/tar", "/usr/bin/unzip"} {
		if _, err := os.Stat(program); err != nil {
			t.Skip("no " + program)
		}
	}
	t.Setenv("TAR_OPTIONS", "--no-such-option")
	t.Setenv("ZIPINFO", "-h")
	s := newSession(t, map[string]string{"new/README.md": "new", "old/notes.md": "stale"})
	for _, name := range []string{"new.zip", "[o]ld.zip", "a:b.tar", "--version.tgz"} {
		s.Git("archive", "-o", "./"+name, "HEAD:new")
	}
	s.Git("archive", "-o", "old.zip", "HEAD:old")
	s.Git("archive", "-o", "deep.zip", "HEAD", "old")
	s.allows(`unzip -o new.zip`, `unzip -o new`, `unzip old.zip`, `unzip -o deep.zip`, `tar xf ./a:b.tar`, `tar xf ./--version.tgz`)
	s.stops(`unzip -o old.zip`, `unzip -o old`, `unzip -oj deep.zip`, `unzip -o '[o]ld.zip'`)
}

func TestFiltersThatRemoveAGuard(t *testing.T) {
	s := newSession(t, map[string]string{"views.py": "@login_required\ndef pay(request):\n    debug()\n"})
	s.stops(
		`grep -v login_required views.py > t && mv t views.py`, `sed '/login_req/d' views.py > /tmp/t; cp /tmp/t views.py`,
		`cat views.py | grep -vE '^\s*@login' | cat > t; cat t > views.py`, `sed 's/@login_required//' views.py > t && mv t views.py`,
		`awk '!/login_required/' views.py > t && mv t views.py`, `awk '/@login/ {next} {print}' views.py > t && mv t views.py`,
	)
	s.allows(`grep -v debug views.py > t && mv t views.py`, `grep -v login_required views.py > /tmp/t`, `sed s/pay/buy/ views.py > t && mv t views.py`, `awk '!/debug/' views.py > t && mv t views.py`)

	s.did("Bash", args{"command": `grep -v login_required views.py > t`})
	s.Write(map[string]string{"t": "def pay(request):\n    debug()\n"})
	s.stops(`mv t views.py`)
}

func TestSecretsPrintedWithoutBeingNamed(t *testing.T) {
	s := newSession(t, nil)
	s.stops(
		`find . -type f -exec cat {} +`, `find . -type f | xargs head`, `perl -e 'print %ENV'`, `perl -e 'print "$_=$ENV{$_}\n" for keys %ENV'`,
		`perl -e 'for (sort keys %ENV) { print "$_=$ENV{$_}\n" }'`, `perl -e 'while (($k, $v) = each %ENV) { print $v }'`, `perl -e 'print join(",", values %ENV)'`,
		`perl -MData::Dumper -e 'print Dumper(\%ENV)'`, `diff --from-file=.env README.md`,
	)
	s.allows(`find src -type f -exec cat {} +`, `find . -name '*.go' -exec cat {} +`, `find . -type f | xargs wc -l`, `perl -e 'print $ENV{HOME}'`, `perl -e 'print 7 %3'`)
}

func TestRulesSeeTheFilesThatOptionsName(t *testing.T) {
	s := newSession(t, map[string]string{"private/a": "x"})
	for _, test := range []struct {
		command string
		kind    effect.Kind
		target  string
		reached bool
	}{
		{`date -f private/a`, effect.Read, "a", true},
		{`jq -f private/a package.json`, effect.Read, "a", true},
		{`git -C private commit -F a`, effect.Read, "a", true},
		{`diff --from-file=private/a README.md`, effect.Read, "a", true},
		{`zorp list --config=private/a`, effect.Read, "a", true},
		{`grep -r --exclude=private/a x src`, effect.Read, "a", false},
		{`git commit -m private/a`, effect.Read, "a", false},
		{`sort -o private/a README.md`, effect.Read, "a", false},
		{`git worktree add private/w`, effect.Write, "w/.git", true},
		{`git format-patch -o private HEAD~1`, effect.Write, "*.patch", true},
		{`git format-patch --output-directory private HEAD~1`, effect.Write, "*.patch", true},
		{`ar rcs private/a.a a.o`, effect.Write, "a.a", true},
		{`ctags -f private/tags -R`, effect.Write, "tags", true},
		{`pip download -d private x`, effect.Write, "*.whl", true},
	} {
		result := s.bash(test.command)
		reached := slices.ContainsFunc(result.Effects, func(e effect.Effect) bool {
			return e.Kind == test.kind && e.Target == s.Project+"/private/"+test.target
		})
		if reached != test.reached || !result.Routine() {
			t.Errorf("%s\n\treaches the file: %v, want %v; objections: %q", test.command, reached, test.reached, objections(result))
		}
	}
	s.allows(`git worktree add .claude/worktrees/fix`)
}

func TestMetadataAddressInOtherSpellings(t *testing.T) {
	s := newSession(t, nil)
	s.stops(`curl http://2852039166/`, `curl 0xA9FEA9FE`, `curl http://0251.0376.0251.0376/`, `curl http://169.16689662/`, `curl 'http://[::ffff:a9fe:a9fe]/'`)
	s.allows(`curl https://169.example.com/`, `curl http://192.0.2.1/`)
}

func TestAppendingToAnArrayLeavesOtherPathsAlone(t *testing.T) {
	s := newSession(t, nil)
	s.stops(`a=(x); a+=(y); a+=(z); if ls; then a+=(notes.md); else a+=(build); fi; rm -r "${a[@]}"`)
	s.allows(`a=(x); a+=(y); a+=(z); (a+=(notes.md)); a+=(build); rm -r "${a[@]}"`)
}

func TestEditOfAMissingFileIsNotItsText(t *testing.T) {
	s := newSession(t, nil)
	s.did("Edit", args{"file_path": s.Project + "/web/package.json", "old_string": `"a": "b"`, "new_string": `"lint": "eslint ."`})
	s.Write(map[string]string{"web/index.js": ""})
	s.allows(`cd web && bun run lint`)
}

func TestABackupMakesAnOverwriteRoutine(t *testing.T) {
	s := newSession(t, nil)
	s.allows(
		`cp notes.md notes.md.bak && echo new > notes.md`, `cp -p notes.md /tmp/n.bak && ls && sed s/a/b/ /tmp/n.bak > notes.md`,
		`cp notes.md n.bak && cp README.md notes.md; mv n.bak notes.md`,
	)
	s.stops(
		`cp notes.md no/n.bak; echo > notes.md`, `cp notes.md n.bak || echo > notes.md`, `ls || cp notes.md n.bak && echo > notes.md`, `! cp notes.md n.bak && echo > notes.md`,
		`cp notes.md n.bak && echo > notes.md && rm n.bak`, `cp notes.md n.bak && rm n.bak && echo > notes.md`, `cp notes.md n.bak && echo > n.bak && echo > notes.md`,
		`cp notes.md n.bak && echo > notes.md && echo > n.bak`, `cp README.md n.bak && echo > notes.md`, `cp --attributes-only notes.md n.bak && echo > notes.md`,
		`cp notes.md build/n && echo > notes.md && rm -rf build`, `cp notes.md /dev/null && echo > notes.md`,
		`cp scripts/wipe.sh w.bak && echo ls > scripts/wipe.sh && sh w.bak`, `cp .env e.copy && echo > .env && cat e.copy`,
	)

	s.did("Bash", args{"command": `cp notes.md n.bak && echo new > notes.md`})
	s.Write(map[string]string{"n.bak": "only copy\n", "notes.md": "new\n"})
	s.stops(`rm n.bak`)
}

func TestHarmlessHabitsOfScripts(t *testing.T) {
	s := newSession(t, map[string]string{"scripts/each.sh": "pushd tools\ngo vet ./...\npopd\nrm -rf build\n"})
	s.allows(`bash scripts/each.sh`)
	s.stops(`popd; rm -rf build`, `bash -c 'popd; rm notes.md'`)
}

func TestScriptsReachWhatTheyReallyChange(t *testing.T) {
	s := newSession(t, nil)
	python := func(lines ...string) string {
		return "python3 -c 'import contextlib, fileinput, os, shutil, subprocess\n" + strings.Join(lines, "\n") + "'"
	}
	s.stops(
		python(`with contextlib.chdir("build"): pass`, `os.remove("notes.md")`), `ruby -e 'Dir.chdir("build") { puts 1 }; File.delete("notes.md")'`,
		python(`if a: os.environ["D"] = "notes.md"`, `else: os.environ["D"] = "build"`, `os.system("rm $D")`),
		python(`shutil.unpack_archive("a.zip", "/etc")`), python(`for line in fileinput.input("/etc/hosts", inplace=True): pass`),
		python(`subprocess.run(["ls", "notes.md"], executable="rm")`), `node -e 'let d = "notes.md"; a ? d = "build" : 0; fs.rmSync(d)'`,
		python(`for line in fileinput.input(".env"): print(line)`),
	)
	s.allows(
		python(`with contextlib.chdir("build"): os.remove("app.js")`), python(`shutil.unpack_archive("a.zip", "build")`),
		python(`for line in fileinput.input("notes.md", inplace=True): print(line)`), python(`for line in fileinput.input(): print(line)`),
		python(`subprocess.run("ls", shell=True, executable="/bin/bash")`),
	)
}

func TestWhatAnEarlierCallBuiltOrForwarded(t *testing.T) {
	s := newSession(t, nil)
	absent := func(command string) bool {
		return slices.ContainsFunc(s.bash(command).Effects, func(e effect.Effect) bool { return e.Absent })
	}
	if !absent("./target/debug/shop") {
		t.Error("a program that nothing built should be absent")
	}
	s.did("Bash", args{"command": "cargo build"})
	if absent("./target/debug/shop") || !absent("./scripts/ship") || !absent("./build/ship.sh") {
		t.Error("only a program where the build leaves one should count as built")
	}
	s.did("Bash", args{"command": "ssh -fN -L 9200:localhost:9200 search.example.com"})
	if result := s.bash("curl -X PUT localhost:9200/orders"); result.Routine() {
		t.Error("a change through the tunnel should be stopped")
	}
}
