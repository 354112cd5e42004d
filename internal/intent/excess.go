package intent

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
)

// exceeds reports whether the call goes further than an order that names its action and target:
// it takes an option or variable that is neither plain nor mentioned, or may destroy what the message wants kept.
func (m *Message) exceeds(t *subject) bool {
	destroys := t.does(effect.ActDelete, effect.ActDiscard, effect.ActForcePush) || len(t.Lost) > 0
	if destroys && slices.ContainsFunc(m.sentences, sentence.keepsSomething) {
		return true
	}
	var said []string
	for _, s := range m.Permissions() {
		for _, w := range append(s.all(), word{text: s.verb}) {
			said = append(said, parts(asDigits(w.text))...)
		}
	}
	isSaid := func(text string) bool { return len(parts(text)) > 0 && containsStems(said, parts(text)) }
	// These words widen a target wherever they stand.
	widens := func(own string) bool {
		return own == "cascade" && destroys || own == "latest" && t.Action == effect.ActPublish
	}
	if slices.ContainsFunc(parts(t.spelling()), func(own string) bool { return widens(own) && !isSaid(own) }) {
		return true
	}
	// Elsewhere the analysis gives each option that matters an effect of its own.
	strict := (t.Kind == effect.Remote || t.Kind == effect.Push || t.Kind == effect.Opaque) && !t.InScript
	return slices.ContainsFunc(t.settings(), func(setting [2]string) bool {
		name, value := setting[0], setting[1]
		words := phraseOf(strings.Join(parts(name), " "))
		at := slices.IndexFunc(options.rows(), func(r row) bool { return words.fits(r[0]) })
		if isSaid(name) || at < 0 && (isSaid(names.WithoutScheme(value)) || t.namedBy(word{text: strings.ToLower(value)})) {
			return false
		} else if at < 0 {
			return strict || name[0] != '-' && name[0] != '/' && t.Action != effect.ActWeaken
		}
		r := options.rows()[at]
		return r[1] != "all" && !r.words(1).has(string(t.Action)) && !slices.ContainsFunc(said, r.words(2).has)
	})
}

func (s sentence) keepsSomething() bool {
	at := s.words.find("keep|keeping|preserve|retain|spare|leave|stay|stays|except", "still need|want|use")
	return at >= 0 && !s.words.at(at-1, negators) && s.origin != pasted
}

// settings returns the name and possible value of each option and variable that the call gives the effect's commands.
func (t *subject) settings() (found [][2]string) {
	for _, exported := range strings.Split(t.call.Text, "export ")[1:] {
		if name, _, _ := strings.Cut(exported, "="); isVariable(name) {
			found = append(found, [2]string{name})
		}
	}
	for _, c := range t.commands() {
		for _, name := range c.Env {
			found = append(found, [2]string{name})
		}
		for i, w := range c.Words {
			name, value, assigns := strings.Cut(w, "=")
			if !assigns && i+1 < len(c.Words) && !strings.HasPrefix(c.Words[i+1], "-") {
				value = c.Words[i+1]
			}
			// The letter of a short option with a value says nothing.
			isOption := strings.HasPrefix(name, "--") || strings.HasPrefix(name, "-") && (value == "" || assigns) || t.OnDisk() && strings.LastIndexByte(name, '/') == 0
			if isOption && len(parts(name)) > 0 && !strings.Contains(name, " ") || assigns && isVariable(name) {
				found = append(found, [2]string{name, value})
			}
		}
	}
	return found
}

func isVariable(name string) bool {
	return name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == ""
}
