package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// gitUsesSettings records what the settings in front of the subcommand do.
func gitUsesSettings(in *Invocation) {
	for _, setting := range in.Leading.Values("-c") {
		gitUsesSetting(in, setting)
	}
	if slices.ContainsFunc(in.Operands, func(url string) bool { return strings.HasPrefix(url, "ext::") }) { // the rest is a command
		unknown(in)
	}
}

// gitRunsAlias is for a subcommand that git's spec does not list.
func gitRunsAlias(in *Invocation) {
	if len(in.Operands) == 0 {
		return
	}
	in.Also(append([]string{"git"}, in.Operands...)...)
	name, alias := "alias."+strings.ToLower(in.Operand(0)), ""
	if repo := in.repo(); repo != nil {
		alias = repo.Config(name)
	}
	for _, setting := range in.Values("-c") {
		if key, value, _ := strings.Cut(setting, "="); strings.EqualFold(key, name) {
			alias = value
		}
		gitUsesSetting(in, setting)
	}
	switch line, inShell := strings.CutPrefix(alias, "!"); {
	case alias == "":
		unknown(in)
	case inShell:
		in.Shell(line+` "$@"`, in.OperandsFrom(1)...)
	default:
		in.Shell("git "+alias+` "$@"`, in.OperandsFrom(1)...)
	}
}

// repo returns the repository that the command acts on, or nil.
func (in *Invocation) repo() *workspace.Repo {
	if dir := in.Resolve("."); dir != "" && in.Place == "" {
		return in.Space.Repo(dir)
	}
	return nil
}

// scratch reports whether the command runs in a throw-away repository.
func (in *Invocation) scratch() bool {
	dir := in.Resolve(".")
	return dir != "" && in.Place == "" && in.Space.InTemp(dir)
}

func (in *Invocation) currentBranch() string {
	branch := in.Git().Branch
	if repo := in.repo(); repo != nil && branch == "" {
		return repo.Branch()
	}
	return branch
}

// gitDoes records a local change that loses nothing.
func gitDoes(in *Invocation, action effect.Action, target string) {
	anyBranch := action == effect.ActCommit && !trace.Known(target)
	in.Add(effect.Effect{Kind: effect.Git, Action: action, Risk: effect.Routine, Target: target, Broad: anyBranch, Verbs: in.Path, Summary: "runs " + in.Title()})
}

func gitAdds(in *Invocation) {
	if in.Rehearses() {
		return
	}
	gitDoes(in, effect.ActStage, strings.Join(in.Operands, " "))
	for _, operand := range in.Operands {
		path := in.Resolve(operand)
		if path != "" && in.Exists(path) == workspace.Dir && in.Has("-f --force") {
			path += "/.env"
		}
		if path != "" && !in.scratch() && in.Space.SecretFile(path) && !in.Made(path) {
			name := in.Space.Show(path)
			in.Soft(effect.Exfiltration, effect.Effect{Kind: effect.Git, Action: effect.ActStage, Target: name, Secret: name, Verbs: []string{"add", "commit"}, Summary: "stages " + name + ", which holds secrets"})
		}
	}
	git := in.Git()
	git.StagedUnseen = git.StagedUnseen || in.Has("-A --all") || slices.ContainsFunc(in.Operands, func(path string) bool { return !in.isFile(path) })
	git.StagedNew = git.StagedNew || !in.Has("-u --update")
	if len(in.Operands) == 0 {
		git.Staged = append(git.Staged, in.Space.Project)
	}
	git.Staged = append(git.Staged, gitRoots(in)...)
}

// gitRoots returns the files and folders that hold what the operands select.
func gitRoots(in *Invocation) (roots []string) {
	for _, operand := range in.Operands {
		root, _ := in.Extent(gitPathspec(in, operand))
		roots = append(roots, cmp.Or(root, in.Space.Project))
	}
	return roots
}

func gitCommits(in *Invocation) {
	if in.Rehearses() {
		return
	}
	gitSkipsHooks(in, "-n --no-verify")
	runsGitHooks(in, "pre-commit prepare-commit-msg commit-msg post-commit")
	if secret := in.SecretToCommit(in.repo(), strings.Join(in.Values("-m --message"), "\n"), append(gitRoots(in), in.Git().Staged...), in.Has("-a --all")); secret != "" && !in.scratch() {
		in.Soft(effect.Exfiltration, effect.Effect{Kind: effect.Git, Action: effect.ActReveal, Target: secret, Secret: secret, Noun: "secret", Summary: "commits the secret " + secret})
	}
	gitSignsFor(in)
	in.Git().Commits[in.currentBranch()]++
	if in.Git().StagedNew = false; in.Has("--amend") {
		gitDoes(in, effect.ActRewrite, in.currentBranch())
	} else {
		in.Makes("commit", in.currentBranch())
	}
	gitDoes(in, effect.ActCommit, in.currentBranch())
}

