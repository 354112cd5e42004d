package code

import "strings"

// bareCall parses the arguments of a call without parentheses, as in: unlink $file.
func (p *parser) bareCall(callee *node) *node {
	if p.lang != Ruby && p.lang != Perl && p.lang != PHP || strings.ContainsAny(callee.text[:1], "$@%") {
		return callee
	}
	t := p.peek()
	startsValue := t.kind == tokString || t.kind == tokTemplate || t.kind == tokNumber ||
		t.kind == tokName && !hasWord("if unless while until for foreach do end then and or eq ne x as in else", t.text) ||
		t.spaced && !p.ahead(1).spaced && hasWord("[ : * <", t.word())
	if startsValue && (!t.startsLine || p.lang != Ruby) && (p.lang != PHP || hasWord("echo print include include_once require require_once", callee.text)) {
		call := newNode(nodeCall, "", callee, p.argument())
		for p.accept(",") {
			call.kids = append(call.kids, p.argument())
		}
		return call
	}
	if p.lang == Ruby && callee.kind == nodeMember && callee.text[0] >= 'a' && !p.at("(") && !p.at("=") ||
		p.lang == Perl && hasWord("unlink rmdir system exec shift", callee.text) && !p.at("(") {
		return newNode(nodeCall, "", callee)
	}
	return callee
}

// rubyBlock binds the parameters of "do |a|" or "{ |a|" to what call yields.
func (p *parser) rubyBlock(call *node) *node {
	binding := func() *node {
		if !p.accept("|") {
			return call
		}
		names := p.repeat(func() bool { return p.at("|") || p.peek().startsLine }, p.pattern)
		p.accept("|")
		if len(names) == 1 {
			return loop(names[0], call, opaque())
		}
		return loop(newNode(nodeList, "", names...), call, opaque())
	}
	if p.accept("do") {
		return binding()
	}
	first := true
	body := p.bracketed(func() *node {
		if first {
			first = false
			if p.at("|") {
				call = binding()
			}
		}
		return p.statement()
	})
	return sequence(call, opaque(body...))
}

// rubyMethod makes the parameters of a def unknown. Its body follows as ordinary statements.
func (p *parser) rubyMethod() *node {
	if p.next(); p.lang != Ruby {
		return opaque()
	}
	p.next()
	if p.accept(".") {
		p.next()
	}
	params := p.parameters()
	params.kids = append(params.kids, p.repeat(p.atStatementEnd, p.pattern)...)
	return assign(params, opaque())
}
