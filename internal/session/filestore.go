package session

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/privatefile"
)

const (
	// Retention is how long a session is kept after its last change.
	Retention = 30 * 24 * time.Hour

	pruneEvery  = 24 * time.Hour
	stateSuffix = ".state"
	// A state file starts with the offset and the length of the current state.
	headerSize = 8
)

// FileStore keeps sessions in the user's state folder, for processes that come and go.
//
// A new state is written beside the current one, and then the file's header is
// pointed at it. That survives a kill or a full disk as a rename would, at a
// fraction of the cost.
type FileStore struct{ dir string }

// NewFileStore returns the store under a home folder.
func NewFileStore(home string) *FileStore {
	return &FileStore{filepath.Join(paths.State(home), "sessions")}
}

// Update implements Store.
func (f *FileStore) Update(key Key, change func([]byte, Streams) ([]byte, error)) error {
	streams := f.streams(key)
	file, err := privatefile.Open(string(streams)+stateSuffix, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := privatefile.Lock(file); err != nil {
		return err
	}
	current, offset, err := readState(file)
	if err != nil {
		return err
	}
	next, err := change(current, streams)
	if err != nil || next == nil {
		return err
	}
	at := headerSize
	if at+len(next) > offset {
		at = offset + len(current)
	}
	if _, err := file.WriteAt(next, int64(at)); err != nil {
		return err
	}
	header := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, uint32(at)), uint32(len(next)))
	if _, err := file.WriteAt(header, 0); err != nil {
		return err
	}
	if len(current) == 0 {
		f.prune()
	}
	return nil
}

// readState returns the current state and its offset. A damaged header gives no state.
func readState(file *os.File) (state []byte, offset int, err error) {
	data := make([]byte, 8<<10)
	n, err := file.Read(data)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, err
	}
	start, length := int64(binary.LittleEndian.Uint32(data)), int64(binary.LittleEndian.Uint32(data[4:]))
	switch {
	case start < headerSize:
		return nil, headerSize, nil
	case start+length <= int64(n):
		return data[start : start+length], int(start), nil
	}
	if state, err = readRange(file, start, start+length); err != nil || int64(len(state)) < length || length == 0 {
		return nil, headerSize, err
	}
	return state, int(start), nil
}

func readRange(file *os.File, from, to int64) ([]byte, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil || size <= from {
		return nil, err
	}
	length := min(to, size) - from
	data := make([]byte, length, length+tailSize) // with room for the stream's tail
	_, err = file.ReadAt(data, from)
	return data, err
}

// Read implements Store.
func (f *FileStore) Read(key Key, stream string, from, to int64) ([]byte, error) {
	return f.streams(key).Read(stream, from, to)
}

// streams names a session's files by a hash, since an id is any text that a host sends.
func (f *FileStore) streams(key Key) fileStreams {
	hash := fnv.New128a()
	hash.Write(encode(&key, (*codec).key))
	return fileStreams(filepath.Join(f.dir, hex.EncodeToString(hash.Sum(nil))))
}

// fileStreams is the path of a session's files, without their suffix.
type fileStreams string

func (s fileStreams) Read(stream string, from, to int64) ([]byte, error) {
	file, err := privatefile.Open(string(s)+"."+stream, os.O_RDONLY)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readRange(file, from, to)
}

func (s fileStreams) Write(stream string, at int64, data []byte) error {
	file, err := privatefile.Open(string(s)+"."+stream, os.O_WRONLY|os.O_CREATE)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(data, at)
	return errors.Join(err, file.Close())
}

// Sessions opens every session whose state can be read, in no order.
func (f *FileStore) Sessions() ([]*Session, error) { return f.Since(time.Time{}) }

// Since is Sessions for those that have changed since a time.
func (f *FileStore) Since(since time.Time) ([]*Session, error) {
	entries, err := os.ReadDir(f.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot list sessions: %w", err)
	}
	var sessions []*Session
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), stateSuffix) {
			continue
		}
		if info, err := entry.Info(); err != nil || info.ModTime().Before(since) {
			continue
		}
		if found, ok := peek(filepath.Join(f.dir, entry.Name())); ok {
			sessions = append(sessions, &Session{store: f, key: found.key, state: found})
		}
	}
	return sessions, nil
}

func peek(path string) (state, bool) {
	file, err := privatefile.Open(path, os.O_RDONLY)
	if err != nil {
		return state{}, false
	}
	defer file.Close()
	if privatefile.Lock(file) != nil {
		return state{}, false
	}
	data, _, _ := readState(file) // what cannot be read does not decode
	found, err := decodeState(data)
	return found, err == nil
}

// prune removes old sessions, at most once a day. A failure leaves them for the next time.
func (f *FileStore) prune() {
	stamp := filepath.Join(f.dir, "pruned")
	if !olderThan(stamp, pruneEvery) || os.WriteFile(stamp, nil, 0o600) != nil {
		return
	}
	entries, _ := os.ReadDir(f.dir)
	for _, entry := range entries {
		name, _, isSession := strings.Cut(entry.Name(), ".")
		if isSession && olderThan(filepath.Join(f.dir, name+stateSuffix), Retention) {
			_ = os.Remove(filepath.Join(f.dir, entry.Name()))
		}
	}
}

// olderThan counts a missing file as old.
func olderThan(path string, age time.Duration) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && time.Since(info.ModTime()) > age
}
