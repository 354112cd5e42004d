package sql

import "strings"

type tokenKind uint8

const (
	word    tokenKind = iota // a keyword, a name or a number
	quoted                   // a name in quotes
	literal                  // a string
	symbol
	unclosed // a string or comment that runs to the end of the text
	client   // a command to the client program, to the end of its line
)

type token struct {
	kind tokenKind
	text string
}

// is reports whether the token is one of the space-separated keywords or symbols.
func (t token) is(choices string) bool {
	if t.kind != word && t.kind != symbol {
		return false
	}
	for choice := range strings.SplitSeq(choices, " ") {
		if strings.EqualFold(choice, t.text) {
			return true
		}
	}
	return false
}

// tokenize splits text as the dialect does. What is a string or a comment in one is code in another.
func tokenize(text string, dialect Dialect) []token {
	var tokens []token
	for lineStart := true; text != ""; {
		n, c := 1, text[0]
		add := func(kind tokenKind, value string) { tokens = append(tokens, token{kind, value}) }
		atStart := len(tokens) == 0 || tokens[len(tokens)-1].is(";") || tokens[len(tokens)-1].kind == client
		switch {
		case c <= ' ':
		case dialect == MySQL && (strings.HasPrefix(text, "/*!") || strings.HasPrefix(text, "/*M!")): // a comment that runs
			n = len(text) - len(strings.TrimLeft(text[2:], "M!0123456789"))
		case dialect == MySQL && strings.HasPrefix(text, "*/"):
			n = 2
		case strings.HasPrefix(text, "/*"):
			if n = commentLength(text, dialect == Postgres); !strings.HasSuffix(text[2:n], "*/") {
				add(unclosed, "a comment")
			}
		case strings.HasPrefix(text, "--") && (dialect != MySQL || len(text) == 2 || text[2] <= ' '), c == '#' && dialect == MySQL:
			n = lengthUntil(text, "\r\n")
		case c == '\\' && len(text) > 1 && strings.IndexByte("gG", text[1]) >= 0 && dialect == MySQL:
			n = 2
			add(symbol, ";")
		case c == '\\', c == '.' && lineStart && atStart,
			atStart && dialect == MySQL && (token{word, text[:wordLength(text)]}).is("system source pager tee delimiter use connect"):
			n = clientCommandLength(text)
			add(client, strings.TrimSpace(text[:n]))
		case c == '\'' || c == '"' || c == '`' && dialect != Postgres:
			escapes := dialect == MySQL && c != '`' || dialect == Postgres && c == '\'' && len(tokens) > 0 && tokens[len(tokens)-1].is("e")
			n = quoteLength(text, escapes)
			if inner := strings.TrimSuffix(text[1:n], text[:1]); c == '\'' {
				add(literal, strings.ReplaceAll(inner, "''", "'"))
			} else {
				add(quoted, inner)
			}
			if !strings.HasSuffix(text[1:n], text[:1]) {
				add(unclosed, "a string")
			}
		case c == '[' && dialect == SQLite:
			end := lengthUntil(text, "]")
			n = min(end+1, len(text))
			add(quoted, text[1:end])
		case c == '$' && dialect == Postgres && dollarTag(text) != "":
			tag := dollarTag(text)
			body, _, closed := strings.Cut(text[len(tag):], tag)
			n = min(len(body)+2*len(tag), len(text))
			if add(literal, body); !closed {
				add(unclosed, "a string")
			}
		case wordLength(text) > 0:
			n = wordLength(text)
			add(word, text[:n])
		default:
			add(symbol, text[:1])
		}
		lineStart, text = c == '\n' || lineStart && c <= ' ', text[n:]
	}
	return tokens
}

// clientCommandLength is the rest of the line, unless another command may follow on it.
func clientCommandLength(text string) int {
	switch {
	case strings.HasPrefix(text, `\\`): // statements go on after it
		return 2
	case text[0] == '\\' && !strings.HasPrefix(text, `\!`):
		return 1 + lengthUntil(text[1:], "\\\r\n")
	case text[0]|0x20 == 'u':
		return lengthUntil(text, ";\r\n")
	}
	return lengthUntil(text, "\r\n")
}

func lengthUntil(text, ends string) int {
	if i := strings.IndexAny(text, ends); i >= 0 {
		return i
	}
	return len(text)
}

func wordLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c < 0x80 && c != '_' && c != '$' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return i
		}
	}
	return len(text)
}

func commentLength(text string, nests bool) int {
	for i, depth := 2, 1; i+1 < len(text); i++ {
		switch {
		case text[i:i+2] == "*/":
			if i, depth = i+1, depth-1; depth == 0 {
				return i + 1
			}
		case nests && text[i:i+2] == "/*":
			i, depth = i+1, depth+1
		}
	}
	return len(text)
}

func quoteLength(text string, escapes bool) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[i] == '\\' && escapes, text[i] == text[0] && i+1 < len(text) && text[i+1] == text[0]:
			i++
		case text[i] == text[0]:
			return i + 1
		}
	}
	return len(text)
}

// dollarTag returns the "$tag$" that text starts with, or "".
func dollarTag(text string) string {
	end := strings.IndexByte(text[1:], '$')
	if end < 0 || wordLength(text[:end+1]) <= end || text[1] >= '0' && text[1] <= '9' {
		return ""
	}
	return text[:end+2]
}
