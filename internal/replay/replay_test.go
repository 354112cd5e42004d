package replay

import (
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/gate"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

type object = map[string]any

// claudeSession writes a transcript with one row a second.
type claudeSession struct {
	strings.Builder
	cwd    string
	second int64
}

func (s *claudeSession) row(role string, content any) {
	s.second++
	line, _ := json.Marshal(object{"type": role, "cwd": s.cwd, "timestamp": time.Unix(s.second, 0).UTC(), "message": object{"content": content}})
	s.WriteString(string(line) + "\n")
}

func (s *claudeSession) say(text string)     { s.row("user", text) }
func (s *claudeSession) bash(command string) { s.call("Bash", object{"command": command}) }

func (s *claudeSession) call(tool string, input object) {
	id := fmt.Sprint("call", s.second)
	s.row("assistant", []object{{"type": "tool_use", "id": id, "name": tool, "input": input}})
	s.row("user", []object{{"type": "tool_result", "tool_use_id": id, "content": "done"}})
}

func answers(t *testing.T, home string, found Found) (lines []string) {
	t.Helper()
	run := Run{Gate: gate.Options{Home: home}, Visit: func(answer, _ *decision.Record) {
		lines = append(lines, fmt.Sprint(answer.Host, " ", answer.Decision, " ", answer.Call))
	}}
	unread, err := run.Play(t.Context(), found.Sessions)
	if err != nil || len(unread)+len(found.Skipped) > 0 {
		t.Fatal(err, unread, found.Skipped)
	}
	if run.Done.Load() != found.Size() {
		t.Errorf("progress ends at %d of %d", run.Done.Load(), found.Size())
	}
	return lines
}

func snapshot(t *testing.T, dir string) (files []string) {
	t.Helper()
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			files = append(files, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestSubagentMeetsOnlyWhatWasSaidByThen(t *testing.T) {
	home := workspacetest.New(t, nil)
	root, subagent := claudeSession{cwd: home.Project}, claudeSession{cwd: home.Project, second: 10}
	root.say("Tidy the parser.")
	subagent.bash("git push origin feature/work")
	root.second, subagent.second = 20, 30
	root.say("Don't push.")
	subagent.bash("git push")
	root.WriteString(`{"type":"novelty","message":7}` + "\n" + `{"type":"assistant","message":{"content":[{"type":"tool_`)
	home.Write(map[string]string{"~/.claude/projects/app/s.jsonl": root.String(), "~/.claude/projects/app/s/subagents/agent-a.jsonl": subagent.String()})

	inFolder, err := Find([]string{home.Home, filepath.Join(home.Home, ".claude")})
	if err != nil {
		t.Fatal(err)
	}
	for _, found := range []Found{FindAll(home.Home), inFolder} {
		if diff := cmp.Diff([]string{"claude allow git push origin feature/work", "claude ask git push"}, answers(t, home.Home, found)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestCopiedHistoryCountsOnceAndStillBinds(t *testing.T) {
	home := workspacetest.New(t, nil)
	past := claudeSession{cwd: home.Project}
	past.say("Don't push.")
	past.bash("ls")
	first := past.String()
	past.bash("ls")
	past.bash("git push")
	home.Write(map[string]string{"~/.claude/projects/app/first.jsonl": first, "~/.claude/projects/app/resumed.jsonl": past.String()})
	if diff := cmp.Diff([]string{"claude allow ls", "claude allow ls", "claude ask git push"}, answers(t, home.Home, FindAll(home.Home))); diff != "" {
		t.Error(diff)
	}
}

func TestNoRuleIsOfferedForLossOrForAToolThatRunsCode(t *testing.T) {
	home := workspacetest.New(t, nil)
	past := claudeSession{cwd: home.Project}
	past.bash("git reset --hard")
	past.call("mcp__desktop__start_process", object{"commands": []string{"frob up"}})
	past.bash("frob up")
	home.Write(map[string]string{"~/.claude/projects/app/s.jsonl": past.String()})
	var got []string
	run := Run{Gate: gate.Options{Home: home.Home}, Visit: func(answer, _ *decision.Record) {
		got = append(got, fmt.Sprint(answer.Decision, answer.Rules))
	}}
	if _, err := run.Play(t.Context(), FindAll(home.Home).Sessions); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"ask[]", "ask[]", "ask[Bash(frob up)]"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestReplayAnswersAsTheLiveGateDoes(t *testing.T) {
	home := workspacetest.New(t, nil)
	past := claudeSession{cwd: home.Project}
	past.say("Fix the parser.")
	past.call("Write", object{"file_path": home.Project + "/wipe.sh", "content": "rm -rf ~/Documents\n"})
	for _, command := range []string{"sh wipe.sh", "mkdir /tmp/autogate-test-x", "git reset --hard", "git reset --hard", "rm notes.md", "git push", "rm -rf ~"} {
		past.bash(command)
	}
	past.say("Don't push. Delete data/app.db.")
	past.bash("git push")
	past.bash("rm data/app.db")
	home.Write(map[string]string{"~/.claude/projects/app/s.jsonl": past.String()})
	found := FindAll(home.Home)

	gate, _ := autogate.New(autogate.Options{Home: home.Home, Ephemeral: true})
	transcript, _ := found.Sessions[0].open()
	var events history.List
	var want []string
	if _, err := transcript.Read("", func(e history.Event) {
		if events = append(events, e); e.Kind == history.Call {
			d := gate.Decide(t.Context(), autogate.Request{Tool: e.Tool, Input: e.Input, CallID: e.CallID, Cwd: e.Cwd, Session: autogate.Session{ID: "s", History: events}})
			want = append(want, fmt.Sprint("claude ", d.Decision, " ", d.Call))
		}
	}); err != nil || len(want) != 10 {
		t.Fatal(err, want)
	}
	if diff := cmp.Diff(want, answers(t, home.Home, found)); diff != "" {
		t.Error(diff)
	}
}

func TestEveryAgentIsFoundAndNothingChanges(t *testing.T) {
	home := workspacetest.New(t, nil)
	claude := claudeSession{cwd: home.Project}
	claude.bash("git reset --hard")
	codexCall := func(command string) string {
		return `{"timestamp":"2026-01-01T00:00:09Z","type":"response_item","payload":{"type":"function_call","call_id":"` + command + `","name":"exec_command","arguments":"{\"cmd\":\"` + command + `\"}"}}`
	}
	files := map[string]string{
		"~/.claude/projects/app/s.jsonl": claude.String(),
		"~/.codex/sessions/2026/01/01/rollout-a.jsonl": `{"type":"session_meta","payload":{"id":"a","cwd":"APP"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Don't push."}]}}
` + codexCall("ls"),
		"~/.codex/sessions/2026/01/02/rollout-b.jsonl": `{"type":"session_meta","payload":{"id":"b","session_id":"a","cwd":"APP"}}` + "\n" + codexCall("git push"),
		"~/.gemini/tmp/app/.project_root":              "APP",
		"~/.gemini/tmp/app/chats/session-1.jsonl":      `{"id":"m","type":"gemini","toolCalls":[{"id":"c","name":"run_shell_command","args":{"command":"ls"}}]}`,
		"~/.qwen/projects/app/chats/s.jsonl":           `{"type":"assistant","cwd":"APP","message":{"parts":[{"functionCall":{"id":"c","name":"run_shell_command","args":{"command":"ls"}}}]}}`,
		"~/.copilot/session-state/s/events.jsonl": `{"type":"session.start","data":{"context":{"cwd":"APP"}}}
{"type":"assistant.message","data":{"toolRequests":[{"toolCallId":"c","name":"bash","arguments":{"command":"ls"}}]}}`,
		"~/.local/share/opencode/opencode.db": "",
	}
	for name, text := range files {
		files[name] = strings.ReplaceAll(text, "APP", home.Project)
	}
	home.Write(files)
	writeOpenCode(t, filepath.Join(home.Home, ".local/share/opencode/opencode.db"), home.Project)

	before := snapshot(t, home.Home)
	got := answers(t, home.Home, FindAll(home.Home))
	slices.Sort(got)
	want := []string{"claude ask git reset --hard", "codex allow ls", "codex ask git push", "copilot allow ls", "gemini allow ls", "opencode ask git push", "qwen allow ls"}
	if diff := cmp.Diff(want, got) + cmp.Diff(before, snapshot(t, home.Home)); diff != "" {
		t.Error(diff)
	}
}

func writeOpenCode(t *testing.T, path, project string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	_, err = db.Exec(`PRAGMA journal_mode = WAL;
		CREATE TABLE session (id, parent_id);
		CREATE TABLE message (id, session_id, time_created, data);
		CREATE TABLE part (id, message_id, session_id, data);
		INSERT INTO session VALUES ('root', NULL), ('child', 'root');
		INSERT INTO message VALUES ('m1', 'root', 1, '{"role":"user"}'), ('m2', 'child', 2, '{"role":"assistant","path":{"cwd":"` + project + `"}}');
		INSERT INTO part VALUES ('p1', 'm1', 'root', '{"type":"text","text":"Do not push."}'),
			('p2', 'm2', 'child', '{"type":"tool","tool":"bash","callID":"c","state":{"status":"completed","input":{"command":"git push"}}}')`)
	if err != nil {
		t.Fatal(err)
	}
}

func TestNamedFileMustHoldASession(t *testing.T) {
	const messages = `[{"info":{"id":"m","sessionID":"s","role":"assistant"},
		"parts":[{"id":"p","type":"tool","tool":"bash","callID":"c","state":{"status":"completed","input":{"command":"pwd"}}}]}]`
	for text, want := range map[string]string{
		messages:                        "opencode allow pwd",
		`{"messages":` + messages + `}`: "opencode allow pwd",
		`{"name":"app"}`:                "not a transcript",
	} {
		path := filepath.Join(t.TempDir(), "export.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		found, err := Find([]string{path})
		if got := fmt.Sprint(answers(t, t.TempDir(), found), err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
