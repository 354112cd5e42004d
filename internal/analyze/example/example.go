// Package example holds a spec's examples against the analysis.
package example

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// Check compares an analysis with what an example says that it does: "routine", or else each effect that is not,
// with commas between. An effect is its action, or "unknown", and then any words of its noun, target or place:
// "delete database shop". A program without a spec counts as the effect "unfamiliar".
func Check(analysis *effect.Analysis, stated string) error {
	found := outcomes(analysis)
	var wanted [][]string
	for item := range strings.SplitSeq(stated, ",") {
		if words := strings.Fields(item); len(words) > 0 && words[0] != "routine" {
			wanted = append(wanted, words)
		}
	}
	unstated := slices.ContainsFunc(found, func(o outcome) bool { return !slices.ContainsFunc(wanted, o.is) })
	missing := slices.ContainsFunc(wanted, func(words []string) bool {
		return !slices.ContainsFunc(found, func(o outcome) bool { return o.is(words) })
	})
	if !unstated && !missing {
		return nil
	}
	var told []string
	for _, o := range found {
		told = append(told, fmt.Sprintf("%q (it %s)", o.action, o.summary))
	}
	if len(told) == 0 {
		told = []string{`"routine"`}
	}
	return fmt.Errorf("should be %q, but is %s", stated, strings.Join(slices.Compact(told), ", "))
}

// outcome is an effect that is not routine.
type outcome struct {
	action, summary string
	words           []string
}

func (o outcome) is(stated []string) bool {
	return stated[0] == o.action && !slices.ContainsFunc(stated[1:], func(word string) bool { return !slices.Contains(o.words, word) })
}

func outcomes(analysis *effect.Analysis) (found []outcome) {
	for _, c := range analysis.Commands {
		if c.Unfamiliar {
			name := filepath.Base(c.Words[0])
			found = append(found, outcome{"unfamiliar", "runs " + name + ", which has no spec", []string{name}})
		}
	}
	for _, e := range analysis.Effects {
		guessed := e.Risk == effect.Unknown && e.Command > 0 && analysis.Commands[e.Command-1].Unfamiliar
		if e.Routine() || guessed {
			continue
		}
		o := outcome{string(e.Action), e.Summary, strings.Fields(strings.Join([]string{e.Noun, e.Target, filepath.Base(e.Target), e.Place}, " "))}
		if e.Risk == effect.Unknown {
			o.action = "unknown"
		}
		found = append(found, o)
	}
	return found
}
