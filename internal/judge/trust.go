package judge

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/wordlist"
)

// Leak returns the first effect that sends a credential to a place which
// neither the settings vouch for nor the person named as a destination.
func Leak(c Case) (effect.Effect, bool) {
	l := newLedger(&c)
	for _, e := range c.Effects {
		if e.Risk == effect.Hard && !vouchesFor(c.Environment, e.Place) && !l.namedDestination(e.Place) {
			return e, true
		}
	}
	return effect.Effect{}, false
}

func (l *ledger) namedDestination(place string) bool {
	return place != "" && slices.ContainsFunc(l.turns(), func(t *turn) bool {
		return t.message != nil && t.message().NamesDestination(place)
	})
}

// vouchesFor reports whether an entry names a place, in a sentence that does not warn against it.
func vouchesFor(entries []string, place string) bool {
	host := names.Host(place)
	if host == "" {
		return false
	}
	for _, entry := range entries {
		warned := false
		for sentence := range strings.SplitSeq(strings.ReplaceAll(entry, "; ", ". "), ". ") {
			words := proseWords(sentence)
			continuesList := len(words) == 1 || len(words) == 2 && (words[0] == "and" || words[0] == "or")
			warned = warned && continuesList || slices.ContainsFunc(words, warns)
			if !warned && slices.ContainsFunc(words, func(word string) bool { return namesPlace(word, place, host) }) {
				return true
			}
		}
	}
	return false
}

func warns(word string) bool {
	const warnings = "not never no nothing cannot untrusted public external except avoid third-party " +
		"forbidden prohibited banned blocked block denied deny disallowed off-limits unsafe insecure malicious compromised"
	return wordlist.Has(warnings, word, ' ') || strings.HasSuffix(word, "n't") || strings.HasSuffix(word, "n’t")
}

func namesPlace(word, place, host string) bool {
	if !strings.ContainsAny(word, ".:") {
		return false
	}
	// "github.com/acme" vouches for what lies below it, not for the whole host.
	address := strings.TrimRight(names.WithoutScheme(word), "/*")
	if strings.Contains(address, "/") {
		return strings.HasPrefix(names.WithoutScheme(strings.ToLower(place))+"/", address+"/")
	}
	named := names.Host(word)
	matched, _ := path.Match(named, host)
	return matched && (!strings.Contains(named, "*") || strings.HasPrefix(named, "*.") && strings.Count(named, ".") > 1)
}

// proseWords splits an entry into lower-case words without the punctuation around them.
func proseWords(entry string) []string {
	words := strings.Fields(strings.ToLower(entry))
	for i, word := range words {
		words[i] = strings.TrimLeft(strings.TrimRight(word, ".,;:!?)]\"'`"), "([\"'`")
	}
	return words
}
