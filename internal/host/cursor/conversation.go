package cursor

import (
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host"
)

// prompted notes that this session's prompts reach the hook.
const prompted = "prompted"

// conversation is built from the payloads, because Cursor's transcript has neither ids nor results.
// That file only adds limits, in a run whose prompts no hook reports.
func conversation(payload host.Object, event host.Event, env host.Env) *host.Transcript {
	transcript := &host.Transcript{Format: readLine, Scripted: env.Enabled("CI")}
	if path := payload.Text("transcript_path"); strings.HasSuffix(path, ".jsonl") {
		transcript.Files = []host.File{{Path: path}}
	}
	switch name := payload.Text("tool_name"); {
	case event.Name == "beforeMCPExecution": // its result will not name the server
		transcript.Now = func(r *host.Reader) { r.Note(mcpPrefix+name, payload.Text("mcp_server_name")) }
	case event.Kind == host.PromptSubmitted:
		transcript.Now = func(r *host.Reader) {
			r.Note(prompted, "yes")
			r.SayTyped(event.Text)
		}
	case event.Name == "afterAgentResponse":
		transcript.Now = func(r *host.Reader) { r.Say(history.Assistant, payload.Text("text")) }
	case event.Kind == host.AfterTool:
		transcript.Now = func(r *host.Reader) {
			call := host.Call{Tool: event.Tool, Input: event.Input, Dir: event.Cwd}
			if tool, isMCP := strings.CutPrefix(name, mcpPrefix); isMCP {
				call.Tool = host.MCPTool(r.Noted(name), tool)
			}
			r.Call(event.CallID, call)
			output := payload.Get("tool_output").Embedded().Object()
			r.Result(event.CallID, outcome(payload, output), payload.Text("error_message")+host.Output(output.Get("output")))
		}
	}
	return transcript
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
