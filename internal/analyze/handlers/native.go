package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

func compiles(in *Invocation) {
	if linked := in.Values("-Wl, -Xlinker"); len(linked) > 0 {
		in.Capture(append([]string{"ld"}, strings.Split(strings.Join(linked, ","), ",")...)...)
	}
	for _, source := range in.Operands {
		if file := in.Resolve(source); file != "" && in.Origin(file) != "" {
			in.Downloaded(source, in.Origin(file))
		} else if in.Has("-E") && file != "" {
			in.Outputs(in.Read(source))
		}
	}
	builds(in)
}

// buildsTargets builds targets that are named after what they make, unless the name says that they do more.
func buildsTargets(in *Invocation) {
	for _, target := range in.BeforeDashes() {
		name := target[strings.LastIndexAny(target, ":/")+1:]
		if _, _, changing := changeIn(splitWords(name)); changing || !trace.Known(target) {
			in.namedTask(name)
		}
	}
	in.Project(in.Title(), taskAction(append(slices.Clone(in.Operands), "build")))
}

func configuresBuild(in *Invocation) {
	if source := cmp.Or(in.Value("-S"), in.Operand(0)); trace.Known(source) {
		in.Cmd = in.In(source)
	}
	builds(in)
}

// buildsCMakeTargets takes what follows the build folder for targets, those for the tool that CMake starts too.
func buildsCMakeTargets(in *Invocation) {
	in.Operands, in.Trailing = slices.Concat(in.Values("-t --target"), in.OperandsFrom(1)), 0
	buildsTargets(in)
}

// debugs lets a debugger run a program and look at it.
func debugs(in *Invocation) {
	commands := in.Values("-ex -iex -eval-command -init-eval-command -o --one-line -k --one-line-on-crash")
	if len(commands) == 0 || in.Piped || slices.ContainsFunc(commands, mayRunAnything) {
		unknown(in)
		return
	}
	in.Run(in.Operands...)
}

// mayRunAnything reports whether a debugger's command does more than step through a program and show it.
func mayRunAnything(command string) bool {
	const looks = "bt backtrace where info frame f up down list break b breakpoint continue c next n step finish thread quit q print p x disassemble register"
	switch verb, rest, _ := strings.Cut(command, " "); {
	case listed("run r start", verb):
		return rest != ""
	case strings.HasPrefix(rest, "apply"):
		return rest != "apply all bt" && rest != "apply all bt full"
	default:
		return !listed(looks, verb) || !trace.Known(rest) || strings.ContainsAny(rest, "(`$>|;\n") || containsAny(rest, "command -C -o")
	}
}
