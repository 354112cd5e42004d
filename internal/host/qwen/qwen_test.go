package qwen

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/host/hosttest"
)

func TestTranscript(t *testing.T) {
	hosttest.Transcript(t, Adapter{}, `
{"uuid":"a","type":"user","provenance":"real_user","message":{"parts":[{"text":"fix it"}]}}
> person fix it
{"uuid":"b","type":"user","provenance":"real_user","subtype":"cron","message":{"parts":[{"text":"push"}]}}
> other
{"uuid":"c","type":"user","provenance":"goal_runtime","message":{"parts":[{"text":"push"}]}}
> other
{"uuid":"d","type":"user","subtype":"mid_turn_user_message","systemPayload":{"displayText":"wait"},"message":{"parts":[{"text":"They said: wait"}]}}
> person wait
{"uuid":"e","type":"assistant","cwd":"/app","message":{"parts":[{"text":"hm","thought":true},{"functionCall":{"id":"1","name":"run_shell_command","args":{"command":"ls"}}}]}}
> call 1 Bash {"command":"ls"} /app
{"uuid":"f","type":"tool_result","message":{"role":"user","parts":[{"functionResponse":{"id":"1","response":{"output":"push\nExit Code: 0"}}}]}}
> result 1 ok`)
}

func TestAllowKeepsThePersonsAskRules(t *testing.T) {
	const payload = `{"hook_event_name":"PermissionRequest","tool_name":"run_shell_command","tool_input":{"command":"git push"}}`
	for settings, spared := range map[string]bool{
		`{}`: true,
		`{"permissions": {"ask": ["Bash(npm *)"]}}`:       true,
		`{"permissions": {"ask": ["Bash(git push *)",]}}`: false,
		`{"permissions": {"ask": ["Bash"]}}`:              false,
		`{"permissions": {"ask": ["Bash(* push)"]}}`:      false,
		`{"permissions": `:                                false,
	} {
		home := t.TempDir()
		hosttest.Append(t, filepath.Join(home, ".qwen/settings.json"), settings)
		gate := hosttest.Gate{Decision: autogate.Decision{Decision: decision.Allow}}
		if reply := gate.Run(t, Adapter{}, payload, "--home", home); (reply != "") != spared || !gate.Request.Provisional {
			t.Errorf("%s: got %q", settings, reply)
		}
	}
}

func TestResultNamesTheSubagentsThatEnded(t *testing.T) {
	notice := func(id string) string {
		return `{"type":"user","subtype":"notification","message":{"parts":[{"text":"<task-notification><task-id>` + id + `</task-id>"}]}}` + "\n"
	}
	project := t.TempDir()
	path := hosttest.Append(t, filepath.Join(project, "chats/s.jsonl"), notice("early")+`{"type":"tool_result"}`+"\n"+notice("late"))
	for _, id := range []string{"helper-c1", "helper-c2"} {
		hosttest.Append(t, filepath.Join(project, "subagents/s/agent-"+id+".jsonl"), "")
	}
	var gate hosttest.Gate
	gate.Run(t, Adapter{}, fmt.Sprintf(`{"hook_event_name":"PostToolUse","session_id":"s","transcript_path":%q,"tool_name":"agent","tool_call_id":"c2"}`, path))
	if want := []string{"helper-c2", "late"}; !slices.Equal(gate.Subagents, want) {
		t.Errorf("got %q, want %q", gate.Subagents, want)
	}
}
