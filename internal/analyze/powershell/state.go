package powershell

import (
	"maps"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// state is how the shell may stand. Where branches differ, a variable is a hole.
type state struct {
	// vars has the names in lower case. Those of the environment start with "env:", and functions with "function:".
	vars map[string]value
	// places lists each way that the working folder may be, with those that were pushed after it, a line for each.
	places []string
}

const (
	mostPlaces = 8
	// readOnly variables keep their value when a script assigns to them, and the script goes on.
	readOnly = "home host pid pshome true false null error executioncontext psversiontable psedition psculture psuiculture shellid " +
		"iswindows islinux ismacos iscoreclr"
)

func (s *Session) snapshot() state {
	s.c.Spend(valueBytes * len(s.vars))
	return state{maps.Clone(s.vars), s.places}
}

// merge makes the state cover another too, and reports whether that left anything in more doubt than the other has it.
func (s *Session) merge(other state) (widened bool) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(s.vars)), maps.Keys(other.vars))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		a, isSet := s.vars[name]
		b, wasSet := other.vars[name]
		if isSet == wasSet && a.equal(b) {
			continue
		}
		s.vars[name] = s.blend(name, a, b)
		before, _ := s.c.Sole(b.text)
		after := s.c.Taint(s.vars[name].text)
		vague := before.Label == "$"+name && !before.Unset || before.Number && s.vars[name].sort == numeric
		widened = widened || wasSet && !vague || after.Secret != before.Secret || after.Origin != before.Origin
	}
	s.places = s.union(s.places, other.places)
	return widened || len(s.places) != len(other.places)
}

// blend returns a value that stands for either of two.
func (s *Session) blend(name string, a, b value) value {
	if a.sort == numeric && b.sort == numeric {
		return s.someNumber()
	}
	if a.sort == code || b.sort == code { // to take its text would be to run it
		return textValue(s.c.Derived("$" + name))
	}
	result := s.derived("$"+name, a, b)
	result.sort = max(a.vagueSort(), b.vagueSort())
	return result
}

func (s *Session) union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	if all = slices.Compact(all); len(all) > mostPlaces || slices.Contains(all, s.anywhere) {
		return []string{s.anywhere}
	}
	return all
}

// either runs one of the branches.
func (s *Session) either(branches ...func() value) value {
	start := s.state
	var ends []state
	var outputs []value
	for _, branch := range branches {
		s.state = start
		s.state = s.snapshot()
		s.branches++
		s.c.Perhaps(func() { outputs = append(outputs, branch()) })
		s.branches--
		ends = append(ends, s.state)
	}
	for _, other := range ends[:len(ends)-1] {
		s.merge(other)
	}
	result := listOf(true, outputs...)
	result.one = !slices.ContainsFunc(outputs, func(v value) bool { return !v.one && (v.sort != plain || !v.known()) })
	return result
}

func (s *Session) perhaps(run func() value) value {
	return s.either(func() value { return value{} }, run)
}

// repeat runs something any number of times: until another round could find nothing new.
func (s *Session) repeat(run func() value) (output value) {
	for widened := true; widened && !s.c.Exhausted(); {
		before, alterations := s.snapshot(), s.alterations
		output = listOf(true, output, s.perhaps(func() value { return s.untilJump(run) }))
		widened = s.merge(before) || s.alterations > alterations
	}
	return output
}

// untilJump runs something that break, return or the like may leave early.
func (s *Session) untilJump(run func() value) value {
	first := len(s.jumps)
	output := run()
	if len(s.jumps) == first {
		return output
	}
	for _, jumped := range s.jumps[first:] {
		s.merge(jumped)
	}
	s.jumps = append(s.jumps[:first], s.snapshot()) // it may have left what is around this too
	return listOf(true, output)
}

// untilError is untilJump for something that any statement may leave.
func (s *Session) untilError(run func() value) value {
	s.watched++
	defer func() { s.watched-- }()
	return s.untilJump(run)
}

