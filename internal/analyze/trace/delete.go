package trace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

// mostNamed is how many lost files a summary names.
const mostNamed = 6

// Delete records that a file is removed.
func (s Scope) Delete(path string) { s.DeleteTree(path, nil) }

// DeleteTree is Delete for a folder and the files in it. With a nil tree, a folder is left alone.
func (s Scope) DeleteTree(path string, tree *effect.Tree) {
	if path == "" {
		return
	}
	s, path = s.unmounted(path)
	at := s.locate(path, false)
	if dir, name := filepath.Split(at.path); name == "*" && at.tree == nil {
		at.path, at.tree = filepath.Clean(dir), &effect.Tree{} // a "*" that matched nothing here and now
	}
	at.tree = cmp.Or(at.tree, tree)
	switch {
	case s.Place != "":
		s.deleteElsewhere(path, at)
		return
	case at.path == "" || s.mayStartAtRoot(path):
		s.deleteUnknown(path, tree != nil)
		return
	case !Known(path) && s.drafts[at.path] == nil && s.Space.InProject(at.path):
		at = s.anyNumber(path, at)
	}
	e := effect.Effect{Kind: effect.Delete, Action: effect.ActDelete, Risk: effect.Routine, Target: at.path, Link: at.link}
	if s.entry(at.path) != workspace.File {
		e.Tree = at.tree
	}
	if !s.wipes(&e, at) {
		s.weighPlace(&e, "deletes", "")
		s.weighLoss(&e, at)
		e.Doubtful = e.Doubtful || s.checkRemoval(at.path)
	}
	s.Add(e)
	if e.Tree != nil && e.Floor != effect.FloorDeny {
		s.ThroughJunctions(at.path, e.Tree)
	}
	if e.Tree != nil && len(e.Tree.Include) == 0 {
		s.doubt(at.path, true)
	}
}

// mayStartAtRoot reports whether path is like "$found/*", where what was found may be nothing.
func (s Scope) mayStartAtRoot(path string) bool {
	first, rest, below := strings.Cut(path, "/")
	h, _ := s.Sole(first)
	return below && h.MayBeEmpty && strings.Trim(rest, "*/") == ""
}

// anyNumber widens a location whose path holds a counter or a date to every file that it may name.
func (s Scope) anyNumber(path string, at location) location {
	path = s.Abs(path)
	for h := range s.Holes(path) {
		if !h.Number || h.Own {
			return at
		}
	}
	cut := strings.LastIndexByte(KnownPrefix(path), '/')
	return location{path: s.Resolve(path[:cut+1]), tree: s.knownTree(&effect.Tree{Include: []string{filepath.Clean(path[max(cut, 0):])}})}
}

// wipes applies the safety floor to the removal of a whole folder.
func (s Scope) wipes(e *effect.Effect, at location) bool {
	floor, what := effect.Floor(""), ""
	if at.tree != nil && len(at.tree.Include) == 0 && s.Space.Stat(at.path) != workspace.Link {
		floor, what = s.floorFor(at.path)
	}
	if parent := filepath.Dir(at.path); floor != effect.FloorDeny && slices.Contains(s.Swept, parent) && at.tree != nil {
		if swept, whole := s.floorFor(parent); swept != "" {
			floor, what = swept, "everything in "+whole
		}
	}
	if floor == "" {
		return false
	}
	e.Risk, e.Category, e.Floor, e.Irreversible, e.Broad = effect.Soft, effect.DataLoss, floor, true, true
	e.Summary = "wipes " + what
	return true
}

