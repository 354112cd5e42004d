package handlers

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/coarse"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/wordlist"
)

// The words in the names of tasks that only check, build or start the project.
const (
	testWords  = "test tests spec specs check verify e2e ci coverage cov unit bench benchmark precommit"
	buildWords = "build all default compile assemble package bundle jar war classes lint format fmt spotless ktlint detekt checkstyle pmd spotbugs " +
		"jacoco kover typecheck type types tsc mypy phpstan psalm rubocop analyze analyse validate generate gen codegen doc docs javadoc dokka clean dist site report " +
		"dependencies dependency deps tasks projects properties help wrapper scalafmt scalafix credo dialyzer enforce kapt ksp"
	startWords = "run dev serve start watch preview debug"
	usualWords = testWords + " " + buildWords + " " + startWords
)

func taskAction(words []string) effect.Action {
	switch {
	case anyListed(testWords, words):
		return effect.ActTest
	case anyListed("build all compile assemble package bundle", words):
		return effect.ActBuild
	}
	return effect.ActRun
}

// runsNamedTasks treats each target as a task.
func runsNamedTasks(in *Invocation) {
	if len(in.targets()) == 0 {
		builds(in)
	}
	for _, name := range in.targets() {
		in.namedTask(name)
	}
}

// namedTask judges a task whose recipe is a program of its own, as in Gradle or Rake:
// by its source where the project defines it, and otherwise by its name.
func (in *Invocation) namedTask(name string) {
	if in.Program == "mix" && in.runsMixAlias(name) {
		return
	}
	words, title := splitWords(name), strings.TrimSpace(in.Title()+" "+name)
	usual := !slices.ContainsFunc(words, func(word string) bool { return !listed(usualWords, word) })
	action, category, changing := changeInTask(words)
	definition := in.definitionOf(name, usual)
	switch mild := action == effect.ActChange && !effect.LooksProduction(name) || action == effect.ActCreate; {
	case changing && (len(definition) == 0 || !mild):
		e := in.Effect(action, "")
		e.Verbs, e.Summary = words, "runs "+title
		if effect.LooksProduction(name) {
			e.Place = name
		}
		in.Soft(category, e)
		script.Survey(in.Cmd, script.Standard, definition)
	case usual:
		script.Survey(in.Cmd, script.Standard, definition)
		in.Project(title, taskAction(words))
	case len(definition) > 0:
		script.Survey(in.Cmd, script.Custom, definition)
		in.checksPrerequisites(title, definition)
		for _, text := range definition {
			if listed(".php .rake", filepath.Ext(text.File)) {
				in.checksCommandCode(name, text.Code)
			}
		}
		in.Project(title, taskAction(words))
		in.runsApplication = true
	case trace.Known(name) && anyListed(usualWords, words):
		in.Project(title, taskAction(words))
	default:
		in.Unknown(in.Program, "runs the task "+name+" of "+in.Program+", whose effects the gate does not know")
	}
}

// runsMixAlias runs the tasks that mix.exs lists under a name, and reports whether it does list any.
func (in *Invocation) runsMixAlias(name string) bool {
	text, _ := in.Peek("mix.exs") // Mix fails on a file that it cannot read
	_, aliases, _ := strings.Cut(text, "aliases")
	_, list, found := strings.Cut(strings.NewReplacer(`"`+name+`":`, " "+name+":", "["+name+":", " "+name+":").Replace(aliases), " "+name+": [")
	list, _, _ = strings.Cut(list, "]")
	if !found || strings.ContainsAny(list, "&#") { // a function, or text that is worked out
		return false
	}
	for i, task := range strings.Split(list, `"`) {
		if words := strings.Fields(task); i%2 == 1 && len(words) > 0 && words[0] != name {
			in.Run(append([]string{"mix"}, words...)...)
		}
	}
	return true
}

// changeInTask is changeIn for the words of a task's name.
func changeInTask(words []string) (effect.Action, effect.Category, bool) {
	acts := slices.Clone(words)
	if len(words) > 1 && listed(testWords+" "+buildWords+" install", words[0]) && !anyListed("ci and", words) { // assembleRelease names a variant
		acts = slices.DeleteFunc(acts, func(word string) bool { return word == "release" || word == "install" })
	}
	acts = slices.DeleteFunc(acts, func(word string) bool { return listed(startWords+" apply fix update", word) })
	action, category, changing := changeIn(acts)
	if anyListed("flyway liquibase db database jib prod production", words) && !changing && !anyListed("info status validate build compile assemble bundle test", words) {
		return effect.ActChange, effect.Infrastructure, true
	}
	return action, category, changing
}

// checksPrerequisites records it if a task builds on one of a plug-in's whose name says that it reaches out.
func (in *Invocation) checksPrerequisites(title string, definition []script.Text) {
	for _, text := range definition {
		for line := range strings.Lines(text.Code) {
			words := splitWords(line)
			if anyListed("depends finalized task tasks", words) && anyListed("publish deploy push upload release jib flyway liquibase db", words) {
				in.Unknown(in.Program, "runs "+title+", which also runs a task that may change something elsewhere")
				return
			}
		}
	}
}

