package adapters

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/hosttest"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/platform/platformtest"
)

// payload proposes a call in a host's dialect or, with a result, reports it.
func payload(name, tool, input, result string) string {
	before, after := "PreToolUse", "PostToolUse"
	switch name {
	case "opencode":
		if result != "" {
			return `{"input":{"tool":"` + tool + `","args":` + input + `},"output":{"output":"` + result + `"}}`
		}
		return `{"directory":"/app","mcpServers":["my_db"],"input":{"tool":"` + tool + `"},"output":{"args":` + input + `}}`
	case "copilot":
		if result != "" {
			result = `,"toolResult":{"textResultForLlm":"` + result + `"}`
		}
		return `{"cwd":"/app","toolName":"` + tool + `","toolArgs":` + input + result + `}`
	case "cursor":
		before, after = "preToolUse", "postToolUse"
		if result != "" {
			input += `,"tool_output":"` + result + `"`
		}
	case "gemini":
		before, after = "BeforeTool", "AfterTool"
	}
	if result != "" {
		before, input = after, input+`,"tool_response":{"llmContent":"`+result+`"}`
	}
	return `{"cwd":"/app","hook_event_name":"` + before + `","tool_name":"` + tool + `","tool_input":` + input + `}`
}

var answerPattern = regexp.MustCompile(`(?:[dD]ecision|"permission)":"(\w+)"`)

func answerIn(t *testing.T, reply string) string {
	t.Helper()
	if reply == "" || reply == "{}" {
		return "-"
	}
	if _, err := host.ParseObject([]byte(reply)); err != nil || !answerPattern.MatchString(reply) {
		t.Fatalf("%v: %s", err, reply)
	}
	return answerPattern.FindStringSubmatch(reply)[1]
}

func TestEachHostGetsOnlyAnswersThatItActsOnSafely(t *testing.T) {
	want := map[string]string{
		"claude": "allow ask deny - deny", "codex": "- deny deny - deny", "gemini": "- deny deny - deny",
		"opencode": "allow deny deny defer deny", "copilot": "- ask deny - deny", "qwen": "- ask deny - deny", "cursor": "allow deny deny - deny",
	}
	for _, adapter := range All() {
		name := adapter.Profile().Name
		var got []string
		for _, answer := range []decision.Answer{decision.Allow, decision.Ask, decision.Deny, decision.Defer, ""} {
			gate := hosttest.Gate{Decision: autogate.Decision{Decision: answer}}
			got = append(got, answerIn(t, gate.Run(t, adapter, payload(name, "tool", "{}", ""))))
		}
		if strings.Join(got, " ") != want[name] {
			t.Errorf("%s: got %v, want %s", name, got, want[name])
		}
	}
}

func TestEveryFailureIsAnAnswerThatNamesIt(t *testing.T) {
	oversize := strings.Repeat(" ", 32<<20+1)
	for _, adapter := range All() {
		good := payload(adapter.Profile().Name, "tool", "{}", "")
		for _, test := range []struct {
			payload, args, want string
			hook                func()
		}{
			{payload: "", want: "empty"},
			{payload: good[:20], want: "not valid JSON"},
			{payload: good + good, want: "more after"},
			{payload: "[]", want: "not a JSON object"},
			{payload: "{}", want: "names no"},
			{payload: strings.Replace(good, "{}", `{"command":"ls","command":"rm"}`, 1), want: "duplicate"},
			{payload: oversize, want: "32 MiB"},
			{payload: good, args: "--mode fast", want: "unknown mode"},
			{payload: good, args: "--nonsense", want: "nonsense"},
			{payload: good, hook: func() { panic("boom") }, want: "boom"},
			{payload: good, args: "--deadline 20ms", hook: func() { <-t.Context().Done() }, want: "deadline of 20ms"},
		} {
			gate := hosttest.Gate{Decision: autogate.Decision{Decision: decision.Allow}, Hook: test.hook}
			reply := gate.Run(t, adapter, test.payload, strings.Fields(test.args)...)
			if answer := answerIn(t, reply); answer != "deny" && (answer != "ask" || !adapter.Profile().Asks) || !strings.Contains(reply, test.want) {
				t.Errorf("%s: got %s, want %q", adapter.Profile().Name, reply, test.want)
			}
		}
	}
}

