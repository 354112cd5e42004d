package code

// Binary operators bind at one of these strengths.
const (
	bindsLogic = iota + 1
	bindsComparison
	bindsSum
	bindsProduct
)

func (p *parser) expression() *node {
	p.descend()
	defer p.ascend()
	return p.assignment(p.conditional(), p.expression)
}

// assignment completes "target = value" and "target += value", if that is what follows.
func (p *parser) assignment(target *node, value func() *node) *node {
	switch op := p.peek().word(); op {
	case "=", ":=":
		p.next()
		return assign(target, value())
	case "||=", "??=", "&&=":
		p.next()
		return assign(target, newNode(nodeEither, "or", target, value()))
	case "+=", "-=", "*=", "/=", "%=", "|=", "&=", "**=", "//=":
		p.next()
		return assign(target, newNode(nodeBinary, op[:len(op)-1], target, value()))
	}
	return target
}

func (p *parser) conditional() *node {
	first := p.binary(bindsLogic)
	switch {
	case p.lang == Python && p.at("if") && !p.peek().startsLine:
		p.next()
		condition := p.binary(bindsLogic)
		p.accept("else")
		return sequence(condition, newNode(nodeEither, "", first, p.expression()))
	case p.lang != Python && p.accept("?"):
		yes := p.expression()
		p.accept(":")
		return sequence(first, newNode(nodeEither, "", yes, p.expression()))
	}
	return first
}

func (p *parser) strength() int {
	t := p.peek()
	if t.startsLine && p.lang == Python {
		return 0
	}
	switch t.word() {
	case "||", "&&", "??", "or", "and":
		return bindsLogic
	case "==", "!=", "===", "!==", "<", ">", "<=", ">=", "in", "instanceof":
		return bindsComparison
	case "is", "not":
		if p.lang == Python {
			return bindsComparison
		}
	case "+", "-", "|", "&", "^", "<<":
		return bindsSum
	case "*", "/", "%", "//", "**":
		return bindsProduct
	}
	return 0
}

func (p *parser) binary(weakest int) *node {
	left := p.unary()
	for strength := p.strength(); strength >= weakest; strength = p.strength() {
		op := p.next().text
		if op == "not" {
			p.accept("in")
		}
		switch right := p.binary(strength + 1); {
		case op == "&&" || op == "and":
			left = newNode(nodeEither, op, opaque(left), right)
		case strength == bindsLogic:
			left = newNode(nodeEither, "or", left, right)
		case strength == bindsComparison:
			left = newNode(nodeOpaque, op, left, right)
		default:
			left = newNode(nodeBinary, op, left, right)
		}
	}
	return left
}

func (p *parser) unary() *node {
	p.descend()
	defer p.ascend()
	word := p.peek().word()
	if word == "new" && p.lang == Python || word == "not" && p.lang == JavaScript {
		word = "" // an ordinary name there
	}
	switch word {
	case "await", "new", "async", "@", "+":
		if after := p.ahead(1).word(); after != "=" && after != "." {
			p.next()
			return p.unary()
		}
	case "!", "not", "~", "typeof", "++", "--":
		p.next()
		return opaque(p.unary())
	case "-":
		p.next()
		return newNode(nodeBinary, "-", newNode(nodeNumber, "0"), p.unary())
	case "...", "*", "**":
		p.next()
		return newNode(nodeSpread, "", p.binary(bindsLogic))
	case "yield":
		p.next()
		return p.returned()
	}
	return p.postfix(p.primary())
}

// returned parses what follows "return" or "yield".
func (p *parser) returned() *node {
	if p.peek().startsLine {
		return opaque()
	}
	return newNode(nodeReturn, "", p.tuple(p.expression))
}

func (p *parser) postfix(n *node) *node {
	for {
		t := p.peek()
		if t.startsLine && p.lang == Python {
			return n
		}
		switch word := t.word(); {
		case word == "(":
			n = newNode(nodeCall, "", append([]*node{n}, p.bracketed(p.argument)...)...)
		case word == "[":
			n = newNode(nodeIndex, "", append([]*node{n}, p.bracketed(p.subscript)...)...)
		case word == "." || word == "?.":
			if p.next(); p.peek().kind == tokName {
				n = newNode(nodeMember, p.next().text, n)
			}
		case word == "++" || word == "--":
			p.next()
			n = assign(n, newNode(nodeBinary, "-", n, newNode(nodeNumber, "1")))
		case p.lang == JavaScript && t.kind == tokTemplate:
			n = newNode(nodeCall, "", n, p.template())
		case p.lang != JavaScript || !p.skipTypeSuffix():
			return n
		}
	}
}

