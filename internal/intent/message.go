package intent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
)

// Message is what one of the person's messages says.
type Message struct {
	// statements is in the order spoken, after those of a proposal that the message accepts.
	statements []Statement
	sentences  []sentence
	reply      reply
	// bare is set when the message is a yes or no and nothing else.
	bare bool
	// open is set when the proposal before it named no action of its own.
	open bool
	// approvesPlan is set when the message accepts a plan in the host's dialog.
	approvesPlan bool
	// unread quotes a sentence that may set a limit, but could not be read.
	unread string
}

// Hear reads a message. The proposal is the agent's prose just before it, if nothing came between.
func Hear(said history.Event, proposal string) *Message {
	if said.Question != "" {
		proposal = said.Question
	}
	m := read(said.Text)
	m.open = true
	pointsBack := slices.ContainsFunc(m.statements, func(s Statement) bool {
		return s.grants() && len(s.direct().filter(word.identifier)) == 0
	})
	if proposal == "" || len(m.sentences) == 0 || m.reply == noReply && !pointsBack {
		return m
	}

	proposed := read(proposal)
	isPlan := said.Question != "" && len(proposed.sentences) > 0 && (proposed.sentences[0].document || !strings.Contains(proposal, "?"))
	if isPlan {
		proposed.dropQuestions()
	}
	offers := proposed.offers(said.Question != "" || m.reply == yes)
	m.open = !proposed.asksOther() && !slices.ContainsFunc(offers, func(s Statement) bool { return s.question && !s.generic() && len(s.Actions) > 0 })
	m.approvesPlan = isPlan && m.accepts()
	switch {
	case m.reply == refusal:
		for i := range offers {
			offers[i].mood = waive
		}
	case m.accepts() && !proposed.offersChoice():
	default:
		offers = m.pick(offers)
	}
	for i := range offers {
		offers[i].Quote = m.sentences[0].text + " (to: " + offers[i].Quote + ")"
		offers[i].Standing = false
	}
	m.statements = append(offers, m.statements...)
	return m
}

func read(text string) *Message {
	scanned := scan(text)
	m := &Message{sentences: scanned.sentences}
	m.reply, m.bare = replyOf(m.sentences)
	inEnglish, testing, doubtful := false, false, ""
	for i := range m.sentences {
		s := &m.sentences[i]
		var found []Statement
		switch written := languageOf(s.words); written {
		case english, unclear:
			var loose Condition
			if found, loose = parse(s); loose != "" {
				m.qualify(i-1, loose)
			}
			inEnglish = inEnglish || written == english
			if written == unclear && doubtful == "" && len(s.words.naming().filter(func(w word) bool { return !w.identifier() && !w.quoted })) >= 3 {
				doubtful = s.text
			}
		default:
			var understood bool
			if found, understood = parseForeign(s, written); !understood && !m.bare && !s.relayed {
				m.unread = s.text
			}
		}
		if answer, _ := cutReply(s.words); answer == refusal && !s.relayed {
			m.retract(i - 1)
		}
		for _, statement := range found {
			statement.sentence, statement.AfterTests = i, testing
			statement.Sequel = statement.earlier.has(`then first`) || len(statement.earlier) > 0 && s.words.at(statement.start, `then and`) && len(m.statements) > 0
			testing = testing || statement.grants() && statement.means(effect.ActTest)
			if statement.terse && s.document {
				continue
			}
			switch {
			case statement.mood == forbid:
				statement.referent = m.topic(&statement)
			case statement.pointsBack() || statement.object.has(`it them`):
				statement.referent = m.referent(&statement)
			}
			statement.code = scanned.codeFor(&statement)
			m.statements = append(m.statements, statement)
		}
	}
	if !inEnglish && m.unread == "" {
		m.unread = doubtful
	}
	return m
}

// said returns the statements of one sentence, which must be the last one read.
func (m *Message) said(sentence int) []Statement {
	first := len(m.statements)
	for first > 0 && m.statements[first-1].sentence == sentence {
		first--
	}
	return m.statements[first:]
}

func (m *Message) qualify(sentence int, condition Condition) {
	statements := m.said(sentence)
	for i := range statements {
		statements[i].Condition, statements[i].only = condition, true
	}
}

