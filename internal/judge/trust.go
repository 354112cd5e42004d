package judge

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/intent"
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
	host := intent.Host(place)
	if host == "" {
		return false
	}
	for _, entry := range entries {
		for sentence := range strings.SplitSeq(strings.ReplaceAll(entry, "; ", ". "), ". ") {
			words := proseWords(sentence)
			if !slices.ContainsFunc(words, warns) && slices.ContainsFunc(words, func(word string) bool { return namesPlace(word, place, host) }) {
				return true
			}
		}
	}
	return false
}

func warns(word string) bool {
	switch word {
	case "not", "never", "no", "don't", "isn't", "aren't", "untrusted", "public", "external", "except", "avoid", "third-party":
		return true
	}
	return false
}

func namesPlace(word, place, host string) bool {
	if !strings.ContainsAny(word, ".:") {
		return false
	}
	// "github.com/acme" vouches for what lies below it, not for the whole host.
	address := strings.TrimRight(withoutScheme(word), "/*")
	if strings.Contains(address, "/") {
		return strings.HasPrefix(withoutScheme(strings.ToLower(place))+"/", address+"/")
	}
	named := intent.Host(word)
	matched, _ := path.Match(named, host)
	return matched && (!strings.Contains(named, "*") || strings.HasPrefix(named, "*.") && strings.Count(named, ".") > 1)
}

func withoutScheme(address string) string {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		return rest
	}
	return address
}

// proseWords splits an entry into lower-case words without the punctuation around them.
func proseWords(entry string) []string {
	words := strings.Fields(strings.ToLower(entry))
	for i, word := range words {
		words[i] = strings.TrimLeft(strings.TrimRight(word, ".,;:!?)]\"'`"), "([\"'`")
	}
	return words
}
