package jsonc

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

// Document is a file being edited. An edit changes only the bytes that it must.
// A path holds object keys and, for arrays, decimal indexes.
type Document struct {
	mark string
	text []byte
	tree hujson.Value
}

const utf8Mark = "\uFEFF"

// Parse opens a file for editing. No data is an empty object.
func Parse(data []byte) (*Document, error) {
	text, err := Decode(data)
	if err != nil {
		return nil, err
	}
	d := &Document{}
	if bytes.HasPrefix(data, []byte(utf8Mark)) {
		d.mark = utf8Mark
	}
	if err := d.setText(withValue(text)); err != nil {
		return nil, err
	}
	return d, nil
}

// Bytes returns the file as edited, in UTF-8.
func (d *Document) Bytes() []byte { return append([]byte(d.mark), d.text...) }

// Get decodes the value at path into value, and reports whether there is one.
func (d *Document) Get(value any, path ...string) (bool, error) {
	node, depth := d.find(path)
	if depth < len(path) {
		return false, nil
	}
	strict, err := standardize(d.text)
	if err != nil {
		return true, err
	}
	return true, Locate(strict, int64(node.StartOffset), json.Unmarshal(strict[node.StartOffset:node.EndOffset], value))
}

// Set puts value at path, creating objects on the way.
func (d *Document) Set(value any, path ...string) error {
	node, depth := d.find(path)
	for _, key := range slices.Backward(path[min(depth+1, len(path)):]) {
		value = map[string]any{key: value}
	}
	switch {
	case depth == len(path):
		return d.replace(node, value)
	case node.Value.Kind() == 'n':
		return d.replace(node, map[string]any{path[depth]: value})
	case node.Value.Kind() != '{':
		return d.wrongKind(node, path[:depth], "an object")
	}
	key, err := jsontext.AppendQuote(nil, path[depth])
	if err != nil {
		return err
	}
	return d.insert(node, string(key)+": ", value)
}

// Append adds value to the array at path, creating the array if need be.
func (d *Document) Append(value any, path ...string) error { return d.AppendAll([]any{value}, path...) }

// AppendAll is Append for many values, in one edit.
func (d *Document) AppendAll(values []any, path ...string) error {
	if len(values) == 0 {
		return nil
	}
	node, depth := d.find(path)
	if depth < len(path) || node.Value.Kind() == 'n' {
		return d.Set(values, path...)
	}
	if node.Value.Kind() != '[' {
		return d.wrongKind(node, path, "an array")
	}
	return d.insert(node, "", values...)
}

// Remove deletes the value at path, if there is one. Comments around it stay.
func (d *Document) Remove(path ...string) error {
	if _, depth := d.find(path); len(path) == 0 || depth < len(path) {
		return nil
	}
	parent, _ := d.find(path[:len(path)-1])
	return d.cut(parent, childIndex(parent, path[len(path)-1]))
}

// Prune removes the value at path if it is an empty object or array, and then
// each parent that this leaves empty.
func (d *Document) Prune(path ...string) error {
	for ; len(path) > 0; path = path[:len(path)-1] {
		node, depth := d.find(path)
		if depth < len(path) {
			continue
		}
		if kind := node.Value.Kind(); kind != '{' && kind != '[' || !isBlank(d.inside(node)) {
			return nil
		}
		if err := d.Remove(path...); err != nil {
			return err
		}
	}
	return nil
}

// find returns the deepest value on path, and how many steps led there.
func (d *Document) find(path []string) (node *hujson.Value, depth int) {
	node = &d.tree
	for depth, step := range path {
		index := childIndex(node, step)
		if index < 0 {
			return node, depth
		}
		node = itemsOf(node)[index].value
	}
	return node, len(path)
}

func childIndex(node *hujson.Value, step string) int {
	switch container := node.Value.(type) {
	case *hujson.Object:
		return slices.IndexFunc(container.Members, func(member hujson.ObjectMember) bool {
			return member.Name.Value.(hujson.Literal).String() == step
		})
	case *hujson.Array:
		if index, err := strconv.Atoi(step); err == nil && index < len(container.Elements) {
			return index
		}
	}
	return -1
}

func (d *Document) wrongKind(node *hujson.Value, path []string, want string) error {
	name := "the file"
	if len(path) > 0 {
		name = strconv.Quote(strings.Join(path, "."))
	}
	return ErrorAt(d.text, int64(node.StartOffset), fmt.Sprintf("%s must be %s", name, want))
}

func (d *Document) setText(text []byte) error {
	if _, err := standardize(text); err != nil {
		return err
	}
	tree, err := parseTree(text)
	if err == nil {
		d.text, d.tree = text, tree
	}
	return err
}
