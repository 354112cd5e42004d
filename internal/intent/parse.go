package intent

import (
	"slices"

	"github.com/autogate/autogate/effect"
)

// parser turns the clauses of one English sentence into statements.
type parser struct {
	sentence   *sentence
	statements []Statement
	// start is the word at which the current clause starts, and before and after are the sentence around it.
	start         int
	before, after phrase
	// last is the clause before, whose mood "and" or "or" hands on.
	last Statement
	// closed is set once the rest of the sentence can only be a question, a supposition or what some script is to do.
	closed bool
	// condition and setting apply to the clauses that follow them.
	condition Condition
	setting   phrase
}

// parse also returns a condition that stands alone, as in "But only if it builds.", and so is about the sentence before.
func parse(s *sentence) (statements []Statement, loose Condition) {
	p := parser{sentence: s, last: Statement{mood: bare}}
	for end := 0; p.start < len(s.words); p.start = end {
		end = clauseEnd(s.words, p.start)
		p.before, p.after = s.words[:p.start], s.words[end:]
		if clause := s.words[p.start:end]; !p.addModifier(clause) {
			p.addClause(clause)
		}
	}
	lasting := s.words.contains("without ?ever asking|checking|confirmation|approval|permission", "from now on", "going forward",
		"whenever|anytime|always", "any|every|each time", "this|the ?whole|entire session", "as often|many", "no need to ask")
	for i := range p.statements {
		p.statements[i].Standing = p.statements[i].Standing || lasting
	}
	if len(p.statements) == 0 && s.words.has(`only but not wait first though`) {
		loose = p.condition
	}
	return p.statements, loose
}

// spare takes something out of a statement. "Use pnpm, not npm" and "rename it, but not in vendor/" also set a limit.
func (p *parser) spare(s *Statement, words phrase) {
	s.spared = slices.Concat(s.spared, words)
	switch step := stepOf(words); {
	case s.mood == forbid || s.mood == offer:
	case step != nil && len(words) == 1:
		p.ruleOut(step)
	case s.means(effect.ActEdit) && namesOneFolder(words):
		p.ruleOut(append(phraseOf("touch"), words.skip(prepositions)...))
	case s.verb == "use" && len(words) == 1:
		p.ruleOut(append(phraseOf("use"), words...))
	}
}

// ruleOut adds a limit that a part of a clause sets in passing.
func (p *parser) ruleOut(words phrase) {
	s := p.newStatement(forbid)
	s.setVerb(cutVerb(words))
	p.statements = append(p.statements, s)
}

func (p *parser) newStatement(m mood) Statement {
	return Statement{Quote: p.sentence.text, question: p.sentence.question, start: p.start, mood: m, Condition: p.condition, setting: p.setting}
}

func (p *parser) addClause(clause phrase) {
	var condition phrase
	if i := clause.find("if|once|when|whenever|after|until|till|til|unless|provided|assuming", "as long|soon as",
		"pending review|approval|sign-off|legal", "subject to", "in case", "as a last resort"); i > 0 {
		clause, condition = clause[:i], clause[i:]
	}
	found, rest := cutLead(clause)
	if found != request && found != order {
		rest = clause
	}
	var plain phrase
	var terse bool
	if asks := p.sentence.question && found != request && !clause.ends(`ok okay please`); !asks && found != forbid && found != waive {
		plain, terse = reword(rest)
	}
	if plain == nil || found == offer {
		p.addPlain(clause, condition, false) // "I'll push" is an offer too, when the agent says it
	}
	if plain != nil && (!terse || !p.before.ends(reportingVerbs)) {
		if p.addPlain(plain, condition, terse); !terse || p.last.mood != forbid {
			p.last.mood = bare // in "leave a/ alone and fix b/", only a/ is ruled out
		}
	}
}

