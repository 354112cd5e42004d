package intent

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
)

// joinWords spells words as a command line, in which a pause ends a command.
func joinWords(words phrase) string {
	var line strings.Builder
	for _, w := range words {
		line.WriteString(w.text + " ")
		if w.pause != 0 {
			line.WriteString("; ")
		}
	}
	return line.String()
}

// commandWords splits a command line without regard to case or quoting.
func commandWords(line string) []string {
	line = strings.ToLower(line)
	for _, change := range [...][2]string{{"\\\n", " "}, {";", " ; "}, {"\n", " ; "}, {`"`, ""}, {"'", ""}} {
		line = strings.ReplaceAll(line, change[0], change[1]) // a Replacer takes far longer to build than to use
	}
	words := slices.DeleteFunc(strings.Fields(line), func(w string) bool { return w == "--" || w == "$" })
	for len(words) > 0 && words[len(words)-1] == ";" {
		words = words[:len(words)-1]
	}
	for i := range words {
		words[i] = strings.TrimPrefix(words[i], "./")
	}
	return words
}

// spells reports whether text holds the whole command, with no argument more or less.
func spells(text, command []string) bool {
	const (
		operators wordList = `; && || | & > >> 2>&1`
		openers   wordList = `run execute use with the sudo bash sh`
		closers   wordList = `and then now please pls again first here so script to`
	)
	for i := 0; len(command) > 0 && i+len(command) <= len(text); i++ {
		end := i + len(command)
		opens := i == 0 || (operators + " " + openers).has(text[i-1])
		closes := end == len(text) || (operators + " " + closers).has(text[end])
		if opens && closes && slices.Equal(text[i:end], command) {
			return true
		}
	}
	return false
}

// quotesCommand reports whether the statement orders the very command, or the query, that causes the effect.
func (s *Statement) quotesCommand(t *subject) bool {
	return !s.object.has(timeWords) && slices.ContainsFunc(s.code, func(code string) bool {
		text, runs := commandWords(code), s.means(effect.ActRun)
		gives := func(line string) bool {
			return slices.Equal(text, commandWords(line)) || runs && spells(text, commandWords(line))
		}
		givesQuery := func(argument string) bool { return strings.Count(argument, " ") >= 2 && gives(argument) }
		// Part of a call may run somewhere else than was meant: after a cd, or through ssh.
		inPlace := runs && s.fitsEnvironment(t, code) && (t.file == "" || t.inProject != "" || t.namedIn(s.object))
		return gives(t.call.Text) && t.evidentFrom(t.call.Text) || inPlace && slices.ContainsFunc(t.commands(), func(c effect.Command) bool {
			line := strings.Join(c.Words, " ")
			return (gives(line) || slices.ContainsFunc(c.Words, givesQuery)) && t.evidentFrom(line)
		})
	})
}

// evidentFrom reports whether someone who wrote this command could have
// expected the effect. A grave one that only shows inside a script is not covered.
func (t *subject) evidentFrom(command string) bool {
	words := parts(command)
	named := slices.ContainsFunc(append([]string{strings.ToLower(t.Secret)}, t.names...), func(name string) bool {
		wanted := parts(path.Base(name))
		return len(wanted) > 0 && containsStems(words, wanted)
	})
	switch {
	case t.environment()&production != 0 && environmentOf(words...)&production == 0:
		return false
	case t.Risk == effect.Hard || t.Secret != "":
		return strings.Contains(strings.ToLower(command), names.Host(t.Place)) && (t.Place != "" || named)
	case named, !t.Irreversible && len(t.Lost) == 0:
		return true
	case t.file != "" && t.inProject == "":
		return false
	}
	return slices.ContainsFunc(words, func(w string) bool { return t.hasVerb(w) || w != "clean" && slices.Contains(verbActions(w), t.Action) })
}

// namesProgram reports whether the statement asks for the use of the effect's program, and
// the call has that program only look, or do what the person said.
func (s *Statement) namesProgram(t *subject) bool {
	const looking wordList = `list ls get show status logs describe info view search check version help`
	words, program, operands := s.all(), t.Target, t.Verbs
	if chain := t.commands(); len(chain) > 0 && len(chain[0].Words) > 0 {
		operands = slices.DeleteFunc(slices.Clone(chain[0].Words[1:]), func(w string) bool { return strings.HasPrefix(w, "-") })
		if t.Kind != effect.Opaque {
			program = chain[0].Words[0]
		}
	}
	at := slices.IndexFunc(words, func(w word) bool { return program != "" && path.Base(w.text) == path.Base(slashed(program)) })
	asked := s.means(effect.ActRun) || words.at(at-1, `with using via`) || t.Kind == effect.Delegate && wordList(`ask have get spawn`).has(s.verb)
	if at < 0 || !asked || t.Kind == effect.Delegate {
		return at >= 0 && asked
	}
	if verb := slices.IndexFunc(operands[:min(len(operands), 2)], looking.has); verb >= 0 {
		operands = slices.DeleteFunc(slices.Clone(operands[:verb]), func(w string) bool { return !isWeighty(w) })
	}
	// With arguments after it, the program is part of a command, which has to be quoted whole.
	rest, said := words[at+1:], parts(s.Quote)
	isCommand := len(rest) > 0 && words[at].pause == 0 && (rest[0].code || strings.HasPrefix(rest[len(rest)-1].text, "-"))
	live := environmentOf(parts(t.spelling())...)&^environmentOf(said...)&production != 0
	return !isCommand && !live && !slices.ContainsFunc(operands, func(own string) bool { return !containsStems(said, parts(path.Base(own))) })
}

func isWeighty(text string) bool {
	s := Statement{Actions: verbActions(text)}
	return wordList(`force all apply`).has(text) || effect.LooksProduction(text) ||
		s.meansAny(effect.ActDelete, effect.ActDiscard, effect.ActDeploy, effect.ActPublish, effect.ActPush, effect.ActMerge,
			effect.ActPost, effect.ActUpload, effect.ActStop, effect.ActElevate, effect.ActWeaken, effect.ActMigrate)
}

// namesOrigin reports whether the statement asks to run code from the very address that it came from.
func (s *Statement) namesOrigin(t *subject) bool {
	// These serve anyone's code, so naming one names no source.
	const sharedHosts wordList = `github.com gitlab.com bitbucket.org raw.githubusercontent.com gist.github.com`
	bare := func(address string) string {
		return strings.TrimSuffix(strings.TrimRight(names.WithoutScheme(address), "/"), ".git")
	}
	origin := bare(strings.ToLower(t.Origin))
	uses := s.meansAny(effect.ActRun, effect.ActInstall, effect.ActBuild, effect.ActTest) || s.object.contains("with|using it")
	return uses && s.all().any(func(w word) bool {
		written := bare(w.text)
		return strings.Contains(written, ".") && (origin == written || strings.HasPrefix(origin, written+"/") && !sharedHosts.has(written))
	})
}
