package install

import (
	"path/filepath"

	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/jsonc"
)

type copilotHooks struct {
	Version int                         `json:"version"`
	Hooks   map[string][]copilotHandler `json:"hooks"`
}

type copilotHandler struct {
	Type       string `json:"type"`
	Bash       string `json:"bash"`
	TimeoutSec int    `json:"timeoutSec"`
}

func copilot() Agent {
	folder := func(site Site) string { return site.Folder("COPILOT_HOME", ".copilot") }
	content := func(site Site) ([]byte, error) {
		// Copilot blocks on any failing exit status by itself.
		run := []copilotHandler{{"command", host.Quote(site.command("copilot")...), timeoutSeconds}}
		return indented(copilotHooks{1, map[string][]copilotHandler{
			"preToolUse": run, "permissionRequest": run, "postToolUse": run, "postToolUseFailure": run, "userPromptSubmitted": run,
		}})
	}
	return Agent{
		Effect: "Routine commands, edits and MCP calls will run without a prompt on Linux, unless you have deny rules in Copilot, which an allow would override. " +
			"Copilot's other prompts stay; with `copilot --allow-all` only the gate asks.",
		OnFailure: "If the gate crashes or is removed, Copilot blocks every call. If it freezes for 200 s, only Copilot's own prompts are left.",
		usesShell: true,
		folder:    folder,
		files: func(site Site) []file {
			return []file{ownFile(filepath.Join(folder(site), "hooks", "autogate.json"), " copilot --deadline ", func() ([]byte, error) { return content(site) })}
		},
		registered: func(content []byte) ([]string, error) {
			var hooks copilotHooks
			if err := jsonc.Unmarshal(content, &hooks); err != nil || len(hooks.Hooks["preToolUse"]) == 0 {
				return nil, err
			}
			return handler{Command: hooks.Hooks["preToolUse"][0].Bash}.argv(), nil
		},
		canary: `{"cwd":%[1]s,"toolName":"bash","toolArgs":{"command":%[2]s}}`,
		managed: func(site Site) ([]Change, error) {
			policy, err := content(site)
			return []Change{{Path: "/etc/github-copilot/policy.d/autogate.json", After: policy}}, err
		},
		obstacles: func(site Site, project string) []Finding {
			return switchedOff("true", []string{"disableAllHooks"},
				filepath.Join(folder(site), "config.json"), filepath.Join(folder(site), "settings.json"),
				filepath.Join(project, ".github", "copilot", "settings.json"), filepath.Join(project, ".github", "copilot", "settings.local.json"),
				filepath.Join(project, ".claude", "settings.json"), filepath.Join(project, ".claude", "settings.local.json"))
		},
	}
}
