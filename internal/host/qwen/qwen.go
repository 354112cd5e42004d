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

var tools = host.Tools{
	{Name: "run_shell_command", As: "Bash", Keys: []string{"is_background", "run_in_background"}, Dir: "directory"},
	{Name: "monitor", As: "Bash", Dir: "directory"},
	{Name: "read_file", As: "Read", Keys: []string{"absolute_path", "file_path"}},
	{Name: "zoom_image", As: "Read"},
	{Name: "write_file", As: "Write"},
	{Name: "edit", As: "Edit"},
	{Name: "notebook_edit", As: "NotebookEdit"},
	{Name: "list_directory", As: "LS"},
	{Name: "glob", As: "Glob"},
	{Name: "grep_search", As: "Grep"},
	{Name: "lsp", As: "LSP"},
	{Name: "web_fetch", As: "WebFetch"},
	{Name: "web_search", As: "WebSearch"},
	{Name: "agent", As: "Agent"},
	{Name: "send_message", As: "Agent", Keys: []string{"message", "prompt"}},
	{Name: "skill", As: "Skill"},
	{Name: "ask_user_question", As: "AskUserQuestion"},
	{Name: "enter_plan_mode", As: "EnterPlanMode"},
	{Name: "exit_plan_mode", As: "ExitPlanMode"},
	{Name: "enter_worktree", As: "EnterWorktree"},
	{Name: "exit_worktree", As: "ExitWorktree"},
	{Name: "cron_create", As: "CronCreate"},
	{Name: "cron_list", As: "CronList"},
	{Name: "cron_delete", As: "CronDelete"},
	{Name: "loop_wakeup", As: "ScheduleWakeup"},
	{Name: "read_mcp_resource", As: "ReadMcpResourceTool"},
	{Name: "tool_search", As: "ToolSearch"},
	{Name: "list_agents", As: "TaskOutput"},
	{Name: "task_stop", As: "TaskStop"},
	{Name: "todo_write", As: "TodoWrite"},
	{Name: "task_create", As: "TodoWrite"},
	{Name: "task_update", As: "TodoWrite"},
	{Name: "task_list", As: "TodoWrite"},
	{Name: "get_goal", As: "TodoWrite"},
	{Name: "update_goal", As: "TodoWrite"},
	{Name: "report_findings", As: "TodoWrite"},
	{Name: "structured_output", As: "TodoWrite"},
}

func translate(name string, input host.Value) host.Call {
	if name == "tool_call" { // the way to a tool that is not loaded yet
		wrapper := input.Object()
		name, input = wrapper.Text("name"), wrapper.Get("arguments").Embedded()
	}
	call, _ := tools.Translate(name, input)
	return call
}
