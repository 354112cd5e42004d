package workspace

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/moby/sys/mountinfo"

	"github.com/autogate/autogate/effect"
)

// Unsaved lists what lies at or below path and could not be had again from
// git or from a build. A tree narrows it to the files that match.
func (w *Workspace) Unsaved(path string, tree *effect.Tree) ([]string, error) {
	entry := w.Stat(path)
	switch {
	case entry == Unseen:
		return nil, errors.New("the gate cannot see it")
	case entry == Absent, entry == Link, w.onlyTools(path):
		return nil, nil
	}
	// A nested repository's own status says nothing about its history.
	repo := w.Repo(filepath.Dir(path))
	if entry == Dir && (Same(path, w.Project) || tree != nil && len(tree.Include) > 0) {
		repo = w.Repo(path)
	} else if w.Stat(filepath.Join(path, ".git")) != Absent {
		return []string{path}, nil
	}
	changes := []Change{{Path: path, Index: '?', Folder: entry == Dir}}
	if repo != nil && !Within(path, repo.gitDir) {
		var err error
		if changes, err = repo.atRisk(path, tree); err != nil {
			return nil, err
		}
	}
	var lost []string
	for _, change := range changes {
		switch {
		case change.Folder && Within(path, change.Path):
			change.Path, change.Folder = path, entry == Dir
		case !Within(change.Path, path):
			continue
		}
		lost = append(lost, w.unsavedIn(change, path, tree)...)
	}
	return lost, nil
}

// MountBelow returns a place inside a folder at which files from elsewhere are mounted, or "".
func (w *Workspace) MountBelow(dir string) string {
	if w.Stat(dir) != Dir || w.InToolFolder(dir) {
		return ""
	}
	mounts, _ := mountinfo.GetMounts(mountinfo.PrefixFilter(dir)) // a system that lists none has none to find
	for _, mount := range mounts {
		if mount.Mountpoint != dir && mount.FSType != "tmpfs" && !w.InToolFolder(mount.Mountpoint) {
			return mount.Mountpoint
		}
	}
	return ""
}

// onlyTools reports whether tools made all that is at or below path.
func (w *Workspace) onlyTools(path string) bool {
	return w.InToolFolder(path) && (w.InToolFolder(filepath.Dir(path)) || !w.HoldsData(path))
}

// atRisk is Status with what git leaves out of it: work in submodules, and the history itself.
func (r *Repo) atRisk(path string, tree *effect.Tree) ([]Change, error) {
	changes, err := r.Status(path, true)
	if err != nil || r.space.Stat(path) != Dir {
		return changes, err
	}
	changes = slices.Clip(changes)
	for _, submodule := range r.submodules(path) {
		inside, err := submodule.Status(submodule.Root, true)
		if err != nil {
			return nil, err
		}
		changes = append(changes, inside...)
	}
	if tree != nil && len(tree.Include) > 0 && !tree.SkipHidden && !tree.SkipIgnored && Within(r.gitDir, path) {
		history := effect.Effect{Target: path, Tree: tree}
		if file, reached := r.space.Reaches(history, r.gitDir, func(file string) bool { return !r.space.Rebuildable(file, true) }); reached {
			changes = append(changes, Change{Path: cmp.Or(file, r.gitDir), Index: '?'})
		}
	}
	return changes, nil
}

// mostListed bounds the files named for one folder; any one of them is enough to ask.
const mostListed = 200

func (w *Workspace) unsavedIn(change Change, root string, tree *effect.Tree) []string {
	ignored := change.Index == '!'
	tracked := !ignored && change.Index != '?'
	if !change.Folder {
		if change.Worktree == 'D' || change.Index == 'D' || !Selects(tree, root, change.Path) ||
			!tracked && w.Rebuildable(change.Path, ignored) {
			return nil
		}
		return []string{change.Path}
	}
	var lost []string
	complete := w.walk(change.Path, mostWalked, func(path string, folder bool) step {
		switch {
		case len(lost) == mostListed:
			return stop
		case folder && w.onlyTools(path):
			return skip
		case !folder && Selects(tree, root, path) && !w.Rebuildable(path, ignored):
			lost = append(lost, path)
		}
		return proceed
	})
	if !complete && len(lost) == 0 && !w.Rebuildable(change.Path, ignored) {
		return []string{change.Path}
	}
	return lost
}
