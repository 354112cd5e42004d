package install

import (
	"path/filepath"

	"github.com/autogate/autogate/internal/platform"
)

func qwen() Agent {
	folder := func(site Site) string { return site.Folder("QWEN_HOME", ".qwen") }
	hooks := func(site Site) hookSet {
		set := millisecondHooks(site.line("qwen"), "PreToolUse", "PermissionRequest", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure")
		for i := range set {
			set[i].handler.Shell = platform.Pick("", "", "powershell") // else it depends on the terminal
		}
		return set
	}
	return Agent{
		Effect:    "Routine calls will run without a prompt. Your deny and ask rules still hold.",
		OnFailure: "If the gate crashes or is removed, Qwen Code blocks every call. If it freezes for 200 s, only Qwen's own prompts are left.",
		folder:    folder,
		files: func(site Site) []file {
			return []file{hooks(site).file(filepath.Join(folder(site), "settings.json"))}
		},
		registered: registeredFor("PreToolUse"),
		canary:     commonCanary("PreToolUse", "run_shell_command"),
		managed: func(site Site) ([]Change, error) {
			path := platform.Pick("/etc/qwen-code/settings.json", "/Library/Application Support/QwenCode/settings.json", `C:\ProgramData\qwen-code\settings.json`)
			return hooks(site).managedFile(path, map[string]any{"disableAllHooks": false})
		},
		obstacles: func(site Site, project string) []Finding {
			return switchedOff("true", []string{"disableAllHooks"},
				filepath.Join(folder(site), "settings.json"), filepath.Join(project, ".qwen", "settings.json"))
		},
	}
}
