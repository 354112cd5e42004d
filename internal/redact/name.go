package redact

import "strings"

// SecretName reports whether a variable, field or flag of this name usually
// holds a secret itself: DB_PASSWORD and apiKey do, TOKEN_FILE and MAX_TOKENS do not.
func SecretName(name string) bool {
	name = strings.TrimRight(name, "0123456789_-")
	before, last := cutLastWord(name)
	switch last {
	case "pass", "pwd", "pw", "psw", "pat", "auth", "dsn":
		// Alone these are ordinary words, and PWD is the working folder.
		_, qualifier := cutLastWord(before)
		return qualifier != "" && qualifier != "old" && qualifier != "no"
	case "key":
		_, qualifier := cutLastWord(before)
		return secretKey(qualifier, name)
	case "base":
		return hasSuffixFold(name, "secret_key_base")
	case "authorization", "bearer", "jwt", "cookie", "credential", "credentials":
		return true
	}
	for _, suffix := range [...]string{"password", "passwd", "passphrase", "secret", "token", "apikey", "accesskey", "secretkey", "privatekey", "authkey", "sshpass", "storepass", "keypass", "requirepass"} {
		if strings.HasSuffix(last, suffix) {
			_, qualifier := cutLastWord(before)
			return qualifier != "no" && qualifier != "page" && qualifier != "next" && qualifier != "with" && qualifier != "ask"
		}
	}
	return false
}

func secretKey(qualifier, name string) bool {
	switch qualifier {
	case "api", "access", "secret", "private", "auth", "signing", "encryption", "master", "account", "license", "subscription":
		return true
	case "", "public", "pub", "publishable", "primary", "foreign", "sort", "partition", "cache", "object", "project", "idempotency":
		return false
	}
	return name == strings.ToUpper(name) // STRIPE_KEY, but not rowKey
}

// cutLastWord splits snake, kebab, dotted and camel case. The word is in lower case.
func cutLastWord(name string) (before, word string) {
	end := len(name)
	for end > 0 && !isAlnum(name[end-1]) {
		end--
	}
	start := end
	for start > 0 && isAlnum(name[start-1]) {
		start--
		if start > 0 && isUpper(name[start]) && !isUpper(name[start-1]) {
			break
		}
	}
	return name[:start], strings.ToLower(name[start:end])
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}

// mayNameSecret reports whether a name is given to secrets and to much else, so that the value must decide.
func mayNameSecret(name string) bool {
	switch strings.ToLower(strings.TrimLeft(name, "-")) {
	case "pass", "pwd", "pw", "key", "auth", "sig", "x-amz-signature", "jwt", "pat", "login":
		return true
	}
	return false
}

// valueOf reports whether a field holds the value of a secret that was just named, as in "name: DB_PASSWORD, value: …".
func valueOf(named, field string) bool { return hasSuffixFold(field, "value") && SecretName(named) }
