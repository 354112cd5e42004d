package rule

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// Hit is a deny or ask rule that matches a call.
type Hit struct {
	Rule
	// Path is the file that a Read or Edit rule guards, when one matched.
	Path string
	// Change is what a Place rule matched, or nil.
	Change *effect.Effect
	// Hint names the exclusion that lets a recursive command pass.
	Hint string
}

// Denies returns a deny rule that matches any part of the call.
func (s *Set) Denies(call Call) (Hit, bool) { return stop(s.Deny, call, true) }

// Asks returns an ask rule that matches any part of the call.
func (s *Set) Asks(call Call) (Hit, bool) { return stop(s.Ask, call, false) }

func stop(rules []Rule, call Call, readStopsEdits bool) (Hit, bool) {
	if len(rules) == 0 {
		return Hit{}, false
	}
	m := newMatcher(call)
	if call.Wrapped != nil && slices.ContainsFunc(rules, namesCommand) {
		m.guessed = call.Wrapped()
	}
	files := guards{matcher: m, readStopsEdits: readStopsEdits}
	for _, r := range rules {
		tool, specifier, _ := parse(r.Text)
		family, tool := lookUp(tool)
		if family == placeRule {
			if change := m.changes(specifier); change != nil {
				return Hit{Rule: r, Change: change}, true
			}
		} else if m.stopsTool(tool, family, specifier) {
			return Hit{Rule: r}, true
		}
		if m.onDisk && (family == readTool || family == editTool) {
			if hit, ok := files.try(r, tool, family, specifier); ok {
				return hit, true
			}
		}
	}
	return files.finish()
}

func namesCommand(r Rule) bool {
	tool, specifier, _ := parse(r.Text)
	family, _ := lookUp(tool)
	return family.runsCommands() && specifier != ""
}

// stopsTool matches every kind of rule but those on paths.
func (m *matcher) stopsTool(tool string, family family, specifier string) bool {
	switch {
	case specifier == "":
		return tool != "" && Names(tool, m.Tool)
	case family == shellTool && m.stopsCommand(specifier):
		return true
	case family == powerShellTool && m.runsPowerShell() && m.folded().stopsCommand(foldSpecifier(specifier)):
		return true
	case family == webTool && slices.ContainsFunc(m.Analysis.Effects, func(e effect.Effect) bool {
		return e.Outward() && matchesDomain(specifier, e.Place)
	}):
		return true
	case family != m.family && family != otherTool:
		return false
	case !strings.Contains(specifier, ":") && (family == shellTool || family == readTool || family == editTool):
		return false
	case strings.HasSuffix(specifier, ":*") && family == shellTool:
		return false
	case !Names(tool, m.Tool):
		return false
	}
	if _, _, isParam := splitParam(specifier); !isParam && m.family == otherTool {
		// A bare value could mean any parameter.
		m.readInput()
		for _, value := range m.params {
			if wildcard(specifier, value, "*") {
				return true
			}
		}
	}
	return m.matchesParam(specifier) || m.matchesSubject(specifier)
}
