package gate

import (
	"context"
	"slices"

	"github.com/autogate/autogate/call"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/decide"
	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/internal/undo"
	"github.com/autogate/autogate/internal/workspace"
)

// personal reports whether a session is that of the person who owns the gate's state, on this disk.
func (g *Gate) personal(s call.Session) bool {
	return !g.options.Ephemeral && !g.options.Confined && s.Principal == ""
}

// saves reports whether a session's calls will really run, on this disk and for that person.
func (g *Gate) saves(s call.Session) bool {
	return g.wiring.Saves || g.personal(s) && !g.wiring.NeverRuns
}

// undoKey is what a call's start and its end have in common.
func undoKey(r call.Request) undo.Call {
	c := undo.Call{Host: r.Host.Name, Session: r.Session.ID, CallID: r.CallID, Key: r.CallID}
	if c.Key == "" {
		c.Key = analyze.Digest(r.Tool, string(r.Input))
	}
	return c
}

func (g *Gate) undoStore(limits settings.Undo) *undo.Store {
	store := undo.Open(g.options.Home, undo.Limits{MaxBytes: limits.MaxBytes, MaxAge: limits.MaxAge})
	store.BeforeScan = g.wiring.BeforeScan
	return store
}

// save keeps copies of what the call may destroy.
func (j *job) save() {
	saved := &decide.Snapshot{}
	j.facts.Snapshot = saved
	scope := undo.ScopeOf(j.space, j.facts.Call.Effects, j.facts.Call.Commands...)
	if scope.Empty() {
		return
	}
	c := undoKey(j.Request)
	texts := decision.Record{Call: j.facts.Call.Text, Warnings: scope.Beyond}
	j.conceal(&texts)
	c.ID, c.Project, c.Tool, c.Text, c.Beyond = j.facts.ID, j.space.Project, j.Tool, texts.Call, texts.Warnings
	missing, err := j.gate.undoStore(j.facts.Settings.Undo).Save(j.ctx, c, scope, j.refused)
	if saved.Failure = err; err != nil || len(missing) > 0 {
		saved.AtRisk = j.atRisk(missing)
	}
	for _, e := range missing {
		saved.Missing = append(saved.Missing, j.space.Show(e.Path)+" ("+e.Skip.String()+")")
	}
}

// refused reports whether the conversation shows that an earlier call did not run.
func (j *job) refused(callID string) bool {
	events, _ := j.session.Ledger(j.pendingID()) // unread, the call may have run
	return slices.ContainsFunc(events, func(e history.Event) bool {
		return e.Kind == history.Result && e.CallID == callID && (e.Outcome == decision.Rejected || e.Outcome == decision.Blocked)
	})
}

// atRisk names what the call destroys that exists nowhere else: all of it, or that among the missing copies, if any are given.
func (j *job) atRisk(missing []undo.Entry) (names []string) {
	// unsaved narrows a path to its parts that have no copy.
	unsaved := func(path string) (parts []string) {
		for _, e := range missing {
			if workspace.Within(path, e.Path) {
				return []string{path}
			} else if workspace.Within(e.Path, path) {
				parts = append(parts, e.Path)
			}
		}
		if missing == nil {
			return []string{path}
		}
		return parts
	}
	// The conversation itself holds what an exact replacement takes out.
	exact := j.Tool == "Edit" || j.Tool == "MultiEdit"
	for _, e := range j.facts.Call.Effects {
		var lost []string
		switch {
		case e.Kind == effect.Git && e.Irreversible && len(e.Lost) == 0 && missing == nil:
			names = append(names, "the repository")
		case !e.OnDisk() || e.Action == effect.ActMove || e.Kind == effect.Write && len(e.Lost) > 0:
			for _, name := range e.Lost {
				lost = append(lost, unsaved(j.space.Locate(name))...)
			}
		case e.Kind == effect.Read, e.Keeps, exact, j.space.InTemp(e.Target) && len(e.Lost) == 0:
		case e.Tree != nil || j.space.Stat(e.Target) != workspace.Dir: // otherwise it is only added to
			for _, part := range unsaved(e.Target) {
				paths, err := j.space.Unsaved(part, e.Tree)
				if err != nil {
					paths = []string{part}
				}
				lost = append(lost, paths...)
			}
		}
		for _, path := range lost {
			names = append(names, j.space.Show(path))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// finish notes what a call changed. If that fails, the next call or "autogate undo" does it.
func (g *Gate) finish(ctx context.Context, r call.Request) {
	if g.saves(r.Session) {
		_ = g.undoStore(settings.Undo{}).Finish(ctx, undoKey(r))
	}
}

// versions is analyze.Call.Versions.
func (j *job) versions(path string) []string {
	if j.edits == nil && j.facts.Saves && j.Session.ID != "" {
		j.edits = j.gate.undoStore(j.facts.Settings.Undo).Edits(j.Host.Name, j.Session.ID)
	}
	return j.edits.Versions(path)
}
