// Package handlers turns a command that is bound to its spec into effects. The specs in programs/ say all that
// data can; a handler is for what depends on the facts, or on a language of the program's own.
package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/wordlist"
)

// Handler records the effects of an invocation.
type Handler = func(*Invocation)

// Invocation is a command, read by its program's spec.
type Invocation struct {
	*shell.Cmd
	command.Bound
	// Program is the program's plain name.
	Program string
	// Noun is the sort of thing that the command acts on, and Where the host, account or environment that holds it.
	Noun, Where string
	// repository works out which repository a forge's client acts on. It is nil for other programs.
	repository func() string
	// placeNames, if set, works out Effect.Holders and Effect.Touches where Where does not tell them.
	placeNames func() (holders, touched []string)
	// throwAway is set if what the command changes is a local stand-in, such as an emulator or a development cluster.
	throwAway bool
	// db is the database that a client's options name. It is nil for a tool that uses the project's.
	db *database
	// described is the program's spec, and firstEffect the position of the command's first effect.
	described   *spec.Program
	firstEffect int
	// asGiven holds the arguments before a handler restates them, and firstStarted the position of any command that it starts.
	asGiven      command.Options
	firstStarted int
	// isStep is set if Spec is one of a command's steps.
	isStep bool
	// buildScripts are the patterns of the files that define the program's tasks.
	buildScripts string
	// runsApplication is set once the command runs a program of the project's, and startedIn is its working folder if the sources lie elsewhere.
	runsApplication bool
	startedIn       string
	// inPlay keeps what filesInPlay found.
	inPlay []string
}

// Title names the invocation in a summary: "gh pr merge".
func (in *Invocation) Title() string {
	return strings.Join(append([]string{in.Program}, in.Path...), " ")
}

// compiled is builtInSpecs, whose handlers look programs up; Go counts a direct use as an initialisation cycle.
var compiled []spec.Program

func init() { compiled = builtInSpecs[:] }

// Spec returns a program's built-in spec, or nil.
func Spec(name string) *spec.Program {
	i := strings.Index(builtInNames, " "+name+" ")
	if i < 0 || strings.ContainsAny(name, " \n") {
		return nil
	}
	return &compiled[strings.Count(builtInNames[:i], "\n")]
}

// BuiltIn reports whether a program has a built-in spec, which no other can replace.
func BuiltIn(name string) bool { return Spec(name) != nil }

// invoke records what a command does, and that whatever its spec does not claim is unknown.
func invoke(c *shell.Cmd, name string, program *spec.Program) {
	if hasTooManyOptions(c) {
		return
	}
	in := &Invocation{Cmd: c, Bound: command.Bind(program, c.Args), Program: name, described: program, firstEffect: len(c.Effects)}
	if in.asksAboutItself() {
		return
	}
	if len(in.Path) > 0 && c.Args[0] != in.Path[0] {
		in.subcommandFirst(in.Path[0])
		if program.Separate { // what leads is no part of the subcommand
			in.Also(append(strings.Fields(name), c.Args[slices.Index(c.Args, in.Path[0]):]...)...)
		}
	}
	in.claimsNumbers()
	in.locate()
	in.appliesRoles()
	in.takesSteps(in.Chain)
	in.asGiven, in.firstStarted = in.Options, len(in.Commands)
	in.act()
	// Each review reads what the command has done so far, so those that need to know whether it is stopped come late.
	for _, review := range [...]Handler{passesOptionsOn, checksBuildSettings, checksWhereItPoints, checksRegenerated, showsSecretArguments, reportsUnclaimed, namesPlaces} {
		review(in)
	}
}

// did reports whether any effect of the command, or of those that it started, passes the test.
func (in *Invocation) did(test func(effect.Effect) bool) bool {
	return slices.ContainsFunc(in.Effects[in.firstEffect:], test)
}

// startedAnother reports whether the command's own effect was to start another command.
func (in *Invocation) startedAnother() bool { return len(in.Commands) > in.firstStarted }

// claimsNumbers reads -$n as the spec's -#, if it is known to be a number.
func (in *Invocation) claimsNumbers() {
	counts := func(c *spec.Command) bool {
		role, _ := c.Named("-#")
		return role != ""
	}
	for i, given := range in.Given {
		if h, _ := in.Sole(strings.TrimPrefix(given.Name, "-")); h.Number && slices.ContainsFunc(in.Chain, counts) {
			in.Given[i] = command.Option{Name: "-#", Value: given.Name[1:], Valued: true, Role: spec.Text}
			in.Unclaimed = slices.DeleteFunc(in.Unclaimed, func(name string) bool { return name == given.Name })
		}
	}
}

