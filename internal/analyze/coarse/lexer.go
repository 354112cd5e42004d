package coarse

import "strings"

type tokenKind uint8

const (
	name tokenKind = iota + 1
	text
	// command is a string that runs, as backticks make it in scripting languages.
	command
	punctuation
)

type token struct {
	kind tokenKind
	text string
	// start and end are offsets in the source.
	start, end int
}

func (t token) is(marks string) bool {
	return t.kind == punctuation && strings.IndexByte(marks, t.text[0]) >= 0
}

// lexer splits any language well enough to tell names from strings and comments. Where it is in doubt
// it takes text for code, so that it sees too much and never too little.
type lexer struct {
	Dialect
	src    string
	tokens []token
	// ragged is set once a quote does not close on its line.
	ragged bool
	// names and bare index the signals.
	names, bare map[string]Kind
	// aliases holds the real name of each module or type that is imported under another.
	aliases map[string]string
}

func (l *lexer) emit(kind tokenKind, value string, start, end int) int {
	l.tokens = append(l.tokens, token{kind, value, start, end})
	return end
}

// code reads the source between two offsets. With quotes off, nothing there is a string or a comment.
func (l *lexer) code(at, end int, quotes bool) {
	for at < end {
		rest := l.src[at:end]
		c := rest[0]
		if n := l.skipped(rest); n > 0 && quotes {
			at += n
			continue
		}
		switch {
		case c != '\n' && c <= ' ':
			at++
		case quotes && (c == '"' || c == '\'' || c == '`'):
			at = l.quoted(at, rest)
		case isNameByte(c):
			n := nameLength(rest)
			at = l.emit(name, rest[:n], at, at+n)
		case strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "->"), strings.HasPrefix(rest, "&."):
			at = l.emit(punctuation, ".", at, at+2)
		case c == '\\' && l.Dialect == PHP:
			at = l.emit(punctuation, ".", at, at+1)
		default:
			at = l.emit(punctuation, rest[:1], at, at+1)
		}
	}
}

// skipped returns the length of the comment or harmless pattern that rest starts with, or 0.
func (l *lexer) skipped(rest string) int {
	slashes := l.Dialect == Braces || l.Dialect == PHP
	switch {
	case rest[0] == '#' && l.Dialect != Braces, slashes && strings.HasPrefix(rest, "//"):
		if line := firstLine(rest); !strings.Contains(line, "#{") && !strings.Contains(line, "?>") && !l.after("$") {
			return len(line)
		}
	case slashes && strings.HasPrefix(rest, "/*"):
		if i := strings.Index(rest[2:], "*/"); i >= 0 {
			return i + len("/**/")
		}
		l.ragged = true
	case l.Dialect == Perl || l.Dialect == Ruby:
		return l.pattern(rest)
	}
	return 0
}

// after reports whether the last token is one of the marks or words.
func (l *lexer) after(words string) bool {
	return len(l.tokens) > 0 && l.tokens[len(l.tokens)-1].kind != text && listed(words, l.tokens[len(l.tokens)-1].text)
}

// pattern returns the length of a match or substitution that runs no code, or 0.
func (l *lexer) pattern(rest string) int {
	operator, parts := rest[:nameLength(rest)], 1
	switch {
	case rest[0] == '/' && (len(l.tokens) == 0 || l.tokens[len(l.tokens)-1].text == "\n" || l.after("( , ~ ; { ! & | = if unless and or not while when split grep")):
	case l.Dialect != Perl || len(operator) == len(rest) || l.after(". - @ %") || !strings.Contains("/|#!,{(@~:", rest[len(operator):][:1]):
		return 0
	case listed("s y tr", operator):
		parts = 2
	case operator != "m" && operator != "qr":
		return 0
	}
	n := len(operator)
	for range parts {
		opener := rest[n]
		closer := opener
		if i := strings.IndexByte("{(", opener); i >= 0 {
			closer = "})"[i]
		}
		length := closingAt(rest[n:], closer)
		if n += length; length < 0 || closer != opener && parts == 2 && n+1 == len(rest) {
			return 0
		}
		if parts--; closer != opener && parts > 0 {
			n++
		}
	}
	flags := rest[n+1:][:nameLength(rest[n+1:])]
	if strings.Contains(flags, "e") && l.Dialect == Perl || containsAny(rest[:n], `#{ @{ ${\ ?{`) {
		if strings.Count(flags, "e") > 1 {
			l.emit(name, "eval", 0, 0)
		}
		return 0
	}
	l.emit(text, Hole, 0, 0)
	return n + 1 + len(flags)
}

// closingAt returns the offset of the closer of the literal that rest starts with, or -1.
func closingAt(rest string, closer byte) int {
	const longest = 4096 // so that a line of openers does not take quadratic time
	for i := 1; i < min(len(rest), longest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			i++
		case closer:
			return i
		}
	}
	return -1
}

// quoted reads a string, and the code inside it. It returns the offset after it.
func (l *lexer) quoted(at int, rest string) int {
	n, runs := closingAt(rest, rest[0]), rest[0] == '`' && l.Scripting()
	if rest[0] == '`' && l.Dialect == Braces { // it may span lines
		n = strings.IndexByte(rest[1:], '`') + 1
	}
	if n <= 0 {
		end := at + len(firstLine(rest))
		if l.ragged = true; runs {
			l.emit(command, Hole, at, end)
		}
		l.code(at, end, false)
		return end
	}
	value, embedded := rest[1:n], -1
	if rest[0] != '\'' || strings.Contains(value, "#{") {
		embedded = l.embeddedAt(value)
	}
	kind := text
	if runs {
		kind = command
	}
	if embedded < 0 {
		if strings.Contains(value, `\`) {
			value = strings.NewReplacer(`\"`, `"`, `\'`, "'", `\\`, `\`, `\n`, "\n", `\x`, Hole, `\u`, Hole, `\0`, Hole, `\1`, Hole).Replace(value)
		}
		return l.emit(kind, value, at, at+n+1)
	}
	l.emit(kind, value[:embedded]+Hole, at, at+n+1)
	if strings.Contains(value[embedded:], "{") {
		l.code(at+1+embedded, at+n, false)
	}
	return at + n + 1
}

// embeddedAt returns where the first variable or code in a string starts, or -1.
func (l *lexer) embeddedAt(value string) int {
	switch l.Dialect {
	case Ruby, Hashes:
		return strings.Index(value, "#{")
	case Perl:
		return strings.IndexAny(value, "$@")
	}
	return strings.IndexByte(value, '$')
}

// Unbalanced reports whether the brackets among some tokens fail to pair up.
func Unbalanced(tokens []string) bool {
	var open []string
	for _, t := range tokens {
		switch last := len(open) - 1; {
		case listed("( [ {", t):
			open = append(open, t)
		case !listed(") ] }", t):
		case last < 0 || !listed("() [] {}", open[last]+t):
			return true
		default:
			open = open[:last]
		}
	}
	return len(open) > 0
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

func nameLength(text string) int {
	n := 0
	for n < len(text) && isNameByte(text[n]) {
		n++
	}
	return n
}
