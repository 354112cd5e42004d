// Package script turns what a Python, JavaScript or other script would do into effects.
package script

import (
	"cmp"
	"maps"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/coarse"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/workspace"
)

// Inline records the effects of code that is given as text, with args as its arguments.
func Inline(c *shell.Cmd, lang code.Language, text string, args ...string) {
	if text, ok := c.Code(c.Name, text); ok {
		c.Routine(effect.Run, effect.ActRun, filepath.Base(c.Name))
		(&run{Cmd: c, lang: lang}).analyze("", text, args)
	}
}

// InConsole is Inline for code whose use of the database the caller weighs.
func InConsole(c *shell.Cmd, lang code.Language, text string) {
	(&run{Cmd: c, lang: lang, console: true}).analyze("", text, nil)
}

// File records the effects of running a script file.
func File(c *shell.Cmd, lang code.Language, path string, args ...string) {
	if resolved, text, ok := c.Source(path); ok {
		Source(c, lang, resolved, text, args...)
	}
}

// Source is File for a script that has been read already.
func Source(c *shell.Cmd, lang code.Language, path, text string, args ...string) {
	c.Routine(effect.Run, effect.ActRun, c.Space.Show(path))
	(&run{Cmd: c, lang: lang, test: trace.IsTest(c.Space.Show(path))}).file(path, text, args)
}

// run is one script being turned into effects.
type run struct {
	*shell.Cmd
	lang code.Language
	// main is the script's path, or "" for inline code.
	main string
	// test is set for a test, and suite when a test runner loads it. mocks is set if it also replaces what it calls.
	test, suite, mocks bool
	// global is set for what a test runner runs once, before or after all tests. console is as for InConsole.
	global, console bool

	// peer is another machine that the script opens a raw connection to.
	peer string

	dotEnv  map[string]string
	modules modules
	trusts  map[string]trust
	// results holds what earlier operations read, so that later ones carry its taint.
	results map[code.Source]string
}

func (r *run) file(path, text string, args []string) {
	text, ok := r.Code(r.Space.Show(path), text)
	if !ok {
		return
	}
	if r.Cmd, ok = r.Inside(path, text); ok {
		r.analyze(path, text, args)
		if !r.suite && r.trustIn(path) != fresh { // in fresh code, whatever is not understood is an effect
			r.Unproven(path)
		}
	}
}

func (r *run) analyze(path, text string, args []string) {
	if len(text) > shell.MaxText {
		r.Limit("runs a script past the limit of 1 MiB")
		return
	}
	if !trace.Known(path) { // a process substitution
		path = ""
	}
	if r.lang != code.Python && r.lang != code.JavaScript {
		r.survey(path, text, args)
		return
	}
	cmd := *r.Cmd
	cmd.Conditional = true // its operations come without their branches
	r.Cmd, r.main = &cmd, path
	r.mocks = r.test && (strings.Contains(text, "mock") || strings.Contains(text, "Mock") || strings.Contains(text, "monkeypatch"))
	proc := code.Process{Dir: filepath.ToSlash(r.Dir), Home: r.Space.Home, TempDir: r.Space.TempDir(), Env: r.variable, Load: r.load, Spend: r.Spend}
	for _, arg := range args {
		proc.Args = append(proc.Args, code.Literally(arg))
	}
	text = r.Fill(text, func(h trace.Hole, standIn string) string {
		if h.Number && !h.Own {
			return "1"
		}
		return standIn
	})
	ops := code.Analyze(r.lang, code.Script{Path: filepath.ToSlash(path), Text: text}, proc)
	for _, op := range ops {
		if op.Kind == code.Socket && r.counts(op) && !trace.LocalHost(names.Host(string(op.Target))) {
			r.peer = r.text(op.Target, nil)
		}
	}
	for _, op := range ops {
		if r.counts(op) {
			r.record(op)
		}
	}
	r.Outputs(r.Derived("$("+filepath.Base(r.Name)+" …)", r.Stdin))
}

// survey reads a language that has no parser here.
func (r *run) survey(path, text string, args []string) {
	standing, dialect := Fresh, coarse.Braces
	switch {
	case r.console:
		standing = Console
	case r.test && r.Space.InProject(path):
		standing = Standard
	case r.trustIn(path) != fresh:
		standing = Custom
	}
	switch r.lang {
	case code.Ruby:
		dialect = coarse.Ruby
	case code.Perl:
		dialect = coarse.Perl
	case code.PHP:
		dialect = coarse.PHP
	}
	Survey(r.Cmd, standing, []Text{{File: path, Code: text, Dialect: dialect, script: true}}, args...)
}

