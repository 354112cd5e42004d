package code

import (
	"strconv"
	"strings"
)

// quoting describes one form of string literal.
type quoting struct {
	// opener is set when the delimiters nest, as in q(a (b) c). An empty closer means the end of the source.
	opener, closer string
	raw            bool // backslashes stay
	noEscapes      bool // and do not even protect the closer
	interpolates   bool
	command        bool
	oneLine        bool
}

// literal reads a string or regular expression, if one starts here.
func (l *lexer) literal(rest string) bool {
	c := rest[0]
	switch {
	case l.lang == Python:
		return l.pythonString(rest)
	case c == '"' || c == '\'' || c == '`':
		l.take(1)
		l.quoted(l.quotingOf(rest[:1]))
		return true
	case l.lang == Go:
		return false
	case c == '/':
		return l.lang != PHP && l.expectsValue() && l.regexp(rest)
	case l.lang == JavaScript:
		return false
	case c == '<':
		return l.heredoc(rest)
	}
	return l.lang == Perl && l.perlQuote(rest) || l.lang == Ruby && l.rubyQuote(rest)
}

func (l *lexer) quotingOf(quote string) quoting {
	backtick := quote == "`"
	switch l.lang {
	case JavaScript:
		return quoting{closer: quote, interpolates: backtick, oneLine: !backtick}
	case Go:
		return quoting{closer: quote, raw: backtick, noEscapes: backtick}
	}
	return quoting{closer: quote, raw: quote == "'", interpolates: quote != "'", command: backtick}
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
	if q.command {
		l.emit(tokTemplate, "`")
	} else if q.interpolates {
		l.emit(tokTemplate, "")
	}
	var text []byte
	flush := func() {
		l.emit(tokString, string(Literally(string(text))))
		text = text[:0]
	}
	closed := q.closer == ""
	for nested := 0; l.pos < len(l.src); {
		rest := l.src[l.pos:]
		c := rest[0]
		if q.oneLine && c == '\n' {
			break
		}
		if q.closer != "" && c == q.closer[0] && strings.HasPrefix(rest, q.closer) {
			if nested--; nested < 0 {
				l.take(len(q.closer))
				closed = true
				break
			}
		} else if rest[:1] == q.opener {
			nested++
		}
		switch {
		case c == '\\' && !q.noEscapes && len(rest) > 1:
			text = l.escape(text, rest, q)
		case q.interpolates && l.lang == Python && (strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}")):
			text = append(text, l.take(2)[0])
		case q.interpolates && l.startsHole(rest):
			flush()
			l.hole(rest)
		default:
			text = append(text, c)
			l.pos++
		}
	}
	if flush(); !closed {
		l.fault = "a string is not closed"
	}
	if q.interpolates || q.command {
		l.emit(tokTemplateEnd, "")
	}
}

// escape appends what the backslash sequence at the start of rest stands for.
func (l *lexer) escape(text []byte, rest string, q quoting) []byte {
	switch c := rest[1]; {
	case l.lang == Python && q.interpolates && (c == '{' || c == '}'):
		return append(text, l.take(1)...)
	case q.raw && (l.lang == Python || c != '\\' && rest[1:2] != q.closer):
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
	case (l.lang == Python || l.lang == PHP) && strings.IndexByte(`"'$`, c) < 0:
		return append(text, '\\', c)
	default:
		return append(text, c)
	}
}

func (l *lexer) startsHole(rest string) bool {
	switch l.lang {
	case Python:
		return rest[0] == '{'
	case JavaScript:
		return strings.HasPrefix(rest, "${")
	case Ruby:
		return strings.HasPrefix(rest, "#{")
	}
	sigil := rest[0] == '$' || rest[0] == '@' && l.lang == Perl
	return sigil && len(rest) > 1 && (rest[1] == '{' || rest[1] != '$' && isNameByte(rest[1])) ||
		l.lang == PHP && strings.HasPrefix(rest, "{$")
}

// hole reads the code that a string embeds.
func (l *lexer) hole(rest string) {
	if l.depth++; l.depth > maxNesting {
		l.problem, l.pos = tooDeep, len(l.src)
	}
	l.openBracket("(")
	switch {
	case l.lang == Python:
		l.take(1)
		l.code("}:!")
		l.formatSpec()
	case rest[0] == '{' || rest[1] == '{':
		l.take(strings.IndexByte(rest, '{') + 1)
		l.code("}")
		l.take(1)
	default:
		l.emit(tokName, l.take(1+nameLength(rest[1:])))
		if after := l.src[l.pos:]; after != "" && (after[0] == '{' || after[0] == '[') {
			if n := 1 + nameLength(after[1:]); n < len(after) && (after[n] == '}' || after[n] == ']') {
				l.openBracket("[")
				l.emit(tokString, l.take(n + 1)[1:n])
				l.closeBracket("]")
			}
		}
	}
	l.closeBracket(")")
	l.depth--
}

