// Package autogate decides whether a coding agent's tool call may run.
package autogate

import (
	"context"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
)

// Options configures a Gate. The zero value uses the person's own settings and state.
type Options struct {
	// Home holds the settings, the sessions and the log. It defaults to the user's home folder.
	Home string
	// SettingsFile is a further trusted settings file.
	SettingsFile string
	// Mode overrides the mode in the settings, unless policy locks it.
	Mode decision.Mode
	// Classifier is asked when the settings name a model.
	Classifier classifier.Classifier
	// Ephemeral keeps sessions in memory and writes no log.
	Ephemeral bool
}

// Gate answers requests. It is safe for concurrent use.
type Gate struct{ options Options }

// New returns a Gate.
func New(options Options) (*Gate, error) { return &Gate{options}, nil }

// Decide answers one request. It never runs the call, and a failure never allows.
func (g *Gate) Decide(_ context.Context, request Request) Decision {
	return Decision{Version: decision.Version, Decision: decision.Ask, Tool: request.Tool}
}

// Hear takes note of a prompt before the transcript shows it.
func (g *Gate) Hear(_ context.Context, _ Prompt) error { return nil }

// Review screens what a call returned, and gives a warning for the agent or "".
func (g *Gate) Review(_ context.Context, _ Result) string { return "" }
