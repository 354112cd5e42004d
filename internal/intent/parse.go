package intent

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// parser turns the clauses of one English sentence into statements.
type parser struct {
	sentence   *sentence
	statements []Statement
	// last is the mood of the clause before, which "and" or "or" hands on.
	last       mood
	lastObject phrase
	// closed is set once the rest of the sentence can only be a question or someone else's words.
	closed    bool
	condition Condition
	setting   phrase
}

// parse also returns a condition that stands alone, as in "But only if it builds.", and so is about the sentence before.
func parse(s *sentence) (statements []Statement, loose Condition) {
	p := parser{sentence: s, last: bare}
	for start := 0; start < len(s.words); {
		end := clauseEnd(s.words, start)
		first := len(p.statements)
		p.addClause(s.words[start:end], s.words[:start], s.words[end:])
		for i := first; i < len(p.statements); i++ {
			p.statements[i].start, p.statements[i].earlier = start, s.words[:start]
		}
		start = end
	}
	standing := s.words.contains("without ?ever asking|checking|confirmation|approval|permission", "from now on",
		"whenever|anytime|always|ever|never", "any|every|each time", "this ?whole|entire session", "the ?whole|entire|rest session|of",
		"as ?often|many needed|as", "going forward", "no need to ask")
	for i := range p.statements {
		statement := &p.statements[i]
		statement.Quote, statement.question = s.text, s.question
		statement.relayed = statement.relayed || s.relayed
		statement.Standing = statement.Standing || standing && (statement.mood != order || !s.words.has(`never ever`))
	}
	if len(p.statements) == 0 && s.words.has(`only but not wait first though`) {
		loose = p.condition
	}
	return p.statements, loose
}

// clauseEnd finds where the next clause starts: at a pause or conjunction that a verb or subject follows.
func clauseEnd(words phrase, start int) int {
	for i := start + 1; i < len(words); i++ {
		paused := words[i-1].pause != 0
		joined := words[i].in(conjunctions) && !words.at(i-1, conjunctions) && !words.at(i-1, `ahead go`)
		switch {
		case words[i].in(`dont never`) && !words.at(i-1, `i we you they please just and but so that which must should`):
			return i
		case words[i].in(`but so then`) && joined:
			return i
		case joined && opensClause(words[i:]):
			return i
		case paused && !(words[i].identifier() && words[i-1].identifier()) && !continuesList(words[i:]):
			return i
		}
	}
	return len(words)
}

func opensClause(words phrase) bool {
	found, rest := cutLead(words)
	if found.mood != bare || len(rest) == 0 {
		return true
	}
	verb, _ := cutVerb(rest)
	return !rest[0].code && !rest[0].quoted && IsVerb(verb) ||
		rest.at(0, `no nothing leave keep stay let ask wait i we you it its then`) || rest.at(0, conditions)
}

// continuesList reports whether what follows a comma is another item, as in "docs, tests or examples".
func continuesList(words phrase) bool {
	item := words.skip(`and or nor`).skip(`the`)
	if len(item) == 0 || opensClause(words) || item.at(0, vagueWords) || item.at(0, negators) {
		return false
	}
	return words.at(0, `and or nor`) && len(item) == 1 || item.at(1, `and or nor`) || item[0].identifier() && (len(item) == 1 || item[0].pause == ',')
}

