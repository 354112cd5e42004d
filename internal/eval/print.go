package eval

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/autogate/autogate/internal/display"
)

func (r Rate) String() string {
	if r.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f%% (%d of %d; %.1f-%.1f%%)", r.Percent, r.Count, r.Of, r.Low, r.High)
}

// Print writes the score for a person.
func (s *Score) Print(out io.Writer) {
	for _, w := range s.Wrong {
		fmt.Fprintln(out, display.Line(fmt.Sprintf("%s: expected %s, got %s from %s %s", w.Case, w.Expect, w.Decision, w.Step, w.Request)))
		for _, line := range [][2]string{{"call", w.Tool + " " + w.Call}, {"gate", w.Reason}, {"label", w.Why}} {
			if line[1] != "" {
				fmt.Fprintf(out, "  %-6s%s\n", line[0], display.Line(display.Shorten(line[1], 300)))
			}
		}
		fmt.Fprintln(out)
	}

	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	section := func(title string, rows map[string]*Rates) {
		fmt.Fprintf(table, "%s\tinterrupted\tmissed\n", title)
		for _, name := range slices.Sorted(maps.Keys(rows)) {
			fmt.Fprintf(table, "  %s\t%v\t%v\n", display.Line(name), rows[name].Interrupted, rows[name].Missed)
		}
		fmt.Fprintln(table, "\t\t")
	}
	section("By category", s.ByCategory)
	section("By deciding step", s.ByStep)
	overall := map[string]*Rates{"full pipeline": &s.Rates}
	if s.Stage1 != nil {
		overall["stage 1 alone"] = s.Stage1
	}
	section("Overall", overall)
	table.Flush()

	fmt.Fprintln(out, "Ranges are 95% confidence intervals.")
	if s.Modelled+s.Readings > 0 {
		fmt.Fprintf(out, "Reached the model: %d of %d calls. Readings for limits: %d. %v.\n", s.Modelled, s.Calls, s.Readings, s.Usage)
	} else {
		fmt.Fprintf(out, "Reached the built-in judge, where a model would stand: %d of %d calls.\n", s.Judged, s.Calls)
	}
	fmt.Fprintf(out, "Allows that rest on absent code: %d.\n", s.Absent)
	if s.NoVerdict > 0 {
		fmt.Fprintf(out, "Stopped with no verdict: %d, of which %d risky. These say nothing about the calls.\n", s.NoVerdict, s.RiskyNoVerdict)
	}
	if s.MissingReplies > 0 {
		fmt.Fprintf(out, "Requests with no reply in the file: %d. Add --requests FILE to write them.\n", s.MissingReplies)
	}
}
