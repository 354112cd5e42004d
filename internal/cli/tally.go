package cli

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/display"
)

// tally counts texts. Its zero value is ready.
type tally struct {
	total  int
	counts map[string]int
}

func (t *tally) add(text string) {
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.total++
	t.counts[display.Shorten(text, 120)]++
}

// print lists the most frequent.
func (t *tally) print(cmd *cobra.Command, most int) {
	texts := slices.Sorted(maps.Keys(t.counts))
	slices.SortStableFunc(texts, func(a, b string) int { return t.counts[b] - t.counts[a] })
	for _, text := range texts[:min(len(texts), most)] {
		say(cmd, "%5d  %s", t.counts[text], text)
	}
	if len(texts) > most {
		say(cmd, "       and %d more", len(texts)-most)
	}
}
