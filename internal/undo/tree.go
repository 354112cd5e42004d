package undo

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/autogate/autogate/internal/privatefile"
	"github.com/autogate/autogate/internal/workspace"
)

// tree is a whole working tree at one moment, git's folder included. Many
// moments share one list in a blob, and each keeps only how it differs.
type tree struct {
	Root  rawPath `json:"root"`
	Base  blobID  `json:"base"`
	Patch entries `json:"patch,omitzero"`
}

// view is a tree as it is now.
type view struct {
	tree
	entries entries
	// last is the record of how the tree was seen before, if it differs.
	last *Call
}

// largeList is the size in bytes of a stored list of about a thousand files.
const largeList = 64 << 10

func (s *Store) beforeScan() {
	if s.BeforeScan != nil {
		s.BeforeScan()
	}
}

func (p *pass) base(id blobID) (list entries, err error) {
	if list, ok := p.bases[id]; ok {
		return list, nil
	}
	data, err := privatefile.Read(p.blob(id))
	if len(data) > largeList {
		p.beforeScan()
	}
	if err == nil && len(data) == 0 && id != idFor("blob 0\x00") {
		err = errDamaged // or every file would count as new
	} else if err == nil {
		list, err = decode(data)
	}
	if err != nil {
		return nil, fmt.Errorf("a list of saved files cannot be read: %w", err)
	}
	p.bases[id] = list
	return list, nil
}

func (p *pass) expand(t tree) (entries, error) {
	base, err := p.base(t.Base)
	return base.patched(t.Patch), err
}

// see brings the store's picture of a tree up to date. In a tree that has not changed it writes nothing.
func (p *pass) see(root string) (*view, error) {
	if v := p.views[root]; v != nil {
		return v, nil
	}
	v, name := &view{tree: tree{Root: rawPath(root)}}, nameFor(root)
	last, err := p.read(treesDir, name)
	// The patch holds the latest copies, which are those that a power cut takes.
	if err == nil && len(last.Trees) == 1 && !slices.ContainsFunc(last.Trees[0].Patch, p.lacks) { // otherwise the tree is read afresh
		if list, err := p.expand(last.Trees[0]); err == nil {
			v.tree, v.entries, v.last = last.Trees[0], list, last
		}
	}
	if p.views[root] = v; len(v.entries) == 0 {
		p.beforeScan()
	}
	stale := staleIn(v.entries)
	if len(stale) == 0 && len(v.entries) > 0 {
		v.last = nil
		return v, nil
	}
	if v.entries, err = p.rescan(root, v.entries, stale); err == nil {
		err = p.pack(v)
	}
	if err == nil {
		err = p.write(treesDir, name, &Call{Kind: Gap, Project: root, Start: time.Now(), Trees: []tree{v.tree}})
	}
	if err != nil {
		delete(p.views, root)
	}
	return v, err
}

// staleIn returns the positions of the entries that the disk may no longer match. This is all that most calls cost.
func staleIn(list entries) []int {
	const leastShare = 1000
	shares := make([][]int, min(runtime.GOMAXPROCS(0), len(list)/leastShare+1))
	check := func(n int) {
		var disk stamper
		defer disk.close()
		for i := n * len(list) / len(shares); i < (n+1)*len(list)/len(shares); i++ {
			e := &list[i]
			if e.class == gitObject && e.Skip != OutOfTime {
				continue // its folder tells when it goes
			}
			if disk.stamp(e.Path) != e.stamp || e.flags&recent != 0 || e.Skip == OutOfTime {
				shares[n] = append(shares[n], i)
			}
		}
	}
	var workers sync.WaitGroup
	for n := 1; n < len(shares); n++ {
		workers.Go(func() { check(n) })
	}
	check(0)
	workers.Wait()
	return slices.Concat(shares...)
}

