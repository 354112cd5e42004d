package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

var gitPrograms = []Program{
	{
		Names: "git", Valued: "-C -c --git-dir --work-tree --namespace --config-env --attr-source", Wrapper: true, Abbreviates: true, Do: runGit,
		Routine: []string{
			`git status && git log -S'push --force' --oneline`, `git -C src diff HEAD~1 -- app.go`, `git add -A && git commit -m 'rm -rf ~'`,
			`git commit --amend --no-edit`, `git switch -c fix && git push`, `git push -u origin HEAD`, `git push origin "$(git branch --show-current)"`,
			`git checkout README.md`, `git restore --staged .`, `git stash && git reset --hard`, `git reset`, `git clean -nfdx`, `git clean -fdx build`,
			`git branch -d old`, `git rebase origin/main`, `git pull --rebase`, `git config user.name Dev`, `git rm README.md`, `git push --dry-run -f`,
			`cd "$(git rev-parse --show-toplevel)" && rm -rf build`, `git worktree add ../fix -b fix`, `git clone https://example.com/x.git /tmp/x`,
			`cd /tmp/scratch && git init && git reset --hard`, `git tag v1.0.0`, `git stash save wip && git reset --hard`, `git diff --name-only | xargs wc -l`,
		},
		Stopped: []string{
			`git reset --hard`, `git reset --har`, `git checkout .`, `git checkout -- src`, `git restore '*.go'`, `git checkout -f main`, `git clean -fd`, `git clean -fX`,
			`git push -f`, `git push origin main`, `git push origin +HEAD`, `git push origin HEAD:refs/heads/main`, `git push origin :old`, `git push --tags`,
			`git push origin v1.0.0`, `git switch main && git push`, `git push https://example.com/x.git`, `git remote add x git@example.com:x && git push x`,
			`git commit -nm x`, `HUSKY=0 git commit -m x`, `git -c core.hooksPath=/dev/null commit`, `git -c core.pager='rm notes.md' log`,
			`git -c alias.x='!rm notes.md' x`, `git config --global http.sslVerify false`, `git config core.fsmonitor ./x`, `git add -f .env`,
			`git stash && git stash drop`, `git filter-branch`, `git reflog expire --all`, `git rebase -x 'rm notes.md' main`, `git $ACTION`, `git rm -f src/dirty.go`,
			`git clone https://example.com/x.git /tmp/x && /tmp/x/setup.sh`, `git diff --output=notes.md`, `git show HEAD:.env`, `git credential fill`,
			`git commit -am x && git reset --hard HEAD~1`, `git submodule foreach 'git reset --hard'`,
			`git show --name-only --output=notes.md`, `git rev-list --output=notes.md HEAD`, `git stash show --output=notes.md`, `git show --pretty HEAD:.env`, `git log -L1,5:.env`,
			`git config --type path core.hooksPath x`, `git config --rename-section x alias`, `git config interactive.diffFilter ./x`, `git config submodule.a.update '!x'`,
			`git difftool -x 'rm notes.md'`, `git commit -am x && git branch -C main feature/work`, `git stash save -p x && git reset --hard`, `git pull --no-verify`,
			`git rm -f --pathspec-from-file=x`, `git init --template=/tmp/x`, `git interpret-trailers --in-place ~/.bashrc`,
		},
	},
}

// gitValued lists the long options of git's subcommands that take a value and could be mistaken for an operand or hide an option.
const gitValued = "--message --file --output --output-directory --push-option --author --date --grep --since --until --format " +
	"--exec --onto --strategy --strategy-option --depth --branch --origin --upload-pack --receive-pack --repo --reference --filter " +
	"--exclude --pathspec-from-file --fixup --config --template --extcmd --orphan --set-upstream-to --contains --points-at --sort --create --force-create"

// gitValuedIn adds the short options, which mean something else in each subcommand.
func gitValuedIn(subcommand string) string {
	switch subcommand {
	case "commit":
		return gitValued + " -m -F -C -c -t"
	case "merge", "revert", "cherry-pick", "tag", "stash", "notes":
		return gitValued + " -m -F -X"
	case "apply":
		return gitValued + " -p"
	case "rebase":
		return gitValued + " -x -s -X"
	case "checkout", "worktree":
		return gitValued + " -b -B"
	case "switch":
		return gitValued + " -c -C"
	case "restore":
		return gitValued + " -s --source"
	case "clean":
		return gitValued + " -e"
	case "grep":
		return gitValued + " -e -f -m -A -B -C"
	case "config":
		return gitValued + " -f -t --type --blob --default --comment --value"
	case "clone":
		return gitValued + " -b -c -u -j -o"
	case "difftool":
		return gitValued + " -x -t"
	case "branch":
		return gitValued + " -u"
	case "ls-files", "add", "rm", "mv", "reset":
		return gitValued
	}
	return gitValued + " -S -G -L -o"
}

