package install

import (
	"path/filepath"

	"github.com/autogate/autogate/internal/platform"
)

func copilot() Agent {
	folder := func(site Site) string { return site.Folder("COPILOT_HOME", ".copilot") }
	// Copilot blocks on any failing exit status by itself.
	hooks := flatHooks{
		commandKey: platform.Pick("bash", "bash", "powershell"), timeoutKey: "timeoutSec",
		gates: "preToolUse permissionRequest", watchers: "userPromptSubmitted postToolUse postToolUseFailure",
	}
	return Agent{
		Effect: "Routine commands, edits and MCP calls will run without a prompt on Linux, unless you have deny rules in Copilot, which an allow would override. " +
			"Copilot's other prompts stay; with `copilot --allow-all` only the gate asks.",
		OnFailure: "If the gate crashes or is removed, Copilot blocks every call. If it freezes for 200 s, only Copilot's own prompts are left.",
		folder:    folder,
		files: func(site Site) []file {
			return []file{hooks.file(filepath.Join(folder(site), "hooks", "autogate.json"), site.line("copilot"))}
		},
		registered: hooks.registered,
		canary:     `{"cwd":%[1]s,"toolName":"bash","toolArgs":{"command":%[2]s}}`,
		managed: func(site Site) ([]Change, error) {
			const unix = "/etc/github-copilot/policy.d/autogate.json"
			policy, err := hooks.edit(nil, site.line("copilot"))
			return []Change{{Path: platform.Pick(unix, unix, `C:\ProgramData\GitHub\Copilot\policy.d\autogate.json`), After: policy}}, err
		},
		obstacles: func(site Site, project string) []Finding {
			return switchedOff("true", []string{"disableAllHooks"},
				filepath.Join(folder(site), "config.json"), filepath.Join(folder(site), "settings.json"),
				filepath.Join(project, ".github", "copilot", "settings.json"), filepath.Join(project, ".github", "copilot", "settings.local.json"),
				filepath.Join(project, ".claude", "settings.json"), filepath.Join(project, ".claude", "settings.local.json"))
		},
	}
}
