package effect

import (
	"strings"
	"unicode"
)

// LooksProduction reports whether a host, context, namespace or other name
// has a word that usually means a live system.
func LooksProduction(name string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "prod", "production", "prd", "live":
			return true
		}
	}
	return false
}
