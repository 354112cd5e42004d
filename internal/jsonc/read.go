// Package jsonc reads and edits JSON files as people save them: with a
// byte-order mark, CRLF, comments and trailing commas.
package jsonc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxContainers bounds the recursion of the parser for comments, which has no limit of its own.
const maxContainers = 50_000

// Error is a fault in a file, with the line that holds it.
type Error struct {
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

// ErrorAt places a cause at a byte offset in what Standard returned.
func ErrorAt(text []byte, offset int64, cause string) *Error {
	return &Error{Line: 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n")), Cause: cause}
}

// Standard returns the file as strict JSON with every value still on its line.
// A file without a value reads as an empty object. Any error is an *Error.
func Standard(data []byte) ([]byte, error) {
	if jsontext.Value(data).IsValid() {
		return data, nil
	}
	text, err := Decode(data)
	if err != nil {
		return nil, err
	}
	return standardize(withValue(text))
}

// Unmarshal reads the file into value. Any error is an *Error.
func Unmarshal(data []byte, value any, options ...json.Options) error {
	text, err := Standard(data)
	if err != nil {
		return err
	}
	return Locate(text, 0, json.Unmarshal(text, value, options...))
}

// Locate turns an error from decoding text[start:] into an *Error. Nil stays nil.
func Locate(text []byte, start int64, err error) error {
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		cause := syntax.Err.Error()
		if errors.Is(err, jsontext.ErrDuplicateName) {
			cause = fmt.Sprintf("the key %q appears twice", syntax.JSONPointer.LastToken())
		}
		return ErrorAt(text, start+syntax.ByteOffset, cause)
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		key := strings.Join(slices.Collect(semantic.JSONPointer.Tokens()), ".")
		cause := fmt.Sprintf("%q has the wrong type of value", key)
		switch {
		case errors.Is(err, json.ErrUnknownName):
			cause = fmt.Sprintf("unknown key %q", key)
		case semantic.Err != nil:
			cause = fmt.Sprintf("%q: %v", key, semantic.Err)
		case key == "":
			cause = "the wrong type of value"
		}
		return ErrorAt(text, start+semantic.ByteOffset, cause)
	}
	return ErrorAt(text, start, err.Error())
}

// Decode returns a file as UTF-8 without its byte-order mark.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	return text, Locate(text, int64(len(text)), err)
}

// withValue adds an empty object to a text that has only space and comments.
func withValue(text []byte) []byte {
	start := bytes.TrimSpace(text)
	if len(start) == 0 {
		return []byte("{}\n")
	}
	if start[0] == '/' {
		filled := slices.Concat(start, []byte("\n{}\n"))
		if tree, err := parseTree(filled); err == nil && tree.StartOffset > len(start) {
			return filled
		}
	}
	return text
}

func standardize(text []byte) ([]byte, error) {
	tree, err := parseTree(text)
	if err != nil {
		return nil, err
	}
	tree.Standardize()
	strict := tree.Pack()
	if err := jsontext.NewDecoder(bytes.NewBuffer(strict)).SkipValue(); err != nil {
		return nil, Locate(strict, 0, err)
	}
	return strict, nil
}

// parseTree parses a copy of text, so the tree may be changed.
func parseTree(text []byte) (hujson.Value, error) {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxContainers {
		return hujson.Value{}, &Error{Line: 1, Cause: fmt.Sprintf("more than %d objects and arrays", maxContainers)}
	}
	// The parser wants a newline after a closing comment.
	tree, err := hujson.Parse(slices.Concat(text, []byte("\n")))
	if err == nil {
		return tree, nil
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		end := len(bytes.TrimRight(text, space))
		return tree, ErrorAt(text, int64(end), "the file ends too early: a bracket, quote or comment is not closed")
	}
	located := &Error{Line: 1, Cause: errors.Unwrap(err).Error()}
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d,", &located.Line) // the line is given only as text
	return tree, located
}
