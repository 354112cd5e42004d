package undo

import (
	"encoding/base64"
	"errors"
	"reflect"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/jsonc"
)

// member is a name in a stored record, with a pointer to its value. The members are spelled out because a new
// process pays more for the JSON library's study of these types than for a look at a small tree.
type member struct {
	name  string
	value any
}

func (c *Call) members() []member {
	return []member{
		{"version", &c.Version}, {"kind", (*string)(&c.Kind)}, {"id", &c.ID}, {"host", &c.Host}, {"session", &c.Session},
		{"callId", &c.CallID}, {"key", &c.Key}, {"project", &c.Project}, {"tool", &c.Tool}, {"text", &c.Text},
		{"start", &c.Start}, {"end", &c.End}, {"from", &c.From}, {"until", &c.Until}, {"confirmed", &c.Confirmed},
		{"beyond", &c.Beyond}, {"runsGit", &c.RunsGit}, {"maxBytes", &c.MaxBytes}, {"trees", &c.Trees}, {"targets", &c.Targets},
		{"named", &c.Named}, {"later", &c.Later}, {"changes", &c.Changes}, {"reverts", &c.Reverts},
	}
}

func (t *tree) members() []member {
	return []member{{"root", &t.Root}, {"base", &t.Base}, {"patch", &t.Patch}}
}

func (t *target) members() []member {
	return []member{{"path", &t.Path}, {"tree", &t.Tree}, {"writes", &t.Writes}}
}

// textual is a value that is stored as a string.
type textual interface {
	MarshalText() ([]byte, error)
	UnmarshalText([]byte) error
}

// MarshalText puts the id into a record.
func (id blobID) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, id[:]), nil
}

// UnmarshalText reads what MarshalText wrote.
func (id *blobID) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if copy(id[:], data); len(data) != len(id) {
		return errDamaged
	}
	return err
}

// encodeObject leaves out what is zero.
func encodeObject(out []byte, members []member) (_ []byte, err error) {
	out = append(out, '{')
	for _, m := range members {
		if err != nil || reflect.ValueOf(m.value).Elem().IsZero() {
			continue
		}
		if out[len(out)-1] != '{' {
			out = append(out, ',')
		}
		out, err = encodeValue(append(out, `"`+m.name+`":`...), m.value)
	}
	return append(out, '}'), err
}

func encodeValue(out []byte, value any) ([]byte, error) {
	switch v := value.(type) {
	case *string:
		out, _ = jsontext.AppendQuote(out, *v) // invalid UTF-8 is replaced
		return out, nil
	case *bool:
		return strconv.AppendBool(out, *v), nil
	case *int, *int64:
		return strconv.AppendInt(out, reflect.ValueOf(v).Elem().Int(), 10), nil
	case *time.Time:
		return encodeValue(out, new(v.UTC().Format(time.RFC3339Nano))) // the local zone would have to be loaded
	case *[]tree:
		return encodeList(out, *v, (*tree).members)
	case *[]target:
		return encodeList(out, *v, (*target).members)
	case **effect.Tree:
		if reflect.ValueOf(*v).Elem().IsZero() {
			return append(out, "{}"...), nil
		}
	case textual:
		text, err := v.MarshalText()
		if err != nil {
			return nil, err
		}
		return jsontext.AppendQuote(out, text)
	}
	data, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	return append(out, data...), err
}

func encodeList[T any](out []byte, list []T, members func(*T) []member) (_ []byte, err error) {
	out = append(out, '[')
	for i := 0; i < len(list) && err == nil; i++ {
		if i > 0 {
			out = append(out, ',')
		}
		out, err = encodeObject(out, members(&list[i]))
	}
	return append(out, ']'), err
}

func decodeObject(data []byte, members []member) error {
	object, err := jsonc.ParseObject(data)
	for _, m := range members {
		if object.Has(m.name) {
			err = errors.Join(err, decodeValue(object.Get(m.name), m.value))
		}
	}
	return err
}

// decodeValue leaves what is rare, or of the wrong type, to the library.
func decodeValue(data jsonc.Value, value any) (err error) {
	switch v := value.(type) {
	case *string:
		if data.Kind() == '"' {
			*v = data.Text()
			return nil
		}
	case *bool:
		*v, err = strconv.ParseBool(string(data))
		return err
	case *int:
		*v, err = strconv.Atoi(string(data))
		return err
	case *int64:
		*v, err = strconv.ParseInt(string(data), 10, 64)
		return err
	case *[]tree:
		return decodeList(data, v, (*tree).members)
	case *[]target:
		return decodeList(data, v, (*target).members)
	case **effect.Tree:
		if string(data) == "{}" {
			*v = &effect.Tree{}
			return nil
		}
	case textual:
		text, err := jsontext.AppendUnquote(nil, data)
		return errors.Join(err, v.UnmarshalText(text))
	}
	return json.Unmarshal(data, value)
}

func decodeList[T any](data jsonc.Value, list *[]T, members func(*T) []member) (err error) {
	if data.Kind() != '[' {
		return errDamaged
	}
	for item := range data.Items() {
		var element T
		err = errors.Join(err, decodeObject(item, members(&element)))
		*list = append(*list, element)
	}
	return err
}
