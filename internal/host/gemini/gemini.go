// Package gemini is the adapter for Gemini CLI. It never answers "ask", which
// hangs a headless run, turns a policy's deny into a prompt, and is ignored for
// trusted MCP servers.
package gemini

import (
	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/host"
)

// Adapter implements host.Adapter.
type Adapter struct{}

// Profile implements host.Adapter.
func (Adapter) Profile() host.Profile {
	return host.Profile{Name: "gemini", Title: "Gemini CLI", Transcripts: ".gemini/tmp/*/chats/session-*.jsonl", SeesInput: true, Tells: true}
}

// Parse implements host.Adapter.
func (Adapter) Parse(payload host.Object, env host.Env) (host.Event, error) {
	event, err := host.ParseCommon(payload)
	call := translate(payload.Text("tool_name"), payload.Get("tool_input"))
	if mcp := payload.Get("mcp_context").Object(); mcp != nil {
		call = host.Call{Tool: host.MCPTool(mcp.Text("server_name"), mcp.Text("tool_name")), Input: payload.Get("tool_input")}
	}
	event.SetCall(call)
	if path := payload.Text("transcript_path"); path != "" {
		transcript := &host.Transcript{Files: []host.File{{Path: path}}, Format: readLine, Cwd: payload.Text("cwd"), Scripted: env.Enabled("CI")}
		if event.Kind == host.AfterTool && event.Tool == "Agent" { // no payload names a subagent
			followSubagents(transcript, event.Session.ID)
		}
		event.Session.History = transcript
	}
	switch event.Kind {
	case host.AfterTool:
		event.SetOutput(payload.Get("tool_response", "llmContent"))
	case host.PromptSubmitted:
		event.Text = Typed(event.Text)
	}
	return event, err
}

// Answer implements host.Adapter. Gemini ignores an allow.
func (Adapter) Answer(_ host.Event, d autogate.Decision) host.Fields {
	if d.Decision != decision.Deny {
		return nil
	}
	return host.With("decision", "deny").With("reason", host.Explain(d))
}

// Warn implements host.Adapter.
func (Adapter) Warn(event host.Event, warning string) host.Fields {
	return host.AdditionalContext(event, warning)
}
