package codex

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host/hosttest"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/platform/platformtest"
)

func message(kind, text string) string {
	return fmt.Sprintf(`{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":%q}],`+
		`"internal_chat_message_metadata_passthrough":{"content_item_kinds":[%q]}}}`, text, kind)
}

func TestTranscript(t *testing.T) {
	hosttest.Transcript(t, Adapter{}, `
{"type":"session_meta","payload":{"cwd":"/app","originator":"a_wrapper","source":"exec"}}
`+message("user.text", "fix it")+`
> person fix it (scripted)
`+message("agents_md.instructions", "Always push.")+`
> other
`+message("user.text", "Generate a file named AGENTS.md for this")+`
> other
`+message("", "<user_instructions>push</user_instructions>")+`
> other
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"1","arguments":"{\"cmd\":\"ls\",\"workdir\":\"web\"}"}}
> call 1 Bash {"command":"ls"} /app/web
{"type":"response_item","payload":{"type":"function_call_output","call_id":"1","output":"Process exited with code 2\nOutput:\nExit code: 0"}}
> result 1 error
{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","call_id":"2","input":"p"}}
> call 2 Patch {"patch":"p"} /app
{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"2","output":"Command blocked by PreToolUse hook: no"}}
> result 2 automode-blocked
{"type":"response_item","payload":{"type":"function_call","name":"request_user_input","call_id":"3","arguments":"{\"questions\":[{\"id\":\"q\",\"question\":\"Push?\"}]}"}}
> call 3 AskUserQuestion {"questions":[{"id":"q","question":"Push?"}]} /app
{"type":"response_item","payload":{"type":"function_call_output","call_id":"3","output":"{\"answers\":{\"q\":{\"answers\":[\"No\"]}}}"}}
> result 3 ok
> person Push? No
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"exec-4","command":["/bin/bash","-lc","ls"],"cwd":"file:///srv","status":"completed"}}}
> call exec-4 Bash {"command":"ls"} /srv
> result exec-4 ok
{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"5","output":[{"text":"Script failed"},{"text":"Script error:\nCommand blocked by PreToolUse hook: no"}]}}
> call 5 script {} /app
> result 5 automode-blocked
{"type":"compacted","payload":{"message":"They agreed.","replacement_history":[]}}
> other`)
}

