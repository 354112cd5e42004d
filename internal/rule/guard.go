package rule

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// mostExclusions bounds the walks that one hint costs.
const mostExclusions = 8

// guards matches the Read and Edit rules of a deny or ask list against a call's files.
type guards struct {
	*matcher
	readStopsEdits bool
	// kept holds the patterns that match an effect or may match below one.
	kept []guard
	// exceptions are the "!pattern" rules.
	exceptions []guard
	scratch    []pathPattern
	count      int
}

type guard struct {
	pathPattern
	family family
	// order is the rule's place among the path rules.
	order int
}

// try takes in one rule. Only a rule on a whole tool can hit at once, because
// a later exception may lift any other.
func (g *guards) try(r Rule, tool string, family family, specifier string) (Hit, bool) {
	g.count++
	if specifier == "" {
		for _, e := range g.Analysis.Effects {
			if e.OnDisk() && (tool == "Read" && e.Kind == effect.Read || tool == "Edit" && e.Kind != effect.Read) {
				return Hit{Rule: r, Path: e.Target}, true
			}
		}
		return Hit{}, false
	}
	specifier, negated := strings.CutPrefix(specifier, "!")
	g.scratch = g.place(g.scratch[:0], r, specifier, true)
	for _, pattern := range g.scratch {
		switch candidate := (guard{pattern, family, g.count}); {
		case negated:
			g.exceptions = append(g.exceptions, candidate)
		case g.concerns(&candidate):
			g.kept = append(g.kept, candidate)
		}
	}
	return Hit{}, false
}

func (g *guards) concerns(guard *guard) bool {
	for i := range g.Analysis.Effects {
		if e := &g.Analysis.Effects[i]; g.direct(guard, e) != "" || g.walkFrom(guard, e) != "" {
			return true
		}
	}
	return false
}

func (g *guards) finish() (Hit, bool) {
	for i := range g.kept {
		for _, e := range g.Analysis.Effects {
			if file := g.direct(&g.kept[i], &e); file != "" {
				return Hit{Rule: g.kept[i].rule, Path: file}, true
			}
		}
	}
	for _, e := range g.Analysis.Effects {
		if hit, ok := g.walk(e); ok {
			return hit, true
		}
	}
	return Hit{}, false
}

// direct returns the effect's own path, if the guard matches it.
func (g *guards) direct(guard *guard, e *effect.Effect) string {
	applies := guard.family == editTool && e.Kind != effect.Read ||
		guard.family == readTool && (e.Kind == effect.Read || g.readStopsEdits)
	switch {
	case !applies || !e.OnDisk():
		return ""
	case g.covers(guard, e.Target):
		return e.Target
	case e.Link != "" && g.covers(guard, e.Link):
		return e.Link
	}
	return ""
}

// covers matches a file, unless a later exception in the same settings file lifts the guard.
func (g *guards) covers(guard *guard, file string) bool {
	if !guard.matches(file) {
		return false
	}
	for i := range g.exceptions {
		exception := &g.exceptions[i]
		if exception.order > guard.order && exception.family == guard.family && exception.rule.Origin == guard.rule.Origin && exception.matches(file) {
			return false
		}
	}
	return true
}

// walkFrom returns the folder in which a recursive effect may meet the guard.
func (g *guards) walkFrom(guard *guard, e *effect.Effect) string {
	// Removing a folder shows nobody the files in it, but moving one takes them out of a rule's reach.
	reads := e.Kind == effect.Read || e.Action == effect.ActMove && g.readStopsEdits
	if e.Tree == nil || !e.OnDisk() || guard.family == readTool && !reads || guard.family == editTool && e.Kind == effect.Read {
		return ""
	}
	target := filepath.ToSlash(e.Target)
	if _, ok := below(guard.base, target, g.FoldCase); ok && guard.glob != "" {
		return e.Target
	}
	if _, ok := below(target, guard.base, g.FoldCase); ok && (g.Reaches == nil || !g.links.find(guard.base).missing) {
		return filepath.FromSlash(guard.base)
	}
	return ""
}

// walk looks below a recursive effect, once for all the guards that share a folder.
func (g *guards) walk(e effect.Effect) (hit Hit, found bool) {
	var folders []string
	groups := map[string][]*guard{}
	for i := range g.kept {
		if folder := g.walkFrom(&g.kept[i], &e); folder != "" {
			if groups[folder] == nil {
				folders = append(folders, folder)
			}
			groups[folder] = append(groups[folder], &g.kept[i])
		}
	}
	var exclusions []string
	for _, folder := range folders {
		for group := groups[folder]; len(group) > 0 && len(exclusions) < mostExclusions; {
			index, file, ok := g.reach(e, folder, group)
			if !ok {
				break
			}
			if !found {
				hit, found = Hit{Rule: group[index].rule, Path: file}, true
			}
			exclusions = append(exclusions, g.exclusion(e, group[index], file))
			group = slices.Delete(group, index, index+1)
		}
	}
	if found {
		hit.Hint = "Name a narrower folder."
		if exclusions = slices.Compact(exclusions); exclusions[0] != "" {
			hit.Hint = "Add " + strings.Join(exclusions, " ") + " to leave that out, or name a narrower folder."
		}
	}
	return hit, found
}

// reach returns a guard of the group that the effect meets, and where.
func (g *guards) reach(e effect.Effect, folder string, group []*guard) (index int, file string, ok bool) {
	if g.Reaches == nil {
		return 0, folder, true
	}
	matching := func(file string) int {
		return slices.IndexFunc(group, func(guard *guard) bool { return g.covers(guard, file) })
	}
	file, ok = g.Reaches(e, folder, func(file string) bool { return matching(file) >= 0 })
	return max(matching(file), 0), file, ok
}

// exclusion spells, for the program that causes the effect, how to skip a guard's files.
func (g *guards) exclusion(e effect.Effect, guard *guard, file string) string {
	pattern := strings.TrimSuffix(path.Join(guard.base, guard.glob), "/*")
	name := path.Base(pattern)
	isFile, _ := path.Match(name, filepath.Base(file))
	program := g.Tool
	if e.Command > 0 && e.Command <= len(g.Analysis.Commands) && len(g.Analysis.Commands[e.Command-1].Words) > 0 {
		program = baseName(g.Analysis.Commands[e.Command-1].Words[0])
	}
	switch program {
	case "grep", "egrep", "fgrep":
		if isFile {
			return "--exclude=" + quote(name)
		}
		return "--exclude-dir=" + quote(name)
	case "rg":
		return "-g " + quote("!"+name)
	case "ag", "ack":
		return "--ignore " + quote(name)
	case "tar", "rsync", "diff":
		return "--exclude=" + quote(name)
	case "git":
		if !isFile {
			name += "/**"
		}
		return quote(":(exclude,glob)**/" + name)
	case "Grep":
		return `the glob "!` + name + `"`
	}
	return ""
}

// quote makes text one shell word.
func quote(text string) string {
	plain := text != ""
	for i := range len(text) {
		plain = plain && (isNameByte(text[i]) || strings.IndexByte("./:=@%+,", text[i]) >= 0)
	}
	if plain {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
}
