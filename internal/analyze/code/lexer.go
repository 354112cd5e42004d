package code

import (
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokEnd tokenKind = iota
	tokName
	tokNumber
	tokString
	tokRegexp
	tokPunct
	// A string with code in it is tokTemplate, then strings and code in
	// parentheses, then tokTemplateEnd.
	tokTemplate
	tokTemplateEnd
)

type token struct {
	text string
	// closer is the position of the bracket that closes this one, or 0.
	closer int32
	// indent is the column of a token that starts a line.
	indent     int32
	kind       tokenKind
	startsLine bool
	spaced     bool
}

// maxNesting bounds brackets, blocks and strings inside strings.
const maxNesting = 200

const tooDeep = "is nested too deeply to follow"

type lexer struct {
	lang   Language
	src    string
	pos    int
	tokens []token
	open   []int32 // brackets not closed yet
	depth  int     // of strings inside strings

	lineStart       int
	newLine, spaced bool
	afterCondition  bool // the last ")" closed the head of an if, for or while
	noRegexpBefore  int  // keeps a line full of slashes from being scanned again and again
	problem, fault  string
}

// tokenize splits src. A problem, if any, says why the tokens may not be the whole truth,
// and a fault which bracket or string does not close.
func tokenize(lang Language, src string) (tokens []token, problem, fault string) {
	l := lexer{lang: lang, src: strings.TrimPrefix(src, "\ufeff"), newLine: true, tokens: make([]token, 0, len(src)/5+4)}
	l.code("")
	if len(l.open) > 0 {
		l.fault = "a bracket is not closed"
	}
	l.newLine = true
	l.emit(tokEnd, "")
	return l.tokens, l.problem, l.fault
}

// code reads tokens until the end, or one of the stop bytes outside brackets.
func (l *lexer) code(stop string) {
	base := len(l.open)
	for l.pos < len(l.src) {
		c, rest := l.src[l.pos], l.src[l.pos:]
		switch {
		case len(l.open) <= base && strings.IndexByte(stop, c) >= 0 && !strings.HasPrefix(rest, "!="):
			return
		case c == '\n' || c == '\r':
			l.pos++
			l.lineStart, l.spaced = l.pos, true
			l.newLine = l.lang != Python || len(l.open) == 0
		case c <= ' ':
			l.pos++
			l.spaced = true
		case c == '\\':
			l.backslash(rest)
		case l.comment(rest), l.literal(rest):
		case isDigit(c):
			l.emit(tokNumber, l.take(numberLength(rest)))
		case isNameByte(c) || c == '#' && len(rest) > 1 && isNameByte(rest[1]):
			l.name(rest)
		default:
			l.punctuation(rest)
		}
	}
}

func (l *lexer) take(n int) string {
	start := l.pos
	l.pos = min(start+n, len(l.src))
	return l.src[start:l.pos]
}

func (l *lexer) emit(kind tokenKind, text string) {
	t := token{kind: kind, text: text, startsLine: l.newLine, spaced: l.spaced}
	if l.newLine && kind != tokEnd {
		margin := l.src[l.lineStart:]
		t.indent = int32(len(margin) - len(strings.TrimLeft(margin, " \t")))
	}
	l.tokens = append(l.tokens, t)
	l.newLine, l.spaced = false, false
}

func (l *lexer) backslash(rest string) {
	switch {
	case strings.HasPrefix(rest, "\\\r\n"):
		l.take(3)
	case l.lang == JavaScript && strings.HasPrefix(rest, `\u`):
		l.problem = "spells a name with escapes"
		l.take(2)
	case len(rest) > 1 && isNameByte(rest[1]):
		l.take(1)
	default:
		l.take(2)
	}
}

func (l *lexer) comment(rest string) bool {
	slashes := l.lang == JavaScript
	switch {
	case rest[0] == '#' && (!slashes || l.pos == 0), slashes && strings.HasPrefix(rest, "//"):
		line := l.take(lineLength(rest))
		if l.lang == Python && len(l.tokens) == 0 && disguisingCodec(line) ||
			l.lang == JavaScript && strings.ContainsAny(line, "\u2028\u2029") {
			l.problem = "may hide code in a comment"
		}
	case slashes && strings.HasPrefix(rest, "/*"):
		body, _, closed := strings.Cut(rest[2:], "*/")
		if !closed {
			l.fault = "a comment is not closed"
		}
		l.take(len(body) + len("/**/"))
		l.newLine = l.newLine || strings.Contains(body, "\n")
	default:
		return false
	}
	return true
}

