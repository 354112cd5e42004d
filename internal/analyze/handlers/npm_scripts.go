package handlers

import (
	"errors"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/wordlist"
)

// runsUsualScript is for the scripts that are subcommands too, such as "test".
func runsUsualScript(in *Invocation) {
	name := in.Path[0]
	if listed("t tst", name) {
		name = "test"
	}
	in.Path, in.Operands = nil, slices.Concat([]string{name}, in.Operands)
	runsPackageScript(in)
}

func runsPackageScript(in *Invocation) {
	if len(in.Operands) == 0 {
		return
	}
	name, args := in.Operands[0], in.Operands[1:]
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	packages, err := in.selectedPackages()
	if err == nil {
		err = in.runInPackages(packages, name, args)
	}
	switch {
	case !errors.Is(err, recipe.ErrAbsent):
	case name == "start" && in.isFile("server.js"):
		in.Run("node", "server.js")
		err = nil
	case name == "env":
		in.Run(append([]string{"env"}, args...)...)
	case in.Program != "npm" && in.runsInstead(name, args):
		return
	}
	in.ranRecipe(name, err)
}

// runInPackages runs a script, with its pre and post steps, in each package that has it.
func (in *Invocation) runInPackages(packages []manifest, name string, args []string) error {
	if !trace.Known(name) || strings.HasPrefix(name, "/") {
		return errors.New("the gate cannot tell which script that is")
	}
	err := recipe.ErrAbsent
	for _, m := range packages {
		scripts := m.Get("scripts")
		for key, text := range scripts.All() {
			if key == name || strings.Contains(name, "*") && wordlist.Fits(name, key) {
				in.runScript(m, "pre"+key, scripts.Get("pre"+key).Text())
				in.runScript(m, key, text.Text(), args...)
				in.runScript(m, "post"+key, scripts.Get("post"+key).Text())
				err = nil
			}
		}
	}
	return err
}

// runsInstead follows pnpm, Yarn and Bun when there is no such script: they run a file or a program of that name.
func (in *Invocation) runsInstead(name string, args []string) bool {
	if in.Program == "yarn" && strings.Contains(name, ":") { // such a script may be any workspace's
		if all, _ := in.workspacePackages(); in.runInPackages(all, name, args) == nil {
			return true
		}
	}
	if in.Program == "bun" {
		for _, ending := range [...]string{".ts", ".tsx", ".js", ".mjs", "/index.ts", "/index.js"} {
			if file := name + ending; in.isFile(file) {
				in.Run(append([]string{"bun", in.Abs(file)}, args...)...)
				return true
			}
		}
		if in.isFile(name) {
			in.Run(append([]string{in.Abs(name)}, args...)...)
			return true
		}
	}
	isProgram := BuiltIn(name) || strings.Contains(name, "/") || in.hasNodeTool(name) || in.Program != "yarn" && in.onPath(name)
	if name == "test" || !isProgram {
		return false
	}
	in.runInSelected(append([]string{name}, args...))
	return true
}

// hasNodeTool reports whether the project has, or declares, a package or program of that name.
func (in *Invocation) hasNodeTool(spec string) bool {
	if packageName(spec) != spec || isAddress(spec) {
		return false
	}
	if file, _ := in.FindUp("node_modules/.bin/"+spec, "node_modules/"+spec+"/package.json"); file != "" {
		return true
	}
	m, _ := in.manifest("package.json")
	return m.Get("dependencies", spec) != nil || m.Get("devDependencies", spec) != nil
}

// runInSelected runs a program in the working folder, or in each package that the options select.
func (in *Invocation) runInSelected(argv []string) {
	var packages []manifest
	if in.Has(workspaceOptions) {
		packages, _ = in.selectedPackages()
	}
	in.runInEach(packages, argv)
}

func (in *Invocation) runInEach(packages []manifest, argv []string) {
	if len(packages) == 0 {
		in.Run(argv...)
	}
	for _, m := range packages {
		in.In(m.dir()).Run(argv...)
	}
}

func execsInPackage(in *Invocation) {
	if in.Has("-c --shell-mode") || in.Program != "pnpm" && strings.Contains(in.Operand(0), " ") {
		in.Operands = []string{"sh", "-c", strings.Join(in.Operands, " ")}
	}
	in.runInSelected(in.Operands)
}

func runsNodePackage(in *Invocation) {
	argv, packages := in.Operands, in.Values("-p --package")
	if line := in.Value("-c --call"); line != "" {
		argv = []string{"sh", "-c", line}
	}
	if in.Has("--no --no-install --offline") || in.Has("-c --call") && len(packages) == 0 {
		in.Run(argv...)
		return
	}
	in.runsPackage(packages, argv, npmTools, in.hasNodeTool)
}
