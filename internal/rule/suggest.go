package rule

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
)

// More rules than anyone would add for one call, and a longer one than anyone would read.
const (
	mostSuggested    = 32
	longestSuggested = 200
)

// Suggest returns the allow rules that a person would add to the set to cover the call and
// others with the same effect. It returns nil when no few rules could.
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
		if text := m.ruleFor(e, open); !slices.Contains(narrow, text) {
			narrow = append(narrow, text)
		}
		if len(narrow) > mostSuggested {
			return nil
		}
	}
	if slices.Contains(narrow, "") {
		return nil
	}
	for _, texts := range [][]string{narrow, {m.ruleForCall()}} {
		trial := Set{Deny: s.Deny, Ask: s.Ask, Allow: slices.Clone(s.Allow)}
		for _, text := range texts {
			trial.Allow = append(trial.Allow, Rule{Text: text})
		}
		if _, ok := trial.Allows(call, cover); ok && !slices.ContainsFunc(texts, unwieldy) {
			return texts
		}
	}
	return nil
}

func unwieldy(text string) bool { return len(text) > longestSuggested || strings.Contains(text, "\n") }

func (m *matcher) ruleFor(e effect.Effect, open []effect.Effect) string {
	var named, child *effect.Command
	position := 0
	for at, command := range m.lineage(e.Command) {
		if child == nil || !onlyPassesOn(command, child) {
			named, position = command, at
		}
		child = command
	}
	switch {
	case named != nil && m.family == shellTool:
		return commandRule(named, position, open)
	case e.OnDisk() && e.Kind == effect.Read:
		return "Read(" + m.pathSpecifier(e.Target) + ")"
	case e.OnDisk():
		return "Edit(" + m.pathSpecifier(e.Target) + ")"
	case m.family == webTool && e.Place != "":
		return "WebFetch(domain:" + names.Host(e.Place) + ")"
	}
	return m.ruleForCall()
}

// onlyPassesOn reports whether a command is just a way to write its child.
func onlyPassesOn(parent, child *effect.Command) bool {
	inline := len(parent.Words) > 2 && names.IsShell(systemName(parent.Words[0])) && listed("-c -lc", parent.Words[1])
	return inline || isPlainWrapper(parent.Words) || restates(parent, child)
}

// commandRule names a command up to its subcommand, or whole if its arguments decide what is at stake.
func commandRule(command *effect.Command, position int, open []effect.Effect) string {
	words, end := make([]string, len(command.Words)), 0
	for i, word := range command.Words {
		words[i] = quote(word)
	}
	exact := exactCommand("Bash", strings.Join(words, " "))
	if command.Fed {
		exact = "" // the words do not say what it will be given next time
	}
	if len(words) == 1 && RunsAnyCode("Bash("+words[0]+" *)") {
		return "" // it runs whatever is piped into it
	}
	for _, e := range open {
		if e.Command != position {
			continue
		}
		end = subcommandEnd(command, e)
		if end == 0 && e.Kind == effect.Remote && slices.ContainsFunc(command.Words, func(word string) bool { return strings.Contains(word, " ") }) {
			return "" // nobody sends the same message or statement twice
		} else if end == 0 {
			return exact
		}
	}
	wide := "Bash(" + escape(strings.Join(words[:end], " "), `*\`) + " *)"
	if end == 0 || Risk(wide) != "" {
		return exact
	}
	return wide
}

// subcommandEnd counts the words that name an effect. It is 0 if other words after them could make the effect a graver one.
func subcommandEnd(command *effect.Command, e effect.Effect) (end int) {
	const (
		everyday = "run change create post close stop"
		// These subcommands take code, or do far more with some option.
		openEnded    = "run exec execute eval shell sh ssh api call query sql review repo config auth"
		environments = "dev development test testing qa stage staging sandbox preview local localhost"
	)
	verbs := e.Verbs
	if command.Unfamiliar {
		verbs = []string{command.Verb}
	} else if e.Category != effect.ActingAsPerson {
		return 0 // which service is stopped, or which resource changed, is what is at stake
	}
	serviceOrUnknown := e.Kind == effect.Remote || e.Kind == effect.Opaque
	if !serviceOrUnknown || !listed(everyday, string(e.Action)) || e.Place != "" || e.Broad {
		return 0
	}
	for i, word := range command.Words[1:] {
		if slices.Contains(verbs, word) && !slices.Contains(command.Words[:i+1], word) {
			end = i + 2
		}
	}
	namesPlace := func(word string) bool {
		return listed(environments, word[strings.LastIndexByte(word, '=')+1:]) || !strings.Contains(word, " ") && effect.LooksProduction(word)
	}
	if slices.ContainsFunc(command.Words[:end], func(word string) bool { return listed(openEnded, word) }) || slices.ContainsFunc(command.Words[end:], namesPlace) {
		return 0
	}
	return end
}

// Includes reports whether an allow rule covers whatever a suggested one does.
func Includes(text, suggested string) bool {
	tool, specifier, _ := parse(text)
	otherTool, other, _ := parse(suggested)
	return text == suggested || tool == "Bash" && otherTool == tool && linePattern(specifier).matches(string(linePattern(other)))
}

// OfProject reports whether a suggested rule would mean something else in another project: it names
// a file of this one, or a whole command, whose script, remote or stack depends on the folder.
func OfProject(text string) bool {
	tool, specifier, _ := parse(text)
	program, _, _ := strings.Cut(specifier, " ")
	relative := strings.Contains(program, "/") && !strings.HasPrefix(program, "/") && !strings.HasPrefix(program, "~")
	family, _ := lookUp(tool)
	return relative || family.runsCommands() && !linePattern(specifier).wild()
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
