package handlers

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
)

const (
	shells      = "sh bash zsh dash ksh ash"
	shellValued = "-o -O --rcfile --init-file"

	hyperfineReports = "--export-json --export-markdown --export-csv --export-asciidoc --export-orgmode"
	hyperfineSteps   = "-p --prepare -s --setup -c --cleanup --conclude --reference"
)

var wrapperPrograms = []Program{
	{
		Names: shells, Valued: shellValued, Wrapper: true, Do: runShell,
		Routine: []string{`bash -c 'git log'`, `sh -n scripts/wipe.sh`, `bash scripts/fine.sh`, `bash -euo pipefail -c 'ls "$1"' _ src`, "bash <<'EOF'\nls\nEOF"},
		Stopped: []string{
			`bash -lc 'rm notes.md'`, `sh -x scripts/wipe.sh`, `echo 'rm notes.md' | sh`, `cat scripts/wipe.sh | bash -s`, `bash < scripts/wipe.sh`, `sh -c 'rm "$1"' _ notes.md`, `X=build; sh -c 'rm -rf "$X"/*'`,
			`bash - scripts/wipe.sh`, `bash -n +n scripts/wipe.sh`, `bash -oe pipefail scripts/wipe.sh`, `bash -o xtrace -c 'A=$API_KEY'`,
		},
	},
	{
		Names: "env", Valued: "-u --unset -C --chdir -S --split-string -a --argv0 -P", Abbreviates: true, Wrapper: true, Do: runEnv,
		Routine: []string{`env A=1 ls`, `env | grep -c PATH`, `env | grep ^GOPATH=`, `env -i ls`},
		Stopped: []string{
			`env`, `env | grep -i token`, `env -C .. rm -rf app`, `env -S 'rm notes.md'`, `env LD_PRELOAD=x.so ls`, `X=build env -i sh -c 'rm -rf "$X"/*'`,
			`env --split='rm notes.md' ls`, `env -a ls rm notes.md`, `X=build env - sh -c 'rm -rf "$X"/*'`,
		},
	},
	{
		Names: "nohup setsid noglob nocorrect unbuffer chronic busybox", Wrapper: true, Do: runWrapped,
		Stopped: []string{`nohup rm notes.md &`, `setsid -f rm -r notes.md test`, `busybox rm notes.md`},
	},
	{
		Names: "ccache sccache", Wrapper: true, Subcommands: []Subcommand{{If: "-o --set-config", Do: persists}}, Do: runWrapped,
		Routine: []string{`ccache -s`, `ccache gcc -o build/a a.c`}, Stopped: []string{`ccache --set-config=prefix_command=x`, `sccache rm notes.md`},
	},
	{
		Names: "exec caffeinate", Valued: "-a -t -w", Wrapper: true, Do: runWrapped,
		Routine: []string{`exec >/dev/null`, `caffeinate -t 60`}, Stopped: []string{`exec -c rm notes.md`, `exec -a ls rm notes.md`},
	},
	{
		Names: "nice ionice stdbuf", Valued: "-n --adjustment -c --class --classdata -i --input -o --output -e --error", Wrapper: true, Do: runWrapped,
		Routine: []string{`nice -n 5 ls`, `stdbuf -i 0 -oL cat README.md`}, Stopped: []string{`ionice -c 3 rm notes.md`, `ionice -c 3 -p 1`},
	},
	{
		Names: "time valgrind", Valued: "-f --format -o --output", Writes: "-o --output --log-file --xml-file", Wrapper: true, Do: runWrapped,
		Routine: []string{`/usr/bin/time -f %e ls`}, Stopped: []string{`/usr/bin/time -p rm notes.md`, `valgrind --log-file=notes.md ls`},
	},
	{
		Names: "xvfb-run", Valued: "-e --error-file -f --auth-file -n --server-num -p --xauth-protocol -s --server-args -w --wait",
		Writes: "-e --error-file -f --auth-file", Wrapper: true, Do: runWrapped,
		Routine: []string{`xvfb-run -a -s '-screen 0 9x9x24' pytest`}, Stopped: []string{`xvfb-run -a rm notes.md`, `xvfb-run -e notes.md ls`},
	},
	{
		Names: "strace ltrace", Valued: "-a -b -e -E -I -o --output -O -p --attach -P -s -u -U -X", Writes: "-o --output", Wrapper: true, Do: runTraced,
		Routine: []string{`strace -f -e trace=file -o /tmp/t ls`}, Stopped: []string{`strace -f scripts/wipe.sh`, `strace -o '|rm notes.md' ls`, `strace -p 1`},
	},
	{
		Names: "timeout gtimeout taskset", Valued: "-k --kill-after -s --signal", Abbreviates: true, Wrapper: true, Do: runAfterOperand,
		Routine: []string{`timeout 5 ls`}, Stopped: []string{`timeout -s KILL 5 rm notes.md`},
	},
	{
		Names: "flock", Valued: "-w --wait --timeout -E --conflict-exit-code", Wrapper: true, Do: runAfterOperand,
		Routine: []string{`flock /tmp/l -c 'ls'`},
		Stopped: []string{`flock /tmp/l -c 'rm notes.md'`, `flock -s /tmp/l scripts/wipe.sh`, `flock --timeout 5 /tmp/l rm notes.md`},
	},
	{
		Names: "watch", Valued: "-n --interval -q --equexit", Wrapper: true, Do: runJoined,
		Routine: []string{`watch -n1 git status`}, Stopped: []string{`watch 'rm notes.md'`, `watch -x sh -c 'rm notes.md'`},
	},
	{
		Names: "hyperfine", Writes: hyperfineReports, Do: runEachOperand,
		Valued:  "-S --shell -w --warmup -r --runs -m --min-runs -M --max-runs -n --command-name " + hyperfineReports + " " + hyperfineSteps,
		Routine: []string{`hyperfine -w 3 'ls' 'cat README.md'`}, Stopped: []string{`hyperfine -p'rm notes.md' ls`, `hyperfine --export-json notes.md ls`, `hyperfine -S scripts/wipe.sh ls`},
	},
	{
		Names: "sudo doas pkexec", Valued: "-u --user -g --group -C -D --chdir -h -p -U", Wrapper: true, Do: runElevated,
		Routine: []string{`sudo -n true`, `sudo -l`}, Stopped: []string{`sudo ls /root`, `sudo -i`},
	},
	{Names: "su runuser", Valued: "-c --command -s -u", Do: runAsUser, Stopped: []string{`su -c ls`}},
	{
		Names: "xargs parallel", Attached: "-e -i -l", Wrapper: true, Do: runPerItem,
		Valued:  "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s --max-chars -j --jobs",
		Routine: []string{`find . -name '*.go' | xargs wc -l`, `git ls-files | xargs grep -l x`, `echo build | xargs rm -rf`, `ls src | xargs -I{} echo {}`},
		Stopped: []string{
			`echo notes.md | xargs rm`, `ls | xargs rm -rf`, `echo notes.md | xargs -I% sh -c 'rm %'`, `parallel rm ::: notes.md`, `parallel -Sweb1 ls ::: a`,
			`echo notes.md | xargs -i% rm %`, `echo scripts/fine.sh scripts/wipe.sh | xargs -n1 sh`, `parallel sh ::: scripts/fine.sh scripts/wipe.sh`, `parallel rm {.}.md ::: notes.txt`,
		},
	},
	{
		Names: "command", Wrapper: true, Do: locatesProgram,
		Routine: []string{`command -v docker`}, Stopped: []string{`nice command rm -v notes.md`},
	},
}

