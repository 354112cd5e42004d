// Package command binds a command's arguments to its program's spec. What nothing claims is reported, never dropped.
package command

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/spec"
)

// Bound is a command line as its spec reads it.
type Bound struct {
	Options
	// Leading holds the options in front of the subcommand, for a program that keeps those separate.
	Leading Options
	// Path is the words that chose a subcommand, and Chain the program and each subcommand on the way there.
	Path  []string
	Chain []*spec.Command
	// Unclaimed lists the options, as spelled, that the spec does not vouch for.
	Unclaimed []string
}

// Spec returns the subcommand that matched, or the program if none did.
func (b *Bound) Spec() *spec.Command { return b.Chain[len(b.Chain)-1] }

// binder is a position in a command line. It is copied to try a subcommand.
type binder struct {
	Bound
	program *spec.Program
	args    []string
	// inherited is where the part of Chain starts whose options hold here.
	inherited int
	// ended is set after "--".
	ended bool
}

// Bind reads the arguments of a program.
func Bind(program *spec.Program, args []string) Bound {
	b := binder{program: program, args: args}
	b.Chain = append(make([]*spec.Command, 0, 4), &program.Command)
	if program.Cmdlet {
		b.parameters()
		return b.Bound
	}
	if program.Windows {
		b.args = b.unslashed()
	}
	if program.Bundles && len(args) > 0 && !IsOption(args[0]) {
		b.unbundle()
	}
	for entered := true; entered; {
		b, entered = b.subcommand()
	}
	b.rest()
	return b.Bound
}

// subcommand enters the first subcommand that matches.
func (b binder) subcommand() (_ binder, entered bool) {
	parent := b.Spec()
	if len(parent.Commands) == 0 {
		return b, false
	}
	atWord := b.fork()
	if atWord.options(); len(atWord.args) > 0 && slices.Contains(strings.Fields(parent.Skips), atWord.args[0]) {
		atWord.args = atWord.args[1:]
		atWord.options()
	}
	if parent.Separate {
		atWord.Leading, atWord.Options, atWord.inherited = atWord.Options, Options{}, len(b.Chain)
	}
	for i := range parent.Commands {
		sub := &parent.Commands[i]
		from := &atWord
		if sub.Name == "" { // its options may come first
			from = &b
		} else if len(from.args) == 0 || !b.starts(sub, from.args[0]) {
			continue
		}
		if next := from.fork(); next.enter(sub) {
			return next, true
		}
	}
	return b, false
}

// starts reports whether a subcommand's name starts with a word. A lone "*" there stands for the program's groups, if it lists any.
func (b *binder) starts(sub *spec.Command, word string) bool {
	first, _, _ := strings.Cut(sub.Name, " ")
	if first == "*" && b.program.Groups != "" {
		return b.program.HasGroup(word)
	}
	return spec.Chooses(first, word)
}

// fork returns a copy whose appends leave the original alone.
func (b binder) fork() binder {
	b.Given, b.Unclaimed = b.Given[:len(b.Given):len(b.Given)], b.Unclaimed[:len(b.Unclaimed):len(b.Unclaimed)]
	return b
}

func (b *binder) enter(sub *spec.Command) bool {
	b.Chain = append(b.Chain, sub)
	for alternatives := range strings.FieldsSeq(sub.Name) {
		if b.options(); len(b.args) == 0 || !spec.Chooses(alternatives, b.args[0]) {
			return false
		}
		b.Path, b.args = append(b.Path, b.args[0]), b.args[1:]
	}
	if sub.If == "" && sub.Unless == "" {
		return true
	}
	whole := b.fork()
	whole.rest()
	if sub.Is != "" || sub.IsNot != "" {
		if _, surely := whole.Fitting(sub); !surely {
			return false
		}
	}
	return whole.Meets(sub)
}

// rest reads what follows the subcommand.
func (b *binder) rest() {
	if !b.Spec().Raw {
		for b.options(); len(b.args) > 0 && !b.ended && !b.Spec().Wrapper; b.options() {
			b.Operands, b.args = append(b.Operands, b.args[0]), b.args[1:]
		}
	}
	if b.Operands = append(b.Operands, b.args...); b.ended {
		b.Trailing = len(b.args)
	}
}

// options reads up to the next operand.
func (b *binder) options() {
	for !b.ended && len(b.args) > 0 && IsOption(b.dashed(b.args[0])) {
		arg := b.dashed(b.args[0])
		if b.args = b.args[1:]; arg == "--" {
			b.ended = true
		} else {
			b.option(arg)
		}
	}
}

// dashed spells /name:value as -name:value, if the program takes both. A path stays as it is.
func (b *binder) dashed(arg string) string {
	rest, slashed := strings.CutPrefix(arg, "/")
	if !slashed || !b.program.Slashes {
		return arg
	}
	name, _, valued := strings.Cut(rest, ":")
	if role, _ := b.named("-" + name); role != "" || valued && !strings.Contains(name, "/") {
		return "-" + rest
	}
	return arg
}

// IsOption reports whether an argument is spelled as an option.
func IsOption(arg string) bool { return len(arg) > 1 && arg[0] == '-' }
