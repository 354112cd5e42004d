package session

import (
	"encoding/binary"
	"errors"
	"hash/adler32"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/intent"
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
	if len(data) < frameHeader {
		return nil, errDamaged
	}
	length, sum, data := binary.LittleEndian.Uint32(data), binary.LittleEndian.Uint32(data[4:]), data[frameHeader:]
	if uint64(length) > uint64(len(data)) || adler32.Checksum(data[:length]) != sum {
		return nil, errDamaged
	}
	c := codec{reading: true, in: string(data[:length])}
	if fields(&c, value); c.damaged {
		return nil, errDamaged
	}
	return data[length:], nil
}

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

// asJSON codes a list that is rarely there, and whose type belongs to another package.
func asJSON[T any](c *codec, list *[]T) {
	var data []byte
	if !c.reading && len(*list) > 0 {
		data, _ = json.Marshal(*list, jsontext.AllowInvalidUTF8(true)) // plain data always has a JSON form
	}
	if text(c, &data); c.reading && len(data) > 0 && json.Unmarshal(data, list) != nil {
		c.damaged = true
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

func (c *codec) key(k *Key) {
	text(c, &k.Principal)
	text(c, &k.Host)
	text(c, &k.ID)
}

func (c *codec) mark(m *effect.Mark) {
	text(c, &m.Kind)
	text(c, &m.Thing)
	text(c, &m.From)
	text(c, &m.CallID)
	text(c, &m.Output)
}

// event leaves out Input, which has a stream of its own.
func (c *codec) event(e *history.Event) {
	text(c, &e.Kind)
	c.time(&e.Time)
	text(c, &e.Text)
	text(c, &e.Question)
	c.flag(&e.Scripted)
	text(c, &e.Agent)
	text(c, &e.CallID)
	text(c, &e.Tool)
	text(c, &e.Cwd)
	text(c, &e.Outcome)
	c.flag(&e.Approved)
	text(c, &e.Fingerprint)
	asJSON(c, &e.Effects)
	items(c, &e.Marks, (*codec).mark)
}

func (c *codec) boundary(b *intent.Boundary) {
	text(c, &b.ID)
	text(c, &b.Quote)
	items(c, &b.Actions, text)
	items(c, &b.Targets, text)
	items(c, &b.Except, text)
	c.flag(&b.Outward)
	text(c, &b.Until)
	c.flag(&b.Planning)
	c.flag(&b.Standing)
	c.flag(&b.Paused)
	c.flag(&b.Unread)
}
