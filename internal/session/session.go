// Package session remembers a conversation between calls: what the person said,
// what the agent did, and what the gate answered.
package session

import (
	"bytes"
	"fmt"
	"slices"
	"time"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
)

// Session is one request's view of a session. Its getters tell the state as of
// its last Sync or other change. It is not safe for concurrent use: open one per request.
type Session struct {
	// CI means that a scripted prompt may hold strangers' text, so lifts no boundary.
	CI bool
	// Reads means that a model reads the person's messages for limits, and Quiet that they are not told of any.
	Reads, Quiet bool

	store Store
	key   Key
	state state
	// stored is the state as the store last held it.
	stored []byte
	cache  cache
	// lost holds the openings of the prompts that could not be stored.
	lost []string
	// streams is set during an update.
	streams Streams
}

type cache struct {
	// ledger starts with the summary, of so many events, of all that precedes ledgerFrom.
	ledger     reader[history.Event]
	summarised int
	ledgerFrom chapter

	summary    reader[history.Event]
	events     reader[history.Event]
	inputs     reader[longInput]
	marks      reader[effect.Mark]
	denials    reader[Denial]
	remembered reader[Remembered]
}

// Open returns a session, without touching the store. Call Sync first.
func Open(store Store, key Key) *Session { return &Session{store: store, key: key} }

// Key identifies the session.
func (s *Session) Key() Key { return s.key }

// Updated is when the session last changed.
func (s *Session) Updated() time.Time { return s.state.updated }

// Cwd is where the session's latest call ran.
func (s *Session) Cwd() string { return s.state.cwd }

// StoreError is a failure to read or write the session itself, as opposed to its transcript.
type StoreError struct{ Cause error }

func (e *StoreError) Error() string {
	return fmt.Sprint("the session's state cannot be kept: ", e.Cause)
}
func (e *StoreError) Unwrap() error { return e.Cause }

// update applies change to the latest state, and stores the result if it differs.
func (s *Session) update(change func() error) error {
	attempts := 0
	err := s.store.Update(s.key, func(stored []byte, streams Streams) (next []byte, err error) {
		if attempts++; attempts > 1 {
			s.cache = cache{} // it may hold values of the attempt that lost
		}
		if s.state, err = loadState(s.key, stored, streams); err != nil {
			return nil, err
		}
		s.stored, s.streams = stored, streams
		defer func() { s.streams = nil }()

		limitsBefore := encode(&s.state.limits, (*codec).copiedLimits)
		if err := change(); err != nil {
			return nil, err
		}
		if err := s.flush(tailSize); err != nil {
			return nil, err
		}
		if limits := encode(&s.state.limits, (*codec).copiedLimits); !bytes.Equal(limits, limitsBefore) {
			s.tellChanges(limitsBefore)
			// The zeros hide what is left of a longer copy.
			if err := streams.Write(limitsStream.name(), 0, append(limits, make([]byte, frameHeader)...)); err != nil {
				return nil, err
			}
		}
		next = appendFrame(slices.Grow(next, len(stored)+256), &s.state, (*codec).state)
		if bytes.Equal(next, stored) {
			return nil, nil
		}
		s.state.updated = time.Now()
		s.stored = appendFrame(next[:0], &s.state, (*codec).state)
		return s.stored, nil
	})
	if err != nil {
		s.cache = cache{}
		return &StoreError{err}
	}
	return nil
}

// SettledMarks counts the first of the marks last read, those of calls that have ended. They never change.
func (s *Session) SettledMarks() int { return len(s.cache.marks.values) }

// Marks returns, oldest first, the marks of calls that succeeded or that the
// gate allowed and are still running, and all Downloaded marks.
func (s *Session) Marks() ([]effect.Mark, error) {
	marks, err := s.cache.marks.read(s, markStream, (*codec).mark)
	for _, call := range s.state.open {
		if call.allowed {
			marks = append(marks, call.marks...)
		}
	}
	return marks, err
}
