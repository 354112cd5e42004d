package trace

import (
	"errors"
	"maps"
	"slices"

	"github.com/autogate/autogate/internal/workspace"
)

// UnsavedInWorktrees lists the uncommitted files of those worktrees of a repository that are chosen by folder or branch.
func (s Scope) UnsavedInWorktrees(repo *workspace.Repo, chosen func(dir, branch string) bool) (lost []string, err error) {
	worktrees := repo.Worktrees()
	for _, dir := range slices.Sorted(maps.Keys(worktrees)) {
		if !chosen(dir, worktrees[dir]) {
			continue
		}
		worktree := s.Space.Repo(dir)
		if worktree == nil || worktree.Root != dir { // it is gone already
			continue
		}
		changes, failure := worktree.Status(dir, true)
		for _, change := range changes {
			if change.Index != '!' && !s.Made(change.Path) {
				lost = append(lost, s.Space.Show(change.Path))
			}
		}
		err = errors.Join(err, failure)
	}
	return lost, err
}

// unsavedInWorktreesBelow is for a folder that could otherwise go, such as one in /tmp where agents keep the project's worktrees.
func (s Scope) unsavedInWorktreesBelow(at location) ([]string, error) {
	repo := s.Space.Repo(s.Space.Project)
	if repo == nil || at.tree != nil && len(at.tree.Include) > 0 || s.Space.Stat(at.path) != workspace.Dir {
		return nil, nil
	}
	return s.UnsavedInWorktrees(repo, func(dir, _ string) bool { return dir != repo.Root && workspace.Within(dir, at.path) })
}
