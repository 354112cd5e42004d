package install

import (
	"crypto/rand"
	"path/filepath"
	"slices"

	"github.com/autogate/autogate/internal/platform"
)

// hookName is what hosts that name their hooks call this one.
const hookName = "autogate"

// allowAllPolicy has the lowest priority of the user's tier, so each rule of theirs beats it.
const allowAllPolicy = "# " + ownMark + ` --sole-approver: the gate decides in place of Gemini's prompts.
[[rule]]
toolName = ["run_shell_command", "write_file", "replace", "web_fetch"]
decision = "allow"
priority = 0
allowRedirection = true
modes = ["default", "autoEdit"]
`

// millisecondHooks are the handlers of Gemini CLI and of Qwen Code, its fork.
func millisecondHooks(command, event string, others ...string) hookSet {
	watcher := handler{Type: "command", Name: hookName, Command: command + platform.Pick(orFails, orFails, orFailsPowerShell), Timeout: timeoutSeconds * 1000}
	gate := watcher
	gate.Command = command + platform.Pick(orBlocks, orBlocks, orBlocksPowerShell) // these hosts would run the call after a crash
	return hooksFor(event, gate, watcher, others...)
}

func gemini() Agent {
	folder := func(site Site) string {
		return filepath.Join(site.Folder("GEMINI_CLI_HOME", "."), ".gemini")
	}
	hooks := func(site Site) hookSet {
		return millisecondHooks(site.line("gemini"), "BeforeTool", "BeforeAgent", "AfterTool")
	}
	return Agent{
		Effect: "Risky calls will be denied until you say yes in the chat or run `autogate approve`. " +
			"Gemini's own prompts stay, unless you add --sole-approver: then routine calls run without a prompt.",
		OnFailure: "If the gate crashes or is removed, Gemini blocks every call. If it freezes for 200 s, or the folder is not trusted, " +
			"only Gemini's own prompts are left: none with --yolo, and with --sole-approver none for commands and edits.",
		folder: folder,
		files: func(site Site) []file {
			policy := ownFile(filepath.Join(folder(site), "policies", "autogate.toml"), func([]byte) (before, wanted []byte, err error) {
				return []byte(allowAllPolicy), []byte(allowAllPolicy), nil
			})
			if !site.SoleApprover {
				policy.add = func(content []byte) ([]byte, error) { return content, nil }
			}
			return []file{hooks(site).file(filepath.Join(folder(site), "settings.json")), policy}
		},
		registered: registeredFor("BeforeTool"),
		canary:     commonCanary("BeforeTool", "run_shell_command"),
		managed: func(site Site) ([]Change, error) {
			path := platform.Pick("/etc/gemini-cli/settings.json", "/Library/Application Support/GeminiCli/settings.json", `C:\ProgramData\gemini-cli\settings.json`)
			// A repository can disable any hook whose name it knows, a managed one too.
			set, name := hooks(site), hookName+"-"+rand.Text()
			for i := range set {
				set[i].handler.Name = name
			}
			return set.managedFile(path, map[string]any{"hooksConfig": map[string]any{"enabled": true}})
		},
		obstacles: func(site Site, project string) []Finding {
			files := []string{filepath.Join(folder(site), "settings.json"), filepath.Join(project, ".gemini", "settings.json")}
			return slices.Concat(
				switchedOff("false", []string{"hooksConfig", "enabled"}, files...),
				switchedOff(`"`+hookName+`"`, []string{"hooksConfig", "disabled"}, files...))
		},
	}
}
