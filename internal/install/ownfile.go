package install

import (
	"bytes"
	"errors"
)

// ownMark starts the comment in a file that is wholly the gate's.
const ownMark = "Written by autogate install"

// ownFile is a file that holds nothing but the gate's entries, and is known by a mark.
func ownFile(path, mark string, content func() ([]byte, error)) file {
	return file{
		path: path,
		add: func(old []byte) ([]byte, error) {
			if old != nil && !bytes.Contains(old, []byte(mark)) {
				return nil, errors.New("this file is not autogate's: move it away")
			}
			return content()
		},
		remove: func(old []byte) ([]byte, error) {
			if bytes.Contains(old, []byte(mark)) {
				return nil, nil
			}
			return old, nil
		},
	}
}
