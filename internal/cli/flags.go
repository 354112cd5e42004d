package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Descriptions of flags that several commands share.
const (
	settingsUsage = "a further trusted settings `file`"
	modeUsage     = "the gate's `mode`, in place of the one in the settings: auto, default, acceptEdits, plan, dontAsk or bypassPermissions"
	sinceUsage    = "only since an age (90m, 2h, 7d), a date or an RFC 3339 time"
)

// parseSince reads an age, a local date or a time. Empty is the zero time.
func parseSince(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return time.Now().Add(-age), nil
	}
	if number, ok := strings.CutSuffix(text, "d"); ok {
		if days, err := strconv.Atoi(number); err == nil && days >= 0 {
			return time.Now().AddDate(0, 0, -days), nil
		}
	}
	for _, layout := range []string{time.RFC3339, localTime, time.DateOnly} {
		if since, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return since, nil
		}
	}
	return time.Time{}, fmt.Errorf("--since %q: give an age such as 90m, 2h or 7d, a date such as 2026-03-01, or an RFC 3339 time", text)
}
