package rule

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	// listAfter is how many names are looked up in a folder before it is cheaper to list it.
	listAfter   = 8
	mostEntries = 1000
	// linkModes takes in Windows junctions, which are irregular files.
	linkModes = fs.ModeSymlink | fs.ModeIrregular
)

// links resolves the symlinks in rules' paths with few system calls. It lives
// for one match, so it is never stale.
type links map[string]*folder

type folder struct {
	// real is the folder without symlinks.
	real    string
	missing bool
	lookups int
	// entries holds every name in lower case, once the folder has been listed.
	entries map[string]bool
}

// resolve returns a clean absolute path with the symlinks that exist followed.
func (l *links) resolve(path string) string { return l.find(path).real }

// target returns where a name in a folder leads, if it is a symlink.
func (l *links) target(folder, name string) (string, bool) {
	if mode, _ := l.folder(folder).lookUp(name); mode&linkModes == 0 {
		return "", false
	}
	return l.resolve(join(folder, name)), true
}

func (l *links) find(path string) folder {
	cut := strings.LastIndexByte(path, '/')
	if cut < 0 || cut == len(path)-1 {
		return folder{real: path}
	}
	if known := (*l)[path]; known != nil {
		return *known
	}
	parent, name := l.folder(path[:cut]), path[cut+1:]
	found := folder{real: path, missing: true}
	if parent.real != path[:cut] {
		found.real = strings.TrimSuffix(parent.real, "/") + "/" + name
	}
	if mode, exists := parent.lookUp(name); exists {
		found.missing = false
		if mode&linkModes != 0 {
			if target, err := filepath.EvalSymlinks(found.real); err == nil {
				found.real = filepath.ToSlash(target)
			}
		}
		(*l)[path] = new(found)
	}
	return found
}

func (l *links) folder(path string) *folder {
	if *l == nil {
		*l = links{}
	}
	if (*l)[path] == nil {
		found := l.find(path)
		(*l)[path] = &found
	}
	return (*l)[path]
}

func (f *folder) lookUp(name string) (mode fs.FileMode, exists bool) {
	if f.missing {
		return 0, false
	}
	if f.lookups++; f.lookups == listAfter {
		f.entries = list(f.real + "/")
	}
	if f.entries != nil && !f.entries[strings.ToLower(name)] {
		return 0, false
	}
	info, err := os.Lstat(f.real + "/" + name)
	if err != nil {
		return 0, false
	}
	return info.Mode(), true
}

// list returns a folder's names in lower case, or nil if it is unreadable or large.
func list(path string) map[string]bool {
	dir, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, err := dir.Readdirnames(mostEntries)
	if err != nil && !errors.Is(err, io.EOF) || len(names) == mostEntries {
		return nil
	}
	entries := make(map[string]bool, len(names))
	for _, name := range names {
		entries[strings.ToLower(name)] = true
	}
	return entries
}