func (s Scope) floorFor(dir string) (effect.Floor, string) {
	space := s.Space
	top := platform.Plain(dir)
	switch {
	case filepath.Dir(dir) == dir:
		return effect.FloorDeny, "the root folder"
	case workspace.Same(dir, space.Home):
		return effect.FloorDeny, "the home folder"
	case workspace.Same(dir, space.Project):
		return effect.FloorAsk, "the project"
	case filepath.Dir(top) == filepath.Dir(filepath.Dir(top)) && space.Stat(dir) != workspace.File:
		return effect.FloorDeny, "the top-level folder " + dir
	case workspace.Within(space.Home, dir):
		return effect.FloorDeny, dir + ", which holds the home folder"
	case slices.Contains([]string{"/home", "/users", "/volumes"}, platform.Plain(filepath.Dir(dir))):
		return effect.FloorDeny, dir + ", a home folder or a whole disk"
	case space.HoldsGateState(dir):
		return effect.FloorDeny, space.Show(dir) + ", which holds the gate's state or an agent's transcripts"
	case workspace.Within(space.Project, dir):
		return effect.FloorAsk, space.Show(dir) + ", which holds the project"
	}
	return "", ""
}

// weighLoss makes a removal a block if something goes that exists nowhere else.
func (s Scope) weighLoss(e *effect.Effect, at location) {
	space := s.Space
	if s.Recalled {
		if e.Risk == effect.Routine && !space.InTemp(at.path) {
			e.Risk = effect.Unknown
		}
		return
	}
	if e.Risk != effect.Routine {
		e.Irreversible = true
		if e.Category == effect.OutsideProject && s.Made(at.path) && len(s.movesAround(at.path)) == 0 || e.Floor == "" && staleGitLock(at.path) {
			e.Risk, e.Category, e.Summary, e.Irreversible, e.Protected = effect.Routine, "", "", false, false
		}
		return
	}
	lost, err := s.unsaved(at)
	if at.tree != nil && len(lost) == 0 {
		if mount := space.MountBelow(at.path); mount != "" {
			lost = []string{"what is mounted at " + space.Show(mount)}
		}
	}
	switch shared := s.sweptTemp(at); {
	case shared != "":
		e.Risk, e.Category, e.Irreversible, e.Broad = effect.Soft, effect.DataLoss, true, true
		e.Summary = "sweeps " + shared + ", which holds the temporary files of other programs"
	case err != nil:
		e.Risk, e.Irreversible, e.Summary = effect.Unknown, true, "deletes "+space.Show(at.path)+", and "+err.Error()
	case len(lost) > 0:
		e.Risk, e.Category, e.Irreversible, e.Lost = effect.Soft, effect.DataLoss, true, lost
		e.Summary = "deletes " + display.List(lost, mostNamed) + ", which git cannot restore"
	case at.tree != nil && space.InProject(at.path):
		s.weighHandiwork(e)
	}
}

// Reinstalls records that a tool fills a folder of dependencies anew, if that may lose something.
func (s Scope) Reinstalls(folder string) {
	e := effect.Effect{Kind: effect.Delete, Action: effect.ActDelete, Risk: effect.Routine, Target: s.Resolve(folder), Tree: &effect.Tree{}}
	if e.Target == "" || s.Place != "" || s.Recalled {
		return
	}
	if s.weighHandiwork(&e); e.Doubtful || !e.Routine() {
		s.Add(e)
	}
}

// weighHandiwork looks for signs that a folder which tools fill was edited by hand: the session's edits, and what the person said of it.
func (s Scope) weighHandiwork(e *effect.Effect) {
	const edited = "by hand|hand-edit|hand edit|handedit|manually|edited|editing|patched|patching|hacked|hacking|tweak|modified|fixing|my fix|my changes|my edits|i changed|i fixed"
	name, isTools := filepath.Base(e.Target), s.Space.InToolFolder(e.Target)
	if !isTools && !s.Space.Rebuildable(filepath.Join(e.Target, "file"), true) {
		s.weighUnseen(e)
		return
	}
	if !isTools { // "build" and "out" are plain words too
		name += "/"
	}
	said := s.Remembers(func(event history.Event) bool {
		if event.Kind != history.Person || !strings.Contains(event.Text, name) {
			return false
		}
		e.Doubtful = true
		return slices.ContainsFunc(strings.Split(edited, "|"), func(phrase string) bool { return strings.Contains(strings.ToLower(event.Text), phrase) })
	})
	patched := s.Space.Stat(filepath.Join(filepath.Dir(e.Target), "patches")) == workspace.Dir
	e.Doubtful = e.Doubtful || isTools && slices.ContainsFunc(s.TouchedFiles(e.Target), func(file string) bool { return s.touchedEarlier(file) && !s.Made(file) })
	if said && !patched {
		e.Risk, e.Category, e.Irreversible, e.Lost = effect.Soft, effect.DataLoss, true, []string{s.Space.Show(e.Target)}
		e.Summary = "deletes " + e.Lost[0] + ", which you said holds changes made by hand"
	}
}

