package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/rule"
)

// What the terminal and the page both show.

// scope says which calls were counted.
func (s *Summary) scope() string {
	text := display.Count(s.Calls, "call")
	if s.Sessions > 0 {
		text += " in " + display.Count(s.Sessions, "session")
	}
	var hosts []string
	for _, host := range ranked(s.ByHost) {
		hosts = append(hosts, display.Line(host.Name))
	}
	if len(hosts) > 0 {
		text += " (" + display.List(hosts, 6) + ")"
	}
	if from, to := s.From.Local().Format(time.DateOnly), s.To.Local().Format(time.DateOnly); !s.From.IsZero() {
		text += ", " + strings.TrimSuffix(from+" to "+to, " to "+from)
	}
	return text
}

// figure is one of the headline numbers.
type figure struct {
	Class         class
	Name, Meaning string
	Count         int
	Share         string
}

func (s *Summary) figures() (figures []figure) {
	meanings := [...]string{"ran unprompted", "put to the person", "denied on their merits", "an outage or a fault", "the gate had no say"}
	if s.Sessions > 0 {
		meanings = [...]string{"would run unprompted", "would be put to you", "would be denied", meanings[noVerdict], meanings[deferred]}
	}
	for i, count := range s.byClass() {
		f := figure{class(i), classNames[i], meanings[i], *count, fmt.Sprintf("%.1f%%", percent(*count, s.Calls-s.Defer))}
		if f.Class == deferred {
			f.Share = ""
		}
		if f.Class != deferred || *count > 0 {
			figures = append(figures, f)
		}
	}
	return figures
}

// list is a Tally with its heading.
type list struct {
	Title  string
	Groups []Group
	// More is the number of calls that Groups leaves out.
	More int
}

func (s *Summary) lists(most int) (lists []list) {
	add := func(title string, tally *Tally) {
		l := list{title + ": " + display.Count(tally.Calls, "call"), tally.Top(most), tally.Calls}
		for _, group := range l.Groups {
			l.More -= group.Count
		}
		if tally.Calls > 0 || tally == s.Flips {
			lists = append(lists, l)
		}
	}
	if s.Flips != nil {
		add("Decisions that the settings flip", s.Flips)
	}
	add("Blocked", &s.Blocks)
	add("Most frequent questions", &s.Questions)
	add("No verdict (outages and faults, not blocks)", &s.Outages)
	return lists
}

// costs is a table of time, tokens and cost. Its first row is the heading.
func (s *Summary) costs() [][]string {
	times := func(l *Latency) []string { return []string{l.at(0.5), l.at(0.95), l.at(0.99)} }
	rows := [][]string{{"Time and cost", "count", "median", "p95", "p99"}, append([]string{"no model", display.Number(s.Local.count)}, times(&s.Local)...)}
	if len(s.Stages) > 0 {
		rows[0] = append(rows[0], "failed", "tokens in", "cache hits", "tokens out", "est. cost")
		rows[1] = append(rows[1], "-", "-", "-", "-", "-")
	}
	for _, stage := range s.Stages {
		row := append([]string{"stage " + strconv.Itoa(stage.Stage), display.Number(stage.Requests)}, times(&stage.Latency)...)
		rows = append(rows, append(row, display.Number(stage.Failed), display.Number(stage.promptTokens()),
			fmt.Sprintf("%.0f%%", percent(stage.CacheReadTokens, stage.promptTokens())), display.Number(stage.OutputTokens), fmt.Sprintf("$%.4f", stage.CostUSD)))
	}
	return rows
}

// offer names the few rules that would end most questions in any project, as a command to paste.
func (s *Summary) offer() []string {
	const few = 5
	var rules []string
	ended := 0
	for _, group := range s.Questions.Top(mostGroups) {
		more := slices.DeleteFunc(slices.Clone(group.Rules), func(text string) bool {
			return slices.ContainsFunc(rules, func(have string) bool { return rule.Includes(have, text) })
		})
		general := len(group.Rules) > 0 && !slices.ContainsFunc(group.Rules, rule.OfProject)
		if general && (len(more) == 0 || group.Count > 1 && len(rules)+len(more) <= few) {
			rules, ended = append(rules, more...), ended+group.Count
		}
	}
	if ended == 0 {
		return nil
	}
	for i, text := range rules {
		rules[i] = "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return []string{fmt.Sprintf("To end %s of the %s: autogate allow %s", display.Number(ended), display.Count(s.Questions.Calls, "question"), strings.Join(rules, " "))}
}

func (s *Summary) notes() []string {
	notes := s.offer()
	if w := s.Withheld; w.Calls > 0 {
		notes = append(notes, fmt.Sprintf("Of the calls left to the agent, the gate would have allowed %d, asked about %d and blocked %d.", w.Allow, w.Ask, w.Deny))
	}
	if s.Absent > 0 {
		notes = append(notes, "Allows that rest on code being absent: "+display.Number(s.Absent)+".")
	}
	return append(notes, s.Notes...)
}
