// Package intent reads what a person asks for and rules out, with no model.
package intent

import (
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
)

// Boundary is a limit that the person set.
type Boundary struct {
	// ID is the same whenever the same sentence sets the same limit.
	ID string `json:"id"`
	// Quote is the sentence that set the limit.
	Quote string `json:"quote"`
	// Actions are what is ruled out.
	Actions []effect.Action `json:"actions,omitzero"`
	// Unread marks words that only a model can weigh.
	Unread bool `json:"unread,omitzero"`
}

// Apply returns the boundaries in force once the person has said something.
// The proposal is the agent's prose just before, if nothing came between.
func Apply(current []Boundary, _ history.Event, _ string) []Boundary { return current }

// Add is Apply for text that may not be the person's: it never lifts a boundary.
func Add(current []Boundary, _ string) []Boundary { return current }
