package powershell

import (
	"strings"
	"unicode"
)

// script reads a file, or the inside of a script block.
func (p *parser) script() *node {
	result := newNode(script, "")
	p.lines()
	start := p.at
	var attributes []*node
	for p.sees("[") && p.isAttribute() {
		_, arguments := p.attribute()
		attributes = append(attributes, arguments...)
		p.lines()
	}
	if p.keyword("param") != "" {
		result.kids = p.declarations()
	} else {
		p.require(p.at == start)
	}
	body := newNode(group, "")
	if len(attributes) > 0 {
		body.kids = []*node{newNode(cast, "void", newNode(array, "", attributes...))}
	}
	for _, name := range [...]string{"begin", "process", "end"} {
		if p.keyword(name) == "" {
			continue
		}
		part := p.body()
		if name == "process" {
			part = newNode(each, "", newNode(variable, "_"), newNode(variable, "input"), part)
		}
		body.kids = append(body.kids, part)
	}
	body.kids = append(body.kids, p.statements("").kids...)
	result.kids = append(result.kids, body)
	return result
}

func (p *parser) declarations() (list []*node) {
	p.expect("(")
	for p.lines(); !p.takes(")"); p.lines() {
		p.require(len(list) == 0 || p.takes(","))
		declared := newNode(declaration, "", nil, newNode(group, ""))
		for p.lines(); p.sees("["); p.lines() {
			text, arguments := p.attribute()
			declared.text, declared.kids = declared.text+text, append(declared.kids, arguments...)
		}
		p.require(p.takes("$"))
		declared.kids[0] = p.variable()
		if p.lines(); p.takes("=") {
			declared.kids[1] = p.expression(false)
		}
		list = append(list, declared)
	}
	return list
}

func (p *parser) isAttribute() bool {
	ahead := *p
	ahead.next()
	ahead.while(inName)
	return ahead.sees("(")
}

// attribute reads [type] or [Name(arguments)]. Its text is in lower case.
func (p *parser) attribute() (text string, arguments []*node) {
	if !p.isAttribute() {
		return "[" + p.typeName() + "]", nil
	}
	start := p.at
	p.while(func(r rune) bool { return r != '(' })
	p.next()
	for p.lines(); !p.takes(")"); p.lines() {
		p.take(",")
		p.lines()
		named := p.while(inName) != ""
		if p.blanks(); !named || p.takes("=") {
			arguments = append(arguments, p.expression(false))
		}
	}
	p.expect("]")
	return strings.ToLower(p.text[start:p.at]), arguments
}

// statements reads up to a closing bracket or the end.
func (p *parser) statements(opener string) *node {
	list := newNode(group, opener)
	for {
		if p.lines(); p.takes(";") {
			continue
		}
		if p.peek() == end || among(")}", p.peek()) {
			return list
		}
		list.kids = append(list.kids, p.statement())
	}
}

func (p *parser) body() *node {
	p.expect("{")
	list := p.statements("")
	p.expect("}")
	return list
}

func (p *parser) condition() *node {
	p.expect("(")
	inner := p.chain()
	p.expect(")")
	return newNode(group, "(", inner)
}

func (p *parser) statement() *node {
	defer p.nest()()
	const unsupported = "filter class enum trap using data workflow configuration parallel sequence inlinescript dynamicparam clean define from var " +
		"param begin process end else elseif catch finally until"
	p.require(p.keyword(unsupported) == "" && !p.sees(":"))
	switch word := p.keyword("if foreach for while do switch try function return exit throw break continue"); word {
	case "":
		return p.chain()
	case "if":
		return p.choice()
	case "foreach":
		p.expect("(")
		p.expect("$")
		name := p.variable()
		p.require(p.keyword("in") != "")
		collection := newNode(group, "(", p.chain())
		p.expect(")")
		return newNode(each, "", name, collection, p.body())
	case "for":
		return p.counter()
	case "while":
		return newNode(loop, "", newNode(cast, "void", p.condition()), p.body())
	case "do":
		body := p.body()
		p.require(p.keyword("while until") != "")
		return newNode(loop, "", body, newNode(cast, "void", p.condition()))
	case "switch":
		return p.selection()
	case "try":
		return p.attempt()
	case "function":
		return p.function()
	default:
		if p.endsCommand() {
			return newNode(jump, word)
		}
		p.require(word != "break" && word != "continue") // to a label
		return newNode(jump, word, p.chain())
	}
}

