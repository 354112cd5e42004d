package code

import (
	"slices"
	"strconv"
	"strings"
)

func (m *machine) eval(n *node) *value {
	if !m.spend(1) {
		return unknown(nil)
	}
	m.depth++
	v := m.evalNode(n)
	m.depth--
	m.steps += len(v.text)/256 + len(v.items)/4
	if n.kind == nodeBinary || n.kind == nodeTemplate || n.kind == nodeCall || n.kind == nodeList {
		m.build(v.size())
	}
	return v
}

func (m *machine) evalNode(n *node) *value {
	switch n.kind {
	case nodeName:
		return m.lookup(n.text)
	case nodeString:
		m.inMemory = m.inMemory || strings.HasSuffix(n.text, inMemory)
		return textValue(Text(n.text))
	case nodeNumber:
		return &value{kind: isNumber, text: Text(n.text)}
	case nodeTemplate:
		return m.template(n)
	case nodeMember:
		return m.member(m.eval(n.kids[0]), n.text)
	case nodeIndex:
		return m.index(n)
	case nodeCall:
		return m.evalCall(n)
	case nodeList:
		return m.list(n.kids)
	case nodeObject:
		return m.object(n.kids)
	case nodePair:
		return listOf(m.eval(n.kids[0]), m.eval(n.kids[1]))
	case nodeSpread:
		return m.eval(n.kids[0]).element()
	case nodeBinary:
		return m.binary(n.text, m.eval(n.kids[0]), m.eval(n.kids[1]))
	case nodeEither:
		return m.either(n)
	case nodeAssign, nodeDeclare:
		v := m.eval(n.kids[1])
		m.bind(n.kids[0], v, n.kind == nodeDeclare && m.lang != Python)
		return v
	case nodeFunction:
		return m.function(n)
	case nodeClass:
		return m.class(n)
	case nodeBranch:
		return m.branch(n.kids[0], n.kids[1])
	case nodeLoop:
		return m.loop(n.kids[0], n.kids[1], n.kids[2])
	case nodeImport:
		return m.importModule(n.text)
	case nodeReturn:
		if v := m.eval(n.kids[0]); m.returned != nil {
			*m.returned = union(*m.returned, v)
		}
	case nodeOuter:
		m.shareOuter(n.text)
	case nodeSequence:
		last := nothing()
		for _, kid := range n.kids {
			last = m.eval(kid)
		}
		return last
	default:
		for _, kid := range n.kids {
			m.eval(kid)
		}
	}
	return unknown(nil)
}

func (m *machine) shareOuter(name string) {
	variable, _ := m.scope.parent.find(name)
	if variable == nil {
		m.define(m.scope.top(), name, nothing())
		variable = m.scope.top().vars[name]
	}
	m.scope.add(name, variable)
}

func (m *machine) lookup(name string) *value {
	if variable, holder := m.scope.find(name); variable != nil {
		if owner := m.scope.owner; owner != nil && owner.callback && holder.owner != owner {
			variable.reader = owner
		}
		return variable.value
	}
	switch name {
	case "None", "null", "undefined":
		return nothing()
	case "True", "true":
		return &value{kind: isNumber, text: "1"}
	case "False", "false":
		return &value{kind: isNumber, text: "0"}
	case "module", "exports":
		if m.lang == JavaScript {
			return m.commonJS(name)
		}
	}
	for _, module := range m.scope.unit.starred {
		if v := module.field(name); v != nil {
			return v
		}
		if module.kind == isAPI && m.findAPI(module.name+"."+name) != nil {
			return m.member(module, name)
		}
	}
	return m.api(name)
}

// commonJS makes the "module" and "exports" objects of the current file on first use.
func (m *machine) commonJS(name string) *value {
	top := m.scope.top()
	exports, module := newObject(), newObject()
	m.setField(module, "exports", exports)
	m.define(top, "module", module)
	m.define(top, "exports", exports)
	return top.vars[name].value
}

func (m *machine) template(n *node) *value {
	text := textValue("")
	for _, part := range n.kids {
		text = concat(text, m.eval(part))
		m.steps += len(text.text) / 256
	}
	return text
}

func (m *machine) list(items []*node) *value {
	list := listOf()
	list.depth = m.branches
	for _, item := range items {
		if item.kind == nodeSpread {
			list.extend(m.eval(item.kids[0]), true)
		} else {
			list.push(m.eval(item), true)
		}
	}
	return list
}

func newObject() *value { return &value{kind: isObject, fields: &scope{}} }

func (m *machine) object(entries []*node) *value {
	object := newObject()
	for _, entry := range entries {
		switch entry.kind {
		case nodePair:
			key := m.eval(entry.kids[0])
			m.setField(object, string(key.only()), m.eval(entry.kids[1]))
			object.flow = mergeFlows(object.flow, key.flow)
		case nodeSpread:
			m.copyFields(object, m.eval(entry.kids[0]))
		default:
			m.setField(object, anyText, m.eval(entry))
		}
	}
	return object
}

func (m *machine) copyFields(to, from *value) {
	if m.holdsSystemModule(from) {
		m.setField(to, anyText, &value{kind: isAPI, name: hiddenAPI})
		return
	}
	if from.fields == nil {
		m.setField(to, anyText, unknown(from.flow))
		return
	}
	m.steps += len(from.fields.names)
	for _, name := range from.fields.names {
		m.setField(to, name, from.field(name))
	}
}

func (m *machine) either(n *node) *value {
	var first, second *value
	if n.text == "" { // a conditional evaluates only one of them
		m.maybe(func() { first = m.eval(n.kids[0]) })
	} else {
		first = m.eval(n.kids[0])
	}
	m.maybe(func() { second = m.eval(n.kids[1]) })
	if n.text == "or" {
		return fallback(first, second)
	}
	return union(first, second)
}

