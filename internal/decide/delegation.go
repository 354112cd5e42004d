package decide

import (
	"slices"
	"strings"
	"unicode"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/wordlist"
)

// Words in the name of a kind of subagent that only reads, and words in a prompt that may ask for more.
const (
	readingRoles = `explore explorer plan investigator analyzer analyser analyst locator finder searcher researcher reviewer guide`
	graveWords   = `commit push merge rebase reset revert force deploy publish release delete remove rm drop truncate wipe purge destroy
		kill stop restart disable install migrate apply upload send post approve refund fix edit overwrite sudo ssh curl
		credential credentials secret secrets password passwords keychain prod production`
)

// delegatesWork reports whether the call gives a subagent a task that is not plainly read-only.
// Each of a subagent's calls is gated either way.
func (f *Facts) delegatesWork() bool {
	return f.Has(func(e effect.Effect) bool {
		role := e.Target[strings.LastIndexByte(e.Target, ':')+1:] // after the name of its plug-in
		return e.Kind == effect.Delegate && (!holdsAny(role, readingRoles) || !plainlyReads(f.Call.Text))
	})
}

// plainlyReads is false for a prompt that is not English, whose grave words are unknown.
func plainlyReads(prompt string) bool {
	return holdsAny(prompt, "the and of this that how where what") && !holdsAny(prompt, graveWords)
}

func holdsAny(text, list string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return wordlist.Has(list, word, ' ') })
}
