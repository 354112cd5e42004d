// Package paths says where autogate keeps its files. No environment variable
// moves them, because a repository can set a hook's environment.
package paths

import (
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/internal/platform"
)

// Config is the folder of the user's settings.
func Config(home string) string { return filepath.Join(home, ".config", "autogate") }

// UserSettings is the user's settings file.
func UserSettings(home string) string { return filepath.Join(Config(home), "settings.json") }

// State is the folder of sessions, trust, approvals and the log.
func State(home string) string { return filepath.Join(home, ".local", "state", "autogate") }

// Undo is the folder of the copies that undo restores from.
func Undo(home string) string { return filepath.Join(State(home), "undo") }

// JudgeRuns holds a private folder for each agent that is running as the gate's model.
func JudgeRuns(home string) string { return filepath.Join(State(home), "judging") }

// Policy is the folder of the managed settings.
func Policy() string {
	return platform.Pick("/etc/autogate", "/Library/Application Support/autogate", `C:\Program Files\autogate`)
}

// ClaudePolicy is the folder of Claude Code's managed settings.
func ClaudePolicy() string {
	return platform.Pick("/etc/claude-code", "/Library/Application Support/ClaudeCode", `C:\Program Files\ClaudeCode`)
}

// Expand puts the home folder in place of a leading "~".
func Expand(home, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[1:])
	}
	return path
}
