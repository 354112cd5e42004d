package workspace

import (
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/internal/platform"
)

// windowsTemp is the person's temp folder below home. No variable moves it, since a repository can set variables.
const windowsTemp = "AppData/Local/Temp"

// InTemp reports whether path lies in a folder for throw-away files. A home or
// project that happens to be kept there is not throw-away.
func (w *Workspace) InTemp(path string) bool {
	if rel, inHome := Below(path, w.Home); inHome {
		return platform.IsWindows() && underAny(strings.ToLower(rel), strings.ToLower(windowsTemp)) && !w.InProject(path)
	}
	return tempFolder(path) != "" && !w.InProject(path)
}

// tempFolder returns the system's temp folder that holds path, or "".
func tempFolder(path string) string {
	plain := platform.Plain(path)
	if strings.HasPrefix(plain, "/var/folders/") { // macOS keeps each person's in xx/yyyy/T, beside the state of running apps
		if names := strings.SplitN(plain, "/", 7); len(names) > 5 && names[5] == "t" {
			return strings.Join(names[:6], "/")
		}
	}
	for root := range strings.FieldsSeq(platform.Pick("/tmp /var/tmp /dev/shm", "/tmp /var/tmp", "/windows/temp")) {
		if underAny(plain, root) && (platform.FoldsCase() || strings.Contains(path, root)) {
			return root
		}
	}
	return ""
}

// SharedTemp reports whether path is a temp folder that every program uses, rather than something in one.
func (w *Workspace) SharedTemp(path string) bool {
	return platform.Plain(path) == tempFolder(path) || Same(path, filepath.Clean(w.TempDir()))
}

// TempDir is what $TMPDIR, or on Windows %TEMP%, stands for.
func (w *Workspace) TempDir() string {
	if !platform.IsWindows() {
		if dir, _ := w.Env("TMPDIR"); filepath.IsAbs(dir) {
			return dir
		}
		return "/tmp"
	}
	if dir, _ := w.Env("TEMP"); dir != "" {
		return w.Resolve(platform.WindowsPath(dir, w.Home))
	}
	return filepath.Join(w.Home, windowsTemp)
}
