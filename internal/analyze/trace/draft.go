package trace

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/workspace"
)

// draft is what an earlier part of the call leaves at a path. Whether that part
// succeeds is unknown, so a draft never hides what the disk would lose.
type draft struct {
	entry workspace.Entry
	// text is a file's contents, or a symlink's target.
	text   string
	buffer *strings.Builder
	// from is the path that a move or copy brings here.
	from string
	// moved is set if the file is then no longer at from.
	moved bool
	// asOnDisk is set if the call had not yet changed the file at from, whatever it does to it later.
	asOnDisk bool
	// base is the file on disk that an edit starts from, and apply the edit, if
	// it is known. text is then only what the edit adds.
	base  string
	apply func(old string) string
	// filled marks a folder whose files cannot be named.
	filled bool
	// binary marks a program that the call builds.
	binary bool
}

// extend sets the text to an earlier draft's with more at its end, without copying all of it each time.
func (d *draft) extend(earlier *draft, more string) {
	if d.buffer = earlier.buffer; d.buffer == nil || d.buffer.Len() != len(earlier.text) {
		d.buffer = &strings.Builder{}
		d.buffer.WriteString(earlier.text)
	}
	d.buffer.WriteString(more)
	d.text = d.buffer.String()
}

// copied returns how many of the draft's bytes an alteration copies.
func (d *draft) copied(a alteration) int {
	if a.appends && d.buffer != nil && d.buffer.Len() == len(d.text) {
		return 0
	}
	return len(d.text)
}

func (t *Trace) setDraft(path string, d *draft) {
	if t.drafts == nil {
		t.drafts, t.draftNames, t.draftSpellings = map[string]*draft{}, map[string][]string{}, map[string]string{}
	}
	if dir := filepath.Dir(path); t.drafts[path] == nil {
		t.draftNames[dir] = append(t.draftNames[dir], filepath.Base(path))
	}
	t.drafts[path] = d
	if platform.FoldsCase() {
		t.draftSpellings[workspace.Key(path)] = path
	}
}

// asDrafted spells a path as the call did when it left something at or above it, where case is ignored.
func (t *Trace) asDrafted(path string) string {
	if len(t.draftSpellings) == 0 {
		return path
	}
	for dir := range workspace.Upward(path) {
		if spelled, ok := t.draftSpellings[workspace.Key(dir)]; ok {
			return spelled + path[len(dir):]
		}
	}
	return path
}

// displacement is a file whose text a write replaced. earlier is nil if that text is on the disk.
type displacement struct {
	path    string
	earlier *draft
}

// overwrite is setDraft for a write that leaves nothing of a file's text.
func (s Scope) overwrite(path string, d *draft) {
	earlier := s.drafts[path]
	if earlier != nil || s.Space.Stat(path) == workspace.File {
		if earlier == nil && path == s.Vacant && !s.reshaped && !s.removes(path) {
			if text, _ := s.Space.ReadFile(path); text != "" { // [ -s file ] takes an empty file for a missing one
				return // the test that leads here will fail
			}
		}
		s.displaced = append(s.displaced, displacement{path, earlier})
	}
	s.setDraft(path, d)
}

// Perhaps analyses a part of the call that may not run. From then on a file that it replaces may hold either text.
func (t *Trace) Perhaps(analyse func()) {
	first := len(t.displaced)
	analyse()
	for _, each := range t.displaced[first:] {
		now, before := t.drafts[each.path], cmp.Or(each.earlier, &draft{})
		switch {
		case each.earlier != nil && now.text == before.text && now.from == before.from:
		case now.entry == workspace.Link:
			t.drafts[each.path] = &draft{entry: workspace.Link} // to anywhere
		case now.entry == workspace.File && !now.binary:
			t.drafts[each.path] = &draft{entry: workspace.File, text: t.Derived("…", now.text, before.text), moved: now.moved || before.moved}
		}
	}
	t.displaced = t.displaced[:first]
}