// variable returns an environment variable as the script would see it.
func (r *run) variable(name string, dotEnv bool) (string, bool) {
	if value, ok := r.Assigned(name); ok {
		return value, true
	}
	if _, inherited := r.Space.Env(name); !inherited && (dotEnv || filepath.Base(r.Name) == "bun") {
		if r.dotEnv == nil {
			if r.dotEnv = r.DotEnv(".env"); r.test && r.dotEnv != nil {
				maps.Copy(r.dotEnv, r.DotEnv(".env.test"))
			}
		}
		if value, ok := r.dotEnv[name]; ok {
			return value, true
		}
	}
	value := r.Variable(name)
	h, _ := r.Sole(value)
	return value, !h.Unset
}

// trust says whose code a file is. Operations whose targets are known always
// count; the more a file is the project's own, the fewer of the others do.
type trust uint8

const (
	// fresh code is given inline, was made by the session, or lies outside the project. Everything counts.
	fresh trust = iota
	// projectScript is a project file that is run or was edited, or a new test.
	// It may read and write files that it works out for itself.
	projectScript
	// projectLibrary is an untouched module, or an edited test. Only its deletes must be resolved.
	projectLibrary
	// projectSuite is the project's untouched tests.
	projectSuite
)

func (r *run) trustIn(file string) trust {
	t, known := r.trusts[file]
	if known || file == "" {
		return t
	}
	_, drafted := r.Drafted(file)
	touched := r.Touched(file)
	made := touched && (drafted || r.Made(file) || r.Space.Stat(file) == workspace.Absent)
	switch {
	case made && r.suite:
		t = projectScript
	case made || !r.Space.InProject(file):
	case r.global && file == r.main:
		t = projectScript
	case touched && r.suite:
		t = projectLibrary
	case r.suite:
		t = projectSuite
	case touched || file == r.main:
		t = projectScript
	default:
		t = projectLibrary
	}
	if r.trusts == nil {
		r.trusts = map[string]trust{}
	}
	r.trusts[file] = t
	return t
}

// counts reports whether an operation is weighed, given whose code performs it.
func (r *run) counts(op code.Op) bool {
	trust := r.trustIn(op.File)
	if op.Kind == code.Unparsed { // a test runner compiles syntax that is not read here, such as JSX
		return !r.suite && (trust < projectLibrary)
	}
	if op.Kind == code.Foreign {
		return r.countsForeign(op, trust)
	}
	if trust == fresh || r.smuggled(op) {
		return true
	}
	switch op.Kind {
	case code.Read, code.List, code.Write, code.Append, code.Edit, code.MakeDir, code.Prune, code.Copy, code.Link, code.Chmod:
		return op.Target.Shape() != code.Anywhere && cmp.Or(op.To, "/").Shape() != code.Anywhere
	case code.Listen:
		return false // the project's own server
	case code.Delete, code.Move:
		return trust < projectSuite || op.Target.Shape() != code.Anywhere && op.Target.Shape() != code.Below
	case code.Eval:
		return trust < projectLibrary && op.Target == "" // with a target, it imports a module by a computed name
	case code.Obscure:
		return trust < projectLibrary
	case code.Request, code.Socket:
		return trust < projectLibrary && (!r.test || r.global) || trace.Known(names.Host(r.text(op.Target, nil)))
	case code.SQL:
		return trust < projectLibrary || op.Target != "" && op.Detail.Prefix() != ""
	case code.Exec:
		return trust < projectLibrary || op.Argv[0].Known()
	case code.Shell, code.Kill:
		return trust < projectLibrary || op.Target.Prefix() != ""
	}
	return true
}

// countsForeign is counts for a call into a library that no table knows. Any such call counts in a script of the project's
// own, or in a file of JavaScript. In Python that is given inline or newly written, it is as likely the project's installed package.
func (r *run) countsForeign(op code.Op, trust trust) bool {
	switch {
	case r.mocks:
		return false
	case r.test && !r.global:
		return op.Outward && trust < projectLibrary && code.IsClient(op.Service)
	case r.global, isToolSettings(op.File):
	case trust != fresh && strings.HasPrefix(r.Space.Show(op.File), "bench"): // a benchmark calls the libraries that it is compared with
	case trust == projectScript, trust == fresh && op.File != "" && r.lang == code.JavaScript:
		return true
	}
	return op.Outward
}

// isToolSettings reports whether a file is named like the settings of a build tool, which are mostly calls to its plug-ins.
func isToolSettings(file string) bool {
	name := filepath.Base(file)
	return strings.Contains(name, ".config.") || strings.Contains(name, "rc.") && name[0] == '.' || name == "setup.py" || name == "conf.py"
}

// smuggled reports whether an operation runs code that was downloaded or decoded.
func (r *run) smuggled(op code.Op) bool {
	if op.Kind != code.Eval && op.Kind != code.Shell && op.Kind != code.Exec {
		return false
	}
	for _, source := range op.Flow {
		if source.Kind == code.FromNetwork || source.Kind == code.FromDecoding {
			return true
		}
	}
	return false
}
