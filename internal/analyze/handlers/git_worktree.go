package handlers

import (
	"cmp"
	"errors"
	"path/filepath"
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
		in.Makes("worktree", dir)
	}
	in.Reshapes()
	gitDoes(in, effect.ActBranch, in.Operand(0))
}

// gitRemovesWorktree weighs the removal of worktrees, each named by its path, by the end of that or by its branch.
// Without force, git and the managers built on it keep one that has changes.
func gitRemovesWorktree(in *Invocation) {
	for _, name := range orHere(in.Operands) {
		gitLoss{effect.ActDelete, effect.LossEdits, name, "worktree", "removes a worktree with %s, which git cannot restore", func(repo *workspace.Repo) ([]string, error) {
			found := !in.Has("-f --force") || !trace.Known(name) || name == "@" || in.Touched(in.Resolve(name)) || in.Owns("worktree", in.Resolve(name))
			lost, err := in.UnsavedInWorktrees(repo, func(dir, branch string) bool {
				named := workspace.Same(dir, in.Resolve(name)) || strings.HasSuffix(filepath.ToSlash(dir), "/"+strings.TrimSuffix(name, "/")) || branch == name
				if named {
					found = true
					in.ThroughJunctions(dir, nil)
				}
				return in.Has("-f --force") && (named || !trace.Known(name) || name == "@")
			})
			if !found {
				err = errors.New("the gate cannot find the worktree")
			}
			return lost, err
		}}.weigh(in)
	}
}

// leavesBranch is for a tool that picks the next branch itself.
func leavesBranch(in *Invocation) {
	in.Git().Branch = in.Derived("another branch")
	gitCombines(in, effect.ActBranch, in.Operand(0))
}

// commitsOnNewBranch is for a tool that makes a branch for each commit.
func commitsOnNewBranch(in *Invocation) {
	leavesBranch(in)
	gitDoes(in, effect.ActCommit, in.Operand(0))
}

// entersWorktree is for a manager that moves the shell to a worktree, whose changes the rest of the call may then discard.
func entersWorktree(in *Invocation) {
	if in.Has("-c --create") {
		in.Makes("branch", in.Operand(0))
	}
	in.Git().Undone = append(in.Git().Undone, "the files of the worktree "+in.Operand(0))
	leavesBranch(in)
}
