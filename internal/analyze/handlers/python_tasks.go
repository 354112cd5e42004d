package handlers

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// runsPythonTask runs the task that the first operand names, or else the program.
func runsPythonTask(in *Invocation) {
	if err := in.followsPythonTask(in.Operands); errors.Is(err, recipe.ErrAbsent) || in.Place != "" {
		if _, program, inEnvironment := strings.Cut(in.Operand(0), ":"); inEnvironment && in.Program == "hatch" {
			in.Operands[0] = program
		}
		runsInPythonProject(in)
	} else {
		in.ranRecipe(in.Operand(0), err)
	}
}

func runsPoeTask(in *Invocation) { in.ranRecipe(in.Operand(0), in.followsPythonTask(in.Operands)) }

// followsPythonTask looks through a task of Poe, PDM, Hatch, Rye, Pipenv or Pixi.
func (in *Invocation) followsPythonTask(argv []string) error {
	if len(argv) == 0 {
		return recipe.ErrAbsent
	}
	if !trace.Known(argv[0]) {
		return errUnseen
	}
	name := argv[0]
	m, err := in.manifest(in.described.Manifest)
	if err != nil {
		return err
	}
	tool := cmp.Or(m.Get("tool", in.Program), m.Node)
	tasks := cmp.Or(tool.Get("tasks"), tool.Get("scripts"))
	if in.Program == "hatch" {
		environment := cmp.Or(in.Value("-e --env"), "default")
		if before, after, ok := strings.Cut(name, ":"); ok {
			environment, name = before, after
		}
		if tasks = tool.Get("envs", environment, "scripts"); tasks.Get(name) == nil {
			tasks = tool.Get("envs", "default", "scripts")
		}
	}
	if tasks.Get(name) == nil {
		if tool.Get("include") != nil {
			return errUnseen
		}
		return recipe.ErrAbsent
	}
	run := pythonTasks{in, m, tasks, map[string]bool{}}
	run.named("pre_"+name, nil)
	run.named(name, argv[1:])
	run.named("post_"+name, nil)
	return nil
}

type pythonTasks struct {
	*Invocation
	file    manifest
	tasks   *recipe.Node
	started map[string]bool
}

// named runs a task unless it has started already, and reports whether it did.
func (p pythonTasks) named(name string, args []string) bool {
	task := p.tasks.Get(name)
	if task == nil || p.started[name] {
		return false
	}
	p.started[name] = true
	p.run(name, task, args)
	return true
}

func (p pythonTasks) run(name string, task *recipe.Node, args []string) {
	for _, item := range task.Items() {
		if !item.Table() {
			p.line(name, item.Text(), args)
			continue
		}
		for key, value := range item.All() {
			switch {
			case key == "cmd" && value.Text() == "":
				p.line(name, recipe.Quoted(value.Texts()), args)
			case key == "script" || key == "call":
				p.callsPython(value.Text(), args)
			case listed("cmd shell ref task sequence parallel composite chain switch control deps depends-on depends_on", key):
				p.run(name, value, args)
			case key == "expr" || key == "cwd" || key == "working_dir":
				p.ranRecipe(name, errUnseen)
			}
		}
	}
}

// line runs a command, whose first word may name another task.
func (p pythonTasks) line(name, text string, args []string) {
	text = withoutPlaceholders(strings.TrimPrefix(text, "- "), p.file.dir())
	words := orBlank(strings.Fields(text))
	ranAlready := len(words) == 1 && words[0] != name && p.started[words[0]]
	if !ranAlready && !p.named(words[0], append(words[1:], args...)) {
		p.runScript(p.file, name, text, args...)
	}
}

// withoutPlaceholders fills in the {name} and {name:default} fields of tox and Hatch.
func withoutPlaceholders(text, root string) string {
	text = strings.NewReplacer("{toxinidir}", root, "{tox_root}", root, "{root}", root, "{envpython}", "python", "{env_python}", "python", "{/}", "/",
		"{envtmpdir}", root+"/.tox/tmp", "{env_tmp_dir}", root+"/.tox/tmp", "{toxworkdir}", root+"/.tox", "{envdir}", root+"/.tox/env").Replace(text)
	for _, opening := range [...]string{"{posargs", "{args"} {
		if before, rest, ok := strings.Cut(text, opening); ok {
			fallback, after, _ := strings.Cut(rest, "}")
			text = before + strings.TrimPrefix(fallback, ":") + after
		}
	}
	return text
}

func runTox(in *Invocation) {
	if len(in.BeforeDashes()) > 0 {
		in.unclaimed(in.Operand(0))
	}
	m, err := in.chosenManifest("-c --conf", "tox.ini tox.toml pyproject.toml setup.cfg")
	if m.Get("tool", "tox", "legacy_tox_ini") != nil {
		err = errUnseen
	}
	settings := cmp.Or(m.Get("tool", "tox"), m.Node)
	wanted := strings.Join(in.Values("-e"), ",")
	if wanted == "" && !in.Has("-m -f") {
		list := cmp.Or(settings.Get("tox", "envlist"), settings.Get("tox", "env_list"), settings.Get("env_list"))
		wanted = strings.Join(list.Texts(), ",")
	}
	every := wanted == "" || wanted == "ALL" || !trace.Known(wanted) || strings.Contains(wanted, "{")
	for _, table := range [...]*recipe.Node{settings, settings.Get("env")} {
		for section, environment := range table.All() {
			name := strings.TrimPrefix(section, "testenv:")
			if every || listed("testenv env_run_base", section) || strings.Contains(name, "{") || strings.Contains(wanted, name) {
				in.runsToxCommands(m, name, environment)
			}
		}
	}
	script.Tests(in.Cmd, code.Python)
	in.ranRecipe(cmp.Or(in.Value("-e"), "test"), err)
}

func (in *Invocation) runsToxCommands(m manifest, name string, environment *recipe.Node) {
	for _, key := range [...]string{"commands_pre", "commands", "commands_post"} {
		for _, command := range environment.Get(key).Items() {
			text := cmp.Or(strings.ReplaceAll(command.Text(), "\\\n", " "), recipe.Quoted(command.Texts()))
			for line := range strings.Lines(text) {
				if factors, rest, ok := strings.Cut(line, ": "); ok && !strings.Contains(factors, " ") {
					line = rest
				}
				in.runScript(m, name, withoutPlaceholders(strings.TrimLeft(line, "-! \n"), m.dir()), in.AfterDashes()...)
			}
		}
	}
}

func runNox(in *Invocation) {
	in.runsWrittenFile("noxfile.py")
	in.Operands = slices.Concat(in.Values("-s --session --sessions -e -k --keywords -t --tags"), in.BeforeDashes())
	runsNamedTasks(in)
}
