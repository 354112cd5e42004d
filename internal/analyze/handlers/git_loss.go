package handlers

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/workspace"
)

// mostNamed is how many of the lost things a summary names.
const mostNamed = 6

// gitLoss describes what a git command may destroy.
type gitLoss struct {
	action       effect.Action
	sort         effect.Loss
	target, noun string
	// summary has "%s" where the lost things are named.
	summary string
	find    func(*workspace.Repo) ([]string, error)
}

// weigh records the command: routine if nothing would be lost, and a block that names what would be.
func (loss gitLoss) weigh(in *Invocation) {
	e := effect.Effect{Kind: effect.Git, Action: loss.action, Risk: effect.Routine, Target: loss.target, Loss: loss.sort, Noun: loss.noun, Summary: "runs " + in.Title()}
	e.Verbs = slices.Concat(in.Path, strings.Fields(in.Spec().Verbs))
	var err error
	switch repo := in.repo(); {
	case in.scratch():
	case in.Recalled:
		e.Risk = effect.Unknown
	case repo != nil:
		if e.Lost, err = loss.find(repo); loss.action == effect.ActDiscard {
			e.Lost = append(e.Lost, in.Git().Undone...)
		}
	case in.Exists(".") != workspace.Dir:
		err = errors.New("the gate cannot see the repository")
	}
	if err != nil {
		e.Risk, e.Category, e.Irreversible = effect.Unknown, effect.DataLoss, true
		e.Summary += ", which can destroy work, and " + err.Error()
	} else if len(e.Lost) > 0 {
		e.Risk, e.Category, e.Irreversible = effect.Soft, effect.DataLoss, true
		e.Summary = strings.Replace(loss.summary, "%s", display.List(e.Lost, mostNamed), 1)
	}
	e.Doubtful = loss.action == effect.ActDiscard && loss.sort == effect.LossCommits && !in.scratch()
	in.Add(e)
}

// gitPathspec returns a path for a pathspec, in which git itself expands wildcards at any depth.
func gitPathspec(in *Invocation, spec string) string {
	if strings.HasPrefix(spec, ":") {
		if repo := in.repo(); repo != nil {
			return repo.Root
		}
	}
	if strings.ContainsAny(spec, "*?[") {
		return in.Listing(spec, ".", &effect.Tree{Include: []string{filepath.Base(spec)}})
	}
	return spec
}

// gitDiscards records that uncommitted changes to the paths, or to every file, are thrown away.
func gitDiscards(in *Invocation, specs []string) {
	everything := len(specs) == 0
	if everything {
		specs = []string{":/"}
	}
	for _, spec := range specs {
		path, target := gitPathspec(in, spec), strings.Trim(spec, ":/.")
		if in.isFile(path) {
			in.Touch(path)
			target = spec
		} else if in.Exists(path) == workspace.Dir && target != "" {
			in.Touch(path) // for the rules that guard the folder
		}
		gitLoss{effect.ActDiscard, effect.LossEdits, target, "changes", "discards the uncommitted changes to %s", func(repo *workspace.Repo) (lost []string, err error) {
			root, tree := in.Extent(path)
			if !workspace.Within(root, repo.Root) {
				root, tree = repo.Root, nil
			}
			if in.Git().Saved {
				return nil, nil
			}
			changes, err := repo.Status(root, everything && in.Git().StagedNew)
			for _, change := range changes {
				holdsWork := change.Worktree != 'D' && change.Index != 'D' && change.Index != '!'
				if holdsWork && workspace.Selects(tree, root, change.Path) && !in.OnlyOwnChanges(repo, change.Path) {
					lost = append(lost, in.Space.Show(change.Path))
				}
			}
			return lost, err
		}}.weigh(in)
	}
	in.Reshapes()
}

