package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/autogate/autogate/internal/paths"
)

// MaxSize is the most bytes that a settings file may have.
const MaxSize = 2 << 20

// clockGrain is how coarse a file's time may be: a second write within it can leave the time as it was.
const clockGrain = 2 * time.Second

// stamp is how a path looked when the settings were loaded.
type stamp struct {
	path string
	info fs.FileInfo
	err  error
	data []byte
	// settled is set once the file is too old for a write to go unseen.
	settled atomic.Bool
}

func newStamp(path string) *stamp {
	s := &stamp{path: path}
	above := filepath.Dir(path)
	if s.info, s.err = os.Lstat(path); s.err == nil && !s.info.Mode().IsRegular() && !s.info.IsDir() {
		above = path
		s.info, s.err = os.Stat(path)
	}
	if errors.Is(s.err, fs.ErrNotExist) {
		s.err = cmp.Or(paths.BrokenLink(above), s.err)
	}
	s.settled.Store(s.info == nil || time.Since(s.info.ModTime()) > clockGrain)
	return s
}

func (s *stamp) absent() bool {
	return errors.Is(s.err, fs.ErrNotExist) || errors.Is(s.err, syscall.ENOTDIR)
}

// read returns the file's bytes. It never waits on a pipe or reads a device.
func (s *stamp) read() ([]byte, error) {
	switch {
	case s.err != nil:
		return nil, s.err
	case !s.info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case s.info.Size() > MaxSize:
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)
	}
	file, err := os.OpenFile(s.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := bytes.NewBuffer(make([]byte, 0, s.info.Size()+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(file, MaxSize+1))
	return data.Bytes(), err
}

// load keeps the file's bytes in data. Its error calls the file by name, once.
func (s *stamp) load(name string) (err error) {
	if s.data, err = s.read(); err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return locate(name, err)
}

func (s *stamp) changed() bool {
	now := newStamp(s.path)
	if s.info == nil || now.info == nil {
		return s.info != nil || now.info != nil || s.absent() != now.absent()
	}
	if !os.SameFile(s.info, now.info) || s.info.Size() != now.info.Size() || s.info.Mode() != now.info.Mode() || !s.info.ModTime().Equal(now.info.ModTime()) {
		return true
	}
	if s.settled.Load() {
		return false
	}
	if data, _ := now.read(); !bytes.Equal(data, s.data) { // what cannot be read has no bytes either time
		return true
	}
	s.settled.Store(now.settled.Load())
	return false
}

// Changed reports whether a file has come, gone or changed since the settings were loaded.
func (s *Settings) Changed() bool { return slices.ContainsFunc(s.stamps, (*stamp).changed) }

// mostCached bounds a Cache's memory.
const mostCached = 256

// Cache keeps loaded settings for a long-lived gate. The zero value is ready, and safe for concurrent use.
type Cache struct {
	mu     sync.RWMutex
	loaded map[Sources]*Settings
}

// Load returns the same Settings for as long as their files stay the same.
func (c *Cache) Load(sources Sources) *Settings {
	c.mu.RLock()
	settings := c.loaded[sources]
	c.mu.RUnlock()
	if settings != nil && settings.Broken == nil && !settings.Changed() {
		return settings
	}
	settings = Load(sources)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.loaded == nil || len(c.loaded) >= mostCached {
		c.loaded = map[Sources]*Settings{}
	}
	c.loaded[sources] = settings
	return settings
}
