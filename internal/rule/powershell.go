package rule

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// PowerShell has no case, and takes either slash. Its rules are matched as Bash's are, once both sides are spelled alike.

func fold(text string) string { return strings.ReplaceAll(strings.ToLower(text), `\`, "/") }

// foldSpecifier is fold, but keeps the escapes of a rule.
func foldSpecifier(specifier string) string {
	return strings.NewReplacer(`\\`, "/", `\*`, `\*`, `\(`, `\(`, `\)`, `\)`, `\`, "/").Replace(strings.ToLower(specifier))
}

func foldCommands(commands []effect.Command) []effect.Command {
	folded := slices.Clone(commands)
	for i := range folded {
		for _, words := range [...]*[]string{&folded[i].Words, &folded[i].Plain} {
			*words = slices.Clone(*words)
			for j, word := range *words {
				(*words)[j] = fold(word)
			}
		}
	}
	return folded
}

// folded returns the call as PowerShell's rules see it.
func (m *matcher) folded() *matcher {
	if m.inPowerShell == nil {
		line := fold(m.line())
		next, analysis := *m, *m.Analysis
		analysis.Commands = foldCommands(analysis.Commands)
		next.Analysis, next.guessed, next.command, next.spellings = &analysis, foldCommands(m.guessed), line, nil
		next.Home = fold(m.Home)
		m.inPowerShell = &next
	}
	return m.inPowerShell
}

// runsPowerShell reports whether the call is PowerShell, or starts it.
func (m *matcher) runsPowerShell() bool {
	return m.family == powerShellTool || slices.ContainsFunc(m.Analysis.Commands, func(c effect.Command) bool {
		return len(c.Words) > 0 && listed("pwsh powershell", unversioned(fold(c.Words[0])))
	})
}

// powerShellGrant is commandGrant. A line that is one plain command also matches as it is written, with its aliases.
func (a *allower) powerShellGrant(specifier string) (grant, bool) {
	folded := allower{matcher: a.folded(), set: a.set, cover: a.cover}
	pattern := linePattern(foldSpecifier(specifier))
	g, ok := folded.commandGrant(pattern)
	if !ok && !strings.ContainsAny(a.line(), ";|&$(){}<>`\r\n") && pattern.matches(folded.line()) {
		return grant{covers: everything, wild: pattern.wild()}, true
	}
	return g, ok
}
