package session

import (
	"errors"
	"fmt"
	"time"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/intent"
)

// formatVersion covers a state and its streams.
const formatVersion = 1

// state is what every call reads. Its size does not depend on the session's length.
type state struct {
	version int
	key     Key
	updated time.Time
	cwd     string
	cursor  history.Cursor
	// latest is the time of the root conversation's newest event.
	latest time.Time
	// calls counts the Call events in the ledger.
	calls int
	// previous and current are the chapters that have not been summarised.
	previous, current chapter
	// replaying is set from the loss of the state until the transcript has been read again.
	replaying bool
	// proposal is the agent's latest prose, while nothing has followed it.
	proposal  string
	heard     []heard
	open      []openCall
	approvals []approval
	// counted holds the calls that were last counted as denials.
	counted []string
	limits  limits
	streams [streamCount]streamState
	running []running
	reading reading
	// notices are what the person has yet to be told.
	notices []string
	// declined is set from the rejection of a call until the person speaks.
	declined bool
	sighted  []Sighted
	// leads go with the suspicion.
	leads []string
}

// limits is the part of the state that holds the agent back. A copy of it
// is kept apart, so that it outlives a damaged state.
type limits struct {
	boundaries []intent.Boundary
	revoked    []string
	counts     Counts
	abortedAt  time.Time
	suspicion  string
	suspectAt  time.Time
	// read holds the limits that a model has read.
	read []classifier.Limit
}

func decodeState(data []byte) (state, error) {
	var s state
	if _, err := readFrame(data, &s, (*codec).state); err != nil {
		return state{}, err
	}
	if s.version != formatVersion {
		return state{}, fmt.Errorf("it has format %d, and this autogate reads format %d", s.version, formatVersion)
	}
	return s, nil
}

// loadState decodes a stored state. In place of a missing or damaged one it
// starts afresh, under the last limits that were written.
func loadState(key Key, data []byte, streams Streams) (state, error) {
	s, err := decodeState(data)
	switch {
	case err == nil && s.key != key:
		return state{}, errors.New("its place is taken by another session")
	case !errors.Is(err, errDamaged):
		return s, err
	}
	s = state{version: formatVersion, key: key}
	copies, err := streams.Read(limitsStream.name(), 0, maxOffset)
	for len(copies) > 0 {
		var saved limits
		rest, damage := readFrame(copies, &saved, (*codec).copiedLimits)
		if damage != nil {
			break
		}
		s.limits, s.replaying = saved, true
		copies = rest
	}
	return s, err
}

func (c *codec) state(s *state) {
	if number(c, &s.version); s.version != formatVersion {
		return
	}
	c.key(&s.key)
	c.time(&s.updated)
	text(c, &s.cwd)
	text(c, &s.cursor)
	c.time(&s.latest)
	number(c, &s.calls)
	c.chapter(&s.previous)
	c.chapter(&s.current)
	c.flag(&s.replaying)
	text(c, &s.proposal)
	items(c, &s.heard, (*codec).heard)
	items(c, &s.open, (*codec).openCall)
	items(c, &s.approvals, (*codec).approval)
	items(c, &s.counted, text)
	c.limits(&s.limits)
	for i := range s.streams {
		number(c, &s.streams[i].stored)
		text(c, &s.streams[i].tail)
	}
	if c.more() {
		items(c, &s.running, (*codec).running)
	}
	if c.more() {
		items(c, &s.limits.read, (*codec).limit)
		c.progress(&s.reading)
		items(c, &s.notices, text)
	}
	if c.more() {
		c.flag(&s.declined)
	}
	if c.more() {
		items(c, &s.sighted, (*codec).sighted)
		items(c, &s.leads, text)
	}
}

func (c *codec) limits(l *limits) {
	items(c, &l.boundaries, (*codec).boundary)
	items(c, &l.revoked, text)
	number(c, &l.counts.InRow)
	number(c, &l.counts.Total)
	c.time(&l.abortedAt)
	text(c, &l.suspicion)
	c.time(&l.suspectAt)
}

func (c *codec) copiedLimits(l *limits) {
	if c.limits(l); c.more() {
		items(c, &l.read, (*codec).limit)
	}
}

// appendLatest adds an item to a list that keeps only its latest few.
func appendLatest[T any](list []T, item T, most int) []T {
	return append(list[max(0, len(list)+1-most):], item)
}
