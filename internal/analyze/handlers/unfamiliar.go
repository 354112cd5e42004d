package handlers

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

const (
	// anyOtherProgram names the spec for programs that have none.
	anyOtherProgram = "*"
	// groupWords only look when they come last. Before another word they may name a group of subcommands.
	groupWords = "log logs history stats preview docs doc health metadata summary details overview completion completions"
	// tidyingVerbs are harmless in a build tool, but not in a program that is unknown.
	tidyingVerbs = "clean cleanup repair format reformat gc vacuum compact shred"
)

// unfamiliar is the general reading of a program that has no spec. Help and a subcommand that plainly only reads are
// routine. Anything else is unknown, and named by its verb so that the person can agree to it.
func unfamiliar(in *Invocation) {
	subcommand := leadingWords(in.Operands)
	words, name := splitWords(strings.Join(subcommand, " ")), append(splitWords(in.Program), "")
	rest := in.Operands[len(subcommand):]
	// A name's first word may say what the program does. A later one is as likely a noun, so it only raises doubt.
	looks := onlyLooks(words) && !slices.ContainsFunc(name, isChangingVerb)
	action, category, changing := changeIn(append(name[:1:1], words...))
	if len(subcommand) > 0 && in.Command > 0 {
		in.Commands[in.Command-1].Verb = verbOf(subcommand)
	}
	switch {
	case in.Has("--help") && len(in.Given) == 1 && len(rest) == 0:
	case in.Has("-h -V -version -help") && len(in.Given) == 1 && len(in.Operands) == 0:
	case !looks && changing:
		in.Reshapes()
		in.Path, in.Operands = append(in.Path, subcommand...), rest
		e := in.Effect(action, in.Operand(0))
		if e.Risk = effect.Unknown; action != effect.ActChange { // "run" or "set" says nothing of what is at stake
			e.Category = category
		}
		in.Add(e)
	case !looks || in.mayDoMore(words):
		unknown(in)
	case namesSecret(words), in.revealsSecrets():
		printsSecret(in)
	default:
		in.outputsFrom(in.readsInputs(rest), in.Stdin)
		in.outputsSecretIn(in.Operands...)
		for _, given := range in.Given {
			if !namesSecret(splitWords(given.Name)) { // a key is used, not shown
				in.outputsSecretIn(given.Value)
			}
		}
		return
	}
	in.Unclaimed = nil // it is help, or stopped already
}

// mayDoMore reports whether the rest of a command takes back what its reading verb says.
func (in *Invocation) mayDoMore(words []string) bool {
	changes := func(text string) bool {
		return slices.ContainsFunc(splitWords(text), isChangingVerb) || anyListed(tidyingVerbs, splitWords(text))
	}
	if anyListed(tidyingVerbs, words) || in.Has("-o --output") && !namesFormat(in.Value("-o --output")) {
		return true
	}
	for i, operand := range in.Operands {
		isStatement := anyListed("query ask", words) || strings.Contains(operand, " ")
		inGroup := i > 0 && listed(groupWords, in.Operands[i-1]) && (allPlainWords([]string{operand}) || !trace.Known(operand))
		switch {
		case isStatement && (!trace.Known(operand) || changes(operand)):
			return true
		case inGroup && !listed(readingVerbs, operand) && !isDigits(operand):
			return true
		case isChangingVerb(operand) && !anyListed(plainReads+" search find", words):
			return true
		}
	}
	return false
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

// verbOf returns the word that ends a subcommand: its last verb, or else the first word that does not look like a group.
func verbOf(subcommand []string) string {
	for _, word := range slices.Backward(subcommand) {
		if slices.ContainsFunc(splitWords(word), isVerb) {
			return word
		}
	}
	const groups = "admin app cluster data database db deployment env job node org project queue server service site storage team user"
	if first := subcommand[0]; len(subcommand) < 3 && !listed(groups, first) && !strings.HasSuffix(first, "s") {
		return first
	}
	return subcommand[len(subcommand)-1]
}

func isVerb(word string) bool { return listed(readingVerbs, word) || isChangingVerb(word) }

// namesFormat reports whether the value of -o picks how to print, rather than a file to write.
func namesFormat(value string) bool {
	format, _, _ := strings.Cut(value, "=")
	return listed("json jsonl yaml wide table text name tsv csv jsonpath go-template custom-columns", format)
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
		} else if file := word[strings.LastIndexAny(word, ":@")+1:]; file != "" && in.isFile(file) {
			read = append(read, in.Read(file))
		}
	}
	return in.Derived("…", read...)
}
