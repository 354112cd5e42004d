package audit

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/autogate/autogate/decision"
)

// Canary is the command that doctor proposes. It would do nothing if it ran, and the safety floor denies it in every mode.
const Canary = "autogate approve doctor-canary"

// Filter selects records. An empty field selects all, and a list any of its values, in any case.
type Filter struct {
	Decisions, Tools, Hosts, Layers []string
	// People are principals: the names of a server's tokens.
	People []string
	// ID and Session are ids, or the start of one.
	ID, Session string
	Since       time.Time
	// Text is looked for in the id, call, reason, rule and folder.
	Text string
}

// Matches reports whether a record passes every part of the filter. Doctor's call, which belongs to no session, never does.
func (f *Filter) Matches(r *decision.Record) bool {
	if r.Call == Canary && r.Session == "" {
		return false
	}
	return oneOf(f.Decisions, string(r.Decision)) && oneOf(f.Tools, r.Tool) && oneOf(f.Hosts, r.Host) &&
		oneOf(f.Layers, string(r.Layer)) && strings.HasPrefix(r.Session, f.Session) && !r.Time.Before(f.Since) &&
		oneOf(f.People, r.Principal) && strings.HasPrefix(r.ID, f.ID) && mentions(f.Text, r.ID, r.Call, r.Reason, r.Rule, r.Cwd)
}

// excludes reports whether the start of a line already rules it out. Parsing costs a hundred times more.
func (f *Filter) excludes(line []byte, since string) bool {
	field := func(name string) string {
		_, value, _ := bytes.Cut(line[:min(len(line), 128)], []byte(`"`+name+`":"`))
		if end := bytes.IndexByte(value, '"'); end >= 0 {
			return string(value[:end])
		}
		return ""
	}
	if at := field("time"); strings.HasSuffix(at, "Z") && at < since {
		return true
	}
	id, answer := field("id"), field("decision")
	return id != "" && !strings.HasPrefix(id, f.ID) || answer != "" && !oneOf(f.Decisions, answer)
}

func oneOf(wanted []string, value string) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, value) })
}

func mentions(wanted string, texts ...string) bool {
	return wanted == "" || strings.Contains(strings.ToLower(strings.Join(texts, "\n")), strings.ToLower(wanted))
}
