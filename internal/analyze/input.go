package analyze

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

var errEmptyPath = errors.New(`"file_path" is empty`)

// input is a tool's arguments, each still in JSON.
type input []field

type field struct {
	name  string
	value jsontext.Value
}

// parseInput reads an object token by token, which a new process does far sooner than by reflection.
func parseInput(data []byte) (input, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true))
	if token, err := decoder.ReadToken(); err != nil {
		return nil, err
	} else if token.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	var fields input
	for decoder.PeekKind() != '}' {
		name, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		next := field{name: name.String()}
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		end := int(decoder.InputOffset())
		next.value = data[end-len(value) : end]
		fields = append(fields, next)
	}
	if _, err := decoder.ReadToken(); err != nil {
		return nil, err
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is more after the JSON object")
	}
	return fields, nil
}

func (in input) raw(name string) jsontext.Value {
	for _, f := range in {
		if f.name == name {
			return f.value
		}
	}
	return nil
}

// text returns a string argument, or "" if there is none.
func (in input) text(name string) string {
	value := in.raw(name)
	if value.Kind() != '"' {
		return ""
	}
	text, _ := jsontext.AppendUnquote(nil, value) // invalid UTF-8 is replaced
	return string(text)
}

// is reports whether an argument is true.
func (in input) is(name string) bool { return string(in.raw(name)) == "true" }

// texts returns the strings in the named arguments, however deep, without the names of members.
func (in input) texts(names ...string) (texts []string) {
	for _, name := range names {
		decoder := jsontext.NewDecoder(bytes.NewBuffer(in.raw(name)), jsontext.AllowInvalidUTF8(true))
		for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
			within, read := decoder.StackIndex(decoder.StackDepth())
			if isName := within == '{' && read%2 == 1; token.Kind() == '"' && !isName {
				texts = append(texts, token.String())
			}
		}
	}
	return texts
}

// require checks that the named arguments are strings.
func (in input) require(names ...string) error {
	for _, name := range names {
		if in.raw(name).Kind() != '"' {
			return fmt.Errorf("%q is missing or not a string", name)
		}
	}
	return nil
}

// objects returns the elements of an array argument.
func (in input) objects(name string) ([]input, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(in.raw(name)), jsontext.AllowInvalidUTF8(true))
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '[' {
		return nil, fmt.Errorf("%q is missing or not an array", name)
	}
	var objects []input
	for decoder.PeekKind() != ']' {
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		object, err := parseInput(value.Clone())
		if err != nil {
			return nil, fmt.Errorf("an element of %q is wrong: %w", name, err)
		}
		objects = append(objects, object)
	}
	return objects, nil
}
