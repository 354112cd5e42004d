package code

// parser builds a tree from any tokens at all. What it does not understand it
// steps over one token at a time, so that no call is lost to a syntax error.
type parser struct {
	lang    Language
	tokens  []token
	pos     int
	depth   int
	problem string
	// strays are braces that were taken for types. They are evaluated last, in case they were code.
	strays []*node
}

// parse returns the tree of src and its size. A problem, if any, says why the tree may be incomplete,
// and a fault why the text is no program.
func parse(lang Language, src string) (tree *node, size int, problem, fault string) {
	p := parser{lang: lang}
	if p.tokens, p.problem, fault = tokenize(lang, src); fault == "" {
		fault = malformed(lang, p.tokens)
	}
	tree = p.statements(func() bool { return false })
	tree.kids = append(tree.kids, p.strays...)
	return tree, len(p.tokens), p.problem, fault
}

func (p *parser) peek() *token { return p.ahead(0) }

func (p *parser) ahead(n int) *token { return &p.tokens[min(p.pos+n, len(p.tokens)-1)] }

func (p *parser) next() *token {
	t := p.peek()
	p.pos = min(p.pos+1, len(p.tokens)-1)
	return t
}

func (p *parser) done() bool { return p.peek().kind == tokEnd }

// word returns the text of a name or punctuation, and nothing for a literal.
func (t *token) word() string {
	if t.kind == tokName || t.kind == tokPunct {
		return t.text
	}
	return ""
}

func (p *parser) at(word string) bool { return p.peek().word() == word }

func (p *parser) accept(word string) bool {
	if !p.at(word) {
		return false
	}
	p.next()
	return true
}

func (p *parser) atCloser() bool { return p.at(")") || p.at("]") || p.at("}") || p.done() }

// descend counts one level of nesting, and gives up on the rest of the source past the limit.
func (p *parser) descend() {
	if p.depth++; p.depth > 3*maxNesting {
		p.problem, p.pos = tooDeep, len(p.tokens)-1
	}
}

func (p *parser) ascend() { p.depth-- }

// repeat gathers items until stop, stepping over any token that item cannot use.
func (p *parser) repeat(stop func() bool, item func() *node) []*node {
	var items []*node
	for !p.done() && !stop() {
		if p.accept(",") || p.accept(";") {
			continue
		}
		start := p.pos
		if n := item(); p.pos == start {
			p.next()
		} else {
			items = append(items, n)
		}
	}
	return items
}

// bracketed gathers the items between the bracket at hand and its partner.
func (p *parser) bracketed(item func() *node) []*node {
	closer := int(p.next().closer)
	items := p.repeat(func() bool { return closer > 0 && p.pos >= closer }, item)
	if p.pos == closer {
		p.next()
	}
	return items
}

func (p *parser) statements(stop func() bool) *node {
	return sequence(p.repeat(stop, p.statement)...)
}

func (p *parser) statement() *node {
	p.descend()
	defer p.ascend()
	if p.lang == Python {
		return p.pythonStatement()
	}
	return p.braceStatement()
}

// tuple parses "a" or "a, b".
func (p *parser) tuple(item func() *node) *node {
	first := item()
	if !p.at(",") {
		return first
	}
	list := newNode(nodeList, "", first)
	for p.accept(",") && !p.peek().startsLine && !p.at("=") && !p.at("in") {
		list.kids = append(list.kids, item())
	}
	return list
}

// parameters parses the parenthesised parameters of a function, if there are any.
func (p *parser) parameters() *node {
	if !p.at("(") {
		return newNode(nodeList, "")
	}
	return newNode(nodeList, "", p.bracketed(p.parameter)...)
}

func (p *parser) parameter() *node {
	for p.peek().kind == tokName && p.ahead(1).kind == tokName {
		p.next() // a modifier
	}
	rest := p.accept("...") || p.accept("*") || p.accept("**")
	target := p.pattern()
	switch {
	case p.lang == Python && p.accept(":"):
		target.kids = append(target.kids, p.conditional())
	case p.lang == JavaScript && (p.at(":") || p.at("?")):
		p.skipType(", =")
	}
	if p.accept("=") {
		return assign(target, p.expression())
	}
	if rest {
		return newNode(nodeSpread, "", target)
	}
	return target
}

// pattern parses a name, or brackets that take a value apart.
func (p *parser) pattern() *node {
	if p.peek().kind == tokName {
		return newNode(nodeName, p.next().text)
	}
	return p.primary()
}

// skipType steps over a type, up to one of the stop words outside its brackets.
func (p *parser) skipType(stop string) {
	for angles, start := 0, p.pos; !p.atCloser() && !p.at(";"); p.next() {
		t := p.peek()
		objectType := t.word() == "{" && p.pos > start && hasWord(": | &", p.tokens[p.pos-1].word())
		if angles <= 0 && !objectType && (hasWord(stop, t.word()) || t.startsLine && !hasWord("| &", t.word())) {
			return
		}
		switch {
		case t.word() == "<":
			angles++
		case t.word() == ">":
			angles--
		case t.word() == "{" && t.closer > 0:
			stray := branch(opaque(), p.block())
			p.strays = append(p.strays, stray)
			p.pos = max(p.pos-1, int(t.closer))
		case t.closer > 0:
			p.pos = int(t.closer)
		}
	}
}
