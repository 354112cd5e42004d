package session

import (
	"slices"
	"time"

	"github.com/autogate/autogate/decision"
)

const keptCounted = 16

// Denial is a call that the gate refused. Its texts are redacted.
type Denial struct {
	// ID is that of the decision record.
	ID          string    `json:"id"`
	Time        time.Time `json:"time,omitzero"`
	CallID      string    `json:"callId,omitzero"`
	Fingerprint string    `json:"fingerprint,omitzero"`
	Tool        string    `json:"tool,omitzero"`
	Call        string    `json:"call,omitzero"`
	Cwd         string    `json:"cwd,omitzero"`
	Reason      string    `json:"reason,omitzero"`
	Approvable  bool      `json:"approvable"`
	// Hard marks a model's block that consent does not clear.
	Hard bool `json:"hard,omitzero"`
}

func (c *codec) denial(d *Denial) {
	text(c, &d.ID)
	c.time(&d.Time)
	text(c, &d.CallID)
	text(c, &d.Fingerprint)
	text(c, &d.Tool)
	text(c, &d.Call)
	text(c, &d.Cwd)
	text(c, &d.Reason)
	c.flag(&d.Approvable)
	c.flag(&d.Hard)
}

func (s *Session) addDenial(record *decision.Record, approvable bool) {
	add(s, denialStream, &Denial{
		ID: record.ID, Time: time.Now(), CallID: record.CallID, Fingerprint: record.Fingerprint, Tool: record.Tool,
		Call: shown(record.Call), Cwd: record.Cwd, Reason: shown(record.Reason), Approvable: approvable && record.Fingerprint != "",
		Hard: !approvable && record.Layer == decision.LayerClassifier,
	}, (*codec).denial)
}

// Denials returns the session's denials, oldest first.
func (s *Session) Denials() ([]Denial, error) {
	return s.cache.denials.read(s, denialStream, (*codec).denial)
}

// HardBlocked reports whether a call's latest denial was a hard block.
func (s *Session) HardBlocked(fingerprint string) (bool, error) {
	denials, err := s.Denials()
	for _, denial := range slices.Backward(denials) {
		if denial.Fingerprint == fingerprint {
			return denial.Hard, err
		}
	}
	return false, err
}

// Counts are the denials that count toward asking the person.
type Counts struct {
	InRow int `json:"inRow"`
	Total int `json:"total"`
}

// Counts returns the denial counters.
func (s *Session) Counts() Counts { return s.state.limits.counts }
