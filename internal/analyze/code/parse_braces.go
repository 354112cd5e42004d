package code

// braceStatement parses a statement of JavaScript.
func (p *parser) braceStatement() *node {
	switch word := p.peek().word(); word {
	case "{":
		return branch(opaque(), p.block())
	case "import":
		if after := p.ahead(1).word(); after != "(" && after != "." {
			return p.scriptImport()
		}
	case "export":
		return p.export()
	case "const", "let", "var":
		return p.declaration()
	case "if", "switch", "catch":
		p.next()
		return branch(p.head(), p.body())
	case "else", "try", "finally":
		p.next()
		return branch(opaque(), p.body())
	case "while":
		p.next()
		return loop(opaque(), opaque(), sequence(p.head(), p.body()))
	case "do":
		p.next()
		return loop(opaque(), opaque(), p.body())
	case "for":
		return p.forLoop()
	case "return":
		p.next()
		return p.returned()
	case "case":
		p.next()
		return opaque(p.binary(bindsLogic))
	case "throw":
		p.next()
	}
	return p.simpleStatement()
}

func (p *parser) simpleStatement() *node {
	n := p.expression()
	if (n.kind == nodeFunction || n.kind == nodeClass) && n.text != "" {
		return declare(n.text, n)
	}
	return n
}

func (p *parser) block() *node { return sequence(p.bracketed(p.statement)...) }

func (p *parser) body() *node {
	if p.at("{") {
		return p.block()
	}
	return p.statement()
}

// head parses the condition of an if or a loop.
func (p *parser) head() *node {
	var parts []*node
	if p.at("(") {
		parts = p.bracketed(p.statement)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return sequence(parts...)
}

func (p *parser) forLoop() *node {
	p.next()
	p.accept("await")
	if p.at("(") && p.ahead(2).word() == "of" { // for (x of xs), with x declared earlier
		p.next()
		target := p.pattern()
		p.next()
		collection := p.expression()
		p.accept(")")
		return loop(target, collection, p.body())
	}
	head := p.head()
	if head.kind == nodeDeclare && head.text == "of" {
		return loop(head.kids[0], head.kids[1], p.body())
	}
	return loop(opaque(), opaque(), sequence(head, p.body()))
}

func (p *parser) declaration() *node {
	p.next()
	var all []*node
	for more := true; more; more = p.accept(",") {
		target, value := p.pattern(), newNode(nodeName, "undefined")
		if p.at(":") {
			p.skipType("= ,")
		}
		switch {
		case p.accept("of"):
			return newNode(nodeDeclare, "of", target, p.expression())
		case p.accept("in"):
			value = opaque(p.expression())
		case p.accept("="):
			value = p.expression()
		}
		all = append(all, newNode(nodeDeclare, "", target, value))
	}
	return sequence(all...)
}

func (p *parser) function() *node {
	p.next()
	p.accept("*")
	name := ""
	if p.peek().kind == tokName {
		name = p.next().text
	}
	return p.functionRest(name)
}

// functionRest parses a function from just after its name.
func (p *parser) functionRest(name string) *node {
	if p.at("<") || p.at("[") {
		p.skipType("(")
	}
	params := p.parameters()
	if !p.at("{") {
		p.skipType("{ ,")
	}
	if !p.at("{") {
		return opaque(params)
	}
	return newNode(nodeFunction, name, params, p.block())
}

func (p *parser) atArrowFunction() bool {
	const longestReturnType = 24
	closer := int(p.peek().closer)
	if p.lang != JavaScript || closer == 0 {
		return false
	}
	after := closer + 1 - p.pos
	if p.ahead(after).word() == ":" {
		for limit := after + longestReturnType; after < limit && !hasWord("=> ( ) ; =", p.ahead(after).word()); {
			after++
		}
	}
	return p.ahead(after).word() == "=>"
}

func (p *parser) arrowFunction(params *node) *node {
	if p.at(":") {
		p.skipType("=>")
	}
	p.accept("=>")
	if p.at("{") {
		return newNode(nodeFunction, "", params, p.block())
	}
	return newNode(nodeFunction, "", params, newNode(nodeReturn, "", p.expression()))
}

func (p *parser) class() *node {
	p.next()
	if p.peek().kind != tokName && !p.at("{") {
		return opaque()
	}
	name := p.peek().word()
	bases := p.repeat(func() bool { return p.at("{") || p.atCloser() }, p.unary)
	if !p.at("{") {
		return opaque(bases...)
	}
	members := p.bracketed(p.member)
	for i, member := range members {
		if member.kind == nodePair && member.kids[0].kind == nodeString {
			members[i] = declare(member.kids[0].text, member.kids[1])
		}
	}
	return newNode(nodeClass, name, sequence(members...), newNode(nodeList, "", bases...))
}

// member parses one entry of a JavaScript object or class.
func (p *parser) member() *node {
	for p.peek().kind == tokName && p.ahead(1).kind == tokName && !p.ahead(1).startsLine || p.at("*") {
		p.next() // a modifier
	}
	var key *node
	switch t := p.peek(); {
	case t.kind == tokName || t.kind == tokString || t.kind == tokNumber:
		key = newNode(nodeString, p.next().text)
	case p.at("["):
		key = sequence(p.bracketed(p.item)...)
	case p.at("{"):
		return p.block()
	default:
		return p.expression()
	}
	p.accept("?")
	if p.at("(") || p.at("<") {
		return newNode(nodePair, "", key, p.functionRest(key.text))
	}
	if p.accept(":") {
		return newNode(nodePair, "", key, p.expression())
	}
	return newNode(nodePair, "", key, p.assignment(newNode(nodeName, key.text), p.expression))
}

// scriptImport parses JavaScript's import statement, from its keyword.
func (p *parser) scriptImport() *node {
	p.next()
	typesOnly := p.at("type") && p.ahead(1).word() != "from"
	module := newNode(nodeImport, "")
	bindings := p.repeat(func() bool { return p.peek().kind == tokString || p.at("=") || p.at(";") }, func() *node {
		if p.at("{") {
			return importNames(module, p.bracketed(p.importedName))
		}
		if p.accept("from") {
			return opaque()
		}
		if p.accept("*") {
			if !p.accept("as") {
				return importNames(module, []*node{pair("*", opaque())})
			}
			return declare(p.next().text, module)
		}
		return declare(p.next().text, newNode(nodeMember, "default", module))
	})
	if p.accept("=") { // import fs = require("fs")
		*module = *p.expression()
	} else {
		module.text = p.next().text
	}
	if typesOnly {
		return opaque()
	}
	return sequence(append(bindings, module)...)
}

func (p *parser) export() *node {
	after := p.ahead(1)
	if after.word() == "*" || after.word() == "{" && after.closer > 0 && p.tokens[after.closer+1].word() == "from" {
		return p.scriptImport()
	}
	p.next()
	if p.accept("default") {
		value := p.simpleStatement()
		return declare("default", value)
	}
	return p.statement()
}
