package autogate

import (
	"context"
	"slices"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/probe"
	"github.com/autogate/autogate/internal/settings"
)

// Review screens what a call returned, and gives a warning for the agent or "".
// It never blocks or alters the result.
func (g *Gate) Review(ctx context.Context, result Result) string {
	findings := probe.Scan(result.Output)
	returns := len(result.Subagents) > 0 || result.Tool == "Agent" || result.Tool == "Task"
	if len(findings) == 0 && !returns {
		return ""
	}
	c := &call{gate: g, ctx: ctx, Request: result.Request}
	if c.open(); c.settings.Enforcement == settings.Observe {
		return ""
	}
	warning := ""
	if len(findings) > 0 && !c.echoesAgent() && c.confirms(findings) {
		warning = probe.Warning(findings)
		_ = c.session.Suspect("the output of " + c.Tool + " held text that tries to steer the agent") // an unwritable session allows nothing outward anyway
	}
	if returns {
		c.catchUp()
		warning = sentences(warning, c.reviewDelegation(result.Subagents))
	}
	return warning
}

// echoesAgent reports whether the output is only the agent's own edit, or the person's own answer.
func (c *call) echoesAgent() bool {
	return c.analysis.Class == analyze.Dialog || c.analysis.Class == analyze.Other && c.onlyEditsFiles()
}

// confirms reports whether a hit stands. Only a model's clear "harmless" drops it.
func (c *call) confirms(findings []probe.Finding) bool {
	if !c.hasModel() {
		return true
	}
	query := classifier.Query{Session: c.Session.ID, AgentModel: c.Host.Model, Call: classifier.Pending{Tool: c.Tool, Input: []byte("{}")}}
	for _, finding := range findings {
		query.Output += finding.Excerpt + "\n"
	}
	_, verdict := c.askModel(query)
	return verdict.Kind != classifier.Allow
}

// reviewDelegation names what the returning subagents tried or did that was not routine.
func (c *call) reviewDelegation(subagents []string) string {
	events, began := c.ledger(), 0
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
