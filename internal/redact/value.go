package redact

import "strings"

// lookAhead is how much of a value is read to tell whether it is a secret. It keeps the scan linear.
const lookAhead = 256

func ahead(text string, from int) string { return text[:min(len(text), from+lookAhead)] }

// namedValue finds the value that follows a secret's name: NAME=value, "name": "value", <name>value, set NAME value.
func (s *scanner) namedValue(start, end int) span {
	text, name := s.text, s.text[start:end]
	afterName := skipQuote(text, end)
	if strings.HasPrefix(text[afterName:], "]") {
		afterName++
	}
	operator := skip(text, afterName, isBlank)
	if operator == len(text) || strings.HasSuffix(text[:start], "${") {
		return span{}
	}
	if text[operator] != '=' && text[operator] != ':' {
		return s.followingValue(start, end, operator)
	}
	at := operator + 1
	adjoins := text[operator] == '=' && operator == end && !strings.HasPrefix(text[at:], "=")
	if at < len(text) && !adjoins && (text[at] == '=' || text[at] == '>') {
		at++
	}
	if !adjoins { // in a shell, what follows a blank is a command
		at = skip(text, at, isBlank)
	}
	named := SecretName(name) || valueOf(s.previous, name)
	switch {
	case name == "auth" && strings.HasPrefix(text[at:], "("):
		s.suspectUpTo(at, ")")
	case strings.EqualFold(name, "cookie"):
		s.suspectUpTo(at, `"'`)
	case named && (adjoins || skipQuote(text, at) > at):
		s.suspectValue(at)
	}
	switch {
	case !named && mayNameSecret(name):
		return onlyIf(random, text, value(text, at))
	case !named:
		return span{}
	case hasSuffixFold(name, "authorization") && !adjoins:
		return authorization(text, skipQuote(text, at))
	case adjoins || skipQuote(text, at) > at:
		return value(text, at)
	}
	return onlyIf(unlikeWord, text, value(text, at)) // unquoted, it may be prose or code
}

// followingValue finds a value that no operator joins to its name, text[start:end].
func (s *scanner) followingValue(start, end, at int) span {
	text, name := s.text, s.text[start:end]
	if s.account && (strings.EqualFold(name, "password") || strings.EqualFold(name, "by")) {
		if quoted := sqlString(text, at); quoted.found() {
			return quoted
		}
	}
	switch {
	case strings.EqualFold(s.previous, "set") && strings.EqualFold(name, "password"):
		s.suspectUpTo(at, ";")
		return span{}
	case len(name) < len("token") || !SecretName(name):
		return span{}
	case text[at] == '>' && strings.HasSuffix(text[:start], "<"):
		return value(text, at+1)
	case text[at] == '-' || !isBlank(text[at-1]):
		return span{}
	case s.setting && (strings.Contains(name, "_") || !isBlank(text[start-1]) || name == strings.ToUpper(name)):
		return value(text, at)
	case strings.HasPrefix(text[at:], "is "), strings.HasPrefix(text[at:], "to "):
		at += len("is ")
	}
	if strings.HasPrefix(text[at:], "`") {
		at++
	}
	return onlyIf(random, text, value(text, at))
}

// sqlString finds the text of a string that may be quoted again for a shell.
func sqlString(text string, at int) span {
	opening := skip(text, at, func(c byte) bool { return c == '(' || c == 'E' || c == 'N' })
	start := skip(text, opening, func(c byte) bool { return isQuote(c) || c == '\\' })
	if start == opening {
		return span{}
	}
	return value(text, start-1)
}

func authorization(text string, at int) span {
	end := skip(text, at, isWord)
	switch strings.ToLower(text[at:end]) {
	case "bearer", "basic", "token", "bot", "apikey", "key", "negotiate":
		return value(text, skip(text, end, isBlank))
	}
	return onlyIf(unlikeWord, text, value(text, at))
}

// urlPassword finds the password, or lone token, in the authority that starts at the given position.
func urlPassword(text string, at int) span {
	colon := skip(ahead(text, at), at, func(c byte) bool { return isInert(c) && strings.IndexByte(":/?#", c) < 0 })
	if !strings.HasPrefix(text[colon:], ":") || strings.HasPrefix(text[colon:], ":x-oauth-basic@") {
		if user, _, ok := strings.Cut(text[at:min(colon+len(":x-oauth-basic@"), len(text))], "@"); ok && len(user) >= 12 {
			return onlyIf(random, text, span{at, min(colon, at+len(user))})
		}
		return span{}
	}
	start := colon + 1
	rest, _, _ := strings.Cut(text[start:literalEnd(text, start, true)], " ")
	if port := skip(rest, 0, isDigit); port == len(rest) || strings.IndexByte("/?#", rest[port]) >= 0 {
		return span{}
	}
	length := 0
	for i := 0; i < len(rest) && (length == 0 || rest[i] != '/'); i++ {
		if rest[i] != '@' {
			continue
		}
		if length = i; startsWithHost(rest[i+1:]) {
			break
		}
	}
	if rest[:length] == Marker {
		return span{}
	}
	return span{start, start + length}
}

