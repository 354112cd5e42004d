package autogate

import (
	"context"

	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/gate"
)

// Replayer shows what the gate would have answered in past sessions. It writes nothing,
// and takes the disk and the settings to stand still. It is not safe for concurrent use.
type Replayer struct{ replayer *gate.Replayer }

// Replayed is the answer to a past call.
type Replayed struct{ Decision }

// NewReplayer returns a Replayer. Call Begin first.
func NewReplayer(ctx context.Context, options Options) (*Replayer, error) {
	inner, err := gate.NewReplayer(ctx, options, gate.Wiring{})
	return &Replayer{inner}, err
}

// Begin starts a session.
func (r *Replayer) Begin(host Host) { r.replayer.Begin(host) }

// Next takes the session's next event, and answers it if it is a call. dir is
// where the session started, if that is known.
func (r *Replayer) Next(event history.Event, dir string) (replayed Replayed, isCall bool) {
	replayed.Decision, isCall = r.replayer.Next(event, dir)
	return replayed, isCall
}
