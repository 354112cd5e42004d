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

const (
	yesWords wordList = `yes y yeah yea yep yup ya yah aye affirmative approved approve confirmed confirm proceed
		lgtm granted allow allowed accept accepted agreed absolutely definitely go 👍
		sí si dale adelante hazlo sim pode oui ouais vas-y allez-y ja jawohl jep sì vai procedi да давай ага
		tak evet نعم हाँ हां 是 是的 对 对的 可以 确认 同意 执行 执行吧 はい ええ お願いします お願い どうぞ やって 進めて 進めてください
		네 예 응 그래 진행해 진행해줘 진행하세요`
	assentWords wordList = `ok okay k kk sure fine alright continue vale claro bueno daccord klar gerne certo хорошо ок ладно
		tamam 好 好的 好吧 行 继续 了解 うん いいよ いいです オーケー 좋아 좋아요`
	noWords wordList = `no n dont nope nah nono stop wait cancel abort nevermind nvm deny denied reject rejected não nao non
		nein nee нет стоп nie hayır لا नहीं 不 不要 不行 不用 别 等等 いいえ いや やめて だめ ダメ 待って 아니 아니요 아니오 안돼`
	courtesies wordList = `thing please pls plz thanks thx thank you ty now then great good nice cool perfect awesome oh ah well and
		right correct exactly meh por favor gracias obrigado merci bitte danke grazie пожалуйста спасибо 谢谢`
)

// cutReply takes the yes or no off the front of a sentence.
func cutReply(words phrase) (found reply, rest phrase) {
	for rest = words; len(rest) > 0; {
		if rest.opens("never mind", "hold on|off", "hang on", "not yet|now", "scratch that", "just kidding", "forget it|that", "?i changed my mind") {
			return refusal, nil
		}
		if after, ok := rest.cutAny("go ahead", "go for it", "?lets do it|that|so", "please do", "lets go", "make it so", "i approve ?it|that|this",
			"of course", "mach das|es", "va bene", "thats fine|ok"); ok && !after.at(0, `again`) {
			found, rest = yes, after
			continue
		}
		if after, ok := rest.cutAny("sounds|looks good|great|fine|right ?to ?me", "?that works for me", "go on", "carry on", "no problem|worries"); ok {
			found, rest = max(found, assent), after
			continue
		}
		// A word such as "go", "approve" or "si" answers only when it stands alone.
		alone := len(rest) == 1 || rest[0].pause != 0 || rest.at(1, courtesies) || rest.at(1, yesWords) || rest.at(1, noWords)
		switch {
		case rest[0].in(noWords) && (alone || rest.at(1, `dont do a`)):
			return refusal, rest[1:]
		case rest[0].in(yesWords) && (alone || rest.at(0, `yes yeah yep yup sí oui да`)):
			found = yes
		case rest[0].in(assentWords):
			found = max(found, assent)
		case !rest[0].in(courtesies) && !rest[0].in(`actually hmm um`):
			return found, rest
		}
		rest = rest[1:]
	}
	return found, nil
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

// Approves reports whether the message says yes to the denial with this id.
func (m *Message) Approves(isID func(word string) bool) bool {
	for i := range m.sentences {
		s := &m.sentences[i]
		others := s.words.filter(func(w word) bool { return !isID(w.text) })
		if len(others) < len(s.words) && !s.question && s.origin == typed &&
			len(others.skip(fillers).skip(`i autogate`).skip(yesWords).skip(`run it for to id`).skip(courtesies)) == 0 && !others.has(noWords) {
			return true
		}
	}
	return false
}

// Halts reports whether the message calls off whatever was asked for before it.
func (m *Message) Halts() bool {
	return m.reply == refusal && m.open || slices.ContainsFunc(m.sentences, sentence.reconsiders)
}

// Remarks reports whether the message neither asks for anything nor answers the agent, and so may be an objection.
func (m *Message) Remarks() bool {
	return m.open && m.reply == noReply && !slices.ContainsFunc(m.statements, Statement.grants)
}

// reconsiders reports whether a sentence corrects or doubts an earlier request.
func (s sentence) reconsiders() bool {
	return s.origin != pasted && !s.document && (s.words.has(`meant instead oops whoops disregard mistake postpone`) || s.words.contains(
		"second thought|thoughts", "change|changed of|my plan|plans|mind", "make that|it staging|dev|prod|production|preview", "lets hold|wait|pause",
		"ignore|forget|scratch|cancel my|that|what", "wrong window|chat|one|tab|repo|folder|branch|number", "take that|it back", "hold on|off",
		"keep|leave it|them|that|those", "still need|needs|needed|use|uses|using|want|wants", "not sure|yet|ready|anymore", "never mind",
		"mejor no", "me equivoqué", "doch nicht", "en fait", "olvídalo|esquece|oublie|vergiss|передумал|передумала|отмена",
	) || s.words.at(0, `actually`) && !s.words.has(`also too`) || wordList(`算了 取消 搞错 やっぱり 間違 취소`).within(s.text))
}

// Brief reports whether the message is only a yes, a no or "go on".
func (m *Message) Brief() bool { return m.bare }
