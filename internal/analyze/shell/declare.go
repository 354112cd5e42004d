package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/autogate/autogate/internal/analyze/trace"
)

// declaration is one use of export, local, declare or a relative, with its options so far.
type declaration struct {
	variant string
	// flags are the letters given with "-", and cleared those given with "+".
	flags, cleared string
	// named is set once it has an operand.
	named bool
}

func (d *declaration) has(letters string) bool { return strings.ContainsAny(d.flags, letters) }
func (d *declaration) exports() bool           { return d.variant == "export" || d.has("x") }

// scoped reports whether it makes locals, where it is in a function.
func (d *declaration) scoped() bool { return d.variant != "export" && d.variant != "readonly" }

func (w *walker) declare(c *syntax.DeclClause, s state) flow {
	for _, assign := range c.Assigns { // whether they outlast the command depends on the shell and the variant
		s = w.merge([]state{s, w.assign(assign, s, true)})
	}
	// Every argument is expanded before any is assigned.
	words, values := make([][]string, len(c.Args)), make([]binding, len(c.Args))
	for i, arg := range c.Args {
		switch {
		case arg.Name == nil:
			words[i], _ = w.fields([]*syntax.Word{arg.Value}, &s)
		case !arg.Naked:
			values[i] = w.assigned(arg, &s)
		case arg.Index != nil:
			s = w.arithmetic(arg.Index, s)
		default:
			words[i] = []string{arg.Name.Value}
		}
	}
	d := &declaration{variant: c.Variant.Value}
	for i := range c.Args {
		if s = w.declareWords(d, words[i], s); values[i].name != "" {
			s = w.declareName(d, values[i], true, s)
		}
	}
	return w.declared(d, s)
}

// declared ends a declaration.
func (w *walker) declared(d *declaration, s state) flow {
	if d.variant == "nameref" || d.variant != "export" && d.has("n") {
		w.Unknown(d.variant, "makes one variable stand for another, which the gate does not follow")
	}
	if !d.named && !d.has("fF") {
		w.print(w.Secret(WholeEnvironment))
	}
	return either([]state{s})
}

// declareWords handles the arguments that are only options, names or NAME=value once expanded.
func (w *walker) declareWords(d *declaration, words []string, s state) state {
	for _, word := range words {
		switch name, value, assigns := strings.Cut(word, "="); {
		case strings.IndexAny(word, "-+") == 0 && word != "--" && strings.Trim(word[1:], declarationLetters) != "":
			w.unknownOption(d.variant, word)
		case strings.HasPrefix(word, "-"):
			d.flags += word
		case strings.HasPrefix(word, "+"):
			d.cleared += word
		case trace.Known(name):
			if strings.HasPrefix(value, "(") && substitutes(value) { // an array's elements are expanded once more
				w.source(word, []state{s})
			}
			s = w.declareName(d, binding{name: name, value: value}, assigns, s)
		default:
			files := w.Taint(word).Files
			if d.named = true; len(files) == 0 {
				w.Unknown("export", "sets variables from "+word+", which is only known when it runs")
			}
			for _, file := range files { // export $(cat .env)
				s = w.loadEnv(file, s, d.exports())
			}
		}
	}
	return s
}

// declareName declares one variable or function. b has a value only if assigns is set.
func (w *walker) declareName(d *declaration, b binding, assigns bool, s state) state {
	d.named = true
	name, before := b.name, s
	switch {
	case !assigns && d.has("p"):
		w.print(w.lookup(name, s))
		return s
	case !assigns && d.has("fF"):
		name = functionPrefix + name
		if function := s.vars.find(name); function != nil {
			exported := *function
			exported.exported = d.exports()
			s = s.bind(exported)
		}
	default:
		s = w.declareVariable(d, b, assigns, s)
	}
	if d.variant == "readonly" || d.has("r") {
		s = w.withAttribute(name, "", s)
	}
	if d.variant == "local" && w.calls == 0 { // an error in Bash, but not in zsh
		return w.merge([]state{before, s})
	}
	return s
}

