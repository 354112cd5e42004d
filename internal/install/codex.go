package install

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/internal/platform"
)

func codex() Agent {
	folder := func(site Site) string {
		dir := site.Folder("CODEX_HOME", ".codex")
		// Codex resolves links in the variable, and trust goes by the path.
		if resolved, err := filepath.EvalSymlinks(dir); err == nil && site.Getenv("CODEX_HOME") != "" {
			return resolved
		}
		return dir
	}
	hooks := func(site Site) hookSet {
		watcher := handler{Type: "command", Command: site.line("codex"), Timeout: timeoutSeconds}
		gate := watcher
		gate.OnFailure = "block"
		return hooksFor("PreToolUse", gate, watcher, "PermissionRequest", "UserPromptSubmit", "PostToolUse")
	}
	trustOf := func(site Site) codexTrust { return codexTrust{filepath.Join(folder(site), "hooks.json"), hooks(site)} }
	return Agent{
		Effect: "Risky calls will be denied until you say yes in the chat or run `autogate approve`, and routine calls run without a prompt. " +
			"Codex's sandbox stays, and it still asks before a routine command leaves it. The hooks are marked as trusted, or Codex would skip them.",
		OnFailure: "If the gate crashes, hangs or is removed, Codex blocks every call.",
		folder:    folder,
		files: func(site Site) []file {
			trust := trustOf(site)
			return []file{trust.hooks.file(trust.hooksPath), {path: filepath.Join(folder(site), "config.toml"), add: trust.add, remove: trust.remove}}
		},
		registered: registeredFor("PreToolUse"),
		canary:     commonCanary("PreToolUse", "Bash"),
		managed: func(site Site) ([]Change, error) {
			var text strings.Builder
			fmt.Fprintf(&text, "[features]\nhooks = true\n\n[hooks]\n%smanaged_dir = %s\n", platform.Pick("", "", "windows_"), jsonString(filepath.Dir(site.Program[0])))
			for _, hook := range hooks(site) {
				fmt.Fprintf(&text, "\n[[hooks.%[1]s]]\n[[hooks.%[1]s.hooks]]\ntype = \"command\"\ncommand = %s\ntimeout = %d\n",
					hook.event, jsonString(hook.handler.Command), timeoutSeconds)
				if hook.handler.OnFailure != "" {
					fmt.Fprintf(&text, "onFailure = %s\n", jsonString(hook.handler.OnFailure))
				}
			}
			const unix = "/etc/codex/requirements.toml"
			return []Change{{Path: platform.Pick(unix, unix, `C:\ProgramData\OpenAI\Codex\requirements.toml`), After: []byte(text.String())}}, nil
		},
		obstacles: func(site Site, project string) []Finding {
			config := filepath.Join(folder(site), "config.toml")
			findings := []Finding{trustOf(site).check(config)}
			for _, path := range []string{config, filepath.Join(project, ".codex", "config.toml")} {
				findings = append(findings, codexSwitchedOff(path)...)
			}
			return findings
		},
	}
}

func codexSwitchedOff(path string) []Finding {
	config, err := readCodexConfig(path)
	if err != nil {
		return []Finding{unreadable(checkEnabled, err)}
	}
	for _, key := range []string{"hooks", "codex_hooks"} {
		if config.Features[key] == false {
			return []Finding{offIn(path, "features."+key)}
		}
	}
	return nil
}
