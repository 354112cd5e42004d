package recipe

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/wordlist"
)

// Mise is one run of a mise task.
type Mise struct {
	Dir, Home string
	// Task may be a pattern.
	Task string
	Args []string
}

type miseRun struct {
	*evaluation
	Mise
	configs []miseTask
	tasks   []miseTask
	started map[string]bool
}

// miseTask is a task's table, or a configuration's, with the folder that it belongs to.
type miseTask struct {
	*Node
	name, file, root string
}

// Run passes the task's commands to the host. Where several files define it, all of them count.
func (call Mise) Run(host Host) error {
	m := &miseRun{evaluation: newEvaluation(host), Mise: call, started: map[string]bool{}}
	for dir := call.Dir; ; dir = filepath.Dir(dir) {
		if m.loadFolder(dir); dir == filepath.Dir(dir) {
			break
		}
	}
	settings, _ := host.Variable("XDG_CONFIG_HOME")
	own, _ := host.Variable("MISE_CONFIG_DIR")
	m.loadOwnFolder(cmp.Or(own, cmp.Or(settings, call.Home+"/.config")+"/mise"), call.Home)
	m.loadOwnFolder("/etc/mise", "/")
	for _, name := range [...]string{"MISE_GLOBAL_CONFIG_FILE", "MISE_CONFIG_FILE", "MISE_DEFAULT_CONFIG_FILENAME", "MISE_OVERRIDE_CONFIG_FILENAMES"} {
		if file, set := host.Variable(name); set {
			m.loadConfig(Join(call.Dir, file), call.Dir)
		}
	}
	return m.everyOutcome(func() bool { return m.call(call.Task, call.Args) })
}

func (m *miseRun) list(dir string) []string {
	names, known := m.List(dir)
	if !known {
		m.fail("the gate cannot see into %s", dir)
	}
	return names
}

func (m *miseRun) loadFolder(root string) {
	for _, name := range m.list(root) {
		if name == ".config" {
			for _, name := range m.list(filepath.Join(root, name)) {
				m.loadEntry(filepath.Join(root, ".config", name), root)
			}
		}
		m.loadEntry(filepath.Join(root, name), root)
	}
}

func (m *miseRun) loadEntry(file, root string) {
	switch name := strings.TrimPrefix(filepath.Base(file), "."); {
	case name == "mise":
		m.loadOwnFolder(file, root)
	case name == "mise-tasks":
		m.loadScripts(file, "", root)
	case strings.HasPrefix(name, "mise.") && strings.HasSuffix(name, ".toml"):
		m.loadConfig(file, root)
	}
}

func (m *miseRun) loadOwnFolder(dir, root string) {
	for _, name := range m.list(dir) {
		switch file := filepath.Join(dir, name); {
		case name == "tasks":
			m.loadScripts(file, "", root)
		case name == "conf.d":
			for _, name := range m.list(file) {
				m.loadConfig(filepath.Join(file, name), root)
			}
		case strings.HasSuffix(name, ".toml"):
			m.loadConfig(file, root)
		}
	}
}

func (m *miseRun) loadConfig(file, root string) {
	if slices.ContainsFunc(m.configs, func(c miseTask) bool { return c.file == file }) {
		return
	}
	config := m.loadTasks(file, root, "tasks")
	m.configs = append(m.configs, miseTask{Node: config, file: file, root: root})
	for _, include := range config.Get("task_config", "includes").Texts() {
		paths, known := Glob(m.Host, root, include)
		if !known || strings.Contains(include, ":") {
			m.fail("the gate cannot read its tasks in %s", include)
		}
		for _, included := range paths {
			if strings.HasSuffix(included, ".toml") {
				m.loadTasks(included, root)
			} else {
				m.loadScripts(included, "", root)
			}
		}
	}
}

func (m *miseRun) loadTasks(file, root string, table ...string) *Node {
	config, err := Load(m.Host, file)
	if err != nil && !absent(err) {
		m.fail("the gate cannot read %s", file)
	}
	for name, task := range config.Get(table...).All() {
		m.tasks = append(m.tasks, miseTask{task, name, file, root})
	}
	return config
}

// loadScripts adds the files below dir as tasks, with the settings in their "#MISE" lines.
func (m *miseRun) loadScripts(dir, prefix, root string) {
	if !m.enter() {
		return
	}
	defer m.leave()
	for _, name := range m.list(dir) {
		file := filepath.Join(dir, name)
		text, err := m.Read(file)
		if names, _ := m.List(file); err != nil && len(names) > 0 {
			m.loadScripts(file, prefix+name+":", root)
			continue
		}
		var header strings.Builder
		for line := range strings.Lines(Plain(text)) {
			for _, marker := range [...]string{"MISE ", "[MISE] ", "mise "} {
				if setting, ok := strings.CutPrefix(strings.TrimLeft(line, "#/ "), marker); ok && strings.IndexByte("#/", line[0]) >= 0 && strings.Contains(setting, "=") {
					header.WriteString(setting)
				}
			}
		}
		task, err := ParseTOML(header.String())
		if err != nil {
			m.fail("the gate cannot read the settings in %s", file)
			continue
		}
		task.add("file", &Node{text: file})
		m.tasks = append(m.tasks, miseTask{task, strings.TrimSuffix(prefix+name, ":_default"), file, root})
	}
}

