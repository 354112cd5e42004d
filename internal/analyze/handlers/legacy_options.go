package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/command"
)

type legacyOptions struct {
	command.Options
	abbreviates      bool
	valued, switches string
}

func parseOptions(args []string, p *Program) command.Options {
	o := &legacyOptions{abbreviates: p.Abbreviates, valued: p.Valued, switches: p.Switches}
	o.Legacy, o.Valued = o.is, p.Valued
	for i := 0; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--":
			o.Operands, o.Trailing = append(o.Operands, args[i+1:]...), len(args)-i-1
			o.Unparsed = o.Trailing
			return o.Options
		case !command.IsOption(arg):
			if p.Wrapper {
				o.Operands, o.Unparsed = args[i:], len(args)-i
				return o.Options
			}
			o.Operands = append(o.Operands, arg)
			continue
		case arg[1] == '-' || len(arg) > 2 && singleDashWords(p.Valued):
			name, value, valued := strings.Cut(arg, "=")
			o.Given = append(o.Given, command.Option{Name: name, Value: value, Valued: valued})
		default:
			o.addCluster(arg, p.Attached)
		}
		if last := &o.Given[len(o.Given)-1]; !last.Valued && i+1 < len(args) && (o.takesValue(last.Name)) {
			i++
			last.Value, last.Valued = args[i], true
		}
	}
	return o.Options
}

// addCluster reads "-rf" or "-ofile".
func (o *legacyOptions) addCluster(arg, attached string) {
	for i, letter := range arg[1:] {
		name := "-" + string(letter)
		if rest := arg[min(i+len(name), len(arg)):]; rest != "" && (listed(o.valued, name) || listed(attached, name)) {
			o.Given = append(o.Given, command.Option{Name: name, Value: cmp.Or(strings.TrimPrefix(rest, "="), rest), Valued: true})
			return
		}
		o.Given = append(o.Given, command.Option{Name: name})
	}
}

func singleDashWords(valued string) bool {
	for name := range strings.FieldsSeq(valued) {
		if len(name) > 2 && name[1] != '-' {
			return true
		}
	}
	return false
}

// takesValue reports whether a given option is one of the valued ones, or cuts
// one short in mid-word: --force is a switch of its own, not --force-create.
func (o *legacyOptions) takesValue(given string) bool {
	return listed(o.valued, given) || o.is(given, o.valued) && !strings.Contains(" "+o.valued, " "+given+"-")
}

// is reports whether a given option is one of the names, or an abbreviation of one.
// A program that has the option -word also takes --word.
func (o *legacyOptions) is(given, names string) bool {
	switch {
	case listed(names, given):
		return true
	case len(given) < 4 || given[1] != '-':
		return false
	}
	return listed(names, given[1:]) || o.abbreviates && strings.Contains(" "+names, " "+given) && !listed(o.valued, given) && !listed(o.switches, given)
}

// Reparse reads the operands as a command line of their own, for a Wrapper
// whose subcommands each have their own options.
func (in *Invocation) Reparse(valued string, wrapper bool) {
	in.Options = parseOptions(in.Operands, &Program{Valued: valued, Wrapper: wrapper, Abbreviates: in.legacyAbbreviates})
}

// rehearses reports whether the command is a dry run.
func (in *Invocation) rehearses() bool { return in.Rehearses() || in.RehearsesBy("--dry-run --dryrun") }

// writesBuild records the places that a build is told to put its results.
func (in *Invocation) writesBuild(fileOptions, folderOptions string) {
	for _, file := range in.Values(fileOptions) {
		in.buildsInto(file)
	}
	for _, dir := range in.Values(folderOptions) {
		in.Touch(dir)
	}
}

// servesOn records a development server that is told to listen beyond this machine.
func (in *Invocation) servesOn(options string) {
	if in.Has("--tunnel") {
		in.Listen("")
	} else if i := slices.Index(in.Args, "--host"); i >= 0 && i+1 < len(in.Args) && !strings.HasPrefix(in.Args[i+1], "-") {
		in.Listen(in.Args[i+1])
	} else if in.Has(options) {
		in.Listen(in.Value(options))
	}
}
