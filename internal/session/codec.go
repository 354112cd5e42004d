package session

import (
	"encoding/binary"
	"errors"
	"hash/adler32"
	"slices"
	"time"
)

var errDamaged = errors.New("the stored data is damaged")

// A frame is a value's length, its checksum and its bytes.
const frameHeader = 8

// codec reads or writes values field by field, so that one function describes
// a type in both directions. A new process needs longer to prepare
// reflection-based JSON than to do all else that a routine call asks of a session.
type codec struct {
	reading bool
	out     []byte
	in      string
	damaged bool
}

// appendFrame adds a value to data.
func appendFrame[T any](data []byte, value *T, fields func(*codec, *T)) []byte {
	start := len(data)
	c := codec{out: append(data, make([]byte, frameHeader)...)}
	fields(&c, value)
	body := c.out[start+frameHeader:]
	binary.LittleEndian.PutUint32(c.out[start:], uint32(len(body)))
	binary.LittleEndian.PutUint32(c.out[start+4:], adler32.Checksum(body))
	return c.out
}

func encode[T any](value *T, fields func(*codec, *T)) []byte {
	return appendFrame(make([]byte, 0, 128), value, fields)
}

// readFrame reads the first value in data, and returns what follows it.
func readFrame[T any](data []byte, value *T, fields func(*codec, *T)) (rest []byte, err error) {
	return nextFrame(new(codec), data, value, fields)
}

// readFrames appends every value in data.
func readFrames[T any](data []byte, values []T, fields func(*codec, *T)) (_ []T, err error) {
	values = slices.Grow(values, countFrames(data))
	for c := new(codec); err == nil && len(data) > 0; {
		values = append(values, *new(T))
		data, err = nextFrame(c, data, &values[len(values)-1], fields)
	}
	return values, err
}

func nextFrame[T any](c *codec, data []byte, value *T, fields func(*codec, *T)) (rest []byte, err error) {
	if !startsWithFrame(data) {
		return nil, errDamaged
	}
	length, sum, data := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:]), data[frameHeader:]
	if adler32.Checksum(data[:length]) != sum {
		return nil, errDamaged
	}
	*c = codec{reading: true, in: string(data[:length])}
	if fields(c, value); c.damaged {
		return nil, errDamaged
	}
	return data[length:], nil
}

// startsWithFrame reports whether data is long enough to hold its first value.
func startsWithFrame(data []byte) bool {
	return len(data) >= frameHeader && uint64(binary.LittleEndian.Uint32(data)) <= uint64(len(data)-frameHeader)
}

// countFrames counts the values in data, without checking them.
func countFrames(data []byte) (count int) {
	for ; len(data) > frameHeader && binary.LittleEndian.Uint32(data) > 0; count++ {
		data = data[min(frameHeader+uint64(binary.LittleEndian.Uint32(data)), uint64(len(data))):]
	}
	return count
}

// more reports whether a frame goes on. Fields are added at its end, where older frames lack them.
func (c *codec) more() bool { return !c.reading || c.in != "" }

func number[T int | int64](c *codec, n *T) {
	if !c.reading {
		c.out = binary.AppendVarint(c.out, int64(*n))
		return
	}
	value, size := binary.Varint([]byte(c.in[:min(len(c.in), binary.MaxVarintLen64)]))
	if size <= 0 {
		c.damaged = true
		return
	}
	*n, c.in = T(value), c.in[size:]
}

// length codes a count of things that each take a byte or more.
func (c *codec) length(n int) int {
	if number(c, &n); c.reading && (c.damaged || n < 0 || n > len(c.in)) {
		c.damaged = true
		return 0
	}
	return n
}

func text[T ~string | ~[]byte](c *codec, value *T) {
	n := c.length(len(*value))
	if !c.reading {
		c.out = append(c.out, *value...)
	} else if n > 0 {
		*value, c.in = T(c.in[:n]), c.in[n:]
	}
}

func items[T any](c *codec, list *[]T, fields func(*codec, *T)) {
	if n := c.length(len(*list)); c.reading && n > 0 {
		*list = make([]T, n)
	}
	for i := range *list {
		fields(c, &(*list)[i])
	}
}

func (c *codec) flag(value *bool) {
	n := 0
	if *value {
		n = 1
	}
	if number(c, &n); c.reading {
		*value = n != 0
	}
}

func (c *codec) time(value *time.Time) {
	var micros int64
	if !value.IsZero() {
		micros = value.UnixMicro()
	}
	if number(c, &micros); c.reading && micros != 0 {
		*value = time.UnixMicro(micros).UTC()
	}
}
