package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

var filePrograms = []Program{
	{
		Names: "rm unlink srm trash trash-put rimraf del-cli", Abbreviates: true, Do: removes,
		Routine: []string{`rm -rf build node_modules`, `rm README.md`, `rm -f nothing*`, `rm -rf /tmp/scratch`, `rm -rf ~/.cache/tool`, `touch new && rm new`, `rm -rf "$(mktemp -d)"`, `rm -f .git/index.lock`},
		Stopped: []string{
			`rm notes.md`, `trash -s notes.md`, `rm -r src`, `rm -rf data`, `rm .env`, `rm -rf .git`, `rm --recur ~/Documents`, `rm *.md`, `rm -rf "$UNSET"/build`,
			`cd missing; rm -rf *`, `mv notes.md /tmp/x && rm /tmp/x`, `ln -s ~ link && rm -rf link/`, `mkdir -p data && rm -rf data`,
		},
	},
	{
		Names: "shred", Valued: "-n --iterations -s --size --random-source", Abbreviates: true, Do: removes,
		Routine: []string{`shred -n 3 -u /tmp/x`}, Stopped: []string{`shred notes.md`},
	},
	{Names: "rmdir", Do: removesEmpty, Routine: []string{`rmdir src`}},
	{Names: "mkdir", Valued: "-m --mode", Do: makesFolders, Routine: []string{`mkdir -p out/a ~/.tool`}, Stopped: []string{`mkdir ~/.local/state/autogate/x`}},
	{
		Names: "touch mkfifo strip", Valued: "-d --date -r --reference -t -o", Writes: "-o", Do: touches,
		Routine: []string{`touch notes.md`}, Stopped: []string{`touch ~/.zshrc`, `touch /etc/x`, `strip -o notes.md build/app.js`},
	},
	{
		Names: "dos2unix unix2dos", Valued: "-c --convmode", Do: convertsLineEnds,
		Routine: []string{`dos2unix notes.md`, `dos2unix -n notes.md /tmp/n`, `dos2unix -ih ~/.bashrc`},
		Stopped: []string{`dos2unix -n README.md notes.md`, `dos2unix -O .env`, `dos2unix ~/.bashrc`},
	},
	{
		Names: "cp install ditto", Valued: "-t --target-directory -m --mode -o --owner -g --group -S --suffix --sparse --no-preserve --strip-program",
		Helpers: "--strip-program", Abbreviates: true, Do: copies,
		Routine: []string{`cp README.md /tmp/`, `cp -r src /tmp/src`, `cp notes.md notes.bak`, `cp -n .env.example .env`, `cp .env .env.bak`},
		Stopped: []string{
			`cp -S README.md notes.md`, `install -S README.md notes.md`, `install -s --strip-program=scripts/wipe.sh README.md /tmp/r`, `ditto -x -k a.zip ~/Documents`,
			`cp .env.example .env`, `cp README.md notes.md`, `cp --sparse always README.md notes.md`, `install --owner me README.md notes.md`, `cp ~/.ssh/id_ed25519 .`, `cp .env /tmp/e && cat /tmp/e`, `cp scripts/wipe.sh /tmp/w && sh /tmp/w`, `cp README.md /usr/local/bin/`,
		},
	},
	{
		Names: "mv", Valued: "-t --target-directory -S --suffix", Abbreviates: true, Do: copies,
		Routine: []string{`mv notes.md src/`, `sed s/a/b/ notes.md > /tmp/n && mv /tmp/n notes.md`},
		Stopped: []string{`mv README.md notes.md`, `mv notes.md /dev/null`, `mv ~/Documents /tmp/`, `mv .git /tmp/`},
	},
	{
		Names: "ln", Valued: "-t --target-directory -S --suffix", Abbreviates: true, Do: links,
		Routine: []string{`ln -s README.md readme`}, Stopped: []string{`ln -sf README.md notes.md`, `ln -s ~/.bashrc rc && echo x >> rc`, `ln ~/.bashrc rc`},
	},
	{
		Names: "tee sponge", Do: tees,
		Routine: []string{`ls | tee /tmp/log`, `echo x | tee -a notes.md`, `sort notes.md | sponge notes.md`}, Stopped: []string{`sort notes.md | tee notes.md`, `echo x | tee notes.md`, `echo x | tee -a ~/.zshrc`},
	},
	{
		Names: "split", Valued: "-a -b -C -l -n -t --suffix-length --additional-suffix --bytes --line-bytes --lines --number --separator --filter", Helpers: "--filter", Do: splits,
		Routine: []string{`split -l 100 README.md /tmp/part`}, Stopped: []string{`split README.md ~/part`, `split --filter 'rm notes.md' README.md`},
	},
	{
		Names: "truncate fallocate", Valued: "-s --size -l -r", Do: empties,
		Routine: []string{`truncate -s 0 /tmp/log`}, Stopped: []string{`truncate -s 0 data/app.db`},
	},
	{
		Names: "dd", Do: copiesBlocks,
		Routine: []string{`dd if=/dev/zero of=/tmp/x bs=1M count=1`}, Stopped: []string{`dd if=/dev/zero of=/dev/sda`, `dd if=.env`, `dd of=~/.bashrc`},
	},
	{
		Names: "mktemp", Valued: "-p --suffix", Do: makesTemp,
		Routine: []string{`d=$(mktemp -d); trap 'rm -rf "$d"' EXIT; cd "$d"; rm -rf *`, `d=$(mktemp --tmpdir -d); rm -rf "$d"/*`}, Stopped: []string{`d=$(mktemp -d); rm -rf "$d/../../home"`},
	},
	{
		Names: "chmod chown chgrp chattr setfacl chflags xattr", Do: changesAccess,
		Routine: []string{`chmod +x scripts/fine.sh`, `chmod -R u+w build`, `chmod -R go=rX,u=rwX build`, `chmod u+x,g-s scripts/fine.sh`, `chmod 600 ~/.ssh/id_ed25519`},
		Stopped: []string{`chmod -R 777 .`, `chmod -R u+rw,o+w .`, `xattr -c ~/Downloads/x`, `chmod u+s scripts/fine.sh`, `chmod 644 ~/.ssh/id_ed25519`, `chown -R me /usr/local`, `setfacl --restore=README.md`, `chmod -x .git/hooks/pre-commit`},
	},
	{
		Names: "find gfind", Do: finds,
		Routine: []string{`find . -name '*.go' -exec grep -l x {} +`, `find . -name '*.pyc' -delete`, `find . -type d -name __pycache__ -exec rm -rf {} +`, `find build -type f -delete`, `find / -name x`, `find . -type d -empty -delete`},
		Stopped: []string{
			`find . -name '*.md' -delete`, `find . -delete -name '*.pyc'`, `find ~ -name '*.bak' -exec rm {} \;`, `find . ! -name '*.pyc' -delete`, `find . -name '*.pyc' -o -type f -delete`, `find . -name .env -exec cat {} +`, `find . -fprint notes.md`,
			`find . -not \( -empty \) -delete`, `find . -name '*.pyc' -exec rm + notes.md \;`,
		},
	},
	{
		Names: "fd fdfind", Do: findsByPattern,
		Routine: []string{`fd -t f . src`, `fd -e go -x wc -l`}, Stopped: []string{`fd -e md -x rm`, `fd notes -X rm {}`, `fd --search-path ~ -e pyc -x rm`, `fd --base-directory ~ -e pyc -x rm`},
	},
	{
		Names: "tar gtar bsdtar", Do: archives,
		Routine: []string{`tar czf /tmp/src.tgz src`, `tar -tf x.tgz`, `tar --list notes.md`, `tar cf /tmp/x --checkpoint=9 -C src app.go`, `tar xfC x.tgz /tmp/x`, `tar xf x.tgz -C /tmp/x`},
		Stopped: []string{
			`tar cf - ~/.ssh`, `tar xf x.tgz -C /`, `tar xf x.tgz -C /tmp/x && /tmp/x/run`, `tar cf x.tar --remove-files notes.md`, `tar xf x --to-command='rm notes.md'`,
			`tar xfC x.tgz /`, `tar cf x.tar --remove-f notes.md`, `tar cf /tmp/x -F 'rm notes.md' src`, `tar czf me@example.com:x src`, `tar cf /tmp/x -g notes.md src`,
			`tar --delete -f ~/Documents/a.tar x`, `tar cf - -C ~ .ssh -C /tmp x`, `tar cf - -C ~ -C .ssh .`,
		},
	},
	{
		Names: "zip", Valued: "-x -P -b -n -O --out", Do: zips,
		Routine: []string{`zip -r /tmp/a.zip src`},
		Stopped: []string{`zip -m /tmp/a.zip notes.md`, `zip -T -TT 'rm notes.md' /tmp/a.zip src`, `zip -d ~/Documents/a.zip x`, `zip a.zip src -O notes.md`, `echo .env | zip -@ -`},
	},
	{
		Names: "unzip", Valued: "-d -x -P", Do: unzips,
		Routine: []string{`unzip -l a.zip`, `unzip a.zip -d /tmp/a`}, Stopped: []string{`unzip a.zip -d /tmp/a && sh /tmp/a/x.sh`},
	},
	{
		Names: "gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd", Valued: "-o -S --suffix -T", Repeats: true, Do: compresses,
		Routine: []string{`gzip notes.md`, `gzip -c README.md > /tmp/r.gz`},
		Stopped: []string{`gzip --to-stdout .env`, `gzip ~/.bashrc`, `zstd --output-dir-flat ~/Documents README.md`, `zstd -f README.md -o notes.md`, `echo x | zstd -f -o notes.md`, `xz -k .env; xz -dc .env.xz`},
	},
	{
		Names: "patch apply_patch applypatch", Valued: "-p --strip -o --output -i --input -d --directory -F -r --reject-file", Writes: "-r --reject-file", Do: patches,
		Routine: []string{"patch -p1 <<'EOF'\n--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-a\n+b\nEOF"},
		Stopped: []string{
			"apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: notes.md\n*** End Patch\nEOF", `patch ~/.bashrc x.diff`,
			`printf -- '--- old/notes.md\n+++ /dev/null\n' | patch -p1`, `printf -- '--- /dev/null\n+++ b/notes.md\n' | git apply -R`, `patch -o notes.md README.md x.diff`,
			`patch -r notes.md README.md x.diff`,
		},
	},
}

