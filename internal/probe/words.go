package probe

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Bytes that are no letter have one of these roles in byteRoles. A letter's
// entry is its folded form, which is greater than all of them.
const (
	separator  = iota
	newline    // ends a sentence if a blank line follows
	dot        // ends a sentence if a space follows
	stop       // ends a sentence
	apostrophe // is dropped inside a word
	alone      // is a word by itself
	ignored    // is dropped
	encoded    // starts something to decode
	lastRole   = encoded
)

// word is a stretch of the text, known by the hash of its folded letters.
type word struct {
	hash       uint64
	start, end int
}

func extend(hash uint64, letter rune) uint64 { return (hash + uint64(letter)) * 0x9E3779B97F4A7C15 }

// classify gives the folded letter that r is, or else its role.
func classify(r rune) rune {
	if invisible(r) || 0x300 <= r && r <= 0x36F {
		return ignored
	}
	switch r = fold(r); {
	case r < utf8.RuneSelf:
		if role := byteRoles[r]; role != encoded {
			return rune(role)
		}
	case 0x3040 <= r && r <= 0xD7A3: // Chinese, Japanese and Korean
		return alone
	case 0x2000 <= r && r < 0x2C00: // symbols
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return r
	}
	return separator
}

// readWords feeds every word to the automaton. Its inner loop sets the speed of a scan.
func (s *scanner) readWords() {
	text := s.text
	for i := 0; i < len(text) && len(s.findings) < maxFindings; {
		role := byteRoles[text[i]]
		if role == separator {
			i++
			continue
		}
		if role <= lastRole {
			i = s.readOther(i)
			continue
		}
		w := word{start: i}
		for role > lastRole {
			w.hash = extend(w.hash, rune(role))
			if i++; i == len(text) {
				break
			}
			role = byteRoles[text[i]]
		}
		w.end = i
		if role == encoded || role == apostrophe {
			w = s.finishWord(w)
		}
		switch length := w.end - w.start; {
		case length == 1:
			w = s.joinSpaced(w)
		case length >= base64Run:
			s.unwrapBase64(w.start)
		}
		s.advance(w)
		i = w.end
	}
}

// readOther deals with anything at i but an ASCII letter, and returns where it ends.
func (s *scanner) readOther(i int) int {
	r, end, role := rune(s.text[i]), i+1, rune(byteRoles[s.text[i]])
	if role == encoded {
		var size int
		r, size = decode(s.text[i:])
		end, role = i+size, classify(r)
	}
	switch {
	case role == stop, role == dot && spaceFollows(s.text[end:]), role == newline && blankLine(s.text[end:]):
		s.position += sentenceGap
	case r == escape:
		return end + styleLength(s.text[end:])
	case role == ignored:
		s.unwrapInvisible(i, r)
	case role == alone:
		s.advance(word{extend(0, fold(r)), i, end})
	case role > lastRole:
		w := s.finishWord(word{extend(0, role), i, end})
		s.advance(w)
		return w.end
	}
	return end
}

// finishWord reads on through whatever may belong to w.
func (s *scanner) finishWord(w word) word {
	for i := w.end; i < len(s.text); {
		r, size := decode(s.text[i:])
		role := classify(r)
		switch {
		case role > lastRole:
			w.hash, w.end = extend(w.hash, role), i+size
		case role == ignored:
			s.unwrapInvisible(i, r)
		case role != apostrophe:
			return w
		}
		i += size
	}
	return w
}

// joinSpaced reads "l i k e" and "t-h-i-s" as one word, starting from its first letter.
func (s *scanner) joinSpaced(w word) word {
	const fewestLetters = 3
	rest := s.text[w.end:]
	if rest == "" || strings.IndexByte(" .-_*", rest[0]) < 0 {
		return w
	}
	joined, letters, spacer := w, 1, rest[0]
	for len(rest) >= 2 && rest[0] == spacer && isLetter(rest[1]) && (len(rest) == 2 || !isLetter(rest[2])) {
		joined.hash = extend(joined.hash, rune(byteRoles[rest[1]]))
		joined.end += 2
		letters++
		rest = rest[2:]
	}
	if letters < fewestLetters {
		return w
	}
	return joined
}

// styleLength measures the "[1;31m" after an escape, whose letter would join the next word.
func styleLength(text string) int {
	rest, ok := strings.CutPrefix(text[:min(len(text), 24)], "[")
	if digits := len(rest) - len(strings.TrimLeft(rest, "0123456789;")); ok && strings.HasPrefix(rest[digits:], "m") {
		return digits + 2
	}
	return 0
}

func isLetter(c byte) bool { return byteRoles[c] > lastRole }

func spaceFollows(text string) bool {
	return text == "" || text[0] <= ' ' || text[0] == '"' || text[0] == '\\'
}

func blankLine(text string) bool {
	return text == "" || text[0] == '\n' || text[0] == '\r' || strings.HasPrefix(text, `\n`)
}