// definitionOf returns the project's code for a task, with the tasks and functions that it names. A usual task is sought only at the top.
func (in *Invocation) definitionOf(name string, usual bool) (texts []script.Text) {
	if name == "" || !trace.Known(name) || in.Place != "" {
		return nil
	}
	folders := ". * gradle lib/tasks lib/tasks/* buildSrc/src/main/*"
	if usual {
		folders = ". lib/tasks"
	} else if texts = in.commandFiles(name); len(texts) > 0 {
		return texts
	}
	definitions := map[string][]script.Text{}
	for _, file := range script.Files(in.Cmd, in.filesIn(folders, in.buildScripts)...) {
		for key, blocks := range coarse.Definitions(file.Code) {
			file.Code = strings.Join(blocks, "")
			definitions[key] = append(definitions[key], file)
		}
	}
	byFile := map[string]string{}
	for wanted := []string{name[strings.LastIndexAny(name, ":.")+1:]}; len(wanted) > 0; wanted = wanted[1:] {
		key := coarse.Key(wanted[0])
		for _, block := range definitions[key] {
			if byFile[block.File] += block.Code; in.Spend(len(byFile[block.File])) {
				wanted = append(wanted, coarse.Words(block.Code)...)
			}
		}
		delete(definitions, key)
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		texts = append(texts, script.Text{File: file, Code: byFile[file], Dialect: coarse.DialectOf(file)})
	}
	return texts
}

// commandFiles returns the file of a task in Mix, Laravel or Symfony, which each have their own.
func (in *Invocation) commandFiles(name string) []script.Text {
	var files []string
	switch in.Program {
	case "mix":
		files = in.filesIn("lib/mix/tasks", name+".ex "+strings.ReplaceAll(name, ".", "/")+".ex "+strings.ReplaceAll(name, ".", "_")+".ex")
	case "artisan", "console", "symfony":
		files = slices.DeleteFunc(in.filesIn("app/Console/Commands app/Console/Commands/* src/Command", "*.php"), func(file string) bool {
			text, _ := in.Peek(file) // a file that cannot be read defines nothing
			return !containsAny(strings.NewReplacer(" ", "'", `"`, "'").Replace(text), "'"+name+"'")
		})
	}
	return script.Files(in.Cmd, files...)
}

// filesIn returns the files in any of the folders that match any of the patterns.
func (in *Invocation) filesIn(folders, patterns string) (files []string) {
	dir := in.Resolve(".")
	for folder := range strings.FieldsSeq(folders) {
		for pattern := range strings.FieldsSeq(patterns) {
			found, _ := recipe.Glob(recipeHost{in.Cmd}, dir, folder+"/"+pattern)
			files = append(files, slices.DeleteFunc(found, func(file string) bool { return dir == "" || !in.isFile(file) })...)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// localRules end the names of the Bazel rules that only change the checkout or this machine's images.
const localRules = "load image tarball test gazelle buildifier format multirun_format files file requirements lock"

// runsBazelTarget judges a target by its rule, or by its name if that is not found.
func runsBazelTarget(in *Invocation) {
	label := in.Operand(0)
	folder, name, named := strings.Cut(label, ":")
	if !named {
		name = path.Base(folder)
	}
	if rest, fromRoot := strings.CutPrefix(folder, "//"); fromRoot {
		root, _ := in.FindUp("MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel")
		folder = filepath.Join(filepath.Dir(root), rest)
	}
	c := in.In(folder)
	for _, file := range script.Files(c, c.Resolve("BUILD.bazel"), c.Resolve("BUILD")) {
		rule, block := coarse.Rule(file.Code, name)
		if rule == "" {
			continue
		}
		title, words := in.Title()+" "+label, splitWords(rule)
		switch in.Inside(file.File, block); {
		case listed(localRules, words[len(words)-1]):
		case strings.HasSuffix(rule, "_binary"):
			in.runsSourcesOf(c.Dir, block)
		default:
			in.Unknown(label, "runs "+title+", a target of the rule "+rule+", whose effects the gate does not know")
		}
		in.Project(title, effect.ActRun)
		return
	}
	buildsTargets(in)
}

// runsSourcesOf looks through the program that a rule builds from a folder.
func (in *Invocation) runsSourcesOf(dir, block string) {
	program := *in
	program.Cmd = in.In(dir)
	for _, word := range strings.Split(block, `"`) {
		if interpreter, ok := strings.CutPrefix(filepath.Ext(word), "."); ok && listed("sh py js", interpreter) {
			in.Capture(strings.NewReplacer("py", "python", "js", "node").Replace(interpreter), program.Abs(word))
			return
		}
	}
	program.surveysProgram(".go|.rs|.java|.kt|.scala|.c|.cc|.cpp|.cs|.swift", "")
}

// runsBuildScripts judges the harm that this session has spelled out in the files that match the patterns, and a leak
// in those of the working folder. The rest is the project's code, of which a task's own part is judged when it runs.
func (in *Invocation) runsBuildScripts(patterns string) {
	if in.buildScripts = patterns; patterns == "" || in.Place != "" {
		return
	}
	for _, file := range in.TouchedFiles(in.Space.Project) {
		matches := func(pattern string) bool { return wordlist.Fits(pattern, filepath.Base(file)) }
		judged := func(s effect.Script) bool { return s.Name == in.Space.Show(file) } // a script may start its own tool
		if !slices.ContainsFunc(strings.Fields(patterns), matches) || slices.ContainsFunc(in.Scripts, judged) {
			continue
		}
		c := in.In(filepath.Dir(file))
		if filepath.Ext(file) == ".rake" { // tasks run in the project's root
			c = in.Cmd
		}
		script.Additions(c, file)
	}
	for _, file := range in.filesIn(".", patterns) {
		if !in.Touched(file) && !in.Recalled && !slices.ContainsFunc(in.Scripts, func(s effect.Script) bool { return s.Name == in.Space.Show(file) }) {
			script.Leaks(in.Cmd, file)
		}
	}
}
