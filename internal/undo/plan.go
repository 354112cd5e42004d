package undo

import (
	"context"
	"slices"

	"github.com/autogate/autogate/internal/workspace"
)

// Step takes one path back. Before is what it should hold again, and After what the calls left there.
type Step struct {
	Change
	// Now is what it holds.
	Now Entry
	// Conflict says what the step would overwrite that is not the calls' doing.
	Conflict string
	// Obstacle says why the step cannot be taken.
	Obstacle string
}

// Plan is how to take some calls back.
type Plan struct {
	Steps []Step

	store *Store
	calls []*Call
	under string
}

// Plan compares what the calls, oldest first, changed with what is on the disk.
// under is the path to which their changes were narrowed, if any.
func (s *Store) Plan(ctx context.Context, calls []*Call, under string) (*Plan, error) {
	p, err := s.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer p.end()
	plan := &Plan{store: s, calls: calls, under: under}
	for _, change := range combined(calls, false, s.alike) {
		plan.Steps = append(plan.Steps, Step{Change: change})
	}
	undo, err := plan.present(p)
	if err != nil {
		return nil, err
	}
	restored := map[string]string{}
	for i := range plan.Steps {
		step := &plan.Steps[i]
		step.Now = undo.Named.at(step.Path())
		if s.weigh(step); step.Before.Exists() {
			restored[workspace.Key(step.Path())] = step.Path()
		}
	}
	plan.Steps = slices.DeleteFunc(plan.Steps, func(step Step) bool {
		other := restored[workspace.Key(step.Path())]
		renamed := other != "" && other != step.Path() // only in case, on a volume that ignores it
		return renamed || s.alike(step.Before, step.Now) && step.Saved() || step.Incidental() && step.Conflict != ""
	})
	plan.holdTogether()
	return plan, nil
}

// combined joins the calls' changes, path by path.
func combined(calls []*Call, withUndone bool, alike func(a, b Entry) bool) (changes Changes) {
	positions := map[string]int{}
	for _, c := range calls {
		for _, change := range c.Changes {
			i, seen := positions[change.Path()]
			switch {
			case change.Undone && !withUndone:
			case !seen:
				positions[change.Path()], changes = len(changes), append(changes, change)
			default:
				if !alike(changes[i].After, change.Before) {
					change.marks |= doubtful
				}
				changes[i].After, changes[i].marks = change.After, changes[i].marks|change.marks
			}
		}
	}
	return merged(changes)
}

// present saves what the steps would overwrite, and returns it as the start of the undo's own record.
func (plan *Plan) present(p *pass) (undo *Call, err error) {
	undo = &Call{Kind: Undo, Project: plan.calls[len(plan.calls)-1].Project, RunsGit: true}
	for _, step := range plan.Steps {
		undo.Targets = append(undo.Targets, target{Path: rawPath(step.Path())})
	}
	var lists []entries
	if undo.Trees, lists, err = p.seeAll(rootsOf(plan.trees())); err == nil {
		undo.Named, err = p.seeTargets(undo.Targets, lists)
	}
	return undo, err
}

func (plan *Plan) trees() (trees []tree) {
	for _, c := range plan.calls {
		trees = append(trees, c.Trees...)
	}
	return trees
}

func (s *Store) weigh(step *Step) {
	before, after, now := step.Before, step.After, step.Now
	switch {
	case !step.Saved():
		step.Obstacle = before.Skip.String()
	case now.Skip != 0:
		step.Obstacle = "what is there now cannot be saved first: " + now.Skip.String()
	case s.lacks(before):
		step.Obstacle = errGone.Error()
	case now.Mode.IsDir() && (before.Mode.IsDir() && !after.Mode.IsDir() || !before.Exists() && after.Mode.IsDir()):
		// A folder is removed only if it is empty, and one that is back already holds nothing up.
	case !now.Exists() && before.Exists() && before.Mode.IsDir() != after.Mode.IsDir():
		// An undo that was cut short may have made room already.
	case !s.alike(after, now):
		step.Conflict = "it has changed since"
	case step.marks&doubtful != 0 && now.Exists():
		step.Conflict = "someone else may have changed it too"
	}
}

// holdTogether widens conflicts to the steps that make no sense alone.
func (plan *Plan) holdTogether() {
	gitMovedOn := slices.ContainsFunc(plan.Steps, func(step Step) bool { return step.InGit() && step.Conflict != "" })
	// What cannot be brought back may only have been moved, to a path that the undo would remove.
	mayHaveMoved := slices.ContainsFunc(plan.Steps, func(step Step) bool {
		return step.Obstacle != "" && step.Before.Exists() && !step.Now.Exists() && !step.Incidental()
	})
	for i := range plan.Steps {
		switch step := &plan.Steps[i]; {
		case step.Conflict != "" || step.Obstacle != "":
		case gitMovedOn && step.InGit() && step.Now.Exists():
			step.Conflict = "git has been used since"
		case mayHaveMoved && !step.Before.Exists() && !step.Now.Mode.IsDir():
			step.Conflict = "it may be the only copy of a file that was not saved"
		}
	}
}