// disguisingCodec reports whether a comment declares a source encoding in which ASCII is not itself.
func disguisingCodec(comment string) bool {
	_, codec, found := strings.Cut(strings.ToLower(comment), "coding")
	return found && strings.IndexAny(codec, ":=") == 0 && (strings.Contains(codec, "7") || strings.Contains(codec, "escape"))
}

func (l *lexer) name(rest string) {
	name := l.take(1 + nameLength(rest[1:]))
	if strings.ContainsFunc(name, l.disguises) {
		l.problem = "spells a name with look-alike characters"
	}
	if Text(name).hasStandIn() {
		l.problem = "has text pasted into its code that is only known when it runs"
	}
	l.emit(tokName, name)
}

// disguises reports whether the language reads r as an ASCII letter or as a space.
func (l *lexer) disguises(r rune) bool {
	switch {
	case r < utf8.RuneSelf:
		return false
	case l.lang == Python:
		return r == 'ª' || r == 'º' || r == 'ſ' || r >= 0x2b0 && r <= 0x2e4 || r >= 0x1d2c && r <= 0x1dbf ||
			r >= 0x2070 && r <= 0x217f || r >= 0xfb00 && r <= 0xfb06 || r >= 0xff00 && r <= 0xff5a || r >= 0x1d400 && r <= 0x1d7ff
	}
	return r == 0xa0 || r == 0xfeff || r == 0x1680 || r == 0x3000 || r >= 0x2000 && r <= 0x200a || r == 0x2028 || r == 0x2029 || r == 0x202f || r == 0x205f
}

func (l *lexer) punctuation(rest string) {
	switch rest[0] {
	case '(', '[', '{':
		l.openBracket(l.take(1))
	case ')', ']', '}':
		l.closeBracket(l.take(1))
	default:
		l.emit(tokPunct, l.take(operatorLength(rest)))
	}
}

func (l *lexer) openBracket(text string) {
	l.open = append(l.open, int32(len(l.tokens)))
	l.emit(tokPunct, text)
}

func (l *lexer) closeBracket(text string) {
	if last := len(l.open) - 1; last >= 0 {
		opener := l.open[last]
		l.open = l.open[:last]
		l.tokens[opener].closer = int32(len(l.tokens))
		l.afterCondition = opener > 0 && l.tokens[opener-1].kind == tokName && hasWord("if while for", l.tokens[opener-1].text)
		if !hasWord("() [] {}", l.tokens[opener].text+text) {
			l.fault = "its brackets do not match"
		}
	} else {
		l.fault = "a stray " + text
	}
	l.emit(tokPunct, text)
}

// expectsValue reports whether a slash here would start a regular expression, not divide.
func (l *lexer) expectsValue() bool {
	if len(l.tokens) == 0 {
		return true
	}
	switch last := l.tokens[len(l.tokens)-1]; last.kind {
	case tokName:
		return hasWord("return typeof case in of void delete throw yield await else", last.text)
	case tokPunct:
		return last.text == ")" && l.afterCondition || !hasWord(") ] } < ++ --", last.text)
	}
	return false
}

func operatorLength(s string) int {
	switch s[:min(3, len(s))] {
	case "===", "!==", "...", "**=", "||=", "&&=", "??=", "//=":
		return 3
	}
	switch s[:min(2, len(s))] {
	case "==", "!=", "<=", ">=", "=>", "->", ":=", "+=", "-=", "*=", "/=", "%=", "|=", "&=",
		"&&", "||", "??", "?.", "**", "//", "++", "--", "<<", "..":
		return 2
	}
	return 1
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isNameByte(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '_' || c == '$' || c >= utf8.RuneSelf
}

func nameLength(s string) int {
	n := 0
	for n < len(s) && isNameByte(s[n]) {
		n++
	}
	return n
}

func numberLength(s string) int {
	n := nameLength(s)
	if n+1 < len(s) && s[n] == '.' && isDigit(s[n+1]) {
		n += 1 + nameLength(s[n+1:])
	}
	return n
}

func lineLength(s string) int {
	if i := strings.IndexAny(s, "\r\n"); i >= 0 {
		return i
	}
	return len(s)
}
