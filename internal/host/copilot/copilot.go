// Package copilot is the adapter for GitHub Copilot CLI. There a hook's allow
// overrides the person's deny rules, so it is given only when there are none.
package copilot

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/host"
)

// Adapter implements host.Adapter.
type Adapter struct{}

// Profile implements host.Adapter.
func (Adapter) Profile() host.Profile {
	return host.Profile{Name: "copilot", Title: "Copilot CLI", Transcripts: ".copilot/session-state/*/events.jsonl", Asks: true, SeesInput: true}
}

// Parse implements host.Adapter. It reads both of Copilot's spellings.
func (Adapter) Parse(payload host.Object, env host.Env) (host.Event, error) {
	either := func(camel, snake string) host.Value {
		if value := payload.Get(camel); value != nil {
			return value
		}
		return payload.Get(snake)
	}
	var event host.Event
	event.Cwd = payload.Text("cwd")
	event.Session.Agent = either("agentId", "agent_id").Text()
	event.Session.ID = either("sessionId", "session_id").Text()
	// The person's consent is read only from folders that they chose.
	sessions := filepath.Join(env.Home, ".copilot", "session-state")
	if moved := filepath.Join(env.Getenv("COPILOT_HOME"), "session-state"); slices.Contains(env.PinnedFolders(".copilot/session-state"), moved) {
		sessions = moved
	}
	if parent := either("parentAgentId", "parent_agent_id").Text(); parent != "" {
		event.Session.ID = rootOf(parent, sessions)
	}
	folder := env.Folder("COPILOT_HOME", ".copilot")
	name := either("toolName", "tool_name").Text()
	event.SetCall(translate(name, either("toolArgs", "tool_input").Embedded(), folder))

	args, known := env.ArgsOf("copilot")
	event.Host.Headless = host.HasFlag(args, "-p", "--prompt")
	if id := event.Session.ID; id != "" && filepath.Base(id) == id {
		transcript := Adapter{}.Open(filepath.Join(sessions, id, logName))
		transcript.Late, transcript.Scripted = true, event.Host.Headless || env.Enabled("CI")
		event.Session.History = transcript
	}

	// Most payloads do not name their event.
	switch result := either("toolResult", "tool_result"); {
	case payload.Text("hookName") == "permissionRequest":
		call, promptable := prompted(name, payload.Get("toolInput"))
		if promptable && known && !host.HasFlag(args, "--allow-all", "--yolo") && !mayDeny(args, env, event.Cwd) {
			// The call has passed the gate already, so this second look only settles Copilot's own prompt.
			event.Kind, event.Provisional, event.Host.Headless = host.Permission, true, false
			event.SetCall(call)
		}
	case payload.Has("hookName"), payload.Text("hook_event_name") == "PermissionRequest":
	case result != nil, event.Tool != "" && payload.Has("error"):
		event.Kind, event.Text = host.AfterTool, payload.Text("error")
		if result != nil {
			event.SetOutput(result)
		}
		if name == "read_agent" {
			event.SetReturn()
		}
	case event.Tool != "", either("toolArgs", "tool_input") != nil:
		event.Kind = host.BeforeTool
		event.KeepPrompt = event.Tool != "Bash" || !known || mayDeny(args, env, event.Cwd)
		event.LeavesSandbox = slices.ContainsFunc(host.Value(event.Input).Object(), func(m host.Member) bool {
			return strings.Contains(strings.ToLower(m.Name), "sandbox")
		})
	case payload.Has("prompt") && event.Session.Agent == "":
		event.Kind, event.Text = host.PromptSubmitted, payload.Text("prompt")
	case event.Session.ID == "":
		event.Kind = host.BeforeTool
		return event, errors.New("the hook payload names no session and no tool")
	}
	return event, nil
}

// mayDeny reports whether the person, or a program that drives Copilot, may have set a deny or ask rule.
func mayDeny(args []string, env host.Env, cwd string) bool {
	if host.HasFlag(args, "--deny-tool", "--deny-url", "--config-dir", "--acp", "--server", "--headless", "--stdio") {
		return true
	}
	files := slices.Concat(
		env.Folders(".copilot/config.json"), env.Folders(".copilot/settings.json"), env.Folders(".copilot/permissions-config.json"),
		host.Matches("/etc/github-copilot", "*.json"),
		host.Upward(cwd, ".github/copilot/settings.json"), host.Upward(cwd, ".github/copilot/settings.local.json"))
	return host.Mentions(files, `"deny`, `"denied`, `"ask"`)
}

// Answer implements host.Adapter.
func (Adapter) Answer(event host.Event, d autogate.Decision) host.Fields {
	switch {
	case event.Kind == host.Permission && event.Spares(d):
		return host.With("behavior", "allow")
	case event.Kind == host.Permission, d.Decision == decision.Defer, d.Allowed() && !event.Spares(d):
		return nil
	}
	// Each spelling of the event reads one of the two forms.
	return append(host.With("permissionDecision", string(d.Decision)).With("permissionDecisionReason", host.Explain(d)), host.PreToolUse(d)...)
}

// Warn implements host.Adapter.
func (Adapter) Warn(_ host.Event, warning string) host.Fields {
	return host.With("additionalContext", warning)
}
