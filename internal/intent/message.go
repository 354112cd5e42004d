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
}

// Hear reads a message. The proposal is the agent's prose just before it, if nothing came between.
func Hear(said history.Event, proposal string) *Message {
	proposal = cmp.Or(said.Question, proposal)
	m := read(said.Text)
	m.open = true
	vague := func(s Statement) bool { return s.grants() && !s.direct().any(word.identifier) }
	switch number := strings.TrimPrefix(normalize(strings.TrimSpace(said.Text)), "option "); {
	case proposal == "" || len(m.sentences) == 0:
	case isNumber(number) && !m.asks():
		m.choose(read(proposal), number)
	case m.reply != noReply || slices.ContainsFunc(m.statements, vague):
		m.answer(read(proposal), said.Question != "")
	}
	return m
}

func read(text string) *Message {
	// The name of a slash command would hide that its arguments start with a limit. They grant nothing.
	if name, arguments, found := strings.Cut(text, " "); found && strings.LastIndexByte(name, '/') == 0 {
		text = name + "\n" + arguments
	}
	m := &Message{sentences: scan(text)}
	for i := range m.sentences {
		for _, statement := range m.parse(i) {
			statement.sentence = i
			m.statements = append(m.statements, statement)
		}
	}
	m.attribute()
	m.link()
	m.reply, m.bare = replyOf(m.sentences)
	return m
}

// parse returns the statements of a sentence, which may also qualify or take back those of the one before.
func (m *Message) parse(i int) (statements []Statement) {
	s := &m.sentences[i]
	var loose Condition
	if isForeign(s.words) {
		statements = parseForeign(s)
	} else {
		statements, loose = parse(s)
	}
	answer, _ := cutReply(s.words)
	previous := m.said(i - 1)
	for j := range previous {
		if loose != "" {
			previous[j].Condition, previous[j].only = loose, true
		}
		if answer == refusal && previous[j].grants() {
			previous[j].mood = waive
		}
	}
	return statements
}

// said returns the statements of one sentence.
func (m *Message) said(sentence int) []Statement {
	at := func(sentence int) int {
		i, _ := slices.BinarySearchFunc(m.statements, sentence, func(s Statement, at int) int { return s.sentence - at })
		return i
	}
	return m.statements[at(sentence):at(sentence+1)]
}

// link gives each statement what it takes from the rest of the message.
func (m *Message) link() {
	testing := false
	for i := range m.statements {
		s := &m.statements[i]
		words := m.sentences[s.sentence].words
		s.AfterTests, s.Sequel = testing, i > 0 && words.at(s.start, `then and`) || words[:s.start].has(`then first`)
		testing = testing || s.grants() && s.means(effect.ActTest)
		switch {
		case s.mood == forbid && s.object.has(`it them these those there`):
			s.referent = m.antecedent(s)
		case s.mood != forbid && (s.pointsBack() || s.object.has(`it its them`)):
			s.referent = m.referent(s)
		}
		if s.means(effect.ActRun) {
			s.code = append(s.code, m.codeFor(s)...)
		}
	}
}

// referent finds what a pronoun stands for: the nearest clause that names
// something, or for "them" all such clauses. What is to be kept is left out.
func (m *Message) referent(s *Statement) phrase {
	plural, reach := s.direct().has(pluralPronouns), 3
	if plural {
		reach = 30
	}
	var named, nearest phrase
	for i := s.sentence; i >= max(s.sentence-reach, 0) && m.sentences[i].origin != pasted; i-- {
		words := m.sentences[i].words
		if i == s.sentence {
			words = words[:s.start]
		}
		for len(words) > 0 {
			start := len(words) - 1
			for start > 0 && words[start-1].pause == 0 && !words[start].in(`but while whereas`) {
				start--
			}
			clause := words[start:]
			switch words = words[:start]; {
			case clause.contains("keep|still|needed|active|important", "in use"), clause.has(negators) && !clause.has(`need want use`):
			case clause.any(word.identifier):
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

// antecedent is what the clause just before a limit is about, which is all that "leave it alone" can safely mean.
func (m *Message) antecedent(s *Statement) phrase {
	words := m.sentences[s.sentence].words[:s.start]
	if len(words) == 0 && s.sentence > 0 {
		words = m.sentences[s.sentence-1].words
	}
	if at := words.find("working on|in"); at >= 0 {
		return words[at+2:].before(prepositions)
	}
	for end, w := range slices.Backward(words) {
		if w.in(finiteVerbs + ` holds contains belongs cost costs`) {
			start := end
			for start > 0 && words[start-1].pause == 0 && !words.at(start-1, conjunctions) {
				start--
			}
			return words[start:end].before(prepositions + " " + relatives)
		}
	}
	return words.filter(word.path) // "read a.go, but don't change it"
}

// codeFor returns the commands that an order to run something points to.
func (m *Message) codeFor(s *Statement) []string {
	own := &m.sentences[s.sentence]
	code := []string{joinWords(s.object)}
	for _, span := range own.code {
		if containsStems(parts(code[0]), parts(normalize(span))) {
			code = append(code, span)
		}
	}
	if !s.generic() && len(s.object) > 0 || own.words.has(negators) {
		return code
	}
	_, inline, _ := strings.Cut(own.text, ": ")
	code = append(code, own.block, strings.Trim(inline, "`"))
	if (own.introduces || own.question) && own.block == "" && s.sentence+1 < len(m.sentences) {
		code = append(code, strings.Trim(m.sentences[s.sentence+1].text, "`"))
	}
	return code
}

// Lasts reports whether anything in the message outlives its request: a standing permission, or a word against something.
func (m *Message) Lasts() bool {
	return slices.ContainsFunc(m.statements, func(s Statement) bool { return s.Standing || s.mood == forbid || s.mood == waive })
}

// Permissions returns the statements that ask for or allow an action.
func (m *Message) Permissions() []Statement {
	return slices.DeleteFunc(slices.Clone(m.statements), func(s Statement) bool { return !s.grants() })
}
