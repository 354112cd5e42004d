package intent

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

func (t *subject) isCurrentBranch() bool {
	if t.call.Branch != "" {
		return t.call.Branch == t.Target
	}
	return !strings.Contains(t.spelling(), ":")
}

// namesRef is namesTarget for a change to a git remote.
func (s *Statement) namesRef(t *subject) bool {
	all := slices.Concat(s.object, s.setting)
	if t.Place != "" && t.Place != "origin" && !t.placeIn(all) {
		return false
	}
	if t.Action == effect.ActDelete {
		return all.has(remoteNouns+` everywhere remotely`) && s.namesDirectly(t)
	}
	if t.namedIn(all) || t.isSort("tag") && s.pointsBack() && t.namedIn(s.referent) {
		return true
	}
	if t.isSort("tag") {
		return t.sortIn(s.meant()) && !t.differsFrom(slices.Concat(all, s.earlier))
	}
	if t.Action == effect.ActForcePush && len(t.names) > 0 && isDefaultBranch(t.names[0]) {
		return s.pointsBack() && t.namedIn(s.referent) && t.isCurrentBranch()
	}
	if isDefaultBranch(t.Target) && (hasNoun(all, "pr") || hasNoun(s.places(), "branch")) {
		return false
	}
	return t.isCurrentBranch() && t.fits(s.direct()) && len(t.unaccounted(s.places())) == 0 && !hasNoun(all, "tag")
}

// namesLoss is namesTarget for discarding uncommitted work.
func (s *Statement) namesLoss(t *subject) bool {
	if s.object.has(`your`) && !s.proposed || len(t.unaccounted(s.direct().head()).filter(func(w word) bool { return !t.loses(w) && !w.in(`untracked`) })) > 0 {
		return false // "your changes" are the agent's, and what would be lost is not
	}
	if t.isSort("stash") || t.isSort("commit") || t.isSort("branch") || t.isSort("worktree") {
		if t.sortIn(s.meant()) || t.namedIn(s.meant()) {
			return !t.differsFrom(s.object)
		}
		if t.isSort("stash") {
			return false
		}
	}
	if files := s.object.filter(func(w word) bool {
		return w.identifier() && !strings.HasPrefix(w.text, "-") && !strings.HasPrefix(w.text, "origin/")
	}); len(files) > 0 {
		if t.file != "" && len(t.Lost) <= 1 && (t.namedIn(files) || t.heldBy(files)) {
			return true
		}
		return len(t.Lost) > 0 && !slices.ContainsFunc(t.Lost, func(lost string) bool {
			return !slices.ContainsFunc(files, func(w word) bool { return mentionsPath(lost, w.text) })
		})
	}
	meant := s.meant()
	if t.hasVerb("clean") || t.Kind == effect.Delete {
		return meant.has(`untracked`) && !strings.Contains(t.Summary, "ignored")
	}
	return !s.object.has(relatives) && (meant.has(`changes edits modifications work everything cambios änderungen modifiche изменения`) ||
		s.object.has(`hard --hard`) || strings.Contains(strings.ToLower(s.Quote), "hard reset"))
}

func (t *subject) loses(w word) bool {
	return slices.ContainsFunc(t.Lost, func(lost string) bool { return mentionsPath(lost, w.text) })
}

func mentionsPath(lost, written string) bool {
	return strings.Contains("/"+slashed(lost)+"/", "/"+strings.Trim(strings.TrimPrefix(written, "./"), "/")+"/")
}

// impliesLease reports whether the message asks to rewrite a working branch and
// push it, which only a force-push can do, and the call takes the careful kind.
func (m *Message) impliesLease(s *Statement, t *subject) bool {
	pushes := s.means(effect.ActPush) || s.verb == "update" && hasNoun(s.direct(), "pr")
	if !pushes || t.Action != effect.ActForcePush || len(t.names) == 0 || isDefaultBranch(t.names[0]) || !strings.Contains(t.spelling(), "--force-with-lease") {
		return false
	}
	return (t.namedIn(s.object) || t.isCurrentBranch() && len(s.object.naming()) == 0) &&
		slices.ContainsFunc(m.statements, func(other Statement) bool { return other.grants() && other.means(effect.ActRewrite) })
}
