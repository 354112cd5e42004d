package intent

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// Of a message longer than twice this, the middle is taken for a paste.
	typedBytes = 8 << 10
	// A quotation mark with no partner this near opens nothing.
	maxQuoteBytes = 600
	// Nobody writes a longer sentence; a longer run of words is cut into several.
	maxSentenceWords = 120
)

// sentence is one sentence of a message.
type sentence struct {
	text     string
	words    phrase
	question bool
	// relayed text is someone else's, or may be: it can set a limit, but never grants.
	relayed bool
	// document marks text under a heading, where "No changes." describes and does not order.
	document bool
	// introduces is set for a line that ends in a colon.
	introduces bool
}

// scanner splits a message into sentences, leaving out what is plainly pasted.
type scanner struct {
	sentences []sentence
	// commands holds the text of each code span and fenced block.
	commands []snippet
	relayed  bool
	document bool
	// pastedBytes counts what has been read from the middle of a long message.
	pastedBytes int
}

// snippet is code that a message quotes.
type snippet struct {
	text string
	// sentence is the index of the sentence that holds or precedes it, or -1.
	sentence int
}

func scan(text string) scanner {
	var s scanner
	text = withoutPastes(text)
	offset, fenceStart := 0, -1
	for line := range strings.Lines(text) {
		start := offset
		offset += len(line)
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "```") && strings.Count(line, "```") == 1:
			if fenceStart < 0 {
				fenceStart = offset
				continue
			}
			s.addSnippet(text[fenceStart:start], len(s.sentences)-1)
			fenceStart = -1
		case fenceStart >= 0 || line == "" || !isProse(line):
		case start > typedBytes && offset < len(text)-typedBytes:
			s.addPastedLine(line)
		case len(line) > 2*typedBytes:
			s.addLine(line[:typedBytes])
			s.relayed = true
			s.addLine(line[len(line)-typedBytes:])
		default:
			s.addLine(line)
		}
	}
	return s
}

func withoutPastes(text string) string {
	var own strings.Builder
	for {
		before, rest, found := strings.Cut(text, "<pasted_content")
		if !found && own.Len() == 0 {
			return text
		}
		own.WriteString(before)
		if !found {
			return own.String()
		}
		own.WriteString("\n")
		// Pasted text can hold a closing tag of its own, so only the last one before the next paste counts.
		paste, _, _ := strings.Cut(rest, "<pasted_content")
		text = rest[len(paste):]
		if end := strings.LastIndex(paste, "</pasted_content"); end >= 0 {
			_, after, _ := strings.Cut(paste[end:], ">")
			text = rest[len(paste)-len(after):]
		}
	}
}

// isProse is false for block quotes, tables, markup and code comments.
func isProse(line string) bool {
	return !strings.ContainsAny(line[:1], ">|<{}") && !strings.HasPrefix(line, "//") && !strings.HasPrefix(line, "/*") &&
		!strings.HasPrefix(line, "+/") && !strings.HasSuffix(line, "{")
}

func (s *scanner) addSnippet(text string, sentence int) {
	if !s.relayed && len(text) <= typedBytes {
		s.commands = append(s.commands, snippet{text, sentence})
	}
}

// addPastedLine reads a line only if it is an outright prohibition.
func (s *scanner) addPastedLine(line string) {
	s.relayed = true
	opening := strings.ToLower(strings.TrimLeft(line[:min(len(line), 12)], "-* "))
	prohibits := strings.HasPrefix(opening, "don") || strings.HasPrefix(opening, "do not") || strings.HasPrefix(opening, "never")
	if prohibits && s.pastedBytes+len(line) < 2*typedBytes {
		s.pastedBytes += len(line)
		s.addLine(line)
	}
}

func (s *scanner) addLine(line string) {
	if marker, rest, _ := strings.Cut(line, " "); strings.Trim(marker, "#") == "" {
		s.document = true
		line = rest
	} else if strings.Trim(marker, "-*•+$❯0123456789.)") == "" && !isNumber(marker) && !isVersion(marker) {
		line = rest
	}
	for line != "" {
		line = s.addSentence(line)
	}
	if n := len(s.sentences); n > 0 && s.sentences[n-1].introduces && introducesPaste(s.sentences[n-1].words) {
		s.relayed = true
	}
}

func isVersion(text string) bool { return strings.Contains(strings.TrimRight(text, "."), ".") }

// introducesPaste reports whether a line that ends in a colon is followed by someone else's text.
func introducesPaste(words phrase) bool {
	const material wordList = `following this below here heres error errors log logs output issue ticket email mail
		message comment report description trace readme docs page thread fyi from`
	if words.skip(fillers).at(0, `do run execute implement follow perform apply`) {
		return false
	}
	return words.has(material) || words.has(reportingVerbs)
}