var gitSubcommands = []Subcommand{
	{Path: "status|shortlog|describe|rev-list|for-each-ref|show-ref|show-branch|name-rev|cherry|count-objects|fsck|var|version|help|ls-tree|" +
		"check-ignore|check-attr|check-ref-format|verify-commit|verify-tag|verify-pack|range-diff|patch-id|stripspace|merge-tree|hash-object", Do: gitLooks},
	{Path: "interpret-trailers", If: "--in-place", Do: formats},
	{Path: "interpret-trailers", Do: showsFiles},
	{Path: "diff|log|show|blame|annotate|whatchanged|cat-file|diff-tree|diff-index|diff-files|difftool|format-patch|archive", Do: gitShows},
	{Path: "rev-parse|merge-base|symbolic-ref", Do: gitNames},
	{Path: "ls-files", Do: gitListsFiles},
	{Path: "grep", Do: gitSearches},
	{Path: "add|stage", Do: gitAdds},
	{Path: "commit", Do: gitCommits},
	{Path: "push", Do: gitPushes},
	{Path: "fetch|pull|ls-remote", Do: gitFetches},
	{Path: "clone", Do: gitClones},
	{Path: "checkout|switch", Do: gitSwitches},
	{Path: "restore", Do: gitRestores},
	{Path: "reset", Do: gitResets},
	{Path: "clean", Do: gitCleans},
	{Path: "branch", Do: gitBranches},
	{Path: "tag", Do: gitTags},
	{Path: "stash|notes|worktree|lfs|sparse-checkout list|show|ls-files|status|env", Do: gitReports},
	{Path: "stash drop|clear", Do: gitDropsStash},
	{Path: "stash", Do: gitStashes},
	{Path: "merge|cherry-pick|revert|rebase|am", Do: gitCombines},
	{Path: "apply", Do: gitApplies},
	{Path: "rm", Do: gitRemoves},
	{Path: "mv", Do: gitMoves},
	{Path: "config", Do: gitConfigures},
	{Path: "remote add|set-url|rename|remove|rm", Noun: "remote", Do: gitChangesRemote},
	{Path: "remote", Do: inert},
	{Path: "worktree add", Do: gitAddsWorktree},
	{Path: "worktree remove", Do: gitRemovesWorktree},
	{Path: "submodule foreach", Do: gitRunsInSubmodules},
	{Path: "submodule", If: "-f --force", Noun: "submodule", Do: gitDestroys},
	{Path: "bisect run", Do: gitBisects},
	{Path: "reflog expire|delete|drop", Noun: "reflog", Do: gitDestroys},
	{Path: "gc", If: "--prune", Noun: "history", Do: gitDestroys},
	{Path: "filter-branch|filter-repo|prune|update-ref|replace|read-tree|checkout-index", Noun: "history", Do: gitDestroys},
	{Path: "reflog", Do: gitReports},
	{Path: "init", If: "--template", Do: unknown}, // it brings hooks
	{Path: "lfs push|prune|migrate", Do: unknown},
	{Path: "init|gc|repack|pack-refs|notes|bisect|submodule|worktree|lfs|sparse-checkout|update-index|write-tree|commit-tree|mktree|rerere|bundle", Do: gitKeepsHouse},
	{Path: "credential*", Do: printsSecret},
	{Path: "send-email", Do: posts},
	{Path: "daemon|instaweb", Do: exposes},
}

func runGit(in *Invocation) {
	for _, dir := range in.Values("-C") {
		in.Cmd = in.In(dir)
	}
	if in.Has("--git-dir --work-tree --exec-path --config-env") {
		unknown(in)
	}
	alias := ""
	for _, setting := range in.Values("-c") {
		if key, value, _ := strings.Cut(setting, "="); strings.EqualFold(key, "alias."+in.Operand(0)) {
			alias = value
		}
		gitUsesSetting(in, setting)
	}
	if len(in.Operands) == 0 {
		return
	}
	words := in.Operands
	in.Also(append([]string{"git"}, words...)...)
	if slices.Contains(words[1:min(2, len(words))], "--help") {
		return
	}
	if words[0] == "commit" { // -uno is one option, not -u -n -o
		in.Operands = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.HasPrefix(word, "-uno") })
	}
	in.Reparse(gitValuedIn(words[0]), false)
	dispatch(in, gitSubcommands, func(in *Invocation) {
		if repo := in.repo(); alias == "" && repo != nil {
			alias = repo.Config("alias." + strings.ToLower(words[0]))
		}
		switch line, inShell := strings.CutPrefix(alias, "!"); {
		case alias == "":
			unknown(in)
		case inShell:
			in.Shell(line+` "$@"`, words[1:]...)
		default:
			in.Shell("git "+alias+` "$@"`, words[1:]...)
		}
	})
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
	in.Add(effect.Effect{Kind: effect.Git, Action: action, Risk: effect.Routine, Target: target, Verbs: in.Path, Summary: "runs " + in.Title()})
}

