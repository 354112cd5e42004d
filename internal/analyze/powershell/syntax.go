// Package powershell walks PowerShell and cmd without running them. It follows folders, variables and pipelines, and
// hands each command to the same table of programs as package shell. What is outside its subset is unknown.
package powershell

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// node is a piece of syntax. The comments on the kinds say what its text and kids are.
type node struct {
	kind kind
	text string
	kids []*node
}

type kind uint8

const (
	literal     kind = iota // text
	bareword                // text, which had no quotes
	number                  // text
	expandable              // the parts of a string
	variable                // text is the name
	splat                   // text is the name
	parameter               // text is "-Name"; a kid is what follows its colon
	redirection             // text is the operator; a kid is the file
	invocation              // text is "&", "." or ""; the name, and then arguments and redirections
	pipeline                // stages, of which the first may be an expression with redirections after it
	chain                   // text is "&&" or "||"; both sides
	background              // a pipeline
	assignment              // text is the operator; target and value
	unary                   // text is the operator; its operand
	binary                  // text is the operator; both sides
	array                   // items
	group                   // text is "(", "$(", "@(" or ""; statements
	table                   // keys and values in turn
	script                  // declarations, and last the body
	declaration             // text is its types and attributes; the variable, its default, and the attributes' arguments
	typeName                // text
	cast                    // text is the type; the operand
	member                  // text is "." or "::"; the object and the name
	method                  // as member, and then arguments
	index                   // the object and the index
	choice                  // conditions and bodies in turn, and perhaps a last body
	selection               // text is the options; the subject, and labels and bodies in turn
	loop                    // whatever is repeated
	each                    // the variable, the collection and the body
	batchLoop               // text is the body, which is read anew for each item; the variable and the collection
	attempt                 // the body, the handlers, and last what always runs
	function                // text is the name; a script
	jump                    // text is the keyword; perhaps a value
)

func newNode(k kind, text string, kids ...*node) *node { return &node{k, text, kids} }

const (
	maxNesting = 200
	// PowerShell takes typographic quotes and dashes for plain ones.
	singleQuotes = "'‘’‚‛"
	doubleQuotes = "\"“”„"
	dashes       = "-–—―"
	end          = rune(-1)
)

// parser is a position in a text. It stops by a panic with a syntaxError.
type parser struct {
	text      string
	at, depth int
}

type syntaxError struct{ near string }

func (e syntaxError) Error() string { return fmt.Sprintf("near %q", e.near) }

func (p *parser) fail() {
	rest := p.text[min(p.at, max(len(p.text)-8, 0)):]
	panic(syntaxError{strings.ToValidUTF8(rest[:min(len(rest), 24)], "")})
}

// parse reads text with one of the parser's rules, which has to use all of it.
func parse(text string, rule func(*parser) *node) (tree *node, err error) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case syntaxError:
			err = problem
		default:
			panic(problem)
		}
	}()
	p := &parser{text: text}
	p.require(!strings.Contains(text, "\x00"))
	tree = rule(p)
	p.require(p.peek() == end)
	return tree, nil
}

func (p *parser) require(ok bool) {
	if !ok {
		p.fail()
	}
}

// nest counts a level of nesting, until the function that it returns is called.
func (p *parser) nest() func() {
	p.depth++
	p.require(p.depth <= maxNesting)
	return func() { p.depth-- }
}

func (p *parser) peek() rune { return p.ahead(0) }

// ahead returns the character that comes after n others.
func (p *parser) ahead(n int) rune {
	for _, r := range p.text[p.at:] {
		if n--; n < 0 {
			return r
		}
	}
	return end
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.text[p.at:])
	p.require(size > 0)
	p.at += size
	return r
}

func (p *parser) sees(prefix string) bool { return strings.HasPrefix(p.text[p.at:], prefix) }

// take moves past the first of the texts that comes next, and returns it.
func (p *parser) take(texts ...string) string {
	for _, text := range texts {
		if p.sees(text) {
			p.at += len(text)
			return text
		}
	}
	return ""
}

func (p *parser) takes(text string) bool { return p.take(text) != "" }

func (p *parser) expect(text string) {
	p.lines()
	p.require(p.takes(text))
}

func (p *parser) while(holds func(rune) bool) string {
	start := p.at
	for p.peek() != end && holds(p.peek()) {
		p.next()
	}
	return p.text[start:p.at]
}

func among(set string, r rune) bool { return r != end && strings.ContainsRune(set, r) }
func isNewline(r rune) bool         { return r == '\n' || r == '\r' }
func isBlank(r rune) bool           { return unicode.IsSpace(r) && !isNewline(r) }
func isDigit(r rune) bool           { return r >= '0' && r <= '9' }
func inName(r rune) bool            { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
func endsWord(r rune) bool          { return r == end || unicode.IsSpace(r) || among("&(),;{}|", r) }

// blanks skips white space, comments and continuations within a line.
func (p *parser) blanks() {
	for {
		switch p.while(isBlank); {
		case p.take("`\r\n", "`\n", "`\r") != "":
		case p.sees("`") && isBlank(p.ahead(1)):
			p.fail()
		case p.takes("<#"):
			length := strings.Index(p.text[p.at:], "#>")
			p.require(length >= 0)
			p.at += length + len("#>")
		case p.sees("#"):
			comment := strings.ToLower(p.while(func(r rune) bool { return !isNewline(r) }))
			p.require(!strings.HasPrefix(comment, "#requires") || !strings.ContainsAny(comment, `/\`)) // it may load a file
		default:
			return
		}
	}
}

// lines is blanks across lines.
func (p *parser) lines() {
	for p.blanks(); p.while(isNewline) != ""; {
		p.blanks()
	}
}

// keyword moves past the next word, even on a later line, if it is one of those listed.
func (p *parser) keyword(list string) string {
	start := p.at
	p.lines()
	if word := strings.ToLower(p.while(unicode.IsLetter)); listed(list, word) && endsWord(p.peek()) {
		p.blanks()
		return word
	}
	p.at = start
	return ""
}
