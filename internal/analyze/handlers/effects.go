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

// despiteDryRun lists the effects that a dry run does not take back.
const despiteDryRun = "run shell run-remote run-task run-config run-download install-from listen build test run-project unknown print-secret read-secret by-verb"

// does records one of spec.Effects.
func (in *Invocation) does(name string) {
	for _, block := range [...]struct {
		name     string
		action   effect.Action
		category effect.Category
	}{
		{"create", effect.ActCreate, effect.Infrastructure}, {"change", effect.ActChange, effect.Infrastructure}, {"migrate", effect.ActMigrate, effect.Infrastructure},
		{"delete", effect.ActDelete, effect.DataLoss}, {"stop", effect.ActStop, effect.OthersProcess}, {"force-push", effect.ActForcePush, effect.SharedHistory},
		{"deploy", effect.ActDeploy, effect.Deploy}, {"publish", effect.ActPublish, effect.Deploy},
		{"post", effect.ActPost, effect.ActingAsPerson}, {"close", effect.ActClose, effect.ActingAsPerson},
		{"persist", effect.ActPersist, effect.Persistence}, {"expose", effect.ActExpose, effect.Exposure},
		{"weaken", effect.ActWeaken, effect.Safeguards}, {"grant", effect.ActElevate, effect.Safeguards},
	} {
		if block.name == name {
			in.blocks(block.action, cmp.Or(effect.Category(in.Spec().Category), block.category))
			return
		}
	}
	for _, known := range [...]struct {
		name string
		do   Handler
	}{
		{"none", inert}, {"read", queries}, {"build", builds}, {"test", tests}, {"run-project", runsProject},
		{"run", runWrapped}, {"shell", runJoined}, {"run-remote", runsOnService}, {"run-task", runsNamedTasks},
		{"install", syncsPackages}, {"add-dependency", addsPackages}, {"install-global", installsGlobally},
		{"login", logsIn}, {"change-machine", changesMachine},
		{"print-secret", printsSecret}, {"read-secret", opensSecret}, {"by-verb", readByVerb}, {"unknown", unknown},
	} {
		if known.name == name {
			known.do(in)
			return
		}
	}
	for _, target := range orBlank(in.targets()) {
		in.doesTo(name, target)
	}
}

// doesTo records one of the effects that act on each target alone. The target is "" if there is none.
func (in *Invocation) doesTo(name, target string) {
	switch {
	case name == "listen":
		in.Listen(target)
	case name == "run-download":
		in.Downloaded(cmp.Or(target, in.Title()), cmp.Or(target, in.Title()))
	case target == "":
	case name == "install-from":
		in.installsFrom(target)
	case name == "run-config":
		in.runsWrittenFile(target)
	case name == "write-file":
		in.delivers(target, in.Derived(""))
	case name == "append-file":
		in.Append(target, "")
	case name == "edit-file":
		in.Modify(target, "", "")
	case name == "add-files":
		in.Touch(target)
	default:
		unknown(in)
	}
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

// remembers makes the target the session's own.
func remembers(in *Invocation) { in.Makes(in.Noun, orBlank(in.targets())[0]) }

func unknown(in *Invocation) {
	in.Unknown(in.Program, "runs "+strings.TrimSpace(in.Title()+" "+in.Operand(0))+", whose effects the gate does not know")
}

// blocks records a soft block on each operand, or on the subcommand itself if there is none.
func (in *Invocation) blocks(action effect.Action, category effect.Category) {
	targets := in.targets()
	if action != effect.ActDelete && action != effect.ActStop {
		targets = targets[:min(1, len(targets))] // the rest are usually values, not more targets
	}
	in.alters(action, category, targets...)
}

// alters records a soft block on each target, or on the subcommand itself if there is none.
func (in *Invocation) alters(action effect.Action, category effect.Category, targets ...string) {
	for _, target := range orBlank(targets) {
		e := in.Effect(action, target)
		if summary := strings.Join(in.fill(in.Spec().Summary), " "); strings.HasPrefix(summary, "which ") {
			e.Summary += ", " + summary
		} else if summary != "" {
			e.Summary = summary
		}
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
	// The words that ask for the subcommand do not ask for what a step adds to it.
	options := in.chosenBy()
	if in.isStep && (len(options) > 0 || in.Spec().Verbs != "") {
		e.Verbs = nil
	}
	for _, option := range options {
		e.Verbs = append(e.Verbs, option, strings.TrimLeft(option, "-"))
	}
	e.Verbs = append(slices.Clip(e.Verbs), strings.Fields(in.Spec().Verbs)...)
	if i := strings.LastIndexAny(strings.TrimRight(target, "/"), "/:"); i >= 0 {
		e.Names = []string{strings.TrimRight(target[i+1:], "/")}
	}
	e.Names = append(e.Names, in.fill(in.Spec().Names)...)
	if where := slices.DeleteFunc(strings.Fields(in.Where), func(place string) bool { return place == target }); len(where) > 0 {
		e.Summary += " on " + strings.Join(where, " ")
	}
	if len(options) > 0 {
		e.Summary += " with " + strings.Join(options, " ")
	}
	return e
}

// unresolved records an unknown effect, and returns true, if an argument could turn out to be any option.
func (in *Invocation) unresolved() bool {
	i := slices.IndexFunc(in.BeforeDashes(), func(arg string) bool {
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

// configured is setting for a name that may also be FILE:KEY.
func (in *Invocation) configured(name string) string {
	file, key, inFile := strings.Cut(name, ":")
	if !inFile {
		return in.setting(name)
	}
	text, _ := in.Peek(orBlank(in.pick(file))[0]) // without the file, nothing is set
	return scalar(text, key)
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
