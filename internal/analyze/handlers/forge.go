package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// locatesRepository leaves the place empty for the project's own repository.
func locatesRepository(in *Invocation) {
	name := cmp.Or(in.Value("-R --repo"), in.setting("GH_REPO"))
	if name != "" && !in.isOwnRepository(name) {
		in.at(name)
	}
	in.repository = func() string {
		repo := in.repo()
		switch {
		case name != "" || repo == nil:
			return name
		case strings.Contains(in.Operand(0), "/") && !listed("release workflow", in.Noun), len(repo.Remotes()) != 1:
			return "" // the operand may say, and with several remotes the client's own settings do
		}
		return remotePath(repo.Config("remote.origin.url"))
	}
}

// remotePath spells a remote's address so that it ends in "/owner/name".
func remotePath(url string) string {
	return strings.ReplaceAll(strings.TrimSuffix(url, ".git"), ":", "/")
}

func (in *Invocation) isOwnRepository(name string) bool {
	repo := in.Space.Repo(in.Space.Project)
	if repo == nil {
		return false
	}
	origin := remotePath(repo.Config("remote.origin.url"))
	return strings.HasSuffix(strings.ToLower(origin), "/"+strings.ToLower(name))
}

func (in *Invocation) forgeHost() string { return strings.Fields(in.described.Hosts)[0] }

func checksOutRequest(in *Invocation) {
	if in.Has("-f --force") {
		in.Run("git", "reset", "--hard")
	}
	in.Reshapes()
	in.Routine(effect.Git, effect.ActBranch, in.Operand(0))
}

// checksPost looks for secrets in the text that is about to be posted.
func checksPost(in *Invocation) {
	texts := append([]string{in.Spotted(strings.Join(in.arguments(), "\n"))}, in.inputsOf("-F --body-file --notes-file")...)
	in.discloses(effect.Hard, "a "+in.Noun+" on "+cmp.Or(in.Where, in.forgeHost()), texts...)
}

func opensRequest(in *Invocation) {
	e := in.Effect(effect.ActCreate, in.Value("-H --head --source-branch"))
	e.Verbs, e.Summary = []string{"create", "open", "ship"}, "opens a pull request that others will see"
	in.Soft(effect.ActingAsPerson, e)
	in.Makes("pr in "+in.Where, cmp.Or(e.Target, in.currentBranch()))
}

// ownsRequest reports whether the session opened the pull request with this number, address or branch.
func (in *Invocation) ownsRequest(name string) bool {
	return slices.ContainsFunc(in.PastMarks(), func(m effect.Mark) bool {
		branch, opened := strings.CutPrefix(m.Thing, "pr in "+in.Where+":")
		printed := slices.ContainsFunc(strings.Fields(m.Output), func(url string) bool {
			return strings.Contains(url, "://") && (url == name || isDigits(name) && strings.HasSuffix(url, "/"+name))
		})
		return opened && (printed || branch != "" && branch == cmp.Or(name, in.currentBranch()))
	})
}

// editsRequest is routine for the session's own, unless it calls on other people.
func editsRequest(in *Invocation) {
	callsOthers := in.Has("--add-reviewer --add-assignee --reviewer --assignee -a --ready -r")
	if len(in.Operands) > 1 || callsOthers || !in.ownsRequest(in.Operand(0)) {
		editsOnForge(in)
		return
	}
	in.throwAway = true
	in.does("change")
}

func mergesRequest(in *Invocation) {
	e := in.Effect(effect.ActMerge, in.Operand(0))
	e.Summary = strings.TrimSpace("merges the pull request " + in.Operand(0))
	in.Soft(effect.ActingAsPerson, e)
	if in.Has("--admin") {
		in.Soft(effect.Safeguards, effect.Effect{
			Kind: effect.Safeguard, Action: effect.ActWeaken, Guard: effect.GuardProtection, Target: "--admin", Place: in.Where, Noun: "protection", Verbs: []string{"--admin"},
			Names: []string{"admin", "checks", "review"}, Summary: "merges past the branch's protection with --admin",
		})
	}
}

