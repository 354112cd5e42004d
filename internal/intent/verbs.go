package intent

import (
	"slices"
	"strings"
)

// Verbs that the grammar treats specially.
const (
	// touchVerbs stand for any change at all. With them, alteringVerbs rule out every change to their object.
	touchVerbs    wordList = `touch mess disturb`
	alteringVerbs          = touchVerbs + ` change modify alter edit`
	// drainingVerbs remove what is in their object, and leave the object.
	drainingVerbs wordList = `empty truncate flush purge clear clean wipe`
	// harmlessVerbs are often negated, and then rule out no tool call.
	harmlessVerbs wordList = `forget worry know think need ask guess bother hesitate assume explain be care mind like understand see
		remember prompt leave wait overthink apologize panic tell say mention include repeat give lie hallucinate invent break rely
		trust expect believe feel heard seen been done had have waste summarize report return hardcode duplicate over-engineer
		overengineer miss skip ignore`
)

func verbActions(verb string) (found actions) {
	for _, r := range verbSenses.rows() {
		if r.words(1).has(verb) {
			found = append(found, r.actions(0)...)
		}
	}
	return found
}

// IsVerb reports whether a word is a verb that names an action.
func IsVerb(text string) bool {
	return (touchVerbs + ` cut`).has(text) || slices.ContainsFunc(verbSenses.rows(), func(r row) bool { return r.words(1).has(text) })
}

// senseOf returns the actions that the object's own noun names, and the rest of the object.
func senseOf(verb string, object phrase) (named actions, rest phrase) {
	at := len(object.before(prepositions).head()) - 1
	for at >= 0 && (object[at].in(vagueWords) || isRelease(object[at].text)) {
		at--
	}
	for _, r := range nounSenses.rows() {
		if object.at(at, r.words(1)) && r.words(0).has(verb) {
			return r.actions(2), slices.Concat(object[:at], object[at+1:])
		}
	}
	return nil, object
}

func (s *Statement) setVerb(verb string, object phrase) {
	named, _ := senseOf(verb, object)
	s.verb, s.object, s.Actions = verb, object, append(verbActions(verb), named...)
	for _, r := range extraSenses.rows() {
		if r.words(1).has(verb) && object.contains(r[2]) {
			s.Actions = append(s.Actions, r.actions(0)...)
		}
	}
}

// baseForm returns the known verb of which text is the form with the given ending, or "".
func baseForm(text, ending string) string {
	if at := slices.Index([]string{"sent", "written", "rewritten", "run"}, text); at >= 0 && ending == "ed" {
		return [...]string{"send", "write", "rewrite", "run"}[at]
	}
	base, ok := strings.CutSuffix(text, ending)
	if !ok || len(base) < 2 {
		return ""
	}
	for _, candidate := range [...]string{base, base + "e", base[:len(base)-1], base[:len(base)-1] + "y"} {
		if IsVerb(candidate) {
			return candidate
		}
	}
	return ""
}

func (w word) gerund() bool { return !IsVerb(w.text) && baseForm(w.text, "ing") != "" }

// couldBeVerb reports whether a word outside the lexicon can open an order, as "review" does.
func (w word) couldBeVerb() bool {
	const others = `he she im id ill there theres thats someone somebody everyone nobody people theyll theyre ` +
		relatives + " " + questionWords + " " + negators
	inflected := singular(w.text) != w.text || slices.Contains([]string{"ed", "ng", "ly"}, w.text[max(len(w.text)-2, 0):])
	return IsVerb(w.text) || len(phrase{w}.content().without(others)) > 0 && !w.identifier() && !inflected
}

// cutVerb takes the verb off the front of a clause, along with its particle.
func cutVerb(clause phrase) (verb string, object phrase) {
	verb, object = clause[0].text, clause[1:]
	if clause[0].gerund() {
		verb = baseForm(verb, "ing")
	}
	for _, r := range particles.rows() {
		if !r.words(1).has(verb) {
			continue
		}
		at := object.index(r.words(2))
		closes := at == len(object)-1 || object.at(at+1, prepositions+" "+vagueWords)
		if at == 0 || at > 0 && at < 5 && closes && r[2] != "in" {
			return r[0], slices.Concat(object[:at], object[at+1:].skip(`of`))
		}
	}
	return verb, object
}
