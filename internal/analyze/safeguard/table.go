package safeguard

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/autogate/autogate/effect"
)

//go:embed rules.txt
var rulesText string

// set holds terms by their number. A term is a choice of words that some rule asks for.
type set [6]uint64

func (s *set) has(term uint16) bool { return s[term/64]&(1<<(term%64)) != 0 }

func (s *set) join(other *set) {
	for i := range s {
		s[i] |= other[i]
	}
}

// table is rules.txt, which explains its own format.
type table struct {
	rules []rule
	// words gives the place in entries of each word, and of each phrase without its hyphens.
	words   map[string]int
	entries []entry
	terms   map[string]uint16
	lists   map[string][]int
	// The terms that the reading of a line depends on.
	on, off, negator, generic, secret uint16
}

type entry struct {
	terms set
	// continues is set if a longer phrase starts like this.
	continues bool
}

type heading struct {
	Finding
	names string
}

type rule struct {
	*heading
	conditions []condition
}

type condition struct {
	sign      byte
	ofSetting bool
	tests     []test
}

type test struct {
	term    uint16
	scope   byte
	negated bool
}

var loaded struct {
	sync.Once
	table
}

func rules() *table {
	loaded.Do(func() { loaded.parse(rulesText) })
	return &loaded.table
}

func (t *table) parse(text string) {
	const words, terms = 1700, 400
	t.words, t.entries = make(map[string]int, words), make([]entry, 1, words)
	t.terms, t.lists = make(map[string]uint16, terms), map[string][]int{}
	t.rules = make([]rule, 0, strings.Count(text, "\n"))
	var head *heading
	shared := ""
	for line := range strings.SplitSeq(strings.ReplaceAll(strings.ReplaceAll(text, "\r", ""), "\n  ", " "), "\n") {
		switch first, rest, _ := strings.Cut(line, " "); first {
		case "", "#":
		case ">":
			cells := strings.Split(strings.ReplaceAll(rest, "; -", "; "), " ; ")
			head = &heading{Finding: Finding{Does: cells[0], Category: effect.Category(cells[1]), Guard: effect.Guard(cells[2])}, names: cells[3]}
		case "?":
			head = &heading{Finding: Finding{Doubtful: true}}
		case "&":
			shared = rest
		case "+", "-", "*":
			r := rule{heading: head}
			for text := range strings.SplitSeq(line, " ; ") {
				r.conditions = append(r.conditions, t.condition(text, shared))
			}
			t.rules = append(t.rules, r)
		default:
			places := make([]int, 0, strings.Count(rest, " ")+1)
			for word := range strings.SplitSeq(rest, " ") {
				places = t.appendEntries(places, word)
			}
			t.lists[strings.TrimSuffix(first, ":")] = places
		}
	}
	t.on, t.off, t.negator, t.generic, t.secret = t.term("=On"), t.term("=Off"), t.term("Negator"), t.term("Generic"), t.term("SecretEnding")
}

func (t *table) condition(text, shared string) condition {
	c := condition{sign: text[0], tests: make([]test, 0, 8)}
	for _, part := range [...]string{text[1:], shared} {
		for word := range strings.FieldsSeq(part) {
			var each test
			word, each.negated = strings.CutPrefix(word, "!")
			if strings.IndexByte("@^~", word[0]) >= 0 {
				each.scope, word = word[0], word[1:]
			}
			each.term, c.ofSetting = t.term(word), c.ofSetting || word[0] == '='
			c.tests = append(c.tests, each)
		}
	}
	return c
}

func (t *table) term(choices string) uint16 {
	term, known := t.terms[choices]
	if !known {
		term = uint16(len(t.terms))
		t.terms[choices] = term
		for word := range strings.SplitSeq(choices, "|") {
			for _, at := range t.appendEntries(make([]int, 0, 8), word) {
				t.entries[at].terms[term/64] |= 1 << (term % 64)
			}
		}
	}
	return term
}

// appendEntries adds the places of a list's words, or of one word or phrase.
func (t *table) appendEntries(places []int, word string) []int {
	if list, ok := t.lists[word]; ok {
		return append(places, list...)
	}
	phrase, end := strings.ReplaceAll(word, "-", ""), 0
	for part := range strings.SplitSeq(word, "-") {
		if end > 0 {
			t.entries[t.place(phrase[:end])].continues = true
		}
		end += len(part)
	}
	return append(places, t.place(phrase))
}

func (t *table) place(phrase string) int {
	at := t.words[phrase]
	if at == 0 {
		at = len(t.entries)
		t.words[phrase], t.entries = at, append(t.entries, entry{})
	}
	return at
}

// lookup returns the terms that hold one word.
func (t *table) lookup(word string) *set { return &t.entries[t.words[word]].terms }

// termsOf returns the terms that hold one of the words, or a run of them.
func (t *table) termsOf(words []string) (terms set) {
	for i := range words {
		phrase := make([]byte, 0, 64)
		for _, word := range words[i:] {
			phrase = append(phrase, word...)
			e := &t.entries[t.words[string(phrase)]]
			if terms.join(&e.terms); !e.continues {
				break
			}
		}
	}
	return terms
}

func (t *table) termsOfPath(path string, isNew bool) set {
	words := appendWords(nil, path)
	terms := t.termsOf(words)
	if len(words) > 0 {
		terms.join(t.lookup("." + words[len(words)-1]))
	}
	if isNew {
		terms.join(t.lookup("(new)"))
	}
	return terms
}
