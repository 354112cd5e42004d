package analyze

import (
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/handlers"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/intent"
)

// lowerDelegation records that a subagent starts, and what its prompt orders: the
// blocks, and the routine actions that a boundary could cover.
func lowerDelegation(s trace.Scope, call Call, agent, prompt string) {
	const longestQuote = 240
	s.Routine(effect.Delegate, effect.ActDelegate, agent)
	for _, order := range intent.Orders(prompt) {
		e := order.Effect
		for _, command := range order.Commands {
			if e.Category == "" {
				e = orderedBy(call, command, e)
			}
		}
		if e.Action == "" {
			continue
		}
		if e.Risk = effect.Routine; e.Category != "" {
			e.Risk = effect.Soft
		}
		e.Summary = "tells a subagent: “" + display.Shorten(display.Line(order.Quote), longestQuote) + "”"
		s.Add(e)
	}
}

// orderedBy returns the gravest thing that an ordered command would do, or else what the words around it said.
func orderedBy(call Call, command string, said effect.Effect) effect.Effect {
	apart := trace.Scope{Trace: newTrace(call), Dir: call.Cwd} // the delegation itself runs nothing and leaves no marks
	c := shell.Start(apart, handlers.Run)
	c.Shell(command)
	c.Finish()
	for _, e := range apart.Effects {
		// What a command would lose in the working tree depends on what the subagent does first.
		discards := e.Action == effect.ActDiscard && e.Target == "" && e.Loss != ""
		blocked := e.Risk == effect.Soft || e.Risk == effect.Hard
		switch {
		case discards:
			return effect.Effect{Kind: effect.Delegate, Action: e.Action, Category: effect.DataLoss}
		case blocked && (e.Outward() && e.Changes() || e.Floor != "" || e.Origin != "" || e.Guard != ""):
			if e.Action == effect.ActDeploy || e.Action == effect.ActPublish || e.Action == effect.ActMigrate {
				e.Noun = "" // "deploy it" need not say what the tool calls it
			}
			return effect.Effect{
				Kind: effect.Delegate, Action: e.Action, Category: e.Category, Target: e.Target, Place: e.Place,
				Verbs: e.Verbs, Noun: e.Noun, Names: e.Names, Origin: e.Origin, Guard: e.Guard, Broad: e.Broad,
			}
		case e.Action == effect.ActPush || e.Action == effect.ActCommit:
			said.Action = e.Action
		}
	}
	return said
}
