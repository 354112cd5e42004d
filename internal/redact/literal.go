package redact

import "strings"

// lookBehind is how far back a quote or an assignment is looked for.
const lookBehind = 1 << 10

func behind(text string, to int) string { return text[max(to-lookBehind, 0):to] }

// encloses reports whether the quote at a position opens a string that ends nearby, on its line.
func encloses(text string, quote int) bool {
	before, mark := behind(text, quote), text[quote:quote+1]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ := strings.Cut(ahead(text, quote)[quote+1:], "\n")
	opened := strings.Count(before, mark) - strings.Count(before, `\`+mark)
	return (opened%2 == 0 || strings.HasSuffix(before, `\`)) && strings.Contains(after, mark)
}

// literalEnd finds where a value ends: at the first character that could make a shell do something.
func literalEnd(text string, start int, enclosed bool) int {
	text = ahead(text, start)
	for end := start; ; end++ {
		end = skip(text, end, func(c byte) bool { return isInert(c) && (enclosed || c != ',' && c != ']') })
		if end == len(text) {
			return end
		}
		switch c := text[end]; {
		case c == '$' && !expands(text, start, end):
		case c == '\\' && end+1 < len(text) && strings.IndexByte("$!#*?@", text[end+1]) >= 0 && !substitutes(text[end+1:]):
			end++
		case enclosed && end > start && (c == ' ' || isOperator(c) && !commandFollows(text, end)):
		default:
			return end
		}
	}
}

func isOperator(c byte) bool { return strings.IndexByte(";&|<>(){}", c) >= 0 }

func substitutes(text string) bool {
	return strings.HasPrefix(text, "$(") || strings.HasPrefix(text, "${")
}

// expands tells a variable from a dollar sign in a password that starts at start.
func expands(text string, start, dollar int) bool {
	name := text[dollar+1 : skip(text, dollar+1, func(c byte) bool { return isAlnum(c) || c == '_' })]
	switch {
	case substitutes(text[dollar:]):
		return true
	case dollar == start:
		return !strings.HasSuffix(text[:start], "'") || !random(text[start:skip(text, start, func(c byte) bool { return isInert(c) || c == '$' })])
	case name == "" || isDigit(name[0]):
		return false
	}
	customary := len(name) > 2 && name == strings.ToUpper(name) && !random(name)
	return customary || strings.Contains(behind(text, start), name+"=")
}

// commandFollows reports whether what follows an operator in quotes reads as a command, which a second shell might run.
func commandFollows(text string, operator int) bool {
	start := skip(text, operator, isOperator)
	word := text[start:skip(text, start, isInert)]
	return strings.HasPrefix(text[start:], " ") || len(word) > 1 && !isDigit(word[0]) && plainWords(word)
}

// suspectUpTo suspects the text from a position to the first of some characters.
func (s *scanner) suspectUpTo(at int, ends string) {
	if at >= s.suspect {
		s.suspect = skip(ahead(s.text, at), at, func(c byte) bool { return c != '\n' && strings.IndexByte(ends, c) < 0 })
	}
}

// suspectValue suspects the word or quoted string at a position.
func (s *scanner) suspectValue(at int) {
	if start := skipQuote(s.text, at); start > at {
		s.suspectUpTo(start, s.text[start-1:start])
	} else {
		s.suspectUpTo(at, " \t;&|")
	}
}

// suspectUserinfo suspects what stands between the colon and the "@" of an address.
func (s *scanner) suspectUserinfo(at int) {
	authority := s.text[at:skip(ahead(s.text, at), at, func(c byte) bool { return c > ' ' && c != '/' })]
	if end := strings.LastIndexByte(authority, '@'); end > 0 && strings.Contains(authority[:end], ":") {
		s.suspect = at + end
	}
}
