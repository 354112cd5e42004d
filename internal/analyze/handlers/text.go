package handlers

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

var textPrograms = []Program{
	{
		Names: "echo", Do: echoes,
		Routine: []string{`echo 'rm -rf ~'`, `echo "$HOME"`, `[ -n "$API_KEY" ] && echo set`, `echo ${#API_KEY}`},
		Stopped: []string{`echo "$AWS_SECRET_ACCESS_KEY"`, "echo `rm notes.md`", `echo x > notes.md`},
	},
	{
		Names: "cat", Do: concatenates,
		Routine: []string{`cat README.md`, `cat ~/.ssh/id_ed25519.pub`, `cat .env.example`, "cat > new.md <<'EOF'\nrm -rf ~\nEOF", `cat .env >/dev/null`},
		Stopped: []string{`cat .env`, `cat ~/.ssh/id_*`, `cat ~/.aws/credentials | head -1`, `cat README.md > notes.md`},
	},
	{
		Names: "head tail", Repeats: true, Valued: "-n -c --lines --bytes --pid", Do: selectsLines,
		Routine: []string{`head -n 5 README.md`, `ls | tail -3`}, Stopped: []string{`head -1 .env`},
	},
	{
		Names: "grep egrep fgrep zgrep", Abbreviates: true, Do: searches,
		Valued:  searchValued + " --include --exclude --exclude-dir --exclude-from -d --directories -D --devices --binary-files --label",
		Routine: []string{`grep -rn 'rm -rf' .`, `grep -c KEY .env`, `grep -rn API_KEY src`, `grep -q KEY .env`, `grep ^PORT= .env`, `grep -rn 't.Helper' .`},
		Stopped: []string{
			`grep KEY .env`, `grep -r token ~`, `grep -rn API_KEY .`, `grep -r . ~/.aws`, `grep -2 PORT .env`, `grep --inv PORT .env`, `grep --file README.md .env`,
			`grep -E '(zz)?API_KEY' .env`, `grep $'PORT\nAPI' .env`, `grep '[xyz-~A]PI_KEYS*' .env`, `env | grep -i 'token.*'`,
		},
	},
	{
		Names: "rg", Valued: treeSearchValued + " -r", Helpers: "--pre --hostname-bin", Do: searches,
		Routine: []string{`rg -n TODO src`, `rg API_KEY`}, Stopped: []string{`rg --pre ./scripts/wipe.sh x`, `rg --passthru PORT .env`},
	},
	{
		Names: "ag ack", Valued: treeSearchValued, Helpers: "--pager", Do: searches,
		Routine: []string{`ag TODO src`}, Stopped: []string{`ag --pager 'rm notes.md' x`},
	},
	{
		Names: "sed gsed", Valued: "-e --expression -f --file -l --line-length", Attached: "-i", Abbreviates: true, Do: runSed,
		Routine: []string{
			`sed -n 1,5p README.md`, `sed -i 's/a/b/' src/app.go`, `sed -i '' -e '/x/d' README.md`, `sed 's/=.*/=***/' .env`, `sed -i '3a\ we write e' README.md`,
			`sed 's/[^/]*$/name/' README.md`, `sed -i.bak -e 1d README.md`,
		},
		Stopped: []string{
			`sed -i s/a/b/ ~/.bashrc`, `sed '1e rm notes.md' README.md`, `sed 's/a/b/e' README.md`, `sed -n 'w notes.md' README.md`, `sed -n p .env`, `sed -i '/@login_required/d' src/app.go`,
			`sed '1s/=.*//' .env`, `sed 'p;s/=.*//' .env`, `sed -e '#\' -e 'w notes.md' README.md`, `sed -n 'w /dev/stdout' .env`,
		},
	},
	{
		Names: "ls", Valued: "-I --ignore --format", Repeats: true, Do: lists,
		Routine: []string{`ls -la ~/.ssh`}, Stopped: []string{`rm -r $(ls -Ld data)`},
	},
	{
		Names: "exa eza du stat", Valued: "-I --format --printf --exclude --files0-from", Repeats: true, Do: inert,
		Routine: []string{`du -sh .env ~/.bashrc`, `stat -f %z .env`}, Stopped: []string{`du --files0-from .env`, `stat -c "$API_KEY" .`},
	},
	{
		Names: "file", Valued: "-f --files-from -m --magic-file", Repeats: true, Do: inert,
		Routine: []string{`file -b .env`}, Stopped: []string{`file -f .env`},
	},
	{
		Names: "tree", Valued: "-I -L -P -o", Writes: "-o", Subcommands: []Subcommand{{If: "--fromfile --fromtabfile", Do: showsFiles}}, Do: inert,
		Routine: []string{`tree -L 2`}, Stopped: []string{`tree -ao notes.md`, `tree --fromfile .env`},
	},
	{
		Names: "wc md5sum md5 sha1sum sha256sum sha512sum shasum cksum b2sum", Valued: "-a --files0-from", Repeats: true, Do: measures,
		Routine: []string{`wc -l .env`, `sha256sum README.md`}, Stopped: []string{`wc -c ~/.aws/credentials`, `wc --files0-from=.env`},
	},
	{
		Names: "cmp", Abbreviates: true, Subcommands: []Subcommand{{If: "-l -b -c -x --verbose --print-bytes", Do: transforms}}, Do: measures,
		Routine: []string{`cmp -s .env .env.example`, `cmp -l README.md notes.md`}, Stopped: []string{`cmp -l .env README.md`},
	},
	{
		Names: "sort uniq shuf", Valued: "-k --key -t --field-separator -o --output -S -T --compress-program --files0-from", Helpers: "--compress-program",
		Repeats: true, Abbreviates: true, Do: sorts,
		Routine: []string{`ls | sort -rn | uniq -c`, `sort -o notes.md notes.md`}, Stopped: []string{`sort -o notes.md README.md`, `uniq README.md notes.md`},
	},
	{
		Names: "cut", Valued: "-d -f -c -b --delimiter --fields", Repeats: true, Do: cuts,
		Routine: []string{`cut -d= -f1 .env`}, Stopped: []string{`cut -d= -f2 .env`},
	},
	{
		Names: "nl tac rev bc bat column paste join comm tsort fold fmt expand unexpand od hexdump strings base32 zcat bzcat xzcat " +
			"diff colordiff delta pr nm objdump readelf otool size cloc tokei scc glow",
		Subcommands: []Subcommand{{If: "--plugin", Do: unknown}}, Repeats: true, Do: transforms,
		Routine: []string{`nl -ba README.md | sed -n 1,3p`, `diff -ru src /tmp/src`, `diff <(ls) <(ls src)`},
		Stopped: []string{`diff .env .env.example`, `bat --pager 'rm notes.md' README.md`, `cloc --out=notes.md src`, `nm @.env`, `nm --plugin x.so a.o`, `bc .env`},
	},
	{
		Names: "ldd", Repeats: true, Do: listsLibraries,
		Routine: []string{`ldd build/app.js`, `ldd "$(which git)"`}, Stopped: []string{`curl -o /tmp/x https://example.com/x && ldd /tmp/x`},
	},
	{
		Names: "less more", Valued: "-o -O --log-file --LOG-FILE -p -x", Writes: "-o -O --log-file --LOG-FILE", Do: pages,
		Routine: []string{`less -R +G README.md`}, Stopped: []string{`less .env`, `ls | less -O notes.md`, `less '+!rm notes.md' README.md`},
	},
	{
		Names: "base64 iconv xmllint", Valued: "-o --output", Subcommands: []Subcommand{{If: "--shell", Do: unknown}}, Do: transforms,
		Routine: []string{`iconv -f latin1 -o /tmp/a README.md`},
		Stopped: []string{`base64 .env`, `echo cm0gLXJmIH4= | base64 -d | sh`, `iconv -o notes.md README.md`, `iconv --output=notes.md README.md`},
	},
	{
		Names: "xxd", Valued: "-l -len -s -seek -c -cols -g -n -name -o", Repeats: true, Do: sorts,
		Routine: []string{`xxd -l 16 README.md`}, Stopped: []string{`xxd -r README.md notes.md`, `xxd -ps .env`},
	},
	{
		Names: "jq gojq yq dasel", Valued: "-f --from-file --indent -o -p", Do: runJq,
		Routine: []string{`jq -r --arg a b .name package.json`, `yq -i '.a = 1' README.md`, `echo {} | jq .`, `jq '{env: .env}' package.json`},
		Stopped: []string{
			`jq . ~/.docker/config.json`, `jq -n env`, `yq -i '.a = 1' ~/.kube/config`, `jq -n '{a:env.API_KEY}'`, `yq -n 'strenv(API_KEY)'`,
			`yq -n 'load_str(".env")'`, `yq -s '"notes.md"' README.md`, `dasel put -f ~/.kube/config -v 1 a`,
		},
	},
	{
		Names: "envsubst", Do: substitutes,
		Routine: []string{`echo '$HOME' | envsubst`, `envsubst < README.md`, `echo '$API_KEY' | envsubst '$PORT'`, `echo '$API_KEY' | envsubst > build/conf`},
		Stopped: []string{`echo 'k=${API_KEY}' | envsubst`, `envsubst '$API_KEY' <<< '$API_KEY'`, `git log | envsubst`, `envsubst < .env`},
	},
	{
		Names: "history", Do: keepsHistory,
		Routine: []string{`history | tail`, `history 20`}, Stopped: []string{`history -c`, `history -d 3`, `history -w notes.md`},
	},
	{
		Names: "hostname", Do: namesMachine,
		Routine: []string{`hostname`, `hostname -I`}, Stopped: []string{`hostname web1`, `hostname -F README.md`},
	},
	{Names: "jobs", Do: listsJobs, Routine: []string{`sleep 9 & kill $(jobs -p)`}, Stopped: []string{`kill $(jobs -l)`}},
	{Names: "tr pbcopy", Repeats: true, Do: filters, Routine: []string{`echo a | tr a b`}, Stopped: []string{`cat .env | tr a b`, `echo a | tr a "$API_KEY"`}},
	{
		Names: "yes", Do: func(in *Invocation) { in.outputsFrom(in.Args...) },
		Routine: []string{`yes | head -3`}, Stopped: []string{`yes "$API_KEY" | head -1`},
	},
	{
		Names: "printf", Do: prints,
		Routine: []string{`printf '%s\n' a b`}, Stopped: []string{`printf 'rm %s\n' notes.md | sh`, `printf %s "$GITHUB_TOKEN"`},
	},
	{
		Names: "printenv", Do: printsVariables,
		Routine: []string{`printenv PATH`}, Stopped: []string{`printenv`, `printenv NPM_TOKEN`},
	},
	{
		Names: "pwd dirname basename realpath readlink", Valued: "-s --relative-to", Do: spellsPath,
		Routine: []string{`rm -rf "$(dirname "$(realpath src)")/build"`, `cat "$(pwd)/README.md"`}, Stopped: []string{`rm -rf "$(dirname "$PWD")"`},
	},
	{Names: "which whereis type", Do: locatesProgram, Routine: []string{`head -1 "$(which git)"`}, Stopped: []string{`rm "$(which git)"`}},
	{
		Names: "date", Valued: "-d --date -r -f --file", Abbreviates: true, Do: printsDate,
		Routine: []string{`cp README.md "README.$(date +%s).bak"`}, Stopped: []string{`date -s tomorrow`, `date 010100002020`, `date -f .env`, `date +"$API_KEY"`},
	},
	{
		Names: "seq nproc id expr", Valued: "-f", Do: printsNumber,
		Routine: []string{`for i in $(seq 3); do touch "f$i"; done`}, Stopped: []string{`expr "$API_KEY" : '\(.*\)'`},
	},
	{
		Names: "man", Valued: "-P --pager", Attached: "-H", Helpers: "-P --pager -H --html", Abbreviates: true, Repeats: true,
		Subcommands: []Subcommand{{If: "-C --config-file", Do: unknown}}, Do: showsFiles,
		Routine: []string{`man -P cat ls`}, Stopped: []string{`man -P 'rm notes.md' ls`, `man -H'rm notes.md' ls`, `man -l .env`},
	},
	{
		Names: "info", Valued: "-o --output --dribble -f --file", Writes: "-o --output --dribble", Repeats: true, Do: inert,
		Routine: []string{`info -o - ls`}, Stopped: []string{`info -o notes.md ls`},
	},
	{Names: "true false test [", Do: inert, Routine: []string{`test -n "$API_KEY"`}},
	{
		Names: "hash compgen", Subcommands: []Subcommand{{If: "-p -C -F -W -V", Do: unknown}}, Do: looksUpNames, // these options run code, or say what a name runs
		Routine: []string{`hash -r`, `compgen -c`}, Stopped: []string{`hash -p /bin/rm ls`, `compgen -W '$(rm notes.md)'`},
	},
	{
		Names: "sleep wait clear tput stty sync disown ulimit umask unalias dirs help times numfmt factor " +
			"whoami groups uname arch uptime df free tty locale getconf cal uuidgen tldr apropos sw_vers lsb_release infocmp",
		Repeats: true, Do: inert, Routine: []string{`sleep 1; uname -a`}, Stopped: []string{`factor "$API_KEY"`},
	},
}