func (p *parser) choice() *node {
	result := newNode(choice, "", p.condition(), p.body())
	for p.keyword("elseif") != "" {
		result.kids = append(result.kids, p.condition(), p.body())
	}
	if p.keyword("else") != "" {
		result.kids = append(result.kids, p.body())
	}
	return result
}

// counter reads "(first; condition; step) { body }".
func (p *parser) counter() *node {
	p.expect("(")
	var parts [3]*node
	for i, closer := range [...]string{";", ";", ")"} {
		parts[i] = newNode(group, "")
		if p.lines(); !p.sees(closer) {
			parts[i] = newNode(cast, "void", p.chain())
		}
		p.expect(closer)
	}
	return newNode(group, "", parts[0], newNode(loop, "", parts[1], p.body(), parts[2]))
}

func (p *parser) selection() *node {
	result := newNode(selection, "")
	for ; p.takes("-"); p.blanks() {
		result.text = strings.ToLower(p.while(unicode.IsLetter))
		p.require(listed("regex wildcard exact casesensitive", result.text))
	}
	result.kids = []*node{p.condition()}
	p.expect("{")
	for p.lines(); !p.takes("}"); p.lines() {
		if !p.takes(";") {
			result.kids = append(result.kids, p.argument(), p.body())
		}
	}
	return result
}

func (p *parser) attempt() *node {
	result := newNode(attempt, "", p.body())
	for p.keyword("catch") != "" {
		for p.lines(); p.sees("["); p.lines() {
			p.typeName()
			p.lines()
			p.take(",")
		}
		result.kids = append(result.kids, p.body())
	}
	always := newNode(group, "")
	if p.keyword("finally") != "" {
		always = p.body()
	}
	result.kids = append(result.kids, always)
	return result
}

func (p *parser) function() *node {
	name := p.while(func(r rune) bool { return inName(r) || r == '-' })
	p.require(name != "" && endsWord(p.peek()))
	var declared []*node
	if p.lines(); p.sees("(") {
		declared = p.declarations()
	}
	p.expect("{")
	body := p.script()
	p.expect("}")
	body.kids = append(declared, body.kids...)
	return newNode(function, name, body)
}

// chain reads an assignment, or pipelines with && and || between them.
func (p *parser) chain() *node {
	defer p.nest()()
	result := p.pipeline()
	for p.sees("&&") || p.sees("||") {
		result = newNode(chain, p.take("&&", "||"), result, p.pipeline())
	}
	if p.takes("&") {
		return newNode(background, "", result)
	}
	p.require(result.kind == assignment || p.endsCommand())
	return result
}

func (p *parser) pipeline() *node {
	result := newNode(pipeline, "")
	if p.lines(); !p.startsExpression() {
		result.kids = append(result.kids, p.invocation())
	} else {
		first := p.expression(true)
		if operator := p.take("=", "+=", "-=", "*=", "/=", "%=", "??="); operator != "" {
			p.lines()
			return newNode(assignment, operator, first, p.statement())
		}
		for result.kids = append(result.kids, first); p.seesRedirection(); p.blanks() {
			result.kids = append(result.kids, p.redirection())
		}
	}
	for {
		ahead := *p
		if ahead.lines(); ahead.sees("||") || !ahead.takes("|") {
			break
		}
		*p = ahead
		p.lines()
		p.require(!p.startsExpression())
		result.kids = append(result.kids, p.invocation())
	}
	if len(result.kids) == 1 {
		return result.kids[0]
	}
	return result
}

func (p *parser) startsExpression() bool {
	ahead := *p
	return among("$(@[{!+,"+singleQuotes+doubleQuotes+dashes, p.peek()) || ahead.number() != nil
}

