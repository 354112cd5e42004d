package workspace

import (
	"errors"
	"os/exec"
	"strings"
)

// Members lists the files in a tar or zip archive. The system's own programs
// read it, because linking the decompressors would slow every start of the hook.
func (w *Workspace) Members(archive string, zip bool) ([]string, error) {
	if w.Stat(archive) != File {
		return nil, errors.New("the gate cannot see the archive")
	}
	cmd := exec.CommandContext(w.ctx, "/usr/bin/tar", "-tf", archive)
	if zip {
		cmd = exec.CommandContext(w.ctx, "/usr/bin/unzip", "-Z1", archive)
	}
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C.UTF-8"}
	out, err := cmd.Output()
	if err != nil {
		return nil, errors.New("the gate cannot list the archive")
	}
	var files []string
	for line := range strings.Lines(string(out)) {
		if name := strings.TrimSuffix(line, "\n"); !strings.HasSuffix(name, "/") {
			files = append(files, name)
		}
	}
	return files, nil
}
