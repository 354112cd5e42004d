package audit

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/lines"
)

const followInterval = 200 * time.Millisecond

// Records yields the records that match, oldest first. It skips lines that are
// not records, and ends after an error.
func (l *Log) Records(filter Filter) iter.Seq2[decision.Record, error] {
	return func(yield func(decision.Record, error) bool) {
		reader := l.NewReader()
		defer reader.Close()
		reader.Next(filter)(yield)
	}
}

// Reader reads a log as it grows, across rotations.
type Reader struct {
	log *Log
	// file is the one being read, and offset the end of its last whole line that was read.
	file   *os.File
	offset int64
}

// NewReader returns a Reader at the oldest record.
func (l *Log) NewReader() *Reader { return &Reader{log: l} }

// Position is a place in the log that stays valid as files rotate.
type Position struct {
	// File is a digest of the file's first line, which holds a random id.
	File   uint64 `json:"file"`
	Offset int64  `json:"offset"`
}

// Position is the place after the last line that was read.
func (r *Reader) Position() Position {
	if r.file == nil {
		return Position{}
	}
	return Position{identify(r.file), r.offset}
}

// ReaderAt returns a Reader at a position, or at the oldest record if that place is gone.
func (l *Log) ReaderAt(position Position) *Reader {
	reader := l.NewReader()
	files, _ := l.filesAfter(nil) // Next reports the failure
	for _, file := range files {
		if reader.file == nil && position.Offset > 0 && identify(file) == position.File {
			reader.file, reader.offset = file, position.Offset
		} else {
			file.Close()
		}
	}
	return reader
}

func identify(file *os.File) uint64 {
	line, _ := bufio.NewReader(io.NewSectionReader(file, 0, 1<<10)).ReadBytes('\n') // its start is enough
	hash := fnv.New64a()
	hash.Write(line)
	return hash.Sum64()
}

// Close releases the open file.
func (r *Reader) Close() {
	if r.file != nil {
		r.file.Close()
	}
}

// Latest is Records, newest first.
func (l *Log) Latest(filter Filter) iter.Seq2[decision.Record, error] {
	return records(filter, func(visit func(line []byte) bool) error {
		files, err := l.filesAfter(nil)
		for _, file := range files {
			defer file.Close()
		}
		for i, more := len(files)-1, true; i >= 0 && more && err == nil; i-- {
			var size int64
			if size, err = files[i].Seek(0, io.SeekEnd); err == nil {
				more, err = lines.Backward(files[i], size, visit)
			}
		}
		return err
	})
}

// Next is Records for what was logged since the last call.
func (r *Reader) Next(filter Filter) iter.Seq2[decision.Record, error] {
	return records(filter, r.lines)
}

func records(filter Filter, eachLine func(visit func(line []byte) bool) error) iter.Seq2[decision.Record, error] {
	return func(yield func(decision.Record, error) bool) {
		since := filter.Since.UTC().Format("2006-01-02T15:04:05")
		err := eachLine(func(line []byte) bool {
			if filter.excludes(line, since) {
				return true
			}
			var record decision.Record
			if json.Unmarshal(line, &record) != nil || record.Version == 0 || !filter.Matches(&record) {
				return true
			}
			Conceal(&record) // its writer may have known fewer spellings
			return yield(record, nil)
		})
		if err != nil {
			yield(decision.Record{}, fmt.Errorf("cannot read the decision log: %w", err))
		}
	}
}

// Follow is Next, but waits for more until ctx is done.
func (r *Reader) Follow(ctx context.Context, filter Filter) iter.Seq2[decision.Record, error] {
	return func(yield func(decision.Record, error) bool) {
		for {
			for record, err := range r.Next(filter) {
				if !yield(record, err) || err != nil {
					return
				}
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(followInterval):
			}
		}
	}
}

// lines visits each new, whole line until visit returns false.
func (r *Reader) lines(visit func(line []byte) bool) error {
	newer, err := r.log.filesAfter(r.file)
	defer func() {
		for _, file := range newer {
			file.Close()
		}
	}()
	for err == nil {
		if r.file != nil {
			if more, err := r.restOfFile(visit); !more {
				return err
			}
		}
		if len(newer) == 0 {
			break
		}
		r.Close()
		r.file, r.offset, newer = newer[0], 0, newer[1:]
	}
	return err
}

func (r *Reader) restOfFile(visit func(line []byte) bool) (more bool, err error) {
	if _, err := r.file.Seek(r.offset, io.SeekStart); err != nil {
		return false, err
	}
	for input := bufio.NewReaderSize(r.file, 64<<10); ; {
		line, err := input.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return true, nil // an unfinished line is read again next time
		}
		if err != nil {
			return false, err
		}
		if r.offset += int64(len(line)); !visit(line) {
			return false, nil
		}
	}
}

// filesAfter opens the files that are newer than the given one, oldest first.
func (l *Log) filesAfter(last *os.File) (files []*os.File, err error) {
	if _, err := os.Stat(l.dir); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if lock, err := l.lockFiles(); err == nil { // a log that cannot be locked cannot be rotated either
		defer lock.Close()
	}
	for age := range olderFiles + 1 {
		if last != nil && sameFile(last, l.path(age)) {
			break
		}
		file, err := os.Open(l.path(age))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return files, err
		}
		files = slices.Insert(files, 0, file)
	}
	return files, nil
}
