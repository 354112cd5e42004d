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
func JSON(input []byte) []byte {
	if len(input) == 0 {
		return input
	}
	var out bytes.Buffer
	decoder := jsontext.NewDecoder(bytes.NewBuffer(input), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	encoder := jsontext.NewEncoder(&out, jsontext.AllowDuplicateNames(true))
	if err := copyRedacted(encoder, decoder); err != nil {
		quoted, _ := jsontext.AppendQuote(nil, Text(string(input))) // invalid UTF-8 is replaced, as wanted
		return quoted
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

func copyRedacted(encoder *jsontext.Encoder, decoder *jsontext.Decoder) error {
	underSecretName := false
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		namesSecret := false
		if token.Kind() == '"' {
			text := token.String()
			container, length := decoder.StackIndex(decoder.StackDepth())
			namesSecret = container == '{' && length%2 == 1 && SecretName(text)
			if underSecretName && secretField(text) {
				text = Marker
			}
			token = jsontext.String(Text(text))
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
	return secretLiteral(text) && text[0] != '$' && !strings.Contains(text, "$(") && !strings.Contains(text, "`")
}
