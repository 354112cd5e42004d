package handlers

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// The stash is shared by every worktree of a repository, and so by every agent that works there.
// The session follows its own entries by these marks.
const (
	stashMade    = "stash:" // and then its message
	stashApplied = "applied:stash"
	stashGone    = "dropped:stash"
)

func gitStashes(in *Invocation) {
	if words := in.BeforeDashes(); len(in.Path) == 1 && len(words) > 0 {
		in.unclaimed(words[0])
	}
	gitStashesPaths(in, in.Value("-m --message"), in.Operands)
}

func gitSavesStash(in *Invocation) { gitStashesPaths(in, strings.Join(in.Operands, " "), nil) }

// gitStashesPaths records an edit to each file whose changes leave the disk, so that limits and rules bind.
func gitStashesPaths(in *Invocation, message string, paths []string) {
	changed := slices.ContainsFunc(in.Effects, func(e effect.Effect) bool { return e.Kind != effect.Read && e.Kind != effect.Fetch })
	if repo := in.repo(); repo == nil || in.Recalled {
		changed = true
	} else {
		changes, err := repo.Status(repo.Root, in.Has("-u --include-untracked -a --all"))
		for _, change := range changes {
			holds := func(path string) bool {
				return workspace.Within(change.Path, cmp.Or(in.Resolve(gitPathspec(in, path)), repo.Root))
			}
			if change.Index != '!' && (len(paths) == 0 || slices.ContainsFunc(paths, holds)) {
				in.Routine(effect.Write, effect.ActStash, change.Path)
				changed = true
			}
		}
		changed = changed || err != nil
	}
	if in.Git().Stashed = changed; changed { // otherwise git makes no entry, and the next pop takes an older one
		in.Mark(effect.Made, stashMade+trace.KnownPrefix(message), "")
	}
	in.Git().Saved = len(paths) == 0 && !in.Has("-p --patch -k --keep-index -S --staged")
	in.Reshapes()
	gitDoes(in, effect.ActStash, "")
}

func gitAppliesStash(in *Invocation) {
	in.Git().Stashed, in.Git().Saved = in.Git().Stashed && in.Path[1] == "apply", false
	if stashPosition(in) == 0 {
		in.Mark(effect.Made, stashApplied, "")
	}
	in.Reshapes()
	gitDoes(in, effect.ActStash, "")
}

// gitPopsStash stops a pop that takes someone else's entry off the stash.
func gitPopsStash(in *Invocation) {
	gitLoss{effect.ActStash, effect.LossStash, "", "stash", "takes %s, which this session did not make", func(repo *workspace.Repo) ([]string, error) {
		stashes, err := chosenStashes(in, repo)
		if own, _ := ownsStash(in, repo, stashes); own || in.Git().Stashed && stashPosition(in) == 0 {
			return nil, err
		}
		return stashes, err
	}}.weigh(in)
	gitAppliesStash(in)
	in.Mark(effect.Made, stashGone, "")
}

// gitDropsStash lets the session drop an entry of its own that it has put back.
func gitDropsStash(in *Invocation) {
	gitLoss{effect.ActDiscard, effect.LossStash, in.Operand(0), "stash", "drops %s", func(repo *workspace.Repo) ([]string, error) {
		stashes, err := chosenStashes(in, repo)
		if own, applied := ownsStash(in, repo, stashes); own && applied && stashPosition(in) == 0 {
			return nil, err
		}
		if len(stashes) == 0 && in.Path[1] != "clear" && !slices.ContainsFunc(in.PastMarks(), func(m effect.Mark) bool { return strings.HasPrefix(m.Thing, stashMade) }) {
			err = errors.New("the gate cannot find the stash")
		}
		return stashes, err
	}}.weigh(in)
	in.Mark(effect.Made, stashGone, "")
}

// stashPosition returns the n of the stash@{n} that is meant, or -1 if it may be any.
func stashPosition(in *Invocation) int {
	name := in.Operand(0)
	if in.Path[1] == "branch" {
		name = in.Operand(1)
	}
	n, err := strconv.Atoi(cmp.Or(strings.TrimSuffix(strings.TrimPrefix(name, "stash@{"), "}"), "0"))
	if err != nil || n < 0 || in.Path[1] == "clear" {
		return -1
	}
	return n
}

// chosenStashes describes the entries that the command may act on.
func chosenStashes(in *Invocation, repo *workspace.Repo) ([]string, error) {
	stashes, err := repo.Lines("stash", "list", `--format=the stash "%gs"`)
	if in.Git().Stashed {
		stashes = append([]string{"the changes that it has just stashed"}, stashes...)
	}
	if n := stashPosition(in); n >= 0 {
		stashes = stashes[min(n, len(stashes)):min(n+1, len(stashes))]
	}
	return stashes, err
}

// ownsStash reports whether the one chosen entry is the session's latest, and whether an earlier call applied it.
func ownsStash(in *Invocation, repo *workspace.Repo, chosen []string) (own, applied bool) {
	var messages []string
	for i, mark := range slices.Concat(in.PastMarks(), in.Marks) {
		if message, made := strings.CutPrefix(mark.Thing, stashMade); made {
			messages, applied = append(messages, message), false
		} else if mark.Thing == stashGone {
			messages, applied = messages[:max(len(messages)-1, 0)], false
		} else if mark.Thing == stashApplied && i < len(in.PastMarks()) {
			applied = true
		}
	}
	if len(messages) == 0 || len(chosen) != 1 {
		return false, false
	}
	title, message, _ := strings.Cut(chosen[0], ": ") // "On BRANCH: MESSAGE", or "WIP on BRANCH: COMMIT"
	for dir, branch := range repo.Worktrees() {
		if dir != repo.Root && strings.HasSuffix(title, " "+branch) {
			return false, false
		}
	}
	if latest := messages[len(messages)-1]; latest != "" {
		return strings.HasPrefix(message, latest), applied
	}
	return strings.Contains(title, "WIP on "), applied
}
