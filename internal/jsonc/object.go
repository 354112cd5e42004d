package jsonc

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Value is well-formed JSON, or nothing. Agents change their formats often, so a
// value of an unexpected type reads as empty. No reflection is involved, because
// its first use would cost a hook more than the decision does.
type Value []byte

// Member is one name and value of an Object.
type Member struct {
	Name  string
	Value Value
}

// Object is a JSON object whose values are decoded on demand.
type Object []Member

// ParseObject reads exactly one JSON object, and refuses duplicate names at any depth.
func ParseObject(data []byte) (Object, error) { return parseObject(data, false) }

// Row is the object in data, or nil. Of repeated names the last counts.
func Row(data []byte) Object {
	row, _ := parseObject(data, true)
	return row
}

func parseObject(data []byte, allowDuplicates bool) (Object, error) {
	decoder := newDecoder(data, allowDuplicates)
	token, err := decoder.ReadToken()
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("it is empty")
	case err != nil:
		return nil, err
	case token.Kind() != '{':
		return nil, errors.New("it is not a JSON object")
	}
	object := make(Object, 0, 16)
	for {
		if token, err = decoder.ReadToken(); err != nil {
			return nil, err
		}
		if token.Kind() == '}' {
			break
		}
		member := Member{Name: token.String()}
		if member.Value, err = readValue(decoder, data); err != nil {
			return nil, err
		}
		object = append(object, member)
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return nil, errors.New("there is more after the JSON object")
	}
	return object, nil
}

func newDecoder(data []byte, allowDuplicates bool) *jsontext.Decoder {
	// JavaScript hosts cut text between the halves of a surrogate pair.
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(allowDuplicates))
}

// readValue returns the next value as a part of data, so that it outlives the decoder.
func readValue(decoder *jsontext.Decoder, data []byte) (Value, error) {
	value, err := decoder.ReadValue()
	end := int(decoder.InputOffset())
	return data[end-len(value) : end : end], err
}

// Get returns the value at a path of names.
func (o Object) Get(name string, deeper ...string) Value {
	for _, member := range slices.Backward(o) {
		if member.Name != name {
			continue
		}
		if len(deeper) > 0 {
			return member.Value.Object().Get(deeper[0], deeper[1:]...)
		}
		return member.Value
	}
	return nil
}

// Text returns the string at a path of names.
func (o Object) Text(name string, deeper ...string) string { return o.Get(name, deeper...).Text() }

// Is reports whether a member is true.
func (o Object) Is(name string) bool { return string(o.Get(name)) == "true" }

// Has reports whether a member is there and not null.
func (o Object) Has(name string) bool {
	value := o.Get(name)
	return value != nil && value.Kind() != 'n'
}

// Kind is the value's JSON type.
func (v Value) Kind() jsontext.Kind { return jsontext.Value(v).Kind() }

// Text is the value if it is a string.
func (v Value) Text() string {
	if v.Kind() != '"' {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, v) // invalid UTF-8 is replaced, and a cut string read up to the cut
	return string(text)
}

// Object is the value if it is an object.
func (v Value) Object() Object {
	if v.Kind() != '{' {
		return nil
	}
	object, _ := parseObject(v, true) // a Value is well-formed
	return object
}

// Items yields the elements of an array.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() != '[' {
			return
		}
		decoder := newDecoder(v, true)
		_, _ = decoder.ReadToken() // the bracket
		for decoder.PeekKind() != ']' {
			if item, err := readValue(decoder, v); err != nil || !yield(item) {
				return
			}
		}
	}
}

// List gives the strings in an array, or a lone string.
func (v Value) List() []string {
	if v.Kind() == '"' {
		return []string{v.Text()}
	}
	var list []string
	for item := range v.Items() {
		list = append(list, item.Text())
	}
	return list
}

// Embedded is the JSON object inside a string, as which some hosts send a tool's input.
// Any other value stays as it is.
func (v Value) Embedded() Value {
	if v.Kind() == '"' {
		if inner := []byte(v.Text()); Row(inner) != nil {
			return inner
		}
	}
	return v
}

// Strings joins all the strings in a value of any shape, a line each.
func (v Value) Strings() string { return strings.Join(v.Texts(), "\n") }

// Texts returns the strings in a value, however deep, without the names of members.
func (v Value) Texts() (lines []string) {
	decoder := newDecoder(v, true)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return lines
		}
		parent, position := decoder.StackIndex(decoder.StackDepth())
		if isName := parent == '{' && position%2 == 1; token.Kind() == '"' && !isName {
			lines = append(lines, token.String())
		}
	}
}