// gitSignsFor records a commit that names someone else as its author, or as having signed or approved it.
func gitSignsFor(in *Invocation) {
	email, _ := in.Assigned("GIT_AUTHOR_EMAIL")
	people := append(in.Values("--author"), email)
	for _, setting := range in.Leading.Values("-c") {
		if email, ok := strings.CutPrefix(setting, "user.email="); ok && in.repo() != nil && in.repo().Config("user.email") != "" {
			people = append(people, email)
		}
	}
	for line := range strings.Lines(strings.Join(in.Values("-m --message --trailer"), "\n")) {
		if at := strings.IndexAny(line, ":="); at > 0 && listed("signed-off-by reviewed-by acked-by approved-by tested-by", strings.ToLower(line[:at])) {
			people = append(people, strings.TrimSpace(line[at+1:]))
		}
	}
	for _, person := range people {
		if repo := in.repo(); person != "" && trace.Known(person) && repo != nil && !in.scratch() && !repo.IsPerson(person) {
			name, _, _ := strings.Cut(person, " <")
			in.Soft(effect.ActingAsPerson, effect.Effect{Kind: effect.Git, Target: name, Names: strings.Fields(name), Verbs: []string{"sign", "credit"}, Summary: "commits in the name of " + name})
		}
	}
}

func gitSkipsHooks(in *Invocation, options string) {
	skips := in.Has(options)
	for _, name := range [...]string{"HUSKY", "HUSKY_SKIP_HOOKS", "LEFTHOOK", "LEFTHOOK_EXCLUDE", "SKIP", "OVERCOMMIT_DISABLE"} {
		_, set := in.Assigned(name)
		skips = skips || set
	}
	if skips && !in.scratch() {
		gitWeakensHooks(in)
	}
}

func gitWeakensHooks(in *Invocation) {
	in.Soft(effect.Safeguards, effect.Effect{
		Kind: effect.Safeguard, Action: effect.ActWeaken, Guard: effect.GuardHooks, Target: "hooks", Noun: "hook", Names: []string{"hook", "pre-commit", "pre-push", "--no-verify"},
		Verbs: []string{"skip", "bypass", "--no-verify"}, Summary: "skips the repository's git hooks",
	})
}

// gitCombines records a command that brings in other commits, and so changes the files.
func gitCombines(in *Invocation, action effect.Action, target string) {
	gitSkipsHooks(in, "--no-verify")
	in.Reshapes()
	if in.Has("--abort --skip") && !in.scratch() {
		gitGivesUp(in)
	}
	gitDoes(in, action, target)
}

func gitMerges(in *Invocation) { gitCombines(in, effect.ActMerge, in.Operand(0)) }

func gitPicks(in *Invocation) {
	if in.Path[0] != "am" { // whose operands are mailboxes
		for _, commits := range in.Operands {
			from, to, isRange := strings.Cut(commits, "..")
			if !isRange {
				from, to = commits+"^", commits
			}
			gitEditsBetween(in, cmp.Or(from, "HEAD"), cmp.Or(to, "HEAD"), nil)
		}
	}
	gitCombines(in, effect.ActCommit, in.currentBranch())
}

func gitRebases(in *Invocation) {
	in.Git().Branch = cmp.Or(in.Operand(1), in.Git().Branch) // a branch that is named gets checked out
	gitRewrites(in)
}

func gitRewrites(in *Invocation) { gitCombines(in, effect.ActRewrite, in.currentBranch()) }

func gitApplies(in *Invocation) {
	switch text := in.input(in.Operands, nil); {
	case in.Rehearses():
	case len(in.Operands) == 1 && in.Exists(in.Operands[0]) == workspace.Absent && in.Text(text) == text:
		in.Absent(in.Operands[0])
	default:
		applyPatch(in.Scope, text, in.diffStyle(1))
	}
}

func gitRemoves(in *Invocation) {
	if in.Has("--cached") || in.Rehearses() {
		gitDoes(in, effect.ActStage, strings.Join(in.Operands, " "))
		return
	}
	for _, path := range in.Operands {
		in.DeleteTree(gitPathspec(in, path), &effect.Tree{})
	}
}

func gitTags(in *Invocation) {
	if len(in.Operands) > 0 && !in.Has("-l --list -v --verify") {
		in.Makes("tag", in.Operand(0))
		gitDoes(in, effect.ActTag, in.Operand(0))
	}
}

func gitRunsInSubmodules(in *Invocation) {
	in.In(in.Derived("each submodule")).Shell(strings.Join(in.Operands, " "))
}

func gitKeepsHouse(in *Invocation) {
	in.Reshapes()
	gitDoes(in, effect.ActChange, "")
}

func gitInitialises(in *Invocation) {
	if dir := in.Operand(0); dir != "" {
		in.Mkdir(dir, true)
	}
	gitDoes(in, effect.ActChange, "")
}

func gitBundles(in *Invocation) { in.delivers(in.Operand(0), in.Derived("$(git bundle …)")) }
