package install

import (
	"bytes"
	"errors"
)

// ownMark starts the comment in a file that install writes whole.
const ownMark = "Written by autogate install"

// ownFile is a file that is known by that mark. text gives the gate's text, with any choices that the old content makes.
// What the person wrote around that text stays. If they changed the text itself, a copy is kept.
func ownFile(path string, text func(old []byte) (before, wanted []byte, err error)) file {
	replace := func(old []byte, removing bool) ([]byte, error) {
		before, wanted, err := text(old)
		if removing {
			wanted = nil
		}
		if old = bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")); bytes.Contains(old, before) {
			wanted = bytes.Replace(old, before, wanted, 1)
		}
		if len(bytes.TrimSpace(wanted)) == 0 {
			return nil, err
		}
		return wanted, err
	}
	return file{
		path: path,
		add: func(old []byte) ([]byte, error) {
			if old != nil && !bytes.Contains(old, []byte(ownMark)) {
				return nil, errors.New("this file is not autogate's: move it away")
			}
			return replace(old, false)
		},
		remove: func(old []byte) ([]byte, error) {
			if !bytes.Contains(old, []byte(ownMark)) {
				return old, nil
			}
			return replace(old, true)
		},
		altered: func(old []byte) bool {
			before, _, _ := text(old) // a fault is reported by the edit itself
			return bytes.Contains(old, []byte(ownMark)) && !bytes.Contains(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), before)
		},
	}
}
