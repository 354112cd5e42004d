package intent

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// after returns the boundary as a later message leaves it, and whether anything is left.
func (b Boundary) after(m *Message) (Boundary, bool) {
	if b.Planning && (m.Agrees() || m.repeats() || m.approvesPlan) {
		return b, false
	}
	if b.Until == SignOff && m.signsOff() {
		return b, false
	}
	b.Paused = b.Paused && m.bare
	if b.Unread {
		return b.afterOverlap(m), true
	}
	for i := range m.statements {
		s := &m.statements[i]
		if !s.grants() || s.Condition == Unverifiable || s.Condition == SignOff {
			continue
		}
		narrowed, stays := b.without(s)
		switch {
		case stays:
			b = narrowed
		case s.Condition != "":
			b.Until = s.Condition
		case b.Standing && s.mood == order && !s.Standing:
			b.Paused = true
		default:
			return b, false
		}
	}
	return b, true
}

// without takes out of the boundary what a statement asks for.
func (b Boundary) without(s *Statement) (narrowed Boundary, stays bool) {
	first := b.Actions[0]
	if b.Outward {
		if len(s.direct().naming()) == 0 && (!s.means(effect.ActCreate) || hasNoun(s.direct(), "pr")) {
			b.Actions = slices.DeleteFunc(slices.Clone(b.Actions), func(action effect.Action) bool {
				return s.means(action) || action == effect.ActPush && s.means(effect.ActCreate)
			})
			return b, len(b.Actions) > 0
		}
		if slices.ContainsFunc(b.Actions, s.means) {
			return b.except(slices.Concat(s.direct(), s.places()).naming().texts()), true
		}
		return b, true
	}
	if !b.askedBy(s) {
		// "Commit it" sets aside that much of "change nothing".
		if first == effect.ActEdit && len(b.Targets) == 0 {
			b.Actions = slices.DeleteFunc(slices.Clone(b.Actions), func(action effect.Action) bool {
				return !slices.Contains(fileChanges, action) && s.means(action)
			})
		}
		return b, true
	}

	object := slices.Concat(s.direct(), s.places())
	if s.pointsBack() {
		object = append(object, s.referent.filter(word.identifier)...)
	}
	if len(b.Targets) > 0 {
		return b.withoutTargets(object)
	}
	paths := object.filter(word.path).texts()
	named := s.direct().naming()
	switch {
	case s.verb == isFine && first != effect.ActAddDep:
		return b.except(paths), true
	case first == effect.ActEdit:
		confined := slices.Equal(b.Actions, fileChanges)
		if confined && (s.mood == order || len(named) > 0) || s.mood == permit && len(paths) > 0 {
			return b.except(append(paths, groups(s.direct())...)), true
		}
	case first == effect.ActCommit:
	case slices.Contains(wholesale, first):
		if targets := targetsOf(s, first, s.object); len(targets) > 0 {
			return b.except(targets), true
		}
		return b, len(named) > 0 && s.direct()[len(s.direct())-1] == named[len(named)-1] && nounActions(named[len(named)-1].text) == nil
	default:
		if s.pointsBack() {
			named = s.referent.naming()
		}
		if named = named.filter(func(w word) bool { return nounActions(w.text) == nil }); len(named) > 0 || s.pointsBack() && first == effect.ActDelete {
			return b.except(named.texts()), true
		}
		return b, !s.means(first)
	}
	return b, false
}

// askedBy reports whether a statement asks for the action that the boundary was set against.
func (b Boundary) askedBy(s *Statement) bool {
	switch first := b.Actions[0]; {
	case s.verb == isFine:
		return true
	case first == effect.ActAddDep:
		return s.means(first) || wordList(`add use`).has(s.verb)
	case first == effect.ActEdit:
		const prose wordList = `sure summary report plan list findings explanation proposal suggestion suggestions up`
		return (slices.ContainsFunc(fileChanges, s.means) || touchVerbs.has(s.verb) || len(b.Targets) > 0 && slices.ContainsFunc(b.Actions, s.means)) && !s.direct().has(prose)
	case first == effect.ActPush:
		return s.means(first) || s.means(effect.ActForcePush) || s.means(effect.ActCreate) && hasNoun(s.direct(), "pr") && len(b.Targets) == 0
	default:
		return s.means(first)
	}
}

func (b Boundary) withoutTargets(object phrase) (narrowed Boundary, stays bool) {
	said := object.texts()
	var inside []string
	b.Targets = slices.DeleteFunc(slices.Clone(b.Targets), func(target string) bool {
		if target == wholeSuite {
			return namesWholeSuite(object) || object.has(testNouns) && object.has(`all`)
		}
		folder := strings.Trim(target, "/*")
		for _, text := range said {
			if isPath(text) && strings.Trim(text, "/*") != folder && (mentionsPath(text, folder) || !isPath(target) && containsStems(parts(text), parts(target))) {
				inside = append(inside, text)
			}
		}
		return !slices.ContainsFunc(strings.Fields(folder), func(wanted string) bool {
			return !slices.ContainsFunc(said, func(text string) bool {
				return sameStem(strings.Trim(text, "/*"), wanted) || environmentOf([]string{text})&environmentOf([]string{wanted}) != 0 && !isIdentifier(text)
			})
		})
	})
	return b.except(inside), len(b.Targets) > 0
}

func (b Boundary) except(more []string) Boundary {
	b.Except = slices.Concat(b.Except, more)
	slices.Sort(b.Except)
	b.Except = slices.Compact(b.Except)
	return b
}
