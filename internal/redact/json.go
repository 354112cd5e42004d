package redact

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON hides the secrets in every string of a JSON value, and the strings that
// stand under a secret's name. The result is compact, valid JSON: input that
// is not comes back as one redacted string.
func JSON(input []byte) []byte { return Find(nil, input).JSON(input) }

// editJSON passes each string of a JSON value through edit, which is told whether its name marks it as secret.
func editJSON(input []byte, edit func(text string, secret bool) string) []byte {
	if len(input) == 0 {
		return input
	}
	var out bytes.Buffer
	decoder := jsontext.NewDecoder(bytes.NewBuffer(input), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	encoder := jsontext.NewEncoder(&out, jsontext.AllowDuplicateNames(true))
	if err := copyEdited(encoder, decoder, edit); err != nil {
		quoted, _ := jsontext.AppendQuote(nil, edit(string(input), false)) // invalid UTF-8 is replaced, as wanted
		return quoted
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

func copyEdited(encoder *jsontext.Encoder, decoder *jsontext.Decoder, edit func(string, bool) string) error {
	underSecretName, lastValue := false, ""
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		namesSecret := false
		if kind := token.Kind(); kind == '"' || kind == '0' && underSecretName {
			text := token.String()
			if container, length := decoder.StackIndex(decoder.StackDepth()); container == '{' && length%2 == 1 {
				namesSecret = SecretName(text) || valueOf(lastValue, text)
			} else {
				lastValue = text
			}
			if edited := edit(text, underSecretName && secretField(text)); edited != text {
				token = jsontext.String(edited)
			} else if kind == '"' {
				token = jsontext.String(text) // without the escapes that it came with
			}
		}
		underSecretName = namesSecret
		if err := encoder.WriteToken(token); err != nil {
			return err
		}
		if decoder.StackDepth() == 0 {
			if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
				return errors.New("data after the value")
			}
			return nil
		}
	}
}

// secretField is secretLiteral for a whole field, which no shell splits, though one may expand it.
func secretField(text string) bool {
	return secretLiteral(text) && (text[0] != '$' || text[1] != '{' && random(text)) && !strings.Contains(text, "$(") && !strings.Contains(text, "`")
}
