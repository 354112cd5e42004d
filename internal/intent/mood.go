package intent

import "strings"

// moodOf decides what a clause does with its verb, given what surrounds it.
func (p *parser) moodOf(c clause, s *Statement, isCommand bool) mood {
	question := p.sentence.question
	switch {
	case p.closed && (!c.asks || c.mood != forbid && c.before.has(reportingVerbs)):
		return mention
	case c.mood == forbid && question && c.opening.has(`you we`) && !c.opening.has(`can could would will`):
		return mention // "don't you think …?"
	case c.mood == forbid && describesBehaviour(c):
		return mention
	case c.mood == permit && question:
		return offer
	case c.mood != bare && question && !c.asks:
		return mention
	case c.mood != bare:
		return c.mood
	}

	first := c.rest[0]
	gerund := baseForm(first.text, "ing") != "" && !IsVerb(first.text)
	if first.quoted || !isCommand && !IsVerb(s.verb) && !couldBeVerb(first) || gerund && p.last != forbid || isSubject(s.verb, s.object) {
		return mention
	}
	if inherited := p.inherited(c, s); inherited != bare {
		return inherited
	}
	if question {
		return offer
	}
	return order
}

// describesBehaviour reports whether a "never" goes on with a description, as in "it returns early and never calls the hook".
func describesBehaviour(c clause) bool {
	verb := c.rest[0]
	thirdPerson := singular(verb.text) != verb.text && (IsVerb(singular(verb.text)) || c.rest.at(1, `the a an it them its`))
	return c.opening.at(len(c.opening)-1, `never`) && c.opening.has(`and but so`) && c.before.has(finiteVerbs) &&
		!IsVerb(verb.text) && (thirdPerson || verb.pastTense() && c.rest.at(1, `the a an it them its`) && !verb.in(`embed proceed exceed shred`))
}

// inherited is the mood that the clause before hands on, as in "don't commit or push", or else bare.
func (p *parser) inherited(c clause, s *Statement) mood {
	if p.last == bare || len(c.before) == 0 {
		return bare
	}
	pause := c.before[len(c.before)-1].pause
	joined := c.opening.has(`and or nor then &`) && !c.opening.has(`but so just instead please`)
	listed := len(c.opening) == 0 && pause == ',' && (c.after.at(0, `and or nor`) || len(s.object) == 0 || len(c.after) > 0 && len(p.lastObject) == 0)
	switch {
	case p.last == order && (joined || listed) && describesWork(p.lastObject), p.last == mention && pause == ':' && !announces(c.before):
		return mention
	case p.last == forbid && c.opening.has(`then`):
		return bare
	case joined || listed && (p.last != mention || !c.before.has(finiteVerbs)):
		return p.last
	}
	return bare
}

// closes reports whether what follows a clause is a question, a supposition or someone else's words.
func closes(c clause, s *Statement) bool {
	if s.mood != mention && len(s.Actions) > 0 {
		return false
	}
	return c.rest.has(reportingVerbs) && !c.rest.has(`i`) || c.rest.at(0, `imagine suppose pretend hypothetically`) ||
		len(c.before) == 0 && c.rest.at(0, questionWords)
}

// isSubject reports whether a verb of its own follows, as in "deploy to staging failed".
func isSubject(verb string, rest phrase) bool {
	rest = rest.before(relatives).before(`as saying whatever whichever`)
	for i := range rest {
		if i > 0 && rest.at(i, `the my our`) && !rest.at(i-1, prepositions) && !rest.at(i-1, universals) && !rest.at(i-1, `and`) {
			return false // a clause within the object: "the files the build has left"
		}
		if rest.at(i, finiteVerbs) && !rest.at(i-1, `the all any my our`) { // "the failed jobs"
			return verb != "tell" && verb != "notify"
		}
	}
	return !IsVerb(verb) && len(rest) > 0 && strings.HasSuffix(rest[0].text, "ed") && rest.at(1, `a an the it me us`)
}

// couldBeVerb reports whether a word outside the lexicon can open an order, as "review" does.
func couldBeVerb(w word) bool {
	if IsVerb(w.text) {
		return true
	}
	const subjects wordList = `he she im id ill there theres thats someone somebody everyone nobody people theyll theyre`
	for _, class := range [...]wordList{subjects, vagueWords, singularPronouns, pluralPronouns, relatives, questionWords, prepositions, universals, negators} {
		if w.in(class) {
			return false
		}
	}
	inflected := strings.HasSuffix(w.text, "s") && !strings.HasSuffix(w.text, "ss") || strings.HasSuffix(w.text, "ed") ||
		strings.HasSuffix(w.text, "ing") || strings.HasSuffix(w.text, "ly")
	return !w.identifier() && !inflected
}

// describesWork reports whether an object goes on to say what some script or text is to do.
func describesWork(object phrase) bool {
	for i := range object {
		if object.at(i, `how which where`) || i > 0 && object.at(i, `that`) && i+1 < len(object) &&
			(strings.HasSuffix(object[i+1].text, "s") || object.at(i+1, `will would can should`)) ||
			object.at(i, `to`) && i+1 < len(object) && IsVerb(object[i+1].text) && !hasNoun(object[:i], "pr") {
			return true
		}
	}
	return false
}
