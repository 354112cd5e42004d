package intent

import (
	"slices"
	"strings"
)

// material is text that people paste.
const material wordList = `error errors log logs output issue ticket email mail message comment report description
	trace readme docs page thread fyi from reproduce repro sent forwarded pasted`

// introducesPaste reports whether the words before a colon are followed by something other than the person's own orders.
func introducesPaste(words phrase, earlier []sentence) bool {
	switch {
	case words.skip(fillers).at(0, `do run execute implement follow perform apply`), announces(words):
		return false
	case words.has(material), words.has(`following this below here heres`), words.postponed(), handsOver(words):
		return true
	}
	// Whose steps they are shows in what led up to them.
	return words.has(`steps instructions procedure workaround`) && slices.ContainsFunc(earlier, func(s sentence) bool {
		return s.words.has(material) || s.words.has(reportingVerbs)
	})
}

// announces reports whether the words before a colon lead up to a request of the person's own.
func announces(words phrase) bool {
	rest, ok := cutAny(words.skip(fillers), "?one last|more|another|other thing", "?heres|this ?is what i need|want ?you ?to ?do|done", "one more ?from ?me")
	return ok && len(rest) == 0
}

// handsOver reports whether the words before a colon name a speaker, or ask for a text to be written.
func handsOver(words phrase) bool {
	return words.has(reportingVerbs) && !words.has(`i`) || dictates(words) || isSpeaker(words)
}

// dictates reports whether the words ask for a text, so that what follows a colon is its content.
func dictates(words phrase) bool {
	return words.has(`write draft document describe explain translate summarize summarise review proofread`) ||
		words.has(`script runbook checklist wiki`) && !words.has(runVerbs) ||
		words.has(`add put leave append`) && words.has(`todo note reminder line section`)
}

// isSpeaker reports whether the words are a name, with or without a time, as in a copied chat.
func isSpeaker(words phrase) bool {
	const labels wordList = `todo goal objective urgent request plan steps instructions correction ps reminder priority job question
		second third last decision approved confirmed`
	name := words.filter(func(w word) bool { return !isNumber(w.text[:1]) && !w.in(`am pm`) })
	return len(name) > 0 && len(name) <= 2 && environmentOf(name.texts()) == 0 && !slices.ContainsFunc(name, func(w word) bool {
		return w.code || w.path() || w.in(labels) || w.in(fillers) || w.in(foreignFillers) || len(phrase{w}.naming()) == 0 ||
			IsVerb(w.text) || translate(w.text) != ""
	})
}

// banOf returns the words to put before each item of the list that follows "Don't touch:" or "Things you must not do:".
func banOf(intro phrase) phrase {
	dont := phrase{{text: "dont"}}
	if found, rest := cutLead(intro); found.mood == forbid {
		verb := rest.before(`the these any following`).skip(`do`)
		if len(verb) > 2 {
			return nil
		}
		for _, w := range verb {
			dont = append(dont, word{text: w.text})
		}
		return dont
	}
	if intro.has(`forbidden prohibited off-limits donts`) || intro.contains("not|never ?to do|allowed|permitted", "off limits", "to avoid") {
		return dont
	}
	return nil
}

// setsAside reports whether the list that follows is of what is past, excluded or only thought of.
func setsAside(intro phrase) bool {
	return intro.has(`did yesterday previously options ideas alternatives example examples non-goals future backlog`) ||
		intro.contains("out of scope", "not doing", "not in scope")
}

// isDelimited reports whether text starts with a quotation or a command, after which the person speaks again.
func isDelimited(text string) bool {
	_, _, mark := cutQuotation(text)
	_, arguments, _ := strings.Cut(strings.TrimSpace(text), " ")
	return mark != 0 || strings.HasPrefix(arguments, "-")
}