func (m *Message) retract(sentence int) {
	statements := m.said(sentence)
	for i := range statements {
		if statements[i].grants() {
			statements[i].mood = waive
		}
	}
}

// How many sentences back a pronoun can reach.
const (
	singularReach = 3
	pluralReach   = 30
)

// referent finds what a pronoun stands for: the nearest clause that names
// something, or for "them" all such clauses. What is to be kept is left out.
func (m *Message) referent(s *Statement) phrase {
	plural, reach := s.direct().has(pluralPronouns), singularReach
	if plural {
		reach = pluralReach
	}
	var named, nearest phrase
	for i := s.sentence; i >= max(s.sentence-reach, 0); i-- {
		words := m.sentences[i].words
		if i == s.sentence {
			words = words[:s.start]
		}
		for end := len(words); end > 0; {
			start := end - 1
			for start > 0 && words[start-1].pause == 0 && !words[start].in(`but while whereas`) {
				start--
			}
			clause := words[start:end]
			end = start
			switch {
			case clause.has(`keep still needed active important`) || clause.contains("in use", "dont|not|never touch|delete|remove|drop"):
			case slices.ContainsFunc(clause, word.identifier):
				if named = append(named, clause...); !plural {
					return named
				}
			case len(nearest) < maxSentenceWords/4:
				nearest = append(nearest, clause...)
			}
		}
	}
	if len(named) > 0 {
		return named
	}
	return nearest
}

// topic is the subject of the clause just before a statement, which is all that "leave it alone" can safely mean.
func (m *Message) topic(s *Statement) phrase {
	words := s.earlier
	if len(words) == 0 && s.sentence > 0 {
		words = m.sentences[s.sentence-1].words
	}
	end := -1
	for i := range words {
		if words.at(i, finiteVerbs) || words.at(i, `holds contains belongs`) {
			end = i
		}
	}
	if end < 0 {
		return words.filter(word.path) // "read a.go, but don't change it"
	}
	start := end
	for start > 0 && words[start-1].pause == 0 && !words.at(start-1, conjunctions) {
		start--
	}
	return words[start:end].before(prepositions).before(relatives)
}

// codeFor returns the code in a statement's sentence or right after it, and for
// "run that" or "do what they said" also the code or quotation just before.
func (s *scanner) codeFor(statement *Statement) []string {
	if !statement.means(effect.ActRun) {
		return nil
	}
	code := append(statement.code, joinWords(statement.object))
	points := statement.generic()
	first, _ := slices.BinarySearchFunc(s.commands, statement.sentence-2, func(c snippet, at int) int { return c.sentence - at })
	for _, command := range s.commands[first:] {
		if command.sentence > statement.sentence+1 {
			break
		}
		inObject := command.sentence == statement.sentence && containsStems(parts(joinWords(statement.object)), parts(normalize(command.text)))
		if inObject || points {
			code = append(code, command.text)
		}
	}
	if !points {
		return code
	}
	for i := max(statement.sentence-2, 0); i < min(statement.sentence+2, len(s.sentences)); i++ {
		nearby := s.sentences[i].words
		if follows := i > statement.sentence; !nearby.has(negators) && !s.sentences[i].relayed && (!follows || s.sentences[i-1].introduces || statement.question) {
			code = append(code, joinWords(nearby))
		} else if quoted := nearby.filter(func(w word) bool { return w.quoted }); !follows {
			code = append(code, joinWords(quoted))
		}
	}
	return code
}

// generic reports whether a statement is "do it", "run that command" or the like, which names no action.
func (s *Statement) generic() bool {
	const standIns wordList = `it this that these those them the same exact exactly command commands statement query
		script call line again what they he she said suggested following below above now once more so please anyway`
	return (runVerbs.has(s.verb) || wordList(`approve proceed continue go allow`).has(s.verb)) && len(s.direct().skip(standIns)) == 0
}

// accepts reports whether the message agrees to a proposal as a whole.
func (m *Message) accepts() bool {
	return m.reply == yes || m.reply == assent || m.repeats()
}