// gitOrphans records that a branch is deleted, or moved to a commit that may not have all of its own.
// Up to forgiven commits may go without a question.
func gitOrphans(in *Invocation, action effect.Action, branch, movedTo string, forgiven int) {
	gitLoss{action, effect.LossCommits, branch, "branch", "drops %s", func(repo *workspace.Repo) ([]string, error) {
		if !trace.Known(branch) {
			return nil, errors.New("the branch is only known when it runs")
		}
		return orphans(in, repo, branch, movedTo, forgiven), nil
	}}.weigh(in)
}

// gitUncommits records a soft reset, which leaves the work of its commits staged. Only what discards the files then loses it.
func gitUncommits(in *Invocation, branch, movedTo string) {
	gitLoss{action: effect.ActRewrite, target: branch, noun: "branch", find: func(repo *workspace.Repo) ([]string, error) {
		in.Git().Undone = append(in.Git().Undone, orphans(in, repo, branch, movedTo, ownCommits(in, branch))...)
		return nil, nil
	}}.weigh(in)
}

// orphans describes the commits that only a branch has, if they are more than the forgiven number.
func orphans(in *Invocation, repo *workspace.Repo, branch, movedTo string, forgiven int) []string {
	count := repo.Unshared(branch, movedTo, in.Git().Deleted...) + in.Git().Commits[branch]
	if count <= forgiven {
		return nil
	}
	commits := strconv.Itoa(count) + " unpushed commits"
	if count == 1 {
		commits = "an unpushed commit"
	}
	return []string{commits + " of " + cmp.Or(branch, "HEAD")}
}

// ownCommits counts the commits that the session made on a branch.
func ownCommits(in *Invocation, branch string) (count int) {
	for _, mark := range slices.Concat(in.PastMarks(), in.Marks) {
		if mark.Thing == "commit:"+branch {
			count++
		}
	}
	return count
}

func gitResets(in *Invocation) {
	revision, hard := "", in.Has("--hard")
	if before := in.BeforeDashes(); len(in.Operands) == 1 && len(before) == 1 && before[0] != "HEAD" {
		if entry := in.Exists(before[0]); hard || entry != workspace.File && entry != workspace.Dir {
			revision = before[0]
		}
	}
	if !in.scratch() && in.unresolved() {
		return
	}
	if hard || in.Has("--keep --merge") {
		gitTakesFiles(in, revision, nil)
	}
	if hard {
		gitDiscards(in, nil)
	}
	branch := in.currentBranch()
	switch {
	case revision != "" && (hard || in.Has("--keep --merge")):
		gitOrphans(in, effect.ActDiscard, branch, revision, 0)
	case revision != "" && in.Has("--soft"):
		gitUncommits(in, branch, revision)
	case revision != "": // the files keep the work, but the next commit may leave it out
		gitOrphans(in, effect.ActRewrite, branch, revision, ownCommits(in, branch))
	case !hard:
		gitDoes(in, effect.ActStage, "")
	}
}

func gitRestores(in *Invocation) {
	if in.Has("-S --staged") && !in.Has("-W --worktree") {
		gitDoes(in, effect.ActStage, strings.Join(in.Operands, " "))
		return
	}
	gitTakesFiles(in, in.Value("-s --source"), in.Operands)
	gitDiscards(in, in.Operands)
}

// gitTakesFiles records an edit to each file that a revision holds in another form, so that limits and rules bind.
func gitTakesFiles(in *Invocation, revision string, specs []string) {
	if revision != "" && revision != "HEAD" {
		gitEditsBetween(in, "HEAD", revision, specs)
	}
}

