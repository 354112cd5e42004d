package workspace

import (
	"errors"
	"strings"

	"github.com/autogate/autogate/internal/jsonc"
)

// Decode returns a file's content as UTF-8. What is still no text then is an error, since no line of it would be understood.
func Decode(content string) (string, error) {
	text, err := jsonc.Decode([]byte(content))
	if err == nil && strings.ContainsRune(string(text), 0) {
		err = errors.New("it is not text")
	}
	return string(text), err
}

// ParseEnv reads a file of NAME=value or NAME: value lines.
func ParseEnv(content string) (map[string]string, error) {
	text, err := Decode(content)
	values := map[string]string{}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		if at := strings.IndexAny(line, "=:"); at > 0 && line[0] != '#' {
			words := strings.Fields(line[:at]) // the first may be "export"
			value, _, _ := strings.Cut(line[at+1:], " #")
			values[words[len(words)-1]] = strings.Trim(value, "\"'` \t")
		}
	}
	return values, err
}