// locate works out where the command acts, and on what sort of thing.
func (in *Invocation) locate() {
	for _, given := range slices.Concat(in.Leading.Given, in.Given) {
		switch given.Role {
		case spec.Folder:
			in.Cmd = in.In(given.Value)
		case spec.Place:
			in.at(given.Value)
		}
	}
	if in.Where == "" {
		in.at(firstSet(in.described.PlaceFrom, in.configured))
	}
	if in.Spec().Operands == spec.Place {
		in.at(in.Operands...)
	}
	for _, c := range in.Chain {
		in.Noun = cmp.Or(c.Noun, in.Noun)
		in.at(in.fill(c.At)...)
	}
	for _, c := range in.Chain {
		if prepare, ok := c.Before.(Handler); ok {
			prepare(in)
		}
	}
	if in.described.Service {
		in.reachesService(in.described.Before != nil)
	}
}

// act records the effect of the subcommand itself.
func (in *Invocation) act() {
	in.runsBuildScripts(in.described.BuildScripts)
	c := in.Spec()
	if handler, ok := c.Do.(Handler); ok {
		if c.Operands == spec.None && len(in.Operands) > 0 {
			in.unclaimed(in.Operand(0))
		}
		if in.described.Service && in.Rehearses() {
			handler = queries
		}
		handler(in)
		return
	}
	takesOperands := c.Operands != spec.None && (c.Operands != "" || !in.isGroup() || listed("by-verb run shell run-task", c.Effect))
	switch {
	case len(in.Operands) > 0 && !takesOperands:
		in.unclaimed(in.Operand(0))
	case c.Effect == "" && len(c.Commands) == 0: // its steps are all that it does
	case c.Effect == "":
		unknown(in)
	case in.Rehearses() && !listed(despiteDryRun, c.Effect):
		queries(in)
	default:
		in.does(c.Effect)
	}
}

// rebind reads other words as the subcommand, and keeps the options.
func (in *Invocation) rebind(words ...string) {
	b := command.Bind(in.described, words)
	in.Chain, in.Path, in.Operands = b.Chain, b.Path, b.Operands
}

// isGroup reports whether the first operand should have been a subcommand.
func (in *Invocation) isGroup() bool {
	return slices.ContainsFunc(in.Spec().Commands, func(sub spec.Command) bool { return sub.Name != "" })
}

// stopped reports whether the command has an effect that is not routine.
func (in *Invocation) stopped() bool {
	return in.did(func(e effect.Effect) bool { return !e.Routine() })
}

func reportsUnclaimed(in *Invocation) {
	// The unlisted long options of a request that is stopped anyway are its parameters, and go with it to the judge.
	parameters := len(in.Unclaimed) > 0 && in.described.Service && in.stopped()
	for _, option := range in.Unclaimed {
		refused := slices.ContainsFunc(in.Given, func(g command.Option) bool { return g.Name == option && g.Role == spec.Unknown })
		if refused || (!parameters || !strings.HasPrefix(option, "--")) && !in.buildsWithOptions() {
			in.unclaimed(option)
			return
		}
	}
}

// unclaimed records an argument whose meaning is not known.
func (in *Invocation) unclaimed(arg string) {
	in.Unknown(in.Program, "runs "+in.Title()+" with "+arg+", whose effects the gate does not know")
}

// asksAboutItself reports whether the command only prints its help or version.
func (in *Invocation) asksAboutItself() bool {
	last := len(in.Args) - 1
	switch {
	case last < 0:
		return false
	case last == 0:
		return listed("--help --version", in.Args[0]) || in.described.Service && listed("help -h -help -v -V -version", in.Args[0])
	case in.described.Service && in.Args[0] == "help":
		return allPlainWords(in.Args)
	case !allPlainWords(in.Args[:last]) || len(in.Given) == 0:
		return false
	case in.described.Service:
		return listed("--help -help -h", in.Args[last]) && in.Spec().Effect != "run-remote"
	}
	// Other operands may be files, or a command that is given the option.
	return in.Args[last] == "--help" && len(in.Operands) == 0
}

// mostArguments bounds a command's options, and the things that a tool acts on.
// Each is weighed against every other argument, so more would take quadratic time.
const mostArguments = 1000

func hasTooManyOptions(c *shell.Cmd) bool {
	options := 0
	for _, arg := range c.Args {
		if command.IsOption(arg) {
			options++
		}
	}
	if options > mostArguments {
		c.Limit("gives one command more than the limit of 1,000 options")
	}
	return options > mostArguments
}

// listed reports whether word is in a space-separated list.
func listed(list, word string) bool { return wordlist.Has(list, word, ' ') }

func allPlainWords(words []string) bool {
	for _, word := range words {
		plain := word != "" && word[0] != '-' && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789-_:") == ""
		if !plain || listed("run exec x dlx", word) && len(words) > 1 {
			return false
		}
	}
	return true
}
