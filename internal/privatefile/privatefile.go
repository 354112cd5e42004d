// Package privatefile opens and locks the files that parallel hooks share, with
// as few system calls as the platform allows.
package privatefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Open opens a file. With os.O_CREATE it makes the file and its folders, for the user alone.
func Open(path string, flag int) (*os.File, error) {
	file, err := open(path, flag)
	if flag&os.O_CREATE == 0 || !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return open(path, flag)
}

// Read returns the contents of a file that is only ever replaced whole.
func Read(path string) ([]byte, error) {
	file, err := open(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

// Lock waits until no other open file holds the lock. Closing the file, or the
// end of the process, releases it. Readers are not held up.
func Lock(file *os.File) error {
	if err := lock(file); err != nil {
		return &fs.PathError{Op: "lock", Path: file.Name(), Err: err}
	}
	return nil
}
