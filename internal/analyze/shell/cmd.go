// Package shell walks shell syntax without running it. It follows folders,
// variables and streams, and hands each simple command to a table of programs.
package shell

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/workspace"
)

// Cmd is one simple command after expansion. Its texts may hold holes (see
// trace.Hole). Effects are recorded through the embedded Scope.
type Cmd struct {
	trace.Scope
	// Name is the program as it was spelled.
	Name string
	Args []string
	// Stdin is what a pipe, a here-document or a redirection feeds the command. Piped says whether one does.
	Stdin string
	Piped bool
	// Site tells where the command is written and called from. It is the same on every path that leads there.
	Site uint32

	shared *shared
	vars   *binding
	out    *sink
}

// shared is common to every shell of one call.
type shared struct {
	programs func(*Cmd)
	steps    int
	nesting  int
	parsed   map[string][]*syntax.Stmt

	suspects []suspect
	// inProse is set while wrapped reads text that is more likely a sentence than a command.
	inProse bool
}

// Start returns the place from which a tool starts programs. Whatever they
// print is checked by Finish. programs lowers one command to its effects.
func Start(scope trace.Scope, programs func(*Cmd)) *Cmd {
	return &Cmd{Scope: scope, shared: &shared{programs: programs, parsed: map[string][]*syntax.Stmt{}}, out: &sink{terminal: true}}
}

// Finish records what reached the agent.
func (c *Cmd) Finish() {
	c.Print(c.out.text(c.Trace))
	if len(c.shared.suspects) > 0 {
		c.Wrapped = sync.OnceValue(c.wrapped)
	}
}

// Env returns a variable of the command's environment, or a hole if its value is unknown.
func (c *Cmd) Env(name string) string {
	if value, ok := c.Assigned(name); ok {
		return value
	}
	return c.Variable(name)
}

// Assigned returns a variable that the call itself put in the command's environment.
func (c *Cmd) Assigned(name string) (string, bool) {
	if b := c.vars.find(name); b != nil && b.exported {
		return b.value, true
	}
	return "", false
}

// AssignedNames lists the variables for which Assigned may return a value.
func (c *Cmd) AssignedNames() (names []string) {
	const newest = 256 // so that a long script does not take quadratic time
	for b, n := c.vars, 0; b != nil && n < newest; b, n = b.next, n+1 {
		if b.exported && syntax.ValidName(b.name) {
			names = append(names, b.name)
		}
	}
	return names
}

// ScriptPath returns the file that a shell reads for a script's name: one on the PATH if there is none in the working folder.
func (c *Cmd) ScriptPath(name string) string {
	if strings.Contains(name, "/") || c.Exists(name) == workspace.File {
		return name
	}
	for _, dir := range platform.SplitList(c.Env("PATH")) {
		if path := dir + "/" + name; dir != "" && c.Exists(path) == workspace.File {
			return path
		}
	}
	return name
}

// Outputs adds to what the command prints. A command that says nothing about
// its output is taken to print unknown text made from its input.
func (c *Cmd) Outputs(text string) { c.out.write(text, false) }

// Also records another spelling of the command, so that rules see through options and aliases.
func (c *Cmd) Also(words ...string) {
	if c.Command > 0 {
		c.Commands[c.Command-1].Plain = c.shown(words)
	}
}

// In returns the command with another working folder.
func (c *Cmd) In(dir string) *Cmd {
	next := *c
	if dir != "" {
		next.Dir = c.Abs(dir)
	}
	return &next
}

// With returns the command with one more variable in its environment.
func (c *Cmd) With(name, value string) *Cmd {
	c.checkVariable(name, value)
	return c.Exporting(name, value)
}

// WithoutVariables returns the command without the variables that the call has set.
func (c *Cmd) WithoutVariables() *Cmd {
	next := *c
	next.vars = nil
	return &next
}

// WithEnvFile returns the command with the variables of a NAME=value file in its environment.
func (c *Cmd) WithEnvFile(path string) *Cmd {
	c.Read(path)
	for name, value := range c.DotEnv(path) {
		c = c.With(name, value)
	}
	return c
}

// Fed returns the command with other text on its standard input.
func (c *Cmd) Fed(stdin string) *Cmd {
	next := *c
	next.Stdin, next.Piped = stdin, true
	return &next
}

// On returns the command as run on another machine, or in a sandboxed container on this one.
func (c *Cmd) On(place string, sandboxed bool) *Cmd {
	next := *c
	next.Sandboxed = sandboxed && (c.Place == "" || c.Sandboxed)
	next.Place, next.Dir, next.vars, next.Swept, next.Mounts = place, "/~", nil, nil, nil
	return &next
}

