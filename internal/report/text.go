package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/autogate/autogate/internal/display"
)

// Print writes the summary for a terminal, with the top few groups of each list.
func (s *Summary) Print(out io.Writer, top int) {
	fmt.Fprintf(out, "%s\n\n", s.scope())
	for _, f := range s.figures() {
		fmt.Fprintf(out, "%7s %9s  %s: %s\n", f.Share, display.Number(f.Count), f.Name, f.Meaning)
	}
	for _, list := range s.lists(top) {
		list.print(out)
	}
	printTable(out, countRows("By step", s.ByStep))
	printTable(out, countRows("By category", s.ByCategory))
	printTable(out, s.costs())
	for i, note := range s.notes() {
		if i == 0 {
			fmt.Fprintln(out)
		}
		fmt.Fprintln(out, display.Line(note))
	}
}

func (l list) print(out io.Writer) {
	const longestCall = 160
	fmt.Fprintf(out, "\n%s\n", l.Title)
	for _, g := range l.Groups {
		what := g.Tool + " " + display.Shorten(g.Call, longestCall)
		if g.Before != "" {
			what = fmt.Sprintf("%s -> %s  %s", g.Before, g.After, what)
		}
		fmt.Fprintf(out, "%7s  %s\n%9s%s\n", display.Number(g.Count), display.Line(what), "", display.Line(g.Reason))
		for _, rule := range g.Rules {
			fmt.Fprintf(out, "%9sto always allow: %s\n", "", display.Line(rule))
		}
	}
	if l.More > 0 {
		fmt.Fprintf(out, "%7s  more (see --top, --html or --json)\n", display.Number(l.More))
	}
}

func countRows(title string, table map[string]*Counts) [][]string {
	rows := [][]string{append([]string{title}, classNames[:]...)}
	for _, entry := range ranked(table) {
		row := []string{display.Line(entry.Name)}
		for _, count := range entry.byClass() {
			row = append(row, display.Number(*count))
		}
		rows = append(rows, row)
	}
	return rows
}

// printTable prints a heading and its rows, if there are any.
func printTable(out io.Writer, rows [][]string) {
	if len(rows) < 2 {
		return
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\n%s\n", strings.Join(rows[0], "\t"))
	for _, row := range rows[1:] {
		fmt.Fprintf(table, "  %s\n", strings.Join(row, "\t"))
	}
	table.Flush()
}
