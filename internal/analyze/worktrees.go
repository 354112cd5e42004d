package analyze

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/workspace"
)

// Neighbour is another session that is live on this machine.
type Neighbour struct {
	Host, Cwd string
	Active    time.Time
}

// isolatedMark says that the session gave a subagent a new worktree, whose name only the subagent's own calls show.
const isolatedMark = "isolated:worktree"

// worktrees keeps a call out of the work of parallel agents.
type worktrees struct {
	trace.Scope
	memory     Memory
	neighbours func() []Neighbour
	// objections holds, for each other worktree that the call changes, whose work is there, or "".
	objections map[string]string
}

// weighWorktrees stops a change to another worktree of the project that holds someone else's work. In the
// session's own, it stops only what swaps the files under another session.
func weighWorktrees(t *trace.Trace, call Call) {
	if !slices.ContainsFunc(t.Effects, changesOrInstalls) || t.Space.Repo(t.Space.Project) == nil {
		return
	}
	own := t.Space.Repo(t.Space.Project)
	w := worktrees{trace.Scope{Trace: t, Dir: call.Cwd}, call.Memory, func() []Neighbour { return nil }, map[string]string{}}
	if call.Neighbours != nil {
		w.neighbours = sync.OnceValue(call.Neighbours)
	}
	for i := range t.Effects {
		e := &t.Effects[i]
		for _, root := range w.changedBy(own, e) {
			if root != own.Root {
				object(e, "changes the worktree "+t.Space.Show(root), w.objection(root))
			} else if swapsFiles(e) {
				object(e, "changes what is checked out in this worktree", w.occupied(root, w.sinceStart))
			}
		}
	}
}

func changesOrInstalls(e effect.Effect) bool { return e.Changes() || e.Action == effect.ActInstall }

func object(e *effect.Effect, does, objection string) {
	switch {
	case objection == "":
	case e.Routine():
		e.Risk, e.Category, e.Summary = effect.Soft, effect.OutsideProject, does+", "+objection
	case len(e.Lost) == 0 || strings.HasPrefix(objection, "where"): // else it names that work already
		e.Summary += ", and " + does + ", " + objection
	}
}

func swapsFiles(e *effect.Effect) bool {
	switches := e.Action == effect.ActBranch && (slices.Contains(e.Verbs, "checkout") || slices.Contains(e.Verbs, "switch"))
	return e.Kind == effect.Git && (switches || e.Action == effect.ActStash || e.Action == effect.ActRewrite)
}

// changedBy returns the roots of the project's worktrees that an effect changes.
func (w worktrees) changedBy(own *workspace.Repo, e *effect.Effect) (roots []string) {
	path, onlyRefs := e.Target, e.Action == effect.ActTag || e.Noun == "branch" || e.Noun == "stash" || e.Action == effect.ActBranch && !swapsFiles(e)
	switch {
	case !changesOrInstalls(*e) || e.Place != "":
		return nil
	case e.Kind == effect.Git && e.Noun == "worktree":
		for root, branch := range own.Worktrees() {
			named := root == w.Space.Resolve(filepath.Join(e.Dir, path)) || strings.HasSuffix(root, "/"+strings.Trim(path, "/")) || branch == path
			if named && root != own.Root {
				roots = append(roots, root)
			}
		}
		return roots
	case e.Kind == effect.Delete && e.OnDisk() && w.Space.Stat(path) == workspace.Dir:
		for root := range own.Worktrees() {
			if root != path && workspace.Within(root, path) {
				roots = append(roots, root)
			}
		}
		slices.Sort(roots)
	case e.Dir != "" && (e.Kind == effect.Git && !onlyRefs || e.Kind == effect.Install || e.Action == effect.ActInstall):
		path = w.Space.Resolve(e.Dir)
	case !e.OnDisk():
		return nil
	}
	if there := w.Space.Repo(path); there != nil && there.Store() == own.Store() {
		roots = append(roots, there.Root)
	}
	return roots
}

// objection says whose work is in another worktree. Once the session has changed one, what is uncommitted there counts as its own.
func (w worktrees) objection(root string) string {
	const mostNamed = 2
	objection, known := w.objections[root]
	if known {
		return objection
	}
	mark := effect.Mark{Kind: effect.Edited, Thing: "worktree:" + root}
	runsThere := workspace.Within(w.Dir, root) && strings.HasSuffix(filepath.ToSlash(filepath.Dir(root)), "/.claude/worktrees")
	entered := slices.ContainsFunc(w.PastMarks(), func(m effect.Mark) bool { return m.Thing == mark.Thing || runsThere && m.Thing == isolatedMark })
	if !entered {
		w.Marks = append(w.Marks, mark)
	}
	if w.Recalled {
		w.objections[root] = ""
		return ""
	}
	objection = w.occupied(root, func(time.Time) bool { return true })
	if objection == "" && !entered {
		unsaved, err := w.UnsavedInWorktrees(w.Space.Repo(root), func(dir, _ string) bool { return dir == root })
		if err != nil {
			objection = "whose uncommitted work the gate cannot list"
		} else if len(unsaved) > 0 {
			objection = "which holds uncommitted work that is not this session's: " + display.List(unsaved, mostNamed)
		}
	}
	w.objections[root] = objection
	return objection
}

func (w worktrees) occupied(root string, counts func(active time.Time) bool) string {
	for _, other := range w.neighbours() {
		if there := w.Space.Repo(w.Space.Resolve(other.Cwd)); there != nil && there.Root == root && counts(other.Active) {
			return "where another " + strings.TrimSpace(other.Host+" session") + " is working"
		}
	}
	return ""
}

// sinceStart tells a session beside this one from the one that it replaced.
func (w worktrees) sinceStart(active time.Time) bool {
	if w.memory != nil {
		for event := range w.memory.Events {
			if !event.Time.IsZero() {
				return active.After(event.Time)
			}
		}
	}
	return false
}
