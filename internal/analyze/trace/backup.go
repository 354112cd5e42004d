package trace

import (
	"slices"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// reliesOnBackup reports whether the call has surely copied the file, and still has the copy.
// The work then counts as moved there, so that losing the copy is weighed in its turn.
func (s Scope) reliesOnBackup(path string) bool {
	for _, m := range s.Backups {
		d := s.drafts[m.Thing]
		if m.Kind != effect.Made || d == nil || d.from != path || d.entry != workspace.File || s.removes(m.Thing) {
			continue
		}
		d.moved = true
		s.Mark(effect.Moved, m.Thing, path)
		return true
	}
	return false
}

// removes reports whether an earlier part of the call may have taken path away.
func (s Scope) removes(path string) bool {
	return slices.ContainsFunc(s.Effects, func(e effect.Effect) bool {
		return (e.Action == effect.ActDelete || e.Action == effect.ActMove || e.Action == effect.ActDiscard) && (e.Kind == effect.Git || workspace.Within(path, e.Target))
	})
}
