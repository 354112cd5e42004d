package code

import "strings"

func (p *parser) pythonStatement() *node {
	indent := p.peek().indent
	p.accept("async")
	switch p.peek().word() {
	case "import":
		return p.pythonImport()
	case "from":
		return p.pythonFromImport()
	case "def":
		p.next()
		name, params := p.next().text, p.pythonParameters()
		return sequence(p.header(), declare(name, newNode(nodeFunction, name, params, p.suite(indent))))
	case "class":
		p.next()
		name, bases := p.next().text, p.header()
		return declare(name, newNode(nodeClass, "", p.suite(indent), bases))
	case "if", "elif", "else", "try", "except", "finally":
		p.next()
		return branch(p.header(), p.suite(indent))
	case "while":
		p.next()
		return loop(opaque(), opaque(), sequence(p.header(), p.suite(indent)))
	case "for":
		target := p.loopTarget()
		return loop(target, p.header(), p.suite(indent))
	case "with":
		p.next()
		return sequence(p.header(), p.suite(indent))
	case "match", "case":
		if p.opensBlock() {
			p.next()
			return branch(p.header(), p.suite(indent))
		}
	case "return":
		p.next()
		return p.returned()
	case "global", "nonlocal":
		p.next()
		return sequence(p.repeat(p.atStatementEnd, func() *node { return newNode(nodeOuter, p.next().text) })...)
	case "assert", "raise", "del":
		p.next()
	}
	return p.pythonAssignment()
}

func (p *parser) atStatementEnd() bool { return p.peek().startsLine || p.at(";") }

// opensBlock tells the keywords match and case from variables with those names.
func (p *parser) opensBlock() bool {
	if !p.peek().startsLine {
		return false
	}
	i := 1
	for !p.ahead(i).startsLine {
		i++
	}
	return p.ahead(i-1).word() == ":" || p.at("case") && p.ahead(1).kind != tokPunct
}

func (p *parser) pythonAssignment() *node {
	p.descend()
	defer p.ascend()
	target := p.tuple(p.conditional)
	if !p.peek().startsLine && p.accept(":") {
		return sequence(p.conditional(), p.assignment(target, p.pythonAssignment))
	}
	return p.assignment(target, p.pythonAssignment)
}

func (p *parser) pythonParameters() *node {
	if p.at("[") {
		p.bracketed(p.item) // type parameters
	}
	return p.parameters()
}

// header parses up to and including the colon that opens a block.
func (p *parser) header() *node {
	var item func() *node
	item = func() *node {
		if closer := int(p.peek().closer); p.at("(") && closer > 3 && p.tokens[closer+1].word() == ":" &&
			(p.tokens[closer-2].word() == "as" || p.tokens[closer-3].word() == "as") && p.depth < maxNesting {
			p.descend()
			defer p.ascend()
			return sequence(p.bracketed(item)...)
		}
		n := p.expression()
		if p.accept("as") {
			return assign(p.postfix(p.primary()), n)
		}
		return n
	}
	items := p.repeat(func() bool { return p.at(":") || p.peek().startsLine }, item)
	p.accept(":")
	if len(items) == 1 {
		return items[0]
	}
	return newNode(nodeList, "", items...)
}

// suite parses the block of a statement that starts at the given column.
func (p *parser) suite(indent int32) *node {
	return p.statements(func() bool { return p.peek().startsLine && p.peek().indent <= indent })
}

// loopTarget parses "for a, b in".
func (p *parser) loopTarget() *node {
	p.next()
	target := p.tuple(p.unary)
	p.accept("in")
	return target
}

// comprehension wraps element in the for and if clauses that follow it, if any.
func (p *parser) comprehension(element *node) *node {
	if p.lang != Python || !p.at("for") && !p.at("async") {
		return element
	}
	clauses := p.clauses(element)
	if clauses.kind == nodeSpread {
		return clauses.kids[0]
	}
	return clauses
}

func (p *parser) clauses(element *node) *node {
	p.descend()
	defer p.ascend()
	p.accept("async")
	switch {
	case p.at("for"):
		target := p.loopTarget()
		collection := p.binary(bindsLogic)
		return newNode(nodeSpread, "", loop(target, collection, p.clauses(element)))
	case p.accept("if"):
		return branch(p.binary(bindsLogic), p.clauses(element))
	}
	return element
}

func (p *parser) lambda() *node {
	p.next()
	params := p.repeat(func() bool { return p.at(":") || p.atCloser() }, func() *node {
		if p.at("*") || p.at("**") {
			return p.unary()
		}
		return p.assignment(p.pattern(), p.conditional)
	})
	p.accept(":")
	return newNode(nodeFunction, "", newNode(nodeList, "", params...), newNode(nodeReturn, "", p.expression()))
}

// dottedName parses "a.b" or "..a".
func (p *parser) dottedName() string {
	var name strings.Builder
	for afterDot := true; !p.atStatementEnd() && !p.at("import"); name.WriteString(p.next().text) {
		dots := hasWord(". .. ...", p.peek().word())
		if !dots && (!afterDot || p.peek().kind != tokName) {
			break
		}
		afterDot = dots
	}
	return name.String()
}

func (p *parser) pythonImport() *node {
	p.next()
	return sequence(p.repeat(p.atStatementEnd, func() *node {
		name := p.dottedName()
		if p.accept("as") {
			return declare(p.next().text, newNode(nodeImport, name))
		}
		root, _, _ := strings.Cut(name, ".")
		return sequence(newNode(nodeImport, name), declare(root, newNode(nodeImport, root)))
	})...)
}

func (p *parser) pythonFromImport() *node {
	p.next()
	module := newNode(nodeImport, p.dottedName())
	p.accept("import")
	if p.at("(") {
		return importNames(module, p.bracketed(p.importedName))
	}
	return importNames(module, p.repeat(p.atStatementEnd, p.importedName))
}

// importedName parses "a", "a as b" or "*".
func (p *parser) importedName() *node {
	if p.at("type") && p.ahead(1).kind == tokName && p.lang == JavaScript {
		p.next()
	}
	name := p.next().text
	if p.accept("as") {
		return pair(name, newNode(nodeName, p.next().text))
	}
	return pair(name, newNode(nodeName, name))
}

func importNames(module *node, names []*node) *node {
	return newNode(nodeDeclare, "", newNode(nodeObject, "", names...), module)
}
