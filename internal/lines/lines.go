// Package lines reads a file from its end.
package lines

import (
	"bytes"
	"io"
)

// Backward passes the lines before end to visit, last first, until it returns false. whole is set if it never did.
func Backward(file io.ReaderAt, end int64, visit func(line []byte) bool) (whole bool, err error) {
	var unvisited []byte
	for step := int64(8 << 10); end > 0; step = min(2*step, 4<<20) {
		chunk := make([]byte, min(step, end), min(step, end)+int64(len(unvisited)))
		end -= int64(len(chunk))
		if _, err := file.ReadAt(chunk, end); err != nil {
			return false, err
		}
		unvisited = append(chunk, unvisited...)
		for at := bytes.LastIndexByte(unvisited, '\n'); at >= 0; at = bytes.LastIndexByte(unvisited, '\n') {
			if !visit(unvisited[at+1:]) {
				return false, nil
			}
			unvisited = unvisited[:at]
		}
	}
	return visit(unvisited), nil
}