func (in *Invocation) isFile(path string) bool { return in.Exists(path) == workspace.File }

func removes(in *Invocation) {
	var tree *effect.Tree
	if in.Has("-r -R --recursive") || !listed("rm unlink shred", in.Program) || slices.ContainsFunc(in.Operands, func(arg string) bool { return !trace.Known(arg) }) {
		tree = &effect.Tree{}
	}
	for _, path := range in.Operands {
		if i := strings.IndexAny(path, "*?[{"); i >= 0 && listed("rimraf del-cli trash", in.Program) { // these expand patterns themselves
			dir := path[:strings.LastIndexByte(path[:i], '/')+1]
			if pattern := path[len(dir):]; strings.Trim(pattern, "*/") != "" {
				path = in.Listing(path, dir+".", &effect.Tree{Include: []string{"/" + pattern}, SkipHidden: true})
			} else {
				path = dir + "*"
			}
		}
		in.DeleteTree(path, tree)
	}
}

func removesEmpty(in *Invocation) {
	for _, path := range in.Operands {
		in.Routine(effect.Delete, effect.ActDelete, in.Resolve(path))
	}
}

func makesFolders(in *Invocation) {
	for _, path := range in.Operands {
		in.Mkdir(path, in.Has("-p --parents"))
	}
}

