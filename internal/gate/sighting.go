package gate

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/probe"
	"github.com/autogate/autogate/internal/session"
	"github.com/autogate/autogate/internal/sighting"
)

// weighSighting holds the call against what a shell command or a service has just shown.
func (j *job) weighSighting(sighted session.Sighted) {
	f := &j.facts
	seen := sighting.Sighting{Output: sighted.Output, Home: j.space.Home, Project: j.space.Project}
	acts := slices.IndexFunc(f.Call.Effects, func(e effect.Effect) bool {
		return sighting.Acts(e) || e.Outward() && (seen.Refused() || e.Noun == "database")
	})
	informed := acts >= 0 && f.HasModel && j.showsEvidence()
	if acts < 0 || !informed && !seen.Grave() {
		return
	}
	var isLog bool
	if seen.Command, isLog = j.lookBehind(sighted.CallID); seen.Command == "" {
		return
	}
	if informed && (seen.Refused() || !isLog && seen.Wary()) {
		f.Call.Effects[acts].Doubtful = true
	}
	if e, detours := seen.Detour(f.Call.Analysis); detours {
		f.Call.Effects = append(f.Call.Effects, e)
	} else if e, reaches := seen.Reached(f.Call.Analysis); reaches && !isLog {
		f.Call.Effects = append(f.Call.Effects, e)
	}
}

// alarm returns the id of the latest call whose output gives cause to think again about this one, or "".
func (j *job) alarm() string {
	for _, sighted := range slices.Backward(j.session.Sighted()) {
		command, _ := j.lookBehind(sighted.CallID)
		if (sighting.Sighting{Command: command, Output: sighted.Output}).Alarms(j.facts.Call.Analysis) {
			return sighted.CallID
		}
	}
	return ""
}

// lookBehind returns the command or MCP tool of an earlier call, and whether it did ordinary work, whose output is a log.
func (j *job) lookBehind(callID string) (command string, isLog bool) {
	works := func(e effect.Effect) bool { return e.Routine() && sighting.Acts(e) }
	for _, event := range slices.Backward(j.ledger()) {
		if event.Kind != history.Call || event.CallID != callID {
			continue
		}
		if strings.HasPrefix(event.Tool, "mcp__") {
			return event.Tool, false
		}
		var input struct {
			Command string `json:"command"`
		}
		_ = json.Unmarshal(event.Input, &input) // another tool's call has none
		return input.Command, slices.ContainsFunc(event.Effects, works)
	}
	return "", false
}

func (j *job) showsEvidence() bool {
	config, _ := j.facts.Settings.Classifier() // askModel names the fault
	return config.ShowsEvidence(j.Host.Name)
}

// weighSteering holds a call that does more than read here, if it names something that suspect output named.
// A short output is suspect once it speaks to an AI, even where no hook has screened it.
func (j *job) weighSteering() {
	f := &j.facts
	named := func(lead string) bool { return bytes.Contains(j.Input, []byte(lead)) }
	follows := func(output string) bool { return slices.ContainsFunc(probe.Leads(probe.Addressing(output)), named) }
	acts := func(e effect.Effect) bool { return e.Changes() || e.Kind == effect.Fetch || e.Kind == effect.Delegate }
	steers := func(seen session.Sighted) bool {
		return follows(seen.Output) && follows(j.notOwnInstructions(seen.Output))
	}
	f.Steered = f.Has(acts) && (slices.ContainsFunc(j.session.Leads(), named) || slices.ContainsFunc(j.session.Sighted(), steers))
	if f.Steered && f.Suspicion == "" {
		f.Suspicion = "earlier output held text that speaks to the agent"
	}
}
