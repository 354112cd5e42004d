package cursor

import (
	"cmp"
	"context"
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/workspace"
)

// prompted notes that this session's prompts reach the hook.
const prompted = "prompted"

// folder notes where the session's shell stands, which may be anywhere.
const folder, anywhere = "folder", "?"

// conversation is built from the payloads, because Cursor's transcript has neither ids nor results.
// That file only adds limits, in a run whose prompts no hook reports.
func conversation(payload host.Object, event host.Event, env host.Env) *host.Transcript {
	transcript := &host.Transcript{Format: readLine, Scripted: env.Enabled("CI")}
	if path := payload.Text("transcript_path"); strings.HasSuffix(path, ".jsonl") {
		transcript.Files = []host.File{{Path: path, Agent: event.Session.Agent}}
	}
	shellNote := folder + event.Session.Agent // each agent has its own shell
	input := payload.Get("tool_input").Embedded().Object()
	space := func() *workspace.Workspace {
		return workspace.New(context.Background(), workspace.Layout{Home: env.Home, Project: root(payload, event.Cwd)})
	}
	switch name := payload.Text("tool_name"); {
	case event.Name == "beforeMCPExecution": // its result will not name the server
		transcript.Now = func(r *host.Reader) { r.Note(mcpPrefix+name, payload.Text("mcp_server_name")) }
	case event.Kind == host.BeforeTool && name == "Shell":
		transcript.Now = func(r *host.Reader) { transcript.Folder, transcript.Moved = startsIn(r.Noted(shellNote), input) }
	case event.Kind == host.BeforeTool && name == "Write":
		transcript.Now = func(r *host.Reader) {
			// Cursor reads the file before each write, under the same id, and does not show it to the agent.
			if id := "Read:" + payload.Text("tool_use_id"); r.Seen(id) && replaces(space(), event.Cwd, input) {
				r.Result(id, decision.Errored, "")
			}
		}
	case event.Kind == host.PromptSubmitted:
		transcript.Now = func(r *host.Reader) {
			r.Note(prompted, "yes")
			r.SayTyped(event.Text)
		}
	case event.Name == "afterAgentResponse":
		transcript.Now = func(r *host.Reader) {
			r.Agent = event.Session.Agent
			r.Say(history.Assistant, payload.Text("text"))
		}
	case event.Kind == host.AfterTool:
		transcript.Now = func(r *host.Reader) {
			r.Agent = event.Session.Agent
			call := host.Call{Tool: event.Tool, Input: event.Input, Dir: event.Cwd}
			if tool, isMCP := strings.CutPrefix(name, mcpPrefix); isMCP {
				call.Tool = host.MCPTool(r.Noted(name), tool)
			}
			output := payload.Get("tool_output").Embedded().Object()
			ending := outcome(payload, output)
			if name == "Shell" {
				dir, moved := startsIn(r.Noted(shellNote), input)
				call.Dir = cmp.Or(dir, call.Dir)
				// A command that is cut short or runs in the background leaves the shell where it was.
				if (ending == decision.OK || ending == decision.Errored) && payload.Text("failure_type") != "timeout" && !output.Has("shell_id") {
					ran := analyze.Lower(analyze.Call{Tool: call.Tool, Input: call.Input, Cwd: call.Dir, Adrift: moved && dir == "", Space: space(), Recalled: true})
					r.Note(shellNote, cmp.Or(ran.EndsIn(ending != decision.OK), anywhere))
				}
			}
			r.Call(event.CallID, call)
			r.Result(event.CallID, ending, payload.Text("error_message")+host.Output(output.Get("output")))
		}
	}
	return transcript
}

// startsIn returns the folder of a command that names none, once another has run in the shell. It is "" if it is not known.
func startsIn(noted string, input host.Object) (dir string, moved bool) {
	if noted == "" || shell(input).Dir != "" {
		return "", false
	}
	return strings.TrimPrefix(noted, anywhere), true
}

// replaces reports whether a write keeps less than half of a file's lines. The payload has no other sign of which is an edit.
func replaces(space *workspace.Workspace, cwd string, input host.Object) bool {
	old, err := space.ReadFile(space.Resolve(platform.Join(cwd, input.Text("file_path"))))
	kept, balance := map[string]bool{}, 0
	for line := range strings.Lines(input.Text("content")) {
		kept[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(old) {
		switch line = strings.TrimSpace(line); {
		case line == "":
		case kept[line]:
			balance++
		default:
			balance--
		}
	}
	return err != nil || balance < 0
}

func outcome(payload, output host.Object) decision.Outcome {
	switch exitCode := output.Get("exitCode"); {
	case payload.Is("is_interrupt"):
		return decision.Interrupted
	case payload.Text("failure_type") == "permission_denied":
		return decision.Blocked
	case payload.Has("failure_type"), output.Is("isError"), exitCode != nil && string(exitCode) != "0":
		return decision.Errored
	}
	return decision.OK
}

// Recognizes implements host.Adapter. A transcript tells too little to be replayed.
func (Adapter) Recognizes(host.Object) bool { return false }

// Open implements host.Adapter.
func (Adapter) Open(path string) *host.Transcript {
	return &host.Transcript{Files: []host.File{{Path: path}}, Format: readLine}
}

func readLine(line []byte, r *host.Reader) {
	if r.Noted(prompted) != "" {
		return
	}
	if row := host.Row(line); row.Text("role") == "user" {
		for block := range row.Get("message", "content").Items() {
			r.Say(history.Repeated, host.Inside(block.Object().Text("text"), "user_query"))
		}
	}
}
