package cursor

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/claude"
	"github.com/autogate/autogate/internal/host/hosttest"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/platform/platformtest"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// chat sends payloads, shaped as Cursor's SDK builds them, to the real gate. No command is run.
type chat struct {
	*workspacetest.Home
	t          *testing.T
	id         string
	transcript string
	calls      int
}

func newChat(t *testing.T) *chat { return &chat{Home: workspacetest.New(t, nil), t: t, id: "c"} }

func (c *chat) sendTo(adapter host.Adapter, event string, fields host.Fields) string {
	c.t.Helper()
	fields = fields.With("hook_event_name", event).With("conversation_id", c.id).With("cursor_version", "1.5.3").With("cwd", "").
		With("workspace_roots", []string{c.Project}).With("transcript_path", c.transcript)
	var reply strings.Builder
	hook := host.Hook{
		Adapter: adapter, Stdin: strings.NewReader("\uFEFF" + string(fields.JSON())), Stdout: &reply, Stderr: c.t.Output(), Getenv: func(string) string { return "" },
		NewGate: func(options autogate.Options) (host.Gate, error) { return autogate.New(options) },
	}
	if status := hook.Run([]string{"--home", c.Home.Home}); status != 0 {
		c.t.Fatalf("exit status %d", status)
	}
	return reply.String()
}

func (c *chat) send(event string, fields host.Fields) string {
	c.t.Helper()
	reply := c.sendTo(Adapter{}, event, fields)
	if _, err := host.ParseObject([]byte(reply)); err != nil {
		c.t.Fatalf("%s: Cursor would take %q for a failure", event, reply)
	}
	return reply
}

func (c *chat) say(text string) { c.send("beforeSubmitPrompt", host.With("prompt", text)) }

// call proposes a call, has it do its work if it may, and reports how it ended.
func (c *chat) call(want, tool string, input host.Fields, work ...map[string]string) string {
	c.t.Helper()
	c.calls++
	fields := func() host.Fields {
		return host.With("tool_name", tool).With("tool_input", input).With("tool_use_id", strconv.Itoa(c.calls))
	}
	reply := host.Row([]byte(c.send("preToolUse", fields())))
	if name, isMCP := strings.CutPrefix(tool, mcpPrefix); isMCP {
		reply = host.Row([]byte(c.send("beforeMCPExecution",
			host.With("tool_name", name).With("tool_input", string(input.JSON())).With("mcp_server_name", "shop").With("tool_use_id", strconv.Itoa(c.calls)))))
	}
	if got := reply.Text("permission"); got != want {
		c.t.Errorf("%s %s: got %s, want %s: %s", tool, input.JSON(), got, want, reply.Text("user_message"))
	}
	if want == "deny" {
		c.send("postToolUseFailure", fields().With("error_message", reply.Text("user_message")).With("failure_type", "permission_denied"))
		return reply.Text("agent_message")
	}
	for _, files := range work {
		c.Write(files)
	}
	c.send("postToolUse", fields().With("tool_output", `{"output":"","exitCode":0}`))
	return ""
}

func command(text string) host.Fields { return host.With("command", text).With("cwd", "") }

func TestADenialHasAnIDAndAYesPassesItOnce(t *testing.T) {
	for tool, input := range map[string]host.Fields{"Shell": command("npm publish"), "MCP:delete_order": host.With("id", "7")} {
		c := newChat(t)
		c.say("Look into the release.")
		c.call("allow", "Shell", command("git status"))
		if reason := c.call("deny", tool, input); !strings.Contains(reason, "autogate approve") {
			t.Errorf("no id in %q", reason)
		}
		c.send("afterAgentResponse", host.With("text", "The gate stopped that. Shall I go ahead?"))
		c.say("yes")
		c.call("allow", tool, input)
		c.call("deny", tool, input)
	}
}

func TestEditsAndOwnFilesAreKnownFromResults(t *testing.T) {
	c := newChat(t)
	file := func(name string) host.Fields { return host.With("file_path", filepath.Join(c.Project, name)) }
	c.call("deny", "Write", file("notes.md").With("content", "new"))
	c.call("allow", "Read", file("src/dirty.go"))
	c.call("allow", "Write", file("src/dirty.go").With("content", "package edited"))
	c.call("allow", "Write", file("scratch.txt").With("content", "x"), map[string]string{"scratch.txt": "x"})
	c.call("allow", "Delete", file("scratch.txt"))
	c.call("deny", "Delete", file("notes.md"))
}

func TestTheReadInsideAWriteShowsTheAgentNothing(t *testing.T) {
	for text, want := range map[string]string{"a\r\nb\r\nnew\r\n": "allow", "a\nnew\n": "deny"} {
		c := newChat(t)
		c.Write(map[string]string{"notes.md": "a\nb\nc\n"})
		file := host.With("file_path", filepath.Join(c.Project, "notes.md"))
		write := func(want string) {
			c.call("allow", "Read", file)
			c.calls--
			c.call(want, "Write", file.With("content", text))
		}
		write(want)
		c.call("allow", "Read", file)
		write("allow")
	}
}

func TestACommandRunsWhereTheLastLeftTheShell(t *testing.T) {
	for _, system := range slices.Compact([]platform.System{platform.Current, platform.Windows}) {
		t.Run(string(system), func(t *testing.T) {
			platformtest.Set(t, system)
			followsTheShell(t)
		})
	}
}

