// Package audit keeps the local log of decisions: one JSON record a line,
// redacted, private to the user and bounded in size.
package audit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/privatefile"
)

const (
	defaultFileSize = 16 << 20
	// olderFiles is how many full files are kept besides the current one.
	olderFiles = 4
)

// Log is the log under one home folder. Any number of processes may write to it.
type Log struct {
	dir      string
	fileSize int64
	// writing queues this process's writers, which is far cheaper than at the file's lock.
	writing sync.Mutex
}

// Open returns the log under a home folder, without touching the disk.
func Open(home string) *Log {
	return &Log{dir: filepath.Join(paths.State(home), "log"), fileSize: defaultFileSize}
}

// Keeping sets about how many bytes the log keeps.
func (l *Log) Keeping(bytes int64) *Log {
	l.fileSize = max(bytes/(olderFiles+1), 1)
	return l
}

// path names the current file for age 0, and then ever older ones.
func (l *Log) path(age int) string {
	if age == 0 {
		return filepath.Join(l.dir, "decisions.jsonl")
	}
	return filepath.Join(l.dir, "decisions."+strconv.Itoa(age)+".jsonl")
}

// Append adds records with one write. Once it returns, they outlive the process.
func (l *Log) Append(records ...*decision.Record) error {
	lines := make([]byte, 1, 1<<10)
	lines[0] = '\n'
	for _, record := range records {
		lines = append(AppendRecord(lines, record), '\n')
	}
	if err := l.write(lines); err != nil {
		return fmt.Errorf("cannot write the decision log: %w", err)
	}
	return nil
}

// write appends lines that begin with a spare newline, which is used only to
// end a line that a killed writer left unfinished.
func (l *Log) write(lines []byte) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	file, size, err := l.lockCurrent()
	if err != nil {
		return err
	}
	defer file.Close()
	last := []byte{'\n'}
	if size > 0 {
		if _, err := file.ReadAt(last, size-1); err != nil {
			return err
		}
	}
	if last[0] == '\n' {
		lines = lines[1:]
	}
	if _, err := file.Write(lines); err != nil {
		return errors.Join(err, file.Truncate(size)) // a full disk leaves no half record
	}
	return nil
}

// lockCurrent opens the current file at its end, after moving a full one aside.
func (l *Log) lockCurrent() (*os.File, int64, error) {
	for rotated := false; ; rotated = true {
		file, err := privatefile.Open(l.path(0), os.O_RDWR|os.O_CREATE)
		if err != nil {
			return nil, 0, err
		}
		var size int64
		if err = privatefile.Lock(file); err == nil {
			size, err = file.Seek(0, io.SeekEnd)
		}
		if err == nil && (size < l.fileSize || rotated && sameFile(file, l.path(0))) {
			return file, size, nil
		}
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, 0, err
		}
		// A file that cannot be moved now, as on Windows while it is read, grows until it can.
		_ = l.rotate()
	}
}

func sameFile(file *os.File, path string) bool {
	opened, openedErr := file.Stat()
	named, namedErr := os.Stat(path)
	return openedErr == nil && namedErr == nil && os.SameFile(opened, named)
}

// rotate moves the current file aside if it is still full, and drops the oldest.
func (l *Log) rotate() error {
	lock, err := l.lockFiles()
	if err != nil {
		return err
	}
	defer lock.Close()
	if info, err := os.Stat(l.path(0)); err != nil || info.Size() < l.fileSize {
		return err
	}
	// Files move only as far as the first gap, so a rotation that failed half-way drops nothing when repeated.
	gap := 1
	for ; gap < olderFiles; gap++ {
		if _, err := os.Stat(l.path(gap)); errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	for age := gap; age > 0; age-- {
		if err := os.Rename(l.path(age-1), l.path(age)); err != nil {
			return err
		}
	}
	return nil
}

// lockFiles keeps the files from being renamed until the result is closed.
func (l *Log) lockFiles() (*os.File, error) {
	lock, err := privatefile.Open(filepath.Join(l.dir, "rotation.lock"), os.O_RDONLY|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	if err := privatefile.Lock(lock); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}