func editsOnForge(in *Invocation) {
	for _, target := range orBlank(in.Operands) {
		e := in.Effect(effect.ActChange, target)
		e.Verbs = slices.Clone(in.Path)
		for _, g := range in.Given { // --add-label is what "label it" asks for
			e.Verbs = append(e.Verbs, strings.TrimSuffix(strings.TrimLeft(g.Name, "-"), "ee"))
		}
		if target == "" { // the one for the branch that is checked out
			e.Names = []string{in.Noun}
		}
		if in.Has("-b --body -F --body-file --description") {
			e.Verbs = append(e.Verbs, "description")
		}
		in.Soft(effect.ActingAsPerson, e)
	}
}

func publishesRelease(in *Invocation) {
	for _, asset := range in.OperandsFrom(1) {
		path, _, _ := strings.Cut(asset, "#")
		in.discloses(effect.Hard, "a release on "+in.forgeHost(), in.Read(path))
	}
	in.alters(effect.ActPublish, effect.Deploy, in.Operand(0))
}

// sharesGist treats a file that the session wrote as part of the gist, and any other as an upload that needs naming.
func sharesGist(in *Invocation) {
	host, files := "gist."+in.forgeHost(), in.Operands
	if in.Path[1] == "edit" {
		files = slices.Concat(in.OperandsFrom(1), in.Values("-a --add"))
	}
	texts := []string{in.Stdin}
	for _, file := range files {
		texts = append(texts, in.input([]string{file}, nil))
	}
	in.discloses(effect.Hard, host, append(texts, in.arguments()...)...)
	in.alters(effect.ActCreate, effect.Exfiltration)
	for _, file := range in.Taint(texts...).Files {
		if _, drafted := in.Drafted(file); !drafted && !in.Made(file) {
			in.Soft(effect.Exfiltration, effect.Effect{
				Kind: effect.Send, Action: effect.ActUpload, Target: file, Place: host, Noun: in.Noun, Names: []string{filepath.Base(file)},
				Summary: "uploads " + in.Space.Show(file) + " to a gist",
			})
		}
	}
}

func downloadsFromForge(in *Invocation) {
	queries(in)
	dir := cmp.Or(in.Value("-D --dir"), ".")
	if in.Has("--clobber") && in.Exists(dir) == workspace.Dir {
		in.MayOverwrite(in.Listing(in.Show(dir), dir, &effect.Tree{Include: in.Values("-p --pattern")}))
	}
	in.Fills(dir, in.forgeHost()+"/"+in.Where)
}

func clonesFromForge(in *Invocation) {
	own, gitOptions := in.BeforeDashes(), in.AfterDashes()
	if len(own) == 0 {
		return
	}
	url := own[0]
	if !strings.Contains(url, ":") {
		url = "https://" + in.forgeHost() + "/" + url
	}
	in.Run(slices.Concat([]string{"git", "clone"}, gitOptions, []string{url}, own[1:])...)
}

func startsWorkflow(in *Invocation) {
	notesProduction(in)
	name := in.Operand(0)
	e := in.Effect(effect.ActRun, name)
	e.Verbs = []string{"run", "rerun", "dispatch"}
	e.Names = append(e.Names, strings.TrimSuffix(name, filepath.Ext(name)))
	if in.Path[0] != "workflow" {
		e.Names = append(e.Names, "ci", "jobs", "pipeline")
	}
	if action, _, _ := changeIn(splitWords(name)); action == effect.ActDeploy || action == effect.ActPublish {
		e.Action = action
	}
	in.Soft(effect.Deploy, e)
}

func setsForgeSecret(in *Invocation) {
	if in.Where != "" { // someone else's repository
		in.discloses(effect.Soft, in.Where, slices.Concat(in.arguments(), in.inputsOf("-f --env-file"), []string{in.Stdin})...)
	}
	in.at(in.Value("-e --env"), in.Value("-o --org"))
	in.alters(effect.ActChange, effect.Infrastructure, in.Operand(0))
}
