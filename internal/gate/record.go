package gate

import (
	"strings"
	"time"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/decide"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/forward"
	"github.com/autogate/autogate/internal/session"
)

// What a record keeps of a large call.
const (
	longestCall = 2000
	mostEffects = 40
	// longestSearched is how much of it is searched for secrets that its reason may quote.
	longestSearched = 1 << 20
)

// record has the session remember an outcome. If a parallel call changed the session first, the
// call is decided again under the session's lock, so that a yes is spent once and counters are exact.
// stands is false if that leaves the call in need of more facts.
func (j *job) record(outcome *decide.Outcome) (stands bool) {
	err := j.session.Record(j.note(outcome), func() *session.Note {
		j.weigh()
		*outcome = *j.decide()
		return j.note(outcome)
	})
	d := &outcome.Record
	if err != nil && outcome.Spends != session.SpendsNothing {
		j.doWithoutStore(err)
		j.weigh()
		return false
	}
	if err != nil {
		d.Warnings = append(d.Warnings, "the session could not note this decision: "+err.Error())
	}
	if d.Decision == decision.Deny && d.Layer == decision.LayerClassifier && !j.gate.options.Ephemeral {
		j.runDeniedHooks(d)
	}
	waits := d.Decision == decision.Ask || d.Decision == decision.Deny && outcome.Approvable
	if waits && j.isLastWord(d) && j.gate.saves(j.Session) {
		j.notify(d)
	}
	return outcome.Needs == decide.NeedsNothing
}

func (j *job) note(outcome *decide.Outcome) *session.Note {
	if outcome.Needs != decide.NeedsNothing {
		return nil
	}
	d := &outcome.Record
	note := &session.Note{
		Counts: outcome.Counts,
		Aborts: d.Abort && (j.Host.CannotAbort || j.Session.Agent != ""), // a host may stop only the subagent
	}
	if j.isLastWord(d) {
		note.Record, note.Input, note.Marks = d, j.Input, j.facts.Call.Marks
		note.Spends, note.Approvable, note.Facts = outcome.Spends, outcome.Approvable, outcome.Remember
		note.Reports = d.Notice != "" || len(d.Readings) > 0
	}
	return note
}

// isLastWord reports whether the host will not ask about the call again.
func (j *job) isLastWord(d *decision.Record) bool {
	return !j.Provisional || d.Decision == decision.Deny
}

// decide weighs the facts, and fills in which call the outcome is about.
func (j *job) decide() *decide.Outcome {
	d, analysis := decide.Decide(&j.facts), &j.facts.Call
	d.Version, d.ID, d.Time = decision.Version, j.facts.ID, j.start
	d.Tool, d.MCP, d.CallID, d.Cwd, d.Mode = j.Tool, strings.HasPrefix(j.Tool, "mcp__"), j.CallID, j.Cwd, j.facts.Mode
	d.Principal, d.Host, d.Session, d.Agent = j.Session.Principal, j.Host.Name, j.Session.ID, j.Session.Agent
	if analysis.Analysis == nil || d.Needs != decide.NeedsNothing {
		return d
	}
	d.Call, d.Fingerprint, d.Effects = analysis.Text, analysis.Fingerprint, audit.Foremost(analysis.Effects, mostEffects)
	d.Warnings = append(d.Warnings, j.facts.Settings.Warnings...)
	if j.isLastWord(&d.Record) {
		d.Notice, d.Readings = j.session.Notice(), j.session.Readings()
	}
	j.conceal(&d.Record)
	return d
}

// conceal hides secrets before the last cut, since one that is cut in two may no longer look like one.
func (j *job) conceal(d *decision.Record) {
	d.Call = display.Shorten(d.Call, longestSearched)
	audit.Conceal(d, j.secretSources()...)
	d.Call = display.Shorten(d.Call, longestCall)
}

// log writes a decision down, and sees to it that it reaches the team server.
func (j *job) log(d *decision.Record) {
	options, current := &j.gate.options, j.facts.Settings
	d.Micros = time.Since(j.start).Microseconds()
	if options.Log == nil || !j.isLastWord(d) {
		return
	}
	if err := options.Log(d); err != nil {
		d.Warnings = append(d.Warnings, "the decision could not be logged: "+err.Error())
		return
	}
	if !j.gate.wiring.Hook || current == nil || current.Team.Server == "" {
		return
	}
	if err := forward.Soon(options.Home, options.SettingsFile, j.start); err != nil {
		d.Warnings = append(d.Warnings, "the decision could not be sent to the team server: "+err.Error())
	}
}
