package rule

import (
	"slices"
	"strings"
)

// star stands for the wildcard in a commandPattern, so that "\*" can be a plain asterisk.
const star = "\x00"

// commandPattern is a shell rule's specifier with its escapes read.
type commandPattern string

// linePattern reads a specifier that is to be matched against text as written.
func linePattern(specifier string) commandPattern {
	specifier = strings.ReplaceAll(specifier, "\u00a0", " ") // as in a rule copied from a web page
	if prefix, ok := strings.CutSuffix(specifier, ":*"); ok {
		specifier = strings.TrimRight(prefix, " ") + " *"
	}
	var pattern strings.Builder
	pattern.Grow(len(specifier))
	for i := 0; i < len(specifier); i++ {
		switch c := specifier[i]; {
		case c == '\\' && i+1 < len(specifier) && strings.IndexByte(`*()\`, specifier[i+1]) >= 0:
			i++
			pattern.WriteByte(specifier[i])
		case c == '*':
			pattern.WriteString(star)
		default:
			pattern.WriteByte(c)
		}
	}
	return commandPattern(pattern.String())
}

func (p commandPattern) wild() bool { return strings.Contains(string(p), star) }

// matches lets a final " *" match nothing too, so that "ls *" takes in "ls".
func (p commandPattern) matches(text string) bool {
	bare, open := strings.CutSuffix(string(p), " "+star)
	return wildcard(string(p), text, star) || open && wildcard(bare, text, star)
}

// words splits the pattern as a shell would, without quotes and with the home
// folder filled in. Leading assignments come apart from the command.
func (p commandPattern) words(home string) (assignments, words []string) {
	var word []byte
	var quote byte
	for i := 0; i <= len(p); i++ {
		switch {
		case i == len(p) || quote == 0 && (p[i] == ' ' || p[i] == '\t'):
			if text := strings.TrimSpace(string(word)); text != "" {
				words = append(words, expandHome(text, home))
			}
			word = word[:0]
		case quote == 0 && (p[i] == '"' || p[i] == '\''):
			quote = p[i]
		case quote != 0 && p[i] == quote:
			quote = 0
		default:
			word = append(word, p[i])
		}
	}
	count := 0
	for count < len(words)-1 && assignedName(words[count]) != "" {
		count++
	}
	return words[:count], words[count:]
}

func joinPattern(words []string) commandPattern { return commandPattern(strings.Join(words, " ")) }

func expandHome(word, home string) string {
	for _, spelling := range [...]string{"~", "$HOME", "${HOME}"} {
		if rest, ok := strings.CutPrefix(word, spelling); ok && home != "" && (rest == "" || rest[0] == '/' || rest == star) {
			return home + rest
		}
	}
	return word
}

// assignedName returns NAME if word is "NAME=value".
func assignedName(word string) string {
	name, _, ok := strings.Cut(word, "=")
	if !ok || strings.ContainsAny(name, "-/. "+star) {
		return ""
	}
	return name
}

// spelling is one way to write a command of the call.
type spelling struct {
	words []string
	text  string
	env   []string
}

// spelled lists each command as written, by its program's base name, and in its usual form.
func (m *matcher) spelled() []spelling {
	if m.spellings != nil {
		return m.spellings
	}
	for _, command := range m.Analysis.Commands {
		add := func(words []string) {
			if len(words) > 0 {
				m.spellings = append(m.spellings, spelling{words, strings.Join(words, " "), command.Env})
			}
		}
		add(command.Words)
		add(command.Plain)
		if len(command.Words) > 0 {
			name := baseName(command.Words[0])
			if m.FoldCase {
				name = strings.ToLower(name)
			}
			if name != command.Words[0] {
				add(append([]string{name}, command.Words[1:]...))
			}
		}
	}
	return m.spellings
}

func baseName(program string) string { return program[strings.LastIndexByte(program, '/')+1:] }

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
	related := func(text string) bool { return strings.HasPrefix(text, program) && strings.Contains(text, operand) }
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

// stopsCommand matches a deny or ask specifier against every command at any depth.
func (m *matcher) stopsCommand(specifier string) bool {
	if m.unrelated(specifier) {
		return false
	}
	pattern := linePattern(specifier)
	// Words have lost the syntax that such a pattern names, so it is held against the line too.
	literal := len(m.spellings) == 0 || strings.ContainsAny(string(pattern), "|&;<>$`*?[{\\")
	if literal && m.family == shellTool && pattern.matches(m.line()) {
		return true
	}
	if m.runsAny(pattern) {
		return true
	}
	// "curl * | sh" holds when every part runs.
	parts := strings.FieldsFunc(string(pattern), func(r rune) bool { return r == '|' || r == '&' || r == ';' })
	return len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool {
		return strings.Trim(part, " "+star) == "" || !m.runsAny(commandPattern(part))
	})
}

func (m *matcher) runsAny(pattern commandPattern) bool {
	assignments, words := pattern.words(m.Home)
	joined := joinPattern(words)
	return slices.ContainsFunc(m.spellings, func(command spelling) bool {
		return (joined.matches(command.text) || matchesReordered(words, command.words)) && m.assigns(assignments, command.env)
	})
}

// assigns reports whether a command has a pattern's assignments. The analysis
// keeps only their names, so values are looked for in the line.
func (m *matcher) assigns(assignments, env []string) bool {
	for _, assignment := range assignments {
		if !slices.Contains(env, assignedName(assignment)) {
			return false
		}
		_, written := commandPattern(": " + strings.ReplaceAll(m.line(), ";", " ")).words(m.Home)
		if !slices.ContainsFunc(written, func(word string) bool { return wildcard(assignment, word, star) }) {
			return false
		}
	}
	return true
}

// matchesReordered lets a prefix such as "git push --force *" or "rm -rf *"
// match with its flags anywhere, and short ones grouped in any way.
func matchesReordered(pattern, words []string) bool {
	last := len(pattern) - 1
	if last < 2 || pattern[last] != star || pattern[0] != words[0] || isInterpreter(words[0]) {
		return false
	}
	wantFlags, wantOperands := splitFlags(pattern[1:last])
	flags, operands := splitFlags(words[1:])
	if len(operands) < len(wantOperands) || !slices.Equal(operands[:len(wantOperands)], wantOperands) {
		return false
	}
	return !slices.ContainsFunc(wantFlags, func(flag string) bool { return !slices.Contains(flags, flag) })
}

func splitFlags(args []string) (flags, operands []string) {
	const longestGroup = len("-xvzf") // anything longer is one flag, as in "-delete"
	for i, arg := range args {
		switch {
		case arg == "--":
			return append(flags, arg), append(operands, args[i+1:]...)
		case len(arg) < 2 || arg[0] != '-':
			operands = append(operands, arg)
		case arg[1] == '-' || len(arg) > longestGroup:
			flags = append(flags, arg)
		default:
			flags = append(flags, strings.Split(arg[1:], "")...)
		}
	}
	return flags, operands
}
