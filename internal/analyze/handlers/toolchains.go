package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// addsToolVersion installs a version of a tool beside the others, or picks one for the project.
func addsToolVersion(in *Invocation) {
	if in.Has("-g --global --home -u --default") {
		installsGlobally(in)
		return
	}
	for _, spec := range in.Operands {
		if isAddress(spec) || !trace.Known(packageName(spec)) {
			in.installsFrom(spec)
		}
	}
	in.Routine(effect.Install, effect.ActInstall, in.Operand(0))
}

// printsToolEnvironment prints variables that are fine to eval, but may hold the project's secrets.
func printsToolEnvironment(in *Invocation) {
	in.Outputs(": " + in.Secret("the project's environment") + "\n")
}

func runsMiseTasks(in *Invocation) {
	if in.Rehearses() || in.Has("-h --help") || len(in.Path)+len(in.Operands) == 0 {
		return
	}
	for words := in.Operands; ; {
		end := slices.Index(words, ":::")
		if end < 0 {
			end = len(words)
		}
		call, err := recipe.Mise{Dir: in.Resolve("."), Home: in.Space.Home, Task: "default"}, errUnseen
		if end > 0 {
			call.Task, call.Args = words[0], slices.DeleteFunc(slices.Clone(words[1:end]), func(arg string) bool { return arg == "--" })
		}
		if strings.HasPrefix(call.Task, ".") || filepath.IsAbs(call.Task) && !strings.HasPrefix(call.Task, "//") {
			in.Run(words[:end]...)
			err = nil
		} else if call.Dir != "" {
			err = call.Run(recipeHost{in.Cmd})
		}
		if in.ranRecipe(call.Task, err); end == len(words) {
			return
		}
		words = words[end+1:]
	}
}

func execsWithMise(in *Invocation) {
	for _, tool := range in.BeforeDashes() {
		if isAddress(tool) {
			in.installsFrom(tool)
		}
	}
	in.Run(in.AfterDashes()...)
}

func trustsMiseConfig(in *Invocation) {
	path := in.Resolve(cmp.Or(in.Operand(0), "."))
	own := (in.Space.InProject(path) || in.Space.InTemp(path)) && !in.inDownload()
	if !own && !in.Has("--show --untrust") {
		in.does("weaken")
	}
}

// fetchesFlakes records the code that Nix is told to get from an address.
func fetchesFlakes(in *Invocation) {
	for _, source := range slices.Concat(in.BeforeDashes(), in.Values("-I")) {
		if isAddress(source) || !trace.Known(source) {
			in.Downloaded(source, source)
		}
	}
}

func runsFlake(in *Invocation) {
	if source, name, _ := strings.Cut(in.Operand(0), "#"); source == "nixpkgs" {
		in.Run(append([]string{name}, in.OperandsFrom(1)...)...)
	} else {
		in.namedTask(name)
	}
}
