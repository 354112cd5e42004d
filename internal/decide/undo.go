package decide

import (
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/display"
)

// Snapshot is how saving for undo went. It never turns a question into an allow.
type Snapshot struct {
	// Failure is why nothing was saved, and AtRisk what the call would destroy that has no copy anywhere.
	Failure error
	AtRisk  []string
	// Missing names what was left out, each with the reason.
	Missing []string
}

// needsSnapshot reports whether the call may now run and change something.
func (f *Facts) needsSnapshot(o *Outcome) bool {
	return f.Saves && f.Snapshot == nil && o.Needs == NeedsNothing && o.Decision != decision.Deny && f.Has(effect.Effect.MoreThanLooks)
}

// withUndo says in a question whether the loss could be undone, and asks about a loss if saving failed.
func (f *Facts) withUndo(o *Outcome) *Outcome {
	const mostNamed = 3
	saved := f.Snapshot
	switch {
	case o.Needs != NeedsNothing || o.Decision == decision.Deny:
	case o.Decision == decision.Ask:
		o.Reason = sentences(o.Reason, f.undoability())
	case saved == nil:
	case len(saved.AtRisk) > 0 && o.Layer != decision.LayerApproval && f.Mode != decision.ModeBypass:
		reason := "This call changes " + display.List(saved.AtRisk, mostNamed) + ", which git cannot restore. " + f.undoability()
		question := ask(decision.LayerFailure, reason, f.say("You", "The person")+" can free some space, raise undo.maxGigabytes, or set undo.enabled to false.")
		question.Category = effect.DataLoss
		return f.unlessApproved(question)
	}
	return o
}

func (f *Facts) undoability() string {
	const mostNamed = 2
	switch saved := f.Snapshot; {
	case saved == nil && f.Settings.Undo.Off && f.Has(isLoss):
		return "It cannot be undone."
	case saved == nil: // the call will not run here, or is yet to be saved for
		return ""
	case !f.Has(isLoss) && len(saved.AtRisk) == 0:
		if f.Has(func(e effect.Effect) bool { return !e.Routine() && e.Changes() && e.Outward() }) {
			return "Undo does not reach there."
		}
		return ""
	case saved.Failure != nil:
		return "It cannot be undone, since saving a copy failed: " + saved.Failure.Error() + "."
	case len(saved.Missing) > 0 && (len(saved.AtRisk) > 0 || f.Has(isLocalLoss)):
		return "It cannot be fully undone: there is no copy of " + display.List(saved.Missing, mostNamed) + "."
	case !f.Has(isLocalLoss) && f.Has(isUnresolvedLoss):
		return "It can be undone only as far as it stays in the project's saved files."
	case !f.Has(isLocalLoss):
		return "It cannot be undone."
	case f.Has(func(e effect.Effect) bool { return isLoss(e) && !isLocalLoss(e) }):
		return "Only its changes to the files that the gate can name can be undone."
	}
	return "It can be undone with `autogate undo`."
}

func isLoss(e effect.Effect) bool {
	return !e.Routine() && (e.Irreversible || e.Category == effect.DataLoss || e.Category == effect.SharedHistory && e.Action != effect.ActPush)
}

func isLocalLoss(e effect.Effect) bool {
	return isLoss(e) && (e.OnDisk() || e.Kind == effect.Git && e.Place == "")
}

func isUnresolvedLoss(e effect.Effect) bool {
	return isLoss(e) && e.Kind == effect.Opaque && e.Place == ""
}
