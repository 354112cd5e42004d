package cursor

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/internal/host"
)

const mcpPrefix = "MCP:"

var tools = host.Tools{
	{Name: "Shell", Convert: shell},
	{Name: "Read", Convert: read},
	{Name: "Delete", Convert: remove},
	{Name: "Grep", As: "Grep", Keys: []string{"file_path", "path"}},
	{Name: "List", As: "LS", Keys: []string{"file_path", "path"}},
	{Name: "ReadLints", As: "LSP"},
	{Name: "Fetch", As: "WebFetch"},
	{Name: "WebSearch", As: "WebSearch", Keys: []string{"search_term", "query"}},
	{Name: "Task", As: "Agent"},
	{Name: "WriteShellStdin", As: "TaskOutput"}, // the payload has only the length of what is typed
	{Name: "ListMcpResources", As: "ListMcpResourcesTool"},
	{Name: "FetchMcpResource", Convert: fetchResource},
}

func translate(name string, input host.Value) host.Call {
	if tool, ok := strings.CutPrefix(name, mcpPrefix); ok {
		return host.Call{Tool: host.MCPTool("", tool), Input: input}
	}
	call, _ := tools.Translate(name, input)
	return call
}

func shell(input host.Object) host.Call {
	call := host.Call{Tool: host.ShellTool(""), Input: host.Value("{}"), Dir: cmp.Or(input.Text("cwd"), input.Text("working_directory"))}
	if command := input.Get("command"); command != nil {
		call.Input = host.With("command", command).JSON()
	}
	return call
}

// read stands for the whole file, because Cursor makes each edit by reading all of it and writing it back.
func read(input host.Object) host.Call {
	return host.Call{Tool: "Read", Input: host.With("file_path", input.Text("file_path")).With("limit", host.Value("1000000")).JSON()}
}

func remove(input host.Object) host.Call {
	return host.Call{Tool: "Patch", Input: host.With("patch", "*** Begin Patch\n*** Delete File: "+input.Text("file_path")+"\n*** End Patch\n").JSON()}
}

func fetchResource(input host.Object) host.Call {
	if path := input.Text("download_path"); path != "" {
		return host.Shell(host.Quote("curl", "-o", path, "--", input.Text("uri")))
	}
	return host.Call{Tool: "ReadMcpResourceTool", Input: host.With("server", input.Text("server")).With("uri", input.Text("uri")).JSON()}
}