// addSentence takes one sentence off the front of a line and returns the rest.
func (s *scanner) addSentence(line string) string {
	next := sentence{relayed: s.relayed, document: s.document}
	rest := line
	for ended := false; !ended && rest != "" && len(next.words) < maxSentenceWords; {
		var token string
		if inner, after, mark := cutQuotation(rest); mark != 0 {
			next.addQuotation(inner, mark == '`')
			if mark == '`' {
				s.addSnippet(inner, len(s.sentences))
			}
			rest = after
			continue
		}
		token, rest = cutToken(rest)
		if strings.HasPrefix(token, `"`) || strings.HasPrefix(token, "“") {
			s.relayed, next.relayed = true, true // a quotation that runs past its line
		}
		ended = next.addToken(token)
	}
	if len(next.words) > 0 {
		next.text = strings.TrimSpace(line[:len(line)-len(rest)])
		next.introduces = rest == "" && next.words[len(next.words)-1].pause == ':'
		s.sentences = append(s.sentences, next)
	}
	return rest
}

// cutQuotation takes a quotation or a code span off the front of text, and returns its opening mark.
func cutQuotation(text string) (inner, rest string, mark rune) {
	text = strings.TrimLeft(text, " \t(*")
	mark, size := utf8.DecodeRuneInString(text)
	var closing string
	switch mark {
	case '`':
		size = len(text) - len(strings.TrimLeft(text, "`"))
		closing = text[:size]
	case '"', '\'':
		closing = text[:1]
	case '“', '„':
		closing = "”"
	case '‘':
		closing = "’"
	case '«':
		closing = "»"
	case '「':
		closing = "」"
	default:
		return "", text, 0
	}
	body := text[size:]
	window := body[:min(len(body), maxQuoteBytes)]
	for from := 0; ; {
		at := strings.Index(window[from:], closing)
		if at < 0 {
			return "", text, 0
		}
		end := from + at
		from = end + len(closing)
		following, _ := utf8.DecodeRuneInString(body[from:])
		if apostrophe := (mark == '\'' || mark == '‘') && unicode.IsLetter(following); !apostrophe {
			return body[:end], body[from:], mark
		}
	}
}

// cutToken takes a word and its punctuation off the front. Where a script has
// no spaces, a word ends at punctuation or where Latin letters start.
func cutToken(text string) (token, rest string) {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	first, _ := utf8.DecodeRuneInString(text)
	for i, r := range text {
		switch {
		case strings.ContainsRune(wideEnds+widePauses+"—", r):
			i += utf8.RuneLen(r)
		case i > 0 && (unicode.IsSpace(r) || r == '`' || r == '「' || r == '“'):
		case i > 0 && unspaced(r) != unspaced(first) && !strings.ContainsRune(".,;:!?)", r):
		case i > 0 && unspaced(first) && strings.ContainsRune(",;:!?", r):
			i++
		default:
			continue
		}
		return text[:i], text[i:]
	}
	return text, ""
}

// unspaced reports whether a letter is Chinese, Japanese or Korean.
func unspaced(r rune) bool { return r >= 0x2E80 && unicode.IsLetter(r) }

func (s *sentence) addQuotation(inner string, code bool) {
	for field := range strings.FieldsSeq(inner) {
		if text := normalize(field); text != "" {
			s.words = append(s.words, word{text: text, code: code, quoted: !code})
			if !code && strings.HasSuffix(field, ",") {
				s.words[len(s.words)-1].pause = ','
			}
		}
	}
}

// addToken adds a word and reports whether its punctuation ends the sentence.
func (s *sentence) addToken(token string) (ended bool) {
	if strings.HasPrefix(token, "(") && len(s.words) > 0 {
		s.words[len(s.words)-1].pause = ','
	}
	text := normalize(token)
	if text != "" {
		s.words = append(s.words, word{text: text})
	}
	trail := token[len(strings.TrimRight(token, trailing)):]
	if text == "" {
		trail = token
	}
	switch {
	case len(s.words) == 0:
	case strings.ContainsAny(trail, "?\uff1f") || strings.HasPrefix(token, "¿"):
		s.question = true
		return !strings.HasPrefix(token, "¿") || strings.Contains(trail, "?")
	case strings.ContainsAny(trail, ".!;"+wideEnds):
		return !wordList(`e.g i.e etc vs`).has(text)
	case strings.ContainsAny(trail, ":"):
		s.words[len(s.words)-1].pause = ':'
	case strings.ContainsAny(trail, ",)-–—"+widePauses):
		s.words[len(s.words)-1].pause = ','
	}
	return false
}

const (
	// The full-width punctuation of Chinese and Japanese: . ! ? ; and , :
	wideEnds   = "。\uff01\uff1f\uff1b"
	widePauses = "、\uff0c\uff1a"
	trailing   = `.,;:!?)]}"'*’”»…—–` + wideEnds + widePauses
)

// normalize lower-cases a token and removes what is around the word.
func normalize(token string) string {
	if strings.Trim(token, "-–—>=") == "" {
		return ""
	}
	text := strings.TrimLeft(strings.TrimRight(token, trailing), "([{\"'‘“«¿¡`")
	if !strings.HasPrefix(text, "*.") {
		text = strings.TrimLeft(text, "*")
	}
	if strings.HasPrefix(text, "_") && strings.HasSuffix(text, "_") && !strings.HasPrefix(text, "__") {
		text = strings.Trim(text, "_")
	}
	if strings.HasSuffix(strings.TrimRight(token, ",.;:!?)"), "/*") {
		text += "*"
	}
	text = strings.ToLower(strings.ReplaceAll(text, "’", "'"))
	if text == "we'll" {
		return "ill" // not "well"
	}
	return strings.ReplaceAll(text, "'", "")
}
