package powershell

import (
	"strconv"
	"strings"
	"unicode"
)

const comparisons = "eq ne gt ge lt le like notlike match notmatch contains notcontains in notin replace split"

// operator moves past a binary operator, and returns it and how tightly it binds. That is 0 if there is none.
func (p *parser) operator() (name string, level int) {
	if among(dashes, p.peek()) && unicode.IsLetter(p.ahead(1)) {
		p.next()
		name = strings.ToLower(p.while(unicode.IsLetter))
		if among("ci", rune(name[0])) && listed(comparisons, name[1:]) {
			return name, 3
		}
		for i, names := range [...]string{"and or xor", "band bor bxor", comparisons + " join is isnot as shl shr", "", "", "", "f"} {
			if listed(names, name) {
				return name, i + 1
			}
		}
		p.fail()
	}
	if p.seesRedirection() || p.ahead(1) == '=' || p.sees("??=") || p.sees("++") || p.sees("--") {
		return "", 0
	}
	switch name = p.take("??", "+", "-", "*", "/", "%", ".."); name {
	case "":
		return "", 0
	case "??":
		return name, 4
	case "+", "-":
		return name, 5
	case "..":
		return name, 8
	}
	return name, 6
}

// expression reads up to the next thing that cannot continue it. Without commas it ends at one.
func (p *parser) expression(commas bool) *node {
	defer p.nest()()
	result := p.binary(1, commas)
	if !p.takes("?") {
		return result
	}
	yes := p.expression(commas)
	p.expect(":")
	return newNode(choice, "", result, yes, p.expression(commas))
}

func (p *parser) binary(least int, commas bool) *node {
	left := p.unary()
	if p.blanks(); commas && p.sees(",") {
		for left = newNode(array, "", left); p.takes(","); p.blanks() {
			left.kids = append(left.kids, p.unary())
		}
	}
	for {
		ahead := *p
		name, level := ahead.operator()
		if level < least {
			return left
		}
		*p = ahead
		left = newNode(binary, name, left, p.binary(level+1, commas))
	}
}

func (p *parser) unary() *node {
	defer p.nest()()
	switch p.lines(); {
	case p.takes(","):
		return newNode(array, "", p.unary())
	case p.take("++", "--") != "":
		return increment(p.unary())
	case p.takes("!"):
		return newNode(unary, "not", p.unary())
	case p.sees("-") && unicode.IsLetter(p.ahead(1)):
		p.next()
		name := strings.ToLower(p.while(unicode.IsLetter))
		p.require(listed("not bnot join split", name))
		return newNode(unary, name, p.unary())
	case p.take("-", "+") != "":
		return newNode(unary, "-", p.unary())
	case p.sees("["):
		name := p.typeName()
		if ahead := *p; !p.sees("::") {
			if ahead.blanks(); among("$(@[{!"+singleQuotes+doubleQuotes, ahead.peek()) || isDigit(ahead.peek()) {
				return newNode(cast, name, p.unary())
			}
		}
		return p.postfix(newNode(typeName, name))
	}
	result := p.number()
	if result == nil {
		result = p.postfix(p.primary())
	}
	if p.blanks(); p.take("++", "--") != "" {
		return increment(result)
	}
	return result
}

func increment(target *node) *node { return newNode(assignment, "++", target, newNode(number, "1")) }

// typeName reads a type in brackets, and returns it in lower case and without "System.".
func (p *parser) typeName() string {
	depth := 0
	name := p.while(func(r rune) bool {
		switch r {
		case '[':
			depth++
		case ']':
			depth--
		}
		return depth > 0 && (inName(r) || among("[]., +", r))
	})
	p.require(depth == 0 && p.takes("]"))
	return plainType(name[1:])
}

func plainType(name string) string { return strings.TrimPrefix(strings.ToLower(name), "system.") }

// numeral takes the digits of a number, whatever follows them.
func (p *parser) numeral() (text string, ok bool) {
	if !isDigit(p.peek()) {
		return "", false
	}
	text = p.while(inName)
	if p.sees(".") && isDigit(p.ahead(1)) {
		text += p.take(".") + p.while(inName)
	}
	digits := strings.ToLower(text)
	if size := len(digits) - 2; size > 0 && listed("kb mb gb tb", digits[size:]) {
		digits = digits[:size]
	}
	_, notDecimal := strconv.ParseFloat(digits, 64)
	_, notWhole := strconv.ParseInt(digits, 0, 64)
	return text, notDecimal == nil || notWhole == nil
}

// number returns nil, and stays where it is, unless a number comes next.
func (p *parser) number() *node {
	ahead := *p
	text, ok := ahead.numeral()
	if ends := endsWord(ahead.peek()) || among("+*/%=]#"+dashes, ahead.peek()) || ahead.sees(".."); !ok || !ends {
		return nil
	}
	*p = ahead
	return newNode(number, text)
}

func (p *parser) primary() *node {
	defer p.nest()()
	switch r := p.peek(); {
	case p.sees("$("), p.sees("@("):
		list := p.statements(p.take("$(", "@("))
		p.expect(")")
		return list
	case r == '(':
		return p.condition()
	case p.takes("@{"):
		return p.table()
	case p.takes("{"):
		block := p.script()
		p.expect("}")
		return block
	case p.takes("$"):
		return p.variable()
	case p.takes("@"):
		return p.hereString()
	}
	p.require(among(singleQuotes+doubleQuotes, p.peek()))
	var parts pieces
	p.quoted(&parts)
	return parts.node(literal)
}

