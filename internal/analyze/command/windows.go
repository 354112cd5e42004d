package command

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/spec"
)

// Literal spells a cmdlet's argument so that it cannot be taken for a parameter.
func Literal(text string) string {
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "`") {
		return "`" + text
	}
	return text
}

// Parameter returns the parameter of a cmdlet that a name in any case stands for, or is short for. It is "" unless there is just one.
func Parameter(cmdlet *spec.Program, name string) string {
	var starting []string
	for _, list := range cmdlet.Lists() {
		for listed := range strings.FieldsSeq(*list.Names) {
			if strings.EqualFold(listed, name) {
				return listed
			}
			if len(listed) > len(name) && strings.EqualFold(listed[:len(name)], name) {
				starting = append(starting, listed)
			}
		}
	}
	if len(starting) != 1 {
		return ""
	}
	return starting[0]
}

// parameters reads the arguments of a cmdlet.
func (b *binder) parameters() {
	for arg, more := b.next(); more; arg, more = b.next() {
		if !IsOption(arg) {
			b.Operands = append(b.Operands, strings.TrimPrefix(arg, "`"))
			continue
		}
		var given Option
		given.Name, given.Value, given.Valued = strings.Cut(arg, ":")
		if name := Parameter(b.program, given.Name); name != "" {
			given.Name = name
			given.Role, _ = b.named(name)
		} else if b.program.Service && !given.Valued && len(b.args) > 0 && !IsOption(b.args[0]) {
			given.Value, given.Valued = b.next()
		}
		switch follows := given.Role.TakesValue() && !given.Valued; {
		case follows:
			given.Value, given.Valued = b.next()
			given.Value = strings.TrimPrefix(given.Value, "`")
		case given.Valued && (given.Role == spec.Switch || given.Role == spec.DryRun):
			if given.Value = strings.ToLower(given.Value); given.Value != "true" && given.Value != "false" {
				b.unclaimed(given.Name)
			}
		}
		if given.Role == "" && !b.program.Open || given.Role == spec.Unknown {
			b.Unclaimed = append(b.Unclaimed, given.Name)
		}
		b.Given = append(b.Given, given)
	}
	for names := range strings.FieldsSeq(b.program.Positional) {
		alternatives := strings.Split(names, "|")
		if len(b.Operands) > 0 && !slices.ContainsFunc(b.Given, func(g Option) bool { return slices.Contains(alternatives, g.Name) }) {
			role, _ := b.named(alternatives[0])
			b.Given, b.Operands = append(b.Given, Option{Name: alternatives[0], Value: b.Operands[0], Valued: true, Role: role}), b.Operands[1:]
		}
	}
}

// unslashed restates the options of a Windows program with dashes and in lower case: /S/Q, /A:H, and Git Bash's //F.
// A Unix path stays as it is.
func (b *binder) unslashed() (args []string) {
	for _, arg := range b.args {
		rest, slashed := strings.CutPrefix(arg, "/")
		if IsOption(arg) {
			rest, slashed = arg[1:], true
		}
		var options []string
		for part := range strings.SplitSeq(strings.TrimPrefix(rest, "/"), "/") {
			name, value, valued := strings.Cut(part, ":")
			if name = "-" + strings.ToLower(name); valued {
				value = "=" + value
			}
			if role, _ := b.named(name); role == "" && (part == "" || strings.Contains(rest, "/")) {
				slashed = false
			}
			options = append(options, name+value)
		}
		if !slashed {
			options = []string{arg}
		}
		args = append(args, options...)
	}
	return args
}
