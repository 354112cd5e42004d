package install

import (
	"bytes"
	_ "embed"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/platform"
)

//go:embed plugin/autogate.ts
var plugin []byte

// commandLine starts the one line of the plugin that install fills in.
const commandLine = "const command: [string, ...string[]] = "

func pluginFor(site Site) ([]byte, error) {
	_, wanted, err := site.plugin(nil)
	return wanted, err
}

// plugin returns the plugin with the command that the old one has, and with that command brought up to date.
func (s Site) plugin(old []byte) (before, wanted []byte, err error) {
	oldList, command := commandList(old), s.command("opencode")
	if words := jsonc.Value(oldList).List(); gateWords(words) > 0 {
		command = withFlags(command, words)
	} else {
		oldList = nil // a command of the person's own making
	}
	list, err := json.Marshal(command)
	return bytes.Replace(plugin, commandList(plugin), oldList, 1), bytes.Replace(plugin, commandList(plugin), list, 1), err
}

func commandList(source []byte) []byte {
	_, rest, _ := bytes.Cut(source, []byte(commandLine))
	list, _, _ := bytes.Cut(rest, []byte("\n"))
	return bytes.TrimRight(list, ";\r")
}

func opencode() Agent {
	folder := func(site Site) string { return filepath.Join(site.Folder("XDG_CONFIG_HOME", ".config"), "opencode") }
	return Agent{
		Effect: "Risky calls will be denied until you say yes in the chat or run `autogate approve`. " +
			"Routine calls run without a prompt, unless your OpenCode permissions ask.",
		OnFailure: "If the gate crashes, hangs or is removed, the plugin blocks every call. If OpenCode does not load the plugin, only its own permissions are left.",
		folder:    folder,
		files: func(site Site) []file {
			return []file{ownFile(filepath.Join(folder(site), "plugins", "autogate.ts"), site.plugin)}
		},
		registered: func(content []byte) (command []string, err error) {
			if list := commandList(content); len(list) > 0 {
				err = json.Unmarshal(list, &command)
			}
			return command, err
		},
		canary: `{"directory":%[1]s,"input":{"tool":"bash"},"output":{"args":{"command":%[2]s}}}`,
		managed: func(site Site) ([]Change, error) {
			dir := platform.Pick("/etc/opencode", "/Library/Application Support/opencode", `C:\ProgramData\opencode`)
			source, err := pluginFor(site)
			if err != nil {
				return nil, err
			}
			config, err := indented(map[string]any{"plugin": []string{"./autogate.ts"}})
			return []Change{{Path: filepath.Join(dir, "opencode.json"), After: config}, {Path: filepath.Join(dir, "autogate.ts"), After: source}}, err
		},
		obstacles: func(site Site, _ string) []Finding {
			if site.Enabled("OPENCODE_PURE") {
				return []Finding{{Check: checkEnabled, Detail: "OPENCODE_PURE is set, so OpenCode loads no plugins", Fix: "unset OPENCODE_PURE"}}
			}
			return nil
		},
	}
}
