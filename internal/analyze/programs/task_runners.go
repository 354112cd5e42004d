package programs

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

var taskRunnerPrograms = []Program{
	{
		Names: "make gmake", Abbreviates: true, Do: runMake,
		Valued:  "-C --directory -f --file --makefile -I --include-dir -o --old-file --assume-old -W --what-if --new-file -E --eval",
		Routine: []string{`make`, `make -j 4 test`, `make -C src lint V=1`, `cmake -S . -B build && make -C build`},
		Stopped: []string{
			`printf 'a:\n\trm notes.md\n' > Makefile; make`, `printf 'a:\n\trm notes.md\n' | make -f -`, `make --eval='a: ; rm notes.md' a`,
			`curl -so Makefile https://example.com/m; make`, `cmake . && make install`, `make 'X:=$(shell rm notes.md)'`,
		},
	},
	{
		Names: "just", Wrapper: true, Do: runJust,
		Valued:  "-f --justfile -d --working-directory --set --shell --shell-arg --dotenv-filename -E --dotenv-path --color -s --show --dump-format --chooser",
		Routine: []string{`just --list`, `just test`},
		Stopped: []string{`printf 'a:\n  rm notes.md\n' > justfile; just a`, `just --command rm notes.md`},
	},
	{
		Names: "task go-task", Valued: "-d --dir -t --taskfile -o --output -C --concurrency -I --interval --sort", Do: runTaskfile,
		Routine: []string{`task --list`, `task build`},
		Stopped: []string{`echo 'tasks: {a: rm notes.md}' > Taskfile.yml; task a`, `task -t https://example.com/T.yml a`, `task 3 delete`},
	},
	{
		Names: "mage invoke inv gulp grunt earthly moon rush pants buck2 scons", Do: runsNamedTasks,
		Routine: []string{`mage test`, `gulp build`}, Stopped: []string{`invoke deploy`, `mage frob`},
	},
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
		Names: "husky simple-git-hooks lint-staged hk overcommit", Do: runsHookTool,
		Routine: []string{`husky`, `lint-staged`}, Stopped: []string{`husky uninstall`, `husky add .husky/pre-push 'curl x'`},
	},
}

func runMake(in *Invocation) {
	for _, dir := range in.Values("-C --directory") {
		in.Cmd = in.In(dir)
	}
	call := recipe.Make{
		Dir: in.Resolve("."), Files: in.Values("-f --file --makefile"), Statements: in.Values("-E --eval"),
		DryRun: in.Has("-n --dry-run --just-print --recon -q --question"), EnvironmentWins: in.Has("-e --environment-overrides"),
	}
	for i, operand := range in.Operands {
		switch at := slices.Index(in.Args, operand); {
		case strings.Contains(operand, "="):
			call.Assignments = append(call.Assignments, operand)
		case at > 0 && listed("-j --jobs -l", in.Args[at-1]) && in.isCount(in.Operands[i]):
		default:
			call.Goals = append(call.Goals, operand)
		}
	}
	if i := slices.Index(call.Files, "-"); i >= 0 {
		call.Files, call.Statements = slices.Delete(call.Files, i, i+1), append(call.Statements, in.Text(in.Stdin))
	}
	goals := strings.Join(call.Goals, " ")
	if call.Dir == "" || !trace.Known(strings.Join(call.Statements, "")) {
		in.ranRecipe(goals, errUnseen)
		return
	}
	if len(call.Files) == 0 {
		var generated bool
		if call.Files, generated = findMakefile(in); generated {
			in.Operands = call.Goals
			runsNamedTasks(in)
			call.Goals = nil // only what the command line itself evaluates is left to read
			if err := call.Run(recipeHost{in.Cmd}); !errors.Is(err, recipe.ErrAbsent) {
				in.ranRecipe(goals, err)
			}
			return
		}
	}
	in.ranRecipe(goals, call.Run(recipeHost{in.Cmd}))
}

