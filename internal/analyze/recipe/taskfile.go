package recipe

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/wordlist"
)

// Taskfile is one run of Task.
type Taskfile struct {
	File, Invoked string
	// Args are the tasks and NAME=value variables; Trailing is what follows "--".
	Args, Trailing []string
}

// Run passes the tasks' commands to the host.
func (call Taskfile) Run(host Host) error {
	t := &taskRun{evaluation: newEvaluation(host), given: map[string]string{}}
	dir := filepath.Dir(call.File)
	builtIn := map[string]string{"CLI_ARGS": strings.TrimSpace(Quoted(call.Trailing)), "ROOT_DIR": dir, "USER_WORKING_DIR": call.Invoked, "TASK_EXE": "task"}
	var names []string
	for _, arg := range call.Args {
		if name, value, ok := strings.Cut(arg, "="); ok {
			builtIn[name], t.given[name] = value, value
		} else {
			names = append(names, arg)
		}
	}
	if len(names) == 0 {
		names = []string{"default"}
	}
	return t.everyOutcome(func() (found bool) {
		t.root = t.load(call.File, taskScope{step: Step{Dir: dir}, vars: builtIn})
		for _, name := range names {
			found = t.call(t.root, name, nil) || found
		}
		return found
	})
}

type taskRun struct {
	*evaluation
	root  taskScope
	given map[string]string
}

// taskScope is a Taskfile with the variables, folder and environment in force.
type taskScope struct {
	file *Node
	vars map[string]string
	step Step
}

func (t *taskRun) load(file string, s taskScope) taskScope {
	var err error
	if s.file, err = Load(t.Host, file); err != nil {
		t.fail("the gate cannot read %s", file)
	}
	s.step.File, s.vars = file, maps.Clone(s.vars)
	s.vars["TASKFILE_DIR"] = filepath.Dir(file)
	return t.within(s, s.file, t.given)
}

// within adds the variables and environment of a file, an include or a task, but for those that are kept.
func (t *taskRun) within(s taskScope, n *Node, kept map[string]string) taskScope {
	s.vars = maps.Clone(s.vars)
	for name, value := range n.Get("vars").All() {
		if s.vars[name] = t.variable(s, value); kept[name] != "" {
			s.vars[name] = kept[name]
		}
	}
	for name, value := range n.Get("env").All() {
		text := t.variable(s, value)
		s.vars[name], s.step.Env = cmp.Or(s.vars[name], text), append(slices.Clip(s.step.Env), name+"="+text)
	}
	for _, file := range n.Get("dotenv").Texts() {
		s.step.EnvFiles = append(slices.Clip(s.step.EnvFiles), Join(s.step.Dir, t.render(s, file)))
	}
	return s
}

func (t *taskRun) variable(s taskScope, value *Node) string {
	switch {
	case value.Get("sh") != nil:
		return t.output(s.step.Dir, t.render(s, value.Get("sh").Text()))
	case value.Table():
		return t.hole("{{…}}")
	}
	return t.render(s, t.join(value.Texts(), " "))
}

func (t *taskRun) render(s taskScope, text string) string {
	return t.fill(text, func(expression string) string {
		expression = strings.TrimSpace(strings.Trim(expression, "-"))
		reference, filter, _ := strings.Cut(expression, "|")
		name, isVariable := strings.CutPrefix(strings.TrimSpace(reference), ".")
		fallback, defaults := strings.CutPrefix(strings.TrimSpace(filter), `default "`)
		switch {
		case expression == "exeExt":
			return ""
		case !isVariable || strings.ContainsAny(name, " .") || filter != "" && (!defaults || strings.Contains(fallback, "|")):
			return t.opaque(expression)
		}
		value, set := s.vars[name]
		if !set {
			value, set = t.Variable(name)
		}
		if !set && !defaults && len(s.step.EnvFiles) > 0 {
			return "${" + name + "}"
		}
		return cmp.Or(value, strings.TrimSuffix(fallback, `"`))
	})
}

