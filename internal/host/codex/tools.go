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
	{Name: "write_stdin", As: host.UsualShell, Keys: []string{"chars", "command"}},
	{Name: "apply_patch", As: "Patch", Keys: []string{"command", "patch", "input", "patch"}},
	{Name: "view_image", As: "Read", Keys: []string{"path", "file_path"}},
	{Name: "web_search", As: "WebSearch"},
	{Name: "webrun", Convert: browse},
	{Name: "image_genimagegen", As: "GenerateImage", Keys: []string{"referenced_image_paths", "files"}},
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
	{Name: "request_plugin_install", As: "AskUserQuestion"},
	// These return at once. The answer is the person's next message.
	{Name: "request_user_input_async", As: "SendUserMessage"},
	{Name: "send_message_to_user_async", As: "SendUserMessage"},
	{Name: "send_user_message_async", As: "SendUserMessage"},
	{Name: "clocksleep", As: "Sleep"},
	{Name: "clockcurr_time", As: "Sleep"},
	{Name: "wait_for_environment", As: "Sleep"},
	{Name: "list_available_plugins_to_install", As: "ToolSearch"},
	{Name: "skillslist", As: "ToolSearch"},
	{Name: "skillsread", As: "Skill"},
	// These reach only Codex's own record of its work.
	{Name: "get_context_remaining", As: "TodoRead"},
	{Name: "new_context", As: "TodoWrite"},
	{Name: "memorieslist", As: "TodoRead"},
	{Name: "memoriesread", As: "TodoRead"},
	{Name: "memoriessearch", As: "TodoRead"},
	{Name: "memoriesadd_ad_hoc_note", As: "TodoWrite"},
	{Name: "historylist_windows", As: "TodoRead"},
	{Name: "historylist_items", As: "TodoRead"},
	{Name: "historyread_item", As: "TodoRead"},
	{Name: "historysearch_contents", As: "TodoRead"},
	{Name: "noteslist_files_by_prefix", As: "TodoRead"},
	{Name: "notesread_file", As: "TodoRead"},
	{Name: "notessearch_contents", As: "TodoRead"},
	{Name: "notesappend_to_file", As: "TodoWrite"},
	{Name: "noteswrite_file", As: "TodoWrite"},
	{Name: "list_mcp_resources", As: "ListMcpResourcesTool"},
	{Name: "list_mcp_resource_templates", As: "ListMcpResourcesTool"},
	{Name: "read_mcp_resource", As: "ReadMcpResourceTool"},
}

// translate takes a name as hooks give it: a namespace runs into the tool's name.
func translate(name string, input host.Value) host.Call {
	// The tools in these namespaces also go by their bare names.
	for _, namespace := range [...]string{"functions", "collaboration", "multi_agent_v1", "goals", "message_user", "permissions"} {
		if call, listed := tools.Translate(strings.TrimPrefix(name, namespace), input); listed {
			return call
		}
	}
	return host.Call{Tool: name, Input: input}
}

// browse reads a batch of searches and pages to open. A page is an address, or the id of an earlier result.
func browse(input host.Object) host.Call {
	var queries, urls []string
	for _, operation := range input {
		for item := range operation.Value.Items() {
			if page := item.Object().Text("ref_id"); strings.ContainsAny(page, ".:/") {
				urls = append(urls, page)
			} else if page == "" {
				queries = append(queries, strings.TrimSpace(item.Strings()))
			}
		}
	}
	if len(queries) == 0 && len(urls) == 1 {
		return host.Call{Tool: "WebFetch", Input: host.With("url", urls[0]).JSON()}
	}
	return host.Call{Tool: "WebSearch", Input: host.With("query", strings.Join(queries, "\n")).With("urls", urls).JSON()}
}

func command(input host.Object) host.Call { return executionOf(input).call() }

// executionOf reads the arguments of a shell tool, as the transcript has them.
func executionOf(arguments host.Object) execution {
	run := execution{
		command:   cmp.Or(arguments.Text("cmd"), arguments.Text("command")),
		dir:       arguments.Text("workdir"),
		shell:     arguments.Text("shell"),
		escalated: arguments.Text("sandbox_permissions") == "require_escalated",
	}
	if run.command == "" { // a list of words, which is quoted as for sh
		run.command, run.shell = commandLine(arguments.Get("command").List()), "sh"
	}
	return run
}

// finished reads the words that Codex started a command with.
func finished(argv []string, dir string) execution {
	if last := len(argv) - 1; last > 1 && host.ShellTool(argv[0]) == "PowerShell" && argv[last-1] == "-Command" {
		return execution{command: argv[last], dir: dir, shell: "pwsh"}
	}
	return execution{command: commandLine(argv), dir: dir, shell: "sh"}
}

// commandLine undoes Codex's wrapping of a command in a login shell.
func commandLine(argv []string) string {
	if len(argv) == 3 && isUsualShell(argv[0]) && (argv[1] == "-lc" || argv[1] == "-c") {
		return argv[2]
	}
	return host.Quote(argv...)
}
