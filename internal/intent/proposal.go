package intent

import (
	"cmp"
	"slices"
)

// answer adds what the agent proposed to the message, as far as the message accepts or refuses it.
func (m *Message) answer(proposed *Message, inDialog bool) {
	isPlan := inDialog && (slices.ContainsFunc(proposed.sentences, func(s sentence) bool { return s.document }) || !proposed.asks())
	if isPlan { // approving a plan does not answer its open questions
		proposed.statements = slices.DeleteFunc(proposed.statements, func(s Statement) bool { return s.question })
		for i := range proposed.sentences {
			proposed.sentences[i].question = false
		}
	}
	offers := proposed.offers(inDialog || m.reply == yes && proposed.asks(), isPlan)
	m.open = !proposed.asksOther() && !slices.ContainsFunc(offers, asksLeave)
	m.approvesPlan = isPlan && m.accepts()
	switch {
	case m.reply == refusal:
		for i := range offers {
			offers[i].mood = waive
		}
	case !m.accepts() || !isPlan && proposed.offersChoice():
		offers = m.pick(offers)
	case !isPlan && len(offers) > 1 && !m.sentences[0].words.has(`and also then`) && slices.ContainsFunc(m.pick(offers), asksLeave):
		offers = m.pick(offers) // "yes, commit" to "shall I commit and publish?"
	}
	m.take(offers)
}

// choose accepts the numbered option that the message consists of.
func (m *Message) choose(proposed *Message, number string) {
	listsOptions := slices.ContainsFunc(proposed.sentences, func(s sentence) bool { return s.introduces && s.words.has(`options`) })
	isChosen := func(s sentence) bool { return s.item == number }
	at := slices.IndexFunc(proposed.sentences, isChosen)
	if at < 0 || slices.ContainsFunc(proposed.sentences[at+1:], isChosen) || !listsOptions && !proposed.offersChoice() {
		return
	}
	var offers []Statement
	for _, s := range proposed.statements {
		if s.sentence == at && (s.mood == order || s.mood == offer) {
			s.mood, s.relayed = order, false
			offers = append(offers, s)
		}
	}
	m.take(offers)
}

// take puts the agent's offers ahead of the message's own statements.
func (m *Message) take(offers []Statement) {
	for i := range offers {
		offers[i].Quote = m.sentences[0].text + " (to: " + offers[i].Quote + ")"
		offers[i].Standing, offers[i].proposed, offers[i].sentence = false, true, 0
	}
	m.statements = append(offers, m.statements...)
}

func (m *Message) asks() bool {
	return slices.ContainsFunc(m.sentences, func(s sentence) bool { return s.question })
}

// asksLeave reports whether an offer is a question about a particular action.
func asksLeave(s Statement) bool { return s.question && !s.generic() && len(s.Actions) > 0 }

// accepts reports whether the message agrees to a proposal as a whole.
func (m *Message) accepts() bool {
	return m.reply == yes || m.reply == assent || m.repeats()
}

// offers returns what the agent's prose proposes, as orders. When it ends by
// asking about an action, only that is proposed. Steps in the imperative count
// only under a firm yes, and not when the agent was passing on someone else's text
// or asking the person to do them.
func (m *Message) offers(firm, isPlan bool) []Statement {
	isPlan = isPlan || slices.ContainsFunc(m.sentences, func(s sentence) bool { return s.introduces && s.words.has(`plan ill id will would`) })
	var asked, stated []Statement
	for _, s := range m.statements {
		isStep := s.mood == order && firm && !s.question && (isPlan || !s.relayed)
		if s.mood != offer && !isStep || m.sentences[s.sentence].origin == pasted {
			continue
		}
		s.mood, s.relayed = order, false
		if s.question {
			asked = append(asked, s)
		} else {
			stated = append(stated, s)
		}
	}
	if slices.ContainsFunc(asked, asksLeave) {
		return asked
	}
	if len(asked) == 0 && m.asksOther() {
		return nil
	}
	if firm && len(asked)+len(stated) == 0 {
		return m.neededCommand()
	}
	// With no question, a yes is to what was said last. "I could …, but …" is not on offer.
	stated = slices.DeleteFunc(stated, func(s Statement) bool {
		words := m.sentences[s.sentence].words[s.start:]
		declines := words.has(`could would`) && words.has(`but so though however`)
		return !isPlan && (declines || !m.asks() && s.sentence < len(m.sentences)-2)
	})
	return append(stated, asked...)
}

// neededCommand reads "that needs `command`. Go ahead?" as an offer to run it,
// if the agent names no other command and says nothing against this one.
func (m *Message) neededCommand() []Statement {
	last := len(m.sentences) - 1
	at := slices.IndexFunc(m.sentences, func(s sentence) bool { return len(s.code) == 1 && s.words.has(`needs requires takes`) })
	if at < 0 || at == last || at < last-2 || len(m.sentences[last].words.skip(`ok okay to go ahead proceed`)) > 0 {
		return nil
	}
	const doubts = negators + " " + reportingVerbs + " " + conditions + ` i ill id im you your but or instead without skip`
	for i, s := range m.sentences[at:] {
		if s.words.has(doubts) || i > 0 && len(s.code) > 0 {
			return nil
		}
	}
	s := m.sentences[at]
	offer := Statement{Quote: s.text, mood: order, sentence: at, code: s.code}
	offer.setVerb("run", s.words.filter(func(w word) bool { return w.code }))
	return []Statement{offer}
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
		chooses := s.words.has(`or`) && !s.words.contains("or not") || s.words.at(0, `which`) || s.words.contains("which one|option", "which would|do|should you|i|we")
		return s.question && chooses || s.words.at(0, `option alternatively or`)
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