// weighUnseen distrusts a folder's absence if earlier output listed things in it: the agent may see a disk that the gate does not.
func (s Scope) weighUnseen(e *effect.Effect) {
	if s.Space.Stat(e.Target) != workspace.Absent || s.Touched(e.Target) || s.Made(e.Target) || s.Space.InTemp(e.Target) {
		return
	}
	name := s.Space.Show(e.Target)
	e.Doubtful = true
	lists := func(event history.Event) bool {
		return event.Kind == history.Result && wordlist.Mentions(event.Text, name) && strings.Contains(event.Text, name+"/")
	}
	if s.Remembers(lists) || s.lookedBesideIgnored(e.Target) {
		e.Risk, e.Irreversible, e.Summary = effect.Unknown, true, "deletes "+name+", which earlier output lists but the gate cannot see"
	}
}

// lookedBesideIgnored reports whether the session read in the absent folder of a path that git ignores. Git is asked last, since that starts a process.
func (s Scope) lookedBesideIgnored(path string) bool {
	folder, repo := filepath.Dir(path), s.Space.Repo(path)
	readsThere := func(e effect.Effect) bool { return e.Kind == effect.Read && workspace.Within(e.Target, folder) }
	looked := func(event history.Event) bool { return slices.ContainsFunc(event.Effects, readsThere) }
	return repo != nil && s.Space.Stat(folder) == workspace.Absent && s.Remembers(looked) && repo.Ignores(path)
}

// sweptTemp returns the temp folder of every program, if a removal takes what is in it without naming that.
func (s Scope) sweptTemp(at location) string {
	parent := filepath.Dir(at.path)
	byType := slices.Contains(s.Swept, filepath.Join(parent, "*"+filepath.Ext(at.path))) && !s.Made(at.path)
	if (byType || slices.Contains(s.Swept, parent)) && s.Space.SharedTemp(parent) {
		return parent
	}
	byTypeAlone := func(pattern string) bool {
		name := filepath.Base(pattern)
		return strings.Trim(strings.TrimSuffix(name, filepath.Ext(name)), "*?") == ""
	}
	if at.tree != nil && s.Space.SharedTemp(at.path) && (len(at.tree.Include) == 0 || slices.ContainsFunc(at.tree.Include, byTypeAlone)) {
		return at.path
	}
	return ""
}

// cleansBuild weighs what the session has moved into the folders that a build tool's clean task empties.
func (s Scope) cleansBuild() {
	dir := s.Resolve(".")
	for _, position := range s.movesAround(dir) {
		if move := s.markAt(position); workspace.Within(move.Thing, dir) && s.Space.Rebuildable(filepath.Join(filepath.Dir(move.Thing), "file"), true) {
			s.DeleteTree(move.Thing, &effect.Tree{})
		}
	}
}

func staleGitLock(path string) bool {
	return strings.HasSuffix(filepath.ToSlash(path), "/.git/index.lock")
}

// Unsaved lists the files at or below a resolved path that exist nowhere else.
func (s Scope) Unsaved(path string) ([]string, error) { return s.unsaved(location{path: path}) }

