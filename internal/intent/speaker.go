package intent

import (
	"slices"
	"strings"
)

// An unmarked paste looks like typing. So a message grants only for as long as it is plainly the person who speaks.

const (
	// material is text that people paste or dictate.
	material wordList = `error errors log logs output issue ticket email mail message comment report description trace readme docs
		page thread advice answer suggestion warning text fyi reproduce repro sent forwarded pasted script runbook checklist wiki
		todo note reminder line section`
	pointers wordList = `this these that following below above here heres`
	// talkVerbs ask for words about a text, or for a text.
	talkVerbs wordList = `explain describe summarize summarise translate review proofread draft document write check read look see
		thoughts wdyt opinion`
	// labels head the person's own requests.
	labels wordList = `todo goal objective urgent request plan steps instructions rules correction ps reminder priority job one last
		second third decision approved confirmed`
)

// attribute marks as relayed each statement that may not be the person's own.
func (m *Message) attribute() {
	doubted, takenBack := false, -1
	for i := range m.sentences {
		s, said := &m.sentences[i], m.said(i)
		from := s.handOver(said)
		for j := range said {
			said[j].relayed = said[j].relayed || doubted || s.origin != typed || said[j].start >= from
		}
		if s.origin == pasted {
			continue
		}
		if doubted {
			s.origin = relayed
		}
		if s.asksAboutText(said) {
			takenBack = i - 1
		}
		if s.namesSource() {
			takenBack = i
		}
		doubted = s.origin == relayed || from <= len(s.words) && !s.beforePaste || m.leadsToText(i)
	}
	for i := range m.statements {
		m.statements[i].relayed = m.statements[i].relayed || m.statements[i].sentence <= takenBack
	}
}

// namesSource reports whether a sentence puts what came before it down to someone else, or signs it.
func (s *sentence) namesSource() bool {
	reports := func(item phrase) bool {
		return (item.ends(reportingVerbs) || item.starts(`says said`)) && item[len(item)-1].pause != ':' && !item.has(`i ive you`)
	}
	signs := (s.item == "--" || strings.HasPrefix(s.text, "—")) && len(s.words) <= 3
	credits := s.words.contains("copied|pasted|quoted|taken|sent from", "according to", "advice|suggestion|recommendation")
	return signs || credits || slices.ContainsFunc(s.words.items(), reports)
}

// handOver returns the word, after a colon or a "says", at which someone else's words, or a text to be written, may start.
func (s *sentence) handOver(said []Statement) int {
	for i, w := range s.words {
		if w.pause != ':' && w.in(reportingVerbs) && !s.words[:i].has(`i`) {
			return i + 1
		} else if w.pause != ':' {
			continue
		}
		intro := s.words[:i+1]
		isOrder := slices.ContainsFunc(said, func(o Statement) bool { return o.start <= i && o.isOwn() })
		isLabel := len(intro.content().without(labels+" "+fillers)) == 0 && !intro.has(pointers) || len(intro) == 1 && w.stage()
		ownWork := isOrder && !intro.has(material+" "+talkVerbs+" "+pointers+" "+reportingVerbs)
		adopted := slices.ContainsFunc(said, func(o Statement) bool { return o.start <= i && o.adopts() })
		if !isLabel && !ownWork && !adopted {
			return i + 1
		}
	}
	return len(s.words) + 1
}

// asksAboutText reports whether a sentence wants to know something about a text, as "is this safe?" does.
func (s *sentence) asksAboutText(said []Statement) bool {
	asks := s.question || s.words.skip(fillers).starts(questionWords)
	if asks && !slices.ContainsFunc(said, Statement.grants) {
		return s.line > 1 || s.words.has(pointers+` safe`)
	}
	return s.words.has(`above thoughts wdyt`) || s.line > 1 && s.words.has(talkVerbs) && s.words.has(pointers)
}

// leadsToText reports whether what follows a sentence may be an unmarked paste.
func (m *Message) leadsToText(i int) bool {
	s, said := &m.sentences[i], m.said(i)
	if s.beforePaste || s.introduces && slices.ContainsFunc(said, Statement.adopts) {
		return false
	}
	points := s.words.has(`this these following below here heres`)
	endsLine := i+1 == len(m.sentences) || m.sentences[i+1].line != s.line
	if slices.ContainsFunc(said, Statement.isOwn) {
		if endsLine {
			return points || s.words.has(material+" "+talkVerbs)
		}
		return points && s.words.has(talkVerbs)
	}
	if _, rest := cutReply(s.words); len(rest.without(labels)) == 0 {
		return false
	}
	reports := s.words.has(`sent forwarded pasted`) && !s.words.has(`i`)
	aboutText := s.question || s.words.starts(questionWords) || s.words.has(material+" "+talkVerbs+` got found from`)
	return endsLine || s.line > 1 || reports || points && aboutText
}

// isOwn reports whether a statement asks for or rules out something that the reader knows.
func (s Statement) isOwn() bool { return s.mood != offer && (len(s.Actions) > 0 || s.mood == forbid) }

// adopts reports whether a statement is "run this" or "do the following", which makes what follows the person's own.
func (s Statement) adopts() bool { return s.mood == order && s.generic() && !s.question }