// Inside returns the command as it runs code from a file or recipe. See trace.Scope.Inside.
func (c *Cmd) Inside(name, text string) (*Cmd, bool) {
	next := *c
	var ok bool
	next.Scope, ok = c.Scope.Inside(name, text)
	return &next, ok
}

// Run analyses a program that this one starts. Its output becomes this one's.
func (c *Cmd) Run(argv ...string) { c.Outputs(c.Capture(argv...)) }

// Capture is Run, but returns the output instead.
func (c *Cmd) Capture(argv ...string) string {
	return c.start(argv, nil, false)
}

func (c *Cmd) start(argv, assigned []string, toTerminal bool) string {
	return c.startWith(c.shared.programs, argv, assigned, toTerminal)
}

func (c *Cmd) startWith(program func(*Cmd), argv, assigned []string, toTerminal bool) string {
	if len(argv) == 0 || !c.Spend(sizeOfWords(argv)) || !c.enter() {
		return ""
	}
	defer c.leave()
	child := *c
	child.Name, child.Args, child.out = argv[0], argv[1:], &sink{}
	child.Command = c.record(argv, assigned)
	firstEffect := len(c.Effects)
	program(&child)
	child.noteSuspect(firstEffect)
	switch {
	case child.out.written:
		return child.out.text(c.Trace)
	case toTerminal: // nothing will parse it, so only the taint matters
		return c.Stdin
	}
	return c.Derived("$("+c.Show(argv[0])+" …)", c.Stdin)
}

func sizeOfWords(words []string) (size int) {
	for _, word := range words {
		size += 16 + len(word)
	}
	return size
}

func (c *Cmd) record(argv, assigned []string) int {
	dynamic := slices.ContainsFunc(argv, func(word string) bool { return !trace.Known(word) })
	c.Commands = append(c.Commands, effect.Command{Words: c.shown(argv), Dynamic: dynamic, Fed: c.Stdin != "", Env: assigned, Parent: c.Command})
	return len(c.Commands)
}

func (c *Cmd) shown(words []string) []string {
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = c.Show(word)
	}
	return shown
}

// Shell analyses text that a new shell runs, with args as $1 and so on.
func (c *Cmd) Shell(text string, args ...string) { c.Script("sh", text, args) }

// Script is Shell for a script whose $0 is name.
func (c *Cmd) Script(name, text string, args []string) { c.ScriptIn("sh", name, text, args) }

// Typed is Shell for an agent's own command, which may run in the person's login shell.
func (c *Cmd) Typed(text string) {
	login, _ := c.Space.Env("SHELL")
	end := c.walk(filepath.Base(login), "sh", text, nil)
	if len(end.all()) == 0 { // it exits, and the next shell starts where this one did
		end = either([]state{{dir: c.Dir}})
	}
	c.EndsIn, c.FailsIn = folders(end.ok), folders(end.failed)
}

// ScriptIn is Script for the shell with a name.
func (c *Cmd) ScriptIn(shell, name, text string, args []string) { c.walk(shell, name, text, args) }

func (c *Cmd) walk(shell, name, text string, args []string) (end flow) {
	code, ok := c.Code(name, text)
	if !ok {
		return end
	}
	w := &walker{Cmd: *c, zsh: shell == "zsh"}
	start := state{dir: c.Dir, vars: c.vars.inherited()}.without("IFS").set("0", name).setList("@", args)
	w.subshell(func() flow {
		end = w.source(code, []state{start})
		return end
	})
	return end
}

// Limits on how much of one call is followed.
const (
	MaxText    = 1 << 20
	maxNesting = 200
	maxTraps   = 32
	maxSteps   = 50_000
)

const tooDeep = "is nested past the limit of 200 levels"

// enter counts one level of nesting and one step. If it returns true, leave must follow.
func (c *Cmd) enter() bool {
	switch c.shared.steps++; {
	case c.shared.nesting >= maxNesting:
		c.Limit(tooDeep)
		c.shared.steps = maxSteps // stop at once: recursion can branch
	case c.shared.steps == maxSteps:
		c.Limit("runs more than the limit of 50,000 commands")
	case c.shared.steps > maxSteps, c.Exhausted():
	case c.shared.steps%256 == 0 && c.Space.Expired():
		c.Limit("took too long to analyse")
		c.shared.steps = maxSteps
	default:
		c.shared.nesting++
		return true
	}
	return false
}

func (c *Cmd) leave() { c.shared.nesting-- }
