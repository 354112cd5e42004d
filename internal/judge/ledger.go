package judge

import (
	"slices"
	"sync"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/intent"
)

// ledger is a case with its session's events, arranged as turns.
type ledger struct {
	*Case
	call  *intent.Call
	turns func() []*turn
}

// turn is one message of the person's and the calls that followed it.
// The first turn of a session has no message.
type turn struct {
	said history.Event
	// message reads said when it is first needed. It is nil when said cannot grant.
	message func() *intent.Message
	// direct is set when nobody else spoke between the agent and this message.
	direct bool
	calls  []*pastCall
}

// pastCall is a call and how it ended.
type pastCall struct {
	history.Event
	result history.Event
}

func (p *pastCall) ended(outcome decision.Outcome) bool { return p.result.Outcome == outcome }

// denied reports whether the gate stopped the call, with or without a verdict.
func (p *pastCall) denied() bool {
	return p.ended(decision.Blocked) || p.ended(decision.Unavailable) || p.ended(decision.ParsingError) || p.ended(decision.TooLong)
}

func (p *pastCall) did(e effect.Effect) bool {
	return slices.ContainsFunc(p.Effects, func(done effect.Effect) bool { return alike(done, e) })
}

func newLedger(c *Case) *ledger {
	return &ledger{Case: c, call: c.call(), turns: sync.OnceValue(func() []*turn {
		if c.Ledger == nil {
			return arrange(nil, c.CI)
		}
		return arrange(c.Ledger(), c.CI)
	})}
}

func arrange(events []history.Event, inCI bool) []*turn {
	turns := []*turn{{}}
	pending := map[string]*pastCall{}
	proposal, direct := "", true
	for _, event := range events {
		current := turns[len(turns)-1]
		switch event.Kind {
		case history.Call:
			call := &pastCall{Event: event}
			current.calls, pending[event.CallID] = append(current.calls, call), call
			direct = direct || event.Agent == ""
		case history.Result:
			if call := pending[event.CallID]; call != nil {
				call.result = event
				if len(event.Effects) > 0 {
					call.Effects = event.Effects
				}
			}
		case history.Assistant:
			if event.Agent == "" {
				proposal, direct = event.Text, true
			}
		case history.Other:
			if event.Agent == "" {
				proposal, direct = "", false
			}
		case history.Person:
			next, answered := &turn{said: event, direct: direct}, proposal
			if event.Agent == "" && (!event.Scripted || !inCI) {
				next.message = sync.OnceValue(func() *intent.Message { return intent.Hear(event, answered) })
			}
			turns, proposal = append(turns, next), ""
		}
	}
	return turns
}

// alike reports whether two effects do the same thing to the same target.
func alike(a, b effect.Effect) bool {
	return a.Action == b.Action && a.Target == b.Target && a.Place == b.Place && a.Broad == b.Broad && a.Origin == b.Origin &&
		(a.Kind == effect.Delegate) == (b.Kind == effect.Delegate)
}
