// Package autogate decides whether a coding agent's tool call may run: fixed
// rules first, then an analysis of what the call will really do, then a judge
// that reads what the person asked for. It never runs the call, and a failure
// never allows it.
package autogate

import (
	"context"

	"github.com/autogate/autogate/call"
	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/gate"
)

type (
	// Options configures a Gate.
	Options = call.Options
	// Request is one tool call that an agent proposes.
	Request = call.Request
	// Session places a call in a conversation.
	Session = call.Session
	// Host describes the agent program that will act on the answer.
	Host = call.Host
	// Prompt is text that a host is about to give the agent.
	Prompt = call.Prompt
	// Result is what a call returned.
	Result = call.Result
	// Decision is the gate's answer, with everything that led to it.
	Decision = decision.Record
)

// Gate answers requests. It is safe for concurrent use.
type Gate struct{ gate *gate.Gate }

// New returns a Gate. It reads no settings yet: each decision uses them as they are then.
func New(options Options) (*Gate, error) {
	inner, err := gate.New(options, gate.Wiring{})
	if err != nil {
		return nil, err
	}
	return &Gate{inner}, nil
}

// Decide answers one request, and logs the answer. If the call may run, it first saves what
// the call may destroy, unless the gate is Ephemeral or Confined. It returns no error: a
// failure is a Decision that does not allow and has NoVerdict set.
func (g *Gate) Decide(ctx context.Context, request Request) Decision {
	return g.gate.Decide(ctx, request)
}

// Hear takes note of a prompt before the transcript shows it, so that a boundary
// in it holds at once. A model, if there is one, begins to read it in the background.
func (g *Gate) Hear(ctx context.Context, prompt Prompt) error { return g.gate.Hear(ctx, prompt) }

// Notice returns a line for the person on the limits that have begun or ended, or "".
// Call it after Hear. Otherwise the next Decision carries the line.
func (g *Gate) Notice(prompt Prompt) string { return g.gate.Notice(prompt) }

// Review notes what a call changed, for "autogate undo". It screens what the call returned,
// and gives a warning for the agent or "". It never blocks or alters the result.
func (g *Gate) Review(ctx context.Context, result Result) string { return g.gate.Review(ctx, result) }

// Query returns what a model would be told about the request, and the settings
// for that model. It decides nothing.
func (g *Gate) Query(ctx context.Context, request Request) (classifier.Config, classifier.Query, error) {
	return g.gate.Query(ctx, request)
}
