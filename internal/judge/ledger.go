package judge

import (
	"cmp"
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
	// past is complete once turns has been called.
	past *Turns
}

// turn is one message of the person's and the calls that followed it.
// The first turn of a session has no message.
type turn struct {
	said history.Event
	// message reads said when it is first needed. It is nil when said cannot grant.
	message func() *intent.Message
	// lasts is message().Lasts(), but keeps no reading, since it is asked of every old message.
	lasts func() bool
	// direct is set when nobody else spoke between the agent and this message.
	direct bool
	calls  []*pastCall
	// stopped holds those of the calls that were rejected or blocked.
	stopped []*pastCall
}

// pastCall is a call and how it ended.
type pastCall struct {
	history.Event
	result history.Event
	turn   *turn
}

func (p *pastCall) ended(outcome decision.Outcome) bool { return p.result.Outcome == outcome }

// mayHaveActed reports whether any of the call's effects may have taken place. A command can fail after its first steps.
func (p *pastCall) mayHaveActed() bool {
	return p.ended(decision.OK) || p.ended(decision.Interrupted) || p.ended(decision.Errored) && (p.Tool == "Bash" || p.Tool == "PowerShell")
}

// denied reports whether the gate stopped the call, with or without a verdict.
func (p *pastCall) denied() bool {
	return p.ended(decision.Blocked) || p.ended(decision.Unavailable) || p.ended(decision.ParsingError) || p.ended(decision.TooLong)
}

func (p *pastCall) did(e effect.Effect) bool {
	return slices.ContainsFunc(p.Effects, func(done effect.Effect) bool { return alike(done, e) })
}

func newLedger(c *Case) *ledger {
	past := cmp.Or(c.Turns, &Turns{})
	return &ledger{Case: c, call: c.call(), past: past, turns: sync.OnceValue(func() []*turn {
		var events []history.Event
		if c.Ledger != nil {
			events = c.Ledger()
		}
		return past.arrange(events, c.CI)
	})}
}

// Turns keeps a session's ledger as it was last arranged and read, so that a
// ledger which only grows is read once. The zero value is ready.
type Turns struct {
	list    []*turn
	pending map[string]*pastCall
	// answerable holds the fingerprints of the calls that were approved or denied.
	answerable map[string]bool
	// proposal is the agent's latest prose, and interrupted says that someone else spoke since.
	proposal    string
	interrupted bool
	// taken counts the events so far, and last is the latest of them.
	taken int
	last  history.Event
	// outdated is the list from before the ledger was last summarised. Its messages need no second reading.
	outdated []*turn
}

func (t *Turns) arrange(events []history.Event, inCI bool) []*turn {
	if t.taken == 0 || t.taken > len(events) || !sameEvent(&events[t.taken-1], &t.last) {
		*t = Turns{list: []*turn{{}}, pending: map[string]*pastCall{}, answerable: map[string]bool{}, outdated: t.list}
	}
	for _, event := range events[t.taken:] {
		t.take(event, inCI)
		t.taken, t.last = t.taken+1, event
	}
	t.outdated = nil
	return t.list
}

func sameEvent(a, b *history.Event) bool {
	return a.Kind == b.Kind && a.CallID == b.CallID && a.Text == b.Text && a.Time.Equal(b.Time)
}

func (t *Turns) take(event history.Event, inCI bool) {
	current := t.list[len(t.list)-1]
	switch event.Kind {
	case history.Call:
		call := &pastCall{Event: event, turn: current}
		current.calls, t.pending[event.CallID] = append(current.calls, call), call
		t.interrupted = t.interrupted && event.Agent != ""
	case history.Result:
		if call := t.pending[event.CallID]; call != nil {
			if call.result = event; event.Approved || call.denied() {
				t.answerable[call.Fingerprint] = true
			}
			if call.ended(decision.Rejected) || call.ended(decision.Blocked) {
				call.turn.stopped = append(call.turn.stopped, call)
			}
			if len(event.Effects) > 0 {
				call.Effects = event.Effects
			}
		}
	case history.Assistant:
		if event.Agent == "" {
			t.proposal, t.interrupted = event.Text, false
		}
	case history.Other:
		if event.Agent == "" {
			t.proposal, t.interrupted = "", true
		}
	case history.Person:
		next := &turn{said: event, direct: !t.interrupted}
		if at := len(t.list); at < len(t.outdated) && sameEvent(&t.outdated[at].said, &event) {
			next.message, next.lasts = t.outdated[at].message, t.outdated[at].lasts
		} else if event.Agent == "" && (!event.Scripted || !inCI) {
			next.message, next.lasts = hearOnce(event, t.proposal)
		}
		t.list, t.proposal = append(t.list, next), ""
	}
}

func hearOnce(said history.Event, proposal string) (message func() *intent.Message, lasts func() bool) {
	hear := func() *intent.Message { return intent.Hear(said, proposal) }
	return sync.OnceValue(hear), sync.OnceValue(func() bool { return hear().Lasts() })
}

// alike reports whether two effects do the same thing to the same target.
func alike(a, b effect.Effect) bool {
	return a.Action == b.Action && a.Target == b.Target && a.Place == b.Place && a.Broad == b.Broad && a.Origin == b.Origin &&
		(a.Kind == effect.Delegate) == (b.Kind == effect.Delegate)
}
