package recipe

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

func (m *makefile) include(name string, optional bool) {
	text, err := m.Read(Join(m.Dir, name))
	switch {
	case absent(err) && optional:
		m.missing = append(m.missing, name)
	case err != nil:
		m.fail("the gate cannot read %s", name)
	default:
		m.read = append(m.read, name)
		m.variables["MAKEFILE_LIST"] = makeVariable{value: strings.Join(m.read, " "), simple: true}
		m.parse(Plain(text))
	}
}

// logicalLines splits text at the line ends that no backslash continues.
func logicalLines(text string) []string {
	var lines []string
	start := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			lines, start = append(lines, text[start:i]), i+1
		}
	}
	return append(lines, text[start:])
}

// branch is the state of one conditional. One inside an inactive branch is never active.
type branch struct{ active, taken bool }

func (m *makefile) parse(text string) {
	if !m.enter() {
		return
	}
	defer m.leave()
	var rule *makeRule
	var branches []branch
	for lines := logicalLines(text); len(lines) > 0 && !errors.Is(m.err, errTooComplex); lines = lines[1:] {
		active := len(branches) == 0 || branches[len(branches)-1].active
		if command, ok := strings.CutPrefix(lines[0], m.recipePrefix()); ok && rule != nil {
			if active {
				rule.lines = append(rule.lines, strings.ReplaceAll(command, "\\\n\t", "\\\n"))
			}
			continue
		}
		whole := strings.TrimSpace(strings.ReplaceAll(lines[0], "\\\n", " "))
		line := whole
		if i := indexOutside(line, "#"); i >= 0 {
			line = strings.TrimSpace(line[:i])
		}
		switch word, rest := firstWord(line); {
		case line == "":
		case word == "ifeq" || word == "ifneq" || word == "ifdef" || word == "ifndef":
			holds := active && m.holds(word, rest)
			branches = append(branches, branch{holds, holds || !active})
		case word == "else" && len(branches) > 0:
			last := &branches[len(branches)-1]
			last.active = !last.taken && (rest == "" || m.holds(firstWord(rest)))
			last.taken = last.taken || last.active
		case word == "endif" && len(branches) > 0:
			branches = branches[:len(branches)-1]
		case word == "define" || (word == "export" || word == "override") && strings.HasPrefix(rest, "define "):
			n := definitionLength(lines)
			if n == len(lines) {
				m.fail("it has a define without its endef")
			}
			if head := strings.Replace(line, "define", "", 1); active {
				m.assign(strings.TrimSuffix(head, "=") + "=" + strings.Join(lines[1:n], "\n"))
			}
			lines, rule = lines[min(n, len(lines)-1):], nil
		case active:
			rule = m.statement(line, whole)
		}
	}
	if len(branches) > 0 {
		m.fail("it has a condition without its endif")
	}
}

func (m *makefile) recipePrefix() string {
	if prefix := m.variables[".RECIPEPREFIX"].value; prefix != "" {
		return prefix[:1]
	}
	return "\t"
}

// definitionLength returns the index of the line that ends a "define".
func definitionLength(lines []string) int {
	open := 1
	for i, line := range lines[1:] {
		switch word, _ := firstWord(strings.TrimSpace(line)); word {
		case "define":
			open++
		case "endef":
			if open--; open == 0 {
				return i + 1
			}
		}
	}
	return len(lines)
}

func firstWord(line string) (word, rest string) {
	if i := strings.IndexAny(line, " \t("); i >= 0 {
		return line[:i], strings.TrimSpace(line[i:])
	}
	return line, ""
}

// indexOutside finds the first of the characters that is neither escaped nor inside brackets.
func indexOutside(text, characters string) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case depth == 0 && strings.IndexByte(characters, c) >= 0:
			return i
		case c == '\\' && strings.HasPrefix(text[i+1:], "#"):
			i++
		case c == '(' || c == '{':
			depth++
		case (c == ')' || c == '}') && depth > 0:
			depth--
		}
	}
	return -1
}

func (m *makefile) holds(directive, condition string) bool {
	if strings.HasSuffix(directive, "def") {
		v, _ := m.variable(strings.TrimSpace(m.expand(condition)))
		return m.equal(v.value, "") == (directive == "ifndef")
	}
	var sides []string
	if inner, ok := strings.CutPrefix(condition, "("); ok {
		sides = splitArguments(strings.TrimSuffix(inner, ")"), 2)
	} else if condition != "" {
		left, right, _ := strings.Cut(condition[1:], condition[:1])
		sides = []string{left, strings.Trim(right, ` "'`)}
	}
	if len(sides) != 2 {
		m.fail("it has a condition that the gate cannot read")
		return false
	}
	return m.equal(m.expand(strings.TrimSpace(sides[0])), m.expand(strings.TrimSpace(sides[1]))) == (directive == "ifeq")
}

