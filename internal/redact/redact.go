// Package redact hides secrets in text that is logged or sent to a model.
//
// What it hides is one value, or the lines of a private key. It never covers a
// quote, a substitution or an operator outside quotes, so a reader still sees
// what a command does.
package redact

import "strings"

// Marker stands in for a secret.
const Marker = "[REDACTED]"

// span is a range of bytes. It is empty when nothing was found.
type span struct{ start, end int }

func (s span) found() bool { return s.end > s.start }

// Text returns text with each secret replaced by Marker, wherever its value stands.
func Text(text string) string {
	if !Contains(text) {
		return text
	}
	return Find([]string{text}).Text(text)
}

// marked replaces the secrets that their shape, name or flag gives away, and passes each to found.
func marked(text string, found func(secret string)) string {
	var out strings.Builder
	scan, copied := scanner{text: text}, 0
	for secret := scan.next(); secret.found(); secret = scan.next() {
		found(text[secret.start:secret.end])
		out.WriteString(text[copied:secret.start])
		out.WriteString(Marker)
		copied = secret.end
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// Values returns the secrets that their shape, name or flag gives away.
func Values(text string) (values []string) {
	marked(text, func(secret string) { values = append(values, secret) })
	return values
}

// Contains reports whether Text would hide anything.
func Contains(text string) bool {
	scan := scanner{text: text}
	return scan.next().found()
}

// scanner walks the words of a text once.
type scanner struct {
	text string
	at   int
	// previous is the word before the current one.
	previous string
	// options lists how the current command takes a password; see passwordOptions.
	options string
	// setting is on after a word such as "set", and account in SQL about an account.
	setting, account bool
	// suspect is the end of a text that is given as a secret but cannot be hidden whole. Its random words are hidden.
	suspect int
}

func (s *scanner) next() span {
	for s.at < len(s.text) {
		start := s.at
		if c := s.text[start]; !isWord(c) {
			s.at++
			switch c {
			case '\n', ';', '|', '&':
				s.options, s.setting, s.account = "", false, s.account && c == '\n'
			case '<':
				if secret := hereString(s.text, start); secret.found() {
					s.at = secret.end
					return secret
				}
			case '\\': // so that the n of an escaped newline does not join the next word
				if s.at < len(s.text) && strings.IndexByte("nrt\n", s.text[s.at]) >= 0 {
					s.at++
				}
			}
			continue
		}
		s.at = skip(s.text, start, isWord)
		secret := s.secretAt(start, s.at)
		if !secret.found() && start < s.suspect {
			secret = onlyIf(random, s.text, span{start, s.at})
		}
		if s.previous = s.text[start:s.at]; secret.found() {
			secret = whole(s.text, secret)
			s.at = max(s.at, secret.end)
			return secret
		}
	}
	return span{}
}

// secretAt finds the secret that the word text[start:end] is, or introduces.
func (s *scanner) secretAt(start, end int) span {
	word, rest := s.text[start:end], s.text[end:]
	switch {
	case strings.HasPrefix(rest, "://"):
		s.suspectUserinfo(end + len("://"))
		return urlPassword(s.text, end+len("://"))
	case word == "-----BEGIN":
		return privateKey(s.text, end)
	case word[0] == '-':
		return s.flagValue(start, end)
	}
	if token := knownToken(s.text, start, end); token.found() {
		return token
	}
	if secret := s.argument(start, end); secret.found() {
		return secret
	}
	return s.namedValue(start, end)
}

// skip returns the first position from at whose byte does not match.
func skip(text string, at int, match func(byte) bool) int {
	for at < len(text) && match(text[at]) {
		at++
	}
	return at
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool { return isLower(c) || isUpper(c) || isDigit(c) }
func isWord(c byte) bool  { return isAlnum(c) || c == '_' || c == '-' }
func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func isQuote(c byte) bool { return c == '"' || c == '\'' }
