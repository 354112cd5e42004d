package gemini

import (
	"strings"

	"github.com/autogate/autogate/internal/host"
)

var tools = host.Tools{
	{Name: "run_shell_command", As: host.UsualShell, Keys: []string{"is_background", "run_in_background"}, Dir: "dir_path"},
	{Name: "read_file", As: "Read", Keys: []string{"absolute_path", "file_path"}},
	{Name: "read_many_files", Convert: readMany},
	{Name: "write_file", As: "Write"},
	{Name: "replace", As: "Edit", Keys: []string{"allow_multiple", "replace_all"}},
	{Name: "list_directory", As: "LS", Keys: []string{"dir_path", "path"}},
	{Name: "glob", As: "Glob", Keys: []string{"dir_path", "path"}},
	{Name: "grep_search", As: "Grep", Keys: []string{"dir_path", "path", "include_pattern", "glob"}},
	{Name: "web_fetch", Convert: fetch},
	{Name: "google_web_search", As: "WebSearch"},
	{Name: "invoke_agent", As: "Agent", Keys: []string{"agent_name", "subagent_type"}},
	{Name: "activate_skill", As: "Skill", Keys: []string{"name", "skill"}},
	{Name: "ask_user", As: "AskUserQuestion"},
	{Name: "enter_plan_mode", As: "EnterPlanMode"},
	{Name: "exit_plan_mode", As: "ExitPlanMode"},
	{Name: "list_background_processes", As: "TaskOutput"},
	{Name: "read_background_output", As: "TaskOutput"},
	{Name: "list_mcp_resources", As: "ListMcpResourcesTool"},
	{Name: "read_mcp_resource", As: "ReadMcpResourceTool"},
	{Name: "get_internal_docs", As: "ToolSearch"},
	{Name: "write_todos", As: "TodoWrite"},
	{Name: "update_topic", As: "TodoWrite"},
	{Name: "complete_task", As: "TodoWrite"},
}

func translate(name string, input host.Value) host.Call {
	call, _ := tools.Translate(name, input)
	if rest, isMCP := strings.CutPrefix(name, "mcp_"); isMCP {
		call.Tool = host.SplitMCP(rest, "_", nil)
	} else if strings.HasPrefix(name, "tracker_") {
		call.Tool = "TodoWrite"
	}
	return call
}

// readMany is the command that reads the same files, folders and globs.
func readMany(input host.Object) host.Call {
	var command strings.Builder
	command.WriteString("grep -r -e . --")
	for _, pattern := range input.Get("include").List() {
		command.WriteByte(' ')
		for _, r := range pattern {
			if strings.ContainsRune("*?[]{},", r) {
				command.WriteRune(r)
			} else {
				command.WriteString(host.Quote(string(r)))
			}
		}
	}
	return host.Shell(command.String())
}

// fetch picks the addresses out of the prompt, as Gemini does.
func fetch(input host.Object) host.Call {
	prompt, urls := input.Text("prompt"), input.Get("url").List()
	for word := range strings.FieldsSeq(prompt) {
		if strings.Contains(word, "://") {
			urls = append(urls, word)
		}
	}
	if len(urls) > 1 {
		return host.Shell("curl " + host.Quote(urls...))
	}
	return host.Call{Tool: "WebFetch", Input: host.With("url", strings.Join(urls, "")).With("prompt", prompt).JSON()}
}
