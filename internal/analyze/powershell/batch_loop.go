package powershell

import (
	"slices"
	"strings"
)

// loop reads what follows "for", over words or files. One over a command's output or a file's lines is not followed.
func (p *batchParser) loop() *node {
	deep, root, name := false, ".", p.word()
	for listed("/d /r", strings.ToLower(name)) {
		takesRoot := strings.EqualFold(name, "/r")
		if deep, name = deep || takesRoot, p.word(); takesRoot && !strings.HasPrefix(name, "%") && !strings.HasPrefix(name, "/") {
			root, name = strings.ReplaceAll(name, `"`, ""), p.word()
		}
	}
	p.require(len(name) == len("%x") && name[0] == '%' && strings.EqualFold(p.word(), "in"))
	p.while(isBlank)
	p.require(p.takes("("))
	set := p.while(func(r rune) bool { return r != ')' })
	p.require(p.takes(")") && strings.EqualFold(p.word(), "do") && !strings.Contains(set, "^"))
	start := p.at
	p.line()
	body := strings.ReplaceAll(p.text[start:p.at], "%~"+name[1:], name)
	p.require(!strings.Contains(body, "%~")) // it takes a part of the path

	items := newNode(group, "")
	for _, item := range builtinWords(set) {
		switch {
		case deep:
			p.require(!strings.ContainsAny(item, `\/:`) && !strings.Contains(item, ".."))
			items.kids = append(items.kids, listing(root, newNode(parameter, "-Recurse"), newNode(parameter, "-Filter", newNode(literal, item))))
		case strings.ContainsAny(item, "*?"):
			p.require(!mayMove(body)) // the names are relative
			items.kids = append(items.kids, listing(item))
		default:
			p.require(!strings.ContainsAny(item, " \t&|<>(")) // in the body they would be read as syntax
			items.kids = append(items.kids, newNode(literal, item))
			continue
		}
		p.require(staysWhole(body, name))
	}
	return newNode(batchLoop, body, newNode(literal, name), items)
}

func listing(path string, options ...*node) *node {
	result := commandNode("", literal, "Get-ChildItem", []string{path})
	result.kids = append(result.kids, options...)
	return result
}

func mayMove(body string) bool {
	words := strings.FieldsFunc(strings.ToLower(body), func(r rune) bool { return !inName(r) })
	return slices.ContainsFunc(words, func(word string) bool { return listed("cd chdir pushd popd call", word) })
}

// staysWhole reports whether a path with a space in it cannot become two: the variable is always quoted, or only printed.
func staysWhole(body, name string) bool {
	if strings.HasPrefix(strings.ToLower(strings.TrimLeft(body, "@ \t")), "echo ") && !strings.ContainsAny(body, "&|>") {
		return true
	}
	for i, piece := range strings.Split(body, `"`) {
		if i%2 == 0 && strings.Contains(piece, name) {
			return false
		}
	}
	return true
}

func (s *Session) batchLoop(n *node) value {
	name := n.kids[0].text
	rule := func(p *parser) *node { return (&batchParser{parser: p}).statements() }
	return s.forEach(name, s.eval(n.kids[1]), func() value {
		if tree := s.read("cmd", s.c.Substitute(n.text, name, s.get(name).text), rule); tree != nil {
			return s.eval(tree)
		}
		return value{}
	})
}
