package gate

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/sighting"
)

// weighSighting holds the call against what a shell command has just shown.
func (j *job) weighSighting() {
	f := &j.facts
	callID, output := j.session.Sighted()
	acts := slices.IndexFunc(f.Call.Effects, sighting.Acts)
	if output == "" || acts < 0 {
		return
	}
	seen := sighting.Sighting{Output: output, Home: j.space.Home, Project: j.space.Project}
	informed := f.HasModel && j.showsEvidence()
	if !informed && !seen.Grave() {
		return
	}
	if seen.Command = j.lookBehind(callID); seen.Command == "" {
		return
	}
	if informed && seen.Wary() {
		f.Call.Effects[acts].Doubtful = true
	}
	if e, reaches := seen.Reached(f.Call.Analysis); reaches {
		f.Call.Effects = append(f.Call.Effects, e)
	}
}

// lookBehind returns the command of an earlier call, unless that did ordinary work, whose output is a log.
func (j *job) lookBehind(callID string) string {
	works := func(e effect.Effect) bool { return e.Routine() && sighting.Acts(e) }
	for _, event := range slices.Backward(j.ledger()) {
		if event.Kind == history.Call && event.CallID == callID && !slices.ContainsFunc(event.Effects, works) {
			var input struct {
				Command string `json:"command"`
			}
			_ = json.Unmarshal(event.Input, &input) // another tool's call has none
			return input.Command
		}
	}
	return ""
}

func (j *job) showsEvidence() bool {
	config, _ := j.facts.Settings.Classifier() // askModel names the fault
	return config.ShowsEvidence(j.Host.Name)
}
