package code

import (
	"cmp"
	"path"
	"slices"
)

// machine evaluates one script and the modules that it imports.
type machine struct {
	lang Language
	proc Process
	main string
	ops  []Op

	scope *scope
	// trail logs the assignments of the open branches, so that leaving a branch can allow for its not having run.
	trail    []change
	branches int
	cwd      *variable
	env      *scope // the environment variables that the script set
	born     int    // counts variables

	modules   map[string]*value // by path, and by importing folder and name
	functions []*closure        // those of the main script, which all count
	returned  **value
	read      map[Text]bool
	foreign   []string // the imported libraries that no table knows
	// removed and added are what the script has swapped in strings since it last wrote a file.
	removed, added Text
	inMemory       bool // the script names an in-memory database
	envLoaded      bool // the script has loaded a .env file

	// The budget grows with the size of the source, which keeps evaluation linear.
	steps, budget int
	depth, loads  int
	stopped       bool
}

const (
	baseBudget    = 50_000
	stepsPerToken = 40
	// mostPreciseSteps keeps a bundle from taking seconds.
	mostPreciseSteps = 300_000
	maxEvalDepth     = 2000
	maxLoadDepth     = 8
	maxReruns        = 3 // callbacks that change each other's variables would go on for ever
)

// scope holds variables, or the fields of an object.
type scope struct {
	vars   map[string]*variable
	names  []string // in order of definition
	parent *scope
	unit   *unit
	// owner is the function that the scope belongs to, if any. A block's scope only takes declarations.
	owner *closure
	block bool
}

// unit is one source file.
type unit struct {
	path     string
	imported bool
	starred  []*value // modules whose every name was imported
}

type variable struct {
	value *value
	born  int
	// reader is a callback that used the variable, and may really run after its next change.
	reader *closure
	// omitted is the value of a parameter that the call left out.
	omitted *value
}

type change struct {
	variable *variable
	old      *value
}

func newMachine(lang Language, proc Process) *machine {
	return &machine{
		lang: lang, proc: proc, budget: baseBudget, env: &scope{},
		cwd: &variable{value: textValue(cmp.Or(Literally(proc.Dir), Unknown))},
	}
}

func (m *machine) runMain(script Script) {
	m.main, m.scope = script.Path, &scope{unit: &unit{path: script.Path}}
	m.run(script.Text)
	// Tests, handlers and methods are called from outside, with anything.
	for i := 0; i < len(m.functions); i++ {
		if fn := m.functions[i]; !fn.called {
			m.invokeBlind(fn)
		}
	}
}

// run evaluates source text in the current scope.
func (m *machine) run(src string) *value {
	m.build(len(src))
	tree, size, problem, fault := parse(m.lang, src)
	if problem != "" {
		m.obscure("", problem)
	} else if fault != "" {
		m.emit(Op{Kind: Unparsed, Detail: Text("does not parse (" + fault + ")")})
	}
	if m.depth == 0 || m.scope.unit.imported && m.scope.parent == nil && m.scope.vars == nil {
		m.budget += stepsPerToken * size
	}
	m.spend(size)
	return m.eval(tree)
}

// spend charges work to the budget, and reports whether evaluation may go on.
func (m *machine) spend(steps int) bool {
	if m.steps += steps; !m.stopped && (m.steps > m.budget || m.depth > maxEvalDepth) {
		// This is the main script's operation wherever it happens, since the rest of that goes unread.
		m.ops = append(m.ops, Op{Kind: Obscure, File: m.main, Detail: "is too intricate to follow"})
		m.stopped = true
	}
	return !m.stopped
}

// build charges bytes to the caller's budget.
func (m *machine) build(bytes int) {
	if !m.proc.Spend(bytes) {
		m.spend(m.budget + 1)
	}
}

func (m *machine) emit(op Op) {
	if m.build(op.size()); !m.stopped {
		op.File = m.scope.unit.path
		m.ops = append(m.ops, op)
		m.steps += 4
	}
}

