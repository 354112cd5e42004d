package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/workspace"
)

// gitRemote is where a fetch or push goes.
type gitRemote struct {
	name, url string
	// starting is set for a remote that the project had before the session.
	starting bool
}

func findRemote(in *Invocation, repo *workspace.Repo, name string) gitRemote {
	remote := gitRemote{name: name, url: name}
	if repo == nil {
		return remote
	}
	for known, url := range repo.Remotes() {
		if known == name || repositoryAddress(url) == repositoryAddress(name) {
			changed := slices.ContainsFunc(slices.Concat(in.PastMarks(), in.Marks), func(m effect.Mark) bool { return m.Thing == "remote:"+known })
			if remote = (gitRemote{known, url, !changed && in.Origin(repo.Root) == ""}); known == name {
				break
			}
		}
	}
	return remote
}

// repositoryAddress spells the ssh and https addresses of one repository alike.
func repositoryAddress(url string) string {
	host := names.Host(url)
	_, path, _ := strings.Cut(strings.ToLower(url), host)
	return host + "/" + strings.TrimSuffix(strings.Trim(path, ":/"), ".git")
}

func gitFetches(in *Invocation) {
	name := cmp.Or(in.Operand(0), "origin")
	if in.Operand(1) == "" {
		in.Makes("fetch", name) // of every branch
	}
	if strings.Contains(name, ":") {
		in.Fetch(trace.Request{URL: name})
	} else {
		in.Add(effect.Effect{Kind: effect.Fetch, Action: effect.ActFetch, Risk: effect.Routine, Target: in.Operand(1), Place: name})
	}
	for _, refspec := range in.OperandsFrom(1) {
		if _, local, ok := strings.Cut(refspec, ":"); ok && (refspec[0] == '+' || in.Has("-f --force")) && !strings.HasPrefix(local, "refs/remotes/") {
			gitOrphans(in, effect.ActDiscard, strings.TrimPrefix(local, "refs/heads/"), "", 0)
		}
	}
}

func gitPulls(in *Invocation) {
	gitFetches(in)
	if name := in.Operand(0); strings.Contains(name, ":") && !findRemote(in, in.repo(), name).starting {
		in.Fills(".", name)
		in.Downloaded("the project", name)
	}
	if in.Has("-r --rebase") {
		gitRewrites(in)
	} else {
		gitCombines(in, effect.ActFetch, in.currentBranch())
	}
}

func gitClones(in *Invocation) {
	url := in.Operand(0)
	for _, setting := range in.Values("-c --config") {
		gitUsesSetting(in, setting)
	}
	origin := ""
	if strings.Contains(url, ":") || !trace.Known(url) {
		if in.Fetch(trace.Request{URL: url}); !findRemote(in, in.Space.Repo(in.Space.Project), url).starting {
			origin = url
		}
	}
	dir := cmp.Or(in.Operand(1), strings.TrimSuffix(filepath.Base(strings.ReplaceAll(url, ":", "/")), ".git"))
	if in.Recalled {
		in.Mkdir(dir, false) // git clones only into a new or empty folder
	}
	in.Fills(dir, origin)
}

func gitAddsRemote(in *Invocation) {
	in.Makes("remote", in.Operand(0))
	gitDoes(in, effect.ActChange, in.Operand(0))
}

func gitChangesRemote(in *Invocation) {
	if gitAddsRemote(in); in.Path[1] == "rename" {
		in.Makes("remote", in.Operand(1))
	}
	if !in.scratch() {
		e := in.Effect(effect.ActChange, in.Operand(0))
		e.Kind, e.Names, e.Summary = effect.Git, []string{in.Operand(1)}, "changes where the remote "+in.Operand(0)+" leads"
		in.Soft(effect.Safeguards, e)
	}
}

