package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/internal/jsonc"
)

// reader walks strict JSON token by token, which costs far less at start-up
// than reflection. A value of the wrong type is noted and skipped, so the rest
// of the file still counts. Null is the same as no value.
type reader struct {
	decoder *jsontext.Decoder
	data    []byte
	// text is data again, so that most strings are slices of it.
	text string
	// syntax is the error that stopped the reading.
	syntax   error
	faults   []*jsonc.Error
	warnings []*jsonc.Error
}

// mostNotes bounds the faults and warnings of one file.
const mostNotes = 20

func newReader(data []byte) *reader {
	return &reader{decoder: jsontext.NewDecoder(bytes.NewBuffer(data)), data: data, text: string(data)}
}

// finish checks that nothing follows the top-level value.
func (r *reader) finish() {
	if r.syntax == nil {
		if _, err := r.decoder.ReadToken(); !errors.Is(err, io.EOF) {
			r.syntax = errors.New("text follows the closing brace")
		}
	}
}

func (r *reader) fault(format string, args ...any) { r.note(&r.faults, format, args) }

func (r *reader) warn(format string, args ...any) { r.note(&r.warnings, format, args) }

func (r *reader) note(notes *[]*jsonc.Error, format string, args []any) {
	if len(*notes) < mostNotes {
		*notes = append(*notes, jsonc.ErrorAt(r.data, r.decoder.InputOffset(), fmt.Sprintf(format, args...)))
	}
}

// key names the value last read, as in "permissions.deny".
func (r *reader) key() string {
	return strings.Join(slices.Collect(r.decoder.StackPointer().Tokens()), ".")
}

// raw reads the next value whole. It is empty after a syntax error.
func (r *reader) raw() string {
	if r.syntax != nil {
		return ""
	}
	value, err := r.decoder.ReadValue()
	if r.syntax = err; err != nil {
		return ""
	}
	end := int(r.decoder.InputOffset())
	return r.text[end-len(value) : end]
}

// expect reports whether the next value is of the kind. If not, it skips the value.
func (r *reader) expect(kind jsontext.Kind, name string) bool {
	if r.syntax == nil && r.decoder.PeekKind() == kind {
		return true
	}
	if value := r.raw(); value != "" && value != "null" {
		if r.key() == "" {
			r.fault("the file must hold %s", name)
		} else {
			r.fault("%q must be %s", r.key(), name)
		}
	}
	return false
}

// items runs the loop's body once for each item of a container, which it must read.
func (r *reader) items(opening, closing jsontext.Kind, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if !r.expect(opening, name) {
			return
		}
		_, r.syntax = r.decoder.ReadToken()
		for i := 0; r.syntax == nil && r.decoder.PeekKind() != closing; i++ {
			if !yield(i) {
				return
			}
		}
		if r.syntax == nil {
			_, r.syntax = r.decoder.ReadToken()
		}
	}
}

// members yields the keys of an object. A value that the loop's body leaves unread is skipped.
func (r *reader) members() iter.Seq[string] {
	return func(yield func(string) bool) {
		for range r.items('{', '}', "an object") {
			key := unquote(r.raw())
			start := r.decoder.InputOffset()
			if r.syntax != nil || !yield(key) {
				return
			}
			if r.decoder.InputOffset() == start {
				r.raw()
			}
		}
	}
}

func (r *reader) strings() iter.Seq[string] {
	return func(yield func(string) bool) {
		for range r.items('[', ']', "an array of strings") {
			if text := r.string(); text != "" && !yield(text) {
				return
			}
		}
	}
}

func (r *reader) string() string {
	if !r.expect('"', "a string") {
		return ""
	}
	return unquote(r.raw())
}

func unquote(quoted string) string {
	if len(quoted) >= 2 && !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // the decoder has checked it
	return string(text)
}

// oneOf reads a string that must be one of the choices.
func (r *reader) oneOf(choices ...string) string { return r.among(r.string(), choices...) }

func (r *reader) among(value string, choices ...string) string {
	if value != "" && !slices.Contains(choices, value) {
		r.fault("%q is %q: use one of %s", r.key(), value, strings.Join(choices, ", "))
		return ""
	}
	return value
}

func (r *reader) bool() *bool {
	if r.decoder.PeekKind() == 'f' || r.expect('t', "true or false") {
		return new(r.raw() == "true")
	}
	return nil
}

// span is where a value lies in a file, to be decoded when it is needed.
type span struct{ start, end int64 }

// object notes where an object lies, and the provider and the server that it names, if any.
func (r *reader) object() (where span, provider, server string) {
	start := r.decoder.InputOffset()
	text := func() string {
		if value := r.raw(); strings.HasPrefix(value, `"`) {
			return unquote(value)
		} else if value != "null" {
			return value
		}
		return ""
	}
	for member := range r.members() {
		switch strings.ToLower(member) { // as when it is decoded
		case "provider":
			provider = text()
		case "baseurl":
			server = text()
		}
	}
	end := r.decoder.InputOffset()
	if opening := strings.IndexByte(r.text[start:end], '{'); opening >= 0 {
		where = span{start + int64(opening), end}
	}
	return where, provider, server
}
