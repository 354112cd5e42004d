package gate

import (
	"cmp"
	"context"

	"github.com/autogate/autogate/call"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/judge"
	"github.com/autogate/autogate/internal/session"
)

// A Replayer keeps the facts of this many projects, for this many calls.
const (
	mostProjects = 64
	mostReplayed = 20_000
)

// Replayer shows what the gate would have answered in past sessions. It writes
// nothing, and takes the disk and the settings to stand still, so it looks each
// fact up once. It is not safe for concurrent use.
type Replayer struct {
	gate *Gate
	ctx  context.Context
	// places holds, for each starting folder, a job that has only been located.
	places map[string]*job
	calls  int

	host    call.Host
	dir     string
	session *session.Session
	carried *carried
	unread  backlog
}

// NewReplayer returns a Replayer. Call Begin first.
func NewReplayer(ctx context.Context, options Options, wiring Wiring) (*Replayer, error) {
	options.Ephemeral, options.Log, wiring.NeverRuns = true, nil, true
	gate, err := New(options, wiring)
	return &Replayer{gate: gate, ctx: ctx, places: map[string]*job{}}, err
}

// Begin starts a session.
func (r *Replayer) Begin(host call.Host) {
	r.host, r.dir, r.session, r.carried, r.unread = host, "", nil, &carried{}, backlog{}
}

// Next takes the session's next event, and answers it if it is a call. dir is
// where the session started, if that is known.
func (r *Replayer) Next(event history.Event, dir string) (answer decision.Record, isCall bool) {
	if event.Kind != history.Call {
		r.unread.add(event)
		return decision.Record{}, false
	}
	r.calls++
	r.dir = cmp.Or(r.dir, dir, event.Cwd)
	j := *r.place()
	j.Tool, j.Input, j.CallID, j.Cwd = event.Tool, event.Input, event.CallID, cmp.Or(event.Cwd, j.Cwd)
	j.Host, j.Session, j.session, j.replay = r.host, call.Session{Agent: event.Agent, History: &r.unread}, r.session, r.carried
	d := j.answer().Record
	r.session = j.session
	if d.Time = event.Time; d.Layer == decision.LayerFastPath {
		noteAnalysis(&event, j.facts.Call) // a second look would find nothing more
	}
	r.unread.add(event)
	return d, true
}

func (r *Replayer) place() *job {
	if len(r.places) > mostProjects || r.calls%mostReplayed == 0 {
		clear(r.places)
	}
	if r.places[r.dir] == nil {
		located := &job{gate: r.gate, ctx: r.ctx, Request: call.Request{Cwd: r.dir}}
		located.locate()
		r.places[r.dir] = located
	}
	return r.places[r.dir]
}

// carried is what one call of a session works out about the past, and the next need not. A nil one carries nothing.
type carried struct {
	ledger judge.Turns
	// marks indexes the session's first marks, of which so many are settled.
	marks   trace.MarkIndex
	settled int
}

func (c *carried) turns() *judge.Turns {
	if c == nil {
		return nil
	}
	return &c.ledger
}

func (c *carried) index() *trace.MarkIndex {
	if c == nil {
		return nil
	}
	c.marks.Truncate(c.settled)
	return &c.marks
}

// backlog is a history.Source of the events that the session has not yet taken in.
type backlog struct{ events, latest history.List }

func (b *backlog) add(event history.Event) {
	const mostLatest = 512
	b.events, b.latest = append(b.events, event), append(b.latest[max(len(b.latest)-mostLatest, 0):], event)
}

func (b *backlog) Read(cursor history.Cursor, yield func(history.Event)) (history.Cursor, error) {
	for _, event := range b.events {
		yield(event)
	}
	b.events = b.events[:0]
	return cursor, nil
}
