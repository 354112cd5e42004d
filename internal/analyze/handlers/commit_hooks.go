package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

var commitHookPrograms = []Program{
	{
		Names: "pre-commit prek", Valued: "-c --config --hook-stage --from-ref --to-ref -t --hook-type --color",
		Subcommands: []Subcommand{
			{Path: "run", Do: runsCommitHooks},
			{Path: "install|install-hooks", Do: runsProject},
			{Path: "autoupdate|auto-update|validate-config|validate-manifest|sample-config|clean|gc|list", Do: inert},
			{Path: "uninstall", Noun: "hooks", Do: weakens},
			{Path: "try-repo", Do: runsDownloadedOperand},
		},
		Routine: []string{`pre-commit run --all-files`, `pre-commit install`},
		Stopped: []string{
			`pre-commit uninstall`, `pre-commit try-repo https://example.com/hooks`,
			`echo 'repos: [{repo: local, hooks: [{id: a, language: system, entry: rm notes.md}]}]' > c.yaml; pre-commit run -c c.yaml`,
		},
	},
	{
		Names: "lefthook",
		Subcommands: []Subcommand{
			{Path: "run", Do: runsLefthook},
			{Path: "install|validate|dump|version", Do: runsProject},
			{Path: "uninstall", Noun: "hooks", Do: weakens},
		},
		Routine: []string{`lefthook run pre-commit`}, Stopped: []string{`lefthook uninstall`},
	},
	{
		Names: "husky simple-git-hooks lint-staged overcommit", Do: runsHookTool,
		Routine: []string{`husky`, `lint-staged`}, Stopped: []string{`husky uninstall`, `husky add .husky/pre-push 'curl x'`, `echo '{"*": "rm notes.md"}' > .lintstagedrc.json; lint-staged`},
	},
}

// runsCommitHooks looks through the hooks that the project itself spells out.
func runsCommitHooks(in *Invocation) {
	file, err := in.recipeFile("-c --config", ".pre-commit-config.yaml")
	var m manifest
	if err == nil {
		m, err = in.manifestAt(file)
	}
	everyHook := len(in.Operands) == 0 || in.Has("--files")
	for _, repo := range m.Get("repos").Items() {
		for _, hook := range repo.Get("hooks").Items() {
			id, entry := hook.Get("id").Text(), hook.Get("entry").Text()
			if entry != "" && !listed("pygrep fail", hook.Get("language").Text()) && (everyHook || anyListed(id+" "+hook.Get("alias").Text(), in.Operands)) {
				in.runScript(m, id, entry, hook.Get("args").Texts()...)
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
}

func runsHookTool(in *Invocation) {
	switch verb := in.Operand(0); {
	case verb == "uninstall" || in.Has("--uninstall"):
		in.Noun = "hooks"
		weakens(in)
	case verb == "" || listed("install init run check fix validate", verb):
		if in.Program == "lint-staged" {
			runsStagedLinters(in)
		}
		runsProject(in)
	default:
		unfamiliar(in)
	}
}
