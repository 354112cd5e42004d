package shell

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/autogate/autogate/internal/analyze/trace"
)

// WholeEnvironment is the name of the secret that a dump of every variable holds.
const WholeEnvironment = "the environment"

// lookup returns the value of a variable or special parameter.
func (w *walker) lookup(name string, s state) string {
	if b := s.vars.find(name); b != nil {
		return b.value
	}
	if n, err := strconv.Atoi(name); err == nil && n > 0 {
		if args := w.positional(s); n <= len(args) {
			return args[n-1]
		}
		return ""
	}
	switch name {
	case "PWD":
		return s.dir
	case "IFS":
		return blanks
	case "_": // the last argument of the command before
		return w.Derived("$_")
	case "BASH_SOURCE":
		return w.lookup("0", s)
	case "#":
		return strconv.Itoa(len(w.positional(s)))
	case "!", "$":
		if name == "!" {
			w.Makes("pid", "")
		}
		return w.Hole(trace.Hole{Label: "$" + name, Number: true, Own: true})
	case "?", "RANDOM", "UID", "EUID", "PPID", "LINENO", "SECONDS", "PIPESTATUS", "OPTIND", "EPOCHSECONDS":
		return w.number("$" + name)
	case "HOME":
		if w.Place != "" {
			return "/~"
		}
		return w.Space.Home
	case "TMPDIR":
		return w.Space.TempDir()
	case "USER", "LOGNAME":
		return filepath.Base(w.Space.Home)
	}
	return w.Variable(name)
}

func (w *walker) positional(s state) []string {
	if b := s.vars.find("@"); b != nil {
		return b.list
	}
	return nil
}

func (x *expansion) parameter(p *syntax.ParamExp) []string {
	if p.Param == nil || p.Flags != nil || p.Excl && p.Index != nil || p.Names != 0 || len(p.Modifiers)+len(p.Subscripts) > 0 {
		*x.state = x.arithmetic(p, *x.state) // for the substitutions inside it
		if p.Flags != nil || p.Param == nil {
			x.Unknown("", "uses a zsh expansion that the gate does not follow")
		}
		return []string{x.Derived("${…}")}
	}
	name := p.Param.Value
	if p.Excl {
		if name = x.lookup(name, *x.state); !trace.Known(name) {
			*x.state = x.arithmetic(p, *x.state)
			if h, _ := x.Sole(name); h.Number { // a positional parameter
				return []string{x.Derived("${!…}", x.positional(*x.state)...)}
			}
			return []string{x.Secret(WholeEnvironment)}
		}
	}
	values, joined := x.elements(name, p.Index)
	if len(values) > 1 && !x.Spend(len(values)) {
		return nil
	}
	switch {
	case p.Length || p.IsSet:
		return []string{x.number("${#" + name + "}")}
	case p.Exp != nil && p.Exp.Op <= syntax.AssignUnsetOrNull:
		values = x.fallback(name, p.Exp, values)
	case p.Slice != nil && (name == "@" || name == "*") && p.Slice.Length == nil && literalNumber(p.Slice.Offset) > 0:
		values = values[min(literalNumber(p.Slice.Offset)-1, len(values)):]
	case len(values) == 0:
		*x.state = x.arithmetic(p, *x.state)
	case p.Exp != nil || p.Repl != nil || p.Slice != nil:
		changed := make([]string, len(values))
		for i, value := range values {
			if result := x.transform(name, p, value); x.Spend(len(result)) {
				changed[i] = result
			}
		}
		values = changed
	}
	if joined {
		return []string{x.join(name, values)}
	}
	return values
}

// modifiedInZsh reports whether parts start with $x[1], $x:h or the like, whose end is plain text to Bash.
func modifiedInZsh(parts []syntax.WordPart) bool {
	if p, ok := parts[0].(*syntax.ParamExp); !ok || !p.Short || len(parts) == 1 {
		return false
	}
	next, ok := parts[1].(*syntax.Lit)
	if !ok {
		return false
	}
	modifier, colon := strings.CutPrefix(next.Value, ":")
	return strings.HasPrefix(next.Value, "[") || colon && strings.IndexAny(modifier, "aAehPrst") == 0
}

// join returns the value of "$*".
func (x *expansion) join(name string, values []string) string {
	separator, size := utf8.DecodeRuneInString(x.state.separators())
	if size == 0 && len(values) > 1 { // without quotes they stay apart
		return x.Derived("${"+name+"}", values...)
	}
	return strings.Join(values, string(separator))
}

func literalNumber(expr syntax.ArithmExpr) int {
	if word, ok := expr.(*syntax.Word); ok && isNumber(word.Lit()) {
		n, _ := strconv.Atoi(word.Lit()) // too many digits gives the largest number
		return n
	}
	return -1
}

