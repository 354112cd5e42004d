package handlers

import (
	"strings"

	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/spec"
)

// Program describes one program, or several that behave alike. Lists in its
// strings are separated by spaces, so that tables cost nothing at start-up.
type Program struct {
	Names string
	// Valued lists the options that take a value. A name with one dash and
	// several letters, such as "-tags", makes all such options single words.
	Valued string
	// Attached lists the short options whose value is optional, so must be joined to them: -i.bak.
	Attached string
	// Writes and Helpers list the Valued options that name a file to write, and a command to run.
	Writes, Helpers string
	// Abbreviates is set if a long option may be shortened, as with getopt_long. Switches are never short for another.
	Abbreviates bool
	// Wrapper is set if options end at the first operand, as they do when the rest is another command.
	Wrapper bool
	// Repeats is set for a text tool that may print any of its arguments, if only in an error.
	Repeats bool
	// InProject is set if projects keep their own launcher of this name, such as ./gradlew.
	InProject bool
	// Where lists the options that say which host, account or environment is meant.
	Where string
	// Service is set for the client of a hosted service, which has too many options and subcommands to
	// list. Its long options take a value unless they are Switches, and it is read by its verbs.
	Service  bool
	Switches string
	// Locate works out where a Service acts, if its options do not say it all.
	Locate Handler
	// BuildScripts lists patterns for the files of code that it runs as part of a build.
	BuildScripts string
	// Subcommands are tried in order. Do handles the rest; without it they get the general reading.
	Subcommands []Subcommand
	Do          Handler
	// Routine and Stopped are example commands, which must and must not pass with no judge.
	Routine, Stopped []string
}

// Subcommand describes what some subcommands of a program do.
type Subcommand struct {
	// Path is the leading operands. Each may offer alternatives, and end in
	// "*" to stand for any ending: "pr|issue view|list", "* describe-*".
	Path string
	// If lists options, of which one must be given.
	If string
	// Noun is the sort of thing that it acts on.
	Noun string
	Do   Handler
}

// find returns the table entry for a program, or nil.
func find(name string) *Program {
	for _, family := range families {
		for i := range family {
			if listed(family[i].Names, name) {
				return &family[i]
			}
		}
	}
	return nil
}

func (p *Program) isTool() bool {
	for _, family := range toolFamilies {
		for i := range family {
			if &family[i] == p {
				return true
			}
		}
	}
	return false
}

// isClient reports whether the program's arguments may be about another machine: it is a Service, or has no entry.
func (p *Program) isClient() bool { return p.Service || p.Names == "" }

func (p *Program) run(c *shell.Cmd, name string) {
	if asksAboutItself(c.Args, p) || hasTooManyOptions(c) {
		return
	}
	in := &Invocation{Cmd: c, Program: name, Bound: command.Bound{Options: parseOptions(c.Args, p)}, legacyAbbreviates: p.Abbreviates}
	in.Where = strings.Join(in.Values(p.Where), " ")
	effects, commands := len(in.Effects), len(in.Commands)
	defer in.readsOptionFiles(effects)
	for _, file := range in.Values(p.Writes) {
		if file != "-" {
			in.Write(file, in.Derived(""))
		}
	}
	for _, line := range in.Values(p.Helpers) {
		in.Helper(line)
	}
	in.runsBuildScripts(p.BuildScripts)
	dispatch(in, p.Subcommands, p.Do)
	in.checksWhereItPoints()
	if len(in.Args) > 0 && (p.Repeats || p.isClient() || p.isTool()) {
		in.weighsLeftovers(p, effects, len(in.Commands) == commands)
	}
}

// dispatch runs the first subcommand that matches, or else the fallback.
func dispatch(in *Invocation, subcommands []Subcommand, fallback Handler) {
	for i := range subcommands {
		sub := &subcommands[i]
		if n, ok := sub.match(in.Operands); ok && (sub.If == "" || in.Has(sub.If)) {
			in.Path, in.Operands, in.Noun = append(in.Path, in.Operands[:n]...), in.Operands[n:], sub.Noun
			in.Trailing = min(in.Trailing, len(in.Operands))
			sub.Do(in)
			return
		}
	}
	if fallback == nil {
		fallback = unfamiliar
	}
	fallback(in)
}

// match returns how many operands the subcommand's path takes.
func (s *Subcommand) match(operands []string) (n int, ok bool) {
	for choices := range strings.FieldsSeq(s.Path) {
		if n == len(operands) || !spec.Chooses(choices, operands[n]) {
			return 0, false
		}
		n++
	}
	return n, true
}

// asksAboutItself reports whether the command only prints its help or version.
func asksAboutItself(args []string, p *Program) bool {
	if len(args) == 0 || !listed("--help --version", args[len(args)-1]) {
		return false
	}
	if len(args) == 1 {
		return true
	}
	// After a subcommand, unless the words may be files or another command.
	return len(p.Subcommands) > 0 && !p.Wrapper && args[len(args)-1] == "--help" && len(args) <= 4 && p.Do == nil && allPlainWords(args[:len(args)-1])
}
