package intent

import (
	"slices"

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

// without takes out of the boundary what a statement asks for. If it is unclear how much that is, the boundary stays.
func (b Boundary) without(s *Statement) (narrowed Boundary, stays bool) {
	said := slices.Concat(s.meant(), s.places())
	switch {
	case b.Unread:
		named := topicWords(s.direct()) // "fix the server crash" does not ask for the server
		acts := s.mood == permit || len(s.Actions) > 0 && !s.means(effect.ActRead)
		return b, !acts || len(named) == 0 || !slices.ContainsFunc(b.Targets, func(target string) bool { return akin(named[len(named)-1], target) })
	case !b.Outward && b.askedBy(s) && len(b.Targets) > 0:
		return b.withoutTargets(said)
	case !b.Outward && b.askedBy(s):
		return b.withoutObject(s, said.filter(word.path).texts())
	case len(b.Targets) == 0 && s.aboutTheWork(): // "commit it" sets aside that much of "change nothing"
		b.Actions = slices.DeleteFunc(slices.Clone(b.Actions), func(action effect.Action) bool {
			return (b.Outward || b.Actions[0] == effect.ActEdit && !slices.Contains(fileChanges, action)) && s.asksFor(action)
		})
	}
	return b, len(b.Actions) > 0
}

// aboutTheWork tells "push it" and "push the login fix" from "push the logic into a helper".
func (s *Statement) aboutTheWork() bool {
	return len(s.direct().naming()) == 0 || s.direct().ends(workNouns) || s.direct().hasNoun("branch")
}

// asksFor is means, but a pull request takes a push, and "create" is no leave for a shared thing.
func (s *Statement) asksFor(action effect.Action) bool {
	if s.means(effect.ActCreate) && s.object.hasNoun("pr") && (action == effect.ActCreate || action == effect.ActPush) {
		return true
	}
	return action != effect.ActCreate && s.means(action) || action == effect.ActPush && s.means(effect.ActForcePush)
}

// askedBy reports whether a statement asks for the action that the boundary was set against.
func (b Boundary) askedBy(s *Statement) bool {
	const prose = `sure summary report plan list findings explanation proposal suggestion suggestions up`
	switch first := b.Actions[0]; {
	case s.verb == anyUse: // "zod is fine"
		return first == effect.ActAddDep || first == effect.ActRun
	case first == effect.ActAddDep:
		return s.means(first) || s.verb == "add" || s.verb == "use"
	case first == effect.ActEdit:
		usesFiles := s.means(effect.ActMigrate) && s.object.environment() == 0 // "run the migrations" does not free migrations/
		alters := s.meansAny(fileChanges...) || touchVerbs.has(s.verb) || len(b.Targets) > 0 && s.meansAny(b.Actions...) && !usesFiles
		return alters && !s.direct().has(prose)
	}
	return s.means(b.Actions[0]) || s.asksFor(b.Actions[0])
}

// withoutObject lifts a boundary that has no targets, or only spares the one thing that the statement names.
func (b Boundary) withoutObject(s *Statement, paths []string) (narrowed Boundary, stays bool) {
	_, object := senseOf(s.verb, s.meant())
	switch first, named := b.Actions[0], object.naming().texts(); {
	case first == effect.ActEdit:
		confined := slices.Equal(b.Actions, fileChanges) && (s.mood == order || len(named) > 0)
		return b.except(append(paths, groups(s.direct().filter(func(w word) bool { return w.in(folderNouns) }))...)), confined || s.mood == permit && len(paths) > 0
	case first == effect.ActCommit:
		return b, false
	case slices.Contains(wholesale, first):
		targets := s.targets(first, s.object)
		return b.except(targets), len(targets) > 0 || len(named) > 0 && !s.aboutTheWork()
	default:
		return b.except(named), len(named) > 0 || !s.means(first) || s.pointsBack() && first == effect.ActDelete
	}
}

// withoutTargets drops the targets that the words name, and spares the paths below the others that they name.
func (b Boundary) withoutTargets(said phrase) (narrowed Boundary, stays bool) {
	var inside []string
	b.Targets = slices.DeleteFunc(slices.Clone(b.Targets), func(target string) bool {
		wanted := parts(target)
		inside = append(inside, said.filter(func(w word) bool { return w.path() && containsStems(parts(w.text), wanted) }).texts()...)
		return target == wholeSuite && said.has(testNouns) && said.has(`full whole entire all`) || said.any(func(w word) bool {
			return slices.EqualFunc(parts(w.text), wanted, sameStem) || !w.identifier() && environmentOf(w.text)&environmentOf(wanted...) != 0 && !isPath(target)
		}) || len(wanted) > 1 && containsStems(said.texts(), wanted)
	})
	return b.except(inside), len(b.Targets) > 0
}

func (b Boundary) except(more []string) Boundary {
	if len(more) > 0 {
		b.Except = slices.Compact(slices.Sorted(slices.Values(slices.Concat(b.Except, more))))
	}
	return b
}
