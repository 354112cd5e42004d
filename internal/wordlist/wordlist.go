// Package wordlist searches lists of words that are kept in constant strings, which cost nothing at start-up.
package wordlist

import "strings"

// Has reports whether word is one of the parts of list between separators.
func Has(list, word string, separator byte) bool {
	if word == "" || strings.IndexByte(word, separator) >= 0 {
		return false
	}
	for from := 0; ; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == separator) && (end == len(list) || list[end] == separator) {
			return true
		}
		from = start + 1
	}
}
