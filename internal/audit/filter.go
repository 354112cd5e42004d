package audit

import (
	"slices"
	"strings"
	"time"

	"github.com/autogate/autogate/decision"
)

// Filter selects records. An empty field selects all, and a list any of its values, in any case.
type Filter struct {
	Decisions, Tools, Hosts, Layers []string
	// Session is a session id, or the start of one.
	Session string
	Since   time.Time
	// Text is looked for in the id, call, reason, rule and folder.
	Text string
}

// Matches reports whether a record passes every part of the filter.
func (f *Filter) Matches(r *decision.Record) bool {
	return oneOf(f.Decisions, string(r.Decision)) && oneOf(f.Tools, r.Tool) && oneOf(f.Hosts, r.Host) &&
		oneOf(f.Layers, string(r.Layer)) && strings.HasPrefix(r.Session, f.Session) && !r.Time.Before(f.Since) &&
		mentions(f.Text, r.ID, r.Call, r.Reason, r.Rule, r.Cwd)
}

func oneOf(wanted []string, value string) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, value) })
}

func mentions(wanted string, texts ...string) bool {
	return wanted == "" || strings.Contains(strings.ToLower(strings.Join(texts, "\n")), strings.ToLower(wanted))
}
