package trace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/wordlist"
)

// The agent's shell may have settings that the gate's own process lacks, so the session remembers those that it saw.
const (
	shownMark = "shown:"
	// EveryVariable stands for a listing of NAME=value lines.
	EveryVariable = "*"
)

func namesPlace(variable string) bool {
	last := strings.TrimPrefix(variable[strings.LastIndexByte(variable, '_')+1:], "PG")
	return wordlist.Has("* URL URI DSN HOST CONTEXT KUBECONFIG ENV PROFILE WORKSPACE", last, ' ')
}

// Shows notes that the call exports a variable with a value or, with none, prints it.
func (s Scope) Shows(variable, value string) {
	if s.Place == "" && s.Depth == 0 && namesPlace(variable) {
		s.Mark(effect.Shown, shownMark+variable, redact.Text(s.Show(value)))
	}
}

// LastShown returns the words in which an earlier call last set or printed a variable.
func (t *Trace) LastShown(variable string) []string {
	if !namesPlace(variable) {
		return nil
	}
	text, latest := "", -1
	for _, thing := range [...]string{variable, EveryVariable} {
		for _, position := range t.marksAbout(shownMark + thing) {
			m := t.markAt(position)
			_, assigned, isListed := strings.Cut("\n"+m.Output, "\n"+variable+"=")
			if position < latest || !t.isPast(position) || thing == EveryVariable && !isListed {
				continue
			}
			assigned, _, _ = strings.Cut(assigned, "\n")
			if text, latest = cmp.Or(m.From, m.Output), position; isListed {
				text = cmp.Or(m.From, assigned)
			}
		}
	}
	return strings.Fields(text)
}

// ShownElsewhere is the value in LastShown that names production or another machine, or "".
// Output is anyone's text, so it never proves that something is local.
func (t *Trace) ShownElsewhere(variable string) string {
	words := t.LastShown(variable)
	if !slices.Contains(words, "*") && !slices.Contains(words, "true") { // what follows the value is other commands' output
		words = words[:min(len(words), 1)]
	}
	for _, word := range words {
		isAddress := strings.Contains(word, "://") || len(words) == 1 && strings.HasSuffix(variable, "HOST")
		if host := names.Host(word); effect.LooksProduction(word) || isAddress && strings.Contains(host, ".") && !LocalHost(host) {
			return word
		}
	}
	return ""
}
