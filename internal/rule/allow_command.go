package rule

import (
	"iter"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// commandGrant covers the effects of the commands that a pattern matches, and of what those run.
func (a *allower) commandGrant(pattern commandPattern) (grant, bool) {
	wild := pattern.wild()
	if !wild && string(pattern) == a.line() {
		return grant{covers: everything}, true
	}
	assignments, words := pattern.words(a.Home)
	// A name that the line assigns twice may have another value where it counts.
	assignedAgain := func(assignment string) bool { return strings.Count(a.line(), assignedName(assignment)+"=") != 1 }
	if !a.lineAssigns(assignments) || slices.ContainsFunc(assignments, assignedAgain) {
		return grant{}, false
	}
	joined, approved := joinPattern(words), map[int]bool{}
	for i := range a.Analysis.Commands {
		if a.approves(joined, assignments, i+1) {
			approved[i+1] = true
		}
	}
	covers := func(e effect.Effect) bool {
		var child *effect.Command
		for position, command := range a.lineage(e.Command) {
			if approved[position] && (child == nil || !wild || !a.smuggles(command, child, words)) {
				return true
			}
			child = command
		}
		return false
	}
	return grant{covers: covers, wild: wild}, len(approved) > 0
}

// lineage yields a command and then each one that runs it, with their 1-based positions.
func (m *matcher) lineage(position int) iter.Seq2[int, *effect.Command] {
	return func(yield func(int, *effect.Command) bool) {
		commands := m.Analysis.Commands
		for range commands { // no chain is longer
			if position < 1 || position > len(commands) || len(commands[position-1].Words) == 0 || !yield(position, &commands[position-1]) {
				return
			}
			position = commands[position-1].Parent
		}
	}
}

// approves reports whether the pattern matches a command, and nothing around it changes what it does.
func (a *allower) approves(pattern commandPattern, assignments []string, position int) bool {
	command := &a.Analysis.Commands[position-1]
	if len(command.Words) == 0 || strings.Contains(command.Words[0], " ") && !strings.HasPrefix(string(pattern), command.Words[0]) {
		return false
	}
	words := command.Words
	if !pattern.matches(strings.Join(words, " ")) {
		words = append([]string{systemName(words[0])}, words[1:]...)
		if !pattern.matches(strings.Join(words, " ")) {
			return false
		}
	}
	if pattern.wild() && (needsExactRule(words) || climbs(words, pattern)) || command.Dynamic && !a.holdsForAnyValue(pattern, words) {
		return false
	}
	if a.cover.Auto && command.Unfamiliar && (command.Dynamic || widensPlace(words, pattern)) || !setsAll(command.Env, assignments) {
		return false
	}
	for at, link := range a.lineage(position) {
		if at != position && !runsLocally(link.Words) && !restates(link, command) {
			return false
		}
		for _, name := range link.Env {
			named := slices.ContainsFunc(assignments, func(assignment string) bool { return assignedName(assignment) == name })
			if !named && !listed(harmlessEnv, name) {
				return false
			}
		}
	}
	return true
}

// widensPlace reports whether a subcommand's wildcard would take it to a shared environment that the rule does not name.
func widensPlace(words []string, pattern commandPattern) bool {
	shared := func(word string) bool {
		return !strings.Contains(word, " ") && (effect.LooksProduction(word) || strings.Contains(word, "staging"))
	}
	named := strings.Fields(string(pattern))
	return len(named) > 2 && !slices.ContainsFunc(named[1:], shared) && slices.ContainsFunc(words[1:], shared)
}

// restates reports whether the analysis took one command for another of the same program, as "gh api" may be "gh pr comment".
func restates(parent, child *effect.Command) bool {
	return parent.Words[0] == child.Words[0] && slices.Equal(parent.Plain, child.Words)
}

// climbs reports whether a wildcard meant for a folder's contents, as in
// "./scripts/*", would be led out of it by "..".
func climbs(words []string, pattern commandPattern) bool {
	return strings.Contains(string(pattern), "/"+star) && slices.ContainsFunc(words, func(word string) bool {
		return strings.Contains(word+"/", "/../") && !strings.Contains(string(pattern), "../")
	})
}

// holdsForAnyValue reports whether a command with unresolved words is covered
// whatever they turn out to be, and cannot turn into one that a rule stops.
func (a *allower) holdsForAnyValue(pattern commandPattern, words []string) bool {
	unresolved := slices.IndexFunc(words, func(word string) bool { return strings.ContainsAny(word, "$`") || strings.Contains(word, "{}") })
	if unresolved >= 0 {
		words = words[:unresolved]
	}
	known := strings.Join(words, " ")
	if len(words) == 0 || !strings.HasSuffix(string(pattern), star) || !pattern.matches(known) {
		return false
	}
	couldStop := func(r Rule) bool {
		tool, specifier, _ := parse(r.Text)
		family, _ := lookUp(tool)
		if a.family == powerShellTool {
			specifier = foldSpecifier(specifier)
		}
		fixed, _, _ := strings.Cut(string(linePattern(specifier)), star)
		return (family == shellTool || family == a.family) && (strings.HasPrefix(fixed, known+" ") || fixed != "" && strings.HasPrefix(known+" ", fixed))
	}
	return !slices.ContainsFunc(a.set.Deny, couldStop) && !slices.ContainsFunc(a.set.Ask, couldStop)
}

// smuggles reports whether a child command was chosen through a rule's
// wildcard, as with "timeout 5 …" or "git rebase --exec …".
func (a *allower) smuggles(parent, child *effect.Command, pattern []string) bool {
	if !a.cover.Auto && !isPlainWrapper(parent.Words) {
		return false
	}
	program := child.Words[0]
	holds := func(word string) bool {
		return slices.Contains(strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(" \t\n=!;|&()'\"`"+star, r) }), program)
	}
	return slices.ContainsFunc(parent.Words[1:], holds) && !slices.ContainsFunc(pattern[min(1, len(pattern)):], holds)
}
