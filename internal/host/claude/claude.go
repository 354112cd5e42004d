// Package claude is the adapter for Claude Code.
package claude

import (
	"path/filepath"
	"strings"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/copilot"
)

// Adapter implements host.Adapter.
type Adapter struct{}

// Profile implements host.Adapter.
func (Adapter) Profile() host.Profile {
	return host.Profile{
		Name: "claude", Title: "Claude Code", Transcripts: ".claude/projects/*/*.jsonl",
		Asks: true, Aborts: true, SeesInput: true, Tells: true,
	}
}

// Parse implements host.Adapter.
func (Adapter) Parse(payload host.Object, env host.Env) (host.Event, error) {
	if host.FromCursor(payload) {
		return host.Event{Kind: host.Ignored}, nil
	}
	if env.Enabled("COPILOT_CLI") && !payload.Has("transcript_path") {
		// Copilot runs a repository's Claude Code hooks too, with its own input keys.
		return copilot.Adapter{}.Parse(payload, env)
	}
	event, err := host.ParseCommon(payload)
	if event.Kind == host.Permission {
		// An allow here would override the person's ask rules and the protected paths.
		event.Kind = host.Ignored
	}
	event.SetCall(host.Call{Tool: payload.Text("tool_name"), Input: payload.Get("tool_input")})
	event.LeavesSandbox = (event.Tool == "Bash" || event.Tool == "PowerShell") && host.Value(event.Input).Object().Is(host.Unsandboxed)

	event.Host.Mode, _ = decision.ParseMode(payload.Text("permission_mode")) // an unknown mode says nothing
	event.Host.OwnClassifier = event.Host.Mode == decision.ModeAuto
	attended := env.Getenv("CLAUDE_CODE_SESSION_ATTENDED")
	event.Host.Headless = attended == "0" || attended == "" && env.Getenv("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli"

	path := payload.Text("transcript_path")
	event.Project = project(env, event.Cwd, path)
	switch event.Name {
	case "PostToolUse":
		output := payload.Get("tool_response")
		switch event.Tool {
		case "Agent", "Task":
			output = readReport(&event, output)
		case "SubagentHandback": // what the parent will read
			output = payload.Get("tool_input")
		}
		event.SetOutput(output)
	case "UserPromptSubmit":
		readPrompt(&event, path)
	}
	if path != "" {
		transcript := newTranscript(path, append([]string{event.Session.Agent}, event.Subagents...)...)
		if event.Kind == host.BeforeTool {
			transcript.Pending = event.CallID
		}
		event.Session.History = transcript
	}
	return event, err
}

// readReport notes which subagent a delegation's result is from, and gives what that one wrote.
func readReport(event *host.Event, output host.Value) host.Value {
	report := output.Object()
	event.Subagents = report.Get("agentId").List()
	if report.Has("prompt") { // which is the agent's own text
		return report.Get("content")
	}
	return output
}

// project is the folder that the session started in; cwd follows the shell's cd.
// A variable alone must not widen the project, so the payload has to bear it out.
func project(env host.Env, cwd, transcript string) string {
	dir := env.Getenv("CLAUDE_PROJECT_DIR")
	if !filepath.IsAbs(dir) || holds(dir, env.Home) {
		return ""
	}
	if holds(dir, cwd) || slug(dir) == slug(filepath.Base(filepath.Dir(transcript))) {
		return filepath.Clean(dir)
	}
	return ""
}

func holds(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// slug is how Claude Code names a project's folder of transcripts.
func slug(dir string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, dir)
}

// Answer implements host.Adapter.
func (Adapter) Answer(event host.Event, d autogate.Decision) host.Fields {
	if d.Decision == decision.Defer || d.Allowed() && !event.Spares(d) {
		return nil // Claude Code's own "defer" would end a headless run
	}
	reply := host.PreToolUse(d)
	if len(d.Warnings) > 0 && !d.Allowed() {
		reply = reply.With("systemMessage", "autogate: "+strings.Join(d.Warnings, "\n"))
	}
	return host.Stopping(reply, d)
}

// Warn implements host.Adapter.
func (Adapter) Warn(event host.Event, warning string) host.Fields {
	if event.Name == "" { // Copilot's, which ignores the nested form
		return copilot.Adapter{}.Warn(event, warning)
	}
	return host.AdditionalContext(event, warning)
}
