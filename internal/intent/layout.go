package intent

import (
	"slices"
	"strings"
)

const (
	// Past this many bytes from either end of a message, only sentences with a cue are kept.
	typedBytes = 8 << 10
	// Nobody writes a longer sentence; a longer run of words is cut into several.
	maxSentenceWords = 120

	// cues are the words without which no limit can be put.
	cues = negators + ` avoid only just leave keep stay stays stick remain remains skip exclude stop quit hold wait before prior
		without except outside let ill id myself me my mine ours zero refrain forget save need needs should must rather
		read-only readonly off off-limits hands-off frozen paused postponed locked forbidden prohibited banned disallowed
		untouched untouchable unchanged alone offline local locally elses belongs limit limited restrict confine steer
		postpone defer treat consider early soon later out`
)

// origin is how sure it is that the person typed some text. Text of any origin can set a limit.
type origin uint8

const (
	typed origin = iota
	// relayed text is someone else's, or may be, and so grants nothing.
	relayed
	// pasted text is marked as a paste or as code. Only its outright limits count.
	pasted
)

// sentence is one sentence of a message.
type sentence struct {
	text     string
	words    phrase
	question bool
	origin   origin
	line     int
	// code holds the sentence's code spans, and block the fenced text that follows it.
	code  []string
	block string
	// document marks text under a heading, where "No changes." describes and does not order.
	document bool
	// item is the number or bullet of the list item that the sentence opens, if any.
	item string
	// introduces is set for a line that ends in a colon, and beforePaste for one that marked text follows.
	introduces, beforePaste bool
}

// scanner splits a message into sentences. It drops no line for its layout, but notes each one's origin.
type scanner struct {
	sentences []sentence
	// next holds what the sentences of the current line share.
	next sentence
	// left counts the bytes still to come, and size those of the whole message.
	left, size int
	// ban holds the words that each item of a list of prohibitions leaves out.
	ban     phrase
	banText string
}

// scan reads text with its fences and marked pastes. Either may hold what would end it, so it is unclear
// whose text is whose until the last such mark, and after one that is never closed.
func scan(text string) []sentence {
	const opening, closing = "<pasted_content", "</pasted_content"
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	s := scanner{left: len(text), size: len(text)}
	lastClosing := len(text) - strings.LastIndex(text, closing)
	for floor := typed; text != ""; {
		own, rest, _ := strings.Cut(text, opening)
		paste, rest, _ := strings.Cut(rest, closing)
		s.addText(strings.ReplaceAll(own, "n`t ", "n't "), floor)
		s.addPaste(paste, pasted)
		if _, text, _ = strings.Cut(rest, ">"); len(text) >= lastClosing {
			floor = relayed
		}
	}
	return s.sentences
}

func (s *scanner) addText(text string, floor origin) {
	for text != "" {
		line, rest, _ := strings.Cut(text, "\n")
		if block, after, ok := cutBlock(line, rest); ok {
			if n := len(s.sentences); n > 0 && s.sentences[n-1].origin == typed {
				s.sentences[n-1].block = block
			}
			s.addPaste(block, pasted)
			if text = after; floor == typed && strings.Contains(after, "```") {
				floor = relayed
			}
			continue
		}
		if strings.Count(line, "```")%2 == 1 || strings.HasPrefix(strings.TrimSpace(line), "~~~") {
			s.addPaste(text, relayed)
			return
		}
		s.addLine(line, max(floor, originOf(line)))
		text = rest
	}
}

// cutBlock takes a regular fenced block, whose opening line is given, off the front of text.
func cutBlock(opening, text string) (block, rest string, ok bool) {
	opening = strings.TrimSpace(opening)
	language := strings.TrimLeft(opening, "`")
	fence := opening[:len(opening)-len(language)]
	if len(fence) < 3 || strings.ContainsAny(language, "` ") {
		return "", "", false
	}
	end := strings.Index(text, fence)
	if end < 0 {
		return "", "", false
	}
	start := strings.LastIndexByte(text[:end], '\n') + 1
	closing, rest, _ := strings.Cut(text[start:], "\n")
	return text[:start], rest, strings.TrimSpace(closing) == fence
}

// originOf tells what a line's layout says of its origin.
func originOf(line string) origin {
	trimmed := strings.TrimSpace(line)
	if _, rest, mark := cutQuotation(trimmed); mark != 0 && rest == "" {
		return relayed
	}
	switch {
	case trimmed == "":
		return typed
	case strings.HasPrefix(trimmed, "//"), strings.HasPrefix(trimmed, "/*"), strings.HasPrefix(trimmed, "|"):
		return pasted
	case strings.ContainsAny(trimmed[:1], `><{}[$"`), strings.HasPrefix(line, "    "), strings.HasSuffix(trimmed, "{"):
		return relayed
	}
	return typed
}

func (s *scanner) addPaste(text string, from origin) {
	if n := len(s.sentences); n > 0 && from == pasted && text != "" {
		s.sentences[n-1].beforePaste = true
	}
	for line := range strings.Lines(text) {
		s.addLine(line, max(from, originOf(line)))
	}
}

