package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// runsCommitHooks looks through the hooks that the project itself spells out.
func runsCommitHooks(in *Invocation) {
	m, err := in.chosenManifest("-c --config", ".pre-commit-config.yaml")
	everyHook := len(in.Operands) == 0 || in.Has("--files")
	for _, repo := range m.Get("repos").Items() {
		for _, hook := range repo.Get("hooks").Items() {
			id, entry := hook.Get("id").Text(), hook.Get("entry").Text()
			switch {
			case !everyHook && !anyListed(id+" "+hook.Get("alias").Text(), in.Operands):
			case entry != "" && !listed("pygrep fail", hook.Get("language").Text()):
				in.runScript(m, id, entry, hook.Get("args").Texts()...)
			case in.Has("-a --all-files") && containsAny(id, "black ruff isort prettier fmt format fix whitespace upgrade"):
				in.checksFiles([]string{m.dir()}, true)
			}
		}
	}
	in.ranRecipe("", err)
}

func runsLefthook(in *Invocation) {
	m, err := in.manifest("lefthook.yml lefthook.yaml .lefthook.yml .lefthook.yaml lefthook.toml lefthook.json")
	hook := m.Get(in.Operand(0))
	jobs := slices.Clone(hook.Get("jobs").Items())
	for _, command := range hook.Get("commands").All() {
		jobs = append(jobs, command)
	}
	files := in.Listing("{files}", m.dir(), &effect.Tree{})
	placeholders := strings.NewReplacer("{staged_files}", files, "{all_files}", files, "{push_files}", files, "{files}", files)
	for _, job := range jobs {
		if job.Get("run") == nil {
			err = errUnseen
		}
		in.runScript(m, in.Operand(0), placeholders.Replace(job.Get("run").Text()))
	}
	if hook.Get("scripts") != nil || m.Get("extends") != nil || m.Get("remotes") != nil {
		err = errUnseen
	}
	in.ranRecipe(in.Operand(0), err)
}

func runsStagedLinters(in *Invocation) {
	m, _ := in.manifest(".lintstagedrc.json .lintstagedrc.yaml .lintstagedrc.yml package.json") // settings in JavaScript are the project's code
	settings := m.Node
	if filepath.Base(m.file) == "package.json" {
		settings = m.Get("lint-staged")
	}
	for pattern, commands := range settings.All() {
		for _, command := range commands.Texts() {
			in.runScript(m, pattern, command, in.Listing("the staged files", m.dir(), &effect.Tree{SkipHidden: true, SkipIgnored: true}))
		}
	}
	runsProject(in)
}

// runsGitHooks records what the named hooks would publish or deploy. Their other steps are the project's own checks,
// so they are traced apart. That trace counts as recalled, which keeps a hook that commits from looping.
func runsGitHooks(in *Invocation, hooks string) {
	repo := in.repo()
	if repo == nil || in.Recalled {
		return
	}
	for hook := range strings.FieldsSeq(hooks) {
		for _, argv := range [][]string{{repo.Hooks() + "/" + hook}, {".husky/" + hook}, {".githooks/" + hook}, {"lefthook", "run", hook}} {
			if len(argv) == 1 && in.In(repo.Root).Exists(argv[0]) != workspace.File {
				continue
			}
			apart := trace.New(in.Space, nil)
			apart.Recalled = true
			shell.Start(trace.Scope{Trace: apart, Dir: repo.Root}, Run).Run(argv...)
			for _, e := range apart.Effects {
				tells := e.Command > 0 && anyListed("send post notify deploy publish upload", apart.Commands[e.Command-1].Words) // a program with no spec
				if !e.Routine() && (tells || e.Category == effect.Deploy || e.Kind == effect.Remote || e.Kind == effect.Send || e.Kind == effect.Push) {
					e.Summary = "runs the " + hook + " hook, which " + e.Summary
					in.Add(e)
				}
			}
		}
	}
}
