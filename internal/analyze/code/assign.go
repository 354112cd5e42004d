package code

// bind gives v to a name, a member or the parts of a pattern.
func (m *machine) bind(target *node, v *value, declare bool) {
	if !m.spend(1) {
		return
	}
	switch target.kind {
	case nodeName:
		if declare {
			m.define(m.scope, target.text, v)
		} else {
			m.setName(target.text, v)
		}
		for _, annotation := range target.kids {
			m.eval(annotation)
		}
	case nodeList:
		for i, part := range target.kids {
			if part.kind == nodeSpread {
				m.bind(part.kids[0], v.from(i), declare)
			} else {
				m.bind(part, v.at(i), declare)
			}
		}
	case nodeObject:
		for _, part := range target.kids {
			switch {
			case part.kind != nodePair:
				m.bind(part, unknown(v.flow), declare)
			case part.kids[0].text == "*":
				m.scope.unit.starred = append(m.scope.unit.starred, v)
			default:
				m.bind(part.kids[1], m.keyed(v, m.eval(part.kids[0])), declare)
			}
		}
	case nodeAssign:
		m.bind(target.kids[0], union(v, m.eval(target.kids[1])), declare)
	case nodeSpread:
		m.bind(target.kids[0], v, declare)
	case nodeMember:
		m.store(target.kids[0], Text(target.text), v)
	case nodeIndex:
		m.store(target.kids[0], m.eval(sequence(target.kids[1:]...)).only(), v)
	default:
		m.eval(target)
	}
}

// store assigns to a member or element of whatever holder evaluates to.
func (m *machine) store(holder *node, key Text, v *value) {
	for _, object := range m.eval(holder).choices() {
		switch {
		case object.fields != nil:
			m.setField(object, string(key), v)
		case object.kind == isList:
			object.fixed = 0
			object.push(v, false)
		case m.isEnvironment(object):
			m.setVariable(key, v)
			return
		}
	}
	m.taint(holder, v.flow)
}

// taint adds sources to the variable that holds a changed container.
func (m *machine) taint(holder *node, flow []Source) {
	for holder.kind == nodeMember || holder.kind == nodeIndex {
		holder = holder.kids[0]
	}
	if variable, _ := m.scope.find(holder.text); holder.kind == nodeName && variable != nil && len(flow) > 0 {
		if v := variable.value; v.kind != isClass && v.kind != isModule && v.kind != isAPI {
			variable.value = v.carrying(flow)
		}
	}
}
