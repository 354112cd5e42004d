//go:build unix

package undo

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// lstat returns an entry without contents, and when it last changed in nanoseconds. A device, pipe or socket counts as absent.
func lstat(path string) (e Entry, changed int64, err error) {
	var st unix.Stat_t
	if err := unix.Lstat(path, &st); err != nil {
		return Entry{Path: path}, 0, err
	}
	e = Entry{Path: path, Mode: fs.FileMode(st.Mode) & fs.ModePerm, Size: st.Size, flags: present}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		e.Mode, e.Size = e.Mode|fs.ModeDir, 0
	case unix.S_IFLNK:
		e.Mode = fs.ModeSymlink
	default:
		return Entry{Path: path}, 0, nil
	}
	for i, mode := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if st.Mode&(unix.S_ISVTX<<i) != 0 {
			e.Mode |= mode
		}
	}
	changed = st.Ctim.Nano()
	e.stamp = stampOf(st.Size, int64(st.Mode), int64(st.Ino), st.Mtim.Nano(), changed)
	return e, changed, nil
}
