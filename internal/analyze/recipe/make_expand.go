package recipe

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

func (m *makefile) variable(name string) (makeVariable, bool) {
	if v, ok := m.variables[name]; ok {
		return v, true
	}
	if value, ok := m.Variable(name); ok {
		return makeVariable{value: value, simple: true, fixed: m.EnvironmentWins}, true
	}
	for _, builtIn := range [...][2]string{{"RM", "rm -f"}, {"CC", "cc"}, {"CXX", "g++"}, {"CPP", "cc -E"}, {"AR", "ar"}, {"AS", "as"}, {"LD", "ld"}} {
		if builtIn[0] == name {
			return makeVariable{value: builtIn[1], simple: true}, true
		}
	}
	return makeVariable{}, false
}

func (m *makefile) lookup(name string) string {
	if !trace.Known(name) {
		return m.hole("$(…)", name)
	}
	v, _ := m.variable(name)
	if v.simple {
		return v.value
	}
	return m.expand(v.value)
}

func (m *makefile) expand(text string) string {
	if !strings.Contains(text, "$") {
		return text
	}
	if !m.enter() {
		return ""
	}
	defer m.leave()
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "$")
		if out.WriteString(before); rest == "" || out.Len() > maxText {
			return m.bounded(out.String())
		}
		end := 0
		switch rest[0] {
		case '$':
			out.WriteByte('$')
		case '(', '{':
			if end = closing(rest); end < 0 {
				m.fail("it has a reference that is not closed")
				return ""
			}
			out.WriteString(m.reference(rest[1:end]))
		default:
			out.WriteString(m.lookup(rest[:1]))
		}
		text = rest[end+1:]
	}
}