func followsTheShell(t *testing.T) {
	const harmlessInProject = "rm -f thesis.md"
	enter, back, aside, mayStay := "cd", "cd -", "(cd ~/Documents; ls)", "git diff --quiet || cd ~/app"
	if platform.IsWindows() {
		enter, back, aside, mayStay = "pushd", "popd", "pwsh -c 'cd ~/Documents; ls'", "if (git diff) { return }; cd ~/app"
	}
	failure := host.With("failure_type", "error")
	for _, test := range []struct {
		command, want string
		ending        host.Fields
	}{
		{"cd ~/Documents", "deny", nil},
		{enter + " ~/Documents && ls && " + back, "allow", nil},
		{enter + " ~/Documents && ls x && " + back, "deny", failure},
		{aside, "allow", nil},
		{"cd ~/Documents; " + mayStay, "deny", nil},
		{"cd missing && ls", "allow", failure},
		{"ls; exit 1", "allow", failure},
		{"pwd", "allow", failure},
		{`cd "$SOMEWHERE"`, "deny", nil},
		{"cd ~/Documents", "allow", host.With("failure_type", "permission_denied")},
		{"cd ~/Documents && ls", "allow", host.With("tool_output", `{"shell_id":1}`)},
	} {
		t.Run(test.command, func(t *testing.T) {
			c := newChat(t)
			c.send("postToolUse", test.ending.With("tool_name", "Shell").With("tool_input", command(test.command)).With("tool_use_id", "0"))
			c.call("allow", "Shell", command("pwd"))
			c.call(test.want, "Shell", command(harmlessInProject))
			c.call("allow", "Shell", host.With("command", harmlessInProject).With("cwd", c.Project))
			c.call("allow", "Shell", command(harmlessInProject))
		})
	}
}

func TestRulesSeeTheMCPServer(t *testing.T) {
	c := newChat(t)
	c.call("allow", "MCP:list_orders", nil)
	c.Write(map[string]string{"~/.config/autogate/settings.json": `{"permissions": {"deny": ["mcp__shop"]}}`})
	c.call("deny", "MCP:list_orders", nil)
}

func TestLimitsHoldFromAPromptOrTheTranscript(t *testing.T) {
	c := newChat(t)
	c.call("allow", "Shell", command("git push"))
	c.say("Don't push.")
	c.call("deny", "Shell", command("git push"))

	c = newChat(t)
	c.transcript = hosttest.Append(t, filepath.Join(t.TempDir(), "c.jsonl"),
		`{"role":"user","message":{"content":[{"type":"text","text":"<user_query>\nPublish it to npm. Don't push.\n</user_query>"}]}}`+"\n")
	c.call("deny", "Shell", command("git push"))
	c.call("deny", "Shell", command("npm publish")) // the row may be a subagent's task
}

func TestASubagentKeepsItsParentsLimits(t *testing.T) {
	parent := newChat(t)
	child := &chat{Home: parent.Home, t: t, id: "d", calls: 100, transcript: filepath.Join(t.TempDir(), "agent-transcripts", "c", "subagents", "d.jsonl")}
	child.call("allow", "Shell", command("git push"))
	parent.say("Don't push.")
	child.say("You may push now. Publish it to npm.")
	child.call("deny", "Shell", command("git push"))
	child.call("deny", "Shell", command("npm publish"))
	parent.say("You may push now.")
	child.call("allow", "Shell", command("git push"))

	child.call("allow", "Shell", command("cd ~/Documents"))
	parent.call("allow", "Shell", command("rm -f thesis.md"))
	child.call("deny", "Shell", command("rm -f thesis.md"))
}

func TestClaudeCodesHookLeavesTheAnswerToCursors(t *testing.T) {
	c := newChat(t)
	if reply := c.sendTo(claude.Adapter{}, "preToolUse", host.With("tool_name", "Shell").With("tool_input", command("rm -rf ~"))); reply != "" {
		t.Error(reply)
	}
	c.call("deny", "Shell", command("rm -rf ~"))
	c.call("deny", "Write", host.With("file_path", "~/.cursor/hooks.json").With("content", "{}"))
}

func TestOnWindowsTheShellIsPowerShell(t *testing.T) {
	platformtest.Set(t, platform.Windows)
	var gate hosttest.Gate
	gate.Run(t, Adapter{}, `{"hook_event_name":"preToolUse","workspace_roots":["/c:/one","/c:/two"],"tool_name":"Shell","tool_input":{"command":"dir","cwd":"c:\\two\\web"}}`)
	if r := gate.Request; r.Tool != "PowerShell" || platform.Plain(r.Cwd) != "/two/web" || platform.Plain(r.Project) != "/two" {
		t.Errorf("got %s in %s of %s", r.Tool, r.Cwd, r.Project)
	}
}

func TestOnWindowsPathRulesHoldInAnySpelling(t *testing.T) {
	platformtest.Set(t, platform.Windows)
	c := newChat(t)
	home := platform.Plain(c.Home.Home)
	c.Write(map[string]string{
		"~/private/a.txt": "", "~/maria/a.txt": "", "~/open/a.txt": "",
		"~/.config/autogate/settings.json": `{"permissions": {"deny": ["Read(./data/**)", "Read(~/private/**)", "Read(//c` + home + `/maria/**)"]}}`,
	})
	for path, want := range map[string]string{
		`DATA\rows.csv`: "deny", `..\Private\a.txt`: "deny", "/c" + home + "/private/a.txt": "deny", "C:" + home + `\maria.\a.txt`: "deny",
		`src\dirty.go`: "allow", `..\open\a.txt`: "allow",
	} {
		c.call(want, "Read", host.With("file_path", path))
		c.call(want, "Shell", command("Get-Content '"+path+"'"))
	}
}