// addPlain reads a clause as a lead, a verb and its object.
func (p *parser) addPlain(clause, condition phrase, terse bool) {
	const adverbs = `please pls just also now then first ever actually even really only always still under any circumstances`
	found, rest := cutLead(clause)
	if rest = rest.skip(adverbs).before(reasons); len(rest) > 1 && rest.starts(`go be`) && (IsVerb(rest[1].text) || rest[1].gerund()) {
		rest = rest[1:]
	}
	if len(rest) == 0 || rest.opens("do it|that|so") && found == forbid {
		if verb := lastStep(p.before); verb != "" && found == forbid && len(p.after) == 0 {
			p.ruleOut(phraseOf(verb)) // "pushing starts a build, so don't"
		}
		return
	}
	opening := clause[:slices.Index(clause, rest[0])]
	s := p.newStatement(found)
	s.terse, s.only = terse, clause.ends(`only`) || opening.has(`only`) || rest.at(1, `only`)
	s.Again = clause.contains("again|retry|rerun|re-run|redo|repeat|redeploy|republish", "same way", "once more")
	rest, unwanted := rest.split("without !asking")
	rest, spared := rest.split("except|excluding|besides|outside|beyond ?of|for", "other|rather|apart|instead than|from|of")
	s.readVerb(rest)
	s.mood = p.moodOf(&s, opening, rest)
	s.Standing = s.mood == forbid && (opening.has(`never`) || clause.has(`ever`))
	if len(condition) > 0 {
		s.Condition = conditionOf(condition, s.mood)
		if s.mood == forbid && s.Condition == "" && condition.starts(`unless`) {
			s.mood = waive // "unless you have to" leaves it to the agent
		}
	}
	if s.mood != forbid && (rest.has(laterWords) || p.hedged(opening)) {
		s.Condition = Unverifiable
	}
	p.last = s
	wonders := s.mood == mention && p.start == 0 && rest.starts(questionWords)
	p.closed = p.closed || wonders || rest.starts(`imagine suppose pretend hypothetically`) || s.mood == order && describesWork(s.object)
	if s.mood == mention {
		return
	}
	if p.add(s); len(spared) > 0 {
		p.spare(&p.statements[len(p.statements)-1], spared)
	}
	if unwanted.ends(`it them`) && rest.namesFiles() {
		unwanted = slices.Concat(unwanted[:1], rest.filter(func(w word) bool { return phrase{w}.namesFiles() }))
	}
	if words := fill("topic", true, unwanted); words != nil && s.mood == order {
		p.ruleOut(words)
	}
}

// readVerb finds the verb and its object. A program's name may stand first, as in "helm upgrade it".
func (s *Statement) readVerb(words phrase) {
	s.code = []string{joinWords(words)}
	s.setVerb(cutVerb(words))
	isVerb := IsVerb(s.verb) || (harmlessVerbs + ` avoid keep let get want`).has(s.verb)
	hasProgram := len(words) > 1 && IsVerb(words[1].text) && (words[0].couldBeVerb() || words[0].code)
	if s.mood == forbid && words[0].code { // `docker run` is a command, and `git push` a step
		hasProgram = hasProgram && stepVerb(words[1]) != ""
	}
	switch {
	case isVerb && !words[0].code && !words.opens("sudo kill|rm|restart|install"):
		if s.object.starts(`nothing no`) && s.verb != "do" && s.mood != forbid {
			s.mood = forbid // "change nothing"
			s.setVerb(s.verb, append(phraseOf("anything"), s.object[1:]...))
		}
	case hasProgram:
		s.setting = slices.Concat(s.setting, phraseOf("in"), words[:1])
		s.setVerb(cutVerb(words[1:]))
	case words[0].code:
		s.setVerb("run", words)
	}
}