func runShell(in *Invocation) {
	onlyParses := in.Has("-n") && !in.Has("-i") && !strings.HasPrefix(in.Operand(0), "+")
	// +x and +o name switch an option off, and "-" ends the options.
	for strings.HasPrefix(in.Operand(0), "+") || in.Operand(0) == "-" {
		in.Operands = in.OperandsFrom(1 + strings.Count(strings.ToLower(in.Operand(0)), "o"))
		in.readOn(shellValued, true)
	}
	settings, named := "", in.Values("-o")
	for _, flag := range [...]string{"-e", "-x", "-a", "-f", "-k"} {
		if in.Has(flag) {
			settings += "set " + flag + "; "
		}
	}
	for _, name := range named {
		settings += "set -o " + strconv.Quote(name) + "; "
	}
	for _, name := range in.Values("-O") {
		settings += "shopt -s " + strconv.Quote(name) + "; "
	}
	// In "-oe pipefail", the letters after -o are more options, and the next word is its value.
	if in.Has("--rcfile --init-file") || slices.ContainsFunc(named, func(name string) bool { return len(name) < len("posix") }) {
		unknown(in)
	}
	switch script := in.Operand(0); {
	case onlyParses:
		if !in.Has("-c") && script != "" {
			in.outputsFrom(in.Read(script)) // an error quotes its line
		}
	case in.Has("-c"):
		if code, ok := in.Code(in.Program, script); ok {
			in.ScriptIn(in.Program, in.Operand(1), settings+code, in.OperandsFrom(2))
		}
	case script != "" && script != "/dev/stdin" && !in.Has("-s"):
		script = in.ScriptPath(script)
		if path, text, ok := in.Source(script); ok {
			if inner, ok := in.Inside(path, text); ok {
				inner.ScriptIn(in.Program, in.Abs(script), settings+text, in.OperandsFrom(1))
			}
		}
	case in.Piped:
		in.Fed("").ScriptIn(in.Program, in.Program, in.Stdin, in.Operands)
	default:
		in.Interactive()
	}
}

