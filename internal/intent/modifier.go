package intent

import (
	"slices"

	"github.com/autogate/autogate/effect"
)

// addModifier takes a clause that only qualifies others: "if it passes", "in staging", "but not main".
func (p *parser) addModifier(rest, opening phrase, first bool) bool {
	previous := len(p.statements) - 1
	switch {
	case rest.at(0, conditions) || rest.find("as long|soon as") == 0:
		if first && p.sentence.question && rest.at(0, `when`) {
			return false
		}
		words, then := splitCondition(rest[1:].skip(`long soon as`))
		condition := conditionOf(words)
		if rest.at(0, `unless`) && (previous < 0 || p.statements[previous].mood != forbid) {
			condition = Unverifiable
		}
		if previous >= 0 && len(then) == 0 && !opening.has(`and then`) {
			p.statements[previous].Condition = condition
			p.statements[previous].only = p.statements[previous].only || opening.has(`only`)
		}
		p.condition, p.last = condition, bare
		if len(then) > 0 {
			p.addClause(then, nil, nil)
		}
	case previous >= 0 && (rest.at(0, exceptions) || rest.at(0, `not`)) && !rest.at(1, `yet now until before ready`):
		p.statements[previous].spared = slices.Concat(p.statements[previous].spared, rest[1:])
		if verb := limitVerb(rest[len(rest)-1]); len(rest) == 2 && verb != "" && p.statements[previous].mood != forbid {
			p.ruleOut(verb, nil)
		} else if p.statements[previous].grants() && p.statements[previous].means(effect.ActEdit) && namesPlace(rest[1:]) {
			p.ruleOut("touch", rest[1:])
		} else if p.statements[previous].verb == "use" && len(rest) == 2 && rest.at(1, tools) {
			p.ruleOut("use", rest[1:])
		}
	case postpones(rest) && !rest.contains("to push|commit|merge|deploy|publish"):
		p.condition = Unverifiable
		if previous >= 0 {
			p.statements[previous].Condition, p.statements[previous].only = Unverifiable, true
		}
	case rest.at(0, `in on`) && previous >= 0 && len(opening) == 0 && !rest.has(finiteVerbs) && !rest.has(negators):
		p.statements[previous].setting = slices.Concat(p.statements[previous].setting, rest)
	case rest.at(0, `in on for from`) && previous < 0 && !rest.has(finiteVerbs):
		// With no comma, the next clause follows directly: "for now don't push".
		for i := 2; i < len(rest); i++ {
			if found, _ := cutLead(rest[i:]); found.mood != bare || rest.at(i-1, `now on today`) {
				p.setting = rest[:i]
				p.addClause(rest[i:], nil, nil)
				return true
			}
		}
		p.setting = rest
	default:
		return false
	}
	return true
}

// postpones reports whether a clause is "not yet", "ask me first" or the like.
func postpones(clause phrase) bool {
	_, ok := cutAny(clause, "not yet|now|until|before|today", "wait for|until|till", "ask|check|confirm ?with me first", "let me review|check|look|see ?it|them first")
	return ok && !clause[1:].has(`before`) || len(clause) <= 2 && clause.has(laterWords)
}

// splitCondition parts "tests pass push it" into the condition and the order that follows with no comma.
func splitCondition(words phrase) (condition, then phrase) {
	for i := 1; i < len(words); i++ {
		if words.at(i-1, `pass passes green done finished succeeds ready`) && opensClause(words[i:]) {
			return words[:i], words[i:]
		}
	}
	return words, nil
}

