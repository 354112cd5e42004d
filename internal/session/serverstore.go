package session

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/privatefile"
)

// ServerStore keeps sessions in memory, and the copy of their limits on disk. A session that a restart
// or a full memory has ended thus starts again under its limits, whatever its client has trimmed.
type ServerStore struct {
	*MemoryStore
	disk FileStore
}

// NewServerStore returns a store of about limit bytes of memory, whose files lie under a home folder.
func NewServerStore(home string, limit int) *ServerStore {
	return &ServerStore{NewMemoryStore(limit), FileStore{filepath.Join(paths.State(home), "limits")}}
}

// Update implements Store.
func (s *ServerStore) Update(key Key, change func([]byte, Streams) ([]byte, error)) error {
	return s.MemoryStore.Update(key, func(state []byte, streams Streams) ([]byte, error) {
		return change(state, limitsOnDisk{streams, &s.disk, key})
	})
}

type limitsOnDisk struct {
	Streams
	disk *FileStore
	key  Key
}

// The files are named as states are, so that they are pruned as those are.
func (l limitsOnDisk) path() string { return string(l.disk.streams(l.key)) + stateSuffix }

func (l limitsOnDisk) Read(stream string, from, to int64) ([]byte, error) {
	if stream != limitsStream.name() {
		return l.Streams.Read(stream, from, to)
	}
	return l.disk.Read(l.key, stateSuffix[1:], from, to)
}

// Write replaces the limits whole, since a write that fails halfway must leave the old ones.
func (l limitsOnDisk) Write(stream string, at int64, data []byte) error {
	if stream != limitsStream.name() {
		return l.Streams.Write(stream, at, data)
	}
	file, err := privatefile.Open(l.path()+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), l.path())
	}
	l.disk.prune()
	return err
}
