package copilot

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/internal/host"
)

var fileKeys = []string{"path", "file_path", "file_text", "content", "old_str", "old_string", "new_str", "new_string"}

var tools = host.Tools{
	{Name: "bash", As: "Bash"},
	{Name: "write_bash", As: "Bash", Keys: []string{"input", "command"}},
	{Name: "powershell", As: "PowerShell"},
	{Name: "view", As: "Read", Keys: fileKeys},
	{Name: "create", As: "Write", Keys: fileKeys},
	{Name: "edit", As: "Edit", Keys: fileKeys},
	// The other spelling has Claude Code's names with Copilot's keys.
	{Name: "Read", As: "Read", Keys: fileKeys},
	{Name: "Write", As: "Write", Keys: fileKeys},
	{Name: "Edit", As: "Edit", Keys: fileKeys},
	{Name: "Grep", Convert: grep},
	{Name: "apply_patch", As: "Patch", Keys: []string{"input", "patch"}},
	{Name: "grep", Convert: grep},
	{Name: "rg", Convert: grep},
	{Name: "glob", As: "Glob"},
	{Name: "lsp", As: "LSP"},
	{Name: "web_fetch", As: "WebFetch"},
	{Name: "web_search", As: "WebSearch"},
	{Name: "task", As: "Agent", Keys: []string{"agent_type", "subagent_type"}},
	{Name: "write_agent", As: "Agent", Keys: []string{"message", "prompt"}},
	{Name: "skill", As: "Skill"},
	{Name: "ask_user", As: "AskUserQuestion"},
	{Name: "exit_plan_mode", As: "ExitPlanMode"},
	{Name: "read_bash", As: "TaskOutput"},
	{Name: "list_bash", As: "TaskOutput"},
	{Name: "read_agent", As: "TaskOutput"},
	{Name: "list_agents", As: "TaskOutput"},
	{Name: "stop_bash", As: "TaskStop"},
	{Name: "fetch_copilot_cli_documentation", As: "ToolSearch"},
	{Name: "session_store_sql", As: "ToolSearch"},
	{Name: "sql", As: "TodoWrite"}, // the session's own list of things to do
	{Name: "update_todo", As: "TodoWrite"},
	{Name: "report_intent", As: "TodoWrite"},
	{Name: "task_complete", As: "TodoWrite"},
}

// translate takes the names of MCP servers from Copilot's folder, if one is given.
func translate(name string, input host.Value, folder string) host.Call {
	if input.Kind() == '"' && strings.HasPrefix(input.Text(), "*** Begin Patch") {
		return host.Call{Tool: "Patch", Input: host.With("patch", input).JSON()}
	}
	call, listed := tools.Translate(name, input)
	if listed || !strings.Contains(name, "-") {
		return call
	}
	servers := []string{"github-mcp-server"}
	if folder != "" {
		config, _ := host.ReadConfig(filepath.Join(folder, "mcp-config.json")) // without it the name is split at its first dash
		for _, server := range host.Row(config).Get("mcpServers").Object() {
			servers = append(servers, server.Name)
		}
	}
	call.Tool = host.SplitMCP(name, "-", servers)
	return call
}

// grep is a Grep call, or for several folders the command that reads the same files.
func grep(input host.Object) host.Call {
	paths, glob := append(input.Get("paths").List(), input.Get("path").List()...), input.Text("glob")
	if len(paths) > 1 {
		return host.Shell(host.Quote(append([]string{"grep", "-r", "--include", cmp.Or(glob, "*"), "-e", input.Text("pattern"), "--"}, paths...)...))
	}
	fields := host.With("pattern", input.Text("pattern")).With("path", cmp.Or(strings.Join(paths, ""), "."))
	if glob != "" {
		fields = fields.With("glob", glob)
	}
	return host.Call{Tool: "Grep", Input: fields.JSON()}
}

// prompted reads a permission request for an edit or an MCP tool, whose prompts an earlier allow does not spare.
func prompted(name string, input host.Value) (call host.Call, ok bool) {
	if server, tool, isMCP := strings.Cut(name, "/"); isMCP {
		return host.Call{Tool: host.MCPTool(server, tool), Input: input}, true
	}
	edit := input.Object()
	heading, hunks, found := strings.Cut(edit.Text("diff"), "\n@@")
	if name != "edit" || !found || strings.Contains(heading, "\ndelete") {
		return call, false
	}
	change := "*** Update File: " + edit.Text("file_path") + "\n@@" + hunks
	if strings.Contains(heading, "\ncreate file mode") {
		_, lines, _ := strings.Cut(hunks, "\n")
		change = "*** Add File: " + edit.Text("file_path") + "\n" + lines
	}
	patch := "*** Begin Patch\n" + strings.TrimSuffix(change, "\n") + "\n*** End Patch\n"
	return host.Call{Tool: "Patch", Input: host.With("patch", patch).JSON()}, true
}
