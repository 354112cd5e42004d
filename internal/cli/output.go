package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// mayWrite refuses an output path that holds anything but an earlier output of the same sort, which is
// told by its start. A forgotten file name makes the shell hand over the first input in its place.
func mayWrite(path, sort string, isOwn func(start []byte) bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder: name a file to write", path)
	case !info.Mode().IsRegular() || info.Size() == 0: // a terminal or a pipe holds nothing
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 1<<10))
	if err == nil && !isOwn(start) {
		err = fmt.Errorf("%s exists and is not %s: name another file to write", path, sort)
	}
	return err
}
