package rule

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// spelling is one way to write a command of the call.
type spelling struct {
	words []string
	text  string
	env   []string
	// program is the command's first word as it was written.
	program string
}

// spelled lists each command as written, in its usual form, by its program's
// base name, with synonyms, and by every path to a file that it runs.
func (m *matcher) spelled() []spelling {
	if m.spellings != nil {
		return m.spellings
	}
	runFiles := m.runFiles()
	for _, command := range slices.Concat(m.Analysis.Commands, m.guessed) {
		if len(command.Words) == 0 {
			continue
		}
		add := func(words []string) {
			for _, words := range withSynonyms(words) {
				m.spellings = append(m.spellings, spelling{words, strings.Join(words, " "), command.Env, command.Words[0]})
			}
		}
		add(command.Words)
		add(command.Plain)
		name := baseName(command.Words[0])
		if m.FoldCase {
			name = strings.ToLower(name)
		}
		if name != command.Words[0] {
			add(append([]string{name}, command.Words[1:]...))
		}
		// The file may come after an interpreter and its flags.
		if at := slices.IndexFunc(command.Words, func(word string) bool { return runFiles[baseName(word)] != nil }); at >= 0 {
			for _, path := range runFiles[baseName(command.Words[at])] {
				add(append([]string{path}, command.Words[at+1:]...))
			}
		}
	}
	return m.spellings
}

// withSynonyms returns a command, and the others that differ from it only by a synonym.
func withSynonyms(words []string) [][]string {
	if len(words) == 0 {
		return nil
	}
	all := [][]string{words}
	if !strings.Contains(synonyms, words[0]) {
		return all
	}
	start := strings.Join(words[:min(len(words), 3)], " ") + " "
	for line := range strings.SplitSeq(synonyms, "\n") {
		same, _, _ := strings.Cut(line, ">")
		for used := range strings.SplitSeq(same, "|") {
			if !strings.HasPrefix(start, used+" ") || strings.Count(used, " ") >= len(words) { // a quoted word may hold the space
				continue
			}
			for other := range strings.FieldsFuncSeq(line, func(r rune) bool { return r == '|' || r == '>' }) {
				if other != used {
					all = append(all, append(strings.Fields(other), words[strings.Count(used, " ")+1:]...))
				}
			}
		}
	}
	return all
}

// runFiles maps the name of each file that the call runs to the ways in which a rule may write it.
func (m *matcher) runFiles() map[string][]string {
	var files map[string][]string
	for i := range m.Analysis.Effects {
		e := &m.Analysis.Effects[i]
		if e.Action != effect.ActRun || !filepath.IsAbs(e.Target) {
			continue
		}
		file, name := filepath.ToSlash(e.Target), filepath.Base(e.Target)
		if slices.Contains(files[name], file) {
			continue
		}
		if files == nil {
			files = map[string][]string{}
		}
		files[name] = append(files[name], name, file)
		project := filepath.ToSlash(m.Project)
		if rest, ok := below(m.links.resolve(project), file, m.FoldCase); ok && project != "" {
			files[name] = append(files[name], rest, "./"+rest, project+"/"+rest)
		}
	}
	return files
}

// unrelated rules a specifier out by its first two words alone, which is all
// that most rules of a long list cost.
func (m *matcher) unrelated(specifier string) bool {
	program, rest := plainStart(specifier)
	if strings.HasPrefix(rest, "=") || len(m.spelled()) == 0 {
		return false
	}
	operand := ""
	if rest, ok := strings.CutPrefix(rest, " "); ok && !strings.HasPrefix(rest, "-") {
		if operand, rest = plainStart(rest); rest != "" && strings.IndexByte(" :*", rest[0]) < 0 {
			operand = "" // such as the 2 of "2>&1"
		}
	}
	name := baseName(program)
	related := func(text string) bool {
		return (strings.HasPrefix(text, program) || strings.HasPrefix(text, name)) && strings.Contains(text, operand)
	}
	for i := range m.spellings {
		if related(m.spellings[i].text) {
			return false
		}
	}
	return !related(m.line())
}

// plainStart cuts text before the first character that may mean more than itself.
func plainStart(text string) (plain, rest string) {
	end := 0
	for end < len(text) && (isNameByte(text[end]) || text[end] == '.' || text[end] == '/') {
		end++
	}
	return text[:end], text[end:]
}
