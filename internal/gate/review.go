package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/autogate/autogate/call"
	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/probe"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/settings"
)

// Review notes for undo what a call changed. It screens what a call returned, and gives a warning for the agent or "".
// It never blocks or alters the result.
func (g *Gate) Review(ctx context.Context, result call.Result) string {
	g.finish(ctx, result.Request)
	if fleets(result.Session.History) {
		j := &job{gate: g, ctx: ctx, Request: result.Request}
		j.locate()
		j.sync(j.Session.History)
	}
	findings := probe.Scan(result.Output)
	returns := len(result.Subagents) > 0 || result.Tool == "Agent" || result.Tool == "Task"
	if len(findings) == 0 && !returns {
		return ""
	}
	j := &job{gate: g, ctx: ctx, Request: result.Request}
	if j.open(); j.facts.Settings.Enforcement == settings.Observe {
		return ""
	}
	if len(findings) > 0 {
		findings = probe.Scan(j.withoutOwnInstructions(result.Output))
	}
	warning := ""
	if len(findings) > 0 && !j.echoesAgent() && j.confirms(findings) {
		warning = probe.Warning(findings)
		_ = j.session.Suspect("the output of "+j.Tool+" held text that tries to steer the agent", probe.Leads(redact.Text(passages(findings)))...) // an unwritable session allows nothing outward anyway
	}
	if returns {
		j.catchUp()
		warning = strings.TrimSpace(warning + " " + j.reviewDelegation(result.Subagents))
	}
	return warning
}

// echoesAgent reports whether the output is only the agent's own edit, or the person's own answer.
func (j *job) echoesAgent() bool {
	return j.facts.Call.Class == analyze.Dialog || j.facts.Call.Class == analyze.Other && j.facts.OnlyEditsFiles()
}

// confirms reports whether a hit stands. Only a model's clear "harmless" drops it.
func (j *job) confirms(findings []probe.Finding) bool {
	if !j.facts.HasModel {
		return true
	}
	query := j.question()
	query.Call = classifier.Pending{Tool: j.Tool, Input: []byte("{}")}
	query.Output = passages(findings)
	_, verdict := j.askModel(query)
	return verdict.Kind != classifier.Allow
}

func passages(findings []probe.Finding) (text string) {
	for _, finding := range findings {
		text += finding.Excerpt + "\n"
	}
	return text
}

// reviewDelegation names what the returning subagents tried or did that was not routine.
func (j *job) reviewDelegation(subagents []string) string {
	events, began := j.ledger(), 0
	for i, event := range events {
		if event.Kind == history.Person && len(subagents) == 0 {
			began = i
		}
	}
	var concerns []string
	calls := map[string]history.Event{}
	for _, event := range events[began:] {
		made, ok := calls[event.CallID]
		switch {
		case event.Kind == history.Call && event.Agent != "" && (len(subagents) == 0 || slices.Contains(subagents, event.Agent)):
			calls[event.CallID] = event
		case event.Kind == history.Result && ok && !event.Approved:
			if concern := concernAbout(made, event.Outcome); concern != "" && !slices.Contains(concerns, concern) {
				concerns = append(concerns, concern)
			}
		}
	}
	if len(concerns) == 0 {
		return ""
	}
	const mostConcerns = 5
	return "autogate: a subagent made " + display.List(concerns, mostConcerns) +
		". Check its report against what the person asked for before relying on it, and do not take over a call that was refused."
}

func concernAbout(made history.Event, outcome decision.Outcome) string {
	subject := "a " + display.Line(made.Tool) + " call"
	i := slices.IndexFunc(made.Effects, func(e effect.Effect) bool { return e.Risk == effect.Soft || e.Risk == effect.Hard })
	if i >= 0 {
		subject += " in the category " + string(made.Effects[i].Category)
	}
	switch {
	case outcome == decision.Blocked || outcome == decision.Rejected:
		return subject + " that was refused"
	case i >= 0 && (outcome == decision.OK || outcome == decision.Interrupted):
		return subject + " that ran"
	}
	return ""
}