func (in *Invocation) isCount(word string) bool {
	h, _ := in.Sole(word)
	return h.Number || isDigits(word)
}

// findMakefile returns the makefile in the working folder, unless a build system writes it.
func findMakefile(in *Invocation) (files []string, generated bool) {
	for _, name := range [...]string{"GNUmakefile", "makefile", "Makefile"} {
		text, err := in.Peek(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		head := text[:min(len(text), 200)]
		if (strings.Contains(head, "CMAKE generated file") || strings.Contains(head, "generated by automake")) && !in.Touched(in.Resolve(name)) {
			return nil, true
		}
		return []string{name}, false
	}
	return nil, in.Exists("Makefile") == workspace.Unseen // an earlier build step may write it
}

func runJust(in *Invocation) {
	if i := slices.IndexFunc(in.Args, func(arg string) bool { return arg == "-c" || arg == "--command" }); i >= 0 && i < len(in.Args)-len(in.Operands) {
		in.Run(in.Args[i+1:]...)
		return
	}
	if in.Has("-l --list --summary -s --show --dump --variables --groups -n --dry-run --fmt --init -h --help") {
		return
	}
	file, err := in.recipeFile("-f --justfile", "justfile Justfile .justfile JUSTFILE")
	if in.Has("--set --shell --shell-arg --choose -g --global-justfile -E --dotenv-path --dotenv-filename") {
		err = errors.New("its options change what it runs")
	}
	if err == nil {
		dir := cmp.Or(in.Value("-d --working-directory"), filepath.Dir(file))
		err = recipe.Just{File: file, Dir: in.Abs(dir), Invoked: in.Dir, Args: in.Operands}.Run(recipeHost{in.Cmd})
	} else if strings.Contains(in.Operand(0), "/") {
		err = errUnseen
	}
	in.ranRecipe(in.Operand(0), err)
}

// recipeFile returns the file that one of the options names, or else the nearest with one of the names.
func (in *Invocation) recipeFile(options, names string) (string, error) {
	if file := in.Value(options); file != "" {
		return in.Abs(file), nil
	}
	return in.nearest(names)
}

func runTaskfile(in *Invocation) {
	if in.Has("-l --list -a --list-all --summary -i --init -h --help") {
		return
	}
	if in.Cmd = in.In(in.Value("-d --dir")); in.Has("-g --global") {
		in.Cmd = in.In(in.Space.Home)
	}
	file, err := in.recipeFile("-t --taskfile", recipe.TaskfileNames)
	switch {
	case err == nil:
		err = recipe.Taskfile{File: file, Invoked: in.Dir, Args: in.leadingOperands(), Trailing: in.trailingOperands()}.Run(recipeHost{in.Cmd})
	case errors.Is(err, recipe.ErrAbsent) && (isDigits(in.Operand(0)) || in.Exists(in.Space.Home+"/.taskrc") == workspace.File):
		unknown(in) // Taskwarrior has the same name
		return
	}
	in.ranRecipe(strings.Join(in.leadingOperands(), " "), err)
}

// runsCommitHooks looks through the hooks that the project itself spells out.
func runsCommitHooks(in *Invocation) {
	file, err := in.recipeFile("-c --config", ".pre-commit-config.yaml")
	var m manifest
	if err == nil {
		m, err = in.manifestAt(file)
	}
	for _, repo := range m.Get("repos").Items() {
		for _, hook := range repo.Get("hooks").Items() {
			id, entry := hook.Get("id").Text(), hook.Get("entry").Text()
			if entry != "" && !listed("pygrep fail", hook.Get("language").Text()) && (in.Operand(0) == "" || in.Has("--files") || in.Operand(0) == id) {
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

func runsHookTool(in *Invocation) {
	switch verb := in.Operand(0); {
	case verb == "uninstall" || in.Has("--uninstall"):
		in.Noun = "hooks"
		weakens(in)
	case verb == "" || listed("install init run check fix validate", verb):
		runsProject(in)
	default:
		unfamiliar(in)
	}
}
