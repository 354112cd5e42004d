package handlers

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
)

const shells = names.Shells

func runShell(in *Invocation) {
	if in.Operand(0) == "-" { // it ends the options
		in.Operands = in.Operands[1:]
	} else if strings.HasPrefix(in.Operand(0), "+") { // it takes one back
		in.unclaimed(in.Operand(0))
		return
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
	if slices.ContainsFunc(named, func(name string) bool { return len(name) < len("posix") }) {
		unknown(in)
	}
	switch script := in.Operand(0); {
	case in.Has("-n") && !in.Has("-i"):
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
	c, argv := in.Cmd, in.Operands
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
		in.Shows(trace.EveryVariable, "")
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

func runWrapped(in *Invocation) {
	in.weighProduction()
	in.Run(in.fill(cmp.Or(in.Spec().As, "{$*}"))...)
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// runJoined gives a shell the operands as one line, or else a line for each target.
func runJoined(in *Invocation) {
	in.weighProduction()
	lines := []string{strings.Join(in.Operands, " ")}
	if in.Spec().Target != "" {
		lines = in.targets()
	}
	for _, line := range lines {
		one := *in
		one.Operands = []string{line}
		in.Shell(strings.Join(one.fill(cmp.Or(in.Spec().As, "{$*}")), " "))
	}
}

// runsInWSL gives a shell the command line as Windows spells it, with quotes only around the words that have spaces.
func runsInWSL(in *Invocation) {
	if len(in.Operands) == 0 {
		in.Run("sh")
		return
	}
	words := slices.Clone(in.Operands)
	for i, word := range words {
		if words[i] = strings.ReplaceAll(word, `"`, `\"`); word == "" || strings.ContainsAny(word, " \t") {
			words[i] = `"` + words[i] + `"`
		}
	}
	in.Shell(strings.Join(words, " "))
}

func runElevated(in *Invocation) {
	c, argv := withAssignments(in.Cmd, in.Operands)
	if in.Has("-l --list -v --validate -k -K") && len(argv) == 0 || len(argv) == 1 && argv[0] == "true" {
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
		in.Soft(effect.Safeguards, effect.Effect{Kind: effect.Privilege, Action: effect.ActElevate, Target: "sudo", Sudo: true, Names: []string{"root", in.Program}, Summary: "runs as another user with " + in.Program})
	}
}

// runPerItem runs a command on the words of its input, or on whatever stands for them.
func runPerItem(in *Invocation) {
	argv, input, c := in.Operands, in.input(in.Values("-a --arg-file"), nil), in.Fed("")
	if len(argv) == 0 {
		in.Outputs(input)
		return
	}
	if in.Has("-I -i --replace") {
		for _, item := range in.itemsIn(in.Text(input), true) {
			c.Run(in.replaceAll(argv, cmp.Or(in.Value("-I -i --replace"), "{}"), item)...)
		}
		return
	}
	items, at, rest := in.itemsIn(in.Text(input), false), len(argv), []string(nil)
	if i := slices.Index(argv, in.Value("-J")); i >= 0 && in.Has("-J") { // BSD's: the items take the place of that word
		at, rest = i, argv[i+1:]
	}
	if !in.Has("-n --max-args -L -l --max-lines") || len(items) == 0 {
		c.Run(slices.Concat(argv[:at], items, rest)...)
		return
	}
	size, _ := strconv.Atoi(in.Value("-n --max-args"))
	for batch := range slices.Chunk(items, max(size, 1)) {
		c.Run(slices.Concat(argv[:at], batch, rest)...)
	}
}

func runsInParallel(in *Invocation) {
	argv, input := in.Operands, in.input(in.Values("-a --arg-file"), nil)
	if i := slices.Index(argv, ":::"); i >= 0 {
		argv, input = argv[:i], strings.Join(argv[i+1:], "\n")
	}
	if line := strings.Join(argv, " "); strings.Contains(line+input, ":::") || strings.Contains(line, "{=") { // more lists, or Perl
		unknown(in)
	}
	for _, item := range in.itemsIn(in.Text(input), true) {
		in.Fed("").Shell(strings.Join(in.placed(argv, item), " "))
	}
}

// placed puts an item where a command of fd or parallel has a placeholder for it or a part of it, or else at the end.
func (in *Invocation) placed(argv []string, item string) []string {
	words := in.replaceAll(argv, "{}", item)
	for part := range strings.FieldsSeq("{.} {/} {//} {/.} {1}") {
		words = in.replaceAll(words, part, in.Derived("…", item))
	}
	if slices.Equal(words, argv) {
		return append(words, item)
	}
	return words
}

// itemsIn splits the input of xargs. Where that is not plain, one hole stands for all of the items.
func (in *Invocation) itemsIn(input string, wholeLines bool) []string {
	const mostItems = 64
	separators := "\n\x00"
	if !wholeLines && !in.Has("-0 --null") {
		separators += " \t"
	}
	items := strings.FieldsFunc(input, func(r rune) bool { return strings.ContainsRune(separators, r) })
	groupsByLine := in.Has("-L -l --max-lines") && strings.ContainsAny(input, " \t")
	splitsOtherwise := strings.ContainsAny(input, `"'\`) || in.Has("-d --delimiter") || groupsByLine
	if splitsOtherwise || len(items) > mostItems || !in.Piped && len(items) == 0 {
		return []string{in.Derived("…", input)}
	}
	return items
}

func (in *Invocation) replaceAll(words []string, old, with string) []string {
	replaced := make([]string, len(words))
	for i, word := range words {
		replaced[i] = in.Substitute(word, old, with)
	}
	return replaced
}

// locatesProgram prints where a program is installed, which is all that later commands need to know.
func locatesProgram(in *Invocation) {
	for _, name := range in.Operands {
		in.Outputs("/usr/bin/" + name + "\n")
	}
}