func (p *parser) table() *node {
	result := newNode(table, "")
	for p.lines(); !p.takes("}"); p.lines() {
		if p.takes(";") {
			continue
		}
		key := newNode(literal, p.while(inName))
		if key.text == "" {
			key = p.unary()
		}
		p.expect("=")
		p.lines()
		result.kids = append(result.kids, key, p.statement())
	}
	return result
}

// postfix reads the members, calls and indexes that follow a value with no space between.
func (p *parser) postfix(result *node) *node {
	for {
		if p.takes("[") {
			result = newNode(index, "", result, p.expression(true))
			p.expect("]")
			continue
		}
		if p.sees("..") || !p.sees(".") && !p.sees("::") {
			return result
		}
		access := newNode(member, p.take(".", "::"), result, newNode(literal, p.while(inName)))
		if access.kids[1].text == "" {
			access.kids[1] = p.primary()
		}
		if result = access; p.sees("{") {
			access.kind, access.kids = method, append(access.kids, p.primary())
		} else if p.takes("(") {
			access.kind = method
			for p.lines(); !p.takes(")"); p.lines() {
				p.require(len(access.kids) == 2 || p.takes(","))
				access.kids = append(access.kids, p.expression(false))
			}
		}
	}
}

func (p *parser) startsVariable() bool { return inName(p.peek()) || among("{?$^:", p.peek()) }

// variable reads the name after a "$".
func (p *parser) variable() *node {
	name := p.take("$", "?", "^")
	switch {
	case name != "":
	case p.takes("{"):
		name = p.while(func(r rune) bool { return !among("{}`", r) })
		p.require(p.takes("}"))
	default:
		name = p.while(func(r rune) bool { return inName(r) || r == '?' || r == ':' && !p.sees("::") })
	}
	p.require(name != "" && !strings.HasSuffix(name, ":") && name[0] != ':')
	return newNode(variable, name)
}

// pieces gathers a string.
type pieces struct {
	parts []*node
	text  strings.Builder
}

func (s *pieces) add(part *node) {
	s.parts = append(s.parts, newNode(literal, s.text.String()), part)
	s.text.Reset()
}

func (s *pieces) node(plain kind) *node {
	if len(s.parts) == 0 {
		return newNode(plain, s.text.String())
	}
	return newNode(expandable, "", append(s.parts, newNode(literal, s.text.String()))...)
}

// word reads an argument that does not start with a quote or a bracket.
func (p *parser) word() *node {
	p.require(!endsWord(p.peek()))
	var parts pieces
	for !endsWord(p.peek()) {
		if among(singleQuotes+doubleQuotes, p.peek()) {
			p.quoted(&parts)
		} else {
			p.require(!p.sees("`\n") && !p.sees("`\r"))
			p.expanding(&parts, false)
		}
	}
	return parts.node(bareword)
}

func (p *parser) quoted(parts *pieces) {
	quotes := singleQuotes
	if among(doubleQuotes, p.next()) {
		quotes = doubleQuotes
	}
	for {
		switch {
		case among(quotes, p.peek()):
			if p.next(); !among(quotes, p.peek()) {
				return
			}
			parts.text.WriteRune(p.next())
		case quotes == singleQuotes:
			parts.text.WriteRune(p.next())
		default:
			p.expanding(parts, false)
		}
	}
}

func (p *parser) hereString() *node {
	quotes := singleQuotes
	if among(doubleQuotes, p.peek()) {
		quotes = doubleQuotes
	}
	p.require(among(quotes, p.next()))
	p.while(isBlank)
	var parts pieces
	for first := true; ; first = false {
		newline := p.take("\r\n", "\n", "\r")
		switch {
		case newline != "" && among(quotes, p.peek()) && p.ahead(1) == '@':
			p.next()
			p.next()
			return parts.node(literal)
		case first:
			p.require(newline != "")
		case newline != "":
			parts.text.WriteString(newline)
		case quotes == singleQuotes:
			parts.text.WriteRune(p.next())
		default:
			p.require(!p.sees("`\n\"@") && !p.sees("`\r\n\"@"))
			p.expanding(&parts, true)
		}
	}
}

// expanding reads one character, escape, variable or subexpression of a string.
func (p *parser) expanding(parts *pieces, here bool) {
	switch r := p.next(); {
	case r == '`':
		p.require(!p.sees("u{") && !p.sees("0"))
		r = p.next()
		if i := strings.IndexRune("abefnrtv", r); i >= 0 {
			r = rune("\a\b\x1b\f\n\r\t\v"[i])
		}
		parts.text.WriteRune(r)
	case r == '$' && p.takes("("):
		parts.add(p.subexpression(here))
	case r == '$' && p.startsVariable():
		parts.add(p.variable())
	default:
		parts.text.WriteRune(r)
	}
}

// subexpression reads what follows "$(" in a string. As in PowerShell, its end is found by counting brackets, even quoted ones.
func (p *parser) subexpression(here bool) *node {
	defer p.nest()()
	var text strings.Builder
	for depth := 1; depth > 0; {
		r := p.next()
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case !here && among("`"+doubleQuotes, r) && among(doubleQuotes, p.peek()):
			r = p.next()
		}
		text.WriteRune(r)
	}
	inner := &parser{text: text.String(), depth: p.depth + maxNesting/20} // each level reads its text again
	list := inner.statements("$(")
	inner.require(inner.takes(")") && inner.peek() == end)
	return list
}
