// Package forward sends the local log to a team server, in batches and from a
// process of its own, so that no call waits for it. It links no network code.
package forward

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/internal/atomicfile"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/privatefile"
)

const (
	batchRecords = 500
	batchBytes   = 4 << 20
)

// Sender delivers records, each as JSON.
type Sender interface {
	Send(ctx context.Context, records [][]byte) error
}

// progress says how much of the log a server has.
type progress struct {
	Version int    `json:"version"`
	Server  string `json:"server"`
	// Since keeps back what was decided before this server was chosen.
	Since    time.Time      `json:"since"`
	Position audit.Position `json:"position"`
}

func folder(home string) string { return filepath.Join(paths.State(home), "forward") }

// Flush sends the records that the server lacks, and returns their number. A
// server that has had none yet gets those from since on. A batch whose reply
// is lost is sent again.
func Flush(ctx context.Context, home, server string, since time.Time, sender Sender) (sent int, err error) {
	lock, err := privatefile.Open(filepath.Join(folder(home), "lock"), os.O_RDONLY|os.O_CREATE)
	if err != nil {
		return 0, err
	}
	defer lock.Close()
	if err := privatefile.Lock(lock); err != nil {
		return 0, err
	}
	path := filepath.Join(folder(home), "progress.json")
	var done progress
	save := func() error {
		data, err := json.Marshal(done)
		return errors.Join(err, atomicfile.Write(path, data, 0o600))
	}
	if data, _ := os.ReadFile(path); json.Unmarshal(data, &done) != nil || done.Server != server {
		done = progress{Version: 1, Server: server, Since: since}
		if err := save(); err != nil {
			return 0, err
		}
	}

	reader := audit.Open(home).ReaderAt(done.Position)
	defer reader.Close()
	for {
		batch, err := nextBatch(reader, done.Since)
		if err != nil || len(batch) == 0 {
			return sent, err
		}
		if err := sender.Send(ctx, batch); err != nil {
			return sent, err
		}
		sent, done.Position = sent+len(batch), reader.Position()
		if err := save(); err != nil {
			return sent, err
		}
	}
}

func nextBatch(reader *audit.Reader, since time.Time) (batch [][]byte, _ error) {
	size := 0
	for record, err := range reader.Next(audit.Filter{Since: since}) {
		if err != nil {
			return nil, err
		}
		line := audit.AppendRecord(nil, &record)
		if batch, size = append(batch, line), size+len(line); len(batch) == batchRecords || size >= batchBytes {
			break
		}
	}
	return batch, nil
}
