package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/paths"
)

// run is one start of an agent, in a private folder that goes when it ends.
type run struct {
	account
	request classifier.Request
	dir     string
	args    []string
	env     map[string]string
	input   string
}

// The names in the private folder.
const (
	workFolder = "work"
	systemFile = "system.md"
)

func newRun(a account, request classifier.Request) (*run, error) {
	parent := paths.JudgeRuns(a.home)
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	sweep(parent)
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, err
	}
	r := &run{account: a, request: request, dir: dir, env: a.environment()}
	temp := r.path("tmp")
	r.set(map[string]string{"TMPDIR": temp, "TEMP": temp, "TMP": temp, "NO_COLOR": "1", "NO_BROWSER": "true"})
	if err := errors.Join(os.Mkdir(temp, 0o700), os.Mkdir(r.path(workFolder), 0o700), r.write(systemFile, []byte(request.System))); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *run) close() { _ = os.RemoveAll(r.dir) } // a later sweep tries again

// sweep removes the folders of runs that were killed.
func sweep(parent string) {
	const longestRun = 2 * time.Hour
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > longestRun {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
}

func (r *run) path(name string) string { return filepath.Join(r.dir, name) }

func (r *run) set(variables map[string]string) { maps.Copy(r.env, variables) }

// option adds an option, unless its value is empty.
func (r *run) option(name, value string) {
	if value != "" {
		r.args = append(r.args, name+"="+value)
	}
}

// effort is how hard the model is to think, in the words that Claude Code and Codex share.
func (r *run) effort() string {
	if r.request.Think {
		return "medium"
	}
	return "low"
}

func (r *run) write(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(r.path(name)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(r.path(name), data, 0o600)
}

func (r *run) writeJSON(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return r.write(name, data)
}

// link lets the agent reach those of its own files that exist. A copy of a login would
// have to be read, and would go stale or void the original when the agent renews it.
func (r *run) link(folder, from string, names ...string) error {
	if err := os.MkdirAll(r.path(folder), 0o700); err != nil {
		return err
	}
	for _, name := range names {
		original, link := filepath.Join(from, name), filepath.Join(r.path(folder), name)
		info, err := os.Stat(original)
		if err != nil || os.Symlink(original, link) == nil || info.IsDir() {
			continue
		}
		// Windows lets few accounts make symbolic links.
		if err := os.Link(original, link); err != nil {
			return err
		}
	}
	return nil
}

// exec runs the agent, and gives what it printed even if it fails.
func (r *run) exec(ctx context.Context, input string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, r.Path, args...)
	command.Dir, command.Stdin, command.WaitDelay = r.path(workFolder), strings.NewReader(input), 100*time.Millisecond
	for name, value := range r.env {
		command.Env = append(command.Env, name+"="+value)
	}
	stopWithChildren(command)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		const tail = 150
		stderr := bytes.TrimSpace(exit.Stderr)
		return output, fmt.Errorf("%w: %s", err, bytes.ToValidUTF8(stderr[max(0, len(stderr)-tail):], nil))
	}
	if errors.Is(err, exec.ErrWaitDelay) { // it ended well, and something that it started holds its output open
		err = nil
	}
	return output, err
}
