package intent

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A quotation mark with no partner this near opens nothing.
const maxQuoteBytes = 600

// cutQuotation takes a quotation or a code span off the front of text, and returns its opening mark.
func cutQuotation(text string) (inner, rest string, mark rune) {
	text = strings.TrimLeft(text, " \t(*")
	mark, size := utf8.DecodeRuneInString(text)
	at := slices.Index([]rune("`\"'“„‘«「"), mark)
	if at < 0 {
		return "", text, 0
	}
	closing := string([]rune("`\"'””’»」")[at])
	if mark == '`' {
		size = len(text) - len(strings.TrimLeft(text, "`"))
		closing = text[:size]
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
		case i > 1 && (unicode.IsUpper(r) || text[i-2:i] == "..") && strings.ContainsAny(text[i-1:i], ".,;!?") && opensWithCue(text[i:]):
		default:
			continue
		}
		return text[:i], text[i:]
	}
	return text, ""
}

// opensWithCue tells "bug.Don't push", where a space is missing, from a name with a dot in it.
func opensWithCue(text string) bool {
	first, _, _ := strings.Cut(text[:min(len(text), 16)], " ")
	return (cues + ` do please`).has(normalize(first))
}

// isSign reports whether a character is an emoji, an arrow, an invisible mark or the like.
func isSign(r rune) bool {
	return r > unicode.MaxASCII && r != '👍' && unicode.In(r, unicode.S, unicode.Cf, unicode.Variation_Selector)
}

// unspaced reports whether a letter is Chinese, Japanese or Korean.
func unspaced(r rune) bool { return r >= 0x2E80 && unicode.IsLetter(r) }

func (s *sentence) addQuotation(inner string, code bool) {
	if code {
		s.code = append(s.code, inner)
	}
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
	if first, second, _ := strings.Cut(text, "/"); second != "" && stepVerb(word{text: first}) != "" && stepVerb(word{text: second}) != "" {
		s.words = append(s.words, phraseOf(first+" or "+second)...) // "commit/push"
	} else if text != "" {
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
	case strings.ContainsAny(trail, ".!;…"+wideEnds), text == "" && strings.ContainsFunc(token, isSign):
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
	if token = strings.TrimFunc(token, isSign); strings.Trim(token, "-–—>=") == "" {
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
	text = strings.TrimPrefix(text, "l'") // a French or Italian article
	switch text {
	case "we'll":
		return "ill" // not "well"
	case "we're":
		return "we" // not "were"
	}
	return strings.ReplaceAll(text, "'", "")
}
