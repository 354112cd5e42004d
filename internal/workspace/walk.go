package workspace

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/wordlist"
)

// step is what a walk does after an entry.
type step uint8

const (
	proceed step = iota
	skip
	stop
)

// A search for work that would be lost may give up early, since it then asks. One for a file that a rule guards goes further.
const (
	mostWalked   = 200_000
	mostSearched = 2_000_000
)

// walk visits root and all below it, and reports whether it got to look at everything that it meant to.
func (w *Workspace) walk(root string, most int, visit func(path string, folder bool) step) bool {
	return w.walkEntries(root, most, func(path string, entry fs.DirEntry) step { return visit(path, entry.IsDir()) })
}

func (w *Workspace) walkEntries(root string, most int, visit func(path string, entry fs.DirEntry) step) bool {
	if !w.visible(root) {
		return false
	}
	seen, complete := 0, true
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // what the gate cannot list, the agent cannot either
		}
		if seen++; seen > most || seen%1024 == 0 && w.Expired() {
			complete = false
			return fs.SkipAll
		}
		switch visit(path, entry) {
		case skip:
			return fs.SkipDir
		case stop:
			return fs.SkipAll
		}
		return nil
	})
	return complete
}

// Selects reports whether a recursive effect on root reaches path.
func Selects(tree *effect.Tree, root, path string) bool {
	rel, _ := Below(path, root)
	if tree == nil || rel == "" {
		return true
	}
	return !excludes(tree, rel) && (len(tree.Include) == 0 || matchesAny(tree.Include, rel))
}

func excludes(tree *effect.Tree, rel string) bool {
	hidden := strings.HasPrefix(rel, ".") || strings.Contains(rel, "/.")
	// A pattern that names a hidden file brings it back, as in ripgrep.
	return tree.SkipHidden && hidden && !matchesAny(tree.Include, rel) || matchesAny(tree.Exclude, rel)
}

// matchesAny applies gitignore-style patterns: a bare name matches at any depth, and a folder covers what it holds.
func matchesAny(patterns []string, rel string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimSuffix(pattern, "/")
		if !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
		return doublestar.MatchUnvalidated(pattern, rel) || doublestar.MatchUnvalidated(pattern+"/**", rel)
	})
}

// Reaches returns a file below under that a recursive effect really reaches and
// that match accepts. Where the gate cannot look, it assumes that there is one.
// Past the limit on files or time it cannot tell, and returns true with no file.
func (w *Workspace) Reaches(e effect.Effect, under string, match func(path string) bool) (string, bool) {
	start := e.Target
	if Within(under, start) {
		start = under
	} else if under != "" && !Within(start, under) {
		return "", false
	}
	if repo := w.Repo(e.Target); repo != nil && e.Tree != nil && e.Tree.SkipIgnored && len(e.Tree.Include) == 0 {
		if files, ok := repo.unignored(e.Target, start); ok {
			for _, path := range files {
				if Selects(e.Tree, e.Target, path) && match(path) {
					return path, true
				}
			}
			return "", false
		}
	}
	if !w.visible(start) {
		return start, true
	}
	found := ""
	complete := w.walk(start, mostSearched, func(path string, folder bool) step {
		rel, _ := Below(path, e.Target)
		switch {
		case folder && rel != "" && e.Tree != nil && matchesAny(e.Tree.Exclude, rel):
			return skip
		case !folder && Selects(e.Tree, e.Target, path) && match(path):
			found = path
			return stop
		}
		return proceed
	})
	return found, found != "" || !complete
}

// unignored lists the files below start that a search of root sees when it honours .gitignore.
func (r *Repo) unignored(root, start string) ([]string, bool) {
	if r.Ignores(root) {
		return nil, false // an ignored folder is searched when it is named outright
	}
	files, err := r.Lines("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", pathspec(start))
	for i, file := range files {
		if strings.HasSuffix(file, "/") {
			return nil, false // a nested repository
		}
		files[i] = filepath.Join(r.Root, file)
	}
	return files, err == nil
}

// LinksOut lists the links and junctions at or below root that lead to a folder outside it.
func (w *Workspace) LinksOut(root string) (links []string, complete bool) {
	if entry := w.Stat(root); entry != Dir && entry != Link {
		return nil, true
	}
	complete = w.walkEntries(root, mostSearched, func(path string, entry fs.DirEntry) step {
		if entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			if target := w.Resolve(path); !Within(target, root) && (w.Stat(target) == Dir || w.Stat(target) == Unseen) {
				links = append(links, path)
			}
		}
		return proceed
	})
	return links, complete
}

// mostSources bounds the entries that are looked at for one program's code.
const mostSources = 20_000

// Sources lists the wanted files below a folder, but for those of dependencies and builds.
func (w *Workspace) Sources(root string, wanted func(path string) bool) (files []string, complete bool) {
	return w.Search(root, mostSources, func(string) bool { return true }, wanted)
}

// Search is Sources for at most so many entries, in the folders that enters accepts.
func (w *Workspace) Search(root string, most int, enters, wanted func(path string) bool) (files []string, complete bool) {
	complete = w.walk(root, most, func(path string, folder bool) step {
		name := filepath.Base(path)
		switch {
		case folder && path != root && (name[0] == '.' || wordlist.Has("node_modules vendor target build obj dist deps _build venv tmp Pods", name, ' ') || !enters(path)):
			return skip
		case !folder && wanted(path):
			files = append(files, path)
		}
		return proceed
	})
	return files, complete
}
