package session

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
)

const keptRunning = 64

// running is a call that the person's yes let through, and whose result has not come.
type running struct {
	call history.Event
	// since counts the person's later messages, whose consent it does not spend.
	since int
}

func (c *codec) running(r *running) {
	c.event(&r.call)
	number(c, &r.since)
}

// is reports whether a request is about this very call. A host that asks twice may give the id only once.
func (r *running) is(callID, fingerprint string) bool {
	return r.call.Fingerprint == fingerprint && r.call.CallID != "" && (callID == "" || callID == r.call.CallID)
}

func (s *Session) startRunning(record *decision.Record, input []byte) {
	if slices.ContainsFunc(s.state.running, func(r running) bool { return r.is(record.CallID, record.Fingerprint) }) {
		return
	}
	call := history.Event{Kind: history.Call, CallID: record.CallID, Tool: record.Tool, Agent: record.Agent, Fingerprint: record.Fingerprint}
	// Its routine part must not count as done: the tests that it starts with have not passed yet.
	call.Effects = slices.DeleteFunc(slices.Clone(record.Effects), effect.Effect.Routine)
	if len(input) <= shortInput {
		call.Input = input
	} else {
		call.Input, _ = jsontext.AppendQuote(nil, shown(record.Call)) // invalid UTF-8 is replaced
	}
	s.state.running = appendLatest(s.state.running, running{call: call}, keptRunning)
}

// stopRunning ends a call. One without an id is known by its fingerprint, which its denied twins share.
func (s *Session) stopRunning(result *history.Event, ended openCall) {
	i := slices.IndexFunc(s.state.running, func(r running) bool {
		if r.call.CallID != "" {
			return r.call.CallID == result.CallID
		}
		return r.call.Fingerprint == ended.fingerprint && (result.Outcome == decision.OK || ended.allowed || !ended.decided)
	})
	if i >= 0 {
		s.state.running = slices.Delete(s.state.running, i, i+1)
	}
}

// WithRunning returns a ledger in which the other calls that are running on a yes have succeeded.
func (s *Session) WithRunning(ledger []history.Event, callID, fingerprint string) []history.Event {
	for _, r := range s.state.running {
		if r.is(callID, fingerprint) {
			continue
		}
		ledger = slices.DeleteFunc(slices.Clone(ledger), func(e history.Event) bool { return e.CallID != "" && e.CallID == r.call.CallID })
		at := len(ledger)
		for later := r.since; later > 0 && at > 0; {
			if at--; ledger[at].Kind == history.Person {
				later--
			}
		}
		ledger = slices.Insert(ledger, at, r.call, history.Event{Kind: history.Result, CallID: r.call.CallID, Agent: r.call.Agent, Outcome: decision.OK})
	}
	return ledger
}

// RunsAlike reports whether another call is running on a yes that this one could need.
func (s *Session) RunsAlike(callID, fingerprint string, effects []effect.Effect) bool {
	needed := func(done effect.Effect) bool {
		return done.Changes() && slices.ContainsFunc(effects, func(e effect.Effect) bool {
			return e.Action == done.Action && e.Target == done.Target && e.Place == done.Place
		})
	}
	return slices.ContainsFunc(s.state.running, func(r running) bool {
		return !r.is(callID, fingerprint) && slices.ContainsFunc(r.call.Effects, needed)
	})
}