// cutTail moves a clause's reason, condition and exceptions out of its words.
func (p *parser) cutTail(s *Statement, words phrase) phrase {
	if len(words) == 0 || words.at(0, `ask check confirm wait get`) || s.mood == offer && words.at(0, `review look see read approve`) {
		return words // "ask before pushing" is read whole
	}
	if i := words.index(reasons); i > 0 {
		words = words[:i]
	}
	// "When I log in" says when the new thing runs, not when to make it.
	if i := words.find("if|once|when|whenever|after|until|till|til|unless|provided|assuming", "as long|soon as", "pending review|approval|sign-off", "subject to", "in case", "as a last resort"); i > 0 && !words.contains("when i log in") {
		s.Condition = conditionOf(words[i+1:].skip(`long soon as`))
		s.only = s.only || words.at(i-1, `only`)
		switch {
		case s.mood == forbid && s.Condition == "":
			s.mood = waive // "unless you have to" leaves it to the agent
		case s.mood != forbid && words.at(i, `unless`):
			s.Condition = Unverifiable
		}
		words = words[:i]
	}
	if i := words.find("except|excluding|besides", "other than", "apart from", "outside|beyond"); i > 0 {
		s.spared, words = words[i+1:], words[:i]
		if at := s.spared.index(`is are`); at > 0 && words.at(0, `everything anything`) {
			s.spared, words = s.spared[:at], slices.Concat(words, s.spared[at:]) // "everything outside src/ is frozen"
		}
		if (s.mood == order || s.mood == bare || s.mood == permit) && (editVerbs.has(words[0].text) || words.at(0, touchVerbs)) && !p.sentence.question && (slices.ContainsFunc(s.spared, word.path) || namesPlace(s.spared)) {
			p.ruleOut("touch", s.spared.skip(`than from for of`))
		}
	}
	if i := words.find("instead of", "rather than"); i > 0 && words.at(0, `use`) && words.at(i+2, tools) && s.mood != forbid && !p.sentence.question {
		p.ruleOut("use", words[i+2:i+3])
		words = words[:i]
	}
	needsLeave := words.has(`with`) && words.at(len(words)-1, `approval sign-off permission blessing`) && !words.has(`my`)
	if (words.postponed() || needsLeave) && s.mood != forbid {
		s.Condition = Unverifiable
	}
	if i := words.index(`without`); i >= 0 && !words.at(i+1, `checking`) {
		verb, object, ok := negatedNoun(words[i+1:].skip(`any`))
		imperative := s.mood == bare && (i == 0 || couldBeVerb(words[0]) && !words[:i].has(finiteVerbs)) && !p.sentence.question && !p.closed
		if named := words[:i].filter(func(w word) bool { return isPlace(phrase{w}) }); object.has(`it them`) && len(named) > 0 {
			object = named // "make the tests pass without changing them"
		}
		if ok && (s.mood == order || imperative) {
			p.ruleOut(verb, object)
		}
		if ok {
			words = words[:i]
		}
	}
	return words
}

// conditionOf classes the words after "if", "once" or "until".
func conditionOf(words phrase) Condition {
	succeeds := words.has(`pass passes passing passed green succeed succeeds succeeded clean builds compiles`)
	switch {
	case words.at(0, `i ive`) && words.has(`review reviewed read seen checked looked approve approved ok`):
		return SignOff
	case words.has(negators) || words.has(`and or i ive me we`):
		return Unverifiable
	case succeeds && words.has(`ci pipeline checks`):
		return CIPasses
	case succeeds && words.has(`build builds compiles`):
		return BuildWorks
	case succeeds && words.has(`test tests suite specs they everything it that all green`):
		return TestsPass
	case len(words.skip(`you youre your are have youve thats that is really absolutely strictly
		done finished finish ready needed need necessary required possible can could want like to must`)) == 0:
		return ""
	}
	return Unverifiable
}

// postponed reports whether the words put something off to another time.
func (p phrase) postponed() bool {
	return p.has(laterWords) || p.contains("next week|month|sprint|quarter|year", "another time|day", "some day", "at some point")
}

// hedges reports whether the words ahead of an order make it wait on someone, or on all else failing.
func hedges(before phrase) bool {
	return before.contains("last resort", "worst case", "in case|theory", "check|confirm|talk|speak with|to") ||
		before.has(`get ask await obtain`) && before.has(`approval sign-off signoff permission go-ahead first`)
}
