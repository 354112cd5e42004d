// Package qwen is the adapter for Qwen Code. It fires PermissionRequest before
// its own prompt, and PreToolUse only after it.
package qwen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/gemini"
)

// Adapter implements host.Adapter.
type Adapter struct{}

// Profile implements host.Adapter.
func (Adapter) Profile() host.Profile {
	return host.Profile{Name: "qwen", Title: "Qwen Code", Transcripts: ".qwen/projects/*/chats/*.jsonl", Asks: true, SeesInput: true}
}

// Parse implements host.Adapter.
func (Adapter) Parse(payload host.Object, env host.Env) (host.Event, error) {
	event, err := host.ParseCommon(payload)
	event.CallID = cmp.Or(payload.Text("tool_call_id"), event.CallID)
	event.SetCall(translate(payload.Text("tool_name"), payload.Get("tool_input")))
	switch mode := payload.Text("permission_mode"); mode {
	case "yolo":
		event.Host.Mode = decision.ModeBypass
	case "auto_edit", "auto-edit":
		event.Host.Mode = decision.ModeAcceptEdits
	default:
		// Qwen's own classifier has spoken before PreToolUse, so nothing is deferred to it.
		event.Host.Mode, _ = decision.ParseMode(mode)
	}
	args, _ := env.ArgsOf("qwen")
	event.Host.Headless = host.HasFlag(args, "-p", "--prompt") || len(args) > 0 && !strings.HasPrefix(args[0], "-")
	path := payload.Text("transcript_path")

	switch event.Kind {
	case host.Permission:
		event.Provisional, event.KeepPrompt = true, hasAskRule(event, env, payload.Text("cwd"))
	case host.AfterTool:
		if event.Name == "PostToolUse" {
			event.SetOutput(payload.Get("tool_response", "llmContent"))
		}
		if event.Tool == "Agent" { // a subagent's id ends in that of the call that started it
			event.Subagents = slices.DeleteFunc(subagentsOf(path), func(id string) bool { return !strings.HasSuffix(id, event.CallID) })
		}
		if event.Session.Agent == "" {
			event.Subagents = append(event.Subagents, latestEnded(path)...)
		}
	case host.PromptSubmitted: // it fires after tool results too, with no text
		if event.Text = cmp.Or(payload.Text("submitted_prompt"), gemini.Typed(event.Text)); event.Text == "" || event.Session.Agent != "" {
			event.Kind = host.Ignored
		}
	}
	if path != "" {
		transcript := newTranscript(path, append([]string{event.Session.Agent}, event.Subagents...)...)
		transcript.Scripted = event.Host.Headless || env.Enabled("CI")
		event.Session.History = transcript
	}
	return event, err
}

// Answer implements host.Adapter.
func (Adapter) Answer(event host.Event, d autogate.Decision) host.Fields {
	switch {
	case event.Kind == host.Permission:
		return host.PermissionRequest(event, d)
	case d.Decision == decision.Deny, d.Decision == decision.Ask:
		return host.PreToolUse(d)
	}
	return nil
}

// Warn implements host.Adapter.
func (Adapter) Warn(event host.Event, warning string) host.Fields {
	return host.AdditionalContext(event, warning)
}
