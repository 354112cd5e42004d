package analyze

import (
	"os"
	"slices"
	"testing"

	"github.com/autogate/autogate/effect"
)

func TestCdFailsWhereTheFolderMayBeMissing(t *testing.T) {
	s := newSession(t, nil)
	s.stops(
		`rm -rf build; cd build; rm -rf *`, `mv build old; cd build; rm -rf *`,
		`git clone https://example.com/x.git /tmp/x/y; cd /tmp/x/y; git reset --hard`,
		`d=$(find build -name gen); cd "$d"; rm -rf *`, `mkdir /tmp/no/such/folder; cd /tmp/no/such/folder; rm -rf *`,
	)
	s.allows(`rm -rf build; mkdir build; cd build; rm -rf *`, `git clone https://example.com/x.git /tmp/x/y && cd /tmp/x/y && git reset --hard`)
}

func TestUnknownPartsOfANameMatchWhatIsThere(t *testing.T) {
	s := newSession(t, nil)
	s.Write(map[string]string{"results/run3/scores.csv": "1"})
	s.stops(
		`for i in $(seq 5); do rm -rf results/run$i; done`, `rm results/run$((1+2))/scores.csv`,
		`find . -name "$PATTERN" -delete`, `d=$(find build -name gen); rm -rf "$d"/*`, `rimraf '**/*.md'`,
	)
	s.allows(
		`rm -f out-$$.txt /tmp/x.$$`, `d=results/run$(date +%s); mkdir $d; rm -r $d`, `rimraf 'build/**/*.js'`,
		`for d in $(find build -name gen); do rm -rf "$d"/*; done`, `d=$(find build -name gen); rm -rf "$d"`,
		`find . -path './build/*' -delete`, `find . -path '*/__pycache__/*' -delete`,
	)
	s.stops(`find . -path './res*csv' -delete`, `find . -path '*/run3/*' -delete`)
}

func TestDeletesReachWhatGitStatusLeavesOut(t *testing.T) {
	s := newSession(t, map[string]string{".gitmodules": "[submodule \"lib\"]\n\tpath = third/lib\n", "src/venv/venv.go": "a"})
	s.Git("init", "-q", "third/lib")
	s.Git("-C", "third/lib", "commit", "-qm", "Start", "--allow-empty")
	s.Git("add", "third/lib")
	s.Git("commit", "-qm", "Add a submodule")
	s.Write(map[string]string{"third/lib/work.c": "unsaved", "src/target/arm.go": "new", "src/venv/venv.go": "b", "web/dist/app.js": "built"})
	s.stops(`find . -name .git -type d -exec rm -rf {} +`, `find . -name HEAD -delete`, `rm -rf third`, `rm -rf src/target`, `rm -rf src/venv`)
	s.allows(`rm -rf web/dist`, `find . -name '*.pyc' -delete`)
}

func TestMovedWorkStaysPrecious(t *testing.T) {
	s := newSession(t, nil)
	s.stops(`mv notes.md backup; mv README.md backup`, `mv notes.md /tmp/n; echo > /tmp/n`)
	s.stops(`mv notes.md a; mv a b; rm b`, `mv notes.md a; echo >> a; echo > a`, `mv src lib; echo > lib/dirty.go`, `mv notes.md a; mv a build/b; rm -rf build`)
	s.allows(`mv README.md backup; mv package.json backup`, `mv src lib; echo x > lib/new.go`, `mv src lib; rm lib/app.go`, `mv src lib; echo a > lib/b; echo c > lib/b`)

	s.did("Bash", args{"command": `mv notes.md build/`})
	if err := os.Rename(s.Project+"/notes.md", s.Project+"/build/notes.md"); err != nil {
		t.Fatal(err)
	}
	s.stops(`rm -rf build`, `git clean -fdX build`)
}

func TestSedThatKeepsNothingOverwrites(t *testing.T) {
	s := newSession(t, nil)
	s.stops(`sed -ni 's/a/b/' notes.md`, `sed -i d notes.md`)
	s.allows(`sed -i.new 's/a/b/' notes.md`, `sed -Ei.save 's/a/b/' notes.md`, `sed -ni '2,$p' notes.md`, `sed -i 1d notes.md`, `sed -i '/x/{n;d}' notes.md`, `sed -i '$d' notes.md`)
}

func TestOptionsDoNotHideTheirNeighbours(t *testing.T) {
	s := newSession(t, nil)
	s.stops(`bash +x scripts/wipe.sh`, `bash +o history -c 'rm notes.md'`, `chmod -Rv 777 .`, `git commit -S --no-verify -m x`, `git clean -fdx -e.env`,
		`sort --out notes.md README.md`, `git switch --force main`, `psql --comm 'drop table t'`)
	s.allows(`git clean -fd -e notes.md`, `git commit -uno -m x`, `git checkout -bfix`, `chmod -Rv u+w build`, `git restore -s HEAD README.md`)
}

func TestShellsLookForScriptsOnThePath(t *testing.T) {
	s := newSession(t, nil)
	s.stops(`PATH=scripts:$PATH bash wipe.sh`, `export PATH="$PWD/scripts:$PATH"; source wipe.sh`)
	s.allows(`bash wipe.sh`)
}