// closing returns the index of the bracket that closes the one that text starts with, or -1.
func closing(text string) int {
	closer, depth := byte(')'), 0
	if text[0] == '{' {
		closer = '}'
	}
	for i := range len(text) {
		switch text[i] {
		case text[0]:
			depth++
		case closer:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// splitArguments splits at commas outside brackets, into at most n parts.
func splitArguments(text string, n int) []string {
	var parts []string
	for i := indexOutside(text, ","); i >= 0 && len(parts) < n-1; i = indexOutside(text, ",") {
		parts, text = append(parts, text[:i]), text[i+1:]
	}
	return append(parts, text)
}

func (m *makefile) reference(inner string) string {
	if i := strings.IndexAny(inner, " \t"); i > 0 && !strings.ContainsAny(inner[:i], "$:") {
		return m.function(inner[:i], strings.TrimLeft(inner[i:], " \t"))
	}
	name, substitution, _ := strings.Cut(m.expand(inner), ":")
	from, to, substitutes := strings.Cut(substitution, "=")
	if !substitutes {
		return m.lookup(name)
	}
	if !strings.Contains(from, "%") {
		from, to = "%"+from, "%"+to
	}
	return m.textFunction("patsubst", []string{from, to, m.lookup(name)})
}

func (m *makefile) shell(command string) string {
	return strings.ReplaceAll(m.output(m.Dir, m.inShell(command)), "\n", " ")
}

// function calls the functions that act, or that expand only some of their arguments.
func (m *makefile) function(name, rest string) string {
	args := append(splitArguments(rest, 3), "", "")
	switch name {
	case "shell":
		return m.shell(m.expand(rest))
	case "eval":
		m.parse(m.expand(rest))
	case "info", "warning", "error":
		m.expand(rest)
	case "file", "guile":
		m.fail("it uses $(%s)", name)
	case "if":
		if m.equal(strings.TrimSpace(m.expand(args[0])), "") {
			return m.expand(args[2])
		}
		return m.expand(args[1])
	case "or", "and":
		value := ""
		for _, arg := range splitArguments(rest, maxDepth) {
			if value = strings.TrimSpace(m.expand(arg)); m.equal(value, "") == (name == "and") {
				break
			}
		}
		return value
	case "foreach":
		return m.mapWords(m.expand(args[1]), func(word string) string {
			return m.with([]string{strings.TrimSpace(args[0])}, []string{word}, args[2])
		})
	case "call":
		values := m.expandAll(splitArguments(rest, 10))
		body, defined := m.variable(strings.TrimSpace(values[0]))
		if !defined {
			return m.function(strings.TrimSpace(values[0]), strings.Join(values[1:], ","))
		}
		return m.with(strings.Split("0123456789", ""), append(values, make([]string, 10)...), body.value)
	case "value":
		v, _ := m.variable(m.expand(rest))
		return v.value
	case "subst", "patsubst", "wordlist":
		return m.textFunction(name, m.expandAll(args[:3]))
	case "filter", "filter-out", "findstring", "addprefix", "addsuffix", "word", "join":
		return m.textFunction(name, m.expandAll(append(splitArguments(rest, 2), "")[:2]))
	default:
		return m.textFunction(name, []string{m.expand(rest)})
	}
	return ""
}

func (m *makefile) expandAll(texts []string) []string {
	expanded := make([]string, len(texts))
	for i, text := range texts {
		expanded[i] = m.expand(text)
	}
	return expanded
}

// with expands text while the names have the values.
func (m *makefile) with(names, values []string, text string) string {
	for i, name := range names {
		old, defined := m.variables[name]
		m.variables[name] = makeVariable{value: values[i], simple: true}
		defer func() {
			if delete(m.variables, name); defined {
				m.variables[name] = old
			}
		}()
	}
	return m.expand(text)
}

func (m *makefile) mapWords(list string, change func(word string) string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(list) {
		if m.work++; out.Len() > maxText || m.work > maxWork {
			m.giveUp()
			return ""
		}
		if word = change(word); word != "" {
			out.WriteString(" " + word)
		}
	}
	return strings.TrimPrefix(out.String(), " ")
}

// textFunction computes a function of expanded arguments. One that it does not know gives a hole.
func (m *makefile) textFunction(name string, args []string) string {
	list := args[len(args)-1]
	words := strings.Fields(list)
	switch name {
	case "strip":
		return strings.Join(words, " ")
	case "sort":
		slices.Sort(words)
		return strings.Join(slices.Compact(words), " ")
	case "addprefix":
		return m.mapWords(list, func(word string) string { return args[0] + word })
	case "addsuffix":
		return m.mapWords(list, func(word string) string { return word + args[0] })
	}
	if !trace.Known(strings.Join(args, "")) {
		if name == "filter-out" && m.onlyNamesFiles(list) {
			return list // what is left is some of it
		}
		if name == "patsubst" && strings.Contains(args[1], "%") {
			return strings.Replace(args[1], "%", m.hole("$(patsubst …)", args...), 1)
		}
		return m.hole("$("+name+" …)", args...)
	}
	switch name {
	case "subst":
		if strings.Count(list, args[0])*len(args[1]) > maxText {
			m.giveUp()
			return ""
		}
		return strings.ReplaceAll(list, args[0], args[1])
	case "findstring":
		if strings.Contains(list, args[0]) {
			return args[0]
		}
		return ""
	case "firstword":
		return nth(words, 1)
	case "lastword":
		return nth(words, len(words))
	case "word":
		n, _ := strconv.Atoi(strings.TrimSpace(args[0]))
		return nth(words, n)
	case "words":
		return strconv.Itoa(len(words))
	case "patsubst", "filter", "filter-out", "dir", "notdir", "basename", "suffix", "abspath", "realpath", "wildcard":
		return m.mapWords(list, func(word string) string { return m.wordFunction(name, args, word) })
	}
	return m.hole("$("+name+" …)", args...)
}

func nth(words []string, n int) string {
	if n < 1 || n > len(words) {
		return ""
	}
	return words[n-1]
}

func (m *makefile) wordFunction(name string, args []string, word string) string {
	switch name {
	case "patsubst":
		if stem, ok := matchStem(strings.TrimSpace(args[0]), word); ok {
			return strings.Replace(args[1], "%", stem, 1)
		}
	case "filter", "filter-out":
		if slices.ContainsFunc(strings.Fields(args[0]), func(pattern string) bool { _, ok := matchStem(pattern, word); return ok }) != (name == "filter") {
			return ""
		}
	case "dir":
		return strings.TrimSuffix(path.Dir(word), "/") + "/"
	case "notdir":
		return word[strings.LastIndexByte(word, '/')+1:]
	case "basename":
		return strings.TrimSuffix(word, path.Ext(word))
	case "suffix":
		return path.Ext(word)
	case "abspath", "realpath":
		return path.Clean(Join(m.Dir, word))
	case "wildcard":
		return strings.Join(slices.DeleteFunc(m.expandWildcard(word), func(file string) bool { return !m.exists(file) }), " ")
	}
	return word
}

func (m *makefile) expandWildcard(pattern string) []string {
	if !strings.ContainsAny(pattern, "*?[") {
		return []string{pattern}
	}
	paths, known := Glob(m.Host, m.Dir, pattern)
	if !known {
		return []string{m.hole(pattern) + path.Ext(pattern)}
	}
	for i := range paths {
		paths[i] = strings.TrimPrefix(paths[i], m.Dir+"/")
	}
	return paths
}
