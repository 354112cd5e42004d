package intent

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// exceeds reports whether the call goes further than an order that names its action and target:
// it takes an option or variable that makes it graver, or may destroy what the message wants kept.
func (m *Message) exceeds(t *subject) bool {
	destroys := t.does(effect.ActDelete, effect.ActDiscard, effect.ActForcePush) || len(t.Lost) > 0
	if destroys && slices.ContainsFunc(m.sentences, sentence.keepsSomething) {
		return true
	}
	var said []string
	for _, s := range m.Permissions() {
		said = append(said, parts(s.verb+" "+joinWords(s.all()))...)
	}
	return slices.ContainsFunc(t.settings(), func(setting string) bool {
		words := parts(setting)
		at := slices.IndexFunc(escalations.rows(), func(r row) bool { return phraseOf(strings.Join(words, " ")).fits(r[0]) })
		switch {
		case containsStems(said, words):
			return false
		case at < 0: // nothing says what a variable does
			return setting[0] != '-' && setting[0] != '/' && t.Action != effect.ActWeaken
		}
		r := escalations.rows()[at]
		return !r.words(1).has("all") && !r.words(1).has(string(t.Action)) && !slices.ContainsFunc(said, r.words(2).has)
	})
}

func (s sentence) keepsSomething() bool {
	at := s.words.find("keep|keeping|preserve|retain|spare|leave|stay|stays|except", "still need|want|use")
	return at >= 0 && !s.words.at(at-1, negators) && s.origin != pasted
}

// settings returns the names of the options and variables that the call gives the effect's commands.
func (t *subject) settings() (found []string) {
	chain := t.commands()
	for _, c := range t.call.Commands {
		if len(c.Words) > 0 && c.Words[0] == "export" {
			chain = append(chain, c)
		}
	}
	for _, c := range chain {
		found = append(found, c.Env...)
		for _, w := range c.Words {
			name, _, assigns := strings.Cut(w, "=")
			isOption := strings.HasPrefix(name, "-") || strings.LastIndexByte(name, '/') == 0
			if (isOption || assigns && name == strings.ToUpper(name)) && name != "" && !strings.Contains(name, " ") {
				found = append(found, name)
			}
		}
	}
	return found
}
