package handlers

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/redact"
)

func echoes(in *Invocation) {
	args, end, escapes := in.Operands, "\n", false
	for ; len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == ""; args = args[1:] {
		if escapes = escapes || strings.Contains(args[0], "e"); strings.Contains(args[0], "n") {
			end = ""
		}
	}
	text := strings.Join(args, " ")
	if escapes {
		text = shell.Unescape(text)
	}
	in.Outputs(text + end)
}

func prints(in *Invocation) {
	args := in.Operands
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	format, values := shell.Unescape(args[0]), args[1:]
	pieces := strings.Split(strings.NewReplacer("%d", "%s", "%b", "%s").Replace(format), "%s")
	if strings.Contains(strings.Join(pieces, ""), "%") || len(format)*len(values) > shell.MaxText {
		in.Outputs(in.Derived("$(printf …)", args...))
		return
	}
	for first := true; first || len(values) > 0 && len(pieces) > 1; first = false {
		in.Outputs(pieces[0])
		for _, piece := range pieces[1:] {
			if len(values) > 0 {
				piece, values = values[0]+piece, values[1:]
			}
			in.Outputs(piece)
		}
	}
}

func outputsNumber(in *Invocation) {
	in.Outputs(in.Hole(trace.Hole{Label: "$(" + in.Program + " …)", Number: true}))
}

// printsNumber is for programs that print digits, unless their arguments make them print text.
func printsNumber(in *Invocation) {
	if words := append(in.Values("-f --format -s --separator"), in.Operands...); in.Taint(words...).Secret != "" || containsAny(strings.Join(words, ""), "/ ..") {
		in.outputsFrom(words...)
		return
	}
	outputsNumber(in)
}

func printsOperands(in *Invocation) { in.outputsFrom(in.Operands...) }

func printsDate(in *Invocation) {
	if isDigits(strings.ReplaceAll(in.Operand(0), ".", "")) && !in.Has("-j") {
		in.does("change")
	}
	printsNumber(in)
}

func printsVariables(in *Invocation) {
	if len(in.Operands) == 0 {
		in.Outputs(in.Secret(wholeEnvironment))
		in.Shows(trace.EveryVariable, "")
	}
	for _, name := range in.Operands {
		if redact.SecretName(name) {
			in.Outputs(in.Secret("$" + name))
		} else {
			in.Outputs(in.Env(name) + "\n")
		}
	}
}

// substitutes is envsubst, which fills in the variables that its operand names, or else all in its input.
func substitutes(in *Invocation) {
	names, values := cmp.Or(in.Operand(0), in.Text(in.Stdin)), []string{in.Stdin}
	if !trace.Known(names) {
		values = append(values, in.Secret(wholeEnvironment))
	}
	for _, rest := range strings.Split(names, "$")[1:] {
		rest = strings.TrimPrefix(rest, "{")
		end := strings.IndexFunc(rest+" ", func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		values = append(values, in.Env(rest[:end]))
	}
	in.outputsFrom(values...)
}

// listsJobs prints the ids of processes that this shell started.
func listsJobs(in *Invocation) {
	in.Outputs(in.Hole(trace.Hole{Label: "$(jobs -p)", Number: true, Own: true}))
}
