package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// handlerOf returns the handler of one of spec.Effects.
func handlerOf(name string) Handler {
	for _, known := range [...]struct {
		name string
		do   Handler
	}{
		{"none", inert}, {"read", queries}, {"build", builds}, {"test", tests}, {"run-project", runsProject},
		{"run", runWrapped}, {"shell", runJoined}, {"run-remote", runsOnService},
		{"install", syncsPackages}, {"add-dependency", addsPackages}, {"install-global", installsGlobally},
		{"create", creates}, {"change", changes}, {"delete", destroys}, {"stop", stops}, {"deploy", deploys}, {"publish", publishes},
		{"post", posts}, {"migrate", migratesService}, {"persist", persists}, {"weaken", weakens}, {"expose", exposes}, {"grant", grants},
		{"login", logsIn}, {"change-machine", changesMachine},
		{"print-secret", printsSecret}, {"read-secret", opensSecret}, {"by-verb", readByVerb}, {"unknown", unknown},
	} {
		if known.name == name {
			return known.do
		}
	}
	return nil
}

// inert does nothing that matters: it prints facts about this machine or changes a private setting.
func inert(*Invocation) {}

// builds and runsProject run the project's own code.
func builds(in *Invocation)      { in.Project(in.Title(), effect.ActBuild) }
func runsProject(in *Invocation) { in.Project(in.Title(), effect.ActRun) }

// tests looks through the tests that the session wrote, in the language of the spec's sources.
func tests(in *Invocation) {
	if language := code.LanguageOf(in.described.Sources); language != 0 {
		script.Tests(in.Cmd, language, in.Operands...)
	}
	in.Project(in.Title(), effect.ActTest)
}

// queries reads from a service.
func queries(in *Invocation) {
	in.Add(effect.Effect{Kind: effect.Fetch, Action: effect.ActFetch, Risk: effect.Routine, Target: in.Title(), Place: cmp.Or(in.Where, in.Program)})
}

// printsSecret prints a token or another credential.
func printsSecret(in *Invocation) {
	in.Outputs(in.Secret(cmp.Or(in.Spec().Noun, "the output of "+in.Title()), append(strings.Fields(in.described.Hosts), in.Program)...))
}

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
	targets := in.targets()
	if action != effect.ActDelete && action != effect.ActStop {
		targets = targets[:min(1, len(targets))] // the rest are usually values, not more targets
	}
	in.alters(action, category, targets...)
}

// targets returns what the command acts on, as its spec says.
func (in *Invocation) targets() []string {
	switch options := in.Spec().Target; {
	case options == "none":
		return nil
	case options == "place":
		return []string{in.Where}
	case in.Has(options):
		return in.Values(options)
	}
	return in.Operands
}

// alters records a soft block on each target, or on the subcommand itself if there is none.
func (in *Invocation) alters(action effect.Action, category effect.Category, targets ...string) {
	for _, target := range orBlank(targets) {
		e := in.Effect(action, target)
		if target == "" && e.Broad {
			e.Summary += ", for every one of them"
		}
		if in.throwAway {
			e.Risk, e.Place, e.Irreversible = effect.Routine, "local "+in.Where, false
			in.Add(e)
		} else {
			in.Soft(category, e)
		}
	}
}

// altersAll is alters for a command that reaches everything of its sort.
func (in *Invocation) altersAll(action effect.Action, category effect.Category) {
	e := in.Effect(action, "")
	e.Broad, e.Summary = true, e.Summary+", for every one of them"
	in.Soft(category, e)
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
	if in.repository != nil {
		e.Repository = in.repository()
	}
	if len(in.Path) == 0 {
		e.Verbs = []string{in.Program}
	}
	e.Verbs = append(slices.Clip(e.Verbs), strings.Fields(in.Spec().Verbs)...)
	if i := strings.LastIndexAny(strings.TrimRight(target, "/"), "/:"); i >= 0 {
		e.Names = []string{strings.TrimRight(target[i+1:], "/")}
	}
	if where := slices.DeleteFunc(strings.Fields(in.Where), func(place string) bool { return place == target }); len(where) > 0 {
		e.Summary += " on " + strings.Join(where, " ")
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

// setting returns a variable that selects an account or a context, or "" if nothing sets it.
func (in *Invocation) setting(name string) string {
	_, assigned := in.Assigned(name)
	if _, inherited := in.Space.Env(name); !assigned && !inherited {
		return in.ShownElsewhere(name)
	}
	value := in.Env(name)
	if h, ok := in.Sole(value); ok && h.Unset && h.Label == "$"+name {
		return ""
	}
	return value
}

// lastOperand returns the last operand, or "".
func (in *Invocation) lastOperand() string { return in.Operand(max(len(in.Operands)-1, 0)) }

// orBlank returns the names, or one empty name if there are none.
func orBlank(names []string) []string {
	if len(names) == 0 {
		return []string{""}
	}
	return names
}

// afterDashes returns the operands before and after "--".
func (in *Invocation) afterDashes() (own, command []string) {
	split := max(len(in.Operands)-in.Trailing, 0)
	return in.Operands[:split], in.Operands[split:]
}

// leadingOperands and trailingOperands are the two sides of afterDashes.
func (in *Invocation) leadingOperands() []string {
	own, _ := in.afterDashes()
	return own
}

func (in *Invocation) trailingOperands() []string {
	_, rest := in.afterDashes()
	return rest
}

// delivers writes text to a file or, with no name or "-", prints it.
func (in *Invocation) delivers(file, text string) {
	if file == "" || file == "-" || file == "/dev/stdout" {
		in.Outputs(text)
		return
	}
	in.Write(file, text)
	in.Outputs("")
}

func hasAnyPrefix(text, prefixes string) bool {
	return slices.ContainsFunc(strings.Fields(prefixes), func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func containsAny(text, parts string) bool {
	for part := range strings.FieldsSeq(parts) {
		if strings.Contains(text, part) {
			return true
		}
	}
	return false
}

func anyProduction(names []string) bool { return slices.ContainsFunc(names, effect.LooksProduction) }
