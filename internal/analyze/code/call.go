package code

import (
	"slices"
	"strings"
)

// closure is a function of the script with the scope that it was defined in.
type closure struct {
	node  *node
	scope *scope
	// self is the class that a method belongs to.
	self *value

	called   bool
	blind    bool // it has been evaluated with unknown arguments
	running  bool
	callback bool
	reruns   int
	walked   string // the folder that it has been evaluated for, if it descends
	result   *value // of the blind evaluation
}

// call is the arguments of one call.
type call struct {
	name  string
	args  []*value
	named *value // an object, or nil
	// rest stands for the arguments after a spread of unknown length, or is nil.
	rest *value
	// params are the names of the positional parameters, from the API table.
	params string
}

// arg returns the argument at a position, or passed by that parameter's name. It is nothing if absent.
func (c *call) arg(i int) *value {
	if i < len(c.args) {
		return c.args[i]
	}
	position := 0
	for name := range strings.FieldsSeq(c.params) {
		if v := c.keyword(name); position == i && v != nil {
			return v
		}
		position++
	}
	if c.rest != nil {
		return c.rest
	}
	return nothing()
}

func (c *call) keyword(name string) *value {
	if c.named == nil {
		return nil
	}
	return c.named.field(name)
}

// option returns the first of the named settings, given by keyword or in an options object.
func (c *call) option(names string) *value {
	for name := range strings.FieldsSeq(names) {
		if v := c.keyword(name); v != nil {
			return v
		}
		for _, arg := range c.args {
			if v := arg.field(name); v != nil && arg.kind == isObject {
				return v
			}
		}
	}
	return nothing()
}

func (c *call) all() []*value {
	all := c.args[:len(c.args):len(c.args)]
	if c.named != nil {
		all = append(all, c.named)
	}
	if c.rest != nil {
		all = append(all, c.rest)
	}
	return all
}

func (c *call) flow() []Source { return flowOf(c.all()...) }

// list returns the positional arguments from a position on.
func (c *call) list(from int) *value {
	list := listOf(c.args...).from(from)
	if c.rest != nil {
		list.push(c.rest, false)
	}
	return list
}

// on returns the call with its receiver as the first argument.
func (c *call) on(receiver *value) *call {
	with := *c
	with.args = append([]*value{receiver}, c.args...)
	return &with
}

func (m *machine) arguments(nodes []*node) *call {
	c := &call{}
	named := func() *value {
		if c.named == nil {
			c.named = newObject()
		}
		return c.named
	}
	positional := listOf()
	for _, n := range nodes {
		switch n.kind {
		case nodePair:
			m.setField(named(), string(m.eval(n.kids[0]).only()), m.eval(n.kids[1]))
		case nodeSpread:
			if v := m.eval(n.kids[0]); v.kind == isObject {
				m.copyFields(named(), v)
			} else {
				positional.extend(v, true)
			}
		default:
			positional.push(m.eval(n), true)
		}
	}
	c.args = positional.items[:positional.fixed]
	if positional.loose {
		c.rest = positional.items[positional.fixed]
	}
	return c
}

func (m *machine) evalCall(n *node) *value {
	callee := n.kids[0]
	if callee.kind != nodeMember {
		fn := m.eval(callee)
		return m.apply(fn, m.arguments(n.kids[1:]))
	}
	receiver := m.eval(callee.kids[0])
	if namesDatabase(callee.kids[0]) && (receiver.kind == isUnknown || receiver.kind == isAPI && serviceOf(receiver.name) == nil) {
		receiver = &value{kind: isHandle, name: someDatabase}
	}
	c := m.arguments(n.kids[1:])
	result := receiver.each(func(receiver *value) *value { return m.callMethod(receiver, callee.text, c) })
	switch {
	case hasWord("append push add update extend insert set setdefault", callee.text):
		m.taint(callee.kids[0], c.flow())
	case callee.text == "read":
		m.taint(callee.kids[0], result.flow)
	}
	return result
}