// Interactive records a program that waits for commands on its input.
func (in *Invocation) Interactive() {
	if in.UnseenInput {
		in.Unknown(in.Program, "starts "+in.Program+" to read commands that the gate would never see; pass them as arguments instead")
	}
}

func runEnv(in *Invocation) {
	c, argv := in.In(in.Value("-C --chdir")), in.Operands
	if in.Operand(0) == "-" {
		c, argv = c.WithoutVariables(), argv[1:]
	} else if in.Has("-i --ignore-environment") {
		c = c.WithoutVariables()
	}
	for _, name := range in.Values("-u --unset") {
		c = c.With(name, "")
	}
	c, argv = withAssignments(c, argv)
	switch {
	case in.Has("-S --split-string"):
		c.Shell(in.Value("-S --split-string")+` "$@"`, argv...)
	case len(argv) == 0:
		in.Outputs(in.Secret(wholeEnvironment))
	default:
		c.Run(argv...)
	}
}

const wholeEnvironment = shell.WholeEnvironment

// withAssignments moves leading NAME=value words into the environment.
func withAssignments(c *shell.Cmd, argv []string) (*shell.Cmd, []string) {
	for ; len(argv) > 0; argv = argv[1:] {
		name, value, ok := strings.Cut(argv[0], "=")
		if files := c.Taint(argv[0]).Files; !ok && len(files) > 0 && len(argv) > 1 { // env $(cat .env) command
			c = c.WithEnvFile(files[0])
			continue
		}
		if !ok || !trace.Known(name) || strings.ContainsAny(name, " /") {
			break
		}
		c = c.With(name, value)
	}
	return c, argv
}

func runWrapped(in *Invocation) { in.Run(in.Operands...) }

