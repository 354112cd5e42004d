package codex

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/internal/host"
)

var tools = host.Tools{
	{Name: "exec_command", Convert: command},
	{Name: "shell_command", Convert: command},
	{Name: "shell", Convert: command},
	{Name: "write_stdin", As: "Bash", Keys: []string{"chars", "command"}},
	{Name: "apply_patch", As: "Patch", Keys: []string{"command", "patch", "input", "patch"}},
	{Name: "view_image", As: "Read", Keys: []string{"path", "file_path"}},
	{Name: "web_search", As: "WebSearch"},
	{Name: "spawn_agent", As: "Agent", Keys: []string{"message", "prompt", "task_name", "description", "agent_type", "subagent_type"}},
	{Name: "send_input", As: "Agent", Keys: []string{"message", "prompt"}},
	{Name: "send_message", As: "Agent", Keys: []string{"message", "prompt"}},
	{Name: "followup_task", As: "Agent", Keys: []string{"message", "prompt"}},
	{Name: "resume_agent", As: "TaskOutput"},
	{Name: "wait", As: "TaskOutput"},
	{Name: "wait_agent", As: "TaskOutput"},
	{Name: "list_agents", As: "TaskOutput"},
	{Name: "list_agent_models", As: "TaskOutput"},
	{Name: "close_agent", As: "TaskStop"},
	{Name: "interrupt_agent", As: "TaskStop"},
	{Name: "update_plan", As: "TodoWrite"},
	{Name: "get_goal", As: "TodoWrite"},
	{Name: "create_goal", As: "TodoWrite"},
	{Name: "update_goal", As: "TodoWrite"},
	{Name: "tool_search", As: "ToolSearch"},
	{Name: "request_user_input", As: "AskUserQuestion"},
	{Name: "request_permissions", As: "AskUserQuestion"},
	{Name: "list_mcp_resources", As: "ListMcpResourcesTool"},
	{Name: "list_mcp_resource_templates", As: "ListMcpResourcesTool"},
	{Name: "read_mcp_resource", As: "ReadMcpResourceTool"},
}

// translate takes a name as hooks give it: a namespace runs into the tool's name.
func translate(name string, input host.Value) host.Call {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "collaboration"), "multi_agent_v1")
	call, _ := tools.Translate(name, input)
	return call
}

func command(input host.Object) host.Call { return executionOf(input).call() }

// executionOf reads the arguments of a shell tool, as the transcript has them.
func executionOf(arguments host.Object) execution {
	return execution{
		command:   cmp.Or(arguments.Text("cmd"), arguments.Text("command"), commandLine(arguments.Get("command").List())),
		dir:       arguments.Text("workdir"),
		shell:     arguments.Text("shell"),
		escalated: arguments.Text("sandbox_permissions") == "require_escalated",
	}
}

// commandLine undoes Codex's wrapping of a command in a login shell.
func commandLine(argv []string) string {
	if len(argv) == 3 && isUsualShell(argv[0]) && (argv[1] == "-lc" || argv[1] == "-c") {
		return argv[2]
	}
	return host.Quote(argv...)
}