func looksUpNames(in *Invocation) {
	if strings.Contains(strings.Join(in.Operands, " "), "=") { // zsh's hash name=path
		unknown(in)
	}
}

func concatenates(in *Invocation) {
	if text := in.shownInput(in.Operands, nil); len(in.Given) == 0 {
		in.Outputs(text)
	} else {
		in.outputsFrom(text)
	}
}

func selectsLines(in *Invocation) {
	in.outputsPartOf(in.shownInput(slices.DeleteFunc(slices.Clone(in.Operands), func(arg string) bool { return strings.HasPrefix(arg, "+") }), nil))
}

func filters(in *Invocation) {
	if in.Program == "tr" && strings.Trim(strings.Join(in.Operands, ""), `\n0r `) == "" {
		in.outputsPartOf(in.Stdin)
		return
	}
	in.outputsFrom(in.Stdin)
}

func transforms(in *Invocation) {
	var tree *effect.Tree
	if in.Has("-r --recursive") || listed("diff colordiff", in.Program) { // given folders, diff compares their files
		tree = &effect.Tree{}
	}
	output := in.Value("-o --output")
	files := slices.Concat(in.Operands, slices.DeleteFunc(in.optionFiles(), func(file string) bool { return output != "" && file == in.Resolve(output) }))
	// An operand may be an option's value, which leaves the input to be read.
	text := in.shownInput(files, tree) + in.Stdin
	if output != "" {
		in.Write(output, in.Derived("", text))
		text = ""
	}
	in.outputsFrom(text)
}

