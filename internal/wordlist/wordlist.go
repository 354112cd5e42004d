// Package wordlist searches lists of words that are kept in constant strings, which cost nothing at start-up.
package wordlist

import (
	"path"
	"strings"
	"unicode"
)

// Has reports whether word is one of the parts of list between separators.
// Line breaks and tabs separate too, so that a long list can be wrapped.
func Has(list, word string, separator byte) bool {
	separates := func(at int) bool { return at < 0 || at == len(list) || list[at] == separator || list[at] < ' ' }
	return strings.IndexByte(word, separator) < 0 && occurs(list, word, separates)
}

// Mentions reports whether a text holds a word, with no ASCII letter or digit running on at either end.
func Mentions(text, word string) bool {
	runsOn := func(at int) bool {
		return at >= 0 && at < len(text) && ('a' <= text[at]|0x20 && text[at]|0x20 <= 'z' || '0' <= text[at] && text[at] <= '9')
	}
	return occurs(text, word, func(at int) bool { return !runsOn(at) })
}

// Fits reports whether a name fits a pattern in which "*" is any text.
func Fits(pattern, name string) bool {
	const slash = "\x00" // so that "*" crosses it
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", slash), strings.ReplaceAll(name, "/", slash))
	return matched || pattern == name
}

// occurs reports whether word stands in text between two positions that separate.
func occurs(text, word string, separates func(at int) bool) bool {
	for from := 0; word != ""; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if separates(start-1) && separates(end) {
			return true
		}
		from = start + 1
	}
	return false
}

// Parts splits a text such as "acme-prod/db_1" into its runs of letters and digits.
func Parts(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