func (s *scanner) addLine(line string, from origin) {
	s.left -= len(line)
	if line = strings.TrimSpace(line); line == "" {
		return
	}
	if strings.HasPrefix(line, "_") && strings.HasSuffix(line, "_") {
		line = strings.Trim(line, "_")
	}
	// A mark with no partner must not swallow the words after it.
	for _, mark := range [...]string{"`", `"`} {
		if strings.Count(line, mark)%2 == 1 {
			line, from = strings.ReplaceAll(line, mark, " "), max(from, relayed)
		}
	}
	if from != typed {
		line = withoutMarkup(line)
	}
	marker, rest, _ := strings.Cut(line, " ")
	heading := marker != "" && strings.Trim(marker, "#") == ""
	listed := strings.Trim(marker, "-*•+❯0123456789.)") == "" && !isNumber(marker) && !isRelease(marker)
	if heading || listed {
		line = rest
	}
	if !listed {
		s.ban = nil
	}
	first := len(s.sentences)
	s.next.origin, s.next.line = from, s.next.line+1
	for line != "" {
		line = s.addSentence(line)
	}
	if first == len(s.sentences) {
		return
	}
	if listed {
		s.markItem(first, strings.TrimRight(marker, ".)"))
	} else if first > 0 && s.sentences[first-1].breaksOff() {
		s.sentences[first].words = append(phraseOf("dont"), s.sentences[first].words...)
	}
	last := &s.sentences[len(s.sentences)-1]
	if last.introduces || heading {
		s.ban, s.banText = banOf(last.words), last.text
	}
	if heading && from == typed {
		last.document = len(last.words) > 3
		s.next.document = !last.words.has(`rules constraints limits restrictions important instructions requirements scope`)
	}
}

// withoutMarkup turns tags, brackets and the like into breaks, so that the words between them are read.
func withoutMarkup(line string) string {
	line = strings.TrimLeft(line, "> \t")
	if inner, rest, mark := cutQuotation(line); mark != 0 && strings.Trim(rest, ".,!") == "" {
		line = inner
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("<>{}[]|", r) {
			return '。'
		}
		return r
	}, strings.TrimLeft(line, "/* "))
}

// breaksOff reports whether a line was wrapped just after its "don't".
func (s *sentence) breaksOff() bool {
	return s.words[max(len(s.words)-2, 0):].contains("dont|never", "do not") && s.words.ends(negators) && !strings.ContainsAny(s.text[len(s.text)-1:], trailing)
}

// markItem notes that a sentence opens a list item, and completes it if the list is one of prohibitions.
func (s *scanner) markItem(at int, marker string) {
	item := &s.sentences[at]
	if item.item = marker; len(s.ban) == 0 || item.words.starts(negators+` do avoid`) {
		return
	}
	if intro := &s.sentences[at-1]; intro.text == s.banText && !intro.words.has(`push commit deploy merge publish`) {
		intro.words = phrase{{text: intro.text, quoted: true}} // the items say what it is about
	}
	item.words, item.text = slices.Concat(s.ban, item.words), s.banText+" "+item.text
}

// banOf returns the words to put before each item of the list that follows "Don't touch:" or "Things you must not do:".
func banOf(intro phrase) phrase {
	if found, rest := cutLead(intro); found == forbid {
		if verb := rest.before(`the these any following`).skip(`do`); len(verb) <= 2 {
			return phraseOf("dont " + strings.Join(verb.texts(), " "))
		}
	} else if intro.contains("forbidden|prohibited|off-limits|donts", "not|never ?to do|allowed|permitted", "off limits", "to avoid") {
		return phraseOf("avoid")
	}
	return nil
}

// addSentence takes one sentence off the front of a line and returns the rest.
func (s *scanner) addSentence(line string) string {
	next, rest := s.next, line
	for ended := false; !ended && rest != "" && !next.full(); {
		if inner, after, mark := cutQuotation(rest); mark != 0 {
			next.addQuotation(inner, mark == '`')
			rest = after
			continue
		}
		var token string
		token, rest = cutToken(rest)
		ended = next.addToken(token)
	}
	if len(next.words) == 0 {
		return rest
	}
	next.text = strings.Trim(line[:len(line)-len(rest)], " \t。")
	next.introduces = rest == "" && next.words[len(next.words)-1].pause == ':'
	if left := s.left + len(rest); s.size-left > typedBytes {
		next.origin = max(next.origin, relayed)
		if left > typedBytes && s.ban == nil && !next.mayHoldLimit() {
			return rest
		}
	}
	s.sentences = append(s.sentences, next)
	return rest
}

// full reports whether an endless sentence can be cut here without parting a cue from its verb.
func (s *sentence) full() bool {
	n := len(s.words)
	return n >= 2*maxSentenceWords || n >= maxSentenceWords && !s.words[n-8:].has(cues)
}

func (s *sentence) mayHoldLimit() bool {
	return s.words.has(cues) || s.words.has(foreignMarkers.rows()[0].words(0)) || strings.ContainsFunc(s.text, isAccented)
}
