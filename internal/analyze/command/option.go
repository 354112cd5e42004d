package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/wordlist"
)

// option reads one argument that starts with a dash, and the values that belong to it.
func (b *binder) option(arg string) {
	given := Option{}
	given.Name, given.Value, given.Valued = strings.Cut(arg, "=")
	if name, value, joined := strings.Cut(arg, ":"); joined && b.program.Slashes && len(name) < len(given.Name) {
		given.Name, given.Value, given.Valued = name, value, true
	}
	long := arg[1] == '-'
	if len(arg) == len("-d=") && given.Valued { // cut -d= splits at "="
		given.Value = "="
	}
	switch {
	case b.takeNamed(given):
	case b.program.Words && b.takeNamed(otherDashes(given)):
	case b.takeNumber(arg), b.takeMatching(arg, given):
	case !long && !b.program.Words && !b.program.Windows:
		b.takeLetters(arg)
	case long && b.program.Abbreviates && b.takeAbbreviated(given):
	default:
		b.takeUnlisted(given)
	}
}

func otherDashes(given Option) Option {
	if name, long := strings.CutPrefix(given.Name, "--"); long {
		given.Name = "-" + name
	} else {
		given.Name = "-" + given.Name
	}
	return given
}

// named returns the role that the innermost command to list an option gives it.
func (b *binder) named(name string) (role spec.Role, arity spec.Arity) {
	chain := b.Chain[b.inherited:]
	for _, c := range slices.Backward(chain) {
		if role, arity = c.Named(name); role != "" {
			return role, arity
		}
	}
	if name == "--help" || slices.ContainsFunc(chain, func(c *spec.Command) bool { return wordlist.Has(c.If, name, ' ') }) {
		return spec.Switch, spec.Required
	}
	return "", spec.Required
}

func (b *binder) takeNamed(given Option) bool {
	role, arity := b.named(given.Name)
	if given.Role = role; role != "" {
		b.take(given, arity)
	}
	return role != ""
}

// take adds a listed option, with the values that follow it.
func (b *binder) take(given Option, arity spec.Arity) {
	follows := arity == spec.Required || arity == spec.Optional && len(b.args) > 0 && !IsOption(b.args[0])
	if given.Role.TakesValue() && follows && !given.Valued {
		given.Value, given.Valued = b.next()
	}
	switch given.Role {
	case spec.Pair:
		given.Second, _ = b.next()
	case spec.Rest:
		if b.ended = true; given.Valued {
			b.Unclaimed = append(b.Unclaimed, given.Name)
		}
	case spec.Unknown:
		b.Unclaimed = append(b.Unclaimed, given.Name)
	}
	b.Given = append(b.Given, given)
}

func (b *binder) next() (arg string, ok bool) {
	if len(b.args) == 0 {
		return "", false
	}
	arg, b.args = b.args[0], b.args[1:]
	return arg, true
}

func (b *binder) takeNumber(arg string) bool {
	return strings.Trim(arg[1:], "0123456789") == "" && b.takeNamed(Option{Name: "-#", Value: arg[1:], Valued: true})
}

func (b *binder) takeMatching(arg string, given Option) bool {
	pattern, long := "", arg[1] == '-'
	if long {
		arg = given.Name
	}
	for _, c := range slices.Backward(b.Chain[b.inherited:]) {
		if matching, role := c.Matching(arg); len(matching) > len(pattern) {
			pattern, given.Role = matching, role
		}
	}
	if pattern == "" {
		return false
	}
	if prefix, joins := strings.CutSuffix(pattern, "*"); joins && !long && given.Role.TakesValue() {
		given.Name, given.Value, given.Valued = prefix, arg[len(prefix):], arg != prefix
	}
	arity := spec.Required
	if given.Role == spec.Unknown {
		arity = spec.Joined
	}
	b.take(given, arity)
	return true
}

// takeLetters reads "-rf" or "-ofile".
func (b *binder) takeLetters(arg string) {
	for i, letter := range arg[1:] {
		given := Option{Name: "-" + string(letter)}
		role, arity := b.named(given.Name)
		if role == "" && letter >= '0' && letter <= '9' {
			role, _ = b.named("-#")
			arity = spec.Joined
		}
		rest := arg[min(i+len(given.Name), len(arg)):]
		if given.Role = role; role.TakesValue() && rest != "" || strings.HasPrefix(rest, "=") {
			given.Value, given.Valued = cmp.Or(strings.TrimPrefix(rest, "="), rest), true
		}
		if role == "" {
			b.takeUnlisted(given)
		} else {
			b.take(given, arity)
		}
		if given.Valued {
			return
		}
	}
}

// unbundle restates "xfC a b" as "-x -f a -C b".
func (b *binder) unbundle() {
	letters, _ := b.next()
	var options []string
	for _, letter := range letters {
		name := "-" + string(letter)
		options = append(options, name)
		if role, _ := b.named(name); role.TakesValue() && len(b.args) > 0 {
			options, b.args = append(options, b.args[0]), b.args[1:]
		}
	}
	b.args = append(options, b.args...)
}

// takeAbbreviated reads an option as the one that it may be short for. It may as well be one that is not listed.
func (b *binder) takeAbbreviated(given Option) bool {
	for _, c := range slices.Backward(b.Chain[b.inherited:]) {
		if name := c.Starting(given.Name); name != "" {
			b.unclaimed(given.Name)
			given.Name = name
			return b.takeNamed(given)
		}
	}
	return false
}

func (b *binder) takeUnlisted(given Option) {
	b.unclaimed(given.Name)
	if !given.Valued && b.isParameter(given.Name) {
		given.Value, given.Valued = b.next()
	}
	b.Given = append(b.Given, given)
}

func (b *binder) unclaimed(name string) {
	if !b.program.Open {
		b.Unclaimed = append(b.Unclaimed, name)
	}
}

// isParameter reports whether an unlisted option takes the next argument, as those of a request to a service do.
func (b *binder) isParameter(name string) bool {
	negated := strings.HasPrefix(name, "--no-") || strings.HasPrefix(name, "--skip-")
	afterSubcommand := len(b.Path)+len(b.Operands) > 0
	return b.program.Service && afterSubcommand && strings.HasPrefix(name, "--") && !negated && len(b.args) > 0 && !IsOption(b.args[0])
}
