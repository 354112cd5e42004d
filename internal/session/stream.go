package session

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

type stream int

const (
	ledgerStream  stream = iota // events without long inputs
	inputStream                 // the long inputs
	summaryStream               // what is kept in view of the ledger's older chapters
	markStream
	denialStream
	rememberedStream
	limitsStream // a copy of the limits, which each change overwrites
	streamCount
)

const (
	// tailSize is how much of a stream waits in the state, so that most calls write one file only.
	tailSize = 1 << 10
	// batchSize is how much of a stream gathers in memory while a long transcript is read.
	batchSize = 64 << 10
	maxOffset = math.MaxInt32
)

func (s stream) name() string {
	return [streamCount]string{"ledger", "inputs", "summary", "marks", "denials", "remembered", "limits"}[s]
}

// streamState is a stream's length in the store, and the frames that follow.
type streamState struct {
	stored int64
	tail   []byte
}

func (s *streamState) end() int64 { return s.stored + int64(len(s.tail)) }

func add[T any](s *Session, to stream, value *T, fields func(*codec, *T)) {
	tail := &s.state.streams[to].tail
	*tail = appendFrame(*tail, value, fields)
}

// flush moves each tail over a size into the store.
func (s *Session) flush(over int) error {
	for id := range streamCount {
		current := &s.state.streams[id]
		if len(current.tail) <= over {
			continue
		}
		if err := s.streams.Write(id.name(), current.stored, current.tail); err != nil {
			return err
		}
		current.stored += int64(len(current.tail))
		current.tail = current.tail[:0]
	}
	return nil
}

// reader holds the values of a stream, so that each is decoded once.
type reader[T any] struct {
	offset int64
	values []T
}

// read returns every value in a stream. Callers must not change them.
func (r *reader[T]) read(s *Session, from stream, fields func(*codec, *T)) ([]T, error) {
	end := s.state.streams[from].end()
	if r.offset > end {
		*r = reader[T]{}
	}
	values, err := between(s, from, r.offset, end, r.values, fields)
	if err != nil {
		return nil, s.readFailure(from, err)
	}
	r.offset, r.values = end, values
	return slices.Clip(values), nil
}

// between appends the values that lie between two offsets of a stream.
func between[T any](s *Session, from stream, start, end int64, values []T, fields func(*codec, *T)) ([]T, error) {
	data, err := s.bytesBetween(from, start, end)
	if err != nil {
		return values, err
	}
	return readFrames(data, values, fields)
}

// scanner reads a part of a stream value by value, holding little of it in memory.
type scanner struct {
	session *Session
	from    stream
	at, end int64
	data    []byte
	codec   codec
}

// scan reads the next value, and reports whether there was one.
func scan[T any](r *scanner, value *T, fields func(*codec, *T)) (found bool, err error) {
	for !startsWithFrame(r.data) && r.at < r.end {
		upTo := min(r.at+batchSize, r.end)
		more, err := r.session.bytesBetween(r.from, r.at, upTo)
		if err != nil {
			return false, r.session.readFailure(r.from, err)
		}
		r.at, r.data = upTo, append(r.data, more...)
	}
	if len(r.data) == 0 {
		return false, nil
	}
	if r.data, err = nextFrame(&r.codec, r.data, value, fields); err != nil {
		return false, r.session.readFailure(r.from, err)
	}
	return true, nil
}

func (s *Session) bytesBetween(from stream, start, end int64) (data []byte, err error) {
	current := s.state.streams[from]
	tail, storedEnd := current.tail[max(start-current.stored, 0):max(end-current.stored, 0)], min(end, current.stored)
	switch {
	case start >= storedEnd:
		return tail, nil
	case s.streams != nil:
		data, err = s.streams.Read(from.name(), start, storedEnd)
	default:
		data, err = s.store.Read(s.key, from.name(), start, storedEnd)
	}
	if err == nil && int64(len(data)) < storedEnd-start {
		err = errDamaged
	}
	return append(data, tail...), err
}

// readFailure names a failed read. After damage, the next Sync rebuilds the streams.
func (s *Session) readFailure(from stream, cause error) error {
	if errors.Is(cause, errDamaged) && s.streams == nil {
		cause = errors.Join(cause, s.update(func() error {
			fresh := state{version: formatVersion, key: s.key, replaying: true, heard: s.state.heard, limits: s.state.limits}
			s.state, s.cache = fresh, cache{}
			return nil
		}))
	}
	return fmt.Errorf("cannot read the session's %s: %w", from.name(), cause)
}