// dropQuestions leaves out a plan's open questions, which approving it does not answer.
func (m *Message) dropQuestions() {
	m.statements = slices.DeleteFunc(m.statements, func(s Statement) bool { return s.question })
	m.sentences = slices.Clone(m.sentences)
	for i := range m.sentences {
		m.sentences[i].question = false
	}
}

// offers returns what the agent's prose proposes, as orders. When it ends by
// asking about an action, only that is proposed.
func (m *Message) offers(firm bool) []Statement {
	var asked, stated []Statement
	for _, s := range m.statements {
		if s.mood != offer && (s.mood != order || !firm) {
			continue
		}
		s.mood, s.relayed = order, false
		if s.Condition == Unverifiable && m.sentences[s.sentence].words.contains("if|once|when you") {
			s.Condition = "" // "if you agree"
		}
		if s.question {
			asked = append(asked, s)
		} else {
			stated = append(stated, s)
		}
	}
	if slices.ContainsFunc(asked, func(s Statement) bool { return !s.generic() && len(s.Actions) > 0 }) {
		return asked
	}
	if len(asked) == 0 && m.asksOther() {
		return nil
	}
	return append(stated, asked...)
}

// asksOther reports whether the agent asked something other than "shall I go on?".
func (m *Message) asksOther() bool {
	return slices.ContainsFunc(m.sentences, func(s sentence) bool {
		return s.question && len(s.words) > 3 && !s.words.has(`proceed continue ahead ok okay good approve allow confirm plan retry again`)
	})
}

// offersChoice reports whether the agent asked "this or that?", which a yes does not settle.
func (m *Message) offersChoice() bool {
	return slices.ContainsFunc(m.sentences, func(s sentence) bool {
		return s.question && (s.words.has(`or which`) && !s.words.contains("or not"))
	})
}

// pick returns the offers that the message singles out by their verb alone, as in "apply" or "delete it".
func (m *Message) pick(offers []Statement) []Statement {
	var picked []Statement
	for _, s := range m.statements {
		if !s.grants() || len(s.object.naming()) > 0 {
			continue
		}
		alike := slices.DeleteFunc(slices.Clone(offers), func(o Statement) bool {
			return o.verb != s.verb && (len(o.Actions) == 0 || !slices.Equal(o.Actions, s.Actions))
		})
		if len(alike) == 1 {
			alike[0].Condition = cmp.Or(s.Condition, alike[0].Condition)
			picked = append(picked, alike[0])
		}
	}
	return picked
}

// Agrees reports whether the message is a yes that no proposal of the agent's claims,
// so that it can answer a denial.
func (m *Message) Agrees() bool { return m.open && (m.reply == yes || m.reply == assent && m.bare) }

// Retries reports whether the message asks for a call to be made again, and no proposal of the agent's claims that.
func (m *Message) Retries() bool {
	return m.repeats() && (m.open || slices.ContainsFunc(m.statements, func(s Statement) bool { return s.Again && s.generic() }))
}

// repeats reports whether the message says "do it", "run it again" or the like.
func (m *Message) repeats() bool {
	return m.reply != refusal && slices.ContainsFunc(m.statements, func(s Statement) bool {
		return s.grants() && s.generic() && s.Condition == "" && len(s.object) == len(s.direct()) &&
			(len(s.object) > 0 || s.Again)
	})
}

// Approves reports whether the message says yes to the denial with this id.
func (m *Message) Approves(isID func(word string) bool) bool {
	for i := range m.sentences {
		s := &m.sentences[i]
		others := s.words.filter(func(w word) bool { return !isID(w.text) })
		if len(others) < len(s.words) && !s.question && !s.relayed &&
			len(others.skip(fillers).skip(`i autogate`).skip(yesWords).skip(`run it for to id`).skip(courtesies)) == 0 && !others.has(noWords) {
			return true
		}
	}
	return false
}

// Halts reports whether the message calls off whatever was asked for before it.
func (m *Message) Halts() bool { return m.reply == refusal && m.open }

// Brief reports whether the message is only a yes, a no or "go on".
func (m *Message) Brief() bool { return m.bare }

// Permissions returns the statements that ask for or allow an action.
func (m *Message) Permissions() []Statement {
	return slices.DeleteFunc(slices.Clone(m.statements), func(s Statement) bool { return !s.grants() })
}
