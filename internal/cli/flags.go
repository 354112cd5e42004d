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

// parseAge reads a duration that is not negative, or a number of days.
func parseAge(text string) (time.Duration, bool) {
	number, inDays := strings.CutSuffix(text, "d")
	if days, err := strconv.ParseUint(number, 10, 16); inDays && err == nil {
		return time.Duration(days) * 24 * time.Hour, true
	}
	age, err := time.ParseDuration(text)
	return age, err == nil && age >= 0
}

// parseSince reads an age, a local date or a time. Empty is the zero time.
func parseSince(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if age, ok := parseAge(text); ok {
		return time.Now().Add(-age), nil
	}
	for _, layout := range []string{time.RFC3339, localTime, time.DateOnly} {
		if since, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return since, nil
		}
	}
	return time.Time{}, fmt.Errorf("--since %q: give an age such as 90m, 2h or 7d, a date such as 2026-03-01, or an RFC 3339 time", text)
}
