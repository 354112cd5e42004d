package gate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/pipe"
	"github.com/autogate/autogate/internal/presence"
	"github.com/autogate/autogate/internal/privatefile"
	"github.com/autogate/autogate/internal/settings"
)

// runDeniedHooks tells the PermissionDenied commands of a model's denial. They can only add a note.
func (j *job) runDeniedHooks(d *decision.Record) {
	const usualSeconds = 10
	hooks, input := j.hooks(settings.PermissionDenied, d, map[string]any{"tool_input": jsontext.Value(j.Input)})
	retry := false
	for _, hook := range hooks {
		ctx, cancel := context.WithTimeout(j.ctx, time.Duration(cmp.Or(hook.Timeout, usualSeconds)*float64(time.Second)))
		cmd := hookCommand(ctx, hook)
		cmd.Stdin, cmd.WaitDelay = bytes.NewReader(input), 100*time.Millisecond
		out, err := cmd.Output()
		cancel()
		var reply struct {
			Retry    bool `json:"retry"`
			Specific struct {
				Retry bool `json:"retry"`
			} `json:"hookSpecificOutput"`
		}
		retry = retry || err == nil && json.Unmarshal(out, &reply) == nil && (reply.Retry || reply.Specific.Retry)
	}
	if retry && !d.NoVerdict {
		d.Hint += " A PermissionDenied hook says that you may retry this call."
	}
}

// notify tells the Notification commands that a call waits for the person. The text may leave the machine, so it is the redacted one.
func (j *job) notify(d *decision.Record) {
	const longest = 120
	message := display.Line(filepath.Base(j.Project) + ": " + display.Shorten(d.Call, longest) + " waits for you. " + d.Reason)
	hooks, input := j.hooks(settings.Notification, d, map[string]any{"id": d.ID, "decision": d.Decision, "call": d.Call, "message": message})
	if len(hooks) == 0 {
		return
	}
	path, err := j.newNotice(d, input)
	for _, hook := range hooks {
		if err == nil {
			err = startNotice(hook, path, "AUTOGATE_ID="+d.ID, "AUTOGATE_MESSAGE="+message)
		}
	}
	if err != nil && !errors.Is(err, os.ErrExist) {
		d.Warnings = append(d.Warnings, "a Notification command failed: "+err.Error())
	}
}

// newNotice writes the commands' input to a file. During a time away the file stands for the call, so a repeat fails with os.ErrExist.
func (j *job) newNotice(d *decision.Record, input []byte) (string, error) {
	const keptFor = 24 * time.Hour
	dir, name := filepath.Join(paths.State(j.gate.options.Home), "notices"), d.ID
	if period := presence.Read(j.gate.options.Home); period.Is(presence.Away) {
		name = analyze.Digest(period.Since.String(), j.Project, d.Call)
	}
	earlier, _ := os.ReadDir(dir) // there may be none
	for _, entry := range earlier {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // the next notice tries again
		}
	}
	file, err := privatefile.Open(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL)
	if err != nil {
		return "", err
	}
	_, err = file.Write(input)
	return file.Name(), errors.Join(err, file.Close())
}

func startNotice(hook settings.Hook, path string, env ...string) error {
	input, err := os.Open(path)
	if err != nil {
		return err
	}
	defer input.Close()
	cmd := hookCommand(context.Background(), hook)
	cmd.Stdin, cmd.Env = input, append(cmd.Environ(), env...)
	return pipe.Detach(cmd)
}

// hooks returns an event's commands, and their input.
func (j *job) hooks(event string, d *decision.Record, payload map[string]any) ([]settings.Hook, []byte) {
	hooks, err := j.facts.Settings.Hooks(event, j.Tool)
	if err != nil {
		d.Warnings = append(d.Warnings, err.Error())
	}
	if len(hooks) == 0 {
		return nil, nil
	}
	maps.Copy(payload, map[string]any{
		"hook_event_name": event, "session_id": j.Session.ID, "cwd": j.Cwd, "tool_name": j.Tool, "tool_use_id": j.CallID, "reason": d.Reason,
	})
	input, err := json.Marshal(payload, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		d.Warnings = append(d.Warnings, "the "+event+" hooks were not run: "+err.Error())
		return nil, nil
	}
	return hooks, input
}

func hookCommand(ctx context.Context, hook settings.Hook) *exec.Cmd {
	switch {
	case hook.Args != nil:
		return exec.CommandContext(ctx, hook.Command, hook.Args...)
	case runtime.GOOS == "windows":
		return exec.CommandContext(ctx, "cmd", "/c", hook.Command)
	}
	return exec.CommandContext(ctx, "/bin/sh", "-c", hook.Command)
}
