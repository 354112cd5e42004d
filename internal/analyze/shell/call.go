package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call runs a simple command: assignments, a function, a builtin or a program.
func (w *walker) call(c *syntax.CallExpr, s state) flow {
	site := w.Site
	w.Site = site*31 + uint32(c.Pos().Offset()) + 1
	defer func() { w.Site = site }()
	argv, inZsh, swept := w.readings(c.Args, &s)
	// A name with a space is no program's, and echo prints the same words either way.
	if len(inZsh) == 0 || strings.ContainsAny(inZsh[0], blanks) && !strings.Contains(inZsh[0], "/") || inZsh[0] == "echo" && strings.Join(inZsh, " ") == strings.Join(argv, " ") {
		return w.withOrWithoutListings(c, argv, swept, s)
	}
	w.branches++
	defer func() { w.branches-- }()
	var result flow
	for _, reading := range [...][]string{argv, inZsh} {
		w.Perhaps(func() { result = result.with(w.withOrWithoutListings(c, reading, swept, s)) })
	}
	return result
}

// withOrWithoutListings runs a command also without those of its words that may expand to nothing.
func (w *walker) withOrWithoutListings(c *syntax.CallExpr, argv, swept []string, s state) flow {
	if (s.has(nullGlob) || isUnquotedCd(c)) && slices.ContainsFunc(argv, w.mayVanish) {
		fewer := slices.DeleteFunc(slices.Clone(argv), w.mayVanish)
		return w.expanded(c, fewer, swept, s).with(w.expanded(c, argv, swept, s))
	}
	return w.expanded(c, argv, swept, s)
}

// isUnquotedCd reports whether a command is a cd that goes home if its argument expands to nothing.
func isUnquotedCd(c *syntax.CallExpr) bool {
	if len(c.Args) < 2 || c.Args[0].Lit() != "cd" {
		return false
	}
	_, quoted := c.Args[len(c.Args)-1].Parts[0].(*syntax.DblQuoted)
	return !quoted
}

// mayVanish reports whether a word is a listing of files that may name none.
func (w *walker) mayVanish(word string) bool {
	h, _ := w.Sole(word)
	return h.MayBeEmpty
}

// expanded is call once the words are known.
func (w *walker) expanded(c *syntax.CallExpr, argv, swept []string, s state) flow {
	if s.has(xtrace) {
		w.Print(strings.Join(argv, " "))
	}
	if len(argv) == 0 {
		for _, assign := range c.Assigns {
			s = w.assign(assign, s, false)
		}
		return either([]state{s})
	}
	inner := s
	var assigned []string
	for _, assign := range c.Assigns {
		inner = w.assign(assign, inner, true)
		assigned = append(assigned, assign.Name.Value)
	}
	if search := s.vars.find("PATH"); search != nil && !slices.Contains(assigned, "PATH") {
		assigned = append(assigned, "PATH") // as good as assigned in front, as far as an allow rule goes
	}
	outer := w.Swept
	w.Swept = swept
	defer func() { w.Swept = outer }()

	// These two skip functions; other wrappers are programs like any other.
	direct := false
	for len(argv) > 1 && (argv[0] == "builtin" || argv[0] == "command" && argv[1] != "-v" && argv[1] != "-V") {
		if argv, direct = argv[1:], true; argv[0] == "-p" || argv[0] == "--" {
			argv[0] = "command"
		}
	}
	result, inShell := w.inShell(argv, inner, direct)
	if !inShell {
		w.print(w.cmd(inner).start(argv, assigned, w.out.terminal))
		return either([]state{s})
	}
	for _, name := range assigned[:len(c.Assigns)] { // they lasted for this command only
		result = flow{restoreAll(result.ok, name, s), restoreAll(result.failed, name, s)}
	}
	return result
}

func restoreAll(states []state, name string, earlier state) []state {
	restored := make([]state, len(states))
	for i, s := range states {
		restored[i] = s.restore(name, earlier)
	}
	return restored
}

func (w *walker) inShell(argv []string, s state, direct bool) (flow, bool) {
	switch function := s.vars.find(functionPrefix + argv[0]); {
	case direct || function == nil || function.unset:
		return w.builtin(argv, s)
	case function.body == nil:
		w.Unknown(argv[0], "calls "+argv[0]+", which may stand for other commands")
		return either([]state{s}), true
	default:
		return w.callFunction(function.body, argv[1:], s), true
	}
}

// cmd returns the place from which programs start in a state.
func (w *walker) cmd(s state) *Cmd {
	c := w.Cmd
	c.Scope, c.vars = w.at(s), s.vars
	return &c
}

func (w *walker) assign(a *syntax.Assign, s state, export bool) state {
	b := w.assigned(a, &s)
	b.exported = export
	return w.define(b, s)
}

// assigned expands an assignment to the binding that it makes.
func (w *walker) assigned(a *syntax.Assign, s *state) binding {
	b := binding{name: a.Name.Value}
	if a.Array != nil {
		b.list = []string{}
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				*s = w.arithmetic(element.Index, *s)
			}
			if element.Value != nil {
				values, _ := w.fields([]*syntax.Word{element.Value}, s)
				b.list = append(b.list, values...)
			}
		}
		w.checkSubscripts(b.list...)
		if old := s.vars.find(b.name); a.Append && old != nil && old.list == nil && old.value != "" {
			b.list = append([]string{old.value}, b.list...)
		} else if a.Append && old != nil && w.Spend(old.copied()) {
			b.list, b.longest = old.extended(b.list)
		}
		if slices.ContainsFunc(a.Array.Elems, func(e *syntax.ArrayElem) bool { return literalNumber(e.Index) >= 0 }) {
			b.list, b.longest = []string{w.Derived("$"+b.name, b.list...)}, nil // in some other order
		}
		if len(b.list) > 0 {
			b.value = b.list[0]
		}
		return b
	}
	b.value = w.text(a.Value, s)
	if a.Index != nil {
		*s = w.arithmetic(a.Index, *s)
		b.value = w.Derived("${"+b.name+"[…]}", b.value, w.lookup(b.name, *s))
	} else if a.Append {
		if old := w.lookup(b.name, *s); w.Spend(len(old)) {
			b.value = old + b.value
		}
	}
	if old := s.vars.find(b.name); old != nil && len(old.list) > 1 { // an array keeps its other elements
		b.list = []string{b.value, w.Derived("${"+b.name+"[…]}", old.list[1:]...)}
	}
	return b
}

// define binds a variable, after checking whether it changes what programs run.
func (w *walker) define(b binding, s state) state {
	if _, inherited := w.Space.Env(b.name); inherited || b.name == "PATH" || s.has(allExport) {
		b.exported = true
	}
	if s.has(xtrace) {
		w.Print(b.value)
	}
	w.checkSubscripts(b.name, b.value)
	switch b.name {
	case "BASH_CMDS", "BASH_ALIASES":
		w.Unknown(b.name, "makes a command's name stand for another program")
	case "GLOBIGNORE":
		s.options |= dotGlob
	}
	if s = w.put(b, s); s.vars.exported {
		w.cmd(s).checkVariable(b.name, b.value)
	}
	return s
}
