package programs

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// unfamiliar is the general reading of a program or subcommand that no table
// knows. Help, versions and plainly read-only subcommands are routine; anything
// else is unknown, and named by its verb so that the person can agree to it.
func unfamiliar(in *Invocation) {
	subcommand := leadingWords(in.Operands)
	words := splitWords(strings.Join(subcommand, " "))
	action, category, changing := changeIn(slices.Concat(words, splitWords(in.Program)))
	if onlyLooks(words) {
		_, _, changing = changeIn(splitWords(in.Program))
	}
	switch {
	case asksForHelp(in.Args, subcommand):
	case changing:
		in.Reshapes()
		in.Path, in.Operands = append(in.Path, subcommand...), in.Operands[len(subcommand):]
		e := in.Effect(action, in.Operand(0))
		e.Risk, e.Category = effect.Unknown, category
		in.Add(e)
	case !onlyLooks(words) || in.changingOption() || slices.ContainsFunc(in.Args, looksLikeCommand):
		unknown(in)
	case anyListed(secretNouns, words) && !anyListed("list ls", words):
		printsSecret(in)
	default:
		in.readsArguments()
	}
}

// leadingWords returns the first two operands, as far as they look like subcommands.
func leadingWords(operands []string) []string {
	n := 0
	for n < min(2, len(operands)) && allPlainWords(operands[n:n+1]) && operands[n][0] > '9' {
		n++
	}
	return operands[:n]
}

func asksForHelp(args, subcommand []string) bool {
	if len(args) == 0 || len(args) > len(subcommand)+1 {
		return false
	}
	last := args[len(args)-1]
	return last == "--help" || len(args) == 1 && listed("-h -V -version -help", last) || args[0] == "help"
}

func (in *Invocation) changingOption() bool {
	return slices.ContainsFunc(in.given, func(g option) bool {
		_, _, changing := changeIn(splitWords(g.name))
		return changing && len(g.name) > 2 || listed("--force --yes --output --out -o", g.name)
	})
}

func looksLikeCommand(arg string) bool {
	_, _, changing := changeIn(splitWords(arg))
	return changing && strings.Contains(arg, " ")
}

// readsArguments records a read of each argument that names a file, and a fetch of each URL.
func (in *Invocation) readsArguments() {
	var read []string
	for _, arg := range in.Operands {
		switch {
		case strings.Contains(arg, "://"):
			read = append(read, in.Fetch(trace.Request{URL: arg, Headers: strings.Join(in.Args, " ")}))
		case strings.ContainsAny(arg, "./") && in.Exists(arg) == workspace.File:
			read = append(read, in.Read(arg))
		}
	}
	in.Outputs(in.Derived("$("+in.Program+" …)", append(read, in.Stdin)...))
}