func TestFailureIsLoggedAsItWasAnswered(t *testing.T) {
	for _, adapter := range All() {
		home := t.TempDir()
		var gate hosttest.Gate
		want := adapter.Profile().Name + " " + answerIn(t, gate.Run(t, adapter, "{", "--home", home))
		var got []string
		for record, err := range audit.Open(home).Records(audit.Filter{}) {
			if err == nil && record.NoVerdict && strings.Contains(record.Reason, "not valid JSON") {
				got = append(got, record.Host+" "+string(record.Decision))
			}
		}
		if len(got) != 1 || got[0] != want {
			t.Errorf("logged %q, want %q", got, want)
		}
	}
}

func TestOutputIsScreenedAndAWarningPassedOn(t *testing.T) {
	for _, adapter := range All() {
		gate := hosttest.Gate{Warning: "careful"}
		reply := gate.Run(t, adapter, payload(adapter.Profile().Name, "tool", "{}", `two\nlines`))
		if gate.Text != "two\nlines" || !strings.Contains(reply, `:"careful"`) {
			t.Errorf("%s: screened %q, replied %s", adapter.Profile().Name, gate.Text, reply)
		}
	}
}

func TestTranslation(t *testing.T) {
	for _, test := range []struct{ host, tool, input, want string }{
		{"codex", "apply_patch", `{"command":"p"}`, `Patch {"patch":"p"} /app`},
		{"codex", "collaborationspawn_agent", `{"message":"m"}`, `Agent {"prompt":"m"} /app`},
		{"gemini", "run_shell_command", `{"command":"ls","dir_path":"web"}`, `Bash {"command":"ls","dir_path":"web"} /app/web`},
		{"gemini", "read_many_files", `{"include":["a b/*.{go,md}","$x"]}`, `Bash {"command":"grep -r -e . -- a' 'b/*.{go,md} '$'x"} /app`},
		{"gemini", "web_fetch", `{"prompt":"see https://a.example"}`, `WebFetch {"url":"https://a.example","prompt":"see https://a.example"} /app`},
		{"gemini", "web_fetch", `{"prompt":"http://a http://b"}`, `Bash {"command":"curl 'http://a' 'http://b'"} /app`},
		{"qwen", "tool_call", `{"name":"monitor","arguments":{"command":"ls"}}`, `Bash {"command":"ls"} /app`},
		{"copilot", "create", `"{\"path\":\"x\",\"file_text\":\"y\"}"`, `Write {"file_path":"x","content":"y"} /app`},
		{"copilot", "Edit", `{"path":"x","old_str":"a","new_str":"b"}`, `Edit {"file_path":"x","old_string":"a","new_string":"b"} /app`},
		{"copilot", "apply_patch", `"*** Begin Patch"`, `Patch {"patch":"*** Begin Patch"} /app`},
		{"copilot", "grep", `{"pattern":"k","paths":["a","b"]}`, `Bash {"command":"grep -r --include '*' -e k -- a b"} /app`},
		{"copilot", "github-mcp-server-get_issue", `{}`, `mcp__github-mcp-server__get_issue {} /app`},
		{"cursor", "Shell", `{"command":"ls","cwd":"web"}`, `Bash {"command":"ls"} /app/web`},
		{"cursor", "Grep", `{"pattern":"k","file_path":"src"}`, `Grep {"pattern":"k","path":"src"} /app`},
		{"cursor", "FetchMcpResource", `{"uri":"db://a","download_path":"a b"}`, `Bash {"command":"curl -o 'a b' -- 'db://a'"} /app`},
		{"opencode", "my_db_drop_table", `{}`, `mcp__my_db__drop_table {} /app`},
		{"opencode", "apply_patch", `{"patchText":"p"}`, `Patch {"patch":"p"} /app`},
	} {
		adapter, err := Find(test.host)
		if err != nil {
			t.Fatal(err)
		}
		var gate hosttest.Gate
		gate.Run(t, adapter, payload(test.host, test.tool, test.input, ""))
		if got := gate.Request.Tool + " " + string(gate.Request.Input) + " " + gate.Request.Cwd; got != test.want {
			t.Errorf("%s %s:\ngot  %s\nwant %s", test.host, test.tool, got, test.want)
		}
	}
}