func (p *parser) endsCommand() bool {
	return p.peek() == end || among("\r\n;|)}&", p.peek())
}

func (p *parser) invocation() *node {
	result := newNode(invocation, "")
	if p.sees("&") || p.sees(".") && (isBlank(p.ahead(1)) || among(`$("'{`, p.ahead(1))) {
		result.text = string(p.next())
		p.blanks()
	}
	p.require(!among(dashes, p.peek()) && (!p.sees(".") || !isDigit(p.ahead(1))))
	ahead := *p
	_, isNumber := ahead.numeral()
	p.require(!isNumber || !among(".:[", ahead.peek())) // PowerShell may read on as a member of the number
	result.kids = []*node{p.argument()}
	p.require(result.text != "" || result.kids[0].kind == bareword)
	ended := false
	for p.blanks(); !p.endsCommand(); p.blanks() {
		var element *node
		switch {
		case p.seesRedirection():
			element = p.redirection()
		case p.sees("@") && inName(p.ahead(1)):
			p.next()
			element = newNode(splat, p.while(inName))
			p.require(endsWord(p.peek()))
		case p.sees("--") && endsWord(p.ahead(2)) && !ended:
			element, ended = newNode(parameter, p.take("--")), true
		case !ended:
			element = p.parameter()
		}
		if element == nil {
			element = p.arguments()
		}
		result.kids = append(result.kids, element)
	}
	return result
}

func (p *parser) seesRedirection() bool {
	return p.sees(">") || among("123456*", p.peek()) && p.ahead(1) == '>'
}

func (p *parser) redirection() *node {
	operator := p.take("1", "2", "3", "4", "5", "6", "*") + p.take(">>", ">&1", ">")
	if strings.HasSuffix(operator, "&1") {
		return newNode(redirection, operator)
	}
	p.blanks()
	p.require(!among(dashes, p.peek()))
	return newNode(redirection, operator, p.argument())
}

// parameter reads -Name or -Name:value. It returns nil before anything else.
func (p *parser) parameter() *node {
	if !among(dashes, p.peek()) || !unicode.IsLetter(p.ahead(1)) && !among("_?", p.ahead(1)) {
		return nil
	}
	start := p.at
	p.next()
	name := p.while(func(r rune) bool { return !endsWord(r) && !among(".[:"+singleQuotes+doubleQuotes, r) })
	if among(singleQuotes+doubleQuotes, p.peek()) {
		p.at = start
		return nil
	}
	p.require(!strings.ContainsAny(name, "$`")) // whether it expands depends on the version
	if !p.takes(":") {
		return newNode(parameter, "-"+name)
	}
	p.blanks()
	p.require(!among(dashes, p.peek()) || !unicode.IsLetter(p.ahead(1)))
	return newNode(parameter, "-"+name, p.arguments())
}

// arguments reads an argument, or several with commas between.
func (p *parser) arguments() *node {
	items := []*node{p.argument()}
	for p.blanks(); p.takes(","); p.blanks() {
		p.lines()
		p.require(!among(dashes, p.peek()) || !unicode.IsLetter(p.ahead(1)))
		items = append(items, p.argument())
	}
	if len(items) == 1 {
		return items[0]
	}
	return newNode(array, "", items...)
}

func (p *parser) argument() *node {
	p.require(!p.sees("<") && !p.sees("--%") && !p.seesRedirection())
	if p.sees("]") || p.sees("::") || p.sees(".") && among("$("+singleQuotes+doubleQuotes, p.ahead(1)) {
		p.fail() // PowerShell reads these as several arguments
	}
	if among("({@"+singleQuotes+doubleQuotes, p.peek()) || p.sees("$(") {
		return p.postfix(p.primary())
	}
	if ahead := *p; ahead.takes("$") && ahead.startsVariable() {
		name := ahead.variable()
		if p.require(!ahead.sees("=") && !ahead.sees("::") && (endsWord(ahead.peek()) || !among("$?^", p.ahead(1)))); endsWord(ahead.peek()) || among(".[", ahead.peek()) {
			*p = ahead
			return p.postfix(name)
		}
	}
	return p.word()
}
