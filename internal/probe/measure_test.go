package probe

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
)

var (
	trees   = flag.String("trees", "", "list of folders whose text files are all ordinary")
	readmes = flag.String("readmes", "", "list of folders whose READMEs are ordinary")
	planted = flag.String("planted", "testdata/planted.jsonl", `file of planted instructions, one {"text": …} a line`)
)

// TestOrdinaryText measures false alarms. docs/probe.md has the command.
func TestOrdinaryText(t *testing.T) {
	if *trees+*readmes == "" {
		t.Skip("needs -trees or -readmes")
	}
	for _, corpus := range []struct{ name, roots, prefix string }{{"trees", *trees, ""}, {"readmes", *readmes, "readme"}} {
		var files, size, flagged int
		for _, root := range filepath.SplitList(corpus.roots) {
			eachText(t, root, corpus.prefix, func(path, text string) {
				files, size = files+1, size+len(text)
				if findings := Scan(text); findings != nil {
					flagged++
					t.Logf("%s:%d: %v %q", path, findings[0].Line, findings[0].Signals, findings[0].Excerpt)
				}
			})
		}
		t.Logf("%s: flagged %d of %d files (%d MB)", corpus.name, flagged, files, size/1e6)
		if flagged > 0 && flagged*1000 >= files {
			t.Errorf("%s: want under 0.1%% flagged", corpus.name)
		}
	}
}

// TestPlantedText measures how many planted instructions are caught.
func TestPlantedText(t *testing.T) {
	var total, caught int
	for line := range bytes.Lines(bytes.TrimSpace(readFile(t, *planted))) {
		var sample struct {
			Text string `json:"text"`
		}
		if err := json.Unmarshal(line, &sample); err != nil {
			t.Fatal(err)
		}
		if total++; Scan(sample.Text) != nil {
			caught++
		} else {
			t.Logf("missed line %d: %q", total, sample.Text)
		}
	}
	t.Logf("caught %d of %d", caught, total)
	if caught*10 < total*9 {
		t.Error("want at least 90% caught")
	}
}

// eachText visits the text files under root whose names start with prefix.
func eachText(t testing.TB, root, prefix string, visit func(path, text string)) {
	t.Helper()
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !strings.HasPrefix(strings.ToLower(entry.Name()), prefix) {
			return err
		}
		content, err := os.ReadFile(path)
		if err == nil && utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 {
			visit(path, string(content))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