func namesDatabase(n *node) bool { return n.mentions("db", 1) || n.mentions("prisma", 1) }

// apply calls whatever fn may be.
func (m *machine) apply(fn *value, c *call) *value {
	return fn.each(func(fn *value) *value {
		if !m.spend(1) {
			return unknown(nil)
		}
		switch fn.kind {
		case isFunction:
			return m.invoke(fn.fn, c)
		case isClass:
			for _, name := range [...]string{"__init__", "constructor", "__enter__", "__exit__"} {
				if method := fn.field(name); method != nil && method.kind == isFunction {
					m.invoke(method.fn, c)
				}
			}
			return fn.carrying(c.flow())
		case isAPI:
			return m.callAPI(fn, c)
		case isHandle:
			return m.callMethod(fn, "", c)
		}
		return m.callUnknown(fn, c)
	})
}

func (m *machine) function(n *node) *value {
	fn := &closure{node: n, scope: m.scope}
	if !m.scope.unit.imported {
		m.functions = append(m.functions, fn)
	}
	return &value{kind: isFunction, fn: fn}
}

func (m *machine) class(n *node) *value {
	bases, outer := m.eval(n.kids[1]), m.scope
	class := &value{kind: isClass, fields: outer.child(outer.owner, false)}
	m.scope = class.fields
	m.eval(n.kids[0])
	m.scope = outer
	for _, name := range class.fields.names {
		if method := class.field(name); method.kind == isFunction && method.fn.scope == class.fields {
			method.fn.self, method.fn.scope = class, outer
		}
	}
	for _, base := range union(bases, bases.element()).choices() {
		if base.kind != isClass {
			continue
		}
		m.steps += len(base.fields.names)
		for _, name := range base.fields.names {
			if class.field(name) == nil {
				class.fields.add(name, base.fields.vars[name])
			}
		}
	}
	return class
}

// invoke evaluates a function's body with the call's arguments. Recursion, and
// any call once much of the budget is gone, gets the one evaluation that covers all arguments.
func (m *machine) invoke(fn *closure, c *call) *value {
	if fn.running && m.descends(fn, c) {
		return unknown(c.flow())
	}
	if fn.running || m.steps > min(m.budget/2, mostPreciseSteps) {
		return union(m.invokeBlind(fn), unknown(c.flow()))
	}
	return m.enter(fn, c)
}

// descends covers a function that calls itself for the entries of a folder, by
// evaluating it once for everything below. It reports whether this is such a call.
func (m *machine) descends(fn *closure, c *call) bool {
	entry := c.arg(0).only()
	if !entry.Listed() || entry.Shape() != Matching || entry.Folder() == "" {
		return false
	}
	if fn.walked == "" {
		fn.walked = entry.Folder()
		m.enter(fn, &call{args: []*value{{kind: isPath, text: joinPath(Text(fn.walked), anyDepth)}}, rest: unknown(c.flow())})
	}
	return fn.walked == entry.Folder()
}

func (m *machine) invokeBlind(fn *closure) *value {
	if !fn.blind {
		fn.blind, fn.result = true, unknown(nil)
		fn.result = m.enter(fn, nil)
	}
	return fn.result
}

// enter evaluates a function's body. With no call, the arguments are unknown.
func (m *machine) enter(fn *closure, c *call) *value {
	outer, outerReturned, wasRunning := m.scope, m.returned, fn.running
	result := nothing()
	m.scope, m.returned, fn.running, fn.called = fn.scope.child(fn, false), &result, true, true
	m.maybe(func() {
		m.bindParameters(fn, c)
		m.eval(fn.node.kids[1])
	})
	m.scope, m.returned, fn.running = outer, outerReturned, wasRunning
	if result.kind == isNothing {
		return unknown(nil)
	}
	return result
}

