// Package paths says where autogate keeps its files. No environment variable
// moves them, because a repository can set a hook's environment.
package paths

import (
	"path/filepath"
	"runtime"
)

// Config is the folder of the user's settings.
func Config(home string) string { return filepath.Join(home, ".config", "autogate") }

// UserSettings is the user's settings file.
func UserSettings(home string) string { return filepath.Join(Config(home), "settings.json") }

// State is the folder of sessions, trust, approvals and the log.
func State(home string) string { return filepath.Join(home, ".local", "state", "autogate") }

// Policy is the folder of the managed settings.
func Policy() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/autogate"
	case "windows":
		return `C:\Program Files\autogate`
	}
	return "/etc/autogate"
}
