// Package undo saves what a tool call may destroy, works out what the call
// changed, and puts it back. Saving only reads the person's files and
// repository, and runs nothing that they control.
package undo

import (
	"cmp"
	"context"
	"crypto/sha1" // contents are named as git names them
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/autogate/autogate/internal/atomicfile"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/privatefile"
	"github.com/autogate/autogate/internal/workspace"
)

// Version is that of the store's format. Each version has a folder of its own.
const Version = 1

// The store's folders. Every file in them is written whole, by a rename.
const (
	blobsDir = "blobs" // contents and lists of files, by id
	callsDir = "calls" // what each call changed
	openDir  = "open"  // the state before each call that has not ended
	idleDir  = "idle"  // the same, once a later call has begun
	treesDir = "trees" // each working tree as it was last seen
	tempDir  = "temp"
)

// Limits bound the store. A zero stands for the default.
type Limits struct {
	MaxBytes int64
	MaxAge   time.Duration
}

// The default limits.
const (
	DefaultMaxBytes = 4 << 30
	DefaultMaxAge   = 7 * 24 * time.Hour
)

// Store is one person's copies. Any number of processes may use it at once.
type Store struct {
	// BeforeScan, if set, is called before a look at a tree that may be large, which is quicker with every core.
	BeforeScan func()

	home, dir string
	limits    Limits
}

// Open returns the store in a home folder. It does not touch the disk.
func Open(home string, limits Limits) *Store {
	limits = Limits{cmp.Or(limits.MaxBytes, DefaultMaxBytes), cmp.Or(limits.MaxAge, DefaultMaxAge)}
	return &Store{home: home, dir: filepath.Join(paths.Undo(home), "v"+strconv.Itoa(Version)), limits: limits}
}

func (s *Store) path(folder, name string) string { return filepath.Join(s.dir, folder, name) }

// list returns the names in one of the store's folders, which is made only when it is first written to.
func (s *Store) list(folder string) ([]string, error) {
	names, err := readNames(s.path(folder, ""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return names, err
}

func readNames(dir string) ([]string, error) {
	file, err := privatefile.Open(dir, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(0)
}

// inFolder runs an action that makes the file at path, once more if its folder was missing.
func inFolder(path string, action func() error) error {
	if err := action(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return action()
}

func rename(from, to string) error {
	return inFolder(to, func() error { return atomicfile.Rename(from, to) })
}

// create makes a file in the store. fill writes it, and returns where it belongs.
func (s *Store) create(fill func(io.Writer) (string, error)) error {
	temp, err := privatefile.Open(s.path(tempDir, strconv.FormatUint(rand.Uint64(), 36)), os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return err
	}
	path, err := fill(temp)
	if err = errors.Join(err, temp.Close()); err == nil {
		err = rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // cleaning gets it otherwise
	}
	return err
}

// blobID names contents. It is git's id for them, so what git holds needs no copy.
type blobID [sha1.Size]byte

func (id blobID) String() string { return hex.EncodeToString(id[:]) }

func (s *Store) blob(id blobID) string { return s.path(blobsDir, id.String()) }

// holds reports whether contents are there in full. A power cut can leave a new file empty.
func (s *Store) holds(id blobID, size int64) bool {
	info, err := os.Stat(s.blob(id))
	return err == nil && info.Size() == size
}

// lacks reports whether an entry's copy is gone or cut short.
func (s *Store) lacks(e Entry) bool { return e.hasBlob() && !s.holds(e.id, e.Size) }

// copyBlob copies size bytes, and returns their id.
func copyBlob(to io.Writer, from io.Reader, size int64) (blobID, error) {
	h := sha1.New()
	fmt.Fprintf(h, "blob %d\x00", size)
	_, err := io.CopyN(io.MultiWriter(h, to), from, size)
	return blobID(h.Sum(nil)), err
}

// nameFor returns a short file name that stands for a text.
func nameFor(text string) string { return idFor(text).String()[:16] }

func idFor(text string) blobID { return sha1.Sum([]byte(text)) }

// pass is one use of the store, during which nothing is cleaned away. It looks at each tree once.
type pass struct {
	*Store
	ctx   context.Context
	space *workspace.Workspace
	lock  *flock.Flock
	// ownState is the gate's folder, which is never saved.
	ownState string

	views    map[string]*view
	bases    map[blobID]entries
	statuses map[*workspace.Repo]map[string]byte
	written  int64
}

func (s *Store) begin(ctx context.Context) (*pass, error) {
	p := &pass{Store: s, ctx: ctx, lock: flock.New(s.path("", "lock")), bases: map[blobID]entries{}}
	p.lookAgain()
	return p, inFolder(p.lock.Path(), p.lock.RLock)
}

// lookAgain forgets all that the pass has seen of the disk.
func (p *pass) lookAgain() {
	p.space = workspace.New(p.ctx, workspace.Layout{Home: p.home})
	p.ownState = p.space.Resolve(paths.State(p.home))
	p.views, p.statuses = map[string]*view{}, map[*workspace.Repo]map[string]byte{}
}

func (p *pass) end() {
	p.noteGrowth(p.written)
	_ = p.lock.Unlock() // the end of the process does it otherwise
}

// errUnreadable marks a failure of the person's file, as opposed to one of the store.
var errUnreadable = errors.New("the file cannot be read")

// put stores size bytes, unless the store has them.
func (p *pass) put(from io.ReaderAt, size int64) (blobID, error) {
	id, err := copyBlob(io.Discard, io.NewSectionReader(from, 0, size), size)
	if err != nil {
		return id, errUnreadable
	}
	if p.holds(id, size) {
		return id, nil
	}
	p.written += size
	err = p.create(func(to io.Writer) (_ string, err error) {
		// The file may have changed since it was hashed.
		if id, err = copyBlob(to, io.NewSectionReader(from, 0, size), size); errors.Is(err, io.EOF) {
			err = errUnreadable
		}
		return p.blob(id), err
	})
	return id, err
}
