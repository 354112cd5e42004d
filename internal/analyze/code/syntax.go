package code

import "strings"

// Operators that need a value on their right.
const infixOperators = "= == != === !== <= >= += -= *= /= %= && || ?? :="

// The words that may stand next to a value with no operator between.
const (
	pythonKeywords = "and as assert async await case class def del elif else except for from global if import in is lambda match nonlocal not or raise return type while with yield"
	scriptKeywords = "abstract accessor as asserts async await break case class const continue declare default delete do else enum export extends from function get " +
		"global implements import in infer instanceof interface is keyof let module namespace new of out override private protected public readonly return " +
		"satisfies set static throw type typeof unique using var void yield"
)

// malformed says why tokens whose brackets and strings close are still no program, or returns "".
// The parser steps over what it does not understand, so it would take such text for code that does nothing.
func malformed(lang Language, tokens []token) string {
	for i := range len(tokens) - 1 {
		t, next := &tokens[i], &tokens[i+1]
		switch {
		case t.kind == tokPunct && hasWord(infixOperators, t.text) && lacksValue(lang, t, next):
			return "nothing follows " + t.text
		case t.kind == tokPunct && t.text == "@" && next.word() == "@":
			return "a stray @"
		case lang == Python && (t.word() == "?" || t.word() == "`" || t.word() == "&&" || t.word() == "||"):
			return "a stray " + t.text
		case sideBySide(lang, t, next):
			return "no operator comes before " + next.text
		case lang == Python && t.startsLine && hasWord("def class if elif else for while try except finally with", t.word()) && !hasColon(tokens, i):
			return t.text + " has no colon"
		}
	}
	return ""
}

func (t *token) closes() bool { return t.kind == tokPunct && strings.Contains(")]}", t.text) }

func lacksValue(lang Language, operator, next *token) bool {
	switch {
	case lang == Python && operator.text == "=" && (next.word() == ")" || next.word() == ",") && !next.spaced: // f"{x=}"
		return false
	case lang == Python && next.startsLine:
		return true
	}
	return next.kind == tokEnd || next.closes() || next.kind == tokPunct && hasWord(infixOperators+" ; ,", next.text)
}

// sideBySide reports whether two values follow each other on one line.
func sideBySide(lang Language, first, second *token) bool {
	keywords := pythonKeywords
	if lang == JavaScript {
		keywords = scriptKeywords
	}
	isValue := func(t *token) bool {
		return t.kind == tokNumber || t.kind == tokString || t.kind == tokName && !hasWord(keywords, t.text)
	}
	joined := first.kind == tokString && second.kind == tokString
	return !second.startsLine && second.spaced && !joined && isValue(first) && isValue(second)
}

// hasColon reports whether the line that starts at a position has a colon outside brackets.
func hasColon(tokens []token, start int) bool {
	for i := start + 1; !tokens[i].startsLine; i = max(i+1, int(tokens[i].closer)) {
		if tokens[i].word() == ":" {
			return true
		}
	}
	return false
}
