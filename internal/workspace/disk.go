package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/autogate/autogate/internal/platform"
)

// Entry is what lies at a path.
type Entry uint8

// The sorts of entry. Unseen means that the gate may not or cannot look.
const (
	Unseen Entry = iota
	Absent
	File
	Dir
	Link
	Special
)

// maxFile is the most that is read of any one file.
const maxFile = 1 << 20

// ErrTooLarge is returned, with the file's start, for a file over maxFile.
var ErrTooLarge = errors.New("it is larger than the 1 MiB limit")

const maxLinks = 40

func (w *Workspace) visible(path string) bool {
	return (!w.Confined || WithinAny(path, w.Roots)) && !w.OnOtherShare(path)
}

// OnOtherShare reports whether path lies on a network share that holds neither home nor a folder of the project.
// The gate never looks there, because Windows would sign in to that server as the person.
func (w *Workspace) OnOtherShare(path string) bool {
	share := platform.Share(path)
	known := func(dir string) bool { return Same(platform.Share(dir), share) }
	return share != "" && !known(w.Home) && !known(w.Project) && !slices.ContainsFunc(w.Extra, known)
}

// Stat says what lies at path, without following a final symlink.
func (w *Workspace) Stat(path string) Entry {
	entry, ok := w.stats[path]
	if !ok {
		if w.visible(path) {
			entry = lstat(path)
		}
		w.stats[path] = entry
	}
	return entry
}

func lstat(path string) Entry {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, syscall.ENAMETOOLONG):
		return Absent
	case err != nil:
		return Unseen
	case info.IsDir():
		return Dir
	case info.Mode().IsRegular():
		return File
	case info.Mode()&fs.ModeSymlink != 0:
		return Link
	case info.Mode()&fs.ModeIrregular != 0: // on Windows: a junction, or a file that is kept in the cloud
		if _, err := os.Readlink(path); err == nil {
			return Link
		}
		return File
	}
	return Special
}

// Resolve follows the symlinks in an absolute path as the kernel would, and
// keeps the part that does not exist yet.
func (w *Workspace) Resolve(path string) string {
	if path == "" {
		return ""
	}
	const separator = string(filepath.Separator)
	volume := filepath.VolumeName(path)
	done, rest := volume, filepath.FromSlash(path[len(volume):])
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, separator)
		switch name {
		case "", ".":
			continue
		case "..":
			done = done[:max(strings.LastIndex(done, separator), len(volume))]
			continue
		}
		next := w.usualName(done + separator + name)
		// /dev/stdout and /proc/self would lead to the gate's own files.
		if links == maxLinks || done == "/dev" || done == "/proc" || w.Stat(next) != Link {
			done = next
			continue
		}
		links++
		target, err := os.Readlink(next)
		if err != nil {
			done = next
			continue
		}
		if filepath.IsAbs(target) {
			volume = filepath.VolumeName(target)
			done, target = volume, target[len(volume):]
		}
		rest = target + separator + rest
	}
	if done == volume {
		return volume + separator
	}
	return done
}

// usualName undoes the second name that a system gives a folder: PROGRA~1, or the data volume of macOS.
func (w *Workspace) usualName(path string) string {
	switch {
	case platform.Current == platform.MacOS && strings.EqualFold(filepath.Dir(path), "/System/Volumes/Data"):
		return "/" + filepath.Base(path)
	case platform.IsWindows() && strings.Contains(filepath.Base(path), "~") && w.visible(path) && w.Stat(path) != Link:
		if long, err := filepath.EvalSymlinks(path); err == nil {
			return long
		}
	}
	return path
}

// ReadFile returns the text of a regular file, whose path is already resolved.
func (w *Workspace) ReadFile(path string) (string, error) {
	switch w.Stat(path) {
	case File:
	case Absent:
		return "", fs.ErrNotExist
	case Unseen:
		return "", errors.New("the gate cannot see it")
	default:
		return "", errors.New("it is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err == nil && len(data) > maxFile {
		err = ErrTooLarge
	}
	return string(data), err
}

// List returns the sorted names in a folder. ok is false if they cannot be known.
func (w *Workspace) List(dir string) (names []string, ok bool) {
	dir = w.Resolve(dir)
	if entry := w.Stat(dir); entry != Dir {
		return nil, entry != Unseen
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err == nil
}

// Stamp returns text that changes whenever the file does. path is absolute, or as Show spells it.
func (w *Workspace) Stamp(path string) string {
	if path = w.Locate(path); w.Stat(path) != File {
		return ""
	}
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// ReadOnly reports whether not even its owner may write to a file.
func (w *Workspace) ReadOnly(path string) bool {
	if !w.visible(path) {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o200 == 0
}
