// Package codex is the adapter for Codex CLI. Its payloads look like Claude
// Code's, but before a call it accepts only a deny or silence: it runs the call
// on "ask", and takes "allow" for a failure.
package codex

import (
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
	return host.Profile{Name: "codex", Title: "Codex CLI", Transcripts: ".codex/sessions/*/*/*/rollout-*.jsonl"}
}

// Parse implements host.Adapter.
func (Adapter) Parse(payload host.Object, env host.Env) (host.Event, error) {
	event, err := host.ParseCommon(payload)
	event.Host.Mode, _ = decision.ParseMode(payload.Text("permission_mode")) // an unknown mode says nothing
	path := payload.Text("transcript_path")
	if path != "" {
		event.Host.Headless = isHeadless(path)
		event.Session.History = sessionTranscript(path, event.Session)
	}
	if event.Kind == host.PromptSubmitted {
		if event.Session.Agent != "" { // its task, which a model wrote
			event.Kind = host.Ignored
		}
		return event, err
	}

	name, input := payload.Text("tool_name"), payload.Get("tool_input")
	call := translate(name, input)
	if command := input.Object().Get("command"); name == "Bash" && command.Kind() == '"' {
		run := findExecution(path, event.CallID, command.Text())
		call, event.CallID, event.LeavesSandbox = run.call(), run.id, run.escalated
	}
	event.SetCall(call)
	switch event.Kind {
	case host.AfterTool:
		if strings.HasSuffix(name, "wait_agent") {
			event.SetCall(host.Returned())
		}
		event.SetOutput(payload.Get("tool_response"))
	case host.Permission:
		// Codex asks about a command that stays in the sandbox only when a rule tells it to.
		event.KeepPrompt = event.Tool == "Bash" && !event.LeavesSandbox || hasPromptRule(env, payload.Text("cwd"))
		event.LeavesSandbox = event.LeavesSandbox || event.Tool == "Patch"
	}
	return event, err
}

// hasPromptRule reports whether the person may have told Codex to ask about some call.
func hasPromptRule(env host.Env, cwd string) bool {
	files := []string{"/etc/codex/requirements.toml"}
	for _, folder := range slices.Concat([]string{env.Folder("CODEX_HOME", ".codex"), "/etc/codex"}, host.Upward(cwd, ".codex")) {
		files = append(files, filepath.Join(folder, "config.toml"))
		files = append(files, host.Matches(folder, "rules/*.rules")...)
	}
	return host.Mentions(files, `"prompt"`, `'prompt'`)
}

// Answer implements host.Adapter.
func (Adapter) Answer(event host.Event, d autogate.Decision) host.Fields {
	switch {
	case event.Kind == host.Permission:
		return host.PermissionRequest(event, d)
	case d.Decision == decision.Deny:
		return host.PreToolUse(d)
	}
	return nil
}

// Warn implements host.Adapter.
func (Adapter) Warn(event host.Event, warning string) host.Fields {
	return host.AdditionalContext(event, warning)
}
