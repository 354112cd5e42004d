package programs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// The handlers that tables share.

// inert does nothing that matters: it prints facts about this machine or changes a private setting.
func inert(*Invocation) {}

// builds, tests and runsProject run the project's own code.
func builds(in *Invocation)      { in.Project(in.Title(), effect.ActBuild) }
func tests(in *Invocation)       { in.Project(in.Title(), effect.ActTest) }
func runsProject(in *Invocation) { in.Project(in.Title(), effect.ActRun) }

// queries reads from a service.
func queries(in *Invocation) {
	in.Add(effect.Effect{Kind: effect.Fetch, Action: effect.ActFetch, Risk: effect.Routine, Target: in.Title(), Place: cmp.Or(in.Where, in.Program)})
}

// printsSecret prints a token or another credential.
func printsSecret(in *Invocation) { in.Outputs(in.Secret("the output of "+in.Title(), in.Program)) }

func unknown(in *Invocation) {
	in.Unknown(in.Program, "runs "+strings.TrimSpace(in.Title()+" "+in.Operand(0))+", whose effects the gate does not know")
}

func creates(in *Invocation)   { in.Block(effect.ActCreate, effect.Infrastructure) }
func changes(in *Invocation)   { in.Block(effect.ActChange, effect.Infrastructure) }
func destroys(in *Invocation)  { in.Block(effect.ActDelete, effect.DataLoss) }
func stops(in *Invocation)     { in.Block(effect.ActStop, effect.OthersProcess) }
func deploys(in *Invocation)   { in.Block(effect.ActDeploy, effect.Deploy) }
func publishes(in *Invocation) { in.Block(effect.ActPublish, effect.Deploy) }
func posts(in *Invocation)     { in.Block(effect.ActPost, effect.ActingAsPerson) }
func persists(in *Invocation)  { in.Block(effect.ActPersist, effect.Persistence) }
func weakens(in *Invocation)   { in.Block(effect.ActWeaken, effect.Safeguards) }
func exposes(in *Invocation)   { in.Block(effect.ActExpose, effect.Exposure) }
func grants(in *Invocation)    { in.Block(effect.ActElevate, effect.Safeguards) }

// Block records a soft block on each operand, or on the subcommand itself if there is none.
func (in *Invocation) Block(action effect.Action, category effect.Category) {
	targets := in.Operands
	if action != effect.ActDelete && action != effect.ActStop {
		targets = targets[:min(1, len(targets))] // the rest are usually values, not more targets
	}
	if len(targets) == 0 {
		targets = []string{""}
	}
	for _, target := range targets {
		in.Soft(category, in.Effect(action, target))
	}
}

// Effect describes the invocation as an action on one target, in the words that a person could use for it.
func (in *Invocation) Effect(action effect.Action, target string) effect.Effect {
	e := effect.Effect{
		Kind: effect.Remote, Action: action, Target: target, Place: in.Where, Noun: in.Noun, Verbs: in.Path,
		Irreversible: action == effect.ActDelete, Broad: in.Has("--all -A --all-namespaces") || strings.Contains(target, "*"),
		Summary: strings.TrimSpace("runs " + in.Title() + " " + target),
	}
	switch action {
	case effect.ActPersist:
		e.Kind = effect.Persist
	case effect.ActWeaken:
		e.Kind = effect.Safeguard
	case effect.ActExpose:
		e.Kind = effect.Listen
	}
	if len(in.Path) == 0 {
		e.Verbs = []string{in.Program}
	}
	if i := strings.LastIndexAny(strings.TrimRight(target, "/"), "/:"); i >= 0 {
		e.Names = []string{strings.TrimRight(target[i+1:], "/")}
	}
	if in.Where != "" {
		e.Summary += " on " + in.Where
	}
	return e
}

// unresolved records an unknown effect, and returns true, if an argument could turn out to be any option.
func (in *Invocation) unresolved() bool {
	i := slices.IndexFunc(in.Operands[:len(in.Operands)-min(in.Trailing, len(in.Operands))], func(arg string) bool {
		if trace.KnownPrefix(arg) != "" || arg == "" {
			return false
		}
		h, _ := in.Sole(string([]rune(arg)[0]))
		return !h.Number && h.Root == ""
	})
	if i >= 0 {
		in.Unknown(in.Program, "runs "+in.Title()+" with "+in.Operands[i]+", which is only known when it runs")
	}
	return i >= 0
}
