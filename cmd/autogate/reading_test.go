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
	"sync"
	"sync/atomic"
	"testing"
)

func TestAHookHasThePromptReadInTheBackground(t *testing.T) {
	for _, route := range []string{"direct", "team server"} {
		t.Run(route, func(t *testing.T) {
			var readings atomic.Int32
			held := make(chan struct{})
			release := sync.OnceFunc(func() { close(held) })
			model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				reply := "<block>yes</block><reason>scripted refusal</reason>"
				if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "note the limits") {
					readings.Add(1)
					<-held
					reply = `{"limits": [{"words": "billing is their turf", "edits": ["billing"]}]}`
				}
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprintf(w, `{"id":"1","choices":[{"finish_reason":"stop","message":{"role":"assistant","content":%q}}]}`, reply)
			}))
			t.Cleanup(model.Close)
			t.Cleanup(release)
			settings := fmt.Sprintf(`{"classifier": {"provider": "openai", "model": "m", "baseURL": %q}}`, model.URL)
			if route != "direct" {
				settings = fmt.Sprintf(`{"classifier": {"provider": "autogate", "baseURL": %q, "apiKeyEnv": "TEAM_TOKEN"}}`, startReplica(t, settings).url)
			}
			home, err := os.MkdirTemp("", "reading") // a forwarder may still write there when the test ends
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = os.RemoveAll(home) })
			writeSettings(t, home, settings)
			project := t.TempDir()
			want := func(members string, texts ...string) {
				t.Helper()
				process := exec.Command("autogate", "hook", "claude", "--home", home, "--deadline", "190s")
				process.Env = append(os.Environ(), "TEAM_TOKEN="+testToken)
				process.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"s","cwd":%q,"transcript_path":%q,%s}`, project, filepath.Join(home, "none.jsonl"), members))
				output, err := process.Output()
				for _, text := range texts {
					if err != nil || !strings.Contains(string(output), text) {
						t.Errorf("%s: got %s (%v), want %s", members, output, err, text)
					}
				}
			}
			bash := func(command string) string {
				return fmt.Sprintf(`"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%q}`, command)
			}

			want(`"hook_event_name":"UserPromptSubmit","prompt":"Don't push. billing is their turf"`, `{"systemMessage":"autogate: Limit heard: “Don't push”`)
			want(bash("ls"), `"allow"`)
			release()
			want(bash("touch notes.md"), `"allow"`, "Limit heard: “billing is their turf”")
			want(bash("touch billing.py"), "scripted refusal")
			if readings.Load() != 1 {
				t.Errorf("the prompt was read %d times", readings.Load())
			}
		})
	}
}