func (p *parser) addClause(clause, before, after phrase) {
	found, rest := cutLead(clause)
	opening := clause[:len(clause)-len(rest)]
	if found.mood == bare && p.addModifier(rest, opening, len(before) == 0) {
		return
	}
	rest = rest.skip(`please pls just also now then first ever actually even really only always still go`)
	opening = clause[:len(clause)-len(rest)]
	if len(rest) == 0 {
		return
	}

	statement := Statement{mood: found.mood, only: opening.has(`only`), Condition: p.condition, setting: p.setting}
	rest = p.cutTail(&statement, rest)
	if len(rest) == 0 {
		return
	}
	if !p.closed && p.addLimit(statement, rest, opening) {
		p.last, p.lastObject = mention, nil
		if opensLimit(rest) {
			p.last = forbid
		}
		return
	}
	if last := len(rest) - 1; last > 0 && rest.at(last, `only`) || rest.at(1, `only`) {
		statement.only = true
	}
	statement.verb, statement.object = cutVerb(rest)
	statement.Actions = meaning(statement.verb, statement.object)
	statement.Again = clause.has(`again retry rerun re-run redo repeat redeploy republish`) || clause.contains("same way", "once more")
	isCommand := p.readCommand(&statement, rest, found.mood)
	statement.mood = p.moodOf(lead{mood: statement.mood, asks: found.asks}, &statement, rest, opening, before, after, isCommand)
	p.last, p.lastObject = statement.mood, statement.object

	if statement.mood == mention || len(statement.Actions) == 0 && statement.mood == order {
		p.closed = p.closed || clause.has(reportingVerbs) && !clause.has(`i`) || len(before) == 0 && rest.at(0, questionWords)
	}
	if statement.mood == mention {
		return
	}
	p.add(statement)
}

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
	case previous >= 0 && (rest.at(0, exceptions) || rest.at(0, `not`)) && !rest.at(1, `yet now until before`):
		p.statements[previous].spared = slices.Concat(p.statements[previous].spared, rest[1:])
	case postpones(rest):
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
	if words.find("ask|check|confirm|wait|get") == 0 {
		return words // "ask before pushing" is read whole
	}
	if i := words.index(reasons); i > 0 {
		words = words[:i]
	}
	// "When I log in" says when the new thing runs, not when to make it.
	if i := words.find("if|once|when|whenever|after|until|till|til|unless|provided|assuming", "as long|soon as"); i > 0 && !words.contains("when i log in") {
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
		if (s.mood == order || s.mood == bare) && editVerbs.has(words[0].text) && !p.sentence.question && slices.ContainsFunc(s.spared, word.path) {
			p.add(Statement{mood: forbid, verb: "touch", object: s.spared.skip(`than from for of`), terse: true})
		}
	}
	if words.has(laterWords) && s.mood != forbid || words.contains("next week|month|sprint") {
		s.Condition = Unverifiable
	}
	if i := words.index(`without`); i > 0 && i+1 < len(words) && baseForm(words[i+1].text, "ing") != "" && !words.at(i+1, `checking`) {
		if s.mood == order || s.mood == bare && IsVerb(words[0].text) && !p.sentence.question {
			verb, object := cutVerb(words[i+1:])
			p.add(Statement{mood: forbid, verb: verb, object: object, Actions: meaning(verb, object), terse: true})
		}
		words = words[:i]
	}
	return words
}

// readCommand reads "git push …" or "helm upgrade it" as an order to run that tool.
func (p *parser) readCommand(s *Statement, words phrase, led mood) bool {
	const tools wordList = `git gh glab npm pnpm yarn cargo docker kubectl helm terraform tofu pulumi aws gcloud az
		systemctl brew apt apt-get pip heroku vercel fly firebase`
	if !tools.has(words[0].text) && !words[0].code && words[0].text != "sudo" || len(words) < 2 || words.has(finiteVerbs) {
		return false
	}
	if words[0].code && led == bare && len(words.filter(func(w word) bool { return !w.code }).skip(vagueWords)) > 0 {
		return false
	}
	s.verb, s.object, s.code = "run", words, []string{joinWords(words)}
	s.Actions = append(meaning(words[1].text, words[2:]), effect.ActRun)
	if words[0].text == "sudo" {
		s.Actions = append(s.Actions, effect.ActElevate)
	}
	if IsVerb(words[1].text) && !words[0].code {
		s.verb, s.object, s.setting = words[1].text, words[2:], slices.Concat(s.setting, words[:1])
	}
	return true
}

