package redact

import (
	"slices"
	"strings"
)

// tokenShapes lists credentials that their issuer marks with a prefix.
var tokenShapes = [...]struct {
	prefix   string
	shortest int
	// dotted tokens go on past a full stop.
	dotted bool
}{
	{"ghp_", 20, false}, {"gho_", 20, false}, {"ghu_", 20, false}, {"ghs_", 20, false}, {"ghr_", 20, false},
	{"github_pat_", 30, false}, {"glpat-", 20, false}, {"glrt-", 20, false},
	{"sk-", 20, false}, {"sk_live_", 16, false}, {"sk_test_", 16, false}, {"rk_live_", 16, false}, {"whsec_", 20, false},
	{"xoxb-", 20, false}, {"xoxp-", 20, false}, {"xoxa-", 20, false}, {"xoxs-", 20, false}, {"xapp-", 20, false},
	{"AKIA", 20, false}, {"ASIA", 20, false}, {"AIza", 35, false}, {"GOCSPX-", 20, false}, {"ya29", 30, true},
	{"npm_", 36, false}, {"pypi-", 50, false}, {"hf_", 30, false}, {"gsk_", 30, false}, {"xai-", 40, false},
	{"dckr_pat_", 20, false}, {"dop_v1_", 30, false}, {"shpat_", 30, false}, {"sbp_", 30, false},
	{"lin_api_", 30, false}, {"ntn_", 30, false}, {"tskey-", 20, false}, {"glsa_", 30, false},
	{"AGE-SECRET-KEY-", 40, false}, {"hvs", 28, true}, {"SG", 60, true}, {"eyJ", 30, true},
}

// knownToken finds the credential that begins with the word text[start:end].
func knownToken(text string, start, end int) span {
	word := text[start:end]
	if len(word) < 16 && !strings.HasPrefix(text[end:], ".") {
		return span{}
	}
	for i := range tokenShapes {
		shape := &tokenShapes[i]
		if !strings.HasPrefix(word, shape.prefix) {
			continue
		}
		if shape.dotted {
			if end = dottedEnd(text, end); end == start+len(word) {
				return span{} // encoded JSON without a signature is data, and may be code
			}
		}
		if end-start >= shape.shortest && tokenBody(text[start+len(shape.prefix):end]) {
			return span{start, end}
		}
	}
	return span{}
}

// dottedEnd takes in up to two further parts that are too long to end a host's name.
func dottedEnd(text string, end int) int {
	for range 2 {
		if !strings.HasPrefix(text[end:], ".") {
			break
		}
		next := skip(text, end+1, isWord)
		if next-end <= 8 {
			break
		}
		end = next
	}
	return end
}

// tokenBody tells a token from a name made of words, such as "sk-learn-model-training".
func tokenBody(body string) bool {
	for part := range strings.FieldsFuncSeq(body, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(part) >= 16 || len(part) >= 8 && looksEncoded(part) {
			return true
		}
	}
	return false
}

// privateKey finds the encoded lines after the "-----BEGIN" that ends at the given position.
func privateKey(text string, at int) span {
	label, _, closed := strings.Cut(text[at:min(len(text), at+48)], "-----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	at = skipLayout(text, at+len(label)+len("-----"))
	for _, header := range [...]string{"Proc-Type: ", "DEK-Info: "} {
		if strings.HasPrefix(text[at:], header) {
			at = skipLayout(text, skip(text, at+len(header), isInert))
		}
	}
	body := span{at, at}
	for {
		end := skip(text, at, func(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' })
		if !looksEncoded(text[at:end]) {
			return body
		}
		body.end = end
		at = skipLayout(text, end)
	}
}

// skipLayout steps over white space, written out or escaped.
func skipLayout(text string, at int) int {
	for {
		at = skip(text, at, func(c byte) bool { return c <= ' ' })
		if !strings.HasPrefix(text[at:], `\n`) && !strings.HasPrefix(text[at:], `\r`) {
			return at
		}
		at += 2
	}
}

// looksEncoded reports whether text has the many capitals and digits of base64, which commands and paths lack.
func looksEncoded(text string) bool {
	count := 0
	for i := range len(text) {
		if isUpper(text[i]) || isDigit(text[i]) {
			count++
		}
	}
	return count > 0 && count*4 >= len(text)
}

// Credential returns a private key or an issuer's token that text spells out, or "".
// Keys that are made to be published, or for a test mode, are left out.
func Credential(text string) string {
	for start := 0; start < len(text); start++ {
		end := skip(text, start, isWord)
		found := knownToken(text, start, end)
		if text[start:end] == "-----BEGIN" {
			found = privateKey(text, end)
		}
		if key := text[found.start:found.end]; looksEncoded(key) && !madeToShow(key) {
			return key
		}
		start = end
	}
	return ""
}

// Passwords returns the values that look made up by a generator and that a secret's name, a URL or "Bearer" introduces.
func Passwords(text string) (passwords []string) {
	scan := scanner{text: strings.ReplaceAll(strings.ReplaceAll(text, `", "`, `" ="`), "', '", "' ='")} // as in getenv("TOKEN", "…")
	for secret := scan.next(); secret.found(); secret = scan.next() {
		value, name := text[secret.start:secret.end], scan.previous
		if name != value && !mayNameSecret(name) && !PublicName(name) && Generated(value) {
			passwords = append(passwords, value)
		}
	}
	for _, rest, found := strings.Cut(text, "- Bearer "); found; _, rest, found = strings.Cut(rest, "- Bearer ") { // a recorded header, apart from its name
		if value := rest[:skip(rest, 0, isInert)]; Generated(value) || strings.HasPrefix(value, "eyJ") {
			passwords = append(passwords, value)
		}
	}
	return passwords
}

// Generated reports whether a value looks like a real password or key, and not like a name, a hash of one or a key for tests.
func Generated(value string) bool {
	return random(value) && strings.IndexByte("$%{<", value[0]) < 0 && !madeToShow(value) && !strings.HasPrefix(value, "ENC[")
}

func madeToShow(key string) bool {
	return slices.ContainsFunc([]string{"eyJ", "AIza", "sk_test_", "pk_", "phc_"}, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// PublicName reports whether a name says that its key is made to be published.
func PublicName(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"public", "publishable", "anon", "search_only", "search_key", "search_api", "site_key", "csrf"}, func(word string) bool {
		return strings.Contains(name, word) && !strings.Contains(name, "elastic")
	})
}
