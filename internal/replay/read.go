package replay

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host"
)

// reading is one pass over a session's transcript.
type reading struct {
	ctx context.Context
	// advance is told the size of each line that has been read.
	advance func(bytes int)
	// dir is where the session started.
	dir string
	err error
}

// events yields the events of all the transcript's files in the order of their
// times, so that a subagent's calls meet only what had been said by then.
func (r *reading) events(whole *host.Transcript) iter.Seq[history.Event] {
	if len(whole.Files) < 2 {
		return r.file(*whole)
	}
	type stream struct {
		head history.Event
		next func() (history.Event, bool)
	}
	return func(yield func(history.Event) bool) {
		var streams []*stream
		for _, file := range whole.Files {
			part := *whole
			part.Files = []host.File{file}
			next, stop := iter.Pull(r.file(part))
			defer stop()
			if head, ok := next(); ok {
				streams = append(streams, &stream{head, next})
			}
		}
		for len(streams) > 0 {
			earliest := slices.MinFunc(streams, func(a, b *stream) int { return a.head.Time.Compare(b.head.Time) })
			if !yield(earliest.head) {
				return
			}
			var more bool
			if earliest.head, more = earliest.next(); !more {
				streams = slices.DeleteFunc(streams, func(s *stream) bool { return s == earliest })
			}
		}
	}
}

func (r *reading) file(transcript host.Transcript) iter.Seq[history.Event] {
	return func(yield func(history.Event) bool) {
		wanted, format := true, transcript.Format
		var reader *host.Reader
		transcript.Format = func(line []byte, lineReader *host.Reader) {
			if reader = lineReader; wanted && r.ctx.Err() == nil {
				format(line, reader)
				r.advance(len(line))
			}
		}
		_, err := transcript.Read("", func(event history.Event) {
			r.dir = cmp.Or(r.dir, reader.Cwd) // a call's own folder may lie anywhere
			wanted = wanted && yield(event)
		})
		r.err = errors.Join(r.err, err)
	}
}