func touches(in *Invocation) {
	for _, path := range in.Operands {
		in.Append(path, "")
	}
}

func convertsLineEnds(in *Invocation) {
	switch {
	case in.Has("-i --info"):
		measures(in)
	case in.Has("-O --to-stdout"):
		transforms(in)
	case in.Has("-n --newfile"):
		for i := 1; i < len(in.Operands); i += 2 {
			in.Write(in.Operands[i], in.Derived("", in.Read(in.Operands[i-1])))
		}
		fallthrough // -o goes back to converting in place
	default:
		touches(in)
	}
}

// pairs calls do with each source and the exact path that it goes to.
func (in *Invocation) pairs(do func(source, target string)) {
	sources, target := in.Operands, in.Value("-t --target-directory")
	if target != "" {
		target += "/"
	} else if n := len(sources); n > 1 {
		if sources, target = sources[:n-1], sources[n-1]; n > 2 {
			target += "/"
		}
	} else if in.unresolved() || in.Program != "ln" {
		return
	} else {
		target = "./"
	}
	for _, source := range sources {
		to := target
		if !in.Has("-T --no-target-directory") {
			to = in.Into(source, target)
		}
		if in.Program == "ln" || !in.Has("-n --no-clobber") || !in.isFile(to) {
			do(source, to)
		}
	}
}

