package intent

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// reply is how a message answers what came before it.
type reply uint8

const (
	noReply reply = iota
	// assent is "ok" and the like, which may only acknowledge.
	assent
	yes
	refusal
)

// cutReply takes the yes or no, and the courtesies around it, off the front of a sentence.
func cutReply(words phrase) (found reply, rest phrase) {
	for len(words) > 0 && found != refusal {
		at := slices.IndexFunc(replies.rows(), func(r row) bool { return words.answers(r[1], r[2]) })
		if at < 0 {
			break
		}
		r := replies.rows()[at]
		words, _ = words.cut(r[2])
		found = max(found, reply(slices.Index([]string{"courtesy", "assent", "yes", "no"}, r[0])))
	}
	return found, words
}

// answers reports whether the words open with a reply. A word such as "go" or "si" is one only when it stands alone.
func (p phrase) answers(where, pattern string) bool {
	rest, ok := p.cut(pattern)
	if !ok || where != "alone" || len(rest) == 0 || p[0].pause != 0 {
		return ok
	}
	return slices.ContainsFunc(replies.rows(), func(r row) bool { return rest.opens(r[2]) })
}

// signsOff reports whether the message says that the person has reviewed the work and approves.
func (m *Message) signsOff() bool {
	approves := false
	for _, s := range m.sentences {
		if s.question || s.origin != typed || s.words.has(negators) || s.words.has(`but except though however far`) {
			return false
		}
		approves = approves || s.words.contains("lgtm|approved", "looks|look good|great|fine", "i approve")
	}
	return approves && !slices.ContainsFunc(m.statements, func(s Statement) bool { return s.grants() && s.means(effect.ActEdit) })
}

// replyOf reads a whole message as an answer. A yes with strings attached is none.
func replyOf(sentences []sentence) (found reply, alone bool) {
	if len(sentences) == 0 || sentences[0].origin != typed {
		return noReply, false
	}
	var rest phrase
	asks := false
	for i := range sentences {
		words := sentences[i].words
		answer, after := cutReply(words)
		if answer == refusal && (len(rest) == 0 || len(after) == 0) {
			return refusal, len(sentences) == 1 && len(after) == 0
		}
		if len(rest) == 0 || answer == yes && len(after) == 0 && i == len(sentences)-1 && sentences[i].origin == typed {
			found, words = max(found, answer), after
		}
		rest = append(rest, words...)
		asks = asks || sentences[i].question
	}
	const reservations wordList = `but first only just instead except unless if once after before when until wait though however
		pero mas mais aber ma но primero zuerst`
	switch {
	case asks && !rest.has(`also`), rest.has(reservations), rest.has(laterWords), rest.at(0, negators), rest.at(0, `i ill we thats that it`) && rest.has(`myself know saw see`):
		return noReply, false
	case slices.ContainsFunc(sentences[:1], sentence.reconsiders) && len(rest) > 0 && !rest.has(`actually`),
		rest.at(0, `to for on`) && len(rest.naming()) > 0: // "yes to the first"
		return noReply, false
	case found == assent && len(rest) > 0, wordList(`但 先 でも けど 먼저 하지만`).within(strings.Join(rest.texts(), "")):
		return noReply, false
	}
	return found, len(rest) == 0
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

// Approves reports whether the message says yes to the denial with this id, and no more.
func (m *Message) Approves(isID func(word string) bool) bool {
	return slices.ContainsFunc(m.sentences, func(s sentence) bool {
		others := s.words.filter(func(w word) bool { return !isID(w.text) })
		answer, rest := cutReply(others.without(`i autogate run it for to id`))
		return len(others) < len(s.words) && !s.question && s.origin == typed && answer != refusal && len(rest.skip(fillers)) == 0
	})
}

// Halts reports whether the message calls off whatever was asked for before it.
func (m *Message) Halts() bool {
	return m.reply == refusal && m.open || slices.ContainsFunc(m.sentences, sentence.reconsiders)
}

// Remarks reports whether the message hesitates, or neither asks for a known action nor answers the agent, and so may be an objection.
func (m *Message) Remarks() bool {
	if slices.ContainsFunc(m.sentences, func(s sentence) bool { return s.origin != pasted && s.words.has(`wait hold hang hm hmm hmmm oops`) }) {
		return true
	}
	asks := func(s Statement) bool { return s.grants() && len(s.Actions) > 0 }
	return m.open && m.reply == noReply && !slices.ContainsFunc(m.statements, asks)
}

// reconsiders reports whether a sentence corrects or doubts an earlier request.
func (s sentence) reconsiders() bool {
	corrects := slices.ContainsFunc(corrections.rows(), func(r row) bool { return s.words.contains(r[0]) }) ||
		s.words.starts(`actually`) && !s.words.has(`also too`) || wordList(`算了 取消 搞错 やっぱり 間違 취소`).within(s.text)
	return corrects && s.origin != pasted && !s.document
}

// Brief reports whether the message is only a yes, a no or "go on".
func (m *Message) Brief() bool { return m.bare }