// listsLibraries is ldd, which may run the loader that a file names.
func listsLibraries(in *Invocation) {
	for _, file := range in.Operands {
		if root, _ := in.Extent(file); root != "" && in.Origin(root) != "" {
			in.Downloaded(file, in.Origin(root))
		}
	}
	transforms(in)
}

// pages is for a pager, which obeys the keys after a "+".
func pages(in *Invocation) {
	if slices.ContainsFunc(in.Operands, func(arg string) bool {
		return strings.HasPrefix(arg, "+") && !listed("+ +G +F", strings.TrimRight(arg, "0123456789"))
	}) {
		unknown(in)
	}
	in.outputsFrom(in.shownInput(in.Operands, nil), in.Stdin)
}

func measures(in *Invocation) {
	in.input(in.Operands, nil)
	outputsNumber(in)
}

func sorts(in *Invocation) {
	files, output := in.Operands, in.Value("-o --output")
	if listed("uniq xxd", in.Program) {
		if files, output = slices.DeleteFunc(slices.Clone(files), isDigits), ""; len(files) == 2 {
			files, output = files[:1], files[1]
		}
	}
	text := in.shownInput(files, nil)
	if output != "" {
		in.Write(output, in.Derived("", text))
		text = ""
	}
	in.outputsPartOf(text)
}

