package session

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
)

const (
	// chapterCalls is how many calls make a chapter. All but the last two chapters are read in summary.
	chapterCalls = 256
	// longestSummaryInput is the longest input that a summary keeps.
	longestSummaryInput = 4 << 10
)

// chapter is where a run of calls starts: at which call, and where in the ledger and the long inputs.
type chapter struct {
	calls          int
	ledger, inputs int64
}

func (c *codec) chapter(h *chapter) {
	number(c, &h.calls)
	number(c, &h.ledger)
	number(c, &h.inputs)
}

// longInput belongs to the ledger's Call with a given number, counted from 0.
type longInput struct {
	call  int
	input jsontext.Value
}

func (c *codec) longInput(l *longInput) {
	number(c, &l.call)
	text(c, &l.input)
}

// Ledger returns what a judge weighs: all messages, the latest calls and their
// results, and of older calls those that still bear on consent. A long input,
// such as a file's text, may be missing. Of the agent's prose it has only what
// came just before a Person event. The pending call, named by its id or else
// its fingerprint, is left out unless it has ended.
func (s *Session) Ledger(pending string) ([]history.Event, error) {
	if s.cache.ledgerFrom != s.state.previous {
		older, err := s.cache.summary.read(s, summaryStream, (*codec).event)
		if err != nil {
			return nil, err
		}
		s.cache.ledger = reader[history.Event]{s.state.previous.ledger, older}
		s.cache.ledgerFrom, s.cache.summarised = s.state.previous, len(older)
	}
	events, err := s.cache.ledger.read(s, ledgerStream, (*codec).event)
	return s.withoutPending(events, pending), err
}

// LedgerWithInputs is Ledger with the long inputs of the latest calls.
func (s *Session) LedgerWithInputs(pending string) ([]history.Event, error) {
	events, err := s.Ledger("")
	if err != nil {
		return nil, err
	}
	latest := reader[longInput]{offset: s.state.previous.inputs}
	inputs, err := latest.read(s, inputStream, (*codec).longInput)
	attach(inputs, events[min(s.cache.summarised, len(events)):], s.state.previous.calls)
	return s.withoutPending(events, pending), err
}

// Events is LedgerWithInputs with nothing left out, so its cost grows with the session.
// It keeps the events in memory, for a caller that asks again and again.
func (s *Session) Events(pending string) ([]history.Event, error) {
	events, err := s.cache.events.read(s, ledgerStream, (*codec).event)
	if err != nil {
		return nil, err
	}
	inputs, err := s.cache.inputs.read(s, inputStream, (*codec).longInput)
	attach(inputs, events, 0)
	return s.withoutPending(events, pending), err
}

// EachEvent passes what Events returns to yield, until that returns false. It keeps only the latest events in memory.
func (s *Session) EachEvent(pending string, yield func(history.Event) bool) error {
	ledger := scanner{session: s, from: ledgerStream, end: s.state.previous.ledger}
	inputs := scanner{session: s, from: inputStream, end: s.state.previous.inputs}
	var event history.Event
	long, calls := longInput{call: -1}, 0
	for {
		event = history.Event{}
		found, err := scan(&ledger, &event, (*codec).event)
		if err != nil {
			return err
		}
		if !found {
			break
		}
		if event.Kind == history.Call {
			if long.call < calls {
				if _, err := scan(&inputs, &long, (*codec).longInput); err != nil {
					return err
				}
			}
			if long.call == calls {
				event.Input = long.input
			}
			calls++
		}
		if !yield(event) {
			return nil
		}
	}
	latest, err := s.LedgerWithInputs(pending)
	slices.Values(latest[min(s.cache.summarised, len(latest)):])(yield)
	return err
}

// attach gives calls their long inputs. The first call among the events has the given number.
func attach(inputs []longInput, events []history.Event, call int) {
	for i := 0; i < len(events) && len(inputs) > 0; i++ {
		if events[i].Kind != history.Call {
			continue
		}
		if inputs[0].call == call {
			events[i].Input, inputs = inputs[0].input, inputs[1:]
		}
		call++
	}
}

func (s *Session) withoutPending(events []history.Event, pending string) []history.Event {
	if i := s.findOpen("", pending); i >= 0 {
		pending = s.state.open[i].id
	}
	if pending == "" {
		return events
	}
	for i := len(events) - 1; i >= 0; i-- {
		if events[i].CallID == pending && events[i].Kind == history.Result {
			break
		}
		if events[i].CallID == pending && events[i].Kind == history.Call {
			return append(events[:i:i], events[i+1:]...) // the last event needs no copy
		}
	}
	return events
}

// turnPage starts a new chapter if the current one is full, and summarises the one before.
func (s *Session) turnPage() {
	from, to := s.state.previous, s.state.current
	if s.state.calls-to.calls < chapterCalls {
		return
	}
	s.state.current = chapter{s.state.calls, s.state.streams[ledgerStream].end(), s.state.streams[inputStream].end()}
	events, eventsErr := between(s, ledgerStream, from.ledger, to.ledger, nil, (*codec).event)
	inputs, inputsErr := between(s, inputStream, from.inputs, to.inputs, nil, (*codec).longInput)
	if eventsErr != nil || inputsErr != nil {
		return // the chapter stays whole, and its next reader reports the failure
	}
	attach(slices.DeleteFunc(inputs, func(l longInput) bool { return len(l.input) > longestSummaryInput }), events, from.calls)
	for _, event := range summarise(events) {
		add(s, summaryStream, &event, (*codec).event)
	}
	s.state.previous = to
}

// summarise drops the routine calls that ran, apart from the last of each
// kind: a condition such as "once the tests pass" looks at the latest test and edit.
func summarise(events []history.Event) []history.Event {
	type kind struct {
		action  effect.Action
		outcome decision.Outcome
	}
	seen, resultAt := map[kind]bool{}, map[string]int{}
	for i, event := range slices.Backward(events) {
		switch event.Kind {
		case history.Other:
			events[i].Text = "" // all that counts is that someone else spoke
		case history.Result:
			resultAt[event.CallID] = i
		case history.Call:
			at, ended := resultAt[event.CallID]
			if !ended {
				continue
			}
			delete(resultAt, event.CallID)
			keep := !ranUnasked(&events[at])
			for _, e := range event.Effects {
				this := kind{e.Action, events[at].Outcome}
				keep, seen[this] = keep || !e.Routine() || !seen[this], true
			}
			if !keep {
				events[i].Kind, events[at].Kind = "", ""
			}
		}
	}
	return slices.DeleteFunc(events, func(event history.Event) bool { return event.Kind == "" })
}

func ranUnasked(result *history.Event) bool {
	return !result.Approved && len(result.Effects) == 0 && (result.Outcome == decision.OK || result.Outcome == decision.Errored)
}