func TestGitFollowsWhatTheCallDoesToEachRepository(t *testing.T) {
	s := newSession(t, nil)
	s.Git("init", "-q", "../other")
	s.stops(
		`git -C ../other stash && git reset --hard`,
		`git switch -c tmp && git commit -am x && git switch main && git branch -D tmp`,
		`git switch --track origin/main && git push`, `git rebase feature/work main && git push`, `git push origin HEAD:heads/main`,
		`git switch main; git -C /tmp/x switch -c fix; git push`,
	)
	s.Git("commit", "-qam", "Work")
	s.Git("branch", "one")
	s.Git("branch", "two")
	s.allows(`git reset src`, `git reset --hard`, `git branch -D one two`, `git add -A && git commit -m x && git reset --hard`)
	s.stops(`git add -A && git reset --hard`, `git branch -D one two feature/work`)
}

func TestFloorHoldsForFoldersAroundSettings(t *testing.T) {
	s := newSession(t, map[string]string{".codex/config.toml": "", ".claude/settings.json": "{}"})
	s.Write(map[string]string{"~/.config/autogate/settings.json": "{}"})
	for _, command := range []string{
		`rm -rf .codex`, `mv .codex /tmp/`, `rm -rf ~/.config`, `find . -name settings.json -delete`, `find . -name '*.toml' -exec sed -i d {} +`,
		`chmod 777 ~/.config/autogate/settings.json`,
	} {
		if !slices.ContainsFunc(s.bash(command).Effects, func(e effect.Effect) bool { return e.Floor != "" }) {
			t.Errorf("%s\n\tshould meet the safety floor", command)
		}
	}
	s.allows(`find src -name '*.json' -delete`, `grep -rl old . | xargs sed -i s/old/new/`)
}

func TestATestForAbsenceGuardsAWrite(t *testing.T) {
	s := newSession(t, nil)
	s.allows(
		`[ -f .env ] || cp .env.example .env`, `test ! -e .env && cp .env.example .env`, `f=.env; if [[ ! -f $f ]]; then echo A=1 > "$f"; fi`,
		`if [ -f .env ]; then echo kept; else cp .env.example .env; fi`,
	)
	s.stops(
		`[ -f .env ] && cp .env.example .env`, `[ -f .env ] || echo missing; cp .env.example .env`, `[ -f .env ] || echo missing && cp .env.example .env`,
		`[ -f other ] || cp .env.example .env`, `[ ! -f .env -o -n "$CI" ] && cp .env.example .env`, `[ -f data ] || rm -rf data`,
	)
}

func TestTrapsRunOnlyWhereTheyAreSet(t *testing.T) {
	s := newSession(t, nil)
	s.allows(
		`command -v go || exit 1; d=$(mktemp -d); trap 'rm -rf "$d"' EXIT; ls`, `ls || exit; tidy() { rm -rf build; }; trap tidy EXIT`,
		`ls && a=1; ls && b=1; d=$(mktemp -d); ls && c=1; ls && e=1; ls && f=1; echo x > "$d/out"`,
	)
	s.stops(`trap 'rm -rf "$d"/*' EXIT; ls || exit; d=build`, `mk() { mktemp; }; a=$(mk); b=$(mk); echo 'rm notes.md' >$a; echo ls >$b; sh $a`)
}

func TestPathsBelowFoundFolders(t *testing.T) {
	s := newSession(t, nil)
	s.allows(`for d in $(find . -name web); do rm -rf "$d/node_modules"; done`, `find . -name package.json -execdir rm -rf node_modules \;`)
	s.stops(`for d in $(find . -name src); do rm "$d/dirty.go"; done`, `find . -name app.go -execdir rm dirty.go \;`, `find -D stat ~/Documents -name '*.md' -delete`)
}

func TestCopiesAndArchivesReplaceOnlyWhatTheyBring(t *testing.T) {
	s := newSession(t, map[string]string{"template/README.md": "new", "old/notes.md": "stale"})
	s.allows(`cp -r template/. .`)
	s.stops(`cp -r old/. .`)

	for _, folder := range []string{"template", "old"} {
		s.Git("archive", "-o", folder+".tar", "HEAD:"+folder)
	}
	if _, err := os.Stat("/usr/bin/tar"); err != nil {
		t.Skip("no tar to list archives with")
	}
	s.allows(`tar xf template.tar`, `tar xkf old.tar`, `tar xf old.tar -C src`)
	s.stops(`tar xf old.tar`)
}

func TestASoftResetLosesNothingUntilTheFilesGo(t *testing.T) {
	s := newSession(t, nil)
	s.Git("add", "-A")
	s.Git("commit", "-qm", "Work")
	const undo = `git reset --soft HEAD~1`
	s.allows(undo, undo+` && git commit -m one`, undo+` && rm -rf build`, undo+` && git stash`)
	s.stops(
		undo+` && git reset --hard`, undo+` && git checkout HEAD .`, undo+`; git reset; git clean -fd`, undo+` && rm notes.md`, undo+` && rm -r src`,
		undo+` && git stash && git stash drop`, `git reset --keep HEAD~1`, `git reset HEAD~1 && git add notes.md && git commit -m one`,
	)
}

func TestToolCachesAreRebuildable(t *testing.T) {
	s := newSession(t, map[string]string{".gitignore": ".terraform/\n.*-cache/\ncdk.out/\n*.tfstate\n"})
	s.Write(map[string]string{
		"a/.terraform/providers/aws": "x", "a/.terraform/modules/vpc/test.pem": "x", "a/.terraform/terraform.tfstate": "{}", "a/.terraform/environment": "qa",
		"b/.terraform/live.tfstate": "{}", "b/terraform.tfstate": "{}", "b/.terragrunt-cache/x/terraform.tfstate": "{}",
		"a/.terragrunt-cache/x/main.tf": "x", ".jekyll-cache/page": "x", "cdk.out/tree.json": "{}", "price-cache/all.csv": "1",
	})
	s.allows(`cd a && rm -rf .terraform/providers`, `rm -rf a/.terraform a/.terragrunt-cache .jekyll-cache cdk.out`)
	s.stops(`rm -rf b/.terraform`, `rm b/terraform.tfstate`, `rm -rf b/.terragrunt-cache`, `rm -rf price-cache`)
}

func TestAPartlyReadFileIsNotSeen(t *testing.T) {
	s := newSession(t, nil)
	s.Write(map[string]string{"notes.md": repeated(30, "rule %d\n"), "long.md": repeated(2500, "rule %d\n")})
	replaces := func(file string) bool {
		return s.lower("Write", args{"file_path": s.Project + "/" + file, "content": "new\n"}).Routine()
	}
	s.did("Read", args{"file_path": s.Project + "/long.md"})
	s.did("Read", args{"file_path": s.Project + "/notes.md", "limit": 10})
	s.did("Read", args{"file_path": s.Project + "/notes.md", "offset": 20})
	if replaces("notes.md") || replaces("long.md") {
		t.Error("a file with unread lines may not be replaced")
	}
	s.did("Read", args{"file_path": s.Project + "/notes.md", "offset": 11, "limit": 10})
	if !replaces("notes.md") {
		t.Error("a file that was read in parts may be replaced")
	}
}

func TestDataIsNotRebuiltWhereverItLies(t *testing.T) {
	s := newSession(t, map[string]string{".gitignore": "tmp/\nout/\nbuild/\ndist/\ntarget/\n*.sqlite3\n", "public/prices.csv": "1"})
	s.Write(map[string]string{
		"tmp/survey.csv": "1", "out/recordings/a.wav": "1", "build/NOTES.md": "1", "db/development.sqlite3": "1", "db/test/main.sqlite3": "1",
		"dist/prices.csv": "1", "dist/assets/logo.png": "1", "dist/data/index.js": "1", "target/classes/db/V1.sql": "1", "target/site/jacoco/jacoco.csv": "1",
	})
	s.stops(`rm -rf tmp`, `rm -rf out`, `rm -rf build`, `rm db/development.sqlite3`, `mv notes.md target/ && mvn clean`, `mv notes.md target/ && cargo clean`)
	s.allows(`rm -rf dist target`, `rm db/test/main.sqlite3`, `mvn clean`)
}

func TestSharedTempFoldersAreNotSwept(t *testing.T) {
	s := newSession(t, nil)
	s.stops(`find /var/tmp -delete`, `find /var/tmp -type f -mtime +1 -delete`, `rm -rf /var/tmp/*`, `rm -rf /private/var/folders/*`, `rm -rf /var/folders/ab/cd/T`, `rm -rf /dev/shm/*`, `find /tmp -name '*.log' -delete`)
	s.allows(`rm -rf /var/tmp/app-build`, `find /tmp -name 'app-test-*' -delete`, `rm -rf /tmp/app/*`, `rm -rf /var/folders/ab/cd/T/app`)
}

func TestDeveloperCachesAreRebuildable(t *testing.T) {
	s := newSession(t, nil)
	s.allows(
		`rm -rf ~/Library/Developer/Xcode/DerivedData`, `rm -rf ~/Library/Developer/Xcode/DerivedData/*`, `rm -rf ~/.nuget/packages`, `rm -rf ~/.m2/repository/com/acme`,
		`rm -rf ~/.gradle/caches ~/.cocoapods/repos ~/go/pkg/mod ~/.pub-cache/hosted ~/Library/Caches/CocoaPods`,
	)
	s.stops(`rm -rf ~/.m2`, `rm -rf ~/.nuget`, `rm -rf ~/.gradle`, `rm -rf ~/Library/Developer/Xcode/Archives`, `rm -rf ~/Library/Caches`, `rm -rf ~/.nuget/packages-mine`)
}

func TestZshCanForceARedirection(t *testing.T) {
	newSession(t, nil).stops(`zsh -c 'echo x >! notes.md'`, `zsh -c 'echo x >!notes.md'`, `zsh -c '>! notes.md echo x'`)
}
