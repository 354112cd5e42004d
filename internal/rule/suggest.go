package rule

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
)

// mostSuggested is more rules than anyone would add for one call.
const mostSuggested = 32

// Suggest returns the narrowest allow rules that, added to the set, would
// cover the call. It returns nil when no few rules could.
func (s *Set) Suggest(call Call, cover Cover) []string {
	m := newMatcher(call)
	_, open := s.allowing(m, cover)
	var narrow []string
	lastCommand := 0
	for _, e := range open {
		if e.Command != 0 && e.Command == lastCommand && m.family == shellTool {
			continue // one rule covers all of a command's effects
		}
		lastCommand = e.Command
		if text := m.ruleFor(e); !slices.Contains(narrow, text) {
			narrow = append(narrow, text)
		}
		if len(narrow) > mostSuggested {
			return nil
		}
	}
	for _, texts := range [][]string{narrow, {m.ruleForCall()}} {
		trial := Set{Deny: s.Deny, Ask: s.Ask, Allow: slices.Clone(s.Allow)}
		for _, text := range texts {
			trial.Allow = append(trial.Allow, Rule{Text: text})
		}
		if _, ok := trial.Allows(call, cover); ok {
			return texts
		}
	}
	return nil
}

func (m *matcher) ruleFor(e effect.Effect) string {
	var outermost *effect.Command
	for _, command := range m.lineage(e.Command) {
		if outermost == nil || !isPlainWrapper(command.Words) {
			outermost = command
		}
	}
	switch {
	case outermost != nil && m.family == shellTool:
		words := make([]string, len(outermost.Words))
		for i, word := range outermost.Words {
			words[i] = quote(word)
		}
		return exactCommand("Bash", strings.Join(words, " "))
	case e.OnDisk() && e.Kind == effect.Read:
		return "Read(" + m.pathSpecifier(e.Target) + ")"
	case e.OnDisk():
		return "Edit(" + m.pathSpecifier(e.Target) + ")"
	case m.family == webTool && e.Place != "":
		return "WebFetch(domain:" + names.Host(e.Place) + ")"
	}
	return m.ruleForCall()
}

func (m *matcher) ruleForCall() string {
	switch m.family {
	case shellTool, powerShellTool:
		return exactCommand(m.Tool, m.line())
	case skillTool:
		skill, _ := m.param("skill")
		return exactCommand(m.Tool, skill)
	case readTool, editTool, webTool:
		return "" // a rule on the whole tool is not narrow
	}
	if m.takesCode() {
		return "" // a rule on the tool would allow whatever it is given next
	}
	return m.Tool
}

// takesCode reports whether the tool runs a command, program or statement that its input holds.
func (m *matcher) takesCode() bool {
	const parameters = "command cmd code script sql statement expression function"
	m.readInput()
	for name := range m.params {
		if listed(parameters, strings.ToLower(name)) {
			return true
		}
	}
	// The analysis also finds commands and code in lists and under other names.
	if len(m.Analysis.Commands)+len(m.Analysis.Scripts) > 0 {
		return true
	}
	const verbs = "exec execute eval evaluate shell bash repl sql query"
	words := strings.FieldsFunc(strings.ToLower(m.Tool), func(r rune) bool { return r == '_' || r == '-' })
	return slices.ContainsFunc(words, func(word string) bool { return listed(verbs, word) })
}

func exactCommand(tool, command string) string { return tool + "(" + escape(command, `*\`) + ")" }

func (m *matcher) pathSpecifier(file string) string {
	file = filepath.ToSlash(file)
	for _, root := range [...]struct{ folder, mark string }{{m.Project, "./"}, {m.Home, "~/"}} {
		if rest, ok := below(filepath.ToSlash(root.folder), file, m.FoldCase); ok && root.folder != "" {
			return root.mark + escape(rest, `*?[\`)
		}
	}
	return "//" + escape(strings.TrimPrefix(file, "/"), `*?[\`)
}
