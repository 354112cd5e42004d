// Package display makes untrusted text fit to show to a person.
package display

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line escapes everything that could move the cursor, restyle a terminal,
// break the line or hide text.
func Line(text string) string { return escape(text, false) }

// Block is Line, but keeps newlines and tabs.
func Block(text string) string { return escape(text, true) }

func escape(text string, keepLayout bool) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || keepLayout && (r == '\n' || r == '\t') {
			out.WriteRune(r)
			continue
		}
		quoted := strconv.QuoteRune(r)
		out.WriteString(quoted[1 : len(quoted)-1])
	}
	return out.String()
}

// Shorten cuts text to at most limit bytes, between characters, and marks the cut.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// List joins the first few items and counts the rest.
func List(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return strings.Join(items[:most], ", ") + " and " + strconv.Itoa(len(items)-most) + " more"
}

// Number groups the digits in threes.
func Number(n int) string {
	text := strconv.Itoa(n)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Count spells a number of things, as "1 call" or "1,200 calls".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}