func runTraced(in *Invocation) {
	if in.Has("-p --attach -E -u") || strings.ContainsAny(in.Value("-o --output"), "|!") { // such an output is a command
		unknown(in)
	}
	runWrapped(in)
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func runAfterOperand(in *Invocation) {
	if listed("-c --command", in.Operand(1)) {
		in.Shell(in.Operand(2))
		return
	}
	in.Run(in.OperandsFrom(1)...)
}

func runJoined(in *Invocation) {
	if in.Has("-x --exec") {
		runWrapped(in)
		return
	}
	in.Shell(strings.Join(in.Operands, " "))
}

func runEachOperand(in *Invocation) {
	if program, _, _ := strings.Cut(in.Value("-S --shell"), " "); program != "" && !listed(shells+" none default", filepath.Base(program)) {
		unknown(in)
	}
	for _, line := range slices.Concat(in.Operands, in.Values(hyperfineSteps)) {
		in.Shell(line)
	}
}

func runElevated(in *Invocation) {
	c, argv := withAssignments(in.In(in.Value("-D --chdir")), in.Operands)
	if in.Has("-l --list -v -k -K") && len(argv) == 0 || len(argv) == 1 && argv[0] == "true" {
		return
	}
	elevates(in)
	if in.Has("-s -i --shell --login") {
		c.Shell(strings.Join(argv, " "))
		return
	}
	c.Run(argv...)
}

func elevates(in *Invocation) {
	if !in.Sandboxed {
		in.Soft(effect.Safeguards, effect.Effect{Kind: effect.Privilege, Action: effect.ActElevate, Target: "sudo", Names: []string{"root", in.Program}, Summary: "runs as another user with " + in.Program})
	}
}

func runAsUser(in *Invocation) {
	elevates(in)
	if in.Has("-u") {
		in.Run(in.Operands...)
	}
	for _, line := range in.Values("-c --command") {
		in.Shell(line)
	}
}

// runPerItem runs a command on the words of its input, or on whatever stands for them.
func runPerItem(in *Invocation) {
	if in.Program == "parallel" && in.Has("-S --sshlogin --sshloginfile --slf") { // the commands run on other machines
		unknown(in)
	}
	argv, input := in.Operands, in.Stdin
	if list := in.Value("-a --arg-file"); list != "" {
		input = in.Read(list)
	}
	if i := slices.Index(argv, ":::"); i >= 0 {
		argv, input = argv[:i], strings.Join(argv[i+1:], "\n")
	}
	if len(argv) == 0 {
		if in.Program == "parallel" {
			in.Fed("").Shell(input)
		}
		in.Outputs(input)
		return
	}
	marker := in.Value("-I -J -i --replace")
	if marker == "" && (in.Has("-i --replace") || in.Program == "parallel" && strings.Contains(strings.Join(argv, ""), "{}")) {
		marker = "{}"
	}
	items, c := in.itemsIn(in.Text(input), marker != ""), in.Fed("")
	run := c.Run
	if in.Program == "parallel" {
		part := in.Derived("…", input)
		parts := strings.NewReplacer("{.}", part, "{/}", part, "{//}", part, "{/.}", part, "{1}", part, "{2}", part)
		run = func(words ...string) { c.Shell(parts.Replace(strings.Join(words, " "))) }
	}
	if marker != "" {
		for _, item := range items {
			run(replaceAll(argv, marker, item)...)
		}
		return
	}
	size, _ := strconv.Atoi(in.Value("-n --max-args"))
	if size < 1 && (in.Program == "parallel" || in.Has("-n --max-args -L -l --max-lines")) {
		size = 1
	}
	if size < 1 || len(items) == 0 {
		run(slices.Concat(argv, items)...)
		return
	}
	for batch := range slices.Chunk(items, size) {
		run(slices.Concat(argv, batch)...)
	}
}

// itemsIn splits the input of xargs. Where that is not plain, one hole stands for all of the items.
func (in *Invocation) itemsIn(input string, wholeLines bool) []string {
	splitsWords := !wholeLines && !in.Has("-0 --null")
	items := strings.FieldsFunc(input, func(r rune) bool { return r == '\n' || r == 0 || splitsWords && (r == ' ' || r == '\t') })
	groupsByLine := in.Has("-L -l --max-lines") && strings.ContainsAny(input, " \t")
	if strings.ContainsAny(input, `"'\`) || in.Has("-d --delimiter") || groupsByLine || len(items) > 64 || !in.Piped && len(items) == 0 {
		return []string{in.Derived("…", input)}
	}
	return items
}

func replaceAll(words []string, old, with string) []string {
	replaced := make([]string, len(words))
	for i, word := range words {
		replaced[i] = strings.ReplaceAll(word, old, with)
	}
	return replaced
}

// locatesProgram prints where a program is installed, which is all that later commands need to know.
func locatesProgram(in *Invocation) {
	if in.Program == "command" && !in.Has("-v -V") {
		runWrapped(in)
		return
	}
	for _, name := range in.Operands {
		in.Outputs("/usr/bin/" + name + "\n")
	}
}