// call runs the named task of a file or of those that it includes, and reports whether there is one.
func (t *taskRun) call(s taskScope, name string, passed map[string]string) (found bool) {
	if !t.enter() {
		return false
	}
	defer t.leave()
	if rest, fromRoot := strings.CutPrefix(name, ":"); fromRoot {
		s, name = t.root, rest
	}
	t.requireKnown(name)
	for key, task := range s.file.Get("tasks").All() {
		if wordlist.Fits(key, name) || slices.Contains(task.Get("aliases").Texts(), name) {
			t.runTask(s, name, task, passed)
			found = true
		}
	}
	namespace, rest, _ := strings.Cut(name, ":")
	for key, include := range s.file.Get("includes").All() {
		switch {
		case found:
		case include.Get("flatten").Text() == "true":
			found = t.call(t.included(s, include), name, passed)
		case key == namespace || slices.Contains(include.Get("aliases").Texts(), namespace):
			found = t.call(t.included(s, include), cmp.Or(rest, "default"), passed)
		}
	}
	return found
}

// TaskfileNames are the files that Task looks for, in order.
const TaskfileNames = "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml taskfile.dist.yml Taskfile.dist.yaml taskfile.dist.yaml"

func (t *taskRun) included(s taskScope, include *Node) taskScope {
	dir := filepath.Dir(s.step.File)
	file := Join(dir, t.render(s, cmp.Or(include.Text(), include.Get("taskfile").Text())))
	names, _ := t.List(file)
	for name := range strings.FieldsSeq(TaskfileNames) {
		if slices.Contains(names, name) {
			file += "/" + name
			break
		}
	}
	if other := include.Get("dir").Text(); other != "" {
		s.step.Dir = Join(dir, t.render(s, other))
	}
	return t.load(file, t.within(s, include, nil))
}

func (t *taskRun) runTask(outer taskScope, name string, task *Node, passed map[string]string) {
	s := outer
	s.vars, s.step.Name = maps.Clone(s.vars), name
	maps.Copy(s.vars, passed)
	s.vars["TASK"] = name
	s = t.within(s, task, nil)
	s.step.Dir = Join(s.step.Dir, t.render(s, task.Get("dir").Text()))
	for _, dependency := range task.Get("deps").Items() {
		t.callFrom(outer, s, dependency)
	}
	commands := task.Items()
	if task.Table() {
		commands = slices.Concat(task.Get("if").Items(), task.Get("preconditions").Items(), task.Get("status").Items(), task.Get("cmd").Items(), task.Get("cmds").Items())
	}
	for _, command := range commands {
		for _, s := range t.iterations(s, command) {
			command = cmp.Or(command.Get("defer"), command)
			if command.Get("task") != nil {
				t.callFrom(outer, s, command)
			}
			for _, script := range [...]*Node{command.Get("if"), command, command.Get("cmd"), command.Get("sh")} {
				s.step.Script = t.render(s, script.Text())
				t.run(s.step)
			}
		}
	}
}

// iterations returns a scope for each turn of a command's loop.
func (t *taskRun) iterations(s taskScope, command *Node) []taskScope {
	loop := command.Get("for")
	if loop == nil {
		return []taskScope{s}
	}
	items := loop.Texts()
	if loop.Table() || loop.Text() != "" {
		items = []string{t.hole("{{.ITEM}}")}
	}
	var scopes []taskScope
	for _, item := range items {
		if !t.affords(48 * (1 + len(s.vars))) {
			break
		}
		s.vars = maps.Clone(s.vars)
		s.vars[cmp.Or(loop.Get("as").Text(), "ITEM")] = item
		scopes = append(scopes, s)
	}
	return scopes
}

func (t *taskRun) callFrom(file, caller taskScope, reference *Node) {
	for _, caller := range t.iterations(caller, reference) {
		passed := map[string]string{}
		for name, value := range reference.Get("vars").All() {
			passed[name] = t.variable(caller, value)
		}
		t.call(file, t.render(caller, cmp.Or(reference.Text(), reference.Get("task").Text())), passed)
	}
}