// draftAbove returns the nearest draft at or above path, and the rest of the path.
func (t *Trace) draftAbove(path string, wanted func(*draft) bool) (*draft, string) {
	if len(t.drafts) == 0 {
		return nil, ""
	}
	for dir := range workspace.Upward(path) {
		if d := t.drafts[dir]; d != nil && wanted(d) {
			return d, path[len(dir):]
		}
	}
	return nil, ""
}

// doubt notes that a folder may be missing from here on, or that it is made anew and empty.
func (t *Trace) doubt(dir string, missing bool) {
	if t.doubted == nil {
		t.doubted = map[string]bool{}
	}
	t.doubted[dir] = missing
}

// doubtful reports whether the call may have removed a folder, or failed to bring it.
func (t *Trace) doubtful(path string) bool {
	for dir := range workspace.Upward(path) {
		if missing, noted := t.doubted[dir]; noted {
			return missing || dir != path
		}
	}
	return false
}

// followDrafts follows the symlinks that the call itself makes.
func (t *Trace) followDrafts(path string, final bool) string {
	for range maxDepth {
		d, rest := t.draftAbove(path, func(d *draft) bool { return d.entry == workspace.Link })
		if d == nil || rest == "" && !final {
			break
		}
		if d.text == "" {
			return ""
		}
		path = t.Space.Resolve(d.text + rest)
	}
	return path
}

// source follows moves and copies back to the file that will be at path.
func (t *Trace) source(path string) string {
	for range maxDepth {
		d, rest := t.draftAbove(path, func(d *draft) bool { return d.from != "" })
		if d == nil || t.drafts[path] != nil && t.drafts[path] != d {
			break
		}
		if rest != "" && t.Space.Stat(d.from+rest) == workspace.Absent && t.drafts[d.from+rest] == nil {
			break
		}
		path = d.from + rest
	}
	return path
}

func (t *Trace) entry(path string) workspace.Entry {
	if path == "" {
		return workspace.Unseen
	}
	path = t.source(path)
	if d := t.drafts[path]; d != nil {
		return d.entry
	}
	entry := t.Space.Stat(path)
	if d, _ := t.draftAbove(path, func(d *draft) bool { return d.filled }); d != nil && entry == workspace.Absent {
		return workspace.Unseen
	}
	return entry
}

// contents returns what a file will hold, which may have holes.
func (t *Trace) contents(path string) (string, error) {
	if d := t.drafts[path]; d != nil && d.asOnDisk {
		return t.Space.ReadFile(d.from)
	}
	path = t.source(path)
	if d := t.drafts[path]; d != nil && d.entry == workspace.File {
		if d.base == "" {
			return d.text, nil
		}
		old, err := t.Space.ReadFile(d.base)
		if d.apply == nil {
			return old + "\n" + d.text, err // whatever was added may run
		}
		return d.apply(old), err
	}
	if t.entry(path) == workspace.Unseen {
		return "", errors.New("the gate cannot see it")
	}
	text, err := t.Space.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && t.past != nil {
		if written, ok := t.past.Written(path); ok {
			return written, nil
		}
	}
	return text, err
}

// Drafted returns the text that this call gives a file, if all of it is known.
func (t *Trace) Drafted(path string) (string, bool) {
	if d := t.drafts[path]; d != nil && d.entry == workspace.File && d.from == "" && d.base == "" && Known(d.text) {
		return d.text, true
	}
	return "", false
}

// Redrafted reports whether the call puts something else at path than the disk shows.
func (s Scope) Redrafted(path string) bool {
	resolved := s.Resolve(path)
	return s.drafts[resolved] != nil || s.source(resolved) != resolved
}

// List returns the sorted names in a folder, with those that the call puts there.
func (s Scope) List(dir string) (names []string, ok bool) {
	s, dir = s.unmounted(dir)
	if dir = s.Resolve(dir); dir == "" || s.Place != "" {
		return nil, false
	}
	if d, _ := s.draftAbove(dir, func(d *draft) bool { return d.filled }); d != nil {
		return nil, false
	}
	names, ok = s.Space.List(s.source(dir))
	names = slices.Concat(names, s.draftNames[dir])
	slices.Sort(names)
	return slices.Compact(names), ok
}