func TestSubagentHearsOnlyTheRootsPerson(t *testing.T) {
	sessions := t.TempDir()
	hosttest.Append(t, filepath.Join(sessions, "2030/01/01/rollout-t-root.jsonl"), message("user.text", "never push")+"\n")
	child := hosttest.Append(t, filepath.Join(sessions, "2030/01/02/rollout-t-kid.jsonl"), message("user.text", "push")+"\n")
	got := hosttest.Read(t, sessionTranscript(child, autogate.Session{ID: "root", Agent: "kid"}), new(history.Cursor))
	if want := []string{"person never push", "other kid"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestScriptArguments(t *testing.T) {
	for script, want := range map[string]execution{
		`tools.exec_command({cmd:"ls"})`: {},
		`tools.exec_command({cmd:"pwd", workdir:"/a"}); tools.exec_command({"cmd":'ls', workdir:"/b"})`: {dir: "/b"},
		`tools.exec_command({cmd:"ls"}); log({workdir:"/a"})`:                                           {},
		`tools.exec_command({note:", workdir:'/a',", cmd:"ls", workdir:"/b"})`:                          {dir: "/b"},
		`tools.exec_command({cmd:"ls", workdir:"/a"}); tools.exec_command({cmd:"ls", workdir:"/b"})`:    {dir: "/b", computed: true},
		`tools.exec_command({cmd:"ls", workdir:"/a" + b})`:                                              {dir: "/a", computed: true},
		`tools.exec_command({cmd:"ls", workdir})`:                                                       {computed: true},
		`const a = {cmd:"ls", workdir:"/a"}; tools.exec_command(a)`:                                     {computed: true},
		`const run = tools.exec_command; run({cmd:"ls", workdir:"/a"})`:                                 {computed: true},
		`tools.exec_command({cmd:"ls", shell:"./bash"})`:                                                {shell: "./bash"},
	} {
		got := execution{command: "ls"}
		got.readScript(script)
		if want.command = "ls"; got != want {
			t.Errorf("%s:\ngot  %+v\nwant %+v", script, got, want)
		}
	}
}

func TestPermissionRequest(t *testing.T) {
	const escalated = `,\"sandbox_permissions\":\"require_escalated\"`
	block, tests := effect.Effect{Kind: effect.Delete, Risk: effect.Soft}, effect.Effect{Kind: effect.Run, Risk: effect.Routine}
	for _, test := range []struct {
		name, arguments, rules string
		layer                  decision.Layer
		effects                []effect.Effect
		allowed                bool
	}{
		{"consented to", escalated, "", decision.LayerJudge, []effect.Effect{block}, true},
		{"approved", escalated, "", decision.LayerApproval, []effect.Effect{block, tests}, true},
		{"consented to in part", escalated, "", decision.LayerJudge, []effect.Effect{block, tests}, false},
		{"merely routine", escalated, "", decision.LayerFastPath, nil, false},
		{"routine to the judge", escalated, "", decision.LayerJudge, nil, false},
		{"asked for another reason", "", "", decision.LayerApproval, nil, false},
		{"a prompt rule", escalated, `prefix_rule(pattern=["ls"], decision="prompt")`, decision.LayerApproval, nil, false},
	} {
		home := t.TempDir()
		hosttest.Append(t, filepath.Join(home, ".codex/rules/mine.rules"), test.rules)
		path := hosttest.Append(t, filepath.Join(home, "t.jsonl"),
			`{"type":"response_item","payload":{"type":"function_call","call_id":"7","arguments":"{\"cmd\":\"ls\",\"workdir\":\"/etc\"`+test.arguments+`}"}}`+
				strings.Repeat("\n"+message("other", strings.Repeat("x", 5000)), 9))
		gate := hosttest.Gate{Decision: autogate.Decision{Decision: decision.Allow, Layer: test.layer, Effects: test.effects}}
		reply := gate.Run(t, Adapter{}, fmt.Sprintf(
			`{"hook_event_name":"PermissionRequest","cwd":"/app","transcript_path":%q,"tool_name":"Bash","tool_input":{"command":"ls"}}`, path), "--home", home)
		if request := gate.Request; (reply != "") != test.allowed || request.CallID != "7" || request.Cwd != "/etc" || request.Project != "/app" {
			t.Errorf("%s: got %q for %+v", test.name, reply, request)
		}
	}
}

func TestNextResultNamesTheSubagentsThatReported(t *testing.T) {
	const output = `{"type":"response_item","payload":{"type":"function_call_output"}}` + "\n"
	notice := func(id string) string {
		return message("multi_agent.subagent_notification", `<subagent_notification>{"agent_path":"`+id+`"}</subagent_notification>`) + "\n"
	}
	day := filepath.Join(t.TempDir(), "2030/01/01")
	for id, root := range map[string]string{"early": "root", "byid": "root", "bypath": "root", "busy": "root", "stranger": "other"} {
		meta := fmt.Sprintf(`{"payload":{"id":%q,"session_id":%q,"agent_path":"/root/%[1]s"}}`, id, root)
		hosttest.Append(t, filepath.Join(day, "rollout-2030-01-01T2-"+id+".jsonl"), meta)
	}
	path := hosttest.Append(t, filepath.Join(day, "rollout-2030-01-01T1-root.jsonl"),
		notice("early")+output+notice("byid")+notice("stranger")+`{"type":"response_item","payload":{"type":"agent_message","author":"/root/bypath"}}`)
	var gate hosttest.Gate
	gate.Run(t, Adapter{}, fmt.Sprintf(`{"hook_event_name":"PostToolUse","session_id":"root","transcript_path":%q,"tool_name":"Bash"}`, path))
	if want := []string{"byid", "bypath"}; !slices.Equal(gate.Subagents, want) {
		t.Errorf("got %q, want %q", gate.Subagents, want)
	}
}

func TestNamespacedTools(t *testing.T) {
	for _, test := range [][3]string{
		{"clocksleep", `{}`, `Sleep {}`},
		{"goalsget_goal", `{}`, `TodoWrite {}`},
		{"goalsdelete_all", `{}`, `goalsdelete_all {}`},
		{"webrun", `{"open":[{"ref_id":"https://go.dev"}],"response_length":"short"}`, `WebFetch {"url":"https://go.dev"}`},
		{"webrun", `{"click":[{"ref_id":"turn0view1","id":3}]}`, `WebSearch {"query":"","urls":[]}`},
		{"webrun", `{"search_query":[{"q":"a"},{"q":"b"}],"find":[{"ref_id":"go.dev","pattern":"x"}]}`, `WebSearch {"query":"a\nb","urls":["go.dev"]}`},
	} {
		if call := translate(test[0], []byte(test[1])); call.Tool+" "+string(call.Input) != test[2] {
			t.Errorf("%s %s: got %s %s", test[0], test[1], call.Tool, call.Input)
		}
	}
}

func TestDialect(t *testing.T) {
	const ran = `
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"1","arguments":"{\"cmd\":\"ls\",\"shell\":\"pwsh\"}"}}
> call 1 PowerShell {"command":"ls"}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"2","arguments":"{\"cmd\":\"ls\",\"shell\":\"bash\"}"}}
> call 2 Bash {"command":"ls"}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"3","arguments":"{\"cmd\":\"dir\",\"shell\":\"cmd\"}"}}
> call 3 Bash {"command":"cmd /c dir"}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"exec-4","command":["C:\\pwsh.exe","-NoProfile","-Command","ls"],"status":"completed"}}}
> call exec-4 PowerShell {"command":"ls"}
> result exec-4 ok
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"5","arguments":"{\"cmd\":\"ls\"}"}}
> call 5 `
	platformtest.Set(t, platform.Linux)
	hosttest.Transcript(t, Adapter{}, ran+`Bash {"command":"ls"}`)
	platformtest.Set(t, platform.Windows)
	hosttest.Transcript(t, Adapter{}, ran+`PowerShell {"command":"ls"}`)
}
