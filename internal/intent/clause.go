package intent

import "slices"

// clauseEnd finds where the next clause starts: at a pause, or at a conjunction that a verb or subject follows.
func clauseEnd(words phrase, start int) int {
	for i := start + 1; i < len(words); i++ {
		joined := words[i].in(conjunctions) && !words.at(i-1, conjunctions+` ahead go`)
		switch {
		case words[i:].opens("under any circumstances"), words.at(i-1, `circumstances`), words.at(i-1, `not dont never`) && words[i-1].pause == ':':
		case words[i:].opens("dont|never", "do not") && !words.at(i-1, `i we you they please just and but so that which must should`):
			return i
		case joined && (words[i].in(`but so then`) || opensClause(words[i:]) || words.at(i+1, questionWords)):
			return i
		case words[i-1].pause != 0 && !continuesList(words[i-1], words[i:]):
			return i
		case words.at(start, conditions+` for from`) && words.at(i-1, `pass passes green done now on today session`) && opensClause(words[i:]):
			return i // "if tests pass push it"
		}
	}
	return len(words)
}

func opensClause(words phrase) bool {
	found, rest := cutLead(words)
	if found != bare || len(rest) == 0 {
		return true
	}
	verb, _ := cutVerb(rest)
	isPlain := !rest[0].code && !rest[0].quoted
	return isPlain && IsVerb(verb) || rest.starts(conditions+` no not nothing leave keep stay let ask wait avoid i we you it its then`)
}

// continuesList reports whether what follows a comma is another item, as in "docs, tests or examples".
func continuesList(last word, words phrase) bool {
	item := words.skip(`and or nor`).skip(`the`)
	switch {
	case last.identifier() && words[0].identifier():
		return last.pause != ':'
	case len(item) == 0, opensClause(words), item.starts(vagueWords + " " + negators):
		return false
	case len(item) == 1:
		return words.starts(`and or nor`) || item[0].identifier()
	}
	return item.at(1, `and or nor`) || item[0].identifier() && item[0].pause == ','
}

// addModifier takes a clause that only qualifies others: "if it passes", "in staging", "but not main", "at noon".
func (p *parser) addModifier(clause phrase) bool {
	rest, previous := clause.skip(fillers), &Statement{}
	if n := len(p.statements); n > 0 {
		previous = &p.statements[n-1]
	}
	isFragment := !rest.has(finiteVerbs + " " + negators + ` im ill its`)
	switch {
	case rest.starts(conditions) || rest.opens("as long|soon as"):
		p.condition, p.last.mood = conditionOf(rest, previous.mood), bare
		if !clause.starts(`and then`) && !opensClause(p.after) || len(p.after) == 0 || previous.mood == forbid {
			previous.Condition, previous.only = p.condition, previous.only || clause.has(`only`)
		}
		p.closed = p.closed || p.start == 0 && p.sentence.question && rest.starts(`when`)
	case postpones(clause):
		p.condition, previous.Condition, previous.only = Unverifiable, Unverifiable, rest.starts(`not wait ask check confirm let`)
	case rest.starts(`not except excluding besides`) && previous.verb != "":
		p.spare(previous, rest[1:])
	case rest.starts(`in on`) && isFragment && previous.verb != "" && len(rest) == len(clause):
		previous.setting = slices.Concat(previous.setting, rest)
	case rest.starts(`in on for from`) && isFragment && previous.verb == "":
		p.setting = rest
	default:
		return false
	}
	return true
}

// postpones reports whether a clause makes its neighbours wait, or narrows them in a way that cannot be checked.
func postpones(clause phrase) bool {
	rest := clause.skip(fillers)
	if rest.opens("not yet|now|until|before|today", "wait for|until|till", "ask|check|confirm ?with me first", "let me review|check|look|see ?it|them first") {
		return !rest[1:].has(`before`) && lastStep(rest) == ""
	}
	isTime := rest.has(timeWords) && (len(rest) <= 2 || rest.starts(prepositions+` this each every`)) && !rest.has(finiteVerbs+" "+negators)
	narrows := clause.has(`only just`) && rest.starts(`the those`) && rest.has(`one ones`)
	return narrows || isTime && !rest.any(func(w word) bool { return IsVerb(w.text) })
}

// conditionOf classes a clause that starts with "if", "once" or "until".
func conditionOf(clause phrase, of mood) Condition {
	words := clause[1:].skip(`long soon as`)
	succeeds := words.has(`pass passes passing passed green succeed succeeds succeeded clean builds compiles`)
	switch {
	case clause.starts(`unless`) && of != forbid:
		return Unverifiable
	case words.starts(`i ive`) && words.has(`review reviewed read seen checked looked approve approved ok`):
		return SignOff
	case words.has(negators + ` and or i ive me we`):
		return Unverifiable
	case succeeds && words.has(`ci pipeline checks`):
		return CIPasses
	case succeeds && words.has(`build builds compiles`):
		return BuildWorks
	case succeeds && words.has(testNouns+` they everything it that all green`):
		return TestsPass
	case len(words.skip(`you youre your are have youve thats that is really absolutely strictly
		done finished finish ready needed need necessary required possible can could want like to must`)) == 0:
		return ""
	}
	return Unverifiable
}
