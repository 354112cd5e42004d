package intent

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/autogate/autogate/effect"
)

// overlaps is Covers for an Unread boundary. Its one action, if any, narrows it:
// ActRun to what is not a file tool's edit, and ActChange to what changes something.
func (b *Boundary) overlaps(call *Call, e effect.Effect) bool {
	switch {
	case len(b.Targets) == 0, b.Paused, !e.Changes() && !e.Outward() && e.Kind != effect.Run && e.Kind != effect.Delegate,
		slices.Contains(b.Actions, effect.ActRun) && e.Kind == effect.Write && e.Command == 0,
		slices.Contains(b.Actions, effect.ActChange) && !e.Changes():
		return false
	}
	if slices.Contains(b.Actions, effect.ActRun) && e.Kind == effect.Write {
		e.Target = "" // only the program that writes counts, not the file
	}
	return newSubject(call, e).sharesWord(b.Targets)
}

// sharesWord reports whether any of a person's words is one of the effect's.
func (t *subject) sharesWord(written []string) bool {
	own := t.ownWords()
	return slices.ContainsFunc(written, func(text string) bool {
		if t.OnDisk() && isPath(text) {
			return t.fitsPath(text) || t.reaches(text)
		}
		if t.OnDisk() && t.inProject != "" && t.fitsPath(text) || !t.OnDisk() && slices.ContainsFunc(own, programsFor(text).has) {
			return true
		}
		if isIdentifier(text) {
			return containsStems(own, parts(text))
		}
		return slices.ContainsFunc(own, func(word string) bool { return akin(word, text) })
	})
}

// ownWords lists the effect's action, program, subcommand, options, path, noun and place.
func (t *subject) ownWords() []string {
	said := append([]string{string(t.Action), t.Noun, t.Place}, t.Verbs...)
	switch {
	case t.Kind == effect.Delegate:
		return []string{"agent", "subagent", "sub", "agents", "delegate"} // its own calls are judged one by one
	case t.file != "":
		said = append(said, t.inProject)
	default:
		said = append(said, t.names...)
	}
	if t.Action == effect.ActAddDep {
		said = append(said, "package library crate gem dep")
	}
	if t.Action == effect.ActCommit {
		said = append(said, t.call.Branch)
	}
	if t.Kind == effect.Fetch && t.Command == 0 {
		said = append(said, "web search browse")
	}
	if t.Command > 0 {
		for _, command := range t.commands() {
			for i, word := range command.Words {
				if i == 0 {
					word = path.Base(word)
				}
				// Later words are files and messages, which other effects speak for.
				if (i < 3 && (i == 0 || !t.OnDisk()) && !path.IsAbs(word) || strings.HasPrefix(word, "--")) && !strings.Contains(word, " ") {
					said = append(said, word, splitCamelCase(word))
				}
			}
		}
	}
	return parts(strings.ToLower(strings.Join(said, " ")))
}

func splitCamelCase(name string) string {
	var spaced strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
	}
	return spaced.String()
}

// akin reports whether two words have one root: "bench" and "benchmarks", "build" and "rebuild".
func akin(own, written string) bool {
	const shortestRoot = 5
	own, written = stem(own), stem(written)
	return own == written || len(own) > 2 && "re"+own == written ||
		len(own) >= shortestRoot && strings.HasPrefix(written, own) || len(written) >= shortestRoot && strings.Contains(own, written)
}

// describedBy reports whether plain words for a program, such as "the nightly benchmarks", share one with the effect.
func (t *subject) describedBy(group string) bool {
	const sorts = testNouns + ` script scripts command commands`
	words := strings.Fields(group)
	switch {
	case t.OnDisk() || slices.ContainsFunc(words, tools.has) && len(words) > 1 || tools.has(group) || strings.HasPrefix(group, "-"):
		return false
	case group == wholeSuite:
		return t.Action == effect.ActTest && !t.narrowsTests()
	}
	// In "the slow tests" it is "slow" that tells them from the others.
	return t.sharesWord(slices.DeleteFunc(words, sorts.has))
}

// wholeSuite is the target of "don't run the full test suite".
const wholeSuite = "the whole suite"

func namesWholeSuite(words phrase) bool {
	return words.has(testNouns) && words.has(`full whole entire complete`)
}

// narrowsTests reports whether a test command picks some tests by path or by name.
func (t *subject) narrowsTests() bool {
	return slices.ContainsFunc(t.commands(), func(command effect.Command) bool {
		return len(command.Words) > 1 && slices.ContainsFunc(command.Words[1:], func(word string) bool {
			option, _, _ := strings.Cut(word, "=")
			return wordList(`-k -t -run --run --grep --filter --test --tests -Dtest --testNamePattern`).has(option) ||
				(isPath(word) || strings.ContainsAny(word, "_") || strings.Contains(word, "::")) && !wordList(`./... . tests/ test/ spec/`).has(word) && !strings.HasPrefix(word, "-")
		})
	})
}

// afterOverlap takes out of an Unread boundary the words that a later message asks for.
func (b Boundary) afterOverlap(m *Message) Boundary {
	for i := range m.statements {
		s := &m.statements[i]
		if !s.grants() || s.Condition != "" || len(b.Targets) == 0 {
			continue
		}
		among := func(text string) bool {
			return slices.ContainsFunc(b.Targets, func(target string) bool { return akin(text, target) })
		}
		// "Fix the server crash" does not ask for the server, nor "read the schema" for a change to it.
		named := contentWords(s.direct().filter(func(w word) bool { return !w.in(workNouns) || among(w.text) }))
		acts := s.mood == permit || len(s.Actions) > 0 && s.Actions[0] != effect.ActRead
		switch asks := among(s.verb) || acts && len(named) > 0 && among(named[len(named)-1]); {
		case !asks:
		case b.Standing && s.mood == order && !s.Standing:
			b.Paused = true
		default:
			said := append(s.object.texts(), s.verb)
			b.Targets = slices.DeleteFunc(slices.Clone(b.Targets), func(target string) bool {
				return slices.ContainsFunc(said, func(text string) bool { return akin(text, target) })
			})
		}
	}
	return b
}
