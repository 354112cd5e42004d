package session

import (
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/sighting"
)

// sightingCalls is how many calls a sighting bears on.
const sightingCalls = 3

// sighted is the latest notable output, with the number of calls that had been made by then.
type sighted struct {
	callID, output string
	calls          int
}

func (c *codec) sighted(s *sighted) {
	text(c, &s.callID)
	text(c, &s.output)
	number(c, &s.calls)
}

func (s *Session) sight(result *history.Event) {
	if sighting.Notable(result.Text) {
		s.state.sighted = sighted{result.CallID, redact.Text(result.Text), s.state.calls}
	} else if s.state.calls >= s.state.sighted.calls+sightingCalls {
		s.state.sighted = sighted{}
	}
}

// Sighted returns the notable output of one of the last few calls, or "".
func (s *Session) Sighted() (callID, output string) {
	return s.state.sighted.callID, s.state.sighted.output
}
