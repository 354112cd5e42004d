package programs

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
)

const (
	shells      = "sh bash zsh dash ksh ash"
	shellValued = "-o -O --rcfile --init-file"
)

var wrapperPrograms = []Program{
	{
		Names: shells, Valued: shellValued, Wrapper: true, Do: runShell,
		Routine: []string{`bash -c 'git log'`, `sh -n scripts/wipe.sh`, `bash scripts/fine.sh`, `bash -euo pipefail -c 'ls "$1"' _ src`, "bash <<'EOF'\nls\nEOF"},
		Stopped: []string{`bash -lc 'rm notes.md'`, `sh -x scripts/wipe.sh`, `echo 'rm notes.md' | sh`, `cat scripts/wipe.sh | bash -s`, `bash < scripts/wipe.sh`, `sh -c 'rm "$1"' _ notes.md`, `X=build; sh -c 'rm -rf "$X"/*'`},
	},
	{
		Names: "env", Valued: "-u --unset -C --chdir -S --split-string", Wrapper: true, Do: runEnv,
		Routine: []string{`env A=1 ls`, `env | grep -c PATH`, `env | grep ^GOPATH=`, `env -i ls`},
		Stopped: []string{`env`, `env | grep -i token`, `env -C .. rm -rf app`, `env -S 'rm notes.md'`, `env LD_PRELOAD=x.so ls`, `X=build env -i sh -c 'rm -rf "$X"/*'`},
	},
	{
		Names:  "exec time nice ionice nohup setsid stdbuf caffeinate noglob nocorrect unbuffer chronic busybox ccache sccache xvfb-run valgrind strace ltrace",
		Valued: "-n -c -e -f -o -p -s --adjustment --output --format", Wrapper: true, Do: runWrapped,
		Routine: []string{`nice -n 5 ls`, `stdbuf -oL cat README.md`, `exec >/dev/null`},
		Stopped: []string{`nohup rm notes.md &`, `exec rm notes.md`, `setsid -f rm notes.md`, `/usr/bin/time -p rm notes.md`, `busybox rm notes.md`},
	},
	{
		Names: "timeout gtimeout taskset flock", Valued: "-k --kill-after -s --signal -w --wait -E", Wrapper: true, Do: runAfterOperand,
		Routine: []string{`timeout 5 ls`, `flock /tmp/l -c 'ls'`},
		Stopped: []string{`timeout -s KILL 5 rm notes.md`, `flock /tmp/l -c 'rm notes.md'`},
	},
	{
		Names: "watch", Valued: "-n --interval", Wrapper: true, Do: runJoined,
		Routine: []string{`watch -n1 git status`}, Stopped: []string{`watch 'rm notes.md'`},
	},
	{
		Names: "hyperfine", Valued: "-w --warmup -r --runs -m --min-runs -M --max-runs --export-json --export-markdown -n --command-name", Do: runEachOperand,
		Routine: []string{`hyperfine -w 3 'ls' 'cat README.md'`}, Stopped: []string{`hyperfine --prepare 'rm notes.md' ls`},
	},
	{
		Names: "sudo doas pkexec", Valued: "-u --user -g --group -C -D --chdir -h -p -U", Wrapper: true, Do: runElevated,
		Routine: []string{`sudo -n true`, `sudo -l`}, Stopped: []string{`sudo ls /root`, `sudo -i`},
	},
	{Names: "su runuser", Valued: "-c --command -s -u", Do: runAsUser, Stopped: []string{`su -c ls`}},
	{
		Names: "xargs parallel", Wrapper: true, Do: runPerItem,
		Valued:  "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s -j --jobs",
		Routine: []string{`find . -name '*.go' | xargs wc -l`, `git ls-files | xargs grep -l x`, `echo build | xargs rm -rf`, `ls src | xargs -I{} echo {}`},
		Stopped: []string{`echo notes.md | xargs rm`, `ls | xargs rm -rf`, `echo notes.md | xargs -I% sh -c 'rm %'`, `parallel rm ::: notes.md`},
	},
	{
		Names: "command", Do: locatesProgram,
		Routine: []string{`command -v docker`}, Stopped: []string{`command rm notes.md`},
	},
}