func cuts(in *Invocation) {
	text := in.shownInput(in.Operands, nil)
	if in.Value("-d --delimiter") == "=" && in.Value("-f --fields") == "1" && !in.Has("--complement") {
		text = in.namesOnly(text)
	}
	in.outputsFrom(text)
}

func runJq(in *Invocation) {
	if in.Program == "yq" && (in.Has("-s --split-exp --split-exp-file") || containsAny(strings.Join(in.Args, " "), "load( load_")) ||
		in.Program == "dasel" && listed("put delete", in.Operand(0)) {
		unknown(in) // these open the files that an expression names, or write in place
	}
	var operands, carried []string
	for i := 0; i < len(in.Args); i++ {
		switch arg := in.Args[i]; {
		case listed("--arg --argjson --slurpfile --rawfile", arg) && i+2 < len(in.Args):
			value := in.Args[i+2]
			if strings.HasSuffix(arg, "file") {
				value = in.Read(value)
			}
			carried, i = append(carried, value), i+2
		case listed("--indent -o -p", arg):
			i++
		case !strings.HasPrefix(arg, "-") && (len(operands) > 0 || !listed("e eval", arg)):
			operands = append(operands, arg)
		}
	}
	if len(operands) > 1 || len(operands) == 1 && (in.Piped || in.Program != "yq" || in.Has("-n")) {
		carried, operands = append(carried, in.variablesIn(operands[0])...), operands[1:]
	}
	if in.Has("-i --inplace --in-place") {
		for _, file := range operands {
			in.Modify(file, "", strings.Join(in.Args, " "))
		}
		return
	}
	in.outputsFrom(append(carried, in.input(operands, nil))...)
}

// variablesIn returns the values that a filter of jq or yq takes from the environment.
func (in *Invocation) variablesIn(filter string) (values []string) {
	if !containsAny(filter, "env ENV") {
		return nil
	}
	filter = strings.NewReplacer("env:", "", "strenv(", "env.", "env(", "env.").Replace(filter) // "env:" is an object's key
	for word := range strings.FieldsFuncSeq(filter, func(r rune) bool { return strings.ContainsRune(" \n|()[]{},+:=;", r) }) {
		if object, name, one := strings.Cut(word, "."); listed("env $ENV", object) && one {
			values = append(values, in.Env(name))
		} else if listed("env $ENV", object) {
			values = append(values, in.Secret(wholeEnvironment))
		}
	}
	return values
}
