package safeguard

import (
	"strings"

	"github.com/autogate/autogate/internal/redact"
)

// reading is what a line says.
type reading struct {
	// code is the line without the comment at its end, whose terms are in remark.
	code             string
	terms, remark    set
	enclosing, block *set
}

func (l *line) read() *reading {
	if l.reading != nil {
		return l.reading
	}
	r, words := &reading{code: l.text}, make([]string, 0, 32)
	for _, mark := range [...]string{" # ", " // "} {
		if code, remark, ok := strings.Cut(r.code, mark); ok && strings.Count(code, `"`)%2 == 0 {
			r.code, r.remark = strings.TrimSpace(code), termsOf(appendWords(words, remark))
		}
	}
	if words = appendWords(words, r.code); len(words) > 0 {
		r.terms = termsOf(words)
		r.terms.join(lookup("<" + words[0]))
		r.terms.join(lookup("<" + r.code[:1]))
	}
	if r.terms.has(secretTerm) && usesSecret(r.code) {
		r.terms.join(lookup("(secret)"))
	}
	if strings.Contains(r.code, "= require(") {
		r.terms.join(lookup("<import"))
	}
	l.reading = r
	return r
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isAlnum(c byte) bool { return isUpper(c) || isLower(c) || '0' <= c && c <= '9' }
func inName(c byte) bool  { return isAlnum(c) || c == '_' || c == '-' || c == '.' }

// appendWords splits text at punctuation and in camel case, into lower case. "||" is the word "or".
func appendWords(words []string, text string) []string {
	lower := []byte(text)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] += 'a' - 'A'
		}
	}
	for lowered, i := string(lower), 0; i < len(text); {
		start := i
		for i++; i < len(text) && isAlnum(text[start]) && isAlnum(text[i]); i++ {
			if isUpper(text[i]) && (!isUpper(text[i-1]) || i+1 < len(text) && isLower(text[i+1])) {
				break
			}
		}
		if isAlnum(text[start]) {
			words = append(words, lowered[start:i])
		} else if strings.HasPrefix(text[start:], "||") {
			words = append(words, "or")
		}
	}
	return words
}

// token returns the first name, number, wildcard or empty list from a position on.
func token(code string, from int) (start, end int) {
	for start = from; start < len(code); start++ {
		for _, symbol := range [...]string{"[]", "{}", "()", `""`, "''", "0.0.0.0/0", "::/0", "/**", "/*", "**", "*"} {
			if code[start] == symbol[0] && strings.HasPrefix(code[start:], symbol) {
				return start, start + len(symbol)
			}
		}
		end = start
		for end < len(code) && inName(code[end]) {
			end++
		}
		if end > start && code[start:end] != "-" {
			return start, end
		}
	}
	return start, start
}

// settings finds each name that is given a value, in the spelling of any language.
func (l *line) settings() (facts []fact) {
	code, key, list, keyEnd := l.read().code, "", "", 0
	for start, end := token(code, 0); start < end; start, end = token(code, end) {
		word, gap := code[start:end], code[keyEnd:start]
		isLast := strings.Trim(code[end:min(end+8, len(code))], `"';,] `) == ""
		value := word
		if word[len(word)-1] == '*' || strings.HasSuffix(word, "/0") {
			if value = "*"; key != "" && (gap == "" || gap == ":") {
				value = "x*" // as in "api/*" and "s3:*"
			}
			if isLast || strings.IndexByte(`"'`, code[end]) >= 0 || word[0] == '0' {
				facts = l.appendSetting(facts, list+" "+key, value, start)
			}
		} else if joins(key, gap, isLast) && (gap == "=" || key[0] == '-' || !runsOn(code[end:])) {
			facts = l.appendSetting(facts, key, value, start)
		}
		if strings.ContainsAny(gap, "[(") || list == "" && strings.ContainsAny(gap, ":=") {
			list = key
		}
		if keyEnd = end; word != "()" {
			key = shortened(word)
		}
	}
	return facts
}

// runsOn reports whether another word follows, as in prose.
func runsOn(rest string) bool { return len(rest) > 1 && rest[0] == ' ' && isLower(rest[1]) }

// joins reports whether what stands between a name and the next token makes that its value.
func joins(key, gap string, isLast bool) bool {
	if key == "" {
		return false
	}
	switch strings.Trim(gap, "\"'`[] \t\\") {
	case "=", ":", "=>", ":=", "?=", "(", ": :", "=> :", "= :":
		return true
	case ">": // of XML
		return gap == ">"
	case ",":
		return gap[0] != ',' || key == strings.ToUpper(key)
	case "":
		return isLast || key[0] == '-' || gap == ""
	}
	return false
}

// appendSetting adds a setting, with its key's denial moved to the value: "skip_auth: true" is auth, off.
func (l *line) appendSetting(facts []fact, key, value string, at int) []fact {
	words := make([]string, 0, 16)
	key = strings.TrimSpace(key)
	f := fact{line: l, key: key, value: value, terms: termsOf(appendWords(words, key))}
	f.terms.join(lookup("." + strings.Join(appendWords(words, key[strings.LastIndexAny(key, ". ")+1:]), "")))
	if key == "" || f.terms.has(genericTerm) { // "enabled" says nothing without what comes before it
		before := termsOf(appendWords(words, l.text[max(at-longestName, 0):at]))
		if f.terms.join(&before); l.parent != nil {
			f.terms.join(&l.parent.read().terms)
			f.key = shortened(l.parent.text) + key
		}
	}
	if value == "None" || value == "Optional" { // Python's, which switch nothing off
		value = "null"
	}
	if len(value) > len("999") && strings.Trim(value, "9") == "" {
		f.terms.join(lookup("=(nines)"))
	}
	terms := lookup("=" + strings.ReplaceAll(strings.Trim(strings.ToLower(value), "."), "-", ""))
	if denied := f.terms.has(negatorTerm); denied && terms.has(onTerm) {
		terms = lookup("=false")
	} else if denied && terms.has(offTerm) {
		terms = lookup("=true")
	}
	if f.terms.join(terms); f.terms == (set{}) {
		return facts
	}
	return append(facts, f)
}

// usesSecret reports whether code takes the value of something that is named like a secret. Text in quotes only mentions one.
func usesSecret(code string) bool {
	quotes, from := 0, 0
	for start, end := token(code, 0); start < end; start, end = token(code, end) {
		gap, name, rest := code[from:start], code[start:end], strings.TrimLeft(code[end:], " ")
		quotes, from = quotes+strings.Count(gap, `"`)+strings.Count(gap, "'")+strings.Count(gap, "`"), end
		gap = strings.TrimRight(gap, " ")
		isCode := quotes%2 == 0 || strings.HasSuffix(gap, "{") || strings.HasSuffix(gap, "$") || strings.HasPrefix(gap, "[")
		isValue := rest == "" || strings.IndexByte("(=:?![", rest[0]) < 0
		if isCode && isValue && !strings.HasSuffix(gap, "!") && !strings.EqualFold(name[strings.LastIndexByte(name, '.')+1:], "token") && redact.SecretName(name) {
			return true
		}
	}
	return false
}
