package handlers

import (
	"slices"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/example"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// A branch that the session made is its own to delete, so naming one must not count as making it.
func TestOnlyANewBranchIsTheSessions(t *testing.T) {
	home := workspacetest.New(t, nil)
	for command, makes := range map[string]bool{
		`git branch old`: true,
		`git branch --set-upstream-to=origin/main old`: false,
		`git branch --unset-upstream old`:              false,
		`git branch -c old copy`:                       false,
		`git branch --no-contains old`:                 false,
	} {
		if got := slices.ContainsFunc(analyse(t, home, command).Marks, func(m effect.Mark) bool { return m.Thing == "branch:old" }); got != makes {
			t.Errorf("%s makes the branch: got %v, want %v", command, got, makes)
		}
	}
}

// step is a call that the session made, or a command of git's that someone ran for real.
type step struct{ called, git string }

func TestWhoseWorkGitWouldLose(t *testing.T) {
	const (
		asAnn    = "-c user.name=Ann -c user.email=ann@example.com "
		commit   = "commit -q --allow-empty -m one"
		publish  = "update-ref refs/remotes/origin/fix HEAD"
		rewrite  = "commit -q --amend --allow-empty -m two"
		lease    = "git push --force-with-lease origin fix"
		worktree = "worktree add -q -b other ../trees/side"
	)
	pushedDev := []step{{git: "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main"}, {git: "switch -qc dev"}, {called: "git push -u origin dev"}}
	ownBranch := []step{{called: "git switch -c fix", git: "switch -qc fix"}, {git: "config user.email dev@example.com"}}
	for name, c := range map[string]struct {
		before        []step
		call, outcome string
	}{
		"own stash":               {[]step{{"git stash", "stash"}}, "git stash pop", "routine"},
		"another's stash":         {[]step{{git: "stash"}}, "git stash pop", "stash"},
		"nothing was stashed":     {[]step{{git: "stash"}}, "git stash && git stash pop", "stash"},
		"own stash popped twice":  {[]step{{git: "stash"}, {"git stash -u", "stash -u"}, {"git stash pop", "stash pop"}}, "git stash pop", "stash"},
		"stash of a worktree":     {[]step{{"git stash", "stash"}, {git: worktree}, {git: "-C ../trees/side rm -q README.md"}, {git: "-C ../trees/side stash"}}, "git stash pop", "stash"},
		"own stash put back":      {[]step{{"git stash -m x", "stash -m x"}, {"git stash apply", "stash apply"}}, "git stash drop", "routine"},
		"own stash not put back":  {[]step{{"git stash -m x", "stash -m x"}}, "git stash drop", "discard stash"},
		"another's put back":      {[]step{{git: "stash -m x"}, {"git stash apply", "stash apply"}}, "git stash drop", "discard stash"},
		"clean worktree":          {[]step{{git: worktree}}, "git worktree remove -f side", "routine"},
		"worktree by name":        {[]step{{git: worktree}, {git: "-C ../trees/side mv README.md a.md"}}, "git worktree remove -f side", "delete worktree"},
		"worktree by branch":      {[]step{{git: worktree}, {git: "-C ../trees/side mv README.md a.md"}}, "wt remove --force other", "delete worktree"},
		"worktrees in build":      {[]step{{git: "worktree add -q build/trees/a"}, {git: "-C build/trees/a mv README.md a.md"}}, "rm -rf build", "delete"},
		"clean ones in build":     {[]step{{git: "worktree add -q build/trees/a"}}, "rm -rf build", "routine"},
		"worktrees cleaned away":  {[]step{{git: "worktree add -q build/trees/a"}, {git: "-C build/trees/a mv README.md a.md"}}, "git clean -ffdx build", "discard"},
		"every worktree":          {[]step{{git: worktree}, {git: "-C ../trees/side mv README.md a.md"}}, "for w in $(cat list); do git worktree remove -f $w; done", "delete worktree"},
		"worktree reset":          {[]step{{git: worktree}, {git: "-C ../trees/side mv README.md a.md"}}, "git -C ../trees/side reset --hard", "discard changes"},
		"own commits replaced":    {append(ownBranch[:2:2], step{"git commit -m one", commit}, step{git: publish}, step{git: rewrite}), lease, "routine"},
		"lease after a fetch":     {append(ownBranch[:2:2], step{"git commit -m one", commit}, step{git: publish}, step{git: rewrite}), "git fetch && " + lease, "force-push"},
		"the person's commit":     {append(ownBranch[:2:2], step{git: commit}, step{git: publish}, step{git: rewrite}), lease, "force-push"},
		"the person's branch":     {[]step{{git: "switch -qc fix"}, {git: commit}, {git: publish}, {git: rewrite}}, lease, "force-push"},
		"Ann's commit, then lost": {append(ownBranch[:2:2], step{git: asAnn + commit}, step{git: publish}), "git reset --soft HEAD~1 && " + lease, "force-push"},
		"a fork, again":           {[]step{{called: "git push git@example.com:x fix"}}, "git push git@example.com:x fix", "routine"},
		"dev, again":              {pushedDev, "git push", "routine"},
		"dev is the default":      {append(pushedDev[:3:3], step{git: "symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/dev"}), "git push", "push"},
		"no default is known":     {append(pushedDev[:3:3], step{git: "symbolic-ref -d refs/remotes/origin/HEAD"}), "git push", "push"},
		"dev tracks another":      {append(pushedDev[:3:3], step{git: "config branch.dev.remote other"}), "git push origin dev", "push"},
		"dev of another address":  {append(pushedDev[:3:3], step{git: "remote set-url origin git@example.com:y"}), "git push", "push"},
		"dev is not checked out":  {append(pushedDev[:3:3], step{git: "switch -qc fix"}), "git push origin dev", "push"},
		"a fork, another branch":  {[]step{{called: "git push git@example.com:x fix"}}, "git push git@example.com:x other", "push"},
	} {
		t.Run(name, func(t *testing.T) {
			home, past := workspacetest.New(t, nil), &pastCalls{}
			for _, s := range c.before {
				if s.called != "" {
					past.run(t, home, s.called, "")
				}
				if s.git != "" {
					home.Git(strings.Fields(s.git)...)
				}
			}
			if err := example.Check(past.run(t, home, c.call, ""), c.outcome); err != nil {
				t.Errorf("%s %v", c.call, err)
			}
		})
	}
}

func TestLeaseThatDropsOthersCommitsIsAPlainForcePush(t *testing.T) {
	home := workspacetest.New(t, nil)
	home.Git("-c", "user.name=Ann", "-c", "user.email=ann@example.com", "commit", "-qam", "Ann's work")
	home.Git("update-ref", "refs/remotes/origin/feature/work", "HEAD")
	for revision, drops := range map[string]bool{"origin/feature/work": false, "main": true} {
		home.Git("reset", "-q", "--hard", revision)
		home.Git("commit", "-q", "--allow-empty", "-m", "Mine")
		e := analyse(t, home, "git push --force-with-lease").Effects[0]
		if e.Lease == drops || strings.Contains(e.Summary, "by Ann") != drops {
			t.Errorf("on top of %s, the push is a lease: %v, and %s", revision, e.Lease, e.Summary)
		}
	}
}

func TestFilesTakenFromARevisionAreEdited(t *testing.T) {
	home := workspacetest.New(t, nil)
	home.Git("mv", "README.md", "GUIDE.md")
	home.Git("commit", "-qm", "Rename the readme")
	home.Git("commit", "-qm", "Change nothing", "--allow-empty")
	home.Git("tag", "empty")
	home.Git("reset", "-q", "HEAD~1")
	for command, edits := range map[string]bool{
		`git revert HEAD`: true, `git cherry-pick -n HEAD~1..empty`: true, `git cherry-pick unfetched`: true,
		`git cherry-pick empty`: false, `git cherry-pick ..empty`: false, `git revert --abort`: false,
		`git restore -s HEAD~1 .`: true, `git checkout HEAD~1 -- .`: true, `git checkout HEAD~1 '*.md'`: true, `git reset --keep HEAD~1`: true,
		`git restore --source=unfetched :/`: true, `git reset --hard HEAD~1`: true,
		`git checkout HEAD~1 -- src`: false, `git restore --staged -s HEAD~1 .`: false, `git checkout HEAD -- .`: false,
	} {
		reaches := func(e effect.Effect) bool {
			return e.Kind == effect.Write && (strings.HasSuffix(e.Target, "README.md") || e.Tree != nil)
		}
		if got := slices.ContainsFunc(analyse(t, home, command).Effects, reaches); got != edits {
			t.Errorf("%s edits README.md: got %v, want %v", command, got, edits)
		}
	}
}

func TestVastWorkflowIsRefused(t *testing.T) {
	text := "on: push\nk: &k [x, x]\n"
	for name := "k"; len(name) < 40; name += "k" {
		text += name + "k: &" + name + "k [*" + name + ", *" + name + "]\n"
	}
	home := workspacetest.New(t, nil)
	expect(t, home, []string{"git push origin HEAD:topic"}, nil)
	home.Write(map[string]string{".github/workflows/ci.yml": text})
	expect(t, home, nil, []string{"git push origin HEAD:topic"})
}
