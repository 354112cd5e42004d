package intent

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/wordlist"
)

// wordList is a set of lower-case words between spaces or line breaks. Being
// a constant, it costs nothing when the process starts.
type wordList string

func (l wordList) has(word string) bool { return wordlist.Has(string(l), word, ' ') }

// within reports whether a word of the list occurs in text that has no spaces between words.
func (l wordList) within(text string) bool {
	for word := range strings.FieldsSeq(string(l)) {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

// word is one word of a sentence, in lower case and without punctuation.
type word struct {
	text string
	// code and quoted words can name things, but have no part in the grammar.
	code, quoted bool
	// pause is the comma, colon or dash that follows, or 0.
	pause byte
}

func (w word) in(list wordList) bool { return !w.code && !w.quoted && list.has(w.text) }

// identifier reports whether the word is the name of one particular thing.
func (w word) identifier() bool { return w.code || isIdentifier(w.text) }

func isIdentifier(text string) bool {
	return strings.ContainsAny(text, "0123456789/\\._-#@:*~$=") && !compounds.has(text)
}

func (w word) path() bool { return isPath(w.text) }

func isPath(text string) bool {
	extension := strings.TrimPrefix(path.Ext(text), ".")
	hasExtension := extension != "" && len(extension) <= 5 && !isNumber(extension)
	return hasExtension || strings.Contains(text, "/") && !strings.Contains(text, "://")
}

// phrase is a run of words.
type phrase []word

// phraseOf makes plain words of a text that needs no tokenizing.
func phraseOf(text string) (words phrase) {
	for field := range strings.FieldsSeq(text) {
		words = append(words, word{text: field})
	}
	return words
}

func (p phrase) starts(list wordList) bool { return p.at(0, list) }
func (p phrase) ends(list wordList) bool   { return p.at(len(p)-1, list) }

func (p phrase) any(test func(word) bool) bool { return slices.ContainsFunc(p, test) }

func (p phrase) without(list wordList) phrase {
	return p.filter(func(w word) bool { return !w.in(list) })
}

// items splits "a, b and c" into its parts.
func (p phrase) items() (items []phrase) {
	start := 0
	for i, w := range p {
		switch {
		case w.in(`and or nor &`):
			items, start = append(items, p[start:i]), i+1
		case w.pause != 0 || i == len(p)-1:
			items, start = append(items, p[start:i+1]), i+1
		}
	}
	return slices.DeleteFunc(items, func(item phrase) bool { return len(item) == 0 })
}

// at reports whether there is a word at i and it is in the list.
func (p phrase) at(i int, list wordList) bool { return i >= 0 && i < len(p) && p[i].in(list) }

func (p phrase) index(list wordList) int {
	return slices.IndexFunc(p, func(w word) bool { return w.in(list) })
}

func (p phrase) has(list wordList) bool { return p.index(list) >= 0 }

// before returns the words ahead of the first one that is in the list.
func (p phrase) before(list wordList) phrase {
	if i := p.index(list); i >= 0 {
		return p[:i]
	}
	return p
}

// head returns the words ahead of a clause that describes them. A "that" at the start only points.
func (p phrase) head() phrase {
	if p.at(0, `that`) {
		return p[:1+len(p[1:].before(relatives))]
	}
	return p.before(relatives)
}

// skip returns the words from the first one that is not in the list.
func (p phrase) skip(list wordList) phrase {
	for p.at(0, list) {
		p = p[1:]
	}
	return p
}

// cut removes a pattern from the front. The pattern's words are separated by
// spaces, and are as tables/phrases.txt describes.
func (p phrase) cut(pattern string) (rest phrase, ok bool) {
	if len(p) == 0 || !strings.Contains(pattern, p[0].text) {
		return p, false
	}
	rest = p
	for step := range strings.SplitSeq(pattern, " ") {
		choices, optional := strings.CutPrefix(step, "?")
		switch {
		case step[0] == '!':
			if rest.starts(wordList(step[1:])) {
				return p, false
			}
		case len(rest) > 0 && !rest[0].code && !rest[0].quoted && wordlist.Has(choices, rest[0].text, '|'):
			rest = rest[1:]
		case !optional:
			return p, false
		}
	}
	return rest, true
}

func (p phrase) opens(patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		_, ok := p.cut(pattern)
		return ok
	})
}

// find returns where the first of the patterns to occur starts, or -1.
func (p phrase) find(patterns ...string) int {
	for i := range p {
		if p[i:].opens(patterns...) {
			return i
		}
	}
	return -1
}

// split returns the words before and after the first of the patterns to occur past the start.
func (p phrase) split(patterns ...string) (before, after phrase) {
	for i := 1; i < len(p); i++ {
		for _, pattern := range patterns {
			if rest, ok := p[i:].cut(pattern); ok {
				return p[:i], rest
			}
		}
	}
	return p, nil
}

func (p phrase) contains(patterns ...string) bool { return p.find(patterns...) >= 0 }

func (p phrase) texts() []string {
	texts := make([]string, len(p))
	for i, w := range p {
		texts[i] = w.text
	}
	return texts
}

func (p phrase) filter(keep func(word) bool) phrase {
	var kept phrase
	for _, w := range p {
		if keep(w) {
			kept = append(kept, w)
		}
	}
	return kept
}

// stem removes an English ending, so that the forms of a word compare equal.
func stem(text string) string {
	for _, ending := range [...]string{"ing", "ies", "ied", "ed", "es", "s"} {
		if base, ok := strings.CutSuffix(text, ending); ok && len(base) >= 2 && !strings.HasSuffix(text, "ss") {
			text = base
			break
		}
	}
	text = strings.TrimRight(text, "ey")
	if n := len(text); n > 2 && text[n-1] == text[n-2] {
		return text[:n-1]
	}
	return text
}

// parts splits a name into its words, in lower case.
func parts(name string) []string { return wordlist.Parts(strings.ToLower(name)) }

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// isRelease reports whether text is a version, such as 1.4.2 or v2.0.
func isRelease(text string) bool {
	return strings.Contains(strings.Trim(text, "."), ".") && isNumber(strings.ReplaceAll(strings.TrimPrefix(text, "v"), ".", ""))
}

func singular(text string) string {
	switch {
	case strings.HasSuffix(text, "ies"):
		return strings.TrimSuffix(text, "ies") + "y"
	case strings.HasSuffix(text, "hes"), strings.HasSuffix(text, "sses"):
		return strings.TrimSuffix(text, "es")
	case strings.HasSuffix(text, "ss"):
		return text
	}
	return strings.TrimSuffix(text, "s")
}

func sameStem(a, b string) bool { return a == b || !isNumber(a) && stem(a) == stem(b) }

func containsStems(words, wanted []string) bool {
	for i := 0; i+len(wanted) <= len(words); i++ {
		if slices.EqualFunc(words[i:i+len(wanted)], wanted, sameStem) {
			return true
		}
	}
	return false
}
