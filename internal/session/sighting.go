package session

import (
	"slices"

	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/sighting"
)

// sightingCalls is how many calls a sighting bears on.
const sightingCalls = 3

// Sighted is a notable output.
type Sighted struct {
	CallID, Output string
	// calls is how many had been made by then.
	calls int
}

func (c *codec) sighted(s *Sighted) {
	text(c, &s.CallID)
	text(c, &s.Output)
	number(c, &s.calls)
}

func (s *Session) sight(result *history.Event) {
	stale := func(seen Sighted) bool { return s.state.calls >= seen.calls+sightingCalls }
	s.state.sighted = slices.DeleteFunc(slices.Clone(s.state.sighted), stale)
	if sighting.Notable(result.Text) {
		s.state.sighted = appendLatest(s.state.sighted, Sighted{result.CallID, redact.Text(result.Text), s.state.calls}, sightingCalls)
	}
}

// Sighted returns the notable outputs of the last few calls.
func (s *Session) Sighted() []Sighted { return s.state.sighted }