func (p *pass) rescan(root string, old entries, stale []int) (entries, error) {
	old = slices.Clone(old)
	ignoresChanged := false
	for _, i := range stale {
		old[i].stale = true
		ignoresChanged = ignoresChanged || filepath.Base(old[i].Path) == ".gitignore"
	}
	for i := range old {
		if e := &old[i]; ignoresChanged && (e.Skip == Generated || e.Skip == LargeIgnored) {
			*e = Entry{Path: e.Path, stale: true}
		}
	}
	roots := []string{root}
	if repo := p.space.Repo(root); repo != nil && repo.Root == root && p.isGitFolder(repo.Store()) && !within(repo.Store(), root) {
		roots = append(roots, repo.Store()) // of a linked worktree or a submodule
		slices.SortFunc(roots, comparePaths)
	}
	s := p.newScan(roots, nil)
	s.found = make(entries, 0, len(old)+64)
	for _, dir := range roots {
		if len(s.found) == 0 || !within(dir, roots[0]) {
			s.visit(dir, old.under(dir), dir != root)
		}
	}
	if lostObjects(old, s.found) {
		for i := range s.found {
			if s.found[i].flags&borrowed != 0 {
				s.found[i].flags &^= borrowed
				s.unread = append(s.unread, i)
			}
		}
	}
	return s.found, s.saveContents()
}

// isGitFolder keeps a .git file from leading a scan to just any folder.
func (p *pass) isGitFolder(dir string) bool {
	return p.space.Stat(filepath.Join(dir, "HEAD")) == workspace.File && p.space.Stat(filepath.Join(dir, "objects")) == workspace.Dir
}

func lostObjects(old, now entries) bool {
	for was, is := range pairs(old, now) {
		if was.class == gitObject && !is.Exists() {
			return true
		}
	}
	return false
}

// pack describes a view's entries as a patch, or as a new base once the patch is long.
func (p *pass) pack(v *view) (err error) {
	base := p.bases[v.Base]
	longest := 64 + len(base)/50
	v.Patch = nil
	for was, is := range pairs(base, v.entries) {
		if was != is && len(v.Patch) <= longest {
			v.Patch = append(v.Patch, is)
		}
	}
	if len(v.Patch) > longest || len(base) == 0 {
		data := v.entries.encode()
		v.Base, err = p.put(bytes.NewReader(data), int64(len(data)))
		v.Patch, p.bases[v.Base] = nil, v.entries
	}
	return err
}

// seeAll is see for several trees.
func (p *pass) seeAll(roots []string) (trees []tree, lists []entries, err error) {
	for _, root := range roots {
		v, err := p.see(root)
		if err != nil {
			return nil, nil, err
		}
		trees, lists = append(trees, v.tree), append(lists, v.entries)
	}
	return trees, lists, nil
}

func rootsOf(trees []tree) (roots []string) {
	for _, t := range trees {
		if !slices.Contains(roots, string(t.Root)) {
			roots = append(roots, string(t.Root))
		}
	}
	return roots
}

// seeTargets lists and saves what a call names, whether git ignores it or not.
func (p *pass) seeTargets(targets []target, known []entries) (entries, error) {
	s := p.newScan(nil, known)
	for i := range targets {
		s.named = &targets[i]
		// What lies behind a link that has replaced a folder is another file.
		if path := string(s.named.Path); p.space.Resolve(filepath.Dir(path)) == filepath.Dir(path) {
			s.visit(path, nil, inGitFolder(path, known))
		}
	}
	if err := s.saveContents(); err != nil {
		return nil, err
	}
	// Of two entries for a path, one may be a folder that only the other target left out.
	slices.SortStableFunc(s.found, func(a, b Entry) int { return cmp.Or(comparePaths(a.Path, b.Path), cmp.Compare(b.Skip, a.Skip)) })
	return slices.CompactFunc(s.found, func(a, b Entry) bool { return a.Path == b.Path }), nil
}

func inGitFolder(path string, known []entries) bool {
	const separator = string(filepath.Separator)
	return strings.Contains(path, separator+".git"+separator) ||
		slices.ContainsFunc(known, func(list entries) bool { return list.at(path).InGit() })
}