// startsWithHost reports whether text begins with a dotted name in lower case, or an IPv4 address.
func startsWithHost(text string) bool {
	host := text[:skip(text, 0, func(c byte) bool { return isWord(c) || c == '.' })]
	last := host[strings.LastIndexByte(host, '.')+1:]
	return last != host && host == strings.ToLower(host) && plainWords(last)
}

// value returns the literal that starts at the given position.
func value(text string, at int) span {
	start := skipQuote(text, at)
	quoted := start > at
	end := literalEnd(text, start, quoted && encloses(text, start-1))
	literal := strings.TrimRight(text[start:end], " ")
	if host := strings.LastIndexByte(literal, '@'); host > 0 && startsWithHost(literal[host+1:]) {
		literal = literal[:host]
	}
	if strings.HasPrefix(text[end:], "(") && !quoted || !secretLiteral(literal) {
		return span{}
	}
	return span{start, start + len(literal)}
}

// whole extends a secret that fills the look-ahead to the end of its encoded text.
func whole(text string, secret span) span {
	for secret.end-secret.start >= lookAhead {
		secret.end = skip(text, secret.end, func(c byte) bool { return isWord(c) || strings.IndexByte("+/=%", c) >= 0 })
		end := dottedEnd(text, secret.end)
		if end == secret.end {
			break
		}
		secret.end = end
	}
	return secret
}

// secretLiteral rules out switches, paths, addresses and references to a secret kept elsewhere.
func secretLiteral(literal string) bool {
	if len(literal) < 3 || strings.Contains(literal, "://") || strings.Contains(literal, "..") {
		return false
	}
	for _, prefix := range [...]string{"./", "~", "@", "[", "***", "process.env", "os.environ", "env.", "secrets.", "self.", "id="} {
		if strings.HasPrefix(literal, prefix) {
			return false
		}
	}
	switch strings.ToLower(literal) {
	case "true", "false", "null", "none", "nil", "yes", "off", "undefined", "include", "same-origin":
		return false
	}
	return literal[0] != '/' || looksEncoded(literal)
}

// onlyIf keeps a candidate that passes a test.
func onlyIf(test func(string) bool, text string, candidate span) span {
	if test(text[candidate.start:candidate.end]) {
		return candidate
	}
	return span{}
}

// unlikeWord reports whether a literal is unlike a word or an identifier.
func unlikeWord(literal string) bool {
	return len(literal) >= 6 && strings.ContainsAny(literal, "0123456789!#+") || len(literal) >= 20 && looksEncoded(literal) && !strings.Contains(literal, "_")
}

// random is stricter than unlikeWord, for places where names and paths are as likely as secrets.
func random(literal string) bool {
	literal = strings.TrimRight(literal, ".")
	if len(literal) < 8 || strings.ContainsAny(literal, ". ") || strings.Contains(literal, "/") && !looksEncoded(literal) {
		return false
	}
	changes, lower, upper := 0, false, false
	for i := range len(literal) {
		lower, upper = lower || isLower(literal[i]), upper || isUpper(literal[i])
		if i > 0 && isAlnum(literal[i]) && isAlnum(literal[i-1]) && isDigit(literal[i]) != isDigit(literal[i-1]) {
			changes++
		}
	}
	return changes >= 4 || changes > 0 && lower && upper
}

// plainWords reports whether text could be the name of a program, path, host or environment, such as "prod-db-1".
func plainWords(text string) bool {
	const longestWord, longestNumber = 12, 5
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" ./-_~", r) }) {
		letters := isAlnum(word[0]) && !isDigit(word[0]) && skip(word, 1, isLower) == len(word)
		number := skip(word, 0, isDigit) == len(word)
		if (!letters || len(word) > longestWord) && (!number || len(word) > longestNumber) {
			return false
		}
	}
	return true
}

// skipQuote steps over one quote, escaped or not.
func skipQuote(text string, at int) int {
	quote := at
	if quote < len(text) && text[quote] == '\\' {
		quote++
	}
	if quote < len(text) && isQuote(text[quote]) {
		return quote + 1
	}
	return at
}

// isInert reports whether a shell takes the character as part of a literal word.
func isInert(c byte) bool {
	switch c {
	case '"', '\'', '`', '$', '\\', ';', '&', '|', '<', '>', '(', ')', '{', '}', 0x7f:
		return false
	}
	return c > ' '
}
