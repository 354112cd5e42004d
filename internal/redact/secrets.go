package redact

import (
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// A value is looked for elsewhere from shortestValue bytes on, and a part of one from shortestPart.
	shortestValue = 4
	shortestPart  = 6
	// mostAlike bounds the values that start alike, which keeps the search linear.
	mostAlike = 64
)

// Secrets is the values that some texts give away as secret, so that they can be
// hidden where nothing marks them, as in a reason that quotes one. Nil holds none.
type Secrets struct {
	// byStart holds the values under their first bytes, in lower case.
	byStart map[[shortestValue]byte][]string
}

// Find collects the secrets in texts and JSON values. It returns nil if there are none.
//
// A value of plain words that the texts also use unmarked, as in "PASSWORD=postgres psql -U postgres",
// is left out. Otherwise a call could hide a program or place from its judge by calling it a password.
func Find(texts []string, values ...[]byte) *Secrets {
	var secrets *Secrets
	add := func(secret string) {
		if secrets == nil {
			secrets = &Secrets{byStart: map[[shortestValue]byte][]string{}}
		}
		secrets.add(secret)
	}
	var rest []string
	read := func(text string, secret bool) string {
		if secret {
			add(text)
		} else {
			rest = append(rest, marked(text, add))
		}
		return ""
	}
	for _, text := range texts {
		read(text, false)
	}
	for _, value := range values {
		editJSON(value, read)
	}
	if secrets != nil {
		secrets.dropNames(rest)
	}
	return secrets
}

// add takes in a value as a shell or a URL may spell it, and those of its parts that are telling alone.
func (s *Secrets) add(secret string) {
	s.addSpelling(secret)
	s.addSpelling(strings.ReplaceAll(secret, `\`, ""))
	s.addSpelling(url.QueryEscape(secret))
	for part := range strings.FieldsFuncSeq(secret, func(r rune) bool { return r < 0x80 && !isAlnum(byte(r)) }) {
		if len(part) >= shortestPart && !plainWords(part) {
			s.addSpelling(part)
		}
	}
}

func (s *Secrets) addSpelling(value string) {
	if len(value) < shortestValue {
		return
	}
	start := startOf(value)
	if alike := s.byStart[start]; len(alike) < mostAlike && !slices.Contains(alike, value) {
		s.byStart[start] = append(alike, value)
	}
}

func (s *Secrets) dropNames(texts []string) {
	for _, text := range texts {
		for at := range len(text) {
			if value, length := s.valueAt(text, at); length > 0 && plainWords(value) {
				start := startOf(value)
				s.byStart[start] = slices.DeleteFunc(s.byStart[start], func(other string) bool { return other == value })
			}
		}
	}
}

func lower(c byte) byte {
	if isUpper(c) {
		return c - 'A' + 'a'
	}
	return c
}

func startOf(text string) (start [shortestValue]byte) {
	for i := range start {
		start[i] = lower(text[i])
	}
	return start
}

// valueAt returns the longest value at a position, in any case, and how much of it is there: all, unless the text was cut.
func (s *Secrets) valueAt(text string, at int) (value string, length int) {
	rest := text[at:]
	if len(rest) < shortestValue {
		return "", 0
	}
	for _, candidate := range s.byStart[startOf(rest)] {
		n := 0
		for n < len(candidate) && n < len(rest) && lower(candidate[n]) == lower(rest[n]) {
			n++
		}
		if n <= length || n < len(candidate) && (n < shortestPart || !strings.HasPrefix(rest[n:], "…")) {
			continue
		}
		inWord := at > 0 && isAlnum(text[at-1]) || n < len(rest) && isAlnum(rest[n])
		if !inWord || n >= shortestPart && !plainWords(candidate) {
			value, length = candidate, n
		}
	}
	return value, length
}

// Text hides these secrets in a text, and any that the text itself marks.
func (s *Secrets) Text(text string) string {
	text = marked(text, func(string) {})
	if s == nil {
		return text
	}
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		if strings.HasPrefix(text[at:], Marker) {
			at += len(Marker) - 1
		} else if _, length := s.valueAt(text, at); length > 0 {
			out.WriteString(text[copied:at])
			out.WriteString(Marker)
			copied = at + length
			at = copied - 1
		}
	}
	return out.String() + text[copied:]
}

// JSON is Text for every string of a JSON value; see the function JSON.
func (s *Secrets) JSON(input []byte) []byte {
	return editJSON(input, func(text string, secret bool) string {
		if secret {
			return Marker
		}
		return s.Text(text)
	})
}

// In returns a copy of a value with the secrets hidden in each string and JSON value that it holds,
// so that a new field cannot leak. Named string types are fixed words, and stay.
func In[T any](s *Secrets, value T) T {
	if s != nil {
		s.hideIn(reflect.ValueOf(&value).Elem())
	}
	return value
}

func (s *Secrets) hideIn(v reflect.Value) {
	switch {
	case !v.CanSet() || v.IsZero():
	case v.Type() == reflect.TypeFor[string]():
		v.SetString(s.Text(v.String()))
	case v.Type() == reflect.TypeFor[jsontext.Value]():
		v.SetBytes(s.JSON(v.Bytes()))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			s.hideIn(v.Field(i))
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			s.hideIn(v.Index(i))
		}
	case v.Kind() == reflect.Pointer:
		target := reflect.New(v.Type().Elem())
		target.Elem().Set(v.Elem())
		v.Set(target)
		s.hideIn(target.Elem())
	}
}