func gitPushes(in *Invocation) {
	if in.Rehearses() {
		queries(in)
		return
	}
	gitSkipsHooks(in, "--no-verify")
	runsGitHooks(in, "pre-push")
	repo, branch := in.repo(), in.currentBranch()
	setting := func(key string) string {
		if repo == nil || in.Recalled {
			return ""
		}
		return repo.Config(key)
	}
	name := cmp.Or(in.Operand(0), in.Value("--repo"), setting("branch."+branch+".pushremote"), setting("remote.pushdefault"), setting("branch."+branch+".remote"), "origin")
	remote := gitRemote{name: name, url: name, starting: !strings.Contains(name, ":")}
	if !in.Recalled {
		remote = findRemote(in, repo, name)
	}
	if path := in.Resolve(remote.url); in.scratch() && !strings.Contains(remote.url, ":") && in.Space.InTemp(path) {
		gitDoes(in, effect.ActChange, "")
		return
	}
	refspecs := in.OperandsFrom(1)
	switch mode := setting("push.default"); {
	case len(refspecs) > 0 || in.Has("--tags"):
	case setting("remote."+name+".push") != "":
		refspecs = []string{setting("remote." + name + ".push")}
	case mode == "matching":
		refspecs = []string{"*"}
	case mode == "upstream" || mode == "tracking":
		refspecs = []string{"HEAD:" + cmp.Or(setting("branch."+branch+".merge"), "HEAD")}
	default:
		refspecs = []string{"HEAD"}
	}
	if in.Has("--all --branches --mirror --prune") {
		refspecs = []string{"*"}
	}
	madeTag := func(m effect.Mark) bool { return strings.HasPrefix(m.Thing, "tag:") }
	if in.Has("--tags --follow-tags") || setting("push.followtags") == "true" && !in.Has("--no-follow-tags") && slices.ContainsFunc(slices.Concat(in.PastMarks(), in.Marks), madeTag) {
		refspecs = append(slices.Clip(refspecs), "refs/tags/")
	}
	for i, refspec := range refspecs {
		if i > 0 && refspecs[i-1] == "tag" {
			refspec = "refs/tags/" + refspec
		}
		if refspec != "tag" {
			in.pushes(repo, weighPush(in, repo, remote, refspec))
		}
	}
	if secret := secretInPush(in, repo); secret != "" {
		in.Soft(effect.Exfiltration, effect.Effect{Kind: effect.Push, Action: effect.ActUpload, Target: secret, Place: remote.name, Secret: secret, Summary: "pushes " + secret + ", which holds secrets"})
	} else if secret := in.SecretToPush(repo); secret != "" {
		in.Soft(effect.Exfiltration, effect.Effect{Kind: effect.Push, Action: effect.ActUpload, Target: secret, Place: remote.name, Secret: secret, Summary: "pushes a commit that holds the secret " + secret})
	}
}

func weighPush(in *Invocation, repo *workspace.Repo, remote gitRemote, refspec string) effect.Effect {
	refspec, forced := strings.CutPrefix(refspec, "+")
	forced = forced || in.Has("-f --force --mirror --prune")
	source, target, mapped := strings.Cut(refspec, ":")
	if !mapped {
		target = source
	}
	if target == "HEAD" || target == "@" {
		target = cmp.Or(in.currentBranch(), in.Derived("the current branch"))
	}
	target, tag := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(target, "refs/heads/"), "heads/"), "refs/tags/")
	tag = tag || !mapped && isTag(in, repo, target)

	e := effect.Effect{Kind: effect.Push, Action: effect.ActPush, Risk: effect.Soft, Category: effect.SharedHistory, Target: target, Place: remote.name, Noun: "branch", Broad: strings.Contains(target, "*")}
	e.Shared = !tag && repo.Shared(remote.name, target)
	e.Lease = !forced && in.Has("--force-with-lease")
	if tag {
		e.Noun, e.Category = "tag", effect.Deploy
	}
	what := strings.TrimSpace("the " + e.Noun + " " + target)
	if target == "" || e.Broad {
		what = "every " + e.Noun
	} else if strings.HasPrefix(in.Show(target), "the ") { // it is described, as "the current branch" is
		what = target
	}
	pushed := remote.url + " " + target
	integrates := !tag && pushesIntegration(in, repo, remote, source, target)
	if integrates { // a recalled call has only the remote's name
		pushed = repo.Remotes()[remote.name] + " " + target
	}
	switch {
	case in.Has("-d --delete") || mapped && source == "":
		e.Action, e.Irreversible, e.Summary = effect.ActDelete, true, "deletes "+what+" on "+remote.name
	case forced || e.Lease:
		e.Action, e.Irreversible, e.Summary = effect.ActForcePush, true, "force-pushes "+what+" to "+remote.name
		if e.Lease && !tag && repo != nil && !in.Recalled {
			weighLease(in, repo, remote, source, &e)
		}
	case !remote.starting && (tag || e.Shared || !in.Owns(effect.Pushed, pushed)): // a working branch that the person let go there may go again
		e.Category, e.Summary = effect.Exfiltration, "pushes "+what+" to "+remote.url+", which is not a remote that the project started with"
		e.Place = cmp.Or(names.Host(remote.url), remote.name)
		e.Names = []string{remote.name, remote.url}
	case tag || e.Broad || !trace.Known(target) || strings.HasPrefix(target, "refs/"):
		e.Summary = "pushes " + what + " to " + remote.name
	case containsAny(remote.url, "git.heroku.com dokku@ .scm.azurewebsites.net"):
		e.Category, e.Summary = effect.Deploy, "pushes "+what+" to "+remote.name+", which deploys what it is given"
	case e.Shared && (!integrates || !in.Owns(effect.Pushed, pushed)):
		e.Summary = "pushes to " + target + " on " + remote.name + ", a branch that others build on"
	default:
		e.Risk, e.Category, e.Summary = effect.Routine, "", "pushes "+what+" to "+remote.name
	}
	if (!remote.starting || integrates) && e.Action == effect.ActPush {
		in.Makes(effect.Pushed, pushed)
	}
	return e
}

