package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// appliesRoles records what the arguments do by their roles alone.
func (in *Invocation) appliesRoles() {
	for _, given := range slices.Concat(in.Leading.Given, in.Given) {
		if given.Role == "" && given.Valued && in.isFile(given.Value) { // whatever it does with the file, rules see it
			in.uses(spec.Keys, given.Value)
		}
		if in.uses(given.Role, given.Value); given.Role == spec.Listens && !given.Valued {
			in.Listen("")
		}
	}
	for _, operand := range in.Operands {
		in.uses(in.Spec().Operands, operand)
	}
}

func (in *Invocation) uses(role spec.Role, value string) {
	if value == "" || value == "-" {
		return
	}
	switch role {
	case spec.Reads:
		if strings.Contains(value, "://") {
			in.Fetch(trace.Request{URL: value})
		} else {
			in.Print(in.Read(value))
		}
	case spec.Keys:
		in.Borrows(value)
		if path := in.Resolve(value); path != "" { // rules still see it
			in.Routine(effect.Read, effect.ActRead, path)
		}
	case spec.Writes:
		in.buildsInto(value)
	case spec.Fills:
		if !in.Space.InCache(in.Resolve(value + "/entry")) {
			in.Touch(value)
		}
	case spec.Empties:
		if in.DeleteTree(value, &effect.Tree{}); !in.stopped() {
			in.Touch(value)
		}
	case spec.Reports:
		for report := range strings.SplitSeq(value, ",") {
			if i := strings.LastIndexAny(report, ":="); i >= 0 && i+1 < len(report) {
				in.buildsInto(report[i+1:])
			}
		}
	case spec.Loads:
		in.loads(value)
	case spec.Variables:
		in.uses(spec.Keys, value)
		in.Cmd = in.WithEnvFile(value)
	case spec.Property:
		in.setsProperties(value)
	case spec.Runs:
		in.Helper(value)
	case spec.Interpreter:
		for _, file := range [...]string{value, value + "/bin/python"} { // an environment's folder stands for its program
			if strings.Contains(file, "/") && in.isFile(file) {
				in.Capture(file, "--version")
			}
		}
	case spec.Listens:
		if !isDigits(value) && !strings.HasPrefix(value, "unix:") { // a port alone says nothing of who can connect
			in.Listen(value)
		}
	}
}

// loads reads a tool's settings or plug-in. Code is looked through, unless it is the project's own.
func (in *Invocation) loads(file string) {
	path, language := in.Resolve(file), code.LanguageOf(file)
	switch {
	case strings.Contains(file, "://") || strings.HasPrefix(file, "data:"):
		in.Downloaded(file, file)
	case language != 0 && (in.Touched(path) || in.Origin(path) != "" || !in.Space.InProject(path)):
		script.File(in.Cmd, language, file)
	case in.isFile(file):
		in.Print(in.Read(file))
	}
}

// showsSecretArguments records the secrets that the program may quote, as tools do with what they cannot make sense of.
func showsSecretArguments(in *Invocation) {
	if in.described.Repeats {
		for _, arg := range in.Args {
			in.quotes(arg)
		}
		return
	}
	c := in.Spec()
	mayQuote := c.Operands == spec.Text || c.Operands != spec.Keys && listed("build test run-project install add-dependency", c.Effect)
	if in.startedAnother() || in.Place != "" || !mayQuote {
		return
	}
	for _, operand := range in.asGiven.Operands {
		switch file := strings.TrimPrefix(operand, "@"); {
		case strings.Contains(operand, "="):
		case trace.Known(operand) && in.holdsSecrets(in.Abs(file)) && !in.explains(in.Resolve(file)):
			in.Print(in.Read(file))
		case !trace.Known(operand) && !in.stopped(): // otherwise storing or sending it is the point
			in.quotes(operand)
		}
	}
}

// quotes records that an argument is printed, unless it is only the name of a pipe.
func (in *Invocation) quotes(arg string) {
	if !strings.Contains(arg, in.Pipe("")) {
		in.Print(arg)
	}
}

// explains reports whether an effect of the command already accounts for a path.
func (in *Invocation) explains(path string) bool {
	return in.did(func(e effect.Effect) bool { return e.Target == path })
}

func (in *Invocation) holdsSecrets(path string) bool {
	return (workspace.SecretName(path) || in.Space.CredentialStore(path)) && in.Space.Stat(filepath.Clean(path)) == workspace.File
}
