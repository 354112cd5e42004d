package gate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/settings"
)

// How long a command may take, unless it sets a timeout. A prompt waits for its notice.
const (
	deniedHookSeconds = 10
	noticeSeconds     = 3
)

// runDeniedHooks tells the PermissionDenied commands of a model's denial. They can only add a note.
func (j *job) runDeniedHooks(d *decision.Record) {
	payload := map[string]any{"tool_input": jsontext.Value(j.Input)}
	replies, _ := j.runHooks(settings.PermissionDenied, d, payload, deniedHookSeconds)
	retry := slices.ContainsFunc(replies, func(out []byte) bool {
		var reply struct {
			Retry    bool `json:"retry"`
			Specific struct {
				Retry bool `json:"retry"`
			} `json:"hookSpecificOutput"`
		}
		return json.Unmarshal(out, &reply) == nil && (reply.Retry || reply.Specific.Retry)
	})
	if retry && !d.NoVerdict {
		d.Hint += " A PermissionDenied hook says that you may retry this call."
	}
}

// notify tells the Notification commands that a call waits for the person. The text may leave the machine, so it is the redacted one.
func (j *job) notify(d *decision.Record) {
	const longest = 120
	message := display.Line(filepath.Base(j.Project) + ": " + display.Shorten(d.Call, longest) + " waits for you. " + d.Reason)
	payload := map[string]any{"id": d.ID, "decision": d.Decision, "call": d.Call, "message": message}
	if _, err := j.runHooks(settings.Notification, d, payload, noticeSeconds, "AUTOGATE_ID="+d.ID, "AUTOGATE_MESSAGE="+message); err != nil {
		d.Warnings = append(d.Warnings, "a Notification command failed: "+err.Error())
	}
}

// runHooks runs an event's commands, and returns what those that succeeded printed.
func (j *job) runHooks(event string, d *decision.Record, payload map[string]any, seconds float64, env ...string) (replies [][]byte, failures error) {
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
	for _, hook := range hooks {
		hook.Timeout = cmp.Or(hook.Timeout, seconds)
		if out, err := j.runHook(hook, input, env); err == nil {
			replies = append(replies, out)
		} else if !errors.Is(err, exec.ErrWaitDelay) { // it left its work running in the background
			failures = errors.Join(failures, err)
		}
	}
	return replies, failures
}

func (j *job) runHook(hook settings.Hook, input []byte, env []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(j.ctx, time.Duration(hook.Timeout*float64(time.Second)))
	defer cancel()
	argv := append([]string{hook.Command}, hook.Args...)
	if hook.Args == nil && runtime.GOOS == "windows" {
		argv = []string{"cmd", "/c", hook.Command}
	} else if hook.Args == nil {
		argv = []string{"/bin/sh", "-c", hook.Command}
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Env, cmd.WaitDelay = bytes.NewReader(input), append(cmd.Environ(), env...), 100*time.Millisecond
	out, err := cmd.Output()
	if err != nil && ctx.Err() != nil {
		err = errors.New("it ran past its timeout")
	}
	return out, err
}
