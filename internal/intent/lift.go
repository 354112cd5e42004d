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
	switch {
	case b.Unread:
		return b, !b.topicAskedBy(s)
	case b.Outward && len(s.direct().naming()) == 0:
		b.Actions = slices.DeleteFunc(slices.Clone(b.Actions), s.asksFor)
		return b, len(b.Actions) > 0
	case b.Outward && s.meansAny(b.Actions...):
		return b.except(s.object.naming().texts()), true
	case !b.Outward && b.askedBy(s):
		if len(b.Targets) > 0 {
			return b.withoutTargets(slices.Concat(s.meant(), s.places()))
		}
		return b.withoutObject(s)
	case b.Actions[0] == effect.ActEdit && len(b.Targets) == 0: // "commit it" sets aside that much of "change nothing"
		b.Actions = slices.DeleteFunc(slices.Clone(b.Actions), func(action effect.Action) bool {
			return !slices.Contains(fileChanges, action) && s.asksFor(action)
		})
	}
	return b, true
}

// asksFor is means, but a pull request takes a push, and "create" is no leave for a shared thing.
func (s *Statement) asksFor(action effect.Action) bool {
	opensPR := s.means(effect.ActCreate) && s.object.hasNoun("pr")
	switch action {
	case effect.ActCreate:
		return opensPR
	case effect.ActPush:
		return opensPR || s.meansAny(effect.ActPush, effect.ActForcePush)
	}
	return s.means(action)
}

// askedBy reports whether a statement asks for the action that the boundary was set against.
func (b Boundary) askedBy(s *Statement) bool {
	switch first := b.Actions[0]; {
	case s.verb == isFine:
		return true
	case first == effect.ActAddDep:
		return s.means(first) || s.verb == "add" || s.verb == "use"
	case first == effect.ActEdit:
		const prose = `sure summary report plan list findings explanation proposal suggestion suggestions up`
		alters := s.meansAny(fileChanges...) || touchVerbs.has(s.verb) || len(b.Targets) > 0 && s.meansAny(b.Actions...)
		return alters && !s.direct().has(prose)
	case first == effect.ActPush:
		return s.asksFor(first)
	}
	return s.means(b.Actions[0])
}

// topicAskedBy reports whether a statement asks for what an Unread boundary is about. "Fix the server crash" does not ask for the server.
func (b Boundary) topicAskedBy(s *Statement) bool {
	among := func(text string) bool {
		return slices.ContainsFunc(b.Targets, func(target string) bool { return akin(text, target) })
	}
	named := topicWords(s.direct())
	acts := s.mood == permit || len(s.Actions) > 0 && s.Actions[0] != effect.ActRead
	return among(s.verb) || acts && len(named) > 0 && among(named[len(named)-1])
}

// withoutObject lifts a boundary that has no targets, or only spares the one thing that the statement names.
func (b Boundary) withoutObject(s *Statement) (narrowed Boundary, stays bool) {
	first := b.Actions[0]
	paths := slices.Concat(s.meant(), s.places()).filter(word.path).texts()
	_, object := senseOf(s.verb, s.object)
	named := object.before(prepositions).naming()
	switch {
	case s.verb == isFine && first != effect.ActAddDep:
		return b.except(paths), true
	case first == effect.ActEdit:
		confined := slices.Equal(b.Actions, fileChanges) && (s.mood == order || len(named) > 0)
		if confined || s.mood == permit && len(paths) > 0 {
			return b.except(append(paths, groups(s.direct().filter(func(w word) bool { return w.in(folderNouns) }))...)), true
		}
		return b, false
	case first == effect.ActCommit:
		return b, false
	case slices.Contains(wholesale, first):
		if targets := s.targets(first, s.object); len(targets) > 0 {
			return b.except(targets), true
		}
		return b, len(named) > 0 && !s.direct().ends(workNouns) && !s.direct().hasNoun("branch") // "push the logic into a helper"
	case s.pointsBack():
		named = s.referent.naming()
	}
	if len(named) > 0 || s.pointsBack() && first == effect.ActDelete {
		return b.except(named.texts()), true
	}
	return b, !s.means(first)
}

// withoutTargets drops the targets that the words name, and spares the paths below the others that they name.
func (b Boundary) withoutTargets(said phrase) (narrowed Boundary, stays bool) {
	var inside []string
	isNamed := func(target string) bool {
		if target == wholeSuite {
			return namesWholeSuite(said) || said.has(testNouns) && said.has(`all`)
		}
		folder := strings.Trim(target, "/*")
		for _, w := range said {
			if w.path() && (mentionsPath(w.text, folder) || !isPath(target) && containsStems(parts(w.text), parts(target))) {
				inside = append(inside, w.text)
			}
		}
		return !phraseOf(folder).any(func(wanted word) bool {
			return !said.any(func(w word) bool {
				sameStage := !w.identifier() && !wanted.path() && environmentOf(w.text)&environmentOf(wanted.text) != 0
				return sameStage || sameStem(strings.Trim(w.text, "/*"), wanted.text)
			})
		})
	}
	b.Targets = slices.DeleteFunc(slices.Clone(b.Targets), isNamed)
	return b.except(inside), len(b.Targets) > 0
}

func (b Boundary) except(more []string) Boundary {
	if len(more) > 0 {
		b.Except = slices.Compact(slices.Sorted(slices.Values(slices.Concat(b.Except, more))))
	}
	return b
}