// formatSpec skips the ":>10" of an f-string's field, which may embed code again.
func (l *lexer) formatSpec() {
	for l.pos < len(l.src) {
		if rest := l.src[l.pos:]; rest[0] == '{' {
			l.emit(tokPunct, ",")
			l.hole(rest)
		} else if c := l.take(1); c == "}" || c == "\n" {
			return
		}
	}
}

func (l *lexer) regexp(rest string) bool {
	if l.pos < l.noRegexpBefore {
		return false
	}
	if l.lang != JavaScript {
		l.take(1)
		l.pattern(quoting{closer: "/"}, 1)
		return true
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

// pattern reads the parts and flags of a Perl or Ruby match or substitution.
func (l *lexer) pattern(q quoting, parts int) {
	start := l.pos
	q.interpolates = l.lang == Ruby
	l.quoted(q)
	replacement := 0
	if parts == 2 {
		if q.opener != "" {
			l.take(len(l.src[l.pos:]) - len(strings.TrimLeft(l.src[l.pos:], " \t\n")))
			q = delimitedBy(l.take(1))
		}
		replacement = l.pos
		l.quoted(q)
	}
	body, end := l.src[start:l.pos], l.pos
	flags := l.take(nameLength(l.src[l.pos:]))
	switch evaluations := strings.Count(flags, "e"); {
	case l.lang != Perl:
	case evaluations > 1 || evaluations == 1 && l.depth > 0 || strings.Contains(body, "?{") || strings.Contains(body, "@{[") || strings.Contains(body, `${\`):
		l.problem = "runs code inside a regular expression"
	case evaluations == 1 && replacement > 0 && replacement < end: // the replacement is code
		src, resume := l.src, l.pos
		l.src, l.pos = src[:end-1], replacement
		l.depth++
		l.emit(tokPunct, ";")
		l.code("")
		l.depth--
		l.src, l.pos = src, resume
	}
}

func delimitedBy(opener string) quoting {
	if i := strings.Index("([{<", opener); i >= 0 && opener != "" {
		return quoting{opener: opener, closer: ")]}>"[i : i+1]}
	}
	return quoting{closer: opener}
}

// perlQuote reads q(…), qx{…}, s/…/…/ and their relatives.
func (l *lexer) perlQuote(rest string) bool {
	n := nameLength(rest)
	if n == len(rest) || !hasWord("q qq qw qx qr m s tr y", rest[:n]) || strings.IndexByte(" \t\n=;)}", rest[n]) >= 0 {
		return false
	}
	if l.pos > 0 && (l.src[l.pos-1] == '-' || l.src[l.pos-1] == '>') {
		return false
	}
	l.take(n + 1)
	switch q := delimitedBy(rest[n : n+1]); rest[:n] {
	case "m", "qr":
		l.pattern(q, 1)
	case "s", "tr", "y":
		l.pattern(q, 2)
	default:
		l.quotedAs(rest[n-1], q, n == 2 && rest[1] != 'w')
	}
	return true
}

// rubyQuote reads %w[…], %x(…) and their relatives.
func (l *lexer) rubyQuote(rest string) bool {
	if len(rest) < 3 || rest[0] != '%' || strings.IndexByte("qQwWiIxr", rest[1]) < 0 || strings.IndexByte("([{<|!/", rest[2]) < 0 {
		return false
	}
	l.take(3)
	l.quotedAs(rest[1]|0x20, delimitedBy(rest[2:3]), strings.IndexByte("qwi", rest[1]) < 0)
	return true
}

// quotedAs reads a string whose letter is x for a command or w for a list of words.
func (l *lexer) quotedAs(letter byte, q quoting, interpolates bool) {
	q.command, q.interpolates = letter == 'x', interpolates
	l.quoted(q)
	if letter == 'w' {
		l.emit(tokPunct, "->")
		l.emit(tokName, "split")
		l.openBracket("(")
		l.closeBracket(")")
	}
}

// heredoc reads <<NAME, whose text is the following lines.
func (l *lexer) heredoc(rest string) bool {
	if !strings.HasPrefix(rest, "<<") || l.pos < l.heredocEnd {
		return false
	}
	head := rest[:min(len(rest), 8)]
	n := len(head) - len(strings.TrimLeft(head, "<~-'\"`"))
	marks, name := rest[:n], rest[n:n+nameLength(rest[n:])]
	if name == "" || name[0] < 'A' || name[0] > 'Z' {
		return false
	}
	start := l.pos + min(lineLength(rest)+1, len(rest))
	end := start
	for line := range strings.Lines(l.src[start:]) {
		if strings.TrimRight(strings.TrimSpace(line), ";,)") == name {
			break
		}
		end += len(line)
	}
	if end == len(l.src) {
		l.problem = "has a here-document without an end"
	}
	resume, src := l.pos+n+len(name), l.src
	if strings.ContainsAny(marks, "'\"`") {
		resume++
	}
	l.src, l.pos = src[:end], start
	plain := strings.Contains(marks, "'")
	l.quoted(quoting{noEscapes: plain, interpolates: !plain, command: strings.Contains(marks, "`")})
	l.src, l.pos, l.heredocEnd = src, min(resume, len(src)), end
	return true
}