func (w *walker) declareVariable(d *declaration, b binding, assigns bool, s state) state {
	switch {
	case d.has("g"):
		w.checkUnhidden(b.name, w.calls, s)
	case d.scoped() && w.calls > 0 && s.vars.find(localName(w.calls, b.name)) == nil:
		s, assigns = s.save(w.calls, b.name), true // a new local starts empty
	}
	if d.has(attributeLetters) {
		s = w.withAttribute(b.name, d.flags, s)
	}
	if d.exports() && assigns {
		w.at(s).Shows(b.name, b.value)
	}
	switch b.exported = d.exports(); {
	case strings.Contains(d.cleared, "x"), d.variant == "export" && d.has("n"): // a child may see it or not
		return s.set(b.name, w.Derived("$"+b.name, b.value, w.lookup(b.name, s)))
	case assigns:
		return w.define(b, s)
	case b.exported:
		b.value = w.lookup(b.name, s)
		return w.define(b, s)
	}
	return s
}

func (w *walker) loadEnv(path string, s state, export bool) state {
	for name, value := range w.at(s).DotEnv(path) {
		s = w.define(binding{name: name, value: value, exported: export}, s)
	}
	return s
}

// attributePrefix starts the name of a binding that marks a name whose assignments do not store what they
// say. Its value holds the attributeLetters that convert them, and is empty if the name is read-only.
const (
	attributePrefix  = "attribute "
	attributeLetters = "ilucLRZ"
)

// withAttribute marks a name, until the function returns if it is one of its locals.
func (w *walker) withAttribute(name, letters string, s state) state {
	marker := attributePrefix + name
	if s.vars.find(localName(w.calls, name)) != nil && s.vars.find(localName(w.calls, marker)) == nil {
		s = s.save(w.calls, marker)
	}
	return s.bind(binding{name: marker, value: letters})
}

// put binds a name as the script asks, unless an attribute makes the outcome unknown.
func (w *walker) put(b binding, s state) state {
	attribute := s.vars.find(attributePrefix + b.name)
	if attribute == nil {
		return s.bind(b)
	}
	old := cmp.Or(s.vars.find(b.name), &binding{})
	switch {
	case (attribute.value == "" || b.value == "") && old.value == b.value && old.body == b.body && slices.Equal(old.list, b.list):
	case strings.Contains(attribute.value, "i") && b.list == nil && b.value != "" && w.numeric(old.value+b.value):
		b = binding{name: b.name, value: w.number("$" + b.name), exported: b.exported}
	default:
		unknown := w.Derived("$"+b.name, slices.Concat([]string{old.value, b.value}, old.list, b.list)...)
		b = binding{name: b.name, value: unknown, list: []string{unknown}, exported: b.exported}
	}
	return s.bind(b)
}

// numeric reports whether text is all digits, known or not.
func (w *walker) numeric(text string) bool {
	return isNumber(w.Fill(text, func(h trace.Hole, standIn string) string {
		if h.Number {
			return "0"
		}
		return standIn
	}))
}

// set is put for a plain value.
func (w *walker) set(name, value string, s state) state {
	return w.put(binding{name: name, value: value, exported: s.has(allExport)}, s)
}

// localName is the name of the binding that saves what a local hides, in the function that is so many calls deep.
func localName(calls int, name string) string { return "local " + strconv.Itoa(calls) + " " + name }

// save notes what a name goes back to when the function returns.
func (s state) save(calls int, name string) state {
	return s.bind(binding{name: localName(calls, name), saved: cmp.Or(s.vars.find(name), &binding{name: name, lapsed: true})})
}

// checkUnhidden records a change to a variable that a local in one of the outermost calls hides.
func (w *walker) checkUnhidden(name string, calls int, s state) {
	for ; calls > 0; calls-- {
		if s.vars.find(localName(calls, name)) != nil {
			w.Unknown(name, "reaches past the local variable "+name+", which the gate does not follow")
			return
		}
	}
}

// withoutLocals returns the state in which the current function's caller goes on.
func (w *walker) withoutLocals(after, before state) state {
	after = after.restore("@", before)
	changed, prefix := changedNames(before.vars, after.vars), localName(w.calls, "")
	for _, each := range changed {
		name, isLocal := strings.CutPrefix(each, prefix)
		local := after.vars.find(each)
		if !isLocal || local == nil {
			continue
		}
		if local.saved != nil {
			after.vars = after.vars.push(*local.saved)
		} else { // paths that disagree were merged
			after = after.set(name, w.Derived("$"+name, local.value, w.lookup(name, before), w.lookup(name, after)))
		}
		after = after.without(each)
	}
	differs := func(name string) bool {
		a, b := before.vars.find(name), after.vars.find(name)
		return !w.sameValue(a, b) || a != nil && a.exported != b.exported
	}
	if !slices.ContainsFunc(changed, differs) {
		after.vars = before.vars // so that calls of a helper do not multiply the states
	}
	return after
}