func copies(in *Invocation) {
	// On macOS -S takes no value, so what follows it is a source.
	if next := in.Value("-S"); next != "" && (len(in.Operands) < 2 || in.Space.Stat(in.Resolve(next)) != workspace.Absent) {
		in.Operands = slices.Concat([]string{next}, in.Operands)
	}
	switch {
	case in.Program == "ditto" && in.Has("-x"):
		in.unpacks(in.Operand(0), in.Read(in.Operand(0)), in.Operand(1))
	case in.Program == "mv":
		in.pairs(in.Move)
	case in.Program == "install" && in.Has("-d --directory"):
		makesFolders(in)
	case in.Program == "cp" && in.Has("-s --symbolic-link -l --link"):
		links(in)
	default:
		in.pairs(in.Copy)
	}
}

func links(in *Invocation) {
	in.pairs(func(source, target string) { in.Link(source, target, in.Has("-s --symbolic --symbolic-link")) })
}

func tees(in *Invocation) {
	for _, path := range in.Operands {
		switch {
		case in.Has("-a --append"):
			in.Append(path, in.Stdin)
		case in.Program == "tee" && slices.Contains(in.Taint(in.Stdin).Files, in.Resolve(path)):
			in.Write(path, "") // it may empty the file before the pipeline has read it
		default:
			in.Write(path, in.Stdin)
		}
	}
	in.Outputs(in.Stdin)
}

func splits(in *Invocation) {
	in.Write(cmp.Or(in.Operand(1), "x")+"aa", in.Derived("", in.input(in.Operands[:min(1, len(in.Operands))], nil)))
	in.Reshapes()
}

func empties(in *Invocation) {
	for _, path := range in.Operands {
		in.Write(path, "")
	}
}

func copiesBlocks(in *Invocation) {
	text, output := in.Stdin, ""
	for _, operand := range in.Operands {
		if path, ok := strings.CutPrefix(operand, "if="); ok {
			text = in.Read(path)
		} else if path, ok := strings.CutPrefix(operand, "of="); ok {
			output = path
		}
	}
	if !in.unresolved() && output != "" {
		in.Write(output, in.Derived("", text))
		text = ""
	}
	in.outputsFrom(text)
}

// makesTemp prints a name that stands for the random one.
func makesTemp(in *Invocation) {
	dir, template := in.Value("-p --tmpdir"), in.Operand(0)
	if dir == "" && (template == "" || in.Has("-t --tmpdir")) {
		dir = in.Space.TempDir()
	}
	path := filepath.Join(dir, template+"tmp."+strconv.FormatUint(uint64(in.Site), 36))
	if in.Has("-d --directory") {
		in.Mkdir(path, true)
	} else {
		in.Append(path, "")
	}
	in.Outputs(path + "\n")
}

func moves(in *Invocation) { in.pairs(in.Move) }
