package qwen

import (
	"cmp"
	"os"
	"strings"

	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/platform"
)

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
	if call.Tool == "Bash" && platform.IsWindows() {
		return call.RunBy(windowsShell())
	}
	return call
}

// windowsShell chooses as Qwen does, from the variables that the hook inherits from it.
func windowsShell() string {
	if term := os.Getenv("TERM"); host.HasPrefix(os.Getenv("MSYSTEM"), "MINGW", "MSYS") || strings.Contains(term, "msys") || strings.Contains(term, "cygwin") {
		return "bash"
	}
	return cmp.Or(os.Getenv("ComSpec"), "cmd")
}
