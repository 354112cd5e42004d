package trace

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/workspace"
)

// Abs joins a path to the working folder. It neither cleans nor resolves it,
// because ".." after a symlink is the kernel's to interpret.
func (s Scope) Abs(path string) string {
	r, _ := utf8.DecodeRuneInString(path)
	mayBeAbsolute := IsHole(r) && !s.hole(r).Number
	switch {
	case platform.IsWindows() && s.Place == "" && mayBeAbsolute:
		return strings.ReplaceAll(path, `\`, "/")
	case platform.IsWindows() && s.Place == "":
		return s.onWindows(path)
	case r == '/', mayBeAbsolute:
		return path
	}
	return s.Dir + "/" + path
}

func (s Scope) onWindows(path string) string {
	// Git Bash mounts the person's temp folder on /tmp. A test on another system keeps its files in the real one.
	if rest, ok := strings.CutPrefix(path+"/", "/tmp/"); ok && runtime.GOOS == "windows" {
		path = s.Space.TempDir() + "/" + strings.TrimSuffix(rest, "/")
	}
	return platform.WindowsPath(path, s.Dir)
}

// Resolve returns the real file that a path names, or "" if that is not known.
func (s Scope) Resolve(path string) string {
	if at := s.locate(path, true); at.tree == nil {
		return at.path
	}
	return ""
}

// Extent is Resolve for a path that may stand for some of the files below a folder.
func (s Scope) Extent(path string) (root string, tree *effect.Tree) {
	at := s.locate(path, true)
	return at.path, at.tree
}

// location is where a path leads.
type location struct {
	// path is "" if it could be anywhere.
	path string
	// link is the path as spelled, if a symlink leads from there.
	link string
	// tree is set if the path is some of the files below path.
	tree *effect.Tree
}

func (s Scope) locate(path string, follow bool) location {
	if path = s.Abs(path); len(path) > longestPath || s.Exhausted() {
		return location{}
	}
	if !Known(path) {
		// A process id or a date in a name leads nowhere else.
		path = s.Fill(path, func(h Hole, standIn string) string {
			if h.Number {
				return "0"
			}
			return standIn
		})
	}
	switch {
	case !Known(path):
		return s.locateSet(path)
	case s.Place != "":
		return location{path: filepath.Clean(path)}
	}
	spelled := filepath.Clean(path)
	dir, name := filepath.Split(path)
	var resolved string
	if follow || name == "" || name == "." || name == ".." {
		resolved = s.followDrafts(s.Space.Resolve(path), true)
	} else {
		resolved = s.followDrafts(filepath.Join(s.Space.Resolve(dir), name), false)
	}
	if resolved = s.asDrafted(resolved); resolved == spelled {
		return location{path: resolved}
	}
	return location{path: resolved, link: spelled}
}

// locateSet reads a path that starts with a listing of files, or is in a known temp folder.
func (s Scope) locateSet(path string) location {
	if strings.Contains(path, "/..") {
		return location{}
	}
	prefix := KnownPrefix(path)
	r, size := utf8.DecodeRuneInString(path[len(prefix):])
	h, rest := s.hole(r), path[len(prefix)+size:]
	switch {
	case h.Root != "" && prefix == "" && rest == "" && h.Tree != nil:
		return location{path: h.Root, tree: h.Tree}
	case h.Root != "" && prefix == "" && Known(rest) && len(rest) > 1 && rest[0] != '/':
		return location{path: h.Root, tree: &effect.Tree{Include: []string{"*" + rest}}}
	case h.Root != "" && prefix == "" && strings.HasPrefix(rest, "/") && strings.Trim(rest, "/.*") != "":
		return location{path: h.Root, tree: s.knownTree(&effect.Tree{Include: []string{"**" + filepath.ToSlash(filepath.Clean(rest))}})}
	case h.Root != "" && prefix == "" && (rest == "" || rest[0] == '/'):
		return location{path: h.Root, tree: &effect.Tree{}}
	case prefix != "" && s.Place == "":
		// Unknown text may hold "..", so this is trusted only where nothing of value is near.
		if dir := s.Space.Resolve(filepath.Dir(prefix + "x")); s.Space.InTemp(dir) && (!s.Space.SharedTemp(dir) || !strings.HasSuffix(prefix, "/")) && s.Taint(path).Origin == "" {
			return location{path: filepath.Join(dir, filepath.Base(prefix+"x"))}
		}
	}
	return location{}
}

// Listing returns a hole for the paths of files at or below root, as find or ls would print them.
func (s Scope) Listing(label, root string, tree *effect.Tree) string {
	at := s.locate(root, true)
	if at.tree != nil {
		tree = nil
	}
	return s.Hole(Hole{Label: label, Root: at.path, Tree: s.knownTree(tree)})
}

// knownTree returns a tree without holes that selects whatever the given one may.
func (s Scope) knownTree(tree *effect.Tree) *effect.Tree {
	unknown := func(pattern string) bool { return !Known(pattern) }
	if tree == nil || !slices.ContainsFunc(tree.Include, unknown) && !slices.ContainsFunc(tree.Exclude, unknown) {
		return tree
	}
	wider := *tree
	wider.Include, wider.Exclude = nil, slices.DeleteFunc(slices.Clone(tree.Exclude), unknown)
	for _, pattern := range tree.Include {
		wider.Include = append(wider.Include, s.Fill(pattern, func(Hole, string) string { return "*" }))
	}
	return &wider
}

// Exists says what lies at path once the earlier parts of the call have run.
// It is Unseen when they may have put something there.
func (s Scope) Exists(path string) workspace.Entry {
	s, path = s.unmounted(path)
	resolved := s.Resolve(path)
	if resolved == "" || s.Place != "" {
		return workspace.Unseen
	}
	entry := s.entry(resolved)
	if entry == workspace.Absent && (s.built || s.reshaped) {
		return workspace.Unseen
	}
	return entry
}

// SurelyFolder reports whether path is a folder even if earlier parts of the call fail.
func (s Scope) SurelyFolder(path string) bool {
	return s.Exists(path) == workspace.Dir && !s.doubtful(s.Resolve(path))
}

// FindUp looks for the first of the names in the working folder and then in
// each parent, as package managers and task runners do. known is false when the
// search could not be completed; path is "" when there is provably no such file.
func (s Scope) FindUp(names ...string) (path string, known bool) {
	s, here := s.unmounted(".")
	dir := s.Resolve(here)
	if dir == "" || s.Place != "" {
		return "", false
	}
	for {
		for _, name := range names {
			candidate := filepath.Join(dir, name)
			switch s.entry(s.Resolve(candidate)) {
			case workspace.Absent:
			case workspace.Unseen:
				return "", false
			default:
				return candidate, true
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", !s.reshaped
		}
		dir = parent
	}
}

// device reports whether writing to path stores nothing.
func device(path string) bool {
	switch path {
	case "/dev/null", "/dev/stdout", "/dev/stderr", "/dev/stdin", "/dev/tty", "/dev/zero", "/dev/random", "/dev/urandom":
		return true
	}
	return strings.HasPrefix(path, "/dev/fd/") || platform.IsWindows() && strings.EqualFold(strings.TrimLeft(path, `\/.`), "NUL")
}