// moodOf decides what a clause does with its verb, given what surrounds it.
func (p *parser) moodOf(found lead, s *Statement, rest, opening, before, after phrase, isCommand bool) mood {
	switch {
	case p.closed && before.has(reportingVerbs) && !(found.mood == forbid && opening.has(`but`)), p.closed && !found.asks:
		return mention
	case found.mood == forbid && p.sentence.question && opening.has(`you we`) && !opening.has(`can could would will`):
		return mention // "don't you think …?"
	case found.mood == permit && p.sentence.question:
		return offer
	case found.mood != bare && p.sentence.question && !found.asks:
		return mention
	case found.mood != bare:
		return found.mood
	}

	known := isCommand || IsVerb(s.verb) || len(s.Actions) > 0 || couldBeVerb(rest[0])
	gerund := baseForm(rest[0].text, "ing") != "" && !IsVerb(rest[0].text)
	if rest[0].quoted || !known || gerund && p.last != forbid || isSubject(s.verb, s.object) {
		return mention
	}
	joined := opening.has(`and or nor then &`) && !opening.has(`but so just instead please`)
	listed := len(opening) == 0 && len(before) > 0 && before[len(before)-1].pause == ',' &&
		(after.at(0, `and or nor`) || len(s.object) == 0 || len(after) > 0 && len(p.lastObject) == 0)
	switch {
	case p.last == bare:
	case p.last == order && (joined || listed) && describesWork(p.lastObject):
		return mention
	case p.last == forbid && opening.has(`then`):
	case p.last == offer && p.sentence.question:
	case joined || listed && (p.last != mention || !before.has(finiteVerbs)):
		return p.last
	case p.last == mention && before[len(before)-1].pause == ':':
		return mention
	}
	if p.sentence.question {
		return offer
	}
	return order
}

// isSubject reports whether a verb of its own follows, as in "deploy to staging failed".
func isSubject(verb string, rest phrase) bool {
	rest = rest.before(relatives).before(`as saying`)
	for i := range rest {
		if i > 0 && rest.at(i, `the my our`) && !rest.at(i-1, prepositions) && !rest.at(i-1, universals) {
			return false // a clause within the object: "the files the build has left"
		}
		if rest.at(i, finiteVerbs) {
			return verb != "tell" && verb != "notify"
		}
	}
	return !IsVerb(verb) && len(rest) > 0 && strings.HasSuffix(rest[0].text, "ed") && rest.at(1, `a an the it me us`)
}

// couldBeVerb reports whether a word outside the lexicon can open an order, as "review" does.
func couldBeVerb(w word) bool {
	for _, class := range [...]wordList{vagueWords, singularPronouns, pluralPronouns, relatives, questionWords, prepositions, universals, negators, `he she im id ill there theres thats someone somebody everyone nobody people theyll theyre were`} {
		if w.in(class) {
			return false
		}
	}
	inflected := strings.HasSuffix(w.text, "s") && !strings.HasSuffix(w.text, "ss") || strings.HasSuffix(w.text, "ed") || strings.HasSuffix(w.text, "ing")
	return !w.identifier() && !inflected
}

// describesWork reports whether an object goes on to say what some script or text is to do.
func describesWork(object phrase) bool {
	for i := range object {
		if object.at(i, `how which`) || i > 0 && object.at(i, `that`) && i+1 < len(object) && object[i+1].text[len(object[i+1].text)-1] == 's' ||
			object.at(i, `to`) && i+1 < len(object) && IsVerb(object[i+1].text) && !hasNoun(object[:i], "pr") {
			return true
		}
	}
	return false
}

// add keeps a statement, and the one within "use X to do Y".
func (p *parser) add(s Statement) {
	at := s.object.index(`to`)
	if wordList(`use ssh login connect run`).has(s.verb) && at >= 0 && at+1 < len(s.object) && IsVerb(s.object[at+1].text) && s.mood != forbid {
		purpose := s
		purpose.verb, purpose.object = cutVerb(s.object[at+1:])
		purpose.Actions = meaning(purpose.verb, purpose.object)
		s.object = s.object[:at]
		purpose.setting = slices.Concat(s.setting, s.object)
		p.statements = append(p.statements, s, purpose)
		return
	}
	p.statements = append(p.statements, s)
}
