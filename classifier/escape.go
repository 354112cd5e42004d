package classifier

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/internal/redact"
)

// escape writes "<", line breaks and invisible characters as JSON escapes, so
// that text can neither start a line nor hold a tag.
func escape(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		if r != '<' && unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// quote returns text as a redacted, escaped JSON string.
func quote(text string) string { return quoteAsIs(redact.Text(text)) }

func quoteAsIs(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return escape(string(quoted))
}

// quoteJSON returns a JSON value redacted, escaped and on one line. What is not JSON becomes a string.
func quoteJSON(value []byte) string { return escape(string(redactJSON(value))) }

func redactJSON(value []byte) []byte {
	if len(bytes.TrimSpace(value)) == 0 {
		return []byte("null")
	}
	return redact.JSON(value)
}

// quoteValue is quoteJSON for one of our own plain structs.
func quoteValue(value any) string {
	data, _ := json.Marshal(value, jsontext.AllowInvalidUTF8(true)) // strings, lists and booleans cannot fail
	return quoteJSON(data)
}

// quoteEdited is quoteJSON, but passes each string value through edit, with
// the name of the member that holds it. Redaction comes first, since half a
// secret would not be recognised.
func quoteEdited(value []byte, edit func(name, text string) string) string {
	var out bytes.Buffer
	// Redaction can make two names equal.
	decoder := jsontext.NewDecoder(bytes.NewBuffer(redactJSON(value)), jsontext.AllowDuplicateNames(true))
	encoder := jsontext.NewEncoder(&out, jsontext.AllowDuplicateNames(true))
	name := ""
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return escape(strings.TrimSpace(out.String()))
		}
		if token.Kind() == '"' {
			if within, count := decoder.StackIndex(decoder.StackDepth()); within == '{' && count%2 == 1 {
				name = token.String()
			} else {
				token = jsontext.String(edit(name, token.String()))
			}
		}
		_ = encoder.WriteToken(token) // the tokens of a valid value, written to memory
	}
}

// abridge keeps the start and the end of a text that is longer than limit bytes.
func abridge(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := text[:limit*2/3], text[len(text)-limit/3:]
	return strings.ToValidUTF8(head, "") + " […] " + strings.ToValidUTF8(tail, "")
}
