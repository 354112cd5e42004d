package code

import (
	"strconv"
	"strings"
)

// quoting describes one form of string literal.
type quoting struct {
	closer       string
	raw          bool // backslashes stay
	interpolates bool
	oneLine      bool
}

// literal reads a string or regular expression, if one starts here.
func (l *lexer) literal(rest string) bool {
	c := rest[0]
	switch {
	case l.lang == Python:
		return l.pythonString(rest)
	case c == '"' || c == '\'' || c == '`':
		l.quoted(quoting{closer: l.take(1), interpolates: c == '`', oneLine: c != '`'})
		return true
	}
	return c == '/' && l.expectsValue() && l.regexp(rest)
}

func (l *lexer) pythonString(rest string) bool {
	n := 0
	for n < 2 && n < len(rest) && strings.IndexByte("rbfutRBFUT", rest[n]) >= 0 {
		n++
	}
	if n == len(rest) || rest[n] != '"' && rest[n] != '\'' {
		return false
	}
	prefix, quote := rest[:n], rest[n:n+1]
	if n+3 <= len(rest) && rest[n+1] == rest[n] && rest[n+2] == rest[n] {
		quote = rest[n : n+3]
	}
	l.take(n + len(quote))
	l.quoted(quoting{
		closer:       quote,
		raw:          strings.ContainsAny(prefix, "rR"),
		interpolates: strings.ContainsAny(prefix, "fFtT"),
		oneLine:      len(quote) == 1,
	})
	return true
}

// quoted reads a string from just after its opening delimiter.
func (l *lexer) quoted(q quoting) {
	if q.interpolates {
		l.emit(tokTemplate, "")
	}
	var text []byte
	flush := func() {
		l.emit(tokString, string(Literally(string(text))))
		text = text[:0]
	}
	closed := false
	for l.pos < len(l.src) {
		rest := l.src[l.pos:]
		c := rest[0]
		if q.oneLine && c == '\n' {
			break
		}
		if closed = strings.HasPrefix(rest, q.closer); closed {
			l.take(len(q.closer))
			break
		}
		switch {
		case c == '\\' && len(rest) > 1:
			text = l.escape(text, rest, q)
		case q.interpolates && l.lang == Python && (strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}")):
			text = append(text, l.take(2)[0])
		case q.interpolates && l.startsHole(rest):
			flush()
			l.hole()
		default:
			text = append(text, c)
			l.pos++
		}
	}
	if flush(); !closed {
		l.fault = "a string is not closed"
	}
	if q.interpolates {
		l.emit(tokTemplateEnd, "")
	}
}

// escape appends what the backslash sequence at the start of rest stands for.
func (l *lexer) escape(text []byte, rest string, q quoting) []byte {
	switch c := rest[1]; {
	case l.lang == Python && q.interpolates && (c == '{' || c == '}'):
		return append(text, l.take(1)...)
	case q.raw:
		return append(text, l.take(2)...)
	case c == '\n':
		l.take(2)
		return text
	case strings.HasPrefix(rest[1:], "\r\n"):
		l.take(3)
		return text
	}
	if r, _, tail, err := strconv.UnquoteChar(rest, 0); err == nil {
		l.take(len(rest) - len(tail))
		return append(text, string(r)...)
	}
	switch c := l.take(2)[1]; {
	case isDigit(c) || c == 'u' || c == 'x' || c == 'N':
		return append(text, anyText...)
	case l.lang == Python && strings.IndexByte(`"'`, c) < 0:
		return append(text, '\\', c)
	default:
		return append(text, c)
	}
}

func (l *lexer) startsHole(rest string) bool {
	return l.lang == Python && rest[0] == '{' || l.lang == JavaScript && strings.HasPrefix(rest, "${")
}

// hole reads the code that a string embeds.
func (l *lexer) hole() {
	if l.depth++; l.depth > maxNesting {
		l.problem, l.pos = tooDeep, len(l.src)
	}
	l.openBracket("(")
	if l.lang == Python {
		l.take(len("{"))
		l.code("}:!")
		l.formatSpec()
	} else {
		l.take(len("${"))
		l.code("}")
		l.take(1)
	}
	l.closeBracket(")")
	l.depth--
}

// formatSpec skips the ":>10" of an f-string's field, which may embed code again.
func (l *lexer) formatSpec() {
	for l.pos < len(l.src) {
		if l.src[l.pos] == '{' {
			l.emit(tokPunct, ",")
			l.hole()
		} else if c := l.take(1); c == "}" || c == "\n" {
			return
		}
	}
}

func (l *lexer) regexp(rest string) bool {
	if l.pos < l.noRegexpBefore {
		return false
	}
	i := 1
	for inClass := false; i < len(rest) && rest[i] != '\n'; i++ {
		switch c := rest[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			l.emit(tokRegexp, l.take(i+1+nameLength(rest[i+1:])))
			return true
		}
	}
	l.noRegexpBefore = l.pos + i
	return false
}
