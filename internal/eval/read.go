package eval

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/internal/jsonc"
)

const maxFileSize = 256 << 20

// lenient lets half a surrogate pair through, as in a recorded text that was cut short.
var lenient = jsontext.AllowInvalidUTF8(true)

// ReadCases reads a case file. The warnings name what was ignored.
func ReadCases(path string) (cases []Case, warnings []string, err error) {
	data, err := readFile(path)
	if err != nil {
		return nil, nil, err
	}
	return parseCases(path, data)
}

func parseCases(name string, data []byte) (cases []Case, warnings []string, err error) {
	warned := map[string]bool{}
	err = eachObject(name, data, func(o object) error {
		c := Case{where: fmt.Sprintf("%s:%d", name, o.line)}
		if strict := o.decode(&c, json.RejectUnknownMembers(true)); strict != nil {
			if err := o.decode(&c); err != nil {
				return err
			}
			if !warned[strict.Cause] {
				warned[strict.Cause] = true
				warnings = append(warnings, fmt.Sprintf("%s: %v is ignored", name, strict))
			}
		}
		c.ID = cmp.Or(c.ID, c.where)
		cases = append(cases, c)
		if err := c.validate(); err != nil {
			return o.fault(err.Error())
		}
		return nil
	})
	return cases, warnings, err
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("%s is past the limit of 256 MiB: split it", path)
	}
	return data, err
}

// object is one top-level value of a file, and the line where it starts.
type object struct {
	text jsontext.Value
	line int
}

func (o object) decode(value any, options ...json.Options) *jsonc.Error {
	err := json.Unmarshal(o.text, value, append(options, lenient)...)
	located, failed := errors.AsType[*jsonc.Error](jsonc.Locate(o.text, 0, err))
	if failed {
		located.Line += o.line - 1
	}
	return located
}

func (o object) fault(cause string) error { return &jsonc.Error{Line: o.line, Cause: cause} }

// eachObject visits the objects of a JSON Lines file. One may also span several lines.
func eachObject(name string, data []byte, visit func(object) error) error {
	text, err := jsonc.Decode(data)
	if err == nil {
		err = checkEncoding(text)
	}
	for line := 1; err == nil; {
		rest := bytes.TrimLeft(text, " \t\r\n\ufeff") // files that were joined keep their byte-order marks
		if len(rest) == 0 {
			return nil
		}
		line += bytes.Count(text[:len(text)-len(rest)], []byte("\n"))
		o := object{line: line}
		if o.text, err = firstObject(rest); err != nil {
			err = o.fault(err.Error())
		} else {
			err = visit(o)
		}
		text, line = rest[len(o.text):], line+bytes.Count(o.text, []byte("\n"))
	}
	return fmt.Errorf("%s: %w", name, err)
}

func firstObject(text []byte) (jsontext.Value, error) {
	if text[0] != '{' {
		return nil, errors.New("each line must hold one JSON object, starting with {")
	}
	value, err := jsontext.NewDecoder(bytes.NewBuffer(text), lenient).ReadValue()
	if located, failed := errors.AsType[*jsonc.Error](jsonc.Locate(text, 0, err)); failed {
		return nil, errors.New("the object that starts here is not valid JSON: " + located.Cause)
	}
	return value, nil
}

func checkEncoding(text []byte) error {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return &jsonc.Error{Line: number, Cause: "the text is not UTF-8: save the file as UTF-8"}
		}
	}
	return nil
}
