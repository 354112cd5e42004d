package codex

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/internal/host"
)

// readScript takes the arguments from the JavaScript through which newer models
// call their tools. Only literals count, and the calls that could be this one must agree.
func (e *execution) readScript(script string) {
	calls := strings.Split(script, "exec_command(")[1:]
	var candidates []string
	for _, call := range calls {
		if command, literal := property(call, "cmd"); literal && command == e.command {
			candidates = append(candidates, call)
		}
	}
	if len(candidates) == 0 {
		candidates = calls
	}
	e.computed = len(candidates) == 0 && strings.Contains(script, "workdir")
	for i, call := range candidates {
		dir, dirKnown := property(call, "workdir")
		shell, shellKnown := property(call, "shell")
		// Arguments that come from a variable may have been given a folder anywhere.
		indirect := !strings.HasPrefix(strings.TrimSpace(call), "{") || strings.Contains(call, "...")
		hidden := dir == "" && indirect && strings.Contains(script, "workdir")
		e.computed = e.computed || !dirKnown || !shellKnown || hidden || i > 0 && dir != e.dir
		e.dir, e.shell = dir, cmp.Or(e.shell, shell)
		e.escalated = e.escalated || strings.Contains(call, "require_escalated")
	}
}

// property finds a property among the arguments that source starts with. One that is absent is the literal "".
func property(source, name string) (value string, literal bool) {
	var previous byte
	for depth := 1; source != "" && depth > 0; {
		switch source[0] {
		case '(':
			depth++
		case ')':
			depth--
		}
		word, rest, quoted := nextWord(source)
		rest = strings.TrimLeft(rest, " \t\r\n")
		if word == name && (previous == '{' || previous == ',') {
			if after, isKey := strings.CutPrefix(rest, ":"); isKey {
				value, rest, literal = nextWord(strings.TrimLeft(after, " \t\r\n"))
				return value, literal && host.HasPrefix(strings.TrimLeft(rest, " \t\r\n"), ",", "}")
			}
			if !quoted && host.HasPrefix(rest, ",", "}") {
				return "", false // shorthand for a variable
			}
		}
		previous, source = source[0], rest
	}
	return "", true
}

// nextWord reads a string literal, a name or a single other byte.
func nextWord(source string) (word, rest string, isLiteral bool) {
	if source == "" {
		return "", "", false
	}
	quote := source[0]
	if quote != '"' && quote != '\'' && quote != '`' {
		rest = strings.TrimLeft(source, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$")
		end := max(1, len(source)-len(rest))
		return source[:end], source[end:], false
	}
	for end := 1; end < len(source); end++ {
		switch body := source[1:end]; source[end] {
		case '\\':
			end++
		case quote:
			if quote == '"' {
				return host.Value(source[:end+1]).Text(), source[end+1:], true
			}
			return body, source[end+1:], !strings.Contains(body, `\`) && (quote == '\'' || !strings.Contains(body, "${"))
		}
	}
	return "", "", false
}
