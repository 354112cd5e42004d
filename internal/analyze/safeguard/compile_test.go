package safeguard

import (
	"flag"
	"fmt"
	"go/format"
	"os"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
)

var update = flag.Bool("update", false, "rewrite compiled.go")

// The rules are compiled to static data, since parsing them would slow every edit by a fifth.
func TestRulesAreCompiled(t *testing.T) {
	text, err := os.ReadFile("rules.txt")
	if err != nil {
		t.Fatal(err)
	}
	c := compiler{words: map[string]int{}, entries: []entry{{}}, terms: map[string]uint16{}, lists: map[string][]int{}}
	c.parse(string(text))
	for word := range c.words {
		if word != strings.ToLower(word) {
			t.Errorf("%s names no list above it", word)
		}
	}
	want, err := format.Source(c.source())
	if err == nil && *update {
		err = os.WriteFile("compiled.go", want, 0o644)
	}
	if got, _ := os.ReadFile("compiled.go"); err != nil || strings.ReplaceAll(string(got), "\r", "") != string(want) {
		t.Fatalf("compiled.go is out of date: run go generate (%v)", err)
	}
}

// compiler reads rules.txt, which explains its own format.
type compiler struct {
	headings []heading
	rules    []rule
	entries  []entry
	// words and lists give places in entries.
	words map[string]int
	lists map[string][]int
	terms map[string]uint16
}

func (t *compiler) source() []byte {
	out := []byte("// Code generated from rules.txt by go generate. DO NOT EDIT.\n\npackage safeguard\n\nvar headings = [...]heading{\n")
	for _, h := range t.headings {
		out = fmt.Appendf(out, "{Finding{Does: %q, Category: %q, Guard: %q, Doubtful: %v}, %q},\n", h.Does, h.Category, h.Guard, h.Doubtful, h.names)
	}
	out = append(out, "}\n\nvar rules = [...]rule{\n"...)
	for _, r := range t.rules {
		out = fmt.Appendf(out, "{%d, []condition{", r.heading)
		for _, c := range r.conditions {
			out = fmt.Appendf(out, "{%q, %v, []test{", c.sign, c.ofSetting)
			for _, each := range c.tests {
				out = fmt.Appendf(out, "{%d, %d, %v},", each.term, each.scope, each.negated)
			}
			out = append(out, "}},"...)
		}
		out = append(out, "}},\n"...)
	}
	out = append(out, "}\n\nvar entries = [...]entry{"...)
	var places [slotCount]uint16
	for i, e := range t.entries {
		if i%8 == 0 {
			out = append(out, '\n')
		}
		out = fmt.Appendf(out, "{%q, %#v, %v},", e.word, e.terms, e.continues)
		slot := slotOf(e.word)
		for places[slot] != 0 {
			slot = (slot + 1) % slotCount
		}
		places[slot] = uint16(i)
	}
	return []byte(strings.ReplaceAll(string(fmt.Appendf(out, "\n}\n\nvar slots = %#v\n", places)), "safeguard.set", "set"))
}

func (t *compiler) parse(text string) {
	shared := ""
	for line := range strings.SplitSeq(strings.ReplaceAll(strings.ReplaceAll(text, "\r", ""), "\n  ", " "), "\n") {
		switch first, rest, _ := strings.Cut(line, " "); first {
		case "", "#":
		case ">":
			cells := strings.Split(strings.ReplaceAll(rest, "; -", "; "), " ; ")
			t.headings = append(t.headings, heading{Finding: Finding{Does: cells[0], Category: effect.Category(cells[1]), Guard: effect.Guard(cells[2])}, names: cells[3]})
		case "?":
			t.headings = append(t.headings, heading{Finding: Finding{Doubtful: true}})
		case "&":
			shared = rest
			for _, list := range [...]string{onTerm: "=On", offTerm: "=Off", negatorTerm: "Negator", genericTerm: "Generic", secretTerm: "SecretEnding"} {
				t.term(list) // they come before any rule's, which gives them their numbers
			}
		case "+", "-", "*":
			r := rule{heading: len(t.headings) - 1}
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
}

func (t *compiler) condition(text, shared string) condition {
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

func (t *compiler) term(choices string) uint16 {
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
func (t *compiler) appendEntries(places []int, word string) []int {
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

func (t *compiler) place(phrase string) int {
	at := t.words[phrase]
	if at == 0 {
		at = len(t.entries)
		t.words[phrase], t.entries = at, append(t.entries, entry{word: phrase})
	}
	return at
}
