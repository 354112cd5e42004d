package redact

import "strings"

// lookAhead is how much of a value is read to tell whether it is a secret. It keeps the scan linear.
const lookAhead = 256

func ahead(text string, from int) string { return text[:min(len(text), from+lookAhead)] }

// assignedValue finds the value in NAME=value, name: value and "name": "value".
func assignedValue(text string, start, end int) span {
	afterName := skipQuote(text, end)
	operator := skip(text, afterName, isBlank)
	if operator == len(text) || text[operator] != '=' && text[operator] != ':' {
		return span{}
	}
	name := text[start:end]
	if !SecretName(name) || strings.HasSuffix(text[:start], "${") {
		return span{}
	}
	at := operator + 1
	if text[operator] == '=' && operator == end && !strings.HasPrefix(text[at:], "=") {
		return value(text, at) // in a shell, what follows a blank is a command
	}
	if at < len(text) && (text[at] == '=' || text[at] == '>') {
		at++
	}
	at = skip(text, at, isBlank)
	if hasSuffixFold(name, "authorization") {
		return authorization(text, skipQuote(text, at))
	}
	if skipQuote(text, at) > at {
		return value(text, at)
	}
	return randomOnly(text, value(text, at)) // unquoted, it may be prose or code
}

func authorization(text string, at int) span {
	end := skip(text, at, isWord)
	switch strings.ToLower(text[at:end]) {
	case "bearer", "basic", "token", "bot", "apikey", "key", "negotiate":
		return value(text, skip(text, end, isBlank))
	}
	return randomOnly(text, value(text, at))
}

// flagValue finds the secret given to the flag text[start:end].
func (s *scanner) flagValue(start, end int) span {
	text, flag := s.text, s.text[start:end]
	at := skip(text, end, isBlank)
	if strings.HasPrefix(text[end:], "=") {
		at = end + 1
	}
	short := s.passwordFlag
	switch {
	case short == "-u" && (flag == "-u" || flag == "--user"):
		colon := skip(ahead(text, at), skipQuote(text, at), func(c byte) bool { return isWord(c) || c == '.' || c == '@' })
		if !strings.HasPrefix(text[colon:], ":") {
			return span{}
		}
		return value(text, colon+1)
	case short != "" && short != "-u" && strings.HasPrefix(flag, short):
		s.passwordFlag = "" // a later -p belongs to the program that this one runs
		if flag != short {
			at = start + len(short)
		}
	case at == end || !SecretName(flag):
		return span{}
	}
	if strings.HasPrefix(text[at:], "-") {
		return span{}
	}
	return value(text, at)
}

// urlPassword finds the password in the authority that starts at the given position.
func urlPassword(text string, at int) span {
	end := skip(text, at, func(c byte) bool { return isInert(c) && c != '/' && c != '?' && c != '#' })
	userinfo := text[at : at+max(strings.LastIndexByte(text[at:end], '@'), 0)]
	user, password, _ := strings.Cut(userinfo, ":")
	if password == "" || password == Marker || password == "x-oauth-basic" {
		return span{}
	}
	return span{at + len(user) + 1, at + len(userinfo)}
}

// value returns the literal that starts at the given position, up to the first
// character that could mean something to a shell.
func value(text string, at int) span {
	start := skipQuote(text, at)
	quoted := start > at
	end := skip(ahead(text, start), start, func(c byte) bool { return isInert(c) && (quoted || c != ',' && c != ']') })
	literal := text[start:end]
	if host := strings.LastIndexByte(literal, '@'); host > 0 && strings.Contains(literal[host:], ".") {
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

// randomOnly keeps a candidate only if it is unlike a word or an identifier.
func randomOnly(text string, candidate span) span {
	literal := text[candidate.start:candidate.end]
	if len(literal) >= 6 && strings.ContainsAny(literal, "0123456789!#+") || len(literal) >= 20 && looksEncoded(literal) && !strings.Contains(literal, "_") {
		return candidate
	}
	return span{}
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
	return c > ' ' && c != 0x7f && strings.IndexByte("\"'`$\\;&|<>(){}", c) < 0
}
