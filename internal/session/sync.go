package session

import (
	"cmp"
	"strings"
	"time"

	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/intent"
)

// How much of each kind of text is kept, in bytes. The person's words are kept whole.
const (
	keptProposal = 16 << 10
	keptOther    = 2 << 10
	keptDenial   = 2 << 10
	keptOutput   = 200
	// An input longer than shortInput is kept apart from the ledger.
	shortInput = 512
)

// Sync takes in the events that are new since the last Sync. Each Call comes with
// its Fingerprint, Effects and Marks. With a nil source Sync only loads the state.
//
// An error is a *StoreError, or else the source's own, and then the session
// holds all that could be read.
func (s *Session) Sync(source history.Source) error {
	var sourceErr error
	err := s.updateFinding(func(found func(string)) (writeErr error) {
		if source == nil {
			return nil
		}
		s.enqueueEarlier()
		saved := s.state.limits
		repeats := repeats{before: s.state.latest}
		var restated []intent.Boundary
		var cursor history.Cursor
		cursor, sourceErr = source.Read(s.state.cursor, func(event history.Event) {
			if event.Kind == history.Repeated {
				event.Kind = history.Person
				s.enqueueRepeated(event.Text)
				restated = s.boundariesAfter(restated, &event, "")
				return
			}
			if writeErr == nil && !repeats.has(s, &event) {
				if event.Kind == history.Person || event.Kind == history.Other {
					found(event.Text)
				}
				s.restate(&restated)
				s.take(&event)
				writeErr = s.flush(batchSize)
			}
		})
		s.restate(&restated)
		s.state.cursor = cmp.Or(cursor, s.state.cursor)
		if s.state.replaying {
			// Old words must not lift what was set after them.
			saved.boundaries = mergeBoundaries(s.state.limits.boundaries, saved.boundaries)
			s.state.limits, s.state.replaying = saved, sourceErr != nil && s.state.cursor == ""
		}
		return writeErr
	})
	return cmp.Or(err, sourceErr)
}

// restate brings back the boundaries that repeated messages have left standing.
func (s *Session) restate(boundaries *[]intent.Boundary) {
	if len(*boundaries) > 0 {
		s.state.limits.boundaries, *boundaries = mergeBoundaries(s.state.limits.boundaries, *boundaries), nil
	}
}

func (s *Session) take(event *history.Event) {
	if event.Agent == "" && event.Time.After(s.state.latest) {
		s.state.latest = event.Time
	}
	proposal := ""
	if event.Agent == "" && event.Kind != history.Result {
		proposal, s.state.proposal = s.state.proposal, ""
	}
	switch event.Kind {
	case history.Assistant:
		if event.Agent == "" {
			s.state.proposal = lastBytes(strings.TrimSpace(proposal+"\n\n"+event.Text), keptProposal)
		}
		return
	case history.Person:
		if proposal != "" {
			add(s, ledgerStream, &history.Event{Kind: history.Assistant, Text: proposal}, (*codec).event)
		}
		s.personSaid(event, proposal)
	case history.Call:
		s.turnPage()
		s.callMade(event)
		if len(event.Input) > shortInput {
			add(s, inputStream, &longInput{s.state.calls, event.Input}, (*codec).longInput)
			event.Input = nil
		}
		s.state.calls++
	case history.Result:
		s.callEnded(event)
	default:
		if event.Agent == "" {
			s.confirmHeard(event.Text)
		}
		event.Text = display.Shorten(event.Text, keptOther)
	}
	add(s, ledgerStream, event, (*codec).event)
}

// repeats tells the events that were taken in before, when a transcript was
// replaced and is read from its start. Time running backward is the sign of that.
type repeats struct {
	before time.Time
	seen   map[eventKey]bool
}

type eventKey struct {
	kind         history.Kind
	callID, text string
	micros       int64
}

func keyOf(event *history.Event) eventKey {
	switch event.Kind {
	case history.Person:
		return eventKey{kind: event.Kind, text: event.Text, micros: event.Time.UnixMicro()}
	case history.Call, history.Result:
		return eventKey{kind: event.Kind, callID: event.CallID, micros: event.Time.UnixMicro()}
	}
	return eventKey{kind: event.Kind, micros: event.Time.UnixMicro()}
}

func (r *repeats) has(s *Session, event *history.Event) bool {
	if event.Time.IsZero() {
		return false
	}
	if r.seen == nil && event.Agent == "" && event.Time.Before(r.before) {
		r.seen = map[eventKey]bool{}
		ledger, _ := s.cache.events.read(s, ledgerStream, (*codec).event) // its next reader reports the damage
		for i := range ledger {
			r.seen[keyOf(&ledger[i])] = true
		}
	}
	if !r.seen[keyOf(event)] {
		return false
	}
	if event.Agent == "" {
		s.state.proposal = "" // old prose, which the repeated event had followed
	}
	return true
}

// lastBytes keeps the end of a text, where a proposal's question stands.
func lastBytes(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[len(text)-most:], "")
}
