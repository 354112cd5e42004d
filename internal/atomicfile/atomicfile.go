// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// Write replaces the file at path, creating private folders as needed. An
// existing file keeps its permissions, and a symlink keeps pointing at it.
func Write(path string, data []byte, perm fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if info, err := os.Stat(path); err == nil {
		perm = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Chmod(perm), temp.Sync(), temp.Close()); err == nil {
		err = Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the first error is the one to report
	}
	return err
}

// Rename is os.Rename. Windows refuses to replace a file that anyone has open, so there it tries for two seconds.
func Rename(from, to string) error {
	const patience, pause = 2 * time.Second, 5 * time.Millisecond
	err := os.Rename(from, to)
	for waited := time.Duration(0); runtime.GOOS == "windows" && errors.Is(err, fs.ErrPermission) && waited < patience; waited += pause {
		time.Sleep(pause)
		err = os.Rename(from, to)
	}
	return err
}
