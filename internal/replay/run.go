package replay

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/gate"
)

// Run is one replay of some sessions.
type Run struct {
	Gate  gate.Options
	Judge gate.Judge
	// Baseline, if set, is a second policy that each call is put to as well.
	Baseline *gate.Options
	Jobs     int
	// Visit gets the answer to each call once, from several goroutines. Without a Baseline, before is nil.
	Visit func(answer, before *decision.Record)
	// Done counts the bytes that have been played.
	Done atomic.Int64

	visited callSet
}

// Play replays the sessions, and returns those that could not be read to the end.
func (r *Run) Play(ctx context.Context, sessions []Session) (unread []error, err error) {
	var (
		next atomic.Int64
		lock sync.Mutex
	)
	group, ctx := errgroup.WithContext(ctx)
	for range max(r.Jobs, 1) {
		group.Go(func() error {
			w, err := r.newWorker(ctx)
			for i := int(next.Add(1) - 1); err == nil && i < len(sessions); i, err = int(next.Add(1)-1), ctx.Err() {
				if err := w.play(ctx, &sessions[i]); err != nil {
					lock.Lock()
					unread = append(unread, fmt.Errorf("%s: %w", sessions[i].name, err))
					lock.Unlock()
				}
			}
			return err
		})
	}
	err = group.Wait()
	return unread, err
}

type worker struct {
	*Run
	gate, baseline *gate.Replayer
}

func (r *Run) newWorker(ctx context.Context) (w worker, err error) {
	w.Run = r
	if w.gate, err = gate.NewReplayer(ctx, r.Gate, gate.Wiring{Judge: r.Judge}); err == nil && r.Baseline != nil {
		w.baseline, err = gate.NewReplayer(ctx, *r.Baseline, gate.Wiring{Judge: r.Judge})
	}
	return w, err
}

func (w worker) play(ctx context.Context, session *Session) error {
	left := session.size
	advance := func(bytes int) {
		step := min(int64(bytes), left)
		left -= step
		w.Done.Add(step)
	}
	defer func() { w.Done.Add(left) }()
	transcript, err := session.open()
	if err != nil {
		return err
	}
	// Every host is taken to have a person at hand, so that a question shows as one.
	host := autogate.Host{Name: session.host.Name, UnseenInput: !session.host.SeesInput}
	if w.gate.Begin(host); w.baseline != nil {
		w.baseline.Begin(host)
	}
	reading := reading{ctx: ctx, advance: advance}
	for event := range reading.events(transcript) {
		answer, isCall := w.gate.Next(event, reading.dir)
		var before *decision.Record
		if w.baseline != nil {
			earlier, _ := w.baseline.Next(event, reading.dir)
			before = enforced(&earlier)
		}
		if isCall && w.visited.add(&event) {
			w.Visit(enforced(&answer), before)
		}
	}
	return reading.err
}

// enforced shows the policy's answer, also where the settings only observe.
func enforced(r *decision.Record) *decision.Record {
	r.Decision, r.Withheld = cmp.Or(r.Withheld, r.Decision), ""
	return r
}