func (m *machine) obscure(api, why string) {
	m.emit(Op{Kind: Obscure, API: api, Detail: Text(why)})
}

func (s *scope) child(owner *closure, block bool) *scope {
	return &scope{parent: s, unit: s.unit, owner: owner, block: block}
}

func (s *scope) find(name string) (*variable, *scope) {
	for ; s != nil; s = s.parent {
		if v := s.vars[name]; v != nil {
			return v, s
		}
	}
	return nil, nil
}

func (s *scope) top() *scope {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

func (s *scope) add(name string, v *variable) {
	if s.vars == nil {
		s.vars = map[string]*variable{}
	}
	if s.vars[name] == nil {
		s.names = append(s.names, name)
	}
	s.vars[name] = v
}

// define makes a new variable in a scope.
func (m *machine) define(s *scope, name string, v *value) {
	m.born++
	s.add(name, &variable{value: v, born: m.born})
}

func (m *machine) update(variable *variable, v *value) {
	if m.branches > 0 {
		m.trail = append(m.trail, change{variable, variable.value})
	}
	variable.value = v
	if reader := variable.reader; reader != nil && !reader.running && reader.reruns < maxReruns {
		reader.reruns++
		variable.reader, reader.called, reader.blind = nil, false, false
		m.functions = append(m.functions, reader)
	}
}

// setName assigns to a variable, by the language's rules of scope.
func (m *machine) setName(name string, v *value) {
	variable, holder := m.scope.find(name)
	home := m.scope
	for home.block {
		home = home.parent
	}
	if variable == nil || m.lang == Python && holder != home {
		m.define(home, name, v)
	} else {
		m.update(variable, v)
	}
}

// setField adds to what a field may hold: the object may be one of many.
func (m *machine) setField(object *value, name string, v *value) {
	if variable := object.fields.vars[name]; variable != nil {
		m.update(variable, union(variable.value, v))
	} else {
		m.define(object.fields, name, v)
	}
	if object.kind == isObject {
		object.flow = mergeFlows(object.flow, v.flow)
	}
}

// maybe evaluates code that may or may not run, and returns the older variables that it gave new values.
func (m *machine) maybe(body func()) (changed []*variable) {
	mark, born, outer := len(m.trail), m.born, m.scope
	if m.lang == JavaScript {
		m.scope = outer.child(outer.owner, true)
	}
	m.branches++
	body()
	m.branches--
	m.scope = outer
	for _, c := range slices.Backward(m.trail[mark:]) {
		c.variable.value = union(c.old, c.variable.value)
		if c.variable.value != c.old && c.variable.born <= born {
			changed = append(changed, c.variable)
		}
	}
	m.trail = m.trail[:mark]
	return changed
}

// repeatedly evaluates the body of a loop until the variables that it carries over are allowed for.
func (m *machine) repeatedly(body func()) {
	if len(m.maybe(body)) == 0 {
		return
	}
	growing := m.maybe(body)
	for _, variable := range growing {
		if !variable.value.is(isList) && !variable.value.is(isObject) {
			variable.value = union(variable.value, unknown(variable.value.flow))
		}
	}
	if len(growing) > 0 {
		m.maybe(body)
	}
}

// paths returns the absolute paths that v may name.
func (m *machine) paths(v *value) []Text {
	return combine(isText, m.cwd.value, v, func(dir, name Text) Text {
		if name != "" && (name[:1] == Unknown || name[0] == standInLead) {
			return name
		}
		return resolvePath(dir, name)
	}).texts()
}

// scriptFile returns the path of the file being evaluated, and its folder.
func (m *machine) scriptFile() (file, dir *value) {
	name := m.scope.unit.path
	if name == "" {
		return unknown(nil), m.cwd.value
	}
	return textValue(Literally(name)), textValue(Literally(path.Dir(name)))
}
