package rule

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// Cover says what allow rules must cover, and which of them count.
type Cover struct {
	// Auto suspends rules that run any code, and keeps wildcards from clearing irreversible loss.
	Auto bool
	// ClassifyAllShell, with Auto, suspends every rule for shell calls.
	ClassifyAllShell bool
	// Needs picks the routine effects that need a rule too. All others always do.
	Needs func(effect.Effect) bool
}

func (c Cover) needs(e effect.Effect) bool { return !e.Routine() || c.Needs != nil && c.Needs(e) }

// Allows reports whether allow rules cover every effect that needs it, and
// returns the first of those rules. Some rule must match even if no effect needs one.
func (s *Set) Allows(call Call, cover Cover) (Rule, bool) {
	if len(s.Allow) == 0 {
		return Rule{}, false
	}
	first, _ := s.allowing(newMatcher(call), cover)
	return first, first.Text != ""
}

// allowing returns the first of the rules that cover a call, or else the effects that they leave open.
func (s *Set) allowing(m *matcher, cover Cover) (first Rule, open []effect.Effect) {
	if cover.Auto && cover.ClassifyAllShell && m.family.runsCommands() {
		return Rule{}, nil
	}
	for _, e := range m.Analysis.Effects {
		if e.Protected || e.Floor != "" {
			return Rule{}, nil
		}
		if cover.needs(e) {
			open = append(open, e)
		}
	}

	a := &allower{matcher: m, set: s, cover: cover}
	for _, r := range s.Allow {
		grant, ok := a.grantOf(r)
		if !ok {
			continue
		}
		needed := len(open)
		open = slices.DeleteFunc(open, func(e effect.Effect) bool { return a.clears(grant, e) })
		if first.Text == "" && (needed == 0 || len(open) < needed) {
			first = r
		}
		if len(open) == 0 {
			return first, nil
		}
	}
	return Rule{}, open
}

type allower struct {
	*matcher
	set     *Set
	cover   Cover
	scratch []pathPattern
}

// grant is what one allow rule covers in a call.
type grant struct {
	covers func(effect.Effect) bool
	// wild is set when the rule leaves the target open.
	wild bool
	// tool is the name of a single MCP tool that the rule covers.
	tool string
}

func everything(effect.Effect) bool { return true }

func (a *allower) clears(g grant, e effect.Effect) bool {
	unplaced := e.Target == "" && e.Place == "" && (e.Kind == effect.Read || e.Kind == effect.Write || e.Kind == effect.Delete)
	switch {
	case !g.covers(e):
		return false
	case unplaced && g.wild && a.set.guards(readTool, editTool):
		return false // it could be a file that a deny or ask rule names
	case e.Place != "" && len(e.Holders) == 0 && e.Changes() && g.wild && a.set.guards(placeRule):
		return false // or such a place
	case a.cover.Auto && g.wild && (e.Irreversible || unplaced && e.Kind == effect.Delete):
		return namesAction(g.tool, e)
	}
	return true
}

// namesAction reports whether a tool's name itself says what is lost, as "delete_branch" does.
func namesAction(tool string, e effect.Effect) bool {
	tool = strings.ToLower(tool)
	says := func(verb string) bool { return verb != "" && strings.Contains(tool, strings.ToLower(verb)) }
	return says(string(e.Action)) || slices.ContainsFunc(e.Verbs, says)
}

func (s *Set) guards(families ...family) bool {
	names := func(r Rule) bool {
		tool, _, _ := parse(r.Text)
		family, _ := lookUp(tool)
		return slices.Contains(families, family)
	}
	return slices.ContainsFunc(s.Deny, names) || slices.ContainsFunc(s.Ask, names)
}

// grantOf reports whether a rule matches some part of the call, and what it covers.
func (a *allower) grantOf(r Rule) (g grant, ok bool) {
	tool, specifier, err := parse(r.Text)
	if err != nil {
		return grant{}, false
	}
	switch {
	case specifier == "":
		g, ok = grant{covers: everything, wild: true}, Names(tool, a.Tool) && mayAllow(tool)
		if tool == a.Tool && strings.HasPrefix(tool, "mcp__") {
			g.tool = tool[strings.LastIndex(tool, "__"):]
		}
	case tool == "Bash" || tool == "Monitor":
		if a.family == shellTool && !a.unrelated(specifier) && Names(tool, a.Tool) {
			g, ok = a.commandGrant(linePattern(specifier))
		}
	case tool == "PowerShell":
		if a.family == powerShellTool {
			g, ok = a.powerShellGrant(specifier)
		}
	case tool == "Read" || tool == "Edit":
		g, ok = a.pathGrant(r, tool == "Edit", specifier)
	case tool == "Place":
		g, ok = a.placeGrant(specifier)
	case tool == "WebFetch":
		g, ok = a.domainGrant(specifier)
	default:
		g = grant{covers: everything, wild: strings.Contains(specifier, "*")}
		ok = Names(tool, a.Tool) && mayAllow(tool) && a.matchesSubject(specifier)
	}
	return g, ok && (!a.cover.Auto || !RunsAnyCode(r.Text))
}

func (a *allower) pathGrant(r Rule, edits bool, specifier string) (grant, bool) {
	if !a.onDisk || specifier[0] == '!' {
		return grant{}, false
	}
	a.scratch = a.place(a.scratch[:0], r, specifier, false)
	if !slices.ContainsFunc(a.Analysis.Effects, func(e effect.Effect) bool { return a.pathCovers(edits, e) }) {
		return grant{}, false
	}
	return grant{covers: func(e effect.Effect) bool { return a.pathCovers(edits, e) }, wild: strings.ContainsAny(specifier, "*?")}, true
}

// pathCovers matches the patterns last placed. Leave to edit is not leave to destroy.
func (a *allower) pathCovers(edits bool, e effect.Effect) bool {
	matches := func(file string) bool {
		return slices.ContainsFunc(a.scratch, func(p pathPattern) bool { return p.matches(file) })
	}
	applies := e.Kind == effect.Read || edits && (e.Kind == effect.Write || !e.Irreversible)
	return e.OnDisk() && applies && matches(e.Target) && (e.Link == "" || matches(e.Link))
}

// domainGrant covers reading from a host, never posting to it from the shell or running what it serves.
func (a *allower) domainGrant(specifier string) (grant, bool) {
	fetches := func(e effect.Effect) bool {
		reads := e.Kind == effect.Fetch && e.Category != effect.DownloadedCode || e.Kind == effect.Send && a.family == webTool
		return reads && strings.HasPrefix(specifier, "domain:") && matchesDomain(specifier, e.Place)
	}
	return grant{covers: fetches, wild: true}, slices.ContainsFunc(a.Analysis.Effects, fetches)
}
