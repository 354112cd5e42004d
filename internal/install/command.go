package install

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/autogate/autogate/internal/host"
)

// This file finds the gate's part of a registered command, so that the person's part stays:
// their flags, and what they run before or after it.

var ourProgram = regexp.MustCompile(`(?:^|[/\\'"])autogate(-hook)?(?:\.exe)?['"]?$`)

// gateWords counts the words up to and with the agent's name, or gives 0 if they do not start the gate.
func gateWords(words []string) int {
	if len(words) < 2 {
		return 0
	}
	switch program := ourProgram.FindStringSubmatch(words[0]); {
	case program != nil && program[1] != "":
		return 2
	case program != nil && len(words) > 2 && words[1] == "hook":
		return 3
	}
	return 0
}

// personsFlags returns the flags among the gate's words that install does not write, and a deadline that they shortened.
func personsFlags(words, wanted []string) (flags []string) {
	words = words[gateWords(words):]
	for len(words) > 0 {
		name, value, joined := strings.Cut(words[0], "=")
		length := 1
		if !joined && len(words) > 1 && !strings.HasPrefix(words[1], "-") {
			value, length = words[1], 2
		}
		name = "--" + strings.TrimLeft(name, "-")
		given, err := time.ParseDuration(value)
		longest, _ := time.ParseDuration(deadline) // a constant
		if !slices.Contains(wanted, name) || name == "--deadline" && err == nil && given > 0 && given < longest {
			flags = append(flags, words[:length]...)
		}
		words = words[length:]
	}
	return flags
}

// withFlags is the wanted command with the person's flags, which come last and so count.
func withFlags(wanted, old []string) []string {
	return slices.Concat(wanted, personsFlags(old, wanted))
}

// line is a shell command that runs the gate, cut around the gate's words.
type line struct {
	// before holds earlier commands, and lead the variables and wrappers in front of the gate.
	before, lead string
	// operator is PowerShell's call operator, or "".
	operator string
	words    []string
	// redirections follow the words, then install's ending, then later commands.
	redirections, ending, after string
}

func parseLine(text string) (found line, ok bool) {
	if !strings.Contains(text, "autogate") {
		return line{}, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(asPOSIX(text)), "")
	if err != nil {
		return line{}, false
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if statement, isStatement := node.(*syntax.Stmt); isStatement && !ok {
			found, ok = cutAround(text, statement)
		}
		return !ok
	})
	return found, ok
}

func cutAround(text string, statement *syntax.Stmt) (line, bool) {
	call, _ := statement.Cmd.(*syntax.CallExpr)
	if call == nil {
		return line{}, false
	}
	var words []string
	for _, word := range call.Args {
		words = append(words, text[word.Pos().Offset():word.End().Offset()])
	}
	for i := range words {
		if gateWords(words[i:]) == 0 {
			if !slices.Contains([]string{"env", "exec", "timeout", "nice", "command", "/usr/bin/env"}, words[0]) {
				break
			}
			continue
		}
		start, end := statement.Pos().Offset(), call.End().Offset()
		for _, redirection := range statement.Redirs {
			end = max(end, redirection.End().Offset())
		}
		l := line{before: text[:start], lead: text[start:call.Args[i].Pos().Offset()], words: words[i:], redirections: text[call.End().Offset():end], after: text[end:]}
		if l.before == callOperator || strings.HasSuffix(l.before, "; "+callOperator) {
			l.before, l.operator = strings.TrimSuffix(l.before, callOperator), callOperator
		}
		for _, ending := range [...]string{orFails, orBlocks, orFailsPowerShell, orBlocksPowerShell} {
			if rest, ok := strings.CutPrefix(l.after, ending); ok && (rest == "" || strings.ContainsAny(rest[:1], " ;\n")) {
				l.ending, l.after = ending, rest
			}
		}
		return l, true
	}
	return line{}, false
}

// updated returns the line with the wanted words and ending in place of the gate's.
func (l line) updated(wanted line) string {
	next := strings.TrimSpace(l.after)
	if l.ending != "" || next == "" || strings.HasPrefix(next, "&&") || next[0] == ';' { // before a pipe, it would change what is piped
		l.ending = wanted.ending
	}
	return l.before + l.lead + wanted.operator + strings.Join(withFlags(wanted.words, l.words), " ") + l.redirections + l.ending + l.after
}

// rest returns what the line runs besides the gate, or "".
func (l line) rest() string {
	before, after := strings.TrimSpace(l.before), strings.TrimSpace(strings.TrimSuffix(l.after, orBlocks))
	if before == "" {
		for _, joint := range [...]string{"&&", ";"} {
			if rest, ok := strings.CutPrefix(after, joint); ok || after == "" {
				return strings.TrimSpace(rest)
			}
		}
	}
	if after == "" {
		for _, joint := range [...]string{"&&", ";"} {
			if rest, ok := strings.CutSuffix(before, joint); ok {
				return strings.TrimSpace(rest)
			}
		}
	}
	return l.before + "cat >/dev/null" + l.after // takes the payload, as the gate did
}

// updatedCommand brings a command, in the form of a line or of a program with arguments, up to date.
func updatedCommand(old, wanted handler) (command string, args []string) {
	oldWords, wantedWords := old.argv(), wanted.argv()
	wantedLine, _ := parseLine(wanted.Command)
	if wanted.Args != nil {
		wantedLine, _ = parseLine(host.Quote(wantedWords...))
	}
	switch oldLine, _ := parseLine(old.Command); {
	case old.Args != nil && wanted.Args != nil:
		return wanted.Command, withFlags(wantedWords, oldWords)[1:]
	case old.Args != nil:
		oldLine, _ = parseLine(host.Quote(oldWords...))
		return oldLine.updated(wantedLine), nil
	case oldLine.updated(wantedLine) != wantedLine.operator+strings.Join(wantedLine.words, " ")+wantedLine.ending:
		return oldLine.updated(wantedLine), nil
	}
	return wanted.Command, wanted.Args
}
