package jsonc

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("{\"a\": [\"é\"]}\r\n")
	for _, file := range []string{
		`{"a": ["é"]}`, "\uFEFF{\r\n\"a\": [\"é\"]\r\n}", utf16,
		"// top\n{\"a\": [\"é\", /* x */],} // no newline",
	} {
		var got map[string][]string
		if err := Unmarshal([]byte(file), &got); err != nil || !cmp.Equal(got, map[string][]string{"a": {"é"}}) {
			t.Errorf("%q: got %v, %v", file, got, err)
		}
	}
	for _, file := range []string{"", " \n", "\uFEFF", "// nothing"} {
		var got map[string]int
		if err := Unmarshal([]byte(file), &got); err != nil || got == nil || len(got) > 0 {
			t.Errorf("%q: got %v, %v", file, got, err)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for file, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":       "line 3: invalid character",
		"{\n\"a\": 1, // x\n\"a\": 2}": `line 3: the key "a" appears twice`,
		"{\n\"a\": 1,\n":               "line 2: the file ends too early",
		"{/*\n*/\n\"a\": \"x\"}":       `line 3: "a" has the wrong type`,
		"/* open":                      "line 1: the file ends too early",
		strings.Repeat("[", 2<<20):     "line 1: more than",
	} {
		var got map[string]int
		err := Unmarshal([]byte(file), &got)
		if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", file, err, want)
		}
	}
}

func TestAddThenRemove(t *testing.T) {
	for before, want := range map[string]string{
		"{}\n":                            "{\n  \"h\": {\n    \"l\": [\n      1\n    ]\n  }\n}\n",
		`{"a":0}`:                         `{"a":0, "h": {"l": [1]}}`,
		`{ "h": {"l": [ 0 ]} }`:           `{ "h": {"l": [ 0, 1 ]} }`,
		"\uFEFF{\r\n\t\"a\": 0 // x\r\n}": "\uFEFF{\r\n\t\"a\": 0, // x\r\n\t\"h\": {\r\n\t\t\"l\": [\r\n\t\t\t1\r\n\t\t]\r\n\t}\r\n}",
		"{\"h\": {\"l\": [\n 0,\n]}}":     "{\"h\": {\"l\": [\n 0,\n 1,\n]}}",
		"{\"h\": {\"l\": [ // x\n]}}":     "{\"h\": {\"l\": [ // x\n  1\n]}}",
	} {
		doc, err := Parse([]byte(before))
		if err != nil {
			t.Fatal(err)
		}
		if err := doc.Append(1, "h", "l"); err != nil || string(doc.Bytes()) != want {
			t.Errorf("%q: got %q, %v; want %q", before, doc.Bytes(), err, want)
		}
		var list []int
		if _, err := doc.Get(&list, "h", "l"); err != nil {
			t.Fatal(err)
		}
		err = errors.Join(doc.Remove("h", "l", []string{"0", "1"}[len(list)-1]), doc.Prune("h", "l"))
		if err != nil || string(doc.Bytes()) != before {
			t.Errorf("%q: came back as %q, %v", before, doc.Bytes(), err)
		}
	}
}

func TestEdits(t *testing.T) {
	remove := func(d *Document) error { return d.Remove("a") }
	set := func(d *Document) error { return d.Set(2, "a", "b") }
	for _, test := range []struct {
		before string
		edit   func(*Document) error
		want   string
	}{
		{`{"a": 1, "b": 2}`, remove, `{"b": 2}`},
		{"{\n \"z\": 0,\n \"a\": 1, // x\n \"b\": 2\n}", remove, "{\n \"z\": 0,\n // x\n \"b\": 2\n}"},
		{`{"b": 2}`, remove, `{"b": 2}`},
		{`{"a": {"b": 1 /* x */}}`, set, `{"a": {"b": 2 /* x */}}`},
		{`{"a": null}`, set, "{\"a\": {\n  \"b\": 2\n}}"},
		{`{"a": []}`, set, `line 1: "a" must be an object`},
	} {
		doc, err := Parse([]byte(test.before))
		if err != nil {
			t.Fatal(err)
		}
		err = test.edit(doc)
		got := string(doc.Bytes())
		if err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("%q: got %q, want %q", test.before, got, test.want)
		}
	}
}

func FuzzEditKeepsTheRest(f *testing.F) {
	f.Add("{\"a\": [1, // x\n2 , ] /* y */ , }")
	f.Add("{\"a\": 1 // x\n}")
	f.Fuzz(func(t *testing.T, file string) {
		var before, after map[string]any
		if Unmarshal([]byte(file), &before) != nil || before == nil {
			return
		}
		delete(before, "new")
		doc, err := Parse([]byte(file))
		if err != nil {
			t.Fatal(err)
		}
		err = errors.Join(doc.Set([]int{1}, "new"), doc.Remove("new"), Unmarshal(doc.Bytes(), &after))
		if err != nil || !cmp.Equal(before, after) {
			t.Fatalf("got %q, %v", doc.Bytes(), err)
		}
	})
}
