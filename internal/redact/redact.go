// Package redact hides secrets in text that is logged or sent to a model.
//
// What it hides is always part of one word, or the lines of a private key. It
// never covers an operator, a quote, an expansion, a path or a host, so a
// reader still sees everything that a command does.
package redact

import "strings"

// Marker stands in for a secret.
const Marker = "[REDACTED]"

// span is a range of bytes. It is empty when nothing was found.
type span struct{ start, end int }

func (s span) found() bool { return s.end > s.start }

// Text returns text with each secret replaced by Marker.
func Text(text string) string {
	scan := scanner{text: text}
	secret := scan.next()
	if !secret.found() {
		return text
	}
	var out strings.Builder
	copied := 0
	for ; secret.found(); secret = scan.next() {
		out.WriteString(text[copied:secret.start])
		out.WriteString(Marker)
		copied = secret.end
	}
	out.WriteString(text[copied:])
	return out.String()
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
	// passwordFlag is the short flag that takes a password in the current command.
	passwordFlag string
}

func (s *scanner) next() span {
	for s.at < len(s.text) {
		start := s.at
		if c := s.text[start]; !isWord(c) {
			s.at++
			switch c {
			case '\n', ';', '|', '&':
				s.passwordFlag = ""
			case '\\': // so that the n of an escaped newline does not join the next word
				if s.at < len(s.text) && strings.IndexByte("nrt\n", s.text[s.at]) >= 0 {
					s.at++
				}
			}
			continue
		}
		s.at = skip(s.text, start, isWord)
		if secret := s.secretAt(start, s.at); secret.found() {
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
		return urlPassword(s.text, end+len("://"))
	case word == "-----BEGIN":
		return privateKey(s.text, end)
	case word[0] == '-':
		return s.flagValue(start, end)
	}
	if token := knownToken(s.text, start, end); token.found() {
		return token
	}
	if flag := passwordFlagOf(word); flag != "" {
		s.passwordFlag = flag
	}
	if word == "Bearer" {
		return randomOnly(s.text, value(s.text, skip(s.text, end, isBlank)))
	}
	return assignedValue(s.text, start, end)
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
