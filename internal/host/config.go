package host

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/autogate/autogate/internal/paths"
)

// ReadConfig returns one of a host's own settings files, or nothing if there is none.
func ReadConfig(path string) ([]byte, error) {
	const limit = 2 << 20
	file, size, err := OpenRegular(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, paths.BrokenLink(path)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > limit {
		return nil, errors.New(path + " is over the limit of 2 MiB")
	}
	return io.ReadAll(file)
}

// Mentions reports whether any of a host's settings files holds one of the
// words, or cannot be read: either way it may hold a rule to respect.
func Mentions(files []string, words ...string) bool {
	for _, path := range files {
		content, err := ReadConfig(path)
		if err != nil || slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(content, []byte(word)) }) {
			return true
		}
	}
	return false
}

// Upward gives a name in dir and in each folder above it, where a project's settings may be.
func Upward(dir, name string) []string {
	var files []string
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		files = append(files, filepath.Join(dir, name))
	}
	return files
}

// Matches lists the files below dir that fit a glob. The name of dir is no part of the glob.
func Matches(dir, glob string) []string {
	files, _ := fs.Glob(os.DirFS(dir), glob) // a malformed glob matches nothing
	for i, path := range files {
		files[i] = filepath.Join(dir, path)
	}
	return files
}
