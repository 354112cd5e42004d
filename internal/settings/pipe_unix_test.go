//go:build unix

package settings

import (
	"path/filepath"
	"syscall"
	"testing"
)

func TestAPipeIsNotWaitedFor(t *testing.T) {
	sources := lay(t, files{hostLocal: "{}"})
	same(t, syscall.Mkfifo(filepath.Join(sources.Project, ".claude", "settings.json"), 0o600), nil)
	mentions(t, Load(sources).Broken, "not a regular file")
}