// fallback returns first, or second where first may be empty.
func fallback(first, second *value) *value {
	return first.each(func(v *value) *value {
		if v.kind == isText && (v.text == "" || v.name == unset) {
			return second.carrying(v.flow)
		}
		return union(v, second)
	})
}

func (m *machine) branch(condition, body *node) *value {
	result := nothing()
	if m.scope.unit.imported && guardsMain(condition) || m.switchedOff(condition) {
		return result
	}
	m.eval(condition)
	m.maybe(func() {
		m.narrow(condition)
		result = m.eval(body)
	})
	return result
}

// switchedOff reports whether a condition is a parameter that still has its default, which is false.
func (m *machine) switchedOff(condition *node) bool {
	parameter, holder := m.scope.find(condition.text)
	if condition.kind != nodeName || parameter == nil || holder.owner != m.scope.owner {
		return false
	}
	v := parameter.value
	return v == parameter.omitted && v.kind == isNumber && v.text == "0"
}

// guardsMain reports whether a condition holds only in the script that was started.
func guardsMain(condition *node) bool {
	if condition.kind == nodeMember {
		return condition.text == "main" && condition.mentions("meta", 1)
	}
	if condition.kind != nodeOpaque || condition.text != "==" && condition.text != "===" {
		return false
	}
	return slices.ContainsFunc(condition.kids, func(n *node) bool { return n.kind == nodeString && n.text == "__main__" }) ||
		condition.mentions("main", 1) && condition.mentions("module", 1) ||
		condition.mentions("meta", 4) && condition.mentions("argv", 5)
}

// narrow uses a test of a listed name, such as f.endswith(".pyc"), inside the branch that it guards.
func (m *machine) narrow(condition *node) {
	if condition.kind != nodeCall && condition.kind != nodeOpaque || len(condition.kids) != 2 || condition.kids[1].kind != nodeString {
		return
	}
	subject, test, literal := condition.kids[0], condition.text, Text(condition.kids[1].text)
	if condition.kind == nodeCall && subject.kind == nodeMember {
		subject, test = subject.kids[0], strings.ToLower(subject.text)
	}
	variable, _ := m.scope.find(subject.text)
	if subject.kind != nodeName || variable == nil || variable.value.kind != isText || variable.value.text != anyName {
		return
	}
	switch test {
	case "endswith":
		m.update(variable, textValue(anyName+literal))
	case "startswith":
		m.update(variable, textValue(literal+anyName))
	case "==", "===":
		m.update(variable, textValue(literal))
	}
}

func (m *machine) loop(target, collection, body *node) *value {
	over := m.eval(collection)
	element := over.element()
	if m.lang == Python && over.kind == isObject {
		element = keysOf(over).element()
	} else if over.kind == isAPI && m.lang == Python {
		element = unknown(nil) // the names in os.environ
	}
	result := nothing()
	m.repeatedly(func() {
		if target.kind == nodeName && m.lang == Python {
			m.define(m.scope, target.text, element)
		} else {
			m.bind(target, element, m.lang != Python)
		}
		result = union(result, m.eval(body))
	})
	return someOf(result)
}

func keysOf(object *value) *value {
	keys := listOf()
	for _, name := range object.fields.names {
		keys.push(textValue(Text(name)), true)
	}
	return keys
}

func (m *machine) index(n *node) *value {
	object, keys := m.eval(n.kids[0]), m.list(n.kids[1:])
	if sliced := len(n.kids) > 2 || len(n.kids) == 2 && n.kids[1].text == ":"; !sliced {
		return m.keyed(object, keys.at(0))
	}
	if start, err := strconv.Atoi(string(keys.at(0).only())); err == nil && len(n.kids) == 3 && object.kind == isList && start >= 0 {
		return object.from(start)
	}
	return object.each(func(v *value) *value {
		switch {
		case v.kind == isList:
			return someOf(v.element())
		case v.text == serial:
			return v
		}
		return unknown(v.flow)
	})
}

// keyed returns object[key].
func (m *machine) keyed(object, key *value) *value {
	return object.each(func(object *value) *value {
		return key.each(func(key *value) *value {
			m.steps++
			name := key.only()
			switch position, err := strconv.Atoi(string(name)); {
			case object.kind == isAPI && object.name == loadedModules && name.Known():
				return m.importModule(string(name))
			case object.kind == isList && err == nil:
				return object.at(position)
			case name.Known() && object.kind != isList:
				return m.member(object, string(name))
			case m.isEnvironment(object):
				return unknown(object.flow)
			case object.kind == isAPI && m.hasEffects(object.name), object.kind == isModule:
				return &value{kind: isAPI, name: hiddenAPI}
			}
			return object.element()
		})
	})
}

func (m *machine) binary(op string, left, right *value) *value {
	switch {
	case op == "/" && (left.is(isPath) || right.is(isPath) || right.is(isText)):
		return combine(isPath, left, right, resolvePath)
	case op == "%" && left.is(isText):
		if right.kind != isList {
			right = listOf(right)
		}
		return m.format(left, &call{args: right.items}, '%')
	case op == "+" && (left.is(isList) || right.is(isList)):
		return left.each(func(left *value) *value {
			sum := listOf()
			sum.extend(left, true)
			sum.extend(right, true)
			return sum
		})
	case op == "+" && (left.is(isText) || right.is(isText) || left.is(isPath) || left.is(isFile)):
		return concat(left, right)
	case left.is(isNumber) && right.is(isNumber):
		return number()
	}
	return unknown(flowOf(left, right))
}
