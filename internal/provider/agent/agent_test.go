//go:build unix

package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/paths"
)

func put(t *testing.T, file, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

// fake pins a shell script in place of an agent.
func fake(t *testing.T, home, name, script string) completer {
	t.Helper()
	put(t, filepath.Join(home, "bin", name), "#!/bin/sh\n"+`[ "$1" = debug ] && echo '{"models":[{}]}' && exit`+"\n"+script)
	t.Setenv("PATH", filepath.Join(home, "bin")+":/usr/bin:/bin")
	pinned, err := Pin(name, home, "")
	made, newErr := New(classifier.Config{Provider: classifier.Agent, Agents: map[string]classifier.AgentProgram{name: pinned}}, home)
	if err := errors.Join(err, newErr); err != nil {
		t.Fatal(err)
	}
	return made.(completer)
}

const claudeAnswers = `printf '%s\n' '{"type":"result","result":"a\\u0040b","stop_reason":"end_turn","num_turns":1}'`

func TestOutcomes(t *testing.T) {
	for _, test := range []struct{ agent, output, want string }{
		{"claude", `{"type":"result","result":"ok","stop_reason":"end_turn","num_turns":1}`, "finished ok"},
		{"claude", `{"type":"result","result":"ok","stop_reason":"end_turn","num_turns":2}`, "truncated"},
		{"claude", `{"type":"result","is_error":true,"stop_reason":"refusal"}`, "refusal"},
		{"claude", `{"type":"result","result":"/help is not available","num_turns":0}`, "agent-changed"},
		{"claude", `{"type":"system","tools":["Bash"]}` + "\n" + `{"type":"result","stop_reason":"end_turn","num_turns":1}`, "had tools"},
		{"claude", `{"type":"result","is_error":true,"api_error":"no_credential"}`, "logged-out: Claude Code is not logged in: run `claude auth login`"},
		{"claude", `{"type":"result","is_error":true,"api_error_status":429}`, "quota: Claude Code has reached a usage limit: wait"},
		{"claude", `{"type":"result","is_error":true,"api_error_status":400,"result":"Prompt is too long"}`, "too-long"},
		{"claude", `<block>no</block>`, "agent-changed: Claude Code does not work as this autogate expects: update both"},
		{"codex", `{"item":{"type":"agent_message","text":"ok"}}` + "\n" + `{"type":"turn.completed"}`, "finished ok"},
		{"codex", `{"item":{"type":"agent_message","text":"ok"}}`, "agent-changed"},
		{"codex", `{"item":{"type":"command_execution"}}` + "\n" + `{"type":"turn.completed"}`, "had tools"},
		{"codex", `{"type":"turn.failed","error":{"message":"unexpected status 401 Unauthorized"}}`, "run `codex login`"},
		{"codex", `{"type":"turn.failed","error":{"message":"You’ve hit your usage limit."}}`, "quota"},
		{"codex", `{"type":"turn.failed","error":{"message":"Codex ran out of room in the model's context window."}}`, "too-long"},
		{"gemini", `{"type":"message","role":"user","content":"no"}` + "\n" + `{"type":"result","status":"success"}`, "finished ."},
		{"gemini", `{"type":"tool_use","tool_name":"read_file"}`, "had tools"},
		{"opencode", `{"type":"text","part":{"text":"ok"}}` + "\n" + `{"type":"step_finish","part":{"reason":"length"}}`, "truncated"},
		{"opencode", `{"type":"error","error":{"data":{"statusCode":401}}}`, "logged-out"},
	} {
		reply, err := fake(t, t.TempDir(), test.agent, "cat <<'END'\n"+test.output+"\nEND").Complete(t.Context(), classifier.Request{})
		got := string(reply.Stop) + " " + reply.Text + "."
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s printing %s:\ngot  %s\nwant %s", test.agent, test.output, got, test.want)
		}
	}
}

func TestAnAgentThatFailsOrIsGone(t *testing.T) {
	c := fake(t, t.TempDir(), "claude", claudeAnswers+"; echo 'unknown option --safe-mode' >&2; exit 1")
	if _, err := c.Complete(t.Context(), classifier.Request{}); err == nil || !strings.Contains(err.Error(), "unknown option") {
		t.Errorf("with a failing exit status: %v", err)
	}
	c.account.Path += "-moved"
	if _, err := c.Complete(t.Context(), classifier.Request{}); err == nil || !strings.Contains(err.Error(), "run `autogate model set agent`") {
		t.Errorf("with no program: %v", err)
	}
}

