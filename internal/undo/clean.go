package undo

import (
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/autogate/autogate/internal/privatefile"
)

const (
	// firstDay is how long the copy of a secret file is kept. It is also how long objects that git has
	// dropped do not count against the limit: they were on the disk before, and may be a whole history.
	firstDay   = 24 * time.Hour
	cleanEvery = time.Hour
	// The growth file gains a byte for each growthUnit written, which parallel hooks can do without a lock.
	growthFile, cleanedFile = "growth", "cleaned"
	growthUnit              = 64 << 10
	// slack is the part of the size limit that cleaning leaves free.
	slack = 10
	block = 4 << 10
)

func (s *Store) noteGrowth(bytes int64) {
	if bytes < growthUnit {
		return // the hourly cleaning is soon enough
	}
	if file, err := privatefile.Open(s.path("", growthFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE); err == nil {
		if info, err := file.Stat(); err == nil && bytes >= s.limits.MaxBytes/slack {
			_ = os.Truncate(file.Name(), info.Size()+bytes/growthUnit) // this works on a full disk too, and Windows refuses it to a file that appends
		} else {
			_, _ = file.Write(make([]byte, bytes/growthUnit))
		}
		_ = file.Close()
	}
}

func (s *Store) cleanIfDue() error {
	growth, _, _ := lstat(s.path("", growthFile))
	cleaned, err := os.Stat(s.path("", cleanedFile))
	if err == nil && time.Since(cleaned.ModTime()).Abs() < cleanEvery && growth.Size*growthUnit < s.limits.MaxBytes/slack {
		return nil
	}
	return s.clean(time.Now())
}

// stored is a record with its file.
type stored struct {
	*Call
	folder, name string
}

// readAll returns the records in some folders, and the files there that are damaged.
func (s *Store) readAll(folders ...string) (all, damaged []stored, err error) {
	for _, folder := range folders {
		names, err := s.list(folder)
		if err != nil {
			return nil, nil, err
		}
		for _, name := range names {
			switch c, err := s.read(folder, name); {
			case err == nil:
				all = append(all, stored{c, folder, name})
			case errors.Is(err, errDamaged):
				damaged = append(damaged, stored{nil, folder, name})
			case !errors.Is(err, fs.ErrNotExist):
				return nil, nil, err
			}
		}
	}
	slices.SortStableFunc(all, func(a, b stored) int { return a.Start.Compare(b.Start) })
	return all, damaged, nil
}

// clean keeps the latest records that fit the limits, and the blobs that they need.
// If anyone else is using the store, it leaves the work to a later call.
func (s *Store) clean(now time.Time) error {
	lock := flock.New(s.path("", "lock"))
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	defer lock.Close()
	records, dropped, err := s.readAll(callsDir, openDir, idleDir, treesDir)
	if err != nil {
		return err
	}
	n := needs{pass: &pass{Store: s}, blobs: map[string]bool{}, walked: map[blobID]bool{}}
	latest := true
	for _, r := range slices.Backward(records) {
		// What a running call and the last one need stays, whatever its size.
		essential := r.folder == openDir || r.folder == callsDir && latest
		latest = latest && r.folder != callsDir
		room := s.limits.MaxBytes - s.limits.MaxBytes/slack
		if essential {
			room = math.MaxInt64
		}
		kept := false
		if age := now.Sub(r.Start); age <= s.limits.MaxAge {
			if kept, err = n.add(r, age < firstDay, room); err != nil {
				return err
			}
		}
		if !kept {
			dropped = append(dropped, r)
		}
	}
	for _, r := range dropped {
		if err := s.remove(r.folder, r.name); err != nil {
			return err
		}
	}
	names, err := s.list(blobsDir)
	for _, name := range names {
		if !n.blobs[name] {
			err = errors.Join(err, s.remove(blobsDir, name))
		}
	}
	return errors.Join(err, os.RemoveAll(s.path(tempDir, "")), s.remove("", growthFile), os.WriteFile(s.path("", cleanedFile), nil, 0o600))
}

// needs gathers the blobs that records refer to, and their size.
type needs struct {
	*pass
	blobs map[string]bool
	// walked holds the bases whose objects are in blobs already.
	walked map[blobID]bool
	size   int64
}

// add takes in a record, if all then fits in room.
func (n *needs) add(r stored, young bool, room int64) (fits bool, err error) {
	file, _, _ := lstat(n.path(r.folder, r.name))
	size, added := n.size+file.Size+block, map[string]bool{}
	need := func(e Entry) {
		name := e.id.String()
		if n.blobs[name] || added[name] || size > room {
			return
		}
		added[name] = true
		info, err := os.Stat(n.blob(e.id))
		if err == nil && (e.class != gitObject || !young && !linked(info, e.Path)) {
			size += info.Size() + block
		}
	}
	needAll := func(list entries, onlyObjects bool) {
		for _, e := range list {
			if e.hasBlob() && (e.class == gitObject || !onlyObjects) && (e.class != secret || young) {
				need(e)
			}
		}
	}
	needAll(r.Named, false)
	for _, c := range r.Changes {
		needAll(entries{c.Before, c.After}, false)
	}
	ended, trees := r.folder == callsDir, slices.Concat(r.Trees, r.Later)
	for _, t := range trees {
		need(Entry{id: t.Base})
		if needAll(t.Patch, ended); ended && n.walked[t.Base] || size > room {
			continue
		}
		if n.bases[t.Base] == nil {
			n.bases = map[blobID]entries{} // one at a time, since they may be many and large
		}
		base, err := n.base(t.Base)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errDamaged) {
			return false, err
		}
		needAll(base, ended)
	}
	if size > room {
		return false, nil
	}
	n.size = size
	maps.Copy(n.blobs, added)
	for _, t := range trees {
		n.walked[t.Base] = true
	}
	return true, nil
}

// linked reports whether git still has an object, so that the store's link to it takes no space.
func linked(pinned fs.FileInfo, original string) bool {
	info, err := os.Lstat(original)
	return err == nil && os.SameFile(pinned, info)
}