// elements returns what a name and its index select. joined is set for "*".
func (x *expansion) elements(name string, index syntax.ArithmExpr) (values []string, joined bool) {
	if name == "@" || name == "*" {
		return x.positional(*x.state), name == "*"
	}
	value := x.lookup(name, *x.state)
	b := x.state.vars.find(name)
	if index == nil && x.zsh && b != nil && len(b.list) > 1 { // every element in zsh
		return []string{x.Derived("$"+name, b.list...)}, false
	} else if index == nil {
		return []string{value}, false
	}
	values = []string{value}
	if b != nil && (b.list != nil || value == "") {
		values = b.list
	}
	if word, ok := index.(*syntax.Word); ok && (word.Lit() == "@" || word.Lit() == "*") {
		return values, word.Lit() == "*"
	}
	fromOne := x.zsh && b != nil && name != "BASH_SOURCE" // zsh counts from 1
	if n := literalNumber(index); n >= 0 && n < len(values) && !fromOne {
		return values[n : n+1], false
	}
	*x.state = x.arithmetic(index, *x.state)
	return []string{x.Derived("${"+name+"[…]}", values...)}, false
}

// fallback applies ${x:-y} and its relatives.
func (x *expansion) fallback(name string, exp *syntax.Expansion, values []string) []string {
	value, other := strings.Join(values, " "), x.walker.text(exp.Word, x.state)
	if exp.Word != nil && slices.ContainsFunc(exp.Word.Parts, hidesProcess) {
		x.unfollowed()
	}
	b := x.state.vars.find(name)
	h, sole := x.Sole(value)
	// A variable that neither the call nor the agent's environment sets takes its default.
	missing := sole && h.Unset && x.Space.Getenv != nil && x.Place == "" || value == "" && (b == nil || b.unset || strings.HasPrefix(exp.Op.String(), ":"))
	unsure := !missing && value != "" && x.Fill(value, func(trace.Hole, string) string { return "" }) == ""
	switch exp.Op {
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if missing {
			return []string{""}
		} else if unsure {
			return []string{x.Derived("${"+name+":+…}", other)}
		}
		return []string{other}
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if value == "" {
			return []string{x.Derived("$" + name)}
		}
		return values
	}
	switch {
	case unsure && other != "" && !h.Number:
		return []string{x.Derived("$"+name, value, other)}
	case !missing:
		return values
	case exp.Op == syntax.AssignUnset || exp.Op == syntax.AssignUnsetOrNull:
		*x.state = x.set(name, other, *x.state)
	}
	return []string{other}
}

// hidesProcess reports whether the parser has taken a process substitution for text, as it does in ${x:-<(command)}.
func hidesProcess(part syntax.WordPart) bool {
	lit, ok := part.(*syntax.Lit)
	return ok && (strings.Contains(lit.Value, "<(") || strings.Contains(lit.Value, ">("))
}

// longestTrimmed bounds the quadratic search for a matching prefix or suffix.
const longestTrimmed = 4096

// transform applies ${x%y}, ${x/y/z}, ${x:1} and their relatives to one value.
func (x *expansion) transform(name string, p *syntax.ParamExp, value string) string {
	unknown := func(more ...string) string { return x.Derived("${"+name+"…}", append(more, value)...) }
	switch {
	case p.Slice != nil:
		*x.state = x.arithmetic(p, *x.state)
		from, length := literalNumber(p.Slice.Offset), literalNumber(p.Slice.Length)
		if !trace.Known(value) || from < 0 || p.Slice.Length != nil && length < 0 {
			return unknown()
		}
		runes := []rune(value)
		if runes = runes[min(from, len(runes)):]; length >= 0 {
			runes = runes[:min(length, len(runes))]
		}
		return string(runes)
	case p.Repl != nil:
		old, with := x.pattern(p.Repl.Orig, x.state), x.walker.text(p.Repl.With, x.state)
		switch {
		case !trace.Known(value+old) || isPattern(old) || x.state.has(noCase) || old == "" || old[0] == '#' || old[0] == '%' || len(value)*len(with) > MaxText:
			return unknown(with)
		case p.Repl.All:
			return strings.ReplaceAll(value, unquote(old), with)
		}
		return strings.Replace(value, unquote(old), with, 1)
	}
	pattern := x.pattern(p.Exp.Word, x.state)
	if h, ok := x.Sole(value); ok && h.Root != "" && p.Exp.Op == syntax.RemSmallSuffix && strings.HasPrefix(pattern, ".") {
		return x.Hole(trace.Hole{Label: "${" + name + "%…}", Root: h.Root}) // the same files without their extension
	}
	switch op := p.Exp.Op; {
	case op == syntax.OtherParamOps && pattern == "P":
		x.Unknown(name, "expands $"+name+" as a prompt, which can run commands")
	case !trace.Known(value+pattern) || len(value) > longestTrimmed:
	case op == syntax.UpperAll && pattern == "":
		return strings.ToUpper(value)
	case op == syntax.LowerAll && pattern == "":
		return strings.ToLower(value)
	case op >= syntax.RemSmallSuffix && op <= syntax.RemLargePrefix:
		if trimmed, ok := trim(value, pattern, op); ok {
			return trimmed
		}
	}
	return unknown()
}

func trim(value, pattern string, op syntax.ParExpOperator) (string, bool) {
	for n := range len(value) + 1 {
		if op == syntax.RemLargePrefix || op == syntax.RemLargeSuffix {
			n = len(value) - n
		}
		removed, kept := value[:n], value[n:]
		if op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix {
			removed, kept = value[len(value)-n:], value[:len(value)-n]
		}
		if matched, known := matches(pattern, removed); matched || !known {
			return kept, known
		}
	}
	return value, true
}