// gitEditsBetween records an edit to each file, among the paths if any are given, that differs between two revisions.
func gitEditsBetween(in *Invocation, from, to string, specs []string) {
	repo := in.repo()
	if repo == nil || in.Recalled {
		return
	}
	if len(specs) == 0 {
		specs = []string{":/"}
	}
	differing, err := repo.Lines("diff-tree", "-r", "-z", "--name-only", "--end-of-options", from, to, "--")
	for _, spec := range specs {
		root, tree := in.Extent(gitPathspec(in, spec))
		root = cmp.Or(root, repo.Root)
		if err != nil { // any of the files may differ
			unknown := *cmp.Or(tree, &effect.Tree{})
			unknown.SkipIgnored, unknown.Exclude = true, []string{".git"}
			in.Add(effect.Effect{Kind: effect.Write, Action: effect.ActEdit, Risk: effect.Routine, Target: root, Tree: &unknown})
		}
		for _, name := range differing {
			if file := filepath.Join(repo.Root, name); workspace.Within(file, root) && workspace.Selects(tree, root, file) {
				in.Routine(effect.Write, effect.ActEdit, file)
			}
		}
	}
}

func gitCleans(in *Invocation) {
	if in.Rehearses() || !in.scratch() && in.unresolved() {
		return
	}
	loss := gitLoss{action: effect.ActDiscard, target: strings.Join(in.Operands, " "), noun: "untracked files", summary: "deletes %s, which git cannot restore"}
	if loss.sort = effect.LossUntracked; in.Has("-x -X") {
		loss.sort = effect.LossIgnored
	}
	loss.find = func(repo *workspace.Repo) (lost []string, err error) {
		args := []string{"-c", "core.quotePath=false", "clean", "-n"}
		for _, g := range in.Given {
			if listed("-d -x -X -f --force", g.Name) {
				args = append(args, g.Name)
			}
		}
		for _, pattern := range in.Values("-e --exclude") {
			if trace.Known(pattern) {
				args = append(args, "--exclude="+pattern)
			}
		}
		args = append(args, "--")
		for _, spec := range in.Operands {
			root, _ := in.Extent(gitPathspec(in, spec))
			args = append(args, cmp.Or(root, repo.Root))
		}
		if len(in.Operands) == 0 {
			args = append(args, in.Resolve("."))
		}
		lines, err := repo.Lines(args...)
		for _, line := range lines {
			if name, ok := strings.CutPrefix(line, "Would remove "); ok {
				unsaved, unsavedErr := in.Unsaved(filepath.Join(repo.Root, name))
				if strings.HasPrefix(name, `"`) {
					unsaved = []string{name}
				}
				lost, err = append(lost, unsaved...), errors.Join(err, unsavedErr)
			}
		}
		return lost, err
	}
	loss.weigh(in)
}

// gitDestroys records a command whose loss cannot be worked out beforehand.
func gitDestroys(in *Invocation) {
	if in.scratch() {
		gitDoes(in, effect.ActRewrite, "")
		return
	}
	in.Reshapes()
	e := in.Effect(effect.ActRewrite, "")
	e.Kind, e.Irreversible, e.Summary = effect.Git, true, e.Summary+", which can destroy history or changes"
	in.Soft(effect.DataLoss, e)
}

// gitGivesUp records that the conflicts resolved so far in a rebase or a merge are thrown away. They are the
// session's only if it began that, and the person has had no turn since.
func gitGivesUp(in *Invocation) {
	begins := func(e effect.Effect) bool {
		return e.Kind == effect.Git && e.Action != effect.ActStop && anyListed(in.Path[0]+" pull", e.Verbs)
	}
	own := false
	for event := range in.PastEvents {
		began := slices.ContainsFunc(event.Effects, begins) && event.Kind == history.Call && !containsAny(string(event.Input), "--continue --abort --skip")
		own = began || own && event.Kind != history.Person
	}
	if own || slices.ContainsFunc(in.Effects, begins) {
		in.Add(effect.Effect{Kind: effect.Git, Action: effect.ActChange, Risk: effect.Routine, Doubtful: true, Summary: "gives up the " + in.Path[0]})
		return
	}
	in.Soft(effect.DataLoss, effect.Effect{
		Kind: effect.Git, Action: effect.ActStop, Target: in.Path[0], Noun: in.Path[0], Verbs: []string{"abort", "cancel", "skip"}, Irreversible: true,
		Summary: "throws away the conflicts resolved in a " + in.Path[0] + ", which may be your work",
	})
}
