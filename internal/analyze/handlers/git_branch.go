package handlers

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// gitChecksOut tells the checkout that restores files from the one that switches branches.
func gitChecksOut(in *Invocation) {
	paths := in.AfterDashes()
	if in.Trailing == 0 && len(in.Operands) > 0 {
		if paths = in.Operands; !gitNamesFiles(in, paths[0]) {
			paths = paths[1:]
		}
	}
	if len(paths) == 0 && !in.Has("-p --patch") || in.Has("-b -B --orphan") {
		gitSwitches(in)
		return
	}
	if len(paths) < len(in.Operands) {
		gitTakesFiles(in, in.Operands[0], paths)
	}
	gitDiscards(in, paths)
}

func gitSwitches(in *Invocation) {
	created := in.Value("-b -B -c -C --create --force-create --orphan")
	branch, creates := cmp.Or(created, in.Operand(0)), created != ""
	if _, local, remote := strings.Cut(branch, "/"); remote && !creates && in.Has("-t --track") {
		branch = local
	}
	if in.Has("-f --force --discard-changes") {
		gitDiscards(in, nil)
	}
	if in.Value("-B -C --force-create") != "" {
		gitOrphans(in, effect.ActDiscard, branch, cmp.Or(in.Operand(0), "HEAD"), 0)
	} else if creates {
		in.Makes("branch", branch)
	}
	if !creates || len(in.Operands) > 0 {
		in.Reshapes()
	}
	if in.Git().Branch = branch; branch == "-" {
		in.Git().Branch = in.Derived("the previous branch")
	}
	gitDoes(in, effect.ActBranch, branch)
}

// gitNamesFiles reports whether checkout's first operand may be a path rather than a branch.
func gitNamesFiles(in *Invocation, operand string) bool {
	if h, ok := in.Sole(operand); ok {
		return !h.Number
	}
	entry := in.Space.Stat(in.Resolve(operand))
	return strings.ContainsAny(operand, "*:") || entry != workspace.Absent && (entry != workspace.Unseen || strings.Contains(operand, "."))
}

func gitBranches(in *Invocation) {
	force := in.Has("-f --force")
	switch {
	case in.Has("--show-current") && in.currentBranch() != "":
		in.Outputs(in.currentBranch() + "\n")
	case in.Has("-D") || in.Has("-d --delete") && force:
		for _, branch := range in.Operands {
			if in.Has("-r --remotes") || in.Owns("branch", branch) {
				gitDoes(in, effect.ActDelete, branch)
			} else {
				gitOrphans(in, effect.ActDelete, branch, "", 0)
			}
			in.Git().Deleted = append(in.Git().Deleted, branch)
		}
	case in.Has("-d --delete"): // git refuses to lose commits
		gitDoes(in, effect.ActDelete, strings.Join(in.Operands, " "))
	case in.Has("-m -M --move -c -C --copy"):
		from, to := in.currentBranch(), in.Operand(0)
		if len(in.Operands) > 1 {
			from, to = to, in.Operand(1)
		}
		if (force || in.Has("-M -C")) && to != from {
			gitOrphans(in, effect.ActDelete, to, "", 0)
		}
		if from == in.currentBranch() && in.Has("-m -M --move") {
			in.Git().Branch = to
		}
		gitDoes(in, effect.ActBranch, to)
	case in.Has("-u --set-upstream-to --unset-upstream --edit-description"): // the branch is there already
		gitDoes(in, effect.ActChange, in.Operand(0))
	case len(in.Operands) == 0 || in.Has("-l --list -a --all -r --remotes --merged --no-merged --contains --no-contains --points-at"):
	case force:
		gitOrphans(in, effect.ActDiscard, in.Operand(0), cmp.Or(in.Operand(1), "HEAD"), 0)
	default:
		in.Makes("branch", in.Operand(0))
		gitDoes(in, effect.ActBranch, in.Operand(0))
	}
}