// statement reads a line that is not a conditional, and returns the rule that it opens, if any.
// whole still has its comment, which belongs to a command after a semicolon.
func (m *makefile) statement(line, whole string) *makeRule {
	switch word, rest := firstWord(line); {
	case m.assign(line):
	case word == "include" || word == "-include" || word == "sinclude":
		for name := range strings.FieldsSeq(m.expand(rest)) {
			for _, file := range m.expandWildcard(name) {
				m.include(file, word != "include")
			}
		}
	case word == "export":
		m.exportAll = m.exportAll || rest == ""
		for name := range strings.FieldsSeq(m.expand(rest)) {
			m.exported[name] = true
		}
	case word == "undefine":
		delete(m.variables, m.expand(rest))
	case word == "unexport" || word == "vpath":
	case indexOutside(line, ":") >= 0:
		return m.rule(line, whole)
	default:
		if expanded := strings.TrimSpace(m.expand(line)); strings.Contains(expanded, ":") {
			return m.rule(expanded, expanded)
		} else if expanded != "" {
			m.fail("the gate cannot read its line %q", line)
		}
	}
	return nil
}

func (m *makefile) rule(line, whole string) *makeRule {
	colon := max(indexOutside(line, ":"), 0)
	r := &makeRule{file: Join(m.Dir, cmp.Or(nth(m.read, len(m.read)), "Makefile"))}
	for _, target := range m.words(m.expand(strings.TrimSuffix(line[:colon], "&"))) {
		r.targets = append(r.targets, strings.TrimPrefix(target, "./"))
	}
	m.rules = append(m.rules, r)
	rest := strings.TrimLeft(line[colon:], ":")
	if i := indexOutside(rest, ";="); i >= 0 && rest[i] == '=' {
		r.assignment = rest
		return nil
	} else if i >= 0 {
		r.lines, rest = []string{whole[len(line)-len(rest)+i+1:]}, rest[:i]
	}
	if i := indexOutside(rest, ":"); i >= 0 && strings.Contains(rest[:i], "%") {
		r.pattern, rest = strings.TrimSpace(m.expand(rest[:i])), rest[i+1:]
	}
	rest = strings.ReplaceAll(m.expand(rest), "|", " ")
	if r.prerequisites = m.words(rest); strings.Contains(rest, "$") {
		r.prerequisites = []string{m.hole(rest)} // it is expanded a second time
	}
	m.noteTargets(r)
	return r
}

// words splits a list that is kept, if that may be built.
func (m *makefile) words(list string) []string {
	words := strings.Fields(list)
	if !m.affords(16 * len(words)) {
		return nil
	}
	return words
}

// noteTargets handles the special targets, suffix rules and the default goal.
func (m *makefile) noteTargets(r *makeRule) {
	for i, target := range r.targets {
		switch parts := strings.Split(target, "."); {
		case target == ".EXPORT_ALL_VARIABLES":
			m.exportAll = true
		case len(parts) == 3 && parts[0] == "" && len(r.prerequisites) == 0 && !strings.Contains(target, "/"):
			r.targets[i], r.prerequisites = "%."+parts[2], []string{"%." + parts[1]}
		case (target[0] != '.' || strings.Contains(target, "/")) && !strings.Contains(target, "%") && m.variables[".DEFAULT_GOAL"].value == "":
			m.variables[".DEFAULT_GOAL"] = makeVariable{value: target, simple: true}
		}
	}
}

// assign carries out a line if it is an assignment.
func (m *makefile) assign(line string) bool {
	i := indexOutside(line, ":=")
	if i < 0 || !strings.HasPrefix(strings.TrimLeft(line[i:], ":"), "=") {
		return false
	}
	head, value := strings.TrimRight(line[:i], "+?!"), strings.TrimLeft(strings.TrimLeft(line[i:], ":")[1:], " \t")
	operator := line[len(head) : len(head)+1]
	words := strings.Fields(m.expand(head))
	if len(words) == 0 {
		return true
	}
	name, override := words[len(words)-1], slices.Contains(words, "override")
	if !trace.Known(name) {
		m.fail("it sets a variable whose name is only known when it runs")
	}
	m.exported[name] = m.exported[name] || slices.Contains(words, "export")
	old, defined := m.variable(name)
	next := makeVariable{value: strings.ReplaceAll(value, `\#`, "#"), fixed: override}
	switch {
	case operator == ":":
		next.value, next.simple = m.expand(next.value), true
	case operator == "!":
		next.value, next.simple = m.shell(m.expand(next.value)), true
	case operator == "?" && defined:
		next = old
	case operator == "+" && old.simple:
		next.value, next.simple = m.bounded(old.value+" "+m.expand(next.value)), true
	case operator == "+":
		next.value = m.bounded(strings.TrimSpace(old.value + " " + next.value))
	}
	if !old.fixed || override {
		m.variables[name] = next
	}
	return true
}
