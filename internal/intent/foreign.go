package intent

import (
	"slices"
	"strings"
	"unicode"
)

// markers are the glosses of tables/foreign.txt that give a clause its mood.
const markers wordList = `dont not without neednt ill please only if until talk do and`

// isForeign reports whether a sentence is in one of the languages of the tables.
func isForeign(words phrase) bool {
	const english wordList = `the to and of is it that this you i we for with not dont never please can be are my your
		what why how should will have on at or but if from all any lets when just only`
	native, foreign := 0, 0
	for i, w := range words {
		switch {
		case w.code || w.quoted:
		case w.unspaced() && !words[:i].has(english):
			return true
		case w.in(english), i == 0 && IsVerb(w.text):
			native++
		case w.in(foreignMarkers.rows()[0].words(0)), strings.ContainsFunc(w.text, isAccented):
			foreign++
		case native == 0 && !IsVerb(w.text) && IsVerb(translate(w.text)):
			foreign++
		}
	}
	return foreign > native && (foreign > 1 || len(words) < 8)
}

func isAccented(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }

func (w word) unspaced() bool { return !w.quoted && strings.ContainsFunc(w.text, unspaced) }

// translate returns the English for a word, or "".
func translate(text string) string {
	verb, elided := strings.CutPrefix(text, "n") // "n'ajoute"
	for _, r := range spacedWords.rows() {
		if r.words(1).has(text) || elided && r.words(1).has(verb) && IsVerb(r[0]) {
			return r[0]
		}
	}
	return ""
}

// parseForeign reads the plain orders and prohibitions of a sentence.
func parseForeign(s *sentence) (statements []Statement) {
	read, conditional := readSpaced, false
	if s.words.any(word.unspaced) {
		read = readUnspaced
	}
	for start, end := 0, 1; end <= len(s.words); end++ {
		// "Si," is a yes, and "se" after "no", "ya" or "que" is a Spanish pronoun.
		last := s.words[end-1]
		conditional = conditional || last.in(`si se`) && last.pause == 0 && !s.words.at(end-2, `no ya que`)
		if end < len(s.words) && last.pause == 0 && !wordList(`and without`).has(translate(s.words[end].text)) {
			continue
		}
		words, verbs, m := read(s.words[start:end], s.question)
		for _, verb := range verbs {
			said := Statement{Quote: s.text, question: s.question, start: start, mood: m, only: words.has(`only until`)}
			said.setVerb(verb, words.without(markers))
			statements = append(statements, said)
		}
		start, conditional = end, conditional || words.has(`if until`)
	}
	for i := 0; conditional && i < len(statements); i++ {
		statements[i].Condition = Unverifiable
	}
	return slices.DeleteFunc(statements, func(s Statement) bool { return s.mood == mention })
}

// readSpaced returns a clause in English, its verb apart from the other words.
func readSpaced(clause phrase, question bool) (words phrase, verbs []string, m mood) {
	at, unknown, unclear := -1, false, false
	for i, w := range clause {
		english := translate(w.text)
		borrowed := at < 0 && IsVerb(singular(w.text)) && (words.has(`do`) || i+1 < len(clause) && translate(clause[i+1].text) == "do")
		switch {
		case w.code || w.quoted, english == "" && !borrowed:
			// A word ahead of a name may mean "except", or "a line of".
			isName := w.identifier() || w.quoted || w.stage()
			unclear, unknown = unclear || unknown && isName, unknown || !isName && len(phrase{w}.naming().without(remoteNouns)) > 0
			words = append(words, w)
		case english == "":
			at, verbs = len(words), []string{singular(w.text)}
		case at < 0 && english != "do" && IsVerb(english):
			at, verbs = len(words), []string{english}
		case english != "-":
			words = append(words, phraseOf(english)...)
		}
	}
	switch opening := words.skip(`and`); {
	case opening.starts(`leave`) && words.has(`alone`):
		return words.filter(word.identifier), []string{"touch"}, forbid
	case at < 0 && opening.starts(`dont not without`) && words.has(`dependencies`):
		return phraseOf("dependencies"), []string{"add"}, forbid
	case at < 0:
		return words, nil, mention
	}
	// German and Dutch also give orders with an infinitive at the end.
	before, closes := words[:at].without(markers+` git anything it`), at == len(words) && strings.HasSuffix(clause[len(clause)-1].text, "n")
	switch negated := words[:at].has(`not without`) || words.has(`dont`); {
	case negated && !question && (len(before) == 0 || closes):
		m = forbid
	case negated:
	case words[:at].has(`ill`), question && !words.has(`please`):
		m = offer
	case !unclear && (len(before) == 0 || closes && !unknown):
		m = order
	}
	if alteringVerbs.has(verbs[0]) {
		words = words.without(`in`) // "ne touche pas à src/"
	}
	return words, verbs, m
}

// readUnspaced is readSpaced for Chinese, Japanese and Korean. What it cannot translate stays among the words.
func readUnspaced(clause phrase, question bool) (words phrase, verbs []string, m mood) {
	native := strings.Join(clause.filter(word.unspaced).texts(), "")
	text := native
	for _, r := range unspacedWords.rows() {
		for known := range strings.FieldsSeq(r[1]) {
			if strings.Contains(text, known) {
				text = strings.ReplaceAll(text, known, " "+r[0]+" ")
			}
		}
	}
	const borrowed = `push commit merge deploy publish rebase`
	for i, w := range slices.Concat(clause, phraseOf(text)) {
		switch {
		case i < len(clause) && w.unspaced(), w.text == "-":
		case w.in(borrowed), i >= len(clause) && IsVerb(w.text):
			verbs = append(verbs, w.text)
		default:
			words = append(words, w)
		}
	}
	isChinese := !strings.ContainsFunc(native, func(r rune) bool { return !unicode.Is(unicode.Han, r) })
	isRequest := slices.ContainsFunc(strings.Fields(requestEndings.rows()[0][0]), func(ending string) bool { return strings.HasSuffix(native, ending) })
	switch {
	case words.has(`neednt`):
		m = waive
	case words.has(`dont`) && !question:
		m = forbid
	case words.has(`ill`) || question:
		m = offer
	case !words.has(`talk`) && (isChinese || isRequest):
		m = order
	}
	return words, verbs, m
}
