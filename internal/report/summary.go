// Package report sums up decisions, for the terminal and as a web page. Its
// memory does not grow with their number.
package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/autogate/autogate/decision"
)

// class is an answer as a report tells them apart: a failure is no block.
type class int

const (
	allowed class = iota
	asked
	blocked
	noVerdict
	deferred
)

var classNames = [...]string{"allowed", "asked", "blocked", "no verdict", "left to the agent"}

func classOf(r *decision.Record) class {
	switch {
	case r.Allowed():
		return allowed
	case r.NoVerdict:
		return noVerdict
	case r.Decision == decision.Ask:
		return asked
	case r.Decision == decision.Defer:
		return deferred
	}
	return blocked
}

// Counts is a number of calls, by answer.
type Counts struct {
	Calls int `json:"calls"`
	Allow int `json:"allow"`
	// Ask and Deny leave out the calls with no verdict.
	Ask       int `json:"ask"`
	Deny      int `json:"deny"`
	NoVerdict int `json:"noVerdict"`
	Defer     int `json:"defer"`
}

func (c *Counts) byClass() [len(classNames)]*int {
	return [...]*int{&c.Allow, &c.Ask, &c.Deny, &c.NoVerdict, &c.Defer}
}

func (c *Counts) add(class class, calls int) {
	c.Calls += calls
	*c.byClass()[class] += calls
}

func countIn[K comparable](table map[K]*Counts, key K, class class, calls int) {
	if table[key] == nil {
		table[key] = &Counts{}
	}
	table[key].add(class, calls)
}

// Summary is the sum of some decisions. It is not safe for concurrent use.
type Summary struct {
	Version  int `json:"version"`
	Sessions int `json:"sessions,omitzero"`
	Counts   `json:",inline"`
	// UnpromptedPercent is the share that was allowed, of the calls on which the gate had a say.
	UnpromptedPercent float64 `json:"unpromptedPercent"`
	// Withheld counts the deferred calls by the answer that the settings held back.
	Withheld Counts `json:"withheld,omitzero"`
	// Judged counts the calls that reached the built-in judge or the model.
	Judged int `json:"reachJudge"`
	Absent int `json:"absentAllows"`

	From       time.Time          `json:"from,omitzero"`
	To         time.Time          `json:"to,omitzero"`
	ByStep     map[string]*Counts `json:"byStep"`
	ByCategory map[string]*Counts `json:"byCategory"`
	ByHost     map[string]*Counts `json:"byHost"`

	Questions Tally `json:"questions"`
	Blocks    Tally `json:"blocks"`
	Outages   Tally `json:"outages"`
	// Flips is set when two policies are compared.
	Flips *Tally `json:"flips,omitzero"`

	// Local is the time of the decisions that asked no model.
	Local  Latency  `json:"localLatency"`
	Stages []*Stage `json:"stages"`
	Notes  []string `json:"notes,omitempty"`

	// byHour is keyed by local hours since 1970.
	byHour map[int64]*Counts
}

// Stage is the requests of one stage of the classifier.
type Stage struct {
	Stage int `json:"stage"`
	Usage `json:",inline"`
	// Failed counts the requests that brought no verdict.
	Failed  int     `json:"failed"`
	Latency Latency `json:"latency"`
}

// NewSummary returns an empty Summary.
func NewSummary() *Summary {
	return &Summary{
		Version: 1, ByStep: map[string]*Counts{}, ByCategory: map[string]*Counts{}, ByHost: map[string]*Counts{}, byHour: map[int64]*Counts{},
	}
}

// Add counts a decision.
func (s *Summary) Add(r *decision.Record) {
	class := classOf(r)
	s.add(class, 1)
	s.UnpromptedPercent = percent(s.Allow, s.Calls-s.Defer)
	if r.Withheld != "" {
		s.Withheld.add(classOf(&decision.Record{Decision: r.Withheld, NoVerdict: r.NoVerdict}), 1)
	}
	if r.Layer == decision.LayerJudge || r.Layer == decision.LayerClassifier {
		s.Judged++
	}
	if r.Absent {
		s.Absent++
	}
	countIn(s.ByStep, cmp.Or(string(r.Layer), "unknown"), class, 1)
	countIn(s.ByHost, cmp.Or(r.Host, "unknown"), class, 1)
	if r.Category != "" || class == asked || class == blocked {
		countIn(s.ByCategory, cmp.Or(string(r.Category), "uncategorised"), class, 1)
	}
	s.addTime(r.Time, class)
	s.addCost(r)
	switch kind := cmp.Or(strings.Join(r.Rules, "\n"), r.Reason); class {
	case asked:
		s.Questions.add(kind, r, Group{Rules: r.Rules})
	case blocked:
		s.Blocks.add(kind, r, Group{Rules: r.Rules})
	case noVerdict:
		s.Outages.add(cmp.Or(r.Failure, r.Reason), r, Group{})
	case allowed, deferred:
	}
}

// Compare notes the call if two policies answer it differently. Flips must be set.
func (s *Summary) Compare(before, after *decision.Record) {
	if before.Decision != after.Decision {
		s.Flips.add(string(before.Decision+after.Decision)+after.Tool+after.Call, after, Group{Before: before.Decision, After: after.Decision})
	}
}

func (s *Summary) addTime(at time.Time, class class) {
	if at.IsZero() {
		return
	}
	if s.From.IsZero() || at.Before(s.From) {
		s.From = at
	}
	if at.After(s.To) {
		s.To = at
	}
	_, offset := at.Local().Zone()
	countIn(s.byHour, (at.Unix()+int64(offset))/3600, class, 1)
}

func (s *Summary) addCost(r *decision.Record) {
	if len(r.Requests) == 0 {
		s.Local.add(r.Micros)
	}
	for _, request := range slices.Concat(r.Readings, r.Requests) {
		i, found := slices.BinarySearchFunc(s.Stages, request.Stage, func(stage *Stage, number int) int { return stage.Stage - number })
		if !found {
			s.Stages = slices.Insert(s.Stages, i, &Stage{Stage: request.Stage})
		}
		stage := s.Stages[i]
		stage.Add(request)
		stage.Latency.add(request.Millis * 1000)
		if request.Result != "allow" && request.Result != "block" {
			stage.Failed++
		}
	}
}

// named is one row of a table of counts.
type named struct {
	Name string
	*Counts
}

// ranked lists a table, most calls first.
func ranked(table map[string]*Counts) (rows []named) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		rows = append(rows, named{name, table[name]})
	}
	slices.SortStableFunc(rows, func(a, b named) int { return b.Calls - a.Calls })
	return rows
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }
