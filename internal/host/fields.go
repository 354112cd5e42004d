package host

import "github.com/go-json-experiment/json/jsontext"

// Field is a name with a string, a list of them, a bool, a Value or further Fields.
type Field struct {
	Name  string
	Value any
}

// Fields is a JSON object to be written.
type Fields []Field

// With returns the fields and one more.
func (f Fields) With(name string, value any) Fields { return append(f, Field{name, value}) }

// With starts an object.
func With(name string, value any) Fields { return Fields{{name, value}} }

// JSON encodes the object.
func (f Fields) JSON() []byte { return f.appendTo(nil) }

func (f Fields) appendTo(out []byte) []byte {
	out = append(out, '{')
	for i, field := range f {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(appendString(out, field.Name), ':')
		switch value := field.Value.(type) {
		case string:
			out = appendString(out, value)
		case bool:
			out = append(out, jsontext.Bool(value).String()...)
		case []string:
			out = append(out, '[')
			for j, text := range value {
				if j > 0 {
					out = append(out, ',')
				}
				out = appendString(out, text)
			}
			out = append(out, ']')
		case Value:
			out = append(out, value...)
		case Fields:
			out = value.appendTo(out)
		default:
			panic("host: field " + field.Name + " has no JSON form")
		}
	}
	return append(out, '}')
}

func appendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // invalid UTF-8 is replaced
	return out
}
