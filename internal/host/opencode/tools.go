package opencode

import (
	"os"

	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/platform"
)

var fileKeys = []string{"filePath", "file_path", "oldString", "old_string", "newString", "new_string", "replaceAll", "replace_all"}

var tools = host.Tools{
	{Name: "bash", As: "Bash", Dir: "workdir"},
	{Name: "read", As: "Read", Keys: fileKeys},
	{Name: "write", As: "Write", Keys: fileKeys},
	{Name: "edit", As: "Edit", Keys: fileKeys},
	{Name: "patch", As: "Patch", Keys: []string{"patchText", "patch"}},
	{Name: "apply_patch", As: "Patch", Keys: []string{"patchText", "patch"}},
	{Name: "list", As: "LS"},
	{Name: "glob", As: "Glob"},
	{Name: "grep", As: "Grep", Keys: []string{"include", "glob"}},
	{Name: "lsp", As: "LSP"},
	{Name: "webfetch", As: "WebFetch"},
	{Name: "websearch", As: "WebSearch"},
	{Name: "codesearch", As: "WebSearch"},
	{Name: "task", As: "Agent"},
	{Name: "skill", As: "Skill", Keys: []string{"name", "skill"}},
	{Name: "question", As: "AskUserQuestion"},
	{Name: "plan_enter", As: "EnterPlanMode"},
	{Name: "plan_exit", As: "ExitPlanMode"},
	{Name: "list_mcp_resources", As: "ListMcpResourcesTool"},
	{Name: "read_mcp_resource", As: "ReadMcpResourceTool"},
	{Name: "todowrite", As: "TodoWrite"},
	{Name: "todoread", As: "TodoWrite"},
	{Name: "invalid", As: "TodoWrite"}, // only tells the model that its call was malformed
}

func translate(name string, args host.Value, servers []string) host.Call {
	call, listed := tools.Translate(name, args)
	if name == "bash" && platform.IsWindows() {
		return call.RunBy(os.Getenv("SHELL"))
	}
	if !listed {
		call.Tool = host.SplitMCP(name, "_", servers)
	}
	return call
}
