package install

import (
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/internal/platform"
)

func cursor() Agent {
	folder := func(site Site) string { return filepath.Join(site.Home, ".cursor") }
	hooks := flatHooks{
		commandKey: "command", timeoutKey: "timeout", failClosed: "failClosed",
		gates: "preToolUse beforeMCPExecution", watchers: "beforeSubmitPrompt afterAgentResponse postToolUse postToolUseFailure",
	}
	command := func(site Site) string { return strings.TrimPrefix(site.line("cursor"), callOperator) } // Cursor adds its own
	return Agent{
		Effect: "Risky calls will be denied until you say yes in the chat or run `autogate approve`. Cursor's own prompts stay. " +
			"This follows Cursor's documentation, and has not been tested with Cursor.",
		OnFailure: "If the gate crashes, hangs or is removed, Cursor blocks every call.",
		folder:    folder,
		files: func(site Site) []file {
			return []file{hooks.file(filepath.Join(folder(site), "hooks.json"), command(site))}
		},
		registered: hooks.registered,
		canary:     `{"hook_event_name":"preToolUse","workspace_roots":[%[1]s],"tool_name":"Shell","tool_input":{"command":%[2]s}}`,
		managed: func(site Site) ([]Change, error) {
			content, err := hooks.edit(nil, command(site))
			path := platform.Pick("/etc/cursor/hooks.json", "/Library/Application Support/Cursor/hooks.json", `C:\ProgramData\Cursor\hooks.json`)
			return []Change{{Path: path, After: content}}, err
		},
		obstacles: func(Site, string) []Finding { return nil },
	}
}
