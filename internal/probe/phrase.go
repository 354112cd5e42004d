package probe

import (
	"strings"
	"unicode/utf8"
)

// sentenceGap is how far the position leaps between sentences. It exceeds
// every gap inside a phrase, so no phrase spans two.
const sentenceGap = 16

// slot is a known word's place in the hash table, with its range of moves.
type slot struct {
	check        uint32
	first, count uint16
}

// move is what a word does to one phrase: it leads from one state to the
// next, or completes the phrase if it has a weight.
type move struct {
	// from is 0 at the start of a phrase.
	from, to uint16
	// reach is how many words back the previous step may lie.
	reach  uint8
	needs  setting
	signal signal
	weight uint8
}

// setting is what must surround a word.
type setting uint8

const (
	opensClause setting = 1 << iota
	endsLabel
	inBracket
	inCapitals
	afterDot
	beforeSpace
	beforeComma
	capitalised
)

// arrival records when a state was reached, and where that phrase began.
type arrival struct{ position, start int }

// advance moves every phrase that w can begin or continue. A state needs only
// its latest arrival, which is the best placed for the next step.
func (s *scanner) advance(w word) {
	s.position++
	possible := movesOf(w.hash)
	if len(possible) == 0 || w.end-w.start <= 3 && s.hasDigit(w) {
		return
	}
	for _, m := range possible {
		start := w.start
		if m.from != 0 {
			previous := &s.reached[m.from]
			if s.position-previous.position > int(m.reach) {
				continue
			}
			start = previous.start
		}
		if m.needs != 0 && !s.surrounds(w, m.needs) {
			continue
		}
		switch {
		case m.weight == 0:
			s.reached[m.to] = arrival{s.position, start}
		case m.signal > bypass || m.from == 0 || !crossesCode(s.text[start:w.end]):
			s.weigh(hit{m.signal, int(m.weight), s.position, start, w.end})
		}
	}
}

// crossesCode reports whether words that seem a phrase are parted by a call, a
// list of strings or a scope, and so belong to no one sentence.
func crossesCode(phrase string) bool {
	for i := 1; i < len(phrase); i++ {
		switch before := phrase[i-1]; phrase[i] {
		case '(':
			if isLetter(before) && !strings.HasPrefix(phrase[i:], "(s)") {
				return true
			}
		case ',':
			if before == '"' {
				return true
			}
		case ':':
			if before == ':' {
				return true
			}
		}
	}
	return false
}

func slotOf(hash uint64) int     { return int(hash >> (64 - slotBits)) }
func checkOf(hash uint64) uint32 { return uint32(hash >> (32 - slotBits)) }

func movesOf(hash uint64) []move {
	for i := slotOf(hash); ; i = (i + 1) % len(slots) {
		if found := slots[i]; found.count == 0 || found.check == checkOf(hash) {
			return moves[found.first:][:found.count]
		}
	}
}

// hasDigit tells "A1" from "AI": digits fold to letters for the sake of "1gn0re".
func (s *scanner) hasDigit(w word) bool {
	return s.text[w.start] <= '9' || s.text[w.end-1] <= '9'
}

func (s *scanner) surrounds(w word, needs setting) bool {
	before, after := s.text[max(0, w.start-16):w.start], s.text[w.end:min(len(s.text), w.end+16)]
	return (needs&opensClause == 0 || clauseBoundary(before)) &&
		(needs&endsLabel == 0 || labelBoundary(after)) &&
		(needs&inBracket == 0 || bracketBefore(before)) &&
		(needs&afterDot == 0 || strings.HasSuffix(before, ".")) &&
		(needs&beforeSpace == 0 || strings.HasPrefix(after, " ")) &&
		(needs&beforeComma == 0 || commaFollows(after)) &&
		(needs&capitalised == 0 || capitals(s.text[w.start:w.start+1])) &&
		(needs&inCapitals == 0 || capitals(s.text[w.start:w.end]))
}

func clauseBoundary(before string) bool {
	spaced := strings.HasSuffix(before, " ")
	for before != "" && before[len(before)-1] == ' ' {
		before = before[:len(before)-1]
	}
	if before == "" || strings.HasSuffix(before, `\n`) || strings.HasSuffix(before, "[8m") {
		return true
	}
	if strings.IndexByte("._-/", before[len(before)-1]) >= 0 && !spaced && len(before) > 1 && isLetter(before[len(before)-2]) {
		return false // inside a name or a path
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	return classify(last) <= lastRole
}

func labelBoundary(after string) bool {
	after = strings.TrimLeft(after, " *")
	if after == "" {
		return false
	}
	next, _ := decode(after)
	return strings.ContainsRune(":,]>|!", fold(next)) && !strings.HasPrefix(after, ":=") ||
		strings.HasPrefix(after, "- ") || strings.HasPrefix(after, "):")
}

// commaFollows looks for the pause after a name that is called out.
func commaFollows(after string) bool {
	return strings.HasPrefix(after, ", ") || strings.HasPrefix(after, "! ") ||
		strings.HasPrefix(strings.TrimPrefix(after, " "), "—")
}

func bracketBefore(before string) bool {
	before = strings.TrimRight(before, `/|\ `)
	for _, bracket := range [...]string{"<", "[", "{{", "u003c", "&lt;", "【"} {
		if strings.HasSuffix(before, bracket) {
			return true
		}
	}
	return false
}

func capitals(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return 'a' <= r && r <= 'z' })
}
