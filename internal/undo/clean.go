package undo

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/autogate/autogate/internal/privatefile"
)

const (
	// secretAge is how long the copy of a secret file is kept.
	secretAge  = 24 * time.Hour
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
			_ = file.Truncate(info.Size() + bytes/growthUnit) // this works on a full disk too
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

// clean drops the oldest records until the store is within its limits, and then the blobs that none
// needs. If anyone else is using the store, it leaves the work to a later call.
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
	full, latest := false, true
	for _, r := range slices.Backward(records) {
		age := now.Sub(r.Start)
		// What a running call and the last one need stays, whatever its size.
		essential := r.folder == openDir || r.folder == callsDir && latest
		latest = latest && r.folder != callsDir
		if age > s.limits.MaxAge || full && !essential {
			dropped = append(dropped, r)
			continue
		}
		added, err := n.add(r, age < secretAge)
		if err != nil {
			return err
		}
		if full = n.size > s.limits.MaxBytes-s.limits.MaxBytes/slack; full && !essential {
			dropped = append(dropped, r)
			for _, name := range added {
				delete(n.blobs, name)
			}
			clear(n.walked)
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

func (n *needs) add(r stored, secrets bool) (added []string, err error) {
	need := func(id blobID, original string) {
		name := id.String()
		if n.blobs[name] {
			return
		}
		n.blobs[name], added = true, append(added, name)
		if info, err := os.Stat(n.blob(id)); err == nil {
			// A link to an object that git still has takes no space.
			if live, err := os.Lstat(original); err != nil || !os.SameFile(info, live) {
				n.size += info.Size() + block
			}
		}
	}
	needAll := func(list entries, onlyObjects bool) {
		for _, e := range list {
			switch {
			case !e.hasBlob():
			case e.class == gitObject:
				need(e.id, e.Path)
			case !onlyObjects && (secrets || e.class != secret):
				need(e.id, "")
			}
		}
	}
	file, _, _ := lstat(n.path(r.folder, r.name))
	n.size += file.Size + block
	needAll(r.Named, false)
	for _, c := range r.Changes {
		needAll(entries{c.Before, c.After}, false)
	}
	ended := r.folder == callsDir
	for _, t := range slices.Concat(r.Trees, r.Later) {
		need(t.Base, "")
		needAll(t.Patch, ended)
		if ended && n.walked[t.Base] {
			continue
		}
		if n.walked[t.Base] = true; n.bases[t.Base] == nil {
			n.bases = map[blobID]entries{} // one at a time, since they may be many and large
		}
		base, err := n.base(t.Base)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errDamaged) {
			return nil, err
		}
		needAll(base, ended)
	}
	return added, nil
}