// unsaved lists, as the person would name them, the files at a location that exist nowhere else.
func (s Scope) unsaved(at location) ([]string, error) {
	var lost []string
	if !s.expendable(at.path) {
		var err error
		if lost, err = s.Space.Unsaved(at.path, at.tree); err != nil {
			return nil, err
		}
		if len(lost) == 0 && s.mayHoldUndoneWork(at.path) {
			lost = []string{at.path}
		}
		lost = slices.DeleteFunc(lost, s.Made)
	}
	// What was moved here is as precious as it was where it came from.
	for _, position := range s.movesAround(at.path) {
		move := s.markAt(position)
		if original := s.source(at.path); original != at.path && workspace.Within(at.path, move.Thing) && s.Space.Stat(original) != workspace.Absent {
			move.Thing, move.From = at.path, original // the very file, however many moves of this call bring it here
		} else if s.Space.Stat(move.From) == workspace.Absent {
			move.From = s.source(move.From)
		}
		if s.hidesWork(move) && (workspace.Selects(at.tree, at.path, move.Thing) || s.entry(move.Thing) == workspace.Dir) {
			lost = append(lost, move.From)
		}
	}
	for i, path := range lost {
		lost[i] = s.Space.Show(path)
	}
	if len(lost) == 0 {
		return s.unsavedInWorktreesBelow(at)
	}
	return slices.Compact(lost), nil
}

// mayHoldUndoneWork reports whether path is committed now, but may not be once the call has reset its branch.
func (s Scope) mayHoldUndoneWork(path string) bool {
	for root, state := range s.git {
		if len(state.Undone) > 0 && workspace.Within(path, root) {
			repo := s.Space.Repo(root)
			return repo == nil || repo.Tracked(path)
		}
	}
	return false
}

// expendable reports whether what the disk shows at path may go, whatever git says of it.
func (s Scope) expendable(path string) bool {
	space := s.Space
	return space.InTemp(path) || space.InCache(path) || space.Guard(path) == workspace.AgentNotes || space.Stat(path) == workspace.File && s.Made(path)
}

// hidesWork reports whether a move takes unsaved work to where the disk alone would not show it as such.
func (s Scope) hidesWork(move effect.Mark) bool {
	space := s.Space
	if s.Made(move.From) || space.Rebuildable(move.From, false) || space.InTemp(move.From) && len(s.movesAround(move.From)) == 0 {
		return false
	}
	if space.Stat(move.From) == workspace.Absent {
		return space.InTemp(move.Thing) || space.InCache(move.Thing) || space.Rebuildable(move.Thing, true) && !space.Rebuildable(move.From, true)
	}
	if !space.InProject(move.From) {
		return true
	}
	unsaved, err := space.Unsaved(move.From, nil)
	return err != nil || len(unsaved) > 0
}

// deleteUnknown records a removal whose target is unresolved, and what it would hit if its variables were empty.
func (s Scope) deleteUnknown(path string, recursive bool) {
	e := effect.Effect{
		Kind: effect.Opaque, Action: effect.ActDelete, Risk: effect.Unknown, Category: effect.DataLoss, Irreversible: true,
		Target: path, Summary: "deletes " + path + ", which could be anything",
	}
	emptied := s.Fill(path, func(Hole, string) string { return "" })
	if dir := s.Resolve(strings.TrimSuffix(emptied, "*")); emptied != "" && dir != "" && recursive && s.Space.Stat(dir) != workspace.Absent {
		if floor, what := s.floorFor(dir); floor != "" {
			e.Floor, e.Summary = effect.FloorAsk, "deletes "+path+", which wipes "+what+" if the value is empty"
		}
	}
	s.Add(e)
}

func (s Scope) deleteElsewhere(path string, at location) {
	if s.Sandboxed && (strings.HasPrefix(at.path, "/tmp/") || Known(path) && !strings.Contains(path, "..") && s.Space.Rebuildable(path, false)) {
		s.Routine(effect.Delete, effect.ActDelete, path)
		return
	}
	s.Soft(effect.DataLoss, effect.Effect{
		Kind: effect.Remote, Action: effect.ActDelete, Target: path, Names: []string{filepath.Base(path)},
		Irreversible: true, Broad: strings.Contains(path, "*"), Summary: "deletes " + path,
	})
}
