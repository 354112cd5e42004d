package host

import "os"

// FromCursor reports whether a payload is Cursor's, which also runs the hooks that are registered
// for Claude Code. Those stay silent: Cursor is gated, and answered once, by its own hook.
func FromCursor(payload Object) bool { return payload.Has("cursor_version") }

// RunByCursor is FromCursor for a hook that got no arguments, as some versions of Cursor drop them.
func RunByCursor(stdin *os.File) bool {
	if info, err := stdin.Stat(); err != nil || info.Mode()&os.ModeCharDevice != 0 {
		return false // a person at a terminal
	}
	payload, err := readPayload(stdin)
	return err == nil && FromCursor(payload)
}
