// Package cursor is the adapter for Cursor. It never answers "ask", which Cursor
// ignores before most tools, and it always replies, since silence counts as a failure.
package cursor

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/workspace"
)

// Adapter implements host.Adapter.
type Adapter struct{}

// Profile implements host.Adapter.
func (Adapter) Profile() host.Profile {
	return host.Profile{Name: "cursor", Title: "Cursor", NeedsReply: true}
}

// Parse implements host.Adapter.
func (Adapter) Parse(payload host.Object, env host.Env) (host.Event, error) {
	event := host.Event{Name: payload.Text("hook_event_name")}
	event.Session.ID, event.Host.Model = payload.Text("conversation_id"), payload.Text("model")
	if parent := parentOf(payload.Text("transcript_path")); parent != "" && parent != event.Session.ID {
		event.Session.ID, event.Session.Agent = parent, event.Session.ID
	}
	name := payload.Text("tool_name")
	if id := payload.Text("tool_use_id"); id != "" {
		event.CallID = strings.TrimPrefix(name, mcpPrefix) + ":" + id // an edit's Read and Write share the id
	}
	call := translate(name, payload.Get("tool_input").Embedded())
	var err error
	switch event.Name {
	case "":
		event.Kind, err = host.BeforeTool, errors.New("the hook payload names no event")
	case "preToolUse":
		if !strings.HasPrefix(name, mcpPrefix) { // only the event that follows names the server
			event.Kind = host.BeforeTool
		}
	case "beforeMCPExecution":
		event.Kind = host.BeforeTool
		call = host.Call{Tool: host.MCPTool(payload.Text("mcp_server_name"), name), Input: payload.Get("tool_input").Embedded()}
	case "postToolUse", "postToolUseFailure", "afterAgentResponse":
		event.Kind, event.Text = host.AfterTool, payload.Text("error_message")
	case "beforeSubmitPrompt":
		if event.Session.Agent == "" { // a subagent's task is a model's words
			event.Kind, event.Text = host.PromptSubmitted, payload.Text("prompt")
		}
	}
	event.Cwd = root(payload, cmp.Or(call.Dir, payload.Text("tool_input", "file_path")))
	event.SetCall(call)
	if output := payload.Get("tool_output"); output != nil {
		event.SetOutput(output.Embedded())
	}
	event.Session.History = conversation(payload, event, env)
	return event, err
}

// parentOf returns the conversation that started a subagent, or "". Only the place of its transcript tells: PARENT/subagents/ID.jsonl.
func parentOf(transcript string) string {
	parts := strings.FieldsFunc(transcript, func(r rune) bool { return r == '/' || r == '\\' })
	if n := len(parts); n >= 4 && parts[n-4] == "agent-transcripts" && parts[n-2] == "subagents" {
		return parts[n-3]
	}
	return ""
}

// root returns the open folder that holds path, or else the first. The hook itself runs in Cursor's own folder.
func root(payload host.Object, path string) string {
	roots := payload.Get("workspace_roots").List()
	if len(roots) == 0 {
		return payload.Text("cwd")
	}
	for i := range roots {
		roots[i] = platform.Join("", roots[i])
	}
	path = platform.Join(roots[0], path)
	return roots[max(0, slices.IndexFunc(roots, func(root string) bool { return workspace.Within(path, root) }))]
}

// Answer implements host.Adapter. The editor gives the agent one message, and the command line the other.
func (Adapter) Answer(_ host.Event, d autogate.Decision) host.Fields {
	switch {
	case d.Decision == decision.Defer:
		return nil
	case d.Allowed():
		return host.With("permission", "allow")
	}
	return host.With("permission", "deny").With("user_message", host.Explain(d)).With("agent_message", host.Explain(d))
}

// Warn implements host.Adapter.
func (Adapter) Warn(_ host.Event, warning string) host.Fields {
	return host.With("additional_context", warning)
}