func (m *miseRun) call(pattern string, args []string) (found bool) {
	if m.requireKnown(pattern); strings.HasPrefix(pattern, "//") || strings.HasPrefix(pattern, ":") || strings.Contains(pattern, "{") {
		m.fail("the gate cannot tell which tasks %s names", pattern)
	}
	if !m.enter() {
		return false
	}
	defer m.leave()
	for _, task := range m.tasks {
		names := append(task.Get("alias").Texts(), task.name, strings.TrimSuffix(task.name, path.Ext(task.name)))
		if !slices.ContainsFunc(names, func(name string) bool { return wordlist.Fits(pattern, name) }) {
			continue
		}
		found = true
		if key := task.file + task.name + Quoted(args); !m.started[key] {
			m.started[key] = true
			m.runTask(task, args)
		}
	}
	return found
}

func (m *miseRun) runTask(task miseTask, args []string) {
	step := Step{File: task.file, Name: task.name, Dir: Join(task.root, m.render(task, task.Get("dir").Text()))}
	for _, config := range append(slices.Clone(m.configs), task) {
		for _, env := range config.Get("env").Items() {
			m.addEnvironment(&step, config, env)
		}
	}
	if task.Get("extends") != nil {
		m.fail("its task %s extends a template", task.name)
	}
	for _, dependency := range slices.Concat(task.Get("depends").Items(), task.Get("depends_post").Items()) {
		m.callNamedIn(task, dependency)
	}
	if file := task.Get("file").Text(); strings.Contains(file, "://") {
		m.fail("its task %s is downloaded", task.name)
	} else if file != "" {
		step.Script = Quoted(append([]string{Join(task.root, m.render(task, file))}, args...))
		m.run(step)
	}
	commands := task.Items()
	if task.Table() {
		commands = task.Get("run").Items()
	}
	for i, command := range commands {
		if command.Table() {
			m.callNamedIn(task, command)
			continue
		}
		step.Script = strings.TrimSpace(m.render(task, command.Text()))
		switch shell := task.Get("shell").Text(); {
		case strings.HasPrefix(step.Script, "#!"):
			step.Args = args
		case shell != "":
			step.Script = shell + Quoted(append([]string{step.Script}, args...))
		case i == len(commands)-1:
			step.Script += Quoted(args)
		}
		m.run(step)
	}
}

// callNamedIn runs the tasks that a dependency or a step names.
func (m *miseRun) callNamedIn(task miseTask, reference *Node) {
	for _, text := range slices.Concat(reference.Texts(), reference.Get("task").Texts(), reference.Get("tasks").Texts()) {
		words := slices.DeleteFunc(strings.Fields(m.render(task, text)), func(word string) bool { return word[0] != '-' && strings.Contains(word, "=") })
		if len(words) > 0 {
			m.call(words[0], append(words[1:], reference.Get("args").Texts()...))
		}
	}
}

func (m *miseRun) addEnvironment(step *Step, owner miseTask, env *Node) {
	for name, value := range env.All() {
		if text := cmp.Or(value.Text(), value.Get("value").Text()); text != "" {
			step.Env = append(step.Env, name+"="+m.render(owner, text))
		}
	}
	for _, file := range env.Get("_", "file").Texts() {
		step.EnvFiles = append(step.EnvFiles, Join(owner.root, m.render(owner, file)))
	}
	for _, file := range env.Get("_", "source").Texts() {
		m.run(Step{File: owner.file, Name: "env", Dir: owner.root, Script: "source" + Quoted([]string{Join(owner.root, m.render(owner, file))})})
	}
}

func (m *miseRun) render(owner miseTask, text string) string {
	if strings.Contains(text, "{%") {
		m.fail("its task %s is built by a template", owner.name)
	}
	if !m.enter() {
		return ""
	}
	defer m.leave()
	return m.fill(text, func(expression string) string {
		switch table, name, _ := strings.Cut(expression, "."); table {
		case "config_root":
			return owner.root
		case "cwd":
			return m.Dir
		case "env", "vars":
			for _, config := range m.configs {
				if value := config.Get(table, name).Text(); value != "" && !strings.Contains(value, expression) {
					return m.render(config, value)
				}
			}
			if value, set := m.Variable(name); set && table == "env" {
				return value
			}
		}
		if command, ok := strings.CutPrefix(expression, "exec(command="); ok && isQuoted(command) && quotedLength(command) == len(command)-1 {
			return m.output(owner.root, command[1:len(command)-2])
		}
		return m.opaque(expression)
	})
}