// here returns the place from which a command starts. With several working folders, that is not known.
func (s *Session) here() *shell.Cmd {
	c := *s.c
	c.Conditional = c.Conditional || s.branches > 0
	if c.Dir, _, _ = strings.Cut(s.places[0], "\n"); len(s.places) > 1 {
		c.Dir = s.anywhere
	}
	next := &c
	for _, name := range s.exported {
		if v, ok := s.vars["env:"+strings.ToLower(name)]; ok {
			next = next.Exporting(name, v.text)
		}
	}
	return next
}

// inEachPlace runs a command in each folder that may be the working one.
func (s *Session) inEachPlace(run func() value) value {
	if len(s.places) == 1 {
		return run()
	}
	var branches []func() value
	for _, place := range s.places {
		branches = append(branches, func() value {
			s.places = []string{place}
			return run()
		})
	}
	return s.either(branches...)
}

// unscoped returns a variable's name as vars has it, and whether it means one of an outer scope.
func unscoped(name string) (_ string, outer bool) {
	name = strings.ToLower(name)
	if scope, rest, found := strings.Cut(name, ":"); found && listed("script global local private using", scope) {
		return rest, listed("script global", scope)
	}
	return strings.Replace(name, "psitem", "_", 1), false
}

func (s *Session) get(spelled string) value {
	name, outer := unscoped(spelled)
	if v, ok := s.vars[name]; ok {
		for _, caller := range s.callers {
			if shadowed, ok := caller[name]; outer && ok && !shadowed.equal(v) {
				v = s.blend(name, v, shadowed)
			}
		}
		return v.current()
	}
	switch drive, rest, onDrive := strings.Cut(spelled, ":"); {
	case strings.EqualFold(drive, "env") && onDrive:
		return textValue(Variable(s.c, rest))
	case strings.Contains(name, ":"):
		s.c.Unknown(spelled, "reads $"+spelled+", which the gate does not follow")
	case name == "null":
		return value{}
	case name == "true", name == "false":
		return truthValue(name == "true")
	case name == "home":
		return textValue(Variable(s.c, "USERPROFILE"))
	case name == "pwd":
		return value{sort: location, text: s.here().Dir}
	case name == "lastexitcode", name == "pid":
		return s.someNumber()
	}
	return textValue(s.c.Hole(trace.Hole{Label: "$" + spelled, Unset: true}))
}

func (s *Session) set(spelled string, v value) {
	name, outer := unscoped(spelled)
	switch rest, inEnvironment := strings.CutPrefix(name, "env:"); {
	case listed(readOnly, name):
	case inEnvironment && trace.Known(rest):
		if !strings.HasPrefix(rest, "npm_config_") {
			rest = strings.ToUpper(rest)
		}
		if !slices.Contains(s.exported, rest) {
			s.exported = append(s.exported, rest)
		}
		s.vars[name] = textValue(s.text(v))
		s.here().With(rest, s.vars[name].text)
	case strings.Contains(name, ":"), listed("psdefaultparametervalues ofs", name):
		s.c.Unknown(spelled, "sets $"+spelled+", which the gate does not follow")
	default:
		if v.altered == nil && !v.known() && v.sort != code {
			v.altered = new("")
		}
		s.vars[name] = v
		for _, caller := range s.callers {
			if old, ok := caller[name]; outer && ok {
				caller[name] = s.blend(name, old, v)
			} else if outer {
				caller[name] = v
			}
		}
	}
}

// alter notes that an object is changed in place.
func (s *Session) alter(object value, with ...value) {
	if object.altered == nil {
		return
	}
	if *object.altered == "" {
		s.alterations++
	}
	*object.altered = s.derived("…", append(with, object)...).text
}

// scoped runs something with variables of its own. The environment and the working folder are shared.
func (s *Session) scoped(run func() value) value {
	s.callers = append(s.callers, s.snapshot().vars)
	output := s.untilJump(run)
	outer := s.callers[len(s.callers)-1]
	for name, v := range s.vars {
		if strings.HasPrefix(name, "env:") {
			outer[name] = v
		}
	}
	s.vars, s.callers = outer, s.callers[:len(s.callers)-1]
	return output
}
