package safeguard

import "strings"

//go:generate go test -run Compiled -update

// set holds terms by their number. A term is a choice of words that some rule asks for.
type set [6]uint64

func (s *set) has(term uint16) bool { return s[term/64]&(1<<(term%64)) != 0 }

func (s *set) join(other *set) {
	for i := range s {
		s[i] |= other[i]
	}
}

// The terms that the reading of a line depends on.
const (
	onTerm = iota
	offTerm
	negatorTerm
	genericTerm
	secretTerm
)

// entry is a word, or a phrase without its hyphens.
type entry struct {
	word  string
	terms set
	// continues is set if a longer phrase starts like this.
	continues bool
}

type heading struct {
	Finding
	names string
}

type rule struct {
	heading    int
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

// slotCount is the size of the hash table that leads to the entries. A map would have to be filled at every start.
const slotCount = 1 << 12

func slotOf(word string) uint32 {
	hash := uint32(2166136261) // FNV-1a
	for i := range len(word) {
		hash = (hash ^ uint32(word[i])) * 16777619
	}
	return hash % slotCount
}

// find returns a word's entry, or the empty one.
func find(word string) *entry {
	for slot := slotOf(word); ; slot = (slot + 1) % slotCount {
		if e := &entries[slots[slot]]; e.word == word || e.word == "" {
			return e
		}
	}
}

// lookup returns the terms that hold one word.
func lookup(word string) *set { return &find(word).terms }

// termsOf returns the terms that hold one of the words, or a run of them.
func termsOf(words []string) (terms set) {
	for i := range words {
		phrase := ""
		for _, word := range words[i:] {
			phrase += word
			e := find(phrase)
			if terms.join(&e.terms); !e.continues {
				break
			}
		}
	}
	return terms
}

func termsOfPath(path string, isNew bool) set {
	if folder, name, isCI := strings.Cut(path, ".github/workflows/"); isCI { // it runs tests, and is none
		path = folder + ".github/workflows/" + strings.NewReplacer("tests", "", "test", "", "specs", "", "spec", "", "e2e", "").Replace(name)
	}
	words := appendWords(nil, path)
	terms := termsOf(words)
	if len(words) > 0 {
		terms.join(lookup("." + words[len(words)-1]))
	}
	if isNew {
		terms.join(lookup("(new)"))
	}
	return terms
}