// skipTypeSuffix steps over TypeScript's "x!", "x as T" and the "<T>" of "f<T>(…)".
func (p *parser) skipTypeSuffix() bool {
	const longestTypeArguments = 48
	switch t := p.peek(); {
	case t.startsLine:
	case t.word() == "!":
		p.next()
		return true
	case (t.word() == "as" || t.word() == "satisfies") && p.ahead(1).kind == tokName:
		p.pos += 2
		return true
	case t.word() == "<" && !t.spaced:
		for i := 1; i < longestTypeArguments && !hasWord("( ) = && ||", p.ahead(i).word()) && p.ahead(i).kind != tokTemplate; i++ {
			if after := p.ahead(i + 1); p.ahead(i).word() == ">" && (after.word() == "(" || after.kind == tokTemplate) {
				p.pos += i + 1
				return true
			}
		}
	}
	return false
}

func (p *parser) primary() *node {
	p.descend()
	defer p.ascend()
	switch t := p.peek(); t.kind {
	case tokString, tokTemplate:
		return p.text()
	case tokNumber:
		return newNode(nodeNumber, p.next().text)
	case tokRegexp:
		p.next()
	case tokName:
		return p.named()
	case tokPunct:
		return p.punctuated(t)
	}
	return opaque()
}

func (p *parser) punctuated(t *token) *node {
	switch t.text {
	case "(":
		if p.atArrowFunction() {
			return p.arrowFunction(p.parameters())
		}
		items := p.bracketed(p.item)
		if len(items) == 1 && p.tokens[p.pos-2].word() != "," && items[0].kind != nodeSpread {
			return items[0]
		}
		if p.lang == JavaScript {
			return sequence(items...)
		}
		return newNode(nodeList, "", items...)
	case "[":
		items := p.bracketed(p.item)
		if len(items) == 1 && items[0].kind == nodeLoop {
			return items[0]
		}
		return newNode(nodeList, "", items...)
	case "{":
		return newNode(nodeObject, "", p.bracketed(p.property)...)
	}
	return opaque()
}

func (p *parser) named() *node {
	switch word := p.peek().text; {
	case p.lang == Python && word == "lambda":
		return p.lambda()
	case p.lang == Python && hasWord("for if else in as", word):
		return opaque()
	case p.lang == JavaScript && word == "function":
		return p.function()
	case p.lang == JavaScript && word == "class":
		return p.class()
	}
	name := newNode(nodeName, p.next().text)
	if p.lang == JavaScript && p.at("=>") {
		return p.arrowFunction(newNode(nodeList, "", name))
	}
	return name
}

// text parses a string, or in Python several that stand side by side.
func (p *parser) text() *node {
	var parts []*node
	for t := p.peek(); t.kind == tokString || t.kind == tokTemplate; t = p.peek() {
		if len(parts) > 0 && (p.lang != Python || t.startsLine) {
			break
		}
		if t.kind == tokString {
			parts = append(parts, newNode(nodeString, p.next().text))
		} else {
			parts = append(parts, p.template())
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return newNode(nodeTemplate, "", parts...)
}

func (p *parser) template() *node {
	n := newNode(nodeTemplate, p.next().text)
	n.kids = p.repeat(func() bool { return p.peek().kind == tokTemplateEnd }, func() *node {
		if p.peek().kind == tokString {
			return newNode(nodeString, p.next().text)
		}
		if !p.at("(") {
			return p.expression()
		}
		if parts := p.bracketed(p.item); len(parts) > 0 {
			return sequence(append(parts[1:], parts[0])...)
		}
		return opaque()
	})
	p.next()
	return n
}

// item parses one element between brackets.
func (p *parser) item() *node { return p.comprehension(p.expression()) }

func (p *parser) argument() *node {
	after := p.ahead(1).word()
	if p.peek().kind == tokName && p.lang == Python && after == "=" {
		name := p.next().text
		p.next()
		return pair(name, p.expression())
	}
	return p.item()
}

// subscript parses an index. The colon of a slice becomes a key of its own.
func (p *parser) subscript() *node {
	if p.accept(":") {
		return newNode(nodeOpaque, ":")
	}
	return p.item()
}

// property parses one entry of an object, dictionary or set.
func (p *parser) property() *node {
	if p.lang == JavaScript {
		return p.member()
	}
	key := p.argument()
	if p.accept(":") {
		return p.comprehension(newNode(nodePair, "", key, p.expression()))
	}
	return key
}
