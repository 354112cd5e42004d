package host

import (
	"bufio"
	"bytes"
	"errors"
	"hash/fnv"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/lines"
)

const (
	byteOrderMark = "\uFEFF"
	// sealSize is how many bytes before a position show that the file is still the same.
	sealSize = 1 << 10
)

// OpenRegular opens a file for reading, and refuses a pipe or device, which might never end.
func OpenRegular(path string) (*os.File, int64, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &os.PathError{Op: "read", Path: path, Err: errors.New("not a regular file")}
	}
	if err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// tail passes each whole line after a position to visit, and returns the next
// position. A file that was cut short or replaced is read from its start.
func tail(path, position string, visit func(line []byte)) (string, error) {
	file, size, err := OpenRegular(path)
	if err != nil {
		return position, err
	}
	defer file.Close()

	number, _, _ := strings.Cut(position, ".")
	start, _ := strconv.ParseInt(number, 10, 64) // no position is the start
	if start < 0 || start > size || positionAt(file, start) != position {
		start = 0
	} else if start == size {
		return position, nil
	}
	length, err := scanLines(io.NewSectionReader(file, start, size-start), func(line []byte) bool {
		visit(line)
		return true
	})
	return positionAt(file, start+length), err
}

// positionAt is an offset with a hash of the bytes before it.
func positionAt(file *os.File, offset int64) string {
	before := make([]byte, min(offset, sealSize))
	n, _ := file.ReadAt(before, offset-int64(len(before))) // a short read gives another hash
	return strconv.FormatInt(offset, 10) + "." + digest(before[:n])
}

func digest(data []byte) string {
	hash := fnv.New32a()
	hash.Write(data)
	return strconv.FormatUint(uint64(hash.Sum32()), 36)
}

// scanLines visits lines until visit returns false, and returns the bytes
// consumed. A half-written last line is left for later.
func scanLines(input *io.SectionReader, visit func(line []byte) bool) (consumed int64, err error) {
	scanner := bufio.NewScanner(input)
	scanner.Buffer(make([]byte, min(input.Size()+1, 32<<10)), math.MaxInt)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := bytes.IndexByte(data, '\n') + 1
		if end == 0 && atEOF && jsontext.Value(data).IsValid() {
			end = len(data)
		}
		if end == 0 {
			return 0, nil, nil
		}
		consumed += int64(end)
		return end, bytes.TrimPrefix(data[:end], []byte(byteOrderMark)), nil
	})
	for scanner.Scan() && visit(scanner.Bytes()) { //nolint:revive // visit does the work
	}
	return consumed, scanner.Err()
}

// Head passes a file's first rows to visit, until it returns false.
func Head(path string, visit func(row Object) bool) error {
	file, size, err := OpenRegular(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = scanLines(io.NewSectionReader(file, 0, size), func(line []byte) bool { return visit(Row(line)) })
	return err
}

// FirstRow is the row with which a file starts, or nothing if it cannot be read.
func FirstRow(path string) (first Object) {
	_ = Head(path, func(row Object) bool { // reading the transcript reports any error
		first = row
		return false
	})
	return first
}

// Backward passes a file's lines to visit, last first, until it returns false.
func Backward(path string, visit func(line []byte) bool) error {
	file, end, err := OpenRegular(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = lines.Backward(file, end, visit)
	return err
}

// Row reads one line of a transcript. A damaged line is an empty row.
func Row(line []byte) Object { return jsonc.Row(line) }

// LeadingType is a line's "type" if that is its first member, found without
// parsing, so that bulky rows of no interest cost nothing.
func LeadingType(line []byte) string {
	rest, found := bytes.CutPrefix(line, []byte(`{"type":"`))
	if !found {
		return ""
	}
	name, _, _ := bytes.Cut(rest, []byte(`"`))
	return string(name)
}
