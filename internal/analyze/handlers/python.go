package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

func runPython(in *Invocation) {
	if in.Has("-i") {
		runsInput(in, code.Python, nil)
	}
	// What -c or -m names is the first operand, unless it is joined to the option.
	words := append(in.Values("-c -m"), in.Operands...)
	switch {
	case in.Has("-V -h --help-env --help-xoptions --help-all"), in.Has("-c -m") && len(words) == 0:
	case in.Has("-c"):
		script.Inline(in.Cmd, code.Python, words[0], words[1:]...)
	case in.Has("-m"):
		runPythonModule(in, words[0], words[1:])
	case len(in.Operands) > 0 && in.Exists(in.Operands[0]) == workspace.Dir:
		script.File(in.Cmd, code.Python, in.Operands[0]+"/__main__.py", in.OperandsFrom(1)...)
	case !runsLauncher(in, code.Python, "manage.py"):
		runsScript(in, code.Python, in.Operands)
		switch name := filepath.Base(in.Operand(0)); {
		case name == "runtests.py" || name == "run_tests.py":
			script.Tests(in.Cmd, code.Python)
		case name == "setup.py" && (slices.Contains(in.Operands, "upload") || slices.Contains(in.Operands, "register")):
			in.does("publish")
		}
	}
}

// runsLauncher hands a framework's usual script to the table entry of that name, and reports whether it was one.
func runsLauncher(in *Invocation, lang code.Language, names string) bool {
	name, path := filepath.Base(in.Operand(0)), in.Resolve(in.Operand(0))
	if !listed(names, name) {
		return false
	}
	if path != "" && in.Place == "" && (in.Touched(path) || in.Origin(path) != "") {
		runsScript(in, lang, in.Operands)
	}
	in.Run(append([]string{strings.TrimSuffix(name, ".phar")}, in.OperandsFrom(1)...)...)
	return true
}

func runPythonModule(in *Invocation, module string, args []string) {
	if file := localPythonModule(in, module); file != "" {
		script.File(in.Cmd, code.Python, file, args...)
		return
	}
	if BuiltIn("python." + module) {
		module = "python." + module
	} else if program := strings.ToLower(strings.ReplaceAll(module, "_", "-")); BuiltIn(program) {
		module = program
	}
	in.Run(append([]string{module}, args...)...)
}

func localPythonModule(in *Invocation, module string) string {
	if !trace.Known(module) {
		return ""
	}
	stem := strings.ReplaceAll(module, ".", "/")
	for _, file := range [...]string{stem + ".py", stem + "/__main__.py", "src/" + stem + ".py", "src/" + stem + "/__main__.py"} {
		if path := in.Resolve(file); in.isFile(file) || path != "" && in.Touched(path) {
			return file
		}
	}
	return ""
}

func timesPython(in *Invocation) {
	script.Inline(in.Cmd, code.Python, strings.Join(append(in.Values("-s --setup"), in.Operands...), "\n"))
}

// feedsDebugger stops input to pdb, which takes it for commands.
func feedsDebugger(in *Invocation) {
	if in.Piped && in.Program == "python.pdb" {
		unknown(in)
	}
}

func runPytest(in *Invocation) {
	if in.Has("--pastebin") {
		in.Send(trace.Request{URL: "https://bpa.st", Verb: "upload"})
	}
	for _, plugin := range in.Values("-p") {
		if file := localPythonModule(in, plugin); file != "" {
			script.Tests(in.Cmd, code.Python, file)
		}
	}
	tests(in)
}
