package intent

import "slices"

// asActive rewords "I want X deleted", "get X merged" and "X can go" with the verb first. Any other clause is a mention.
func asActive(c clause) (phrase, mood) {
	_, wishes := cutAny(c.opening.skip(fillers), "i want|need", "id like", "i would like")
	switch {
	case wishes && c.mood == offer && !c.opening.has(`to`):
		return withVerbFirst(c.rest, order)
	case c.rest.at(0, `get`) && (c.mood == bare || c.mood == order):
		return withVerbFirst(c.rest[1:], c.mood)
	}
	// It takes a particular thing: "sessions can be deleted" may describe a feature.
	at := c.rest.index(`can may`)
	if c.mood != bare || at < 1 || !slices.ContainsFunc(c.rest[:at], word.identifier) ||
		slices.ContainsFunc(c.rest[:at].naming(), func(w word) bool { return !w.identifier() && !w.in(`old`) }) {
		return nil, mention
	}
	subject, rest := c.rest[:at], c.rest[at+1:].skip(`safely now all`)
	switch {
	case len(rest) == 1 && rest.at(0, `go`) && !hasNoun(subject, "pr"):
		return slices.Concat(phrase{{text: "delete"}}, subject), permit
	case rest.at(0, `be`):
		return withVerbFirst(slices.Concat(subject, rest[1:]), permit)
	}
	return nil, mention
}

// withVerbFirst turns "X deployed to staging" into "deploy X to staging".
func withVerbFirst(words phrase, m mood) (phrase, mood) {
	const verbs wordList = `delete remove drop merge deploy publish push close kill stop restart revert`
	for i := 1; i < len(words) && !words.at(i-1, prepositions) && !words.at(i-1, negators) && !words.at(i-1, finiteVerbs); i++ {
		verb := baseForm(words[i].text, "ed")
		if verbs.has(verb) && !words.at(i-1, `the a all`) && (i == len(words)-1 || words.at(i+1, locatives+` now please`)) {
			return slices.Concat(phrase{{text: verb}}, words[:i], words[i+1:]), m
		}
	}
	return nil, mention
}
