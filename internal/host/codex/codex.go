// Package codex is the adapter for Codex CLI. Its payloads look like Claude
// Code's, but before a call it accepts only a deny or silence: it runs the call
// on "ask", and takes "allow" for a failure.
package codex

import (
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
	return host.Profile{Name: "codex", Title: "Codex CLI", Transcripts: ".codex/sessions/*/*/*/rollout-*.jsonl", Tells: true}
}

// Parse implements host.Adapter.
func (Adapter) Parse(payload host.Object, env host.Env) (host.Event, error) {
	event, err := host.ParseCommon(payload)
	event.Host.Mode, _ = decision.ParseMode(payload.Text("permission_mode")) // an unknown mode says nothing
	path := payload.Text("transcript_path")
	transcript := sessionTranscript(path, event.Session)
	if path != "" {
		event.Host.Headless = isHeadless(headOf(transcript.Files[0].Path))
		event.Session.History = transcript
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
		event.SetOutput(payload.Get("tool_response"))
		// No hook reaches the parent when a subagent ends, so its next result carries the review.
		reports := latestReports(path)
		if strings.HasSuffix(name, "wait_agent") {
			event.SetReturn()
			reports += event.Text
		}
		for _, file := range reporters(path, event.Session, reports) {
			transcript.Files, event.Subagents = append(transcript.Files, file), append(event.Subagents, file.Agent)
		}
	case host.Permission:
		// Codex asks about a command that stays in the sandbox only when a rule tells it to.
		event.KeepPrompt = (event.Tool == "Bash" || event.Tool == "PowerShell") && !event.LeavesSandbox || hasPromptRule(env, payload.Text("cwd"))
		event.LeavesSandbox = event.LeavesSandbox || event.Tool == "Patch"
	}
	return event, err
}

// hasPromptRule reports whether the person may have told Codex to ask about some call.
func hasPromptRule(env host.Env, cwd string) bool {
	files := []string{"/etc/codex/requirements.toml"}
	for _, folder := range slices.Concat(env.Folders(".codex"), []string{"/etc/codex"}, host.Upward(cwd, ".codex")) {
		files = slices.Concat(files, host.Matches(folder, "*config.toml"), host.Matches(folder, "rules/*.rules"))
	}
	// "writes" is the approval mode that prompts for each MCP tool that is not read-only.
	return host.Mentions(files, `"prompt"`, `'prompt'`, `"writes"`, `'writes'`)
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
