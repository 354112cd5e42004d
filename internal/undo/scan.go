package undo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// What one scan may take.
const (
	mostEntries = 500_000
	// longestStep bounds the listing of new folders, and again the copying.
	longestStep = 5 * time.Second
	// A folder that git ignores is saved only if it is this small, or if a call names it and no build makes it.
	smallFiles, smallBytes = 2000, 64 << 20
)

// scan lists what is on the disk. It looks only where an earlier list is stale.
type scan struct {
	*pass
	roots []string
	// named is the target being scanned. It is nil for a working tree, of which less is kept.
	named *target
	// known holds entries whose contents need not be read again.
	known    []entries
	deadline time.Time

	found entries
	// unread holds the positions in found of files whose contents are still to be saved.
	unread []int
	// mixed holds the folders of tools and builds that are entered because somebody's data lies there too.
	mixed []string
}

func (p *pass) newScan(roots []string, known []entries) *scan {
	return &scan{pass: p, roots: roots, known: known, deadline: time.Now().Add(longestStep)}
}

func (s *scan) late() bool { return s.ctx.Err() != nil || time.Now().After(s.deadline) }

func stampOf(values ...int64) (stamp uint64) {
	for _, value := range values {
		stamp = (stamp ^ uint64(value)) * 0x9e3779b97f4a7c15
		stamp ^= stamp >> 32
	}
	return stamp
}

// look returns what lies at a path now, without its contents.
func look(path string) Entry {
	now := time.Now().UnixNano()
	e, changed, err := lstat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		e.flags, e.Skip = present, Unreadable
	}
	tick := 20 * time.Millisecond
	if changed%int64(time.Second) == 0 {
		tick = 2 * time.Second // a volume that keeps whole seconds
	}
	if age := time.Duration(now - changed); e.Exists() && age.Abs() < tick {
		e.flags |= recent
	}
	return e
}

// visit lists path and what is below it. old is the earlier list of the same.
func (s *scan) visit(path string, old entries, inGit bool) {
	if len(old) > 0 && !slices.ContainsFunc(old, func(e Entry) bool { return e.stale }) {
		s.found = append(s.found, old...)
		return
	}
	e, was := look(path), old.at(path)
	if !e.Exists() || inGit && transient(path) || path == s.ownState {
		return
	}
	if inGit = inGit || e.Mode.IsDir() && filepath.Base(path) == ".git"; inGit {
		e.class = classInGit(path, e.Mode.IsDir())
	}
	if !e.Mode.IsDir() {
		s.visitFile(e, was)
		return
	}
	var names []string
	if e.Skip = s.skipsFolder(e, was); e.Skip == 0 && s.enters(e) {
		var err error
		if names, err = readNames(path); err != nil {
			e.Skip = Unreadable
		}
	}
	s.found = append(s.found, e)
	slices.Sort(names)
	for _, name := range names {
		child := path + string(filepath.Separator) + name
		s.visit(child, old.under(child), inGit)
	}
}

func (s *scan) visitFile(e, was Entry) {
	if s.named != nil && !workspace.Selects(s.named.Tree, string(s.named.Path), e.Path) {
		return
	}
	for _, list := range s.known {
		if other := list.at(e.Path); other.Exists() && other.Skip == 0 && other.stamp == e.stamp {
			was = other
		}
	}
	switch unchanged := was.Exists() && was.stamp == e.stamp && was.flags&recent == 0; {
	case e.Skip != 0:
	case unchanged && was.Skip == 0 && (s.named == nil || !s.lacks(was)):
		e.id, e.flags, e.class = was.id, was.flags, max(e.class, was.class)
	case was.Skip == Generated || s.named == nil && !was.Exists() && s.generated(e):
		e.Skip = Generated
	default:
		s.unread = append(s.unread, len(s.found))
	}
	s.found = append(s.found, e)
}

func (s *scan) generated(e Entry) bool {
	return !e.InGit() && s.space.Rebuildable(e.Path, true) && s.ignored(e.Path)
}

// enters reports whether the target reaches into a folder.
func (s *scan) enters(e Entry) bool {
	if s.named == nil || s.named.Tree == nil {
		return s.named == nil
	}
	tree := s.named.Tree
	if e.InGit() && (tree.SkipHidden || tree.SkipIgnored) || tree.SkipIgnored && e.Path != string(s.named.Path) && s.ignored(e.Path) {
		return false
	}
	return workspace.Selects(&effect.Tree{Exclude: tree.Exclude}, string(s.named.Path), e.Path)
}

// skipsFolder decides once for each folder, since that may take a run of git.
func (s *scan) skipsFolder(e, was Entry) Skip {
	switch {
	case was.Mode.IsDir() && was.Skip < OutOfTime && (was.Skip != Generated || !s.space.HoldsData(e.Path)):
		return was.Skip
	case !s.enters(e):
		return 0
	case s.late():
		return OutOfTime
	case len(s.found) > mostEntries:
		return TooLarge
	case e.InGit() || slices.Contains(s.roots, e.Path):
		return 0
	}
	rebuildable, parent := s.space.Rebuildable(e.Path, true), filepath.Dir(e.Path)
	switch {
	case rebuildable && s.space.HoldsData(e.Path):
		s.mixed = append(s.mixed, e.Path)
		return 0
	case s.space.InToolFolder(e.Path) && (!s.space.InToolFolder(parent) || slices.Contains(s.mixed, parent)):
		return Generated
	case s.named != nil && !rebuildable, !s.ignored(e.Path):
		return 0
	case s.named == nil && rebuildable:
		return Generated
	case small(e.Path):
		return 0
	case rebuildable:
		return Generated
	}
	return LargeIgnored
}

func small(dir string) bool {
	files, size := 0, int64(0)
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Lstat(path); err == nil {
			files, size = files+1, size+info.Size()
		}
		if files > smallFiles || size > smallBytes {
			return errors.ErrUnsupported
		}
		return nil
	}) == nil
}
