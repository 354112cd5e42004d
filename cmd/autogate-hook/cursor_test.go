package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/autogate/autogate/internal/host/hosttest"
)

func TestCursorIsNotBlockedByClaudeCodesHook(t *testing.T) {
	const cursors = "\uFEFF" + `{"hook_event_name":"preToolUse","cursor_version":"1.0.0","tool_name":"Shell","tool_input":{"command":"ls"}}`
	const claudes = `{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"cursor_version":"1.0.0"}}`
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	for payload, want := range map[string]int{cursors: 0, claudes: blocked, "": blocked} {
		stdin, err := os.Open(hosttest.Append(t, filepath.Join(t.TempDir(), "payload"), payload))
		if err != nil {
			t.Fatal(err)
		}
		os.Stdin = stdin
		if got := run(nil); got != want {
			t.Errorf("%s: exit status %d, want %d", payload, got, want)
		}
		stdin.Close()
	}
}
