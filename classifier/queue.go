package classifier

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	pollInterval = 15 * time.Millisecond
	waiterPrefix = "waiting-"
)

// queue is one call's place among those that share a folder. A slot is a file
// lock, so a process that dies gives its slot back.
type queue struct {
	dir   string
	slots int

	held *flock.Flock
	// depth calls were ahead of this one, and it waited so long for them.
	depth  int
	waited time.Duration
}

// enter waits up to patience for a slot, unless it holds one already.
func (q *queue) enter(ctx context.Context, patience time.Duration) error {
	if q.dir == "" || q.held != nil || os.MkdirAll(q.dir, 0o700) != nil || q.take() {
		return nil
	}
	start := time.Now()
	q.depth = q.slots + q.waiters(patience)
	if marker, err := os.CreateTemp(q.dir, waiterPrefix); err == nil {
		marker.Close()
		defer os.Remove(marker.Name())
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	defer func() { q.waited = time.Since(start) }()
	for pause(ctx, pollInterval) {
		if q.take() {
			return nil
		}
	}
	return context.DeadlineExceeded
}

// take reports whether the call may go ahead. Where locks do not work, it may:
// the bound spares the server, and is no part of the verdict.
func (q *queue) take() bool {
	for slot := range q.slots {
		lock := flock.New(filepath.Join(q.dir, "slot-"+strconv.Itoa(slot)))
		if locked, err := lock.TryLock(); locked || err != nil {
			q.held = lock
			return true
		}
	}
	return false
}

// waiters counts the other waiting calls, and clears away those that died.
func (q *queue) waiters(patience time.Duration) (count int) {
	files, _ := os.ReadDir(q.dir)
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), waiterPrefix) {
			continue
		}
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) <= patience {
			count++
		} else {
			os.Remove(filepath.Join(q.dir, file.Name()))
		}
	}
	return count
}

func (q *queue) leave() {
	if q.held != nil {
		q.held.Close()
	}
}
