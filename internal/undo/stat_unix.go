//go:build unix

package undo

import (
	"cmp"
	"io/fs"
	"strings"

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
	e.stamp = stampOfStat(&st)
	return e, changed, nil
}

func stampOfStat(st *unix.Stat_t) uint64 {
	return stampOf(st.Size, int64(st.Mode), int64(st.Ino), st.Mtim.Nano(), st.Ctim.Nano())
}

// stamper reads the stamps of many paths in order. It holds their folders open, which spares the kernel most of each lookup.
type stamper struct{ open []openFolder }

type openFolder struct {
	path string
	fd   int
}

// stamp is 0 for what is not there.
func (s *stamper) stamp(path string) uint64 {
	cut := strings.LastIndexByte(path, '/')
	dir, from := path[:cut], openFolder{fd: unix.AT_FDCWD}
	for len(s.open) > 0 && !within(dir, s.open[len(s.open)-1].path) {
		s.pop()
	}
	if len(s.open) > 0 {
		from = s.open[len(s.open)-1]
	}
	if len(s.open) == 0 || from.path != dir {
		name := cmp.Or(dir, "/")
		if len(s.open) > 0 {
			name = dir[len(from.path)+1:]
		}
		fd, err := unix.Openat(from.fd, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if err != nil {
			return 0
		}
		from = openFolder{dir, fd}
		s.open = append(s.open, from)
	}
	var st unix.Stat_t
	if unix.Fstatat(from.fd, path[cut+1:], &st, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return 0
	}
	return stampOfStat(&st)
}

func (s *stamper) pop() {
	_ = unix.Close(s.open[len(s.open)-1].fd) // it was only read
	s.open = s.open[:len(s.open)-1]
}

func (s *stamper) close() {
	for len(s.open) > 0 {
		s.pop()
	}
}