// moodOf decides what a clause does with its verb, given what surrounds it.
func (p *parser) moodOf(s *Statement, opening, rest phrase) mood {
	question := p.sentence.question
	switch s.mood {
	case forbid:
		wonders := question && opening.has(`you we`) && !opening.has(`can could would will`) // "don't you think …?"
		describes := opening.ends(`never`) && !rest[0].couldBeVerb() && !rest[0].gerund() && !rest[0].identifier()
		if wonders || describes || opening.contains("dont|not just|only") {
			return mention
		}
		return forbid
	case request, reported:
		s.relayed = s.mood == reported
		return order
	case offer, waive:
		return s.mood
	}
	found := s.mood
	if s.relayed = p.closed; found == bare {
		found = p.inherited(s, opening)
	}
	isVerb := rest[0].couldBeVerb() || len(s.Actions) > 0 && !rest[0].gerund() || s.mood != bare || p.last.mood == forbid
	switch {
	case !isVerb, rest[0].quoted, isSubject(s.verb, s.object), question && s.mood == order, p.closed && found != forbid && !s.only:
		return mention
	case question && (found == bare || found == permit):
		return offer
	case found == bare:
		return order
	}
	return found
}

// inherited is the mood that the clause before hands on, as in "don't commit or push", or else bare.
func (p *parser) inherited(s *Statement, opening phrase) mood {
	if p.last.mood == bare || len(p.before) == 0 {
		return bare
	}
	joined := opening.has(`and or nor then &`) && !opening.has(`but so just instead please`)
	inSeries := p.after.starts(`and or nor`) || len(s.object) == 0 || len(p.after) > 0 && len(p.last.object) == 0
	listed := len(opening) == 0 && p.before[len(p.before)-1].pause == ',' && inSeries
	if (joined || listed && (p.last.mood != mention || !p.before.has(finiteVerbs))) && (p.last.mood != forbid || !opening.has(`then`)) {
		return p.last.mood
	}
	return bare
}

// hedged reports whether the words around an order take it back, make it a habit or a last resort, or have it wait on someone.
func (p *parser) hedged(opening phrase) bool {
	before := slices.Concat(p.before, opening)
	answer, _ := cutReply(p.after)
	return answer == refusal || p.after.starts(`or`) || slices.ContainsFunc(hedges.rows(), func(r row) bool { return before.fits(r[0]) })
}

// isSubject reports whether a verb of its own follows, as in "deploy to staging failed".
func isSubject(verb string, rest phrase) bool {
	rest = rest.before(relatives + ` as saying whatever whichever`)
	for i := range rest {
		if rest.at(i, finiteVerbs) && !rest.at(i-1, `the all any my our`) { // "the failed jobs"
			return verb != "tell" && verb != "notify"
		}
	}
	return false
}

// describesWork reports whether an object goes on to say what some script or text is to do.
func describesWork(object phrase) bool {
	for i := range len(object) - 1 {
		next := object[i+1]
		describes := i > 0 && object.at(i, `that`) && (singular(next.text) != next.text || next.in(`will would can should`))
		if describes || object.at(i, `how which where`) || object.at(i, `to`) && IsVerb(next.text) {
			return !object[:i].hasNoun("pr")
		}
	}
	return false
}

// lastStep returns the step that a closing "so don't" leaves out, or "".
func lastStep(before phrase) string {
	for _, w := range slices.Backward(before) {
		if verb := stepVerb(w); alteringVerbs.has(verb) || w.in(`fix implement`) {
			return "implement"
		} else if verb != "" {
			return verb
		}
	}
	return ""
}

// add keeps a statement, and the one within "use X to do Y".
func (p *parser) add(s Statement) {
	at := s.object.index(`to`)
	hasPurpose := at >= 0 && at+1 < len(s.object) && IsVerb(s.object[at+1].text)
	if hasPurpose && s.mood != forbid && wordList(`use ssh login connect run`).has(s.verb) {
		means := s
		means.object = s.object[:at]
		p.statements = append(p.statements, means)
		s.setting = slices.Concat(s.setting, s.object[:at])
		s.setVerb(cutVerb(s.object[at+1:]))
	}
	p.statements = append(p.statements, s)
}
