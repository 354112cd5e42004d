package paths

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// agentVariables lists what moves an agent's files. The first of each agent moves its settings.
var agentVariables = [...]AgentFolder{
	{Agent: "claude", Variable: "CLAUDE_CONFIG_DIR", Usual: ".claude"},
	{Agent: "codex", Variable: "CODEX_HOME", Usual: ".codex"},
	{Agent: "gemini", Variable: "GEMINI_CLI_HOME", Usual: ".gemini", below: ".gemini"},
	{Agent: "gemini", Variable: "GEMINI_CLI_SYSTEM_SETTINGS_PATH", Usual: ".gemini/settings.json"},
	{Agent: "qwen", Variable: "QWEN_HOME", Usual: ".qwen"},
	{Agent: "qwen", Variable: "QWEN_RUNTIME_DIR", Usual: ".qwen"},
	{Agent: "qwen", Variable: "QWEN_CODE_SYSTEM_SETTINGS_PATH", Usual: ".qwen/settings.json"},
	{Agent: "copilot", Variable: "COPILOT_HOME", Usual: ".copilot"},
	{Agent: "opencode", Variable: "XDG_CONFIG_HOME", Usual: ".config/opencode", below: "opencode"},
	{Agent: "opencode", Variable: "XDG_DATA_HOME", Usual: ".local/share/opencode", below: "opencode"},
	{Agent: "opencode", Variable: "OPENCODE_CONFIG_DIR", Usual: ".config/opencode"},
	{Agent: "opencode", Variable: "OPENCODE_CONFIG", Usual: ".config/opencode/opencode.json"},
}

// AgentFolder is a folder, or file, of an agent's that a variable has moved.
type AgentFolder struct {
	Agent, Variable, Value string
	// Usual is where it would be below the home folder, with slashes.
	Usual string
	// Pinned means that the person chose it at install. Any other may be a repository's choice, so can only tighten.
	Pinned bool
	below  string
}

// Path is where the folder is.
func (f AgentFolder) Path() string { return filepath.Join(f.Value, f.below) }

// Line is the folder's line in the file of pins.
func (f AgentFolder) Line() string { return f.Variable + "=" + f.Value + "\n" }

// Pins is the file in which install pins the agents' moved folders, as NAME=value lines.
func Pins(home string) string { return filepath.Join(State(home), "agent-folders") }

// Pinned returns the folders that the content of that file names.
func Pinned(content []byte) (folders []AgentFolder) {
	for line := range strings.Lines(string(content)) {
		name, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "=")
		for _, folder := range &agentVariables {
			if folder.Variable == name && filepath.IsAbs(value) {
				folder.Value, folder.Pinned = value, true
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// Moved returns the folders that an environment moves.
func Moved(home string, getenv func(string) string) (folders []AgentFolder) {
	for _, folder := range &agentVariables {
		value := getenv(folder.Variable)
		if rest, ok := strings.CutPrefix(value, "~/"); ok {
			value = filepath.Join(home, rest)
		}
		if value == "" {
			continue
		}
		folder.Value, _ = filepath.Abs(value) // without a working folder, it names nothing
		if folder.Value != "" && folder.Path() != filepath.Join(home, folder.Usual) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// AgentFolders returns the pinned folders, and then any others that the environment moves.
func AgentFolders(home string, getenv func(string) string) []AgentFolder {
	content, _ := os.ReadFile(Pins(home)) // the settings report a file that cannot be read
	folders := Pinned(content)
	for _, moved := range Moved(home, getenv) {
		if !slices.ContainsFunc(folders, func(pinned AgentFolder) bool { return pinned.Line() == moved.Line() }) {
			folders = append(folders, moved)
		}
	}
	return folders
}

// Places returns where a folder below home, such as ".codex/sessions", may be: there, and in each moved folder.
func Places(home, usual string, moved []AgentFolder) []string {
	places := []string{filepath.Join(home, usual)}
	for _, folder := range moved {
		if rest, ok := strings.CutPrefix(usual+"/", folder.Usual+"/"); ok && !slices.Contains(places, filepath.Join(folder.Path(), rest)) {
			places = append(places, filepath.Join(folder.Path(), rest))
		}
	}
	return places
}

// BrokenLink names the link that leads nowhere, if that is why a path does not exist.
// Such a file was meant to be there, so must not count as absent.
func BrokenLink(path string) error {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		info, err := os.Lstat(path)
		if err != nil {
			continue
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
				target, _ := os.Readlink(path) // it only words the error
				return fmt.Errorf("%s is a link to %s, which does not exist", path, target)
			}
		}
		break
	}
	return nil
}
