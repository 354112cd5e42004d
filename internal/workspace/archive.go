package workspace

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

// Limits on listing an archive, which may unpack to any size.
const (
	listingTime  = time.Second
	listingBytes = 4 << 20
)

var errUnlisted = errors.New("the gate cannot list the archive")

// Members lists the files in a tar or zip archive. The system's own programs
// read it, because linking the decompressors would slow every start of the hook.
// They get neither its name, which they could take for a host, an option or a
// pattern, nor the caller's variables and working folder.
func (w *Workspace) Members(archive string, zip bool) ([]string, error) {
	if info, err := os.Stat(archive); err != nil || !info.Mode().IsRegular() || w.Stat(archive) != File {
		return nil, errUnlisted
	}
	file, err := os.Open(archive)
	if err != nil {
		return nil, errUnlisted
	}
	defer file.Close()
	ctx, cancel := context.WithTimeout(w.ctx, listingTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/usr/bin/tar", "-tf", "/dev/stdin")
	if zip {
		cmd = exec.CommandContext(ctx, "/usr/bin/unzip", "-Z1", "/dev/stdin")
	}
	cmd.Stdin, cmd.Dir, cmd.Env = file, "/", []string{"PATH=/usr/bin:/bin", "LC_ALL=C.UTF-8"}
	pipe, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return nil, errUnlisted
	}
	out, err := io.ReadAll(io.LimitReader(pipe, listingBytes))
	cut := err != nil || len(out) == listingBytes
	if cut {
		cancel()
	}
	if cmd.Wait() != nil || cut {
		return nil, errUnlisted
	}
	var files []string
	for line := range strings.Lines(string(out)) {
		if name := strings.TrimSuffix(line, "\n"); !strings.HasSuffix(name, "/") {
			files = append(files, name)
		}
	}
	return files, nil
}
