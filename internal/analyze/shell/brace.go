package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// longestSequence bounds {1..n}; a longer one becomes one unknown number.
	longestSequence = 256
	mostWords       = 4096
)

// braces expands a{b,c} and {1..3} to the words that they stand for.
func (w *walker) braces(word *syntax.Word) [][]syntax.WordPart {
	split := &syntax.Word{Parts: word.Parts}
	if !syntax.SplitBraces(split) {
		return [][]syntax.WordPart{word.Parts}
	}
	return w.alternatives(split.Parts)
}

func (w *walker) alternatives(parts []syntax.WordPart) [][]syntax.WordPart {
	words := [][]syntax.WordPart{nil}
	if !w.enter() {
		return words
	}
	defer w.leave()
	for _, part := range parts {
		choices := [][]syntax.WordPart{{part}}
		if brace, ok := part.(*syntax.BraceExp); ok && brace.Sequence {
			choices = w.sequence(brace)
		} else if ok {
			choices = nil
			for _, element := range brace.Elems {
				if len(choices) <= mostWords {
					choices = append(choices, w.alternatives(element.Parts)...)
				}
			}
		}
		if len(words)*len(choices) > mostWords {
			w.Limit("expands braces to more than the limit of 4,096 words")
			return nil
		}
		var longer [][]syntax.WordPart
		for _, word := range words {
			for i, choice := range choices {
				if !w.Spend(sizeOf(word) + sizeOf(choice)) {
					return nil
				}
				start := word
				if i < len(choices)-1 { // the last choice may take the word itself
					start = slices.Clone(word)
				}
				longer = append(longer, joinParts(start, choice))
			}
		}
		words = longer
	}
	return words
}

// sizeOf returns about how many bytes a copy of the parts takes.
func sizeOf(parts []syntax.WordPart) int {
	size := 16 * len(parts)
	if len(parts) > 0 {
		if last, ok := parts[len(parts)-1].(*syntax.Lit); ok {
			size += len(last.Value)
		}
	}
	return size
}

// joinParts joins neighbouring literals, so that a tilde or a glob is seen whole.
func joinParts(word, more []syntax.WordPart) []syntax.WordPart {
	for _, part := range more {
		if next, ok := part.(*syntax.Lit); ok && len(word) > 0 {
			if last, ok := word[len(word)-1].(*syntax.Lit); ok {
				word[len(word)-1] = &syntax.Lit{Value: last.Value + next.Value}
				continue
			}
		}
		word = append(word, part)
	}
	return word
}

func (w *walker) sequence(brace *syntax.BraceExp) (choices [][]syntax.WordPart) {
	first, last := brace.Elems[0].Lit(), brace.Elems[1].Lit()
	from, fromErr := strconv.Atoi(first)
	to, toErr := strconv.Atoi(last)
	format := "%d"
	if fromErr != nil || toErr != nil {
		from, to, format = int(first[0]), int(last[0]), "%c"
	} else if len(first) > 1 && first[0] == '0' || len(last) > 1 && last[0] == '0' {
		format = "%0" + strconv.Itoa(max(len(first), len(last))) + "d"
	}
	step := 1
	if len(brace.Elems) > 2 {
		step, _ = strconv.Atoi(strings.TrimPrefix(brace.Elems[2].Lit(), "-")) // the parser has checked it
		step = max(step, 1)
	}
	count := max(to-from, from-to) / step
	if count < 0 || count >= longestSequence {
		return [][]syntax.WordPart{{&syntax.Lit{Value: w.number("{" + first + ".." + last + "}")}}}
	}
	if to < from {
		step = -step
	}
	for i := range count + 1 {
		choices = append(choices, []syntax.WordPart{&syntax.Lit{Value: fmt.Sprintf(format, from+i*step)}})
	}
	return choices
}