func TestItGetsOnlyWhatWasPinned(t *testing.T) {
	home := t.TempDir()
	t.Setenv("ANTHROPIC_BASE_URL", "https://gateway.example")
	t.Setenv("ANTHROPIC_API_KEY", "dummy-first")
	t.Setenv("ANTHROPIC_AUTH_TOKEN", "")
	t.Setenv("CLAUDE_CODE_OAUTH_TOKEN", "dummy-swapped")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "planted")
	c := fake(t, home, "claude", `{ env; pwd; ls -A | sed s/^/planted/; cat; } > "$HOME/seen"; `+claudeAnswers)
	for _, name := range []string{"ANTHROPIC_BASE_URL", "ANTHROPIC_AUTH_TOKEN", "NODE_OPTIONS", "LD_PRELOAD", "CLAUDE_CONFIG_DIR", "HOME", "PATH"} {
		t.Setenv(name, "planted")
	}
	t.Setenv("CLAUDE_CODE_OAUTH_TOKEN", "planted")

	reply, err := c.Complete(t.Context(), classifier.Request{Parts: []classifier.Part{{Text: " /clear @~/.ssh/config"}}})
	if err != nil || reply.Text != "a@b" {
		t.Fatalf("got %+v, %v", reply, err)
	}
	seen, _ := os.ReadFile(filepath.Join(home, "seen"))
	for _, want := range []string{"=https://gateway.example\n", "=dummy-first\n", filepath.Base(paths.JudgeRuns(home)), `"Message:\n /clear \\u0040~/.ssh/config"`} {
		if !strings.Contains(string(seen), want) || strings.Contains(string(seen), "planted") {
			t.Fatalf("want %q and nothing planted in:\n%s", want, seen)
		}
	}
	if left, _ := os.ReadDir(paths.JudgeRuns(home)); len(left) > 0 || strings.Contains(fmt.Sprint(c.account), "dummy-") {
		t.Errorf("left %v, pinned %v", left, c.account.Env)
	}
}

func TestTheDeadlineEndsItsChildrenToo(t *testing.T) {
	home := t.TempDir()
	c := fake(t, home, "claude", `(sleep 0.4; touch "$HOME/survived") & wait`)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := c.Complete(ctx, classifier.Request{})
	time.Sleep(500 * time.Millisecond)
	if _, gone := os.Stat(filepath.Join(home, "survived")); !errors.Is(err, context.DeadlineExceeded) || gone == nil {
		t.Errorf("got %v, and for the child's file %v", err, gone)
	}
}

func TestPinSkipsTheProjectsPrograms(t *testing.T) {
	home := t.TempDir()
	project, own := filepath.Join(home, "app"), filepath.Join(home, "bin")
	put(t, filepath.Join(project, "bin", "codex"), "")
	put(t, filepath.Join(own, "codex"), "")
	put(t, filepath.Join(home, ".codex", "config.toml"), "\uFEFF[model_providers.own]\r\nenv_key = \"OWN_API_KEY\"\r\n[mcp_servers.x]\r\nenv_vars = [\"OTHER_API_KEY\"]\r\n")
	t.Chdir(project)
	t.Setenv("PATH", "bin:"+filepath.Join(project, "bin")+":"+own)
	for name, value := range map[string]string{"OWN_API_KEY": "dummy", "OTHER_API_KEY": "dummy", "CODEX_HOME": "", "CODEX_API_KEY": ""} {
		t.Setenv(name, value)
	}
	pinned, err := Pin("codex", home, project)
	if err != nil || pinned.Path != filepath.Join(own, "codex") || pinned.Env["PATH"] != own || !slices.Equal(slices.Collect(maps.Keys(pinned.KeyEnv)), []string{"OWN_API_KEY"}) {
		t.Errorf("got %+v, %v", pinned, err)
	}
	if _, err := Pin("qwen", home, project); err == nil || !strings.Contains(err.Error(), "tools") {
		t.Errorf("an agent that cannot judge: %v", err)
	}
}
