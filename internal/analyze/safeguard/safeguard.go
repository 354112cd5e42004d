// Package safeguard tells whether a change to a file's text weakens a protection. It knows no language:
// it compares the words and settings of the changed lines, in their blocks, with the rules in rules.txt.
package safeguard

import (
	"strings"

	"github.com/autogate/autogate/effect"
)

// Finding is what a change does. It is the zero value for a change that touches nothing of note.
type Finding struct {
	// Does completes "This call …". It is empty if the change is only Doubtful.
	Does     string
	Category effect.Category
	Guard    effect.Guard
	// Names are what a person might call the safeguard.
	Names []string
	// Doubtful marks a change near a safeguard, which no rule shows to weaken it.
	Doubtful bool
}

// Weigh judges the change of a file from one text to another. path is relative to the project.
func Weigh(path, before, after string) Finding {
	before, after = window(before, after)
	c := change{path: termsOfPath(path, before == "")}
	c.removed, c.added = compare(before, after)
	for _, r := range rules {
		if name, ok := c.meets(r.conditions); ok {
			found := headings[r.heading].Finding
			found.Names = append(strings.Fields(headings[r.heading].names), name)
			return found
		}
	}
	return Finding{}
}

type change struct {
	path           set
	removed, added []fact
}

// meets reports whether every condition holds, and names the setting that met the first.
func (c *change) meets(conditions []condition) (name string, ok bool) {
	first := 0
	for i, each := range conditions {
		if !each.acceptsPath(&c.path) {
			return "", false
		}
		gone, oldName := each.count(c.removed)
		come, newName := each.count(c.added)
		n := come - gone
		switch each.sign {
		case '-', '/':
			n, newName = -n, oldName
		case '*':
			n = come + gone
		}
		if i == 0 {
			first, name = n, newName
		}
		if each.sign == '/' && n >= first || each.sign != '/' && n <= 0 {
			return "", false
		}
	}
	return name, true
}

func (c *condition) acceptsPath(path *set) bool {
	for _, t := range c.tests {
		if t.scope == '@' && path.has(t.term) == t.negated {
			return false
		}
	}
	return true
}

func (c *condition) count(facts []fact) (n int, name string) {
	for i := range facts {
		if f := &facts[i]; (f.value != "") == c.ofSetting && c.accepts(f) {
			n, name = n+1, f.key
		}
	}
	return n, name
}

func (c *condition) accepts(f *fact) bool {
	for _, t := range c.tests {
		terms := &f.terms
		switch t.scope {
		case '@':
			continue
		case '^':
			terms = f.line.enclosing()
		case '~':
			terms = f.line.block()
		}
		if terms.has(t.term) == t.negated {
			return false
		}
	}
	return true
}
