package handlers

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

const (
	// groupWords only look when they come last. Before another word they may name a group of subcommands.
	groupWords = "log logs history stats preview docs doc health metadata summary details overview completion completions"
	// tidyingVerbs are harmless in a build tool, but not in a program that is unknown.
	tidyingVerbs = "clean cleanup repair format reformat gc vacuum compact shred"
)

// unfamiliar is the general reading of a program or subcommand that no table
// knows. Help, versions and plainly read-only subcommands are routine; anything
// else is unknown, and named by its verb so that the person can agree to it.
func unfamiliar(in *Invocation) {
	subcommand := leadingWords(in.Operands)
	words := splitWords(strings.Join(subcommand, " "))
	looks := onlyLooks(words) || in.listsByOption() && !slices.ContainsFunc(words, isChangingVerb)
	// A name's first word may say what the program does. A later one is as likely a noun, so it only raises doubt.
	name := append(splitWords(in.Program), "")
	action, category, changing := changeIn(append(name[:1:1], words...))
	if looks {
		changing, looks = isChangingVerb(name[0]), !slices.ContainsFunc(name, isChangingVerb)
	}
	switch {
	case asksForHelp(in.Args, subcommand):
	case changing:
		in.Reshapes()
		in.Path, in.Operands = append(in.Path, subcommand...), in.Operands[len(subcommand):]
		e := in.Effect(action, in.Operand(0))
		if e.Risk = effect.Unknown; action != effect.ActChange { // "run" or "set" says nothing of what is at stake
			e.Category = category
		}
		in.Add(e)
	case len(in.Path) == 0 && strings.HasSuffix(in.Program, "lint"):
		lints(in)
	case !looks || in.mayDoMore(words):
		unknown(in)
	case namesSecret(words) && (!described(in.Program) || !anyListed("list ls", words)), in.revealsSecrets():
		printsSecret(in)
	default:
		in.outputsFrom(in.readsInputs(in.Operands[len(subcommand):]), in.Stdin)
		in.outputsSecretIn(withoutKeys(in.Args)...)
	}
}

// withoutKeys drops the values of options that are named for keys, which a program uses and does not show.
func withoutKeys(args []string) (rest []string) {
	for i := 0; i < len(args); i++ {
		if name, _, joined := strings.Cut(args[i], "="); !command.IsOption(name) || !anyListed(keyWords, splitWords(name)) {
			rest = append(rest, args[i])
		} else if !joined {
			i++
		}
	}
	return rest
}

// leadingWords returns the first two operands, as far as they look like
// subcommands, and a third when those two only name groups.
func leadingWords(operands []string) []string {
	most, n := 2, 0
	for n < min(most, len(operands)) && allPlainWords(operands[n:n+1]) && operands[n][0] > '9' {
		if n++; n == 2 && !slices.ContainsFunc(splitWords(operands[0]+" "+operands[1]), isVerb) {
			most = 3
		}
	}
	return operands[:n]
}

func isVerb(word string) bool { return listed(readingVerbs, word) || isChangingVerb(word) }

// namesFormat reports whether the value of -o picks how to print, rather than a file to write.
func namesFormat(value string) bool {
	format, _, _ := strings.Cut(value, "=")
	return listed("json jsonl yaml wide table text name tsv csv jsonpath go-template custom-columns", format)
}

func asksForHelp(args, subcommand []string) bool {
	if len(args) == 0 || len(args) > len(subcommand)+1 {
		return false
	}
	last := args[len(args)-1]
	return last == "--help" || len(args) == 1 && listed("-h -V -version -help", last) || args[0] == "help"
}

// listsByOption reports whether an option picks a mode that only looks. With a value, "--list" may name what to act on.
func (in *Invocation) listsByOption() bool {
	i := slices.IndexFunc(in.Args, func(arg string) bool { return listed("--list --describe", arg) })
	return i >= 0 && len(in.Path) == 0 && strings.HasPrefix(in.Args[0], "-") && (i == len(in.Args)-1 || strings.HasPrefix(in.Args[i+1], "-"))
}

// mayDoMore reports whether the rest of a command takes back what its reading verb says.
func (in *Invocation) mayDoMore(words []string) bool {
	changes := func(text string) bool {
		_, _, changing := changeIn(splitWords(text))
		return changing || anyListed(tidyingVerbs, splitWords(text))
	}
	if anyListed(tidyingVerbs, words) {
		return true
	}
	for i, arg := range in.Args {
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(in.Args) {
			value = in.Args[i+1]
		}
		switch {
		case name == "--format", listed("-o --output", name) && namesFormat(value):
		case strings.HasPrefix(arg, "-"):
			if len(name) > 2 && changes(name) || listed("--force --yes --output --out -o", name) {
				return true
			}
		case anyListed("query ask", words) && (!trace.Known(arg) || changes(arg)), strings.Contains(arg, " ") && changes(arg):
			return true
		case i > 0 && listed(groupWords, in.Args[i-1]) && allPlainWords(in.Args[i:i+1]) && !listed(readingVerbs, arg) && !isDigits(arg):
			return true
		case isChangingVerb(arg) && !anyListed(plainReads+" search find", words) && !strings.HasPrefix(in.Args[max(i-1, 0)], "-"):
			return true
		}
	}
	return false
}

// namesSecret reports whether the words of a subcommand name something that must not be printed.
func namesSecret(words []string) bool {
	return anyListed(secretNouns, words) || anyListed("key keys", words) && anyListed("api private access", words)
}

func (in *Invocation) revealsSecrets() bool {
	return in.Has("--reveal --show-secrets --show-secret --show-token --show-password --show-sensitive --show-values --with-credentials --decrypt")
}

// readsInputs reads the words that name a file or a URL, and returns what they hold.
func (in *Invocation) readsInputs(words []string) string {
	var read []string
	for _, word := range words {
		if strings.Contains(word, "://") {
			read = append(read, in.Fetch(trace.Request{URL: word, Headers: strings.Join(in.Args, " ")}))
		} else if file := word[strings.LastIndexAny(word, ":@")+1:]; file != "" && in.Exists(file) == workspace.File {
			read = append(read, in.Read(file))
		}
	}
	return in.Derived("…", read...)
}
