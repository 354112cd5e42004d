package gate

import (
	"bytes"
	"cmp"
	"context"
	"os/exec"
	"runtime"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/settings"
)

const deniedHookSeconds = 10

// runDeniedHooks tells the PermissionDenied commands of a model's denial. They can only add a note.
func (j *job) runDeniedHooks(d *decision.Record) {
	hooks, err := j.facts.Settings.DeniedHooks(j.Tool)
	if err != nil {
		d.Warnings = append(d.Warnings, err.Error())
	}
	if len(hooks) == 0 {
		return
	}
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PermissionDenied", "session_id": j.Session.ID, "cwd": j.Cwd,
		"tool_name": j.Tool, "tool_use_id": j.CallID, "tool_input": jsontext.Value(j.Input), "reason": d.Reason,
	}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		d.Warnings = append(d.Warnings, "the PermissionDenied hooks were not run: "+err.Error())
		return
	}
	retry := false
	for _, hook := range hooks {
		retry = j.runDeniedHook(hook, payload) || retry
	}
	if retry && !d.NoVerdict {
		d.Hint += " A PermissionDenied hook says that you may retry this call."
	}
}

func (j *job) runDeniedHook(hook settings.Hook, payload []byte) (retry bool) {
	ctx, cancel := context.WithTimeout(j.ctx, time.Duration(cmp.Or(hook.Timeout, deniedHookSeconds)*float64(time.Second)))
	defer cancel()
	argv := append([]string{hook.Command}, hook.Args...)
	if hook.Args == nil && runtime.GOOS == "windows" {
		argv = []string{"cmd", "/c", hook.Command}
	} else if hook.Args == nil {
		argv = []string{"/bin/sh", "-c", hook.Command}
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.WaitDelay = bytes.NewReader(payload), 100*time.Millisecond
	out, err := cmd.Output()
	var reply struct {
		Retry    bool `json:"retry"`
		Specific struct {
			Retry bool `json:"retry"`
		} `json:"hookSpecificOutput"`
	}
	return err == nil && json.Unmarshal(out, &reply) == nil && (reply.Retry || reply.Specific.Retry)
}
