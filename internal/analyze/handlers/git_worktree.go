package handlers

import (
	"cmp"
	"errors"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

func gitAddsWorktree(in *Invocation) {
	if branch := in.Value("-B"); branch != "" {
		gitOrphans(in, effect.ActDiscard, branch, cmp.Or(in.Operand(1), "HEAD"), 0)
	} else if branch = in.Value("-b"); branch != "" {
		in.Makes("branch", branch)
	}
	// A worktree is part of the project wherever it lies, but rules and the floor still guard the place.
	if dir := in.Resolve(in.Operand(0)); dir != "" && in.Place == "" {
		if in.Space.Guard(dir) >= workspace.AgentSetup {
			in.Touch(dir)
		}
		in.Routine(effect.Write, effect.ActEdit, dir+"/.git")
	}
	in.Reshapes()
	gitDoes(in, effect.ActBranch, in.Operand(0))
}

// gitRemovesWorktree weighs the removal of worktrees, each named by its path, by the end of that or by its branch.
// Without force, git and the managers built on it keep one that has changes.
func gitRemovesWorktree(in *Invocation) {
	names := in.Operands
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, name := range names {
		gitLoss{effect.ActDelete, effect.LossEdits, name, "worktree", "removes a worktree with %s, which git cannot restore", func(repo *workspace.Repo) (lost []string, err error) {
			if !in.Has("-f --force") {
				return nil, nil
			}
			if !trace.Known(name) {
				return nil, errors.New("the worktree is only known when it runs")
			}
			for dir, branch := range repo.Worktrees() {
				if dir == in.Resolve(name) || strings.HasSuffix(dir, "/"+strings.TrimSuffix(name, "/")) || branch == name {
					unsaved, failure := unsavedInWorktree(in, dir)
					lost, err = append(lost, unsaved...), errors.Join(err, failure)
				}
			}
			return lost, err
		}}.weigh(in)
	}
}

func unsavedInWorktree(in *Invocation, dir string) (lost []string, err error) {
	worktree := in.Space.Repo(dir)
	if worktree == nil || worktree.Root != dir {
		return nil, nil
	}
	changes, err := worktree.Status(dir, true)
	for _, change := range changes {
		if change.Index != '!' && !in.Made(change.Path) {
			lost = append(lost, in.Space.Show(change.Path))
		}
	}
	return lost, err
}

// leavesBranch is for a tool that picks the next branch itself.
func leavesBranch(in *Invocation) {
	in.Git().Branch = in.Derived("another branch")
	gitCombines(in, effect.ActBranch, in.Operand(0))
}

// entersWorktree is for a manager that moves the shell to a worktree, whose changes the rest of the call may then discard.
func entersWorktree(in *Invocation) {
	if in.Has("-c --create") {
		in.Makes("branch", in.Operand(0))
	}
	in.Git().Undone = append(in.Git().Undone, "the files of the worktree "+in.Operand(0))
	leavesBranch(in)
}
