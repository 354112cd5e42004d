package intent

import (
	"strings"
	"unicode"
)

// language is how a sentence can be read.
type language uint8

const (
	// english is also what any language with no lexicon here is read as.
	english language = iota
	spacedForeign
	unspacedForeign
)

func languageOf(words phrase) language {
	const englishMarkers wordList = `the to and of is it that this you i we for with not dont never please can be are my your
		what why how should will have on at or but if from all any lets when just only`
	native, foreign := 0, 0
	for i, w := range words {
		switch {
		case w.code || w.quoted:
		case strings.ContainsFunc(w.text, unspaced):
			if !words[:i].has(englishMarkers) {
				return unspacedForeign
			}
		case englishMarkers.has(w.text):
			native++
		case w.in(foreignMarkers + " " + foreignCue), strings.ContainsFunc(w.text, isAccented),
			native == 0 && translate(w.text) != "" && !IsVerb(w.text):
			foreign++
		case i == 0 && IsVerb(w.text):
			native++
		}
	}
	if foreign > native && (foreign > 1 || len(words) < 8) {
		return spacedForeign
	}
	return english
}

func isAccented(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }

func translate(verb string) string {
	for i := range spacedVerbs {
		if spacedVerbs[i].words.has(verb) {
			return spacedVerbs[i].english
		}
	}
	return ""
}

// parseForeign reads the plain orders and prohibitions of a sentence.
func parseForeign(s *sentence, written language) (statements []Statement) {
	conditional := s.words.has(foreignConditions) || unspacedConditions.within(s.text)
	for i, w := range s.words {
		// "Si," is a yes, and "se" after "no", "ya" or "que" is a Spanish pronoun.
		conditional = conditional || w.in(`si se`) && w.pause == 0 && !s.words.at(i-1, `no ya que`)
	}
	for start := 0; start < len(s.words); {
		end := start + 1
		for end < len(s.words) && s.words[end-1].pause == 0 && !s.words[end].in(foreignConjunctions) {
			end++
		}
		clause := s.words[start:end].skip(foreignConjunctions)
		var found []Statement
		if written == unspacedForeign {
			found = readUnspaced(clause, s.question)
		} else {
			found = readSpaced(clause, s.question)
		}
		for _, statement := range found {
			statement.Quote, statement.question, statement.start = s.text, s.question, start
			statement.setVerb(statement.verb, statement.object)
			if conditional {
				statement.Condition = Unverifiable
			}
			statements = append(statements, statement)
		}
		start = end
	}
	return statements
}

func readSpaced(clause phrase, question bool) []Statement {
	if clause.at(0, foreignCue) && clause.has(foreignAlone) {
		return []Statement{{mood: forbid, verb: "touch", object: clause.filter(word.identifier)}}
	}
	if clause.at(0, leadingNegators+" "+roamingNegators) && clause.at(1, dependencyNouns) {
		return []Statement{{mood: forbid, verb: "add", object: phraseOf("dependencies")}}
	}
	at, verb := findSpacedVerb(clause)
	if at < 0 {
		return nil
	}
	before := clause[:at]
	const openers = foreignFillers + " " + foreignRequests + " " + foreignLightVerbs + " " + leadingNegators + " " + roamingNegators
	opens := len(before.without(openers+" "+vagueWords+` git`)) == 0
	// German and Dutch also give orders with an infinitive at the end.
	closes := at == len(clause)-1 && strings.HasSuffix(clause[at].text, "n") && !clause.has(foreignSubjects) && len(clause) <= 7

	s := Statement{verb: verb}
	switch negated := before.has(leadingNegators) || clause.has(roamingNegators); {
	case negated && (opens || closes) && !question:
		s.mood = forbid
	case negated:
		return nil
	case (opens || closes) && (!question || before.has(foreignRequests)):
		s.mood = order
	case question || before.has(foreignOffers):
		s.mood = offer
	default:
		return nil
	}
	object := clause[at+1:]
	if closes {
		object = before
	}
	if object.at(0, `a`) && len(object) > 1 && len(sortsOf(object[1].text)) > 0 {
		object = object[1:] // the Portuguese article
	}
	for _, w := range object.before(`sin sem sans ohne senza без`) {
		switch {
		case w.in(foreignLocatives):
			w.text = "in"
		case w.in(`con com avec mit`):
			w.text = "with"
		}
		if !w.in(roamingNegators) && !w.in(`an aus nuevas novas nouvelles neuen nuove новые`) {
			s.object = append(s.object, w)
		}
	}
	if verb == "touch" || verb == "change" {
		s.object = s.object.skip(`in`)
	}
	return []Statement{s}
}

// findSpacedVerb finds a verb of the lexicon, or an English one borrowed as in "haz push".
func findSpacedVerb(clause phrase) (at int, verb string) {
	for i, w := range clause {
		if w.code || w.quoted {
			continue
		}
		if verb = translate(strings.TrimPrefix(w.text, "n")); verb == "" {
			verb = translate(w.text)
		}
		if verb != "" {
			return i, verb
		}
		if borrowed := singular(w.text); IsVerb(borrowed) && (clause[:i].has(foreignLightVerbs) || clause.at(i+1, foreignLightVerbs)) {
			return i, borrowed
		}
	}
	return -1, ""
}

func readUnspaced(clause phrase, question bool) []Statement {
	var native strings.Builder
	var found []string
	var object phrase
	for _, w := range clause {
		switch {
		case strings.ContainsFunc(w.text, unspaced) && !w.quoted:
			native.WriteString(w.text)
		case w.in(`push commit merge deploy publish rebase`):
			found = append(found, w.text)
		default:
			object = append(object, w)
		}
	}
	text := native.String()
	rest, verbs := extract(text, unspacedVerbs[:])
	rest, things := extract(rest, unspacedNouns[:])
	for _, thing := range things {
		object = append(object, word{text: thing})
	}
	for _, list := range [...]wordList{unspacedProhibitions, unspacedParticles} {
		for particle := range strings.FieldsSeq(string(list)) {
			rest = strings.ReplaceAll(rest, particle, "")
		}
	}
	if rest != "" {
		object = append(object, word{text: rest}) // it names something, though we cannot tell what
	}

	m := unspacedMood(text, question)
	if m == mention {
		return nil
	}
	var statements []Statement
	for _, verb := range append(found, verbs...) {
		statements = append(statements, Statement{mood: m, verb: verb, object: object})
	}
	return statements
}

func unspacedMood(text string, question bool) mood {
	switch {
	case unspacedWaivers.within(text):
		return waive
	case unspacedProhibitions.within(text) && !question:
		return forbid
	case question || unspacedOffers.within(text):
		return offer
	case unspacedTalk.within(text):
		return mention
	case !strings.ContainsFunc(text, func(r rune) bool { return !unicode.Is(unicode.Han, r) }):
		return order
	}
	for ending := range strings.FieldsSeq(string(requestEndings)) {
		if strings.HasSuffix(text, ending) {
			return order
		}
	}
	return mention
}

// extract removes the words of a lexicon from text, and returns their English.
func extract(text string, lexicon []translation) (rest string, found []string) {
	for _, entry := range lexicon {
		before := len(text)
		for native := range strings.FieldsSeq(string(entry.words)) {
			text = strings.ReplaceAll(text, native, "")
		}
		if len(text) < before {
			found = append(found, entry.english)
		}
	}
	return text, found
}
