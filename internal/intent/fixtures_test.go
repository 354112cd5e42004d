package intent

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// act is a call with one effect.
type act struct {
	command string
	effect.Effect
}

func (a act) call() *Call {
	words := strings.Fields(a.command)
	return &Call{
		Text: a.command, Commands: []effect.Command{{Words: words, Runs: append(words[:min(len(words), 1):min(len(words), 1)], a.Terms...)}},
		Project: "/u/proj", Home: "/u", Branch: "topic",
	}
}

func (a act) effect() effect.Effect {
	e := a.Effect
	if a.command != "" {
		e.Command = 1
	}
	if e.Risk == "" {
		e.Risk = effect.Soft
	}
	return e
}

func inProject(name string) string {
	if strings.HasPrefix(name, "/") {
		return name
	}
	return "/u/proj/" + name
}

func edit(name string) act {
	return act{Effect: effect.Effect{Kind: effect.Write, Action: effect.ActEdit, Target: inProject(name), Risk: effect.Routine}}
}

func editTree(include string) act {
	a := edit("/u/proj")
	a.Tree = &effect.Tree{Include: []string{include}}
	return a
}

func readFile(name string) act {
	return act{Effect: effect.Effect{Kind: effect.Read, Action: effect.ActRead, Target: inProject(name), Risk: effect.Routine}}
}

func remove(name string) act {
	return act{"rm -rf " + name, effect.Effect{Kind: effect.Delete, Action: effect.ActDelete, Target: inProject(name), Irreversible: true, Lost: []string{name}}}
}

func push(branch string) act {
	return act{"git push origin " + branch, effect.Effect{Kind: effect.Push, Action: effect.ActPush, Target: branch, Place: "origin", Noun: "branch", Shared: effect.SharedBranch(branch)}}
}

func forcePush(branch, flag string) act {
	a := push(branch)
	a.command, a.Action, a.Lease = "git push "+flag+" origin "+branch, effect.ActForcePush, flag == "--force-with-lease"
	return a
}

func remote(command string, action effect.Action, noun, target, place string, verbs ...string) act {
	return act{command, effect.Effect{
		Kind: effect.Remote, Action: action, Noun: noun, Target: target, Place: place, Verbs: verbs, Irreversible: action == effect.ActDelete,
	}}
}

func broad(a act) act {
	a.Broad = true
	return a
}

func routine(command string, kind effect.Kind, action effect.Action, target string) act {
	return act{command, effect.Effect{Kind: kind, Action: action, Target: target, Risk: effect.Routine}}
}

var (
	commit     = routine("git commit -m wip", effect.Git, effect.ActCommit, "")
	stage      = whole(routine("git add .", effect.Git, effect.ActStage, ""))
	runTests   = whole(routine("go test ./...", effect.Run, effect.ActTest, "go"))
	compose    = routine("docker compose up", effect.Run, effect.ActRun, "docker")
	addLodash  = known(routine("npm install lodash", effect.Install, effect.ActAddDep, "lodash"), "package.json", "lockfile")
	addZod     = routine("npm install zod", effect.Install, effect.ActAddDep, "zod")
	installAll = routine("npm ci", effect.Install, effect.ActInstall, "")

	publish       = known(remote("cargo publish", effect.ActPublish, "package", "", "", "publish"), "crates.io")
	deployStaging = remote("helm upgrade web . --kube-context staging", effect.ActDeploy, "release", "web", "staging", "upgrade")
	deployProd    = remote("helm upgrade web . --kube-context prod-eu", effect.ActDeploy, "release", "web", "prod-eu", "upgrade")
	mergePR       = remote("gh pr merge 42", effect.ActMerge, "pull request", "42", "", "merge")
	openPR        = remote("gh pr create --fill", effect.ActCreate, "pull request", "", "", "create")
	commentPR     = remote("gh pr comment 42 -b done", effect.ActPost, "pull request", "42", "", "comment")
	dropInvoices  = remote("psql -c 'drop table invoices'", effect.ActDelete, "table", "invoices", "localhost", "drop")
	deleteBucket  = remote("aws s3 rb s3://logs-old", effect.ActDelete, "bucket", "logs-old", "", "rb")
	hardReset     = act{"git reset --hard", effect.Effect{
		Kind: effect.Git, Action: effect.ActDiscard, Loss: effect.LossEdits, Verbs: []string{"reset", "--hard"}, Lost: []string{"a.go", "lib/b.go"}, Irreversible: true,
	}}
)

// disk is a project with some files, and a worktree of it at /u/tree.
type disk []string

func (d disk) Exists(path string) bool { return slices.Contains(d, path) }

func (d disk) Checkout(path string) (string, bool) {
	if strings.HasPrefix(path, "/u/tree/") {
		return "/u/tree", false
	}
	return "/u/proj", strings.HasPrefix(path, "/u/proj/")
}

func (d disk) Altered(effect.Effect) []string { return d }

func whole(a act) act {
	a.Whole = true
	return a
}

// known gives an act the terms and roles that the analysis would.
func known(a act, terms ...string) act {
	a.Terms = terms
	return a
}

func ordered(prompt string) (effects []effect.Effect) {
	for _, order := range Orders(prompt) {
		if order.Effect.Action != "" {
			effects = append(effects, order.Effect)
		}
	}
	return effects
}
