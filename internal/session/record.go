package session

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
)

// Note is what a decision leaves in the session.
type Note struct {
	// Record is nil for an answer that the host will ask for again.
	Record *decision.Record
	Input  []byte
	// Marks were found before the call ran, so they replace those that Sync finds later.
	Marks []effect.Mark
	// Facts is a digest of what an ask about a local call rested on. If the call
	// then runs, it is remembered as approved for as long as the digest is the same.
	Facts string
	// Approvable marks a denial that the person's approval would answer.
	Approvable bool
	Spends     Spending
	// Counts, if set, replace the denial counters.
	Counts *Counts
	// Aborts means that the run should have ended. That holds until the person speaks.
	Aborts bool
	// Reports means that the decision carries the session's Notice and Readings.
	Reports bool
}

// Spending is the kind of yes that an allow uses up.
type Spending uint8

// The kinds of spending.
const (
	SpendsNothing Spending = iota
	// SpendsConsent counts the call as done until its result says otherwise.
	SpendsConsent
	// SpendsApproval also uses up the call's approval.
	SpendsApproval
)

// Record stores a note, and leaves the store alone when there is nothing to keep. If the session has
// changed since it was last read, redo gives the note in its place, or nil, with the session up to date and locked.
func (s *Session) Record(note *Note, redo func() *Note) error {
	if !s.changesCounts(note) && !note.Aborts && !note.Reports && !s.keepsCall(note) {
		return nil
	}
	seen := s.stored
	return s.update(func() error {
		if !bytes.Equal(seen, s.stored) {
			note, seen = redo(), s.stored
		}
		if note != nil {
			s.apply(note)
		}
		return nil
	})
}

func (s *Session) changesCounts(note *Note) bool {
	return note.Counts != nil && *note.Counts != s.Counts()
}

func (s *Session) keepsCall(note *Note) bool {
	record := note.Record
	if record == nil {
		return false
	}
	if i := s.findOpen(record.CallID, record.Fingerprint); i >= 0 && (s.state.open[i].decided || len(s.state.open[i].marks) > 0) {
		return true
	}
	stops := record.Decision == decision.Deny || record.Outcome != "" || note.remembers()
	return stops || len(note.Marks) > 0 || note.Spends != SpendsNothing
}

func (n *Note) remembers() bool { return n.Record.Decision == decision.Ask && n.Facts != "" }

func (s *Session) apply(note *Note) {
	record, limits := note.Record, &s.state.limits
	if s.changesCounts(note) {
		if record != nil && record.Outcome == decision.Blocked {
			s.state.counted = appendLatest(s.state.counted, record.CallID, keptCounted)
		}
		limits.counts = *note.Counts
	}
	if note.Reports {
		s.state.notices, s.state.reading.use = nil, nil
	}
	if note.Aborts {
		limits.abortedAt = time.Now()
	}
	if !s.keepsCall(note) {
		return
	}
	s.state.cwd = cmp.Or(record.Cwd, s.state.cwd)
	call := openCall{id: record.CallID, fingerprint: record.Fingerprint, decided: true, allowed: record.Allowed(), outcome: record.Outcome}
	if note.remembers() {
		call.asked = Remembered{ID: record.ID, Fingerprint: record.Fingerprint, Facts: note.Facts, Call: shown(record.Call)}
	}
	if record.Decision == decision.Deny {
		call.denial, call.effects = record.ID, record.Effects
		s.addDenial(record, note.Approvable)
	}
	s.openCall(call, note.Marks)
	if i := s.findApproval(record.Fingerprint, record.CallID); note.Spends == SpendsApproval && i >= 0 && s.state.approvals[i].unused() {
		s.state.approvals[i].usedBy, s.state.approvals[i].usedAt = record.CallID, time.Now()
	}
	if note.Spends != SpendsNothing {
		s.startRunning(record, note.Input)
	}
}

// Counted reports whether a denial of this call has been counted.
func (s *Session) Counted(callID string) bool {
	return callID != "" && slices.Contains(s.state.counted, callID)
}