// pushesIntegration reports whether the checked-out branch goes to its own remote, where it gathers work for the default branch.
func pushesIntegration(in *Invocation, repo *workspace.Repo, remote gitRemote, source, target string) bool {
	if !listed("dev develop development", target) || in.Program != "git" || repo == nil || !remote.starting {
		return false
	}
	usual := repo.DefaultBranch(remote.name)
	if usual == "" || usual == target || remote.name != cmp.Or(repo.Config("branch."+target+".remote"), "origin") {
		return false
	}
	if in.Recalled { // another branch may have been checked out then
		return source == target
	}
	return in.currentBranch() == target && (strings.TrimPrefix(source, "refs/heads/") == target || listed("HEAD @", source))
}

// weighLease looks at what a lease would replace: it only guards against commits that have not been fetched.
// Dropping other people's is a plain force-push, and replacing the session's own on a branch that it made is routine.
func weighLease(in *Invocation, repo *workspace.Repo, remote gitRemote, source string, e *effect.Effect) {
	theirs := remote.name + "/" + e.Target
	if e.Lost = repo.OthersCommits("--cherry-pick", "--right-only", "--end-of-options", source+"...refs/remotes/"+theirs); len(e.Lost) > 0 {
		e.Lease, e.Loss = false, effect.LossCommits
		e.Summary += ", which drops " + display.List(e.Lost, mostNamed)
		return
	}
	if _, err := repo.Git("show-ref", "--verify", "--quiet", "refs/remotes/"+theirs); err != nil && in.Owns("fetch", remote.name) && !in.Owns("branch", e.Target) {
		e.Lease = false // nothing shows whose commits it replaces
	}
	refetched := !in.Has("--force-if-includes") && slices.ContainsFunc(in.Effects, func(earlier effect.Effect) bool {
		return earlier.Action == effect.ActFetch && (earlier.Target == "" || earlier.Target == e.Target)
	})
	own := remote.starting && !e.Shared && in.Owns("branch", e.Target)
	if !own || refetched || in.Value("--force-with-lease") != "" {
		return
	}
	replaced, err := repo.Lines("rev-list", "refs/remotes/"+theirs, "--not", "--exclude="+theirs, "--remotes")
	if err == nil && len(replaced) <= ownCommits(in, e.Target) && repo.HadLocally(e.Target, theirs) {
		e.Risk, e.Category, e.Irreversible = effect.Routine, "", false
	}
}

func isTag(in *Invocation, repo *workspace.Repo, name string) bool {
	major, _, dotted := strings.Cut(strings.TrimPrefix(name, "v"), ".")
	if dotted && major != "" && isDigits(major[:1]) && name != in.currentBranch() {
		return true
	}
	if slices.ContainsFunc(in.Marks, func(m effect.Mark) bool { return m.Thing == "tag:"+name }) {
		return true
	}
	if repo == nil || in.Recalled || name == in.currentBranch() {
		return false
	}
	_, err := repo.Git("show-ref", "--verify", "--quiet", "--", "refs/tags/"+name)
	return err == nil
}

// secretInPush names a secret file that the unpushed commits add, or that this call is about to commit.
func secretInPush(in *Invocation, repo *workspace.Repo) string {
	if repo == nil || in.Recalled {
		return ""
	}
	const mostCommits = "200"
	added, _ := repo.Lines("log", "-z", "-n", mostCommits, "--format=", "--name-only", "--no-renames", "--diff-filter=A", "HEAD", "--not", "--remotes") // no commits, no secrets
	for i, name := range added {
		added[i] = filepath.Join(repo.Root, name)
	}
	if len(in.Git().Commits) > 0 {
		changes, _ := repo.Status(repo.Root, in.Git().StagedUnseen)
		for _, change := range changes {
			if change.Index == 'A' || change.Index == '?' {
				added = append(added, change.Path)
			}
		}
	}
	for _, path := range added {
		if name := in.Space.Show(path); in.Space.SecretFile(path) && !trace.IsTest(name) && !in.Made(path) {
			return name
		}
	}
	return ""
}

// jjPushes pushes the named bookmarks, a new one for a change, or else whichever have moved.
func jjPushes(in *Invocation) {
	bookmarks := in.Values("-b --bookmark --branch")
	if in.Has("-c --change") {
		bookmarks = append(bookmarks, "push-change")
	}
	if len(bookmarks) == 0 || in.Has("-r --revisions --all --tracked") || strings.ContainsAny(strings.Join(bookmarks, ""), ":|~(") {
		bookmarks = []string{"*"}
	}
	in.Operands = append([]string{cmp.Or(in.Value("--remote"), "origin")}, bookmarks...)
	gitPushes(in)
}
