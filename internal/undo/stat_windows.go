package undo

import (
	"io/fs"
	"os"
)

// lstat returns an entry without contents, and when it last changed in nanoseconds. A device, pipe or junction counts as absent.
func lstat(path string) (e Entry, changed int64, err error) {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
		return Entry{Path: path}, 0, err
	}
	changed = info.ModTime().UnixNano()
	return Entry{Path: path, Mode: info.Mode(), Size: info.Size(), flags: present, stamp: stampOf(info.Size(), int64(info.Mode()), changed)}, changed, nil
}

// stamper reads the stamps of many paths.
type stamper struct{}

// stamp is 0 for what is not there.
func (stamper) stamp(path string) uint64 {
	e, _, _ := lstat(path)
	return e.stamp
}

func (stamper) close() {}
