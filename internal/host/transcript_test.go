package host_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/hosttest"
)

func transcriptAt(path string) *host.Transcript {
	return &host.Transcript{Files: []host.File{{Path: path}}, Format: func(line []byte, r *host.Reader) {
		r.Say(history.Person, host.Row(line).Text("say"))
	}}
}

func TestEachLineIsReadOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.jsonl")
	huge := `{"bulk":"` + strings.Repeat("x", 1<<20) + `"}` + "\n"
	var cursor history.Cursor
	for _, step := range []struct {
		name, text string
		replace    bool
		want       []string
	}{
		{name: "half a line", text: `{"say":"a"}` + "\n" + `{"say":`, want: []string{"person a"}},
		{name: "its other half", text: `"b"}` + "\r\n" + huge, want: []string{"person b"}},
		{name: "nothing new"},
		{name: "no newline yet", text: `{"say":"c"}`, want: []string{"person c"}},
		{name: "its newline", text: "\n"},
		{name: "cut short", text: `{"say":"d"}` + "\n", replace: true, want: []string{"person d"}},
		{name: "replaced", text: `{"say":"e"}` + "\n" + `{"say":"f"}` + "\n", replace: true, want: []string{"person e", "person f"}},
	} {
		if step.replace {
			if err := os.Remove(path); err != nil {
				t.Fatal(err)
			}
		}
		if got := hosttest.Read(t, transcriptAt(hosttest.Append(t, path, step.text)), &cursor); !slices.Equal(got, step.want) {
			t.Errorf("%s: got %q, want %q", step.name, got, step.want)
		}
	}
}

func TestUnreadableTranscript(t *testing.T) {
	dir, ignore := t.TempDir(), func(history.Event) {}
	if _, err := transcriptAt(filepath.Join(dir, "none")).Read("", ignore); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: got %v", err)
	}
	if _, err := transcriptAt(dir).Read("", ignore); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a folder: got %v", err)
	}
}

func TestOutputIsCutShort(t *testing.T) {
	got := host.Output(host.Value(`[{"text":"` + strings.Repeat(`\u00e9`, 1<<20) + `"},{"text":"more"}]`))
	if len(got) > 8<<10 || !strings.HasPrefix(got, "éé") {
		t.Errorf("got %d bytes, starting %.10q", len(got), got)
	}
}
