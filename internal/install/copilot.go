package install

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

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

// copilotEvents are those that the gate is registered for. Copilot blocks on any failing exit status by itself.
const copilotEvents = "permissionRequest postToolUse postToolUseFailure preToolUse userPromptSubmitted"

// editCopilot updates the gate's handlers in its hook file or, with no command, takes them out. All else stays.
func editCopilot(content []byte, command string) ([]byte, error) {
	document, err := jsonc.Parse(content)
	if err != nil {
		return nil, err
	}
	var file copilotHooks
	if _, err := document.Get(&file); err != nil {
		return nil, err
	}
	if file.Version == 0 && command != "" {
		err = document.Set(1, "version")
	}
	for event := range strings.FieldsSeq(copilotEvents) {
		if command != "" && !slices.ContainsFunc(file.Hooks[event], copilotHandler.isOurs) {
			err = errors.Join(err, document.Append(copilotHandler{"command", command, timeoutSeconds}, "hooks", event))
		}
	}
	for event, handlers := range file.Hooks {
		for i, old := range slices.Backward(handlers) {
			if old.isOurs() {
				err = errors.Join(err, old.edit(document, command, "hooks", event, strconv.Itoa(i)))
			}
		}
	}
	var left map[string]any
	if _, getErr := document.Get(&left); getErr == nil && len(left) == 1 && left["version"] != nil {
		return nil, err
	}
	return document.Bytes(), err
}

func (h copilotHandler) isOurs() bool { return handler{Command: h.Bash}.isOurs() }

func (h copilotHandler) edit(document *jsonc.Document, command string, path ...string) (err error) {
	old := handler{Command: h.Bash}
	bash := old.rest()
	if command != "" {
		bash, _ = updatedCommand(old, handler{Command: command})
	}
	if bash == "" {
		return errors.Join(document.Remove(path...), document.Prune(path[:2]...))
	}
	if command != "" && h.TimeoutSec < timeoutSeconds {
		err = document.Set(timeoutSeconds, append(path, "timeoutSec")...)
	}
	if bash != h.Bash {
		err = errors.Join(err, document.Set(bash, append(path, "bash")...))
	}
	return err
}

func copilot() Agent {
	folder := func(site Site) string { return site.Folder("COPILOT_HOME", ".copilot") }
	add := func(site Site, content []byte) ([]byte, error) {
		return editCopilot(content, host.Quote(site.command("copilot")...))
	}
	return Agent{
		Effect: "Routine commands, edits and MCP calls will run without a prompt on Linux, unless you have deny rules in Copilot, which an allow would override. " +
			"Copilot's other prompts stay; with `copilot --allow-all` only the gate asks.",
		OnFailure: "If the gate crashes or is removed, Copilot blocks every call. If it freezes for 200 s, only Copilot's own prompts are left.",
		usesShell: true,
		folder:    folder,
		files: func(site Site) []file {
			return []file{{
				path:   filepath.Join(folder(site), "hooks", "autogate.json"),
				add:    func(content []byte) ([]byte, error) { return add(site, content) },
				remove: func(content []byte) ([]byte, error) { return editCopilot(content, "") },
			}}
		},
		registered: func(content []byte) ([]string, error) {
			var hooks copilotHooks
			err := jsonc.Unmarshal(content, &hooks)
			if i := slices.IndexFunc(hooks.Hooks["preToolUse"], copilotHandler.isOurs); i >= 0 {
				return handler{Command: hooks.Hooks["preToolUse"][i].Bash}.argv(), err
			}
			return nil, err
		},
		canary: `{"cwd":%[1]s,"toolName":"bash","toolArgs":{"command":%[2]s}}`,
		managed: func(site Site) ([]Change, error) {
			policy, err := add(site, nil)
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