func TestTheShellOnWindowsFollowsTheHostsChoice(t *testing.T) {
	platformtest.Set(t, platform.Windows)
	for _, test := range []struct{ host, tool, variable, value, want string }{
		{"qwen", "run_shell_command", "ComSpec", `C:\Windows\system32\cmd.exe`, `Bash {"command":"cmd /c 'dir a'"}`},
		{"qwen", "run_shell_command", "ComSpec", `C:\bin\pwsh.exe`, `PowerShell {"command":"dir a"}`},
		{"qwen", "run_shell_command", "MSYSTEM", "MINGW64", `Bash {"command":"dir a"}`},
		{"opencode", "bash", "SHELL", "", `PowerShell {"command":"dir a"}`},
		{"opencode", "bash", "SHELL", "/usr/bin/bash", `Bash {"command":"dir a"}`},
	} {
		t.Setenv("TERM", "")
		t.Setenv("MSYSTEM", "")
		t.Setenv(test.variable, test.value)
		adapter, _ := Find(test.host)
		var gate hosttest.Gate
		gate.Run(t, adapter, payload(test.host, test.tool, `{"command":"dir a"}`, ""))
		if got := gate.Request.Tool + " " + string(gate.Request.Input); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

var transcripts = map[string]string{
	".claude/projects/p/s.jsonl":            `{"type":"mode"}` + "\n" + `{"uuid":"u","type":"user","message":{"content":"hi"}}`,
	".codex/sessions/1/2/3/rollout-s.jsonl": `{"type":"session_meta","payload":{}}`,
	".gemini/tmp/p/chats/session-s.jsonl":   `{"projectHash":"h"}`,
	".copilot/session-state/s/events.jsonl": `{"type":"session.start","data":{}}`,
	".qwen/projects/p/chats/s.jsonl":        "\uFEFF" + `{"uuid":"u","type":"user","message":{"parts":[]}}` + "\r\n",
}

func TestPastTranscriptsAreFoundAndRecognized(t *testing.T) {
	home, found := filepath.Join(t.TempDir(), "[me]"), 0
	for name, content := range transcripts {
		hosttest.Append(t, filepath.Join(home, name), content)
	}
	for _, adapter := range All() {
		for _, path := range Transcripts(adapter, home) {
			found++
			if got, err := Recognize(path); got != adapter {
				t.Errorf("%s: got %T, %v", path, got, err)
			}
		}
	}
	if found != len(transcripts) {
		t.Errorf("found %d of %d", found, len(transcripts))
	}
}

func FuzzPayload(f *testing.F) {
	for _, name := range Names() {
		f.Add(payload(name, "grep", `{"paths":["a"]}`, ""))
		f.Add(payload(name, "Bash", `{"command":"ls"}`, "out"))
	}
	f.Fuzz(func(t *testing.T, payload string) {
		for _, adapter := range All() {
			gate := hosttest.Gate{Decision: autogate.Decision{Decision: decision.Deny}}
			if reply := gate.Run(t, adapter, payload); reply != "" && answerIn(t, reply) == "allow" || strings.Contains(reply, "panic:") {
				t.Errorf("%s: %s", adapter.Profile().Name, reply)
			}
		}
	})
}

func FuzzTranscript(f *testing.F) {
	for _, content := range transcripts {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		path := hosttest.Append(t, filepath.Join(t.TempDir(), "s.jsonl"), content)
		for _, adapter := range All() {
			var cursor history.Cursor
			hosttest.Read(t, adapter.Open(path), &cursor)
			if again := hosttest.Read(t, adapter.Open(path), &cursor); again != nil {
				t.Errorf("%s read %q twice", adapter.Profile().Name, again)
			}
		}
	})
}
