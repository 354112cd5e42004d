package analyze

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/autogate/autogate/internal/jsonc"
)

var errEmptyPath = errors.New(`"file_path" is empty`)

// input is a tool's arguments, each still in JSON.
type input jsonc.Object

func parseInput(data []byte) (input, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, nil
	}
	object, err := jsonc.ParseObject(data)
	return input(object), err
}

func (in input) raw(name string) jsonc.Value { return jsonc.Object(in).Get(name) }

// text returns a string argument, or "" if there is none.
func (in input) text(name string) string { return in.raw(name).Text() }

// is reports whether an argument is true.
func (in input) is(name string) bool { return string(in.raw(name)) == "true" }

// texts returns the strings in the named arguments, however deep, without the names of members.
func (in input) texts(names ...string) (texts []string) {
	for _, name := range names {
		texts = append(texts, in.raw(name).Texts()...)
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
	list := in.raw(name)
	if list.Kind() != '[' {
		return nil, fmt.Errorf("%q is missing or not an array", name)
	}
	var objects []input
	for value := range list.Items() {
		object, err := parseInput(value)
		if err != nil {
			return nil, fmt.Errorf("an element of %q is wrong: %w", name, err)
		}
		objects = append(objects, object)
	}
	return objects, nil
}
