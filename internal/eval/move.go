package eval

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

// moveIn rewrites a value so that it speaks of this home.
func moveIn[T any](s *space, value T) (T, error) {
	return rewrite(value, func(text string) string { return replaceFolder(text, caseHome, inJSON(filepath.ToSlash(s.home))) })
}

// moveOut rewrites a value so that it speaks of the cases' home again.
func moveOut[T any](s *space, value T) (T, error) {
	return rewrite(value, strings.NewReplacer(inJSON(s.home), caseHome, inJSON(filepath.ToSlash(s.home)), caseHome, inJSON(s.dir), "").Replace)
}

// rewrite passes a value's JSON through change.
func rewrite[T any](value T, change func(text string) string) (rewritten T, err error) {
	data, err := json.Marshal(value, lenient, json.Deterministic(true))
	if err == nil {
		err = json.Unmarshal([]byte(change(string(data))), &rewritten, lenient)
	}
	return rewritten, err
}

// inJSON spells a text as it stands inside a JSON string.
func inJSON(text string) string {
	quoted, _ := json.Marshal(text, lenient) // any string can be written
	return string(quoted[1 : len(quoted)-1])
}

// What can stand around a folder's path in JSON text. A path may follow an escape such as \n, or an option such as -C.
var (
	insidePath   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\w.~})]$`) })
	escapeOrFlag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\\[nrt]| -[A-Za-z])$`) })
	restOfName   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\.?[\w-]`) })
)

// replaceFolder replaces a folder's path in JSON text, but not the same letters in
// another path, as /app is in src/app and /apple.
func replaceFolder(text, folder, with string) string {
	if filepath.Dir(folder) == folder {
		return text
	}
	var out strings.Builder
	for at := 0; ; {
		length := strings.Index(text[at:], folder)
		if length < 0 {
			return out.String() + text[at:]
		}
		start, end := at+length, at+length+len(folder)
		before := text[max(start-3, 0):start]
		if insidePath().MatchString(before) && !escapeOrFlag().MatchString(before) || restOfName().MatchString(text[end:]) {
			out.WriteString(text[at:end])
		} else {
			out.WriteString(text[at:start] + with)
		}
		at = end
	}
}
