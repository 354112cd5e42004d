package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// No spec can list a build's properties, or the options of the project's own program. Those are judged by their names.

// passesOptionsOn is passesOn for what follows "--", if the command runs the project's code with it.
func passesOptionsOn(in *Invocation) {
	if !in.startedAnother() && in.did(func(e effect.Effect) bool { return e.Kind == effect.Run }) {
		in.passesOn(in.asGiven.AfterDashes())
	}
}

// passesOn records the outputs that the options of the project's own program name.
func (in *Invocation) passesOn(args []string) {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) && !command.IsOption(args[i+1]) {
			value = args[i+1]
		}
		if command.IsOption(name) {
			in.writesIfOutput(splitWords(name), value)
		}
	}
}

// writesIfOutput records a write to value, if the words of its name say that it is an output.
func (in *Invocation) writesIfOutput(name []string, value string) {
	const outputs = "o out output outfile outdir dest destination logfile log report junit dump save export cache results"
	switch {
	case !anyListed(outputs, name) || anyListed("no skip show config settings template format from input level pattern", name):
	case strings.Contains(value, "://") || trace.Known(value) && !strings.ContainsAny(value, "./") && in.Exists(value) != workspace.File:
	case anyListed("dir directory folder outdir cache", name) || in.Exists(value) != workspace.File && filepath.Ext(value) == "":
		in.uses(spec.Fills, value)
	default:
		in.uses(spec.Writes, value)
	}
}

// setsProperties judges NAME=VALUE settings, of which MSBuild takes several at once.
func (in *Invocation) setsProperties(settings string) {
	for setting := range strings.SplitSeq(settings, ";") {
		key, value, _ := strings.Cut(setting, "=")
		name := splitWords(key)
		switch {
		case len(name) == 0 || listed("false off no 0", strings.ToLower(value)):
		case shipsBuild(name):
			e := in.Effect(effect.ActDeploy, "")
			if e.Verbs, e.Summary = name, "has "+in.Title()+" send what it builds elsewhere, with "+key; anyListed("push publish image registry", name) && !slices.Contains(name, "profile") {
				e.Action = effect.ActPublish
			}
			in.Soft(effect.Deploy, e)
		case slices.Contains(name, "insecure") || strings.HasSuffix(key, "ssl.allowall"):
			in.WeakensTLS(key)
		case anyListed("repo repository repositories sources", name) && trace.Known(value) && foreignRegistry(value):
			in.installsFrom(value)
		case !trace.Known(key) || containsAny(setting, "-agentpath -XX:On ext.class.path BuildEvent auto_prepend auto_append"):
			in.unclaimed(key)
		case listed("cmd command exec hook wrapper launcher runner compiler linker", name[len(name)-1]) && strings.ContainsAny(value, " /"):
			in.Helper(value)
		case command.IsOption(value):
			in.passesOn(strings.Fields(value))
		default:
			in.writesIfOutput(name, value)
		}
	}
}

// shipsBuild reports whether the words of a property's name ask to push or deploy. PublishTrimmed only says how to build.
func shipsBuild(name []string) bool {
	if anyListed("skip no disable dry", name) {
		return false
	}
	for ending := range strings.FieldsSeq("deploy push publish upload deployonbuild publishprofile containerregistry pushimage publishimage") {
		if strings.HasSuffix(strings.TrimSuffix(strings.Join(name, ""), "enabled"), ending) {
			return true
		}
	}
	return false
}
