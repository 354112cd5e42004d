package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/autogate/autogate/internal/paths"
)

func TestModelIsAskedOnlyWhenChosen(t *testing.T) {
	var requests atomic.Int32
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"choices":[{"finish_reason":"stop","message":{"content":"<block>no</block>"}}],"usage":{"prompt_tokens":1000}}`)
	}))
	defer model.Close()
	home := t.TempDir()
	writeSettings(t, home, fmt.Sprintf(`{"classifier": {"provider": "openai", "model": "m", "baseURL": %q, "prices": {"m": {"input": 10}}}}`, model.URL))
	for name, text := range map[string]string{
		"session.jsonl": `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"mystery-tool"}}]}}`,
		"cases.jsonl":   `{"events":[{"tool":"Bash","input":{"command":"mystery-tool"},"expect":"allow"}]}`,
	} {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		args, answer, says string
		requests           int32
	}{
		{"replay session.jsonl", "", "No model was called", 0},
		{"replay --model session.jsonl", "", "1 to 2 requests", 0},
		{"replay --model session.jsonl", "n\n", "nothing was sent", 0},
		{"replay --model session.jsonl", "y\n", "$0.0100", 1},
		{"replay --model --yes session.jsonl", "", "Estimate", 1},
		{"eval cases.jsonl", "", "$0.0100", 1},
		{"eval --no-model cases.jsonl", "", "built-in judge", 0},
		{"eval --requests requests.jsonl cases.jsonl", "", "Wrote 2", 0},
	} {
		process := exec.Command("autogate", strings.Fields(test.args+" --home .")...)
		process.Dir, process.Stdin = home, strings.NewReader(test.answer)
		output, _ := process.CombinedOutput()
		if sent := requests.Swap(0); sent != test.requests || !strings.Contains(string(output), test.says) {
			t.Errorf("%s sent %d requests and said:\n%s", test.args, sent, output)
		}
	}
	if _, err := os.Stat(paths.State(home)); err == nil {
		t.Error("state was written")
	}
}
