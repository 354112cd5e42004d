package command

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/wordlist"
)

// Options is a command line split into options and operands.
type Options struct {
	// Operands are the arguments that are not options, after any subcommand.
	Operands []string
	// Trailing is how many of the operands came after "--".
	Trailing int
	// Given holds the options in order.
	Given []Option
}

// Option is one option of a command line, by the name that its spec lists.
type Option struct {
	Name, Value string
	Valued      bool
	// Second is the other value of a pair.
	Second string
	// Role is "" if the option is not listed.
	Role spec.Role
}

func listed(name, names string) bool { return wordlist.Has(names, name, ' ') }

// Has reports whether any of the options is given, and not as "--option=false".
func (o *Options) Has(names string) bool {
	return slices.ContainsFunc(o.Given, func(g Option) bool { return listed(g.Name, names) && g.Value != "false" })
}

// Rehearses reports whether an option with the role DryRun is given, and nothing may take that back.
func (o *Options) Rehearses() bool {
	var names []string
	for _, g := range o.Given {
		if g.Role == spec.DryRun {
			names = append(names, g.Name)
		}
	}
	return len(names) > 0 && o.RehearsesBy(strings.Join(names, " "))
}

// RehearsesBy is Rehearses for the named options.
func (o *Options) RehearsesBy(names string) bool {
	return o.Has(names) && !slices.Contains(o.Operands, "false") && !slices.ContainsFunc(o.Given, func(g Option) bool {
		if name, negated := strings.CutPrefix(g.Name, "--no-"); negated {
			return name == "dry-run" || listed("--"+name, names) || listed("-"+name, names)
		}
		return g.Valued && listed(g.Name, names) && !wordlist.Has("true client server", g.Value, ' ')
	})
}

// Values returns the value of each use of the options.
func (o *Options) Values(names string) (values []string) {
	for _, g := range o.Given {
		if g.Valued && listed(g.Name, names) {
			values = append(values, g.Value)
		}
	}
	return values
}

// Value returns the last value given to the options, or "".
func (o *Options) Value(names string) string {
	if values := o.Values(names); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Operand returns the operand at i, or "".
func (o *Options) Operand(i int) string {
	if i < len(o.Operands) {
		return o.Operands[i]
	}
	return ""
}

// OperandsFrom returns the operands from i on.
func (o *Options) OperandsFrom(i int) []string { return o.Operands[min(i, len(o.Operands)):] }

// BeforeDashes returns the operands in front of any "--".
func (o *Options) BeforeDashes() []string { return o.Operands[:max(len(o.Operands)-o.Trailing, 0)] }

// AfterDashes returns the others.
func (o *Options) AfterDashes() []string { return o.Operands[len(o.BeforeDashes()):] }