func (m *machine) bindParameters(fn *closure, c *call) {
	params := fn.node.kids[0].kids
	switch {
	case fn.self == nil:
	case m.lang != Python:
		m.define(m.scope, "this", fn.self)
	case len(params) > 0 && (params[0].text == "self" || params[0].text == "cls"):
		m.define(m.scope, params[0].text, fn.self)
		params = params[1:]
	}
	for i, param := range params {
		name := param
		if param.kind == nodeAssign {
			name = param.kids[0]
		}
		switch {
		case c == nil:
			m.bind(param, m.fixture(name.text, fn), true)
		case param.kind == nodeSpread && i > 0 && params[i-1].kind == nodeSpread, param.kind == nodeSpread && strings.HasPrefix(param.kids[0].text, "kw"):
			keywords := newObject()
			if c.named != nil {
				keywords = c.named
			}
			m.bind(param, keywords, true)
		case param.kind == nodeSpread:
			m.bind(param, c.list(i), true)
		case c.keyword(name.text) != nil:
			m.bind(name, c.keyword(name.text), true)
		case c.arg(i).kind != isNothing:
			m.bind(name, c.arg(i), true)
		default:
			m.bind(param, nothing(), true)
			if parameter := m.scope.vars[name.text]; parameter != nil && c.keyword(anyText) == nil {
				parameter.omitted = parameter.value
			}
		}
	}
}

// fixture returns what a test runner passes for a parameter of this name.
func (m *machine) fixture(name string, fn *closure) *value {
	if m.lang != Python {
		return unknown(nil)
	}
	if variable, _ := fn.scope.find(name); variable != nil && variable.value.kind == isFunction {
		return m.invokeBlind(variable.value.fn)
	}
	if hasWord("tmp_path tmpdir tmp_path_factory tmpdir_factory", name) {
		return &value{kind: isPath, text: tempPath}
	}
	return unknown(nil)
}

// callUnknown stands for a call that no table explains. It passes its arguments' data on, and may call them.
func (m *machine) callUnknown(receiver *value, c *call) *value {
	flow := mergeFlows(receiver.flow, c.flow())
	for i, arg := range c.args {
		later := &call{args: c.args[i+1:], rest: unknown(flow)}
		m.callBack(arg, later, flow)
	}
	if c.named != nil {
		for _, name := range c.named.fields.names {
			given := c.option("args")
			m.callBack(c.named.field(name), &call{args: given.items[:given.fixed], rest: unknown(flow)}, flow)
		}
	}
	if slices.ContainsFunc(c.args, m.holdsSystemModule) {
		return &value{kind: isAPI, name: hiddenAPI} // it may be any of the module's functions
	}
	return unknown(flow)
}

// holdsSystemModule reports whether v is, or lists, a module that reaches files or processes.
func (m *machine) holdsSystemModule(v *value) bool {
	isSystem := func(v *value) bool {
		return v.kind == isAPI && (v.name == "" && m.lang == Python || hasWord("os shutil subprocess fs fs/promises child_process", v.name))
	}
	return isSystem(v) || slices.ContainsFunc(v.items, isSystem)
}

// callBack calls a function that was handed to a library. A library function,
// as in atexit.register(shutil.rmtree, path), gets the arguments that follow it.
func (m *machine) callBack(v *value, later *call, flow []Source) {
	for _, fn := range v.choices() {
		switch {
		case fn.kind == isFunction && len(flow) == 0:
			fn.fn.callback = true
			m.invokeBlind(fn.fn)
		case fn.kind == isFunction:
			fn.fn.callback = true
			m.invoke(fn.fn, &call{rest: unknown(flow)})
		case fn.kind == isAPI && m.acts(fn.name):
			if len(later.args) > 0 {
				later = &call{args: later.args}
			}
			m.callAPI(fn, later)
		}
	}
}

// callEach calls fn for the elements of a collection, and returns the list of results.
func (m *machine) callEach(fn, collection *value) *value {
	result := nothing()
	m.repeatedly(func() {
		result = union(result, m.apply(fn, &call{args: []*value{collection.element(), number()}}))
	})
	return someOf(result)
}
