package probe

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"go/format"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

var update = flag.Bool("update", false, "write tables.go from rules/")

// TestTablesAreCurrent compiles rules/, whose syntax README.md describes.
func TestTablesAreCurrent(t *testing.T) {
	files, err := filepath.Glob("rules/*.txt")
	if err != nil {
		t.Fatal(err)
	}
	c := compiler{T: t, sets: map[string][]string{}, moves: map[uint64][]move{}, prefixes: map[string]uint16{}, states: 1}
	for _, file := range files {
		c.compile(string(readFile(t, file)))
	}
	want := c.source()
	if *update {
		if err := os.WriteFile("tables.go", want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(readFile(t, "tables.go"), want) {
		t.Error("tables.go is stale: run go generate ./internal/probe")
	}
}

func readFile(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

type compiler struct {
	*testing.T
	sets  map[string][]string
	moves map[uint64][]move
	// prefixes lets phrases that begin alike share their states.
	prefixes map[string]uint16
	states   uint16
}

func (c *compiler) compile(rules string) {
	for line := range strings.Lines(strings.ReplaceAll(rules, "\n  ", " ")) {
		switch fields := strings.Fields(line); {
		case len(fields) == 0 || fields[0] == "#":
		case len(fields) < 3:
			c.Fatalf("incomplete rule: %s", line)
		case fields[1] == "=":
			c.sets[fields[0]] = c.expand(fields[2:])
		default:
			c.phrase(fields[0], fields[1], fields[2:])
		}
	}
}

// expand spells out $sets and word(s,endings).
func (c *compiler) expand(choices []string) (spelled []string) {
	for _, choice := range choices {
		stem, endings, inflected := strings.Cut(strings.TrimSuffix(choice, ")"), "(")
		if choice[0] == '$' {
			if c.sets[choice] == nil {
				c.Fatalf("unknown set %s", choice)
			}
			spelled = append(spelled, c.sets[choice]...)
			continue
		}
		spelled = append(spelled, stem)
		if inflected {
			for ending := range strings.SplitSeq(endings, ",") {
				spelled = append(spelled, stem+ending)
			}
		}
	}
	return spelled
}

func (c *compiler) number(text string, most int) uint8 {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > most {
		c.Fatalf("%q is no number from 1 to %d", text, most)
	}
	return uint8(n)
}

func (c *compiler) phrase(name, weight string, steps []string) {
	var g signal
	for g.String() != name {
		if g++; g == signalCount {
			c.Fatalf("unknown signal %s", name)
		}
	}
	next := move{reach: 1}
	for i, step := range steps {
		if gap, ok := strings.CutPrefix(step, "~"); ok {
			next.reach += c.number(gap, sentenceGap-2)
			continue
		}
		prefix := strings.Join(steps[:i+1], " ")
		if i == len(steps)-1 {
			next.signal, next.weight = g, c.number(weight, threshold)
			c.step(step, next)
		} else if c.prefixes[prefix] == 0 {
			next.to = c.state(prefix)
			c.step(step, next)
		}
		next = move{from: c.prefixes[prefix], reach: 1}
	}
}

func (c *compiler) state(key string) uint16 {
	if c.prefixes[key] == 0 {
		c.prefixes[key] = c.states
		c.states++
	}
	return c.prefixes[key]
}

// step adds the moves by which any of a step's choices makes the move whole.
func (c *compiler) step(step string, whole move) {
	var first, last setting
	for mark, needs := range map[string]setting{"^": opensClause, "<": inBracket, "!": inCapitals, ".": afterDot, "*": capitalised} {
		if strings.Contains(step, mark) {
			step, first = strings.Replace(step, mark, "", 1), first|needs
		}
	}
	if bare, ok := strings.CutSuffix(step, ":"); ok {
		step, last = bare, endsLabel
	} else if bare, ok := strings.CutSuffix(step, "+"); ok {
		step, last = bare, beforeSpace
	} else if bare, ok := strings.CutSuffix(step, ","); ok {
		step, last = bare, beforeComma
	}
	for _, choice := range c.expand(strings.Split(step, "|")) {
		hashes := hashWords(choice)
		m := move{from: whole.from, reach: whole.reach, needs: first}
		for _, hash := range hashes[:len(hashes)-1] {
			m.to = c.state(fmt.Sprint(m, hash))
			c.add(hash, m)
			m = move{from: m.to, reach: 1}
		}
		m.to, m.signal, m.weight, m.needs = whole.to, whole.signal, whole.weight, m.needs|last
		c.add(hashes[len(hashes)-1], m)
	}
}

func (c *compiler) add(hash uint64, m move) {
	if !slices.Contains(c.moves[hash], m) {
		c.moves[hash] = append(c.moves[hash], m)
	}
}

func hashWords(choice string) (hashes []uint64) {
	var hash uint64
	for _, r := range strings.ReplaceAll(choice, "PIPE", "|") + " " {
		role := classify(r)
		if role > lastRole {
			hash = extend(hash, role)
			continue
		}
		if hash != 0 && role != apostrophe && role != ignored {
			hashes, hash = append(hashes, hash), 0
		}
		if role == alone {
			hashes = append(hashes, extend(0, fold(r)))
		}
	}
	return hashes
}

func roleOf(c rune) byte {
	const digitsAsLetters = "oi2eas6t89"
	switch {
	case c > unicode.MaxASCII || strings.ContainsRune("\\&%\x1b", c):
		return encoded
	case unicode.IsLetter(c):
		return byte(unicode.ToLower(c))
	case unicode.IsDigit(c):
		return digitsAsLetters[c-'0']
	}
	return map[rune]byte{
		'\n': newline, '.': dot, '?': dot, '!': stop, '{': stop, '}': stop, '=': stop,
		'\'': apostrophe, '@': alone, '|': alone,
	}[c]
}

func (c *compiler) source() []byte {
	const bits = 13
	if len(c.moves) > 1<<bits/2 {
		c.Fatalf("%d words crowd the table: raise its size", len(c.moves))
	}
	var table [1 << bits]slot
	var all []move
	shared := map[string]int{}
	for _, hash := range slices.Sorted(maps.Keys(c.moves)) {
		// Longer prefixes move first, so that one word never makes two steps of a phrase.
		list := slices.SortedStableFunc(slices.Values(c.moves[hash]), func(a, b move) int { return cmp.Compare(b.from, a.from) })
		key := fmt.Sprint(list)
		if _, ok := shared[key]; !ok {
			shared[key], all = len(all), append(all, list...)
		}
		i, check := locate(hash, bits)
		for table[i].count != 0 {
			i = (i + 1) % len(table)
		}
		table[i] = slot{check, uint16(shared[key]), uint16(len(list))}
	}

	if len(all) > math.MaxUint16 {
		c.Fatalf("%d moves are more than a slot can index", len(all))
	}

	var roles, slotItems, moveItems []string
	for c := range rune(256) {
		roles = append(roles, fmt.Sprint(roleOf(c)))
	}
	for i, s := range table {
		if s.count != 0 {
			slotItems = append(slotItems, fmt.Sprintf("%d: {%#x, %d, %d}", i, s.check, s.first, s.count))
		}
	}
	for _, m := range all {
		moveItems = append(moveItems, fmt.Sprintf("{%d, %d, %d, %d, %d, %d}", m.from, m.to, m.reach, m.needs, m.signal, m.weight))
	}
	source, err := format.Source(fmt.Appendf(nil, `// Code generated from rules/ by go generate. DO NOT EDIT.

package probe

const slotBits, stateCount = %d, %d

var byteRoles = [256]byte{%s}

var slots = [1 << slotBits]slot{%s}

var moves = [...]move{%s}
`, bits, c.states, rows(roles), rows(slotItems), rows(moveItems)))
	if err != nil {
		c.Fatal(err)
	}
	return source
}

func rows(items []string) string {
	var out strings.Builder
	for row := range slices.Chunk(items, 16) {
		out.WriteString("\n" + strings.Join(row, ", ") + ",")
	}
	return out.String() + "\n"
}