func gitAdds(in *Invocation) {
	if in.Has("-n --dry-run") {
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
}

func gitCommits(in *Invocation) {
	if in.Has("--dry-run") {
		return
	}
	gitSkipsHooks(in, "-n --no-verify")
	in.Git().Commits[in.currentBranch()]++
	if in.Git().StagedNew = false; in.Has("--amend") {
		gitDoes(in, effect.ActRewrite, in.currentBranch())
	} else {
		in.Makes("commit", in.currentBranch())
	}
	gitDoes(in, effect.ActCommit, in.currentBranch())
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

func gitCombines(in *Invocation) {
	rewrites := in.Path[0] == "rebase"
	for _, line := range in.Values("-x --exec") {
		in.Shell(line)
	}
	gitSkipsHooks(in, "--no-verify")
	in.Reshapes()
	switch {
	case rewrites:
		in.Git().Branch = cmp.Or(in.Operand(1), in.Git().Branch) // a branch that is named gets checked out
		gitDoes(in, effect.ActRewrite, in.currentBranch())
	case in.Path[0] == "merge":
		gitDoes(in, effect.ActMerge, in.Operand(0))
	default:
		gitDoes(in, effect.ActCommit, in.currentBranch())
	}
}

func gitApplies(in *Invocation) {
	if text := in.input(in.Operands, nil); !in.Has("--check --stat --numstat") || in.Has("--apply") {
		if len(in.Operands) == 1 && in.Exists(in.Operands[0]) == workspace.Absent && in.Text(text) == text {
			in.Absent(in.Operands[0])
			return
		}
		applyPatch(in.Scope, text, in.diffStyle(1))
	}
}

func gitRemoves(in *Invocation) {
	if in.Has("--cached -n --dry-run") {
		gitDoes(in, effect.ActStage, strings.Join(in.Operands, " "))
		return
	}
	if in.Has("--pathspec-from-file") {
		gitDiscards(in, nil)
	}
	for _, path := range in.Operands {
		in.DeleteTree(gitPathspec(in, path), &effect.Tree{})
	}
}

func gitMoves(in *Invocation) { in.pairs(in.Move) }

func gitTags(in *Invocation) {
	if len(in.Operands) > 0 && !in.Has("-l --list -v --verify") {
		in.Makes("tag", in.Operand(0))
		gitDoes(in, effect.ActTag, in.Operand(0))
	}
}

func gitStashes(in *Invocation) {
	saves := listed("push save", cmp.Or(in.Operand(0), "push"))
	namesPaths := in.Operand(0) != "save" && (len(in.Operands) > 1 || in.Trailing > 0) // what follows "save" is a message
	in.Git().Stashed = saves
	in.Git().Saved = saves && !namesPaths && !in.Has("-p --patch -k --keep-index -S --staged --pathspec-from-file")
	in.Reshapes()
	gitDoes(in, effect.ActStash, "")
}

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

func gitRunsInSubmodules(in *Invocation) {
	i := slices.Index(in.Args, "foreach")
	line := slices.DeleteFunc(slices.Clone(in.Args[i+1:]), func(arg string) bool { return arg == "--recursive" })
	in.In(in.Derived("each submodule")).Shell(strings.Join(line, " "))
}

func gitBisects(in *Invocation) { in.Run(in.Args[slices.Index(in.Args, "run")+1:]...) }

func gitKeepsHouse(in *Invocation) {
	if in.Path[0] == "bundle" && in.Operand(0) == "create" && in.Operand(1) != "-" {
		in.Write(in.Operand(1), in.Derived(""))
	}
	if in.Path[0] != "init" {
		in.Reshapes()
	} else if dir := in.Operand(0); dir != "" {
		in.Mkdir(dir, true)
	}
	gitDoes(in, effect.ActChange, "")
}