func runShell(in *Invocation) {
	for strings.HasPrefix(in.Operand(0), "+") { // +x and +o name switch an option off
		switched, given := 1+strings.Count(strings.ToLower(in.Operand(0)), "o"), in.given
		in.Operands = in.OperandsFrom(switched)
		in.Reparse(shellValued, true)
		in.given = append(given, in.given...)
	}
	settings := ""
	for _, option := range [...]string{"-e", "-x"} {
		if in.Has(option) {
			settings += "set " + option + "; "
		}
	}
	if in.Has("--rcfile --init-file") {
		unknown(in)
	}
	switch script := in.Operand(0); {
	case in.Has("-n"):
		if !in.Has("-c") && script != "" {
			in.Read(script)
		}
	case in.Has("-c"):
		if code, ok := in.Code(in.Program, script); ok {
			in.Script(in.Operand(1), settings+code, in.OperandsFrom(2))
		}
	case script != "" && script != "-" && script != "/dev/stdin" && !in.Has("-s"):
		script = in.ScriptPath(script)
		if path, text, ok := in.Source(script); ok {
			if inner, ok := in.Inside(path, text); ok {
				inner.Script(in.Abs(script), settings+text, in.OperandsFrom(1))
			}
		}
	case in.Piped:
		in.Fed("").Script(in.Program, in.Stdin, in.Operands)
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
	if len(argv) > 0 && argv[0] == "-" {
		argv = argv[1:]
	}
	if in.Has("-i --ignore-environment") {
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

// runWrapped runs the operands. These programs share an entry but not their
// options, so a value that is a known program is taken as the command instead.
func runWrapped(in *Invocation) {
	start := len(in.Args) - len(in.Operands)
	for i := 1; i < start; i++ {
		if arg := in.Args[i]; !strings.HasPrefix(arg, "-") && (listed("-c -f -p -s -e", in.Args[i-1]) && in.Program != "strace" || find(arg) != nil) && !isDigits(arg) {
			if in.Program != "time" || in.Args[i-1] != "-f" {
				start = i
			}
		}
	}
	if log := in.Value("-o --output"); log != "" && in.Program != "stdbuf" {
		in.Write(log, in.Derived(""))
	}
	in.Run(in.Args[start:]...)
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func runAfterOperand(in *Invocation) {
	if in.Operand(1) == "-c" {
		in.Shell(in.Operand(2))
		return
	}
	in.Run(in.OperandsFrom(1)...)
}

func runJoined(in *Invocation) { in.Shell(strings.Join(in.Operands, " ")) }

func runEachOperand(in *Invocation) {
	for _, line := range slices.Concat(in.Operands, in.Values("--prepare --setup --cleanup --conclude")) {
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
	marker := in.Value("-I -J --replace")
	if marker == "" && (in.Has("-i --replace") || in.Program == "parallel" && strings.Contains(strings.Join(argv, ""), "{}")) {
		marker = "{}"
	}
	input = in.Text(input)
	items := strings.FieldsFunc(input, func(r rune) bool {
		return r == '\n' || r == 0 || marker == "" && !in.Has("-0 --null") && (r == ' ' || r == '\t')
	})
	if strings.ContainsAny(input, `"'\`) || in.Has("-d --delimiter") || len(items) > 64 || !in.Piped && len(items) == 0 {
		items = []string{in.Derived("…", input)}
	}
	c := in.Fed("")
	run := c.Run
	if in.Program == "parallel" {
		run = func(words ...string) { c.Shell(strings.Join(words, " ")) }
	}
	if marker == "" {
		run(slices.Concat(argv, items)...)
		return
	}
	for _, item := range items {
		run(replaceAll(argv, marker, item)...)
	}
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
		in.Run(in.Args...)
		return
	}
	for _, name := range in.Operands {
		in.Outputs("/usr/bin/" + name + "\n")
	}
}
