package handlers

import (
	"path/filepath"
	"runtime"
	"strings"

	"github.com/autogate/autogate/internal/analyze/recipe"
)

// checksGoBuild is for the subcommands that compile, and download what is missing.
func checksGoBuild(in *Invocation) {
	in.notesGoSources()
	in.checkRegistry()
	if !in.Spec().Wrapper {
		in.unresolved()
	}
	if in.Has("-exec -toolexec") || containsAny(strings.ReplaceAll(in.Value("-ldflags"), "-extldflags", ""), "-extld -extar") {
		in.Unknown("go", "has go run another program in place of its own")
	}
}

func editsGoModule(in *Invocation) { in.Touch("go." + in.Path[0]) }

func installsGoProgram(in *Invocation) {
	if dir, _ := in.Assigned("GOBIN"); dir != "" {
		in.Touch(dir)
		syncsPackages(in)
		return
	}
	installsGlobally(in)
}

// generatesGo runs the go:generate lines of the packages that the operands name.
func generatesGo(in *Invocation) {
	for _, pattern := range orHere(in.Operands) {
		if !strings.HasSuffix(pattern, ".go") {
			pattern = strings.Replace(pattern, "...", "**", 1) + "/*.go"
		}
		files, known := recipe.Glob(recipeHost{in.Cmd}, in.Resolve("."), pattern)
		if !known {
			in.ranRecipe("", errUnseen)
		}
		for _, file := range files {
			text, _ := in.Peek(file) // go fails on a file that cannot be read
			for line := range strings.Lines(text) {
				if command, ok := strings.CutPrefix(line, "//go:generate "); ok && !in.Has("-n") {
					recipeHost{in.Cmd}.Run(recipe.Step{File: file, Name: "go:generate", Dir: filepath.Dir(file), Script: command, Env: []string{"GOFILE=" + filepath.Base(file)}})
				}
			}
		}
	}
	builds(in)
}

func printsGoSettings(in *Invocation) {
	for _, name := range in.Operands {
		in.Outputs(goSetting(in, name) + "\n")
	}
}

// goSetting returns the variable's value, or else its usual one.
func goSetting(in *Invocation, name string) string {
	if value, set := (recipeHost{in.Cmd}).Variable(name); set {
		return value
	}
	if name == "GOMODCACHE" {
		return goSetting(in, "GOPATH") + "/pkg/mod"
	}
	usual := map[string]string{
		"GOPATH": in.Space.Home + "/go", "GOCACHE": in.Space.Home + "/.cache/go-build", "GOROOT": "/usr/local/go",
		"GOBIN": "", "GOEXE": "", "GOOS": runtime.GOOS, "GOARCH": runtime.GOARCH,
	}
	if value, known := usual[name]; known {
		return value
	}
	return in.Derived("$(go env " + name + ")")
}

func listsGoPackages(in *Invocation) {
	root := "."
	if in.Has("-m") && len(in.Operands) > 0 {
		root = goSetting(in, "GOMODCACHE")
	}
	format := strings.ReplaceAll(in.Value("-f"), " ", "")
	if strings.HasPrefix(format, "{{if") { // a condition only picks among the packages
		_, format, _ = strings.Cut(strings.TrimSuffix(format, "{{end}}"), "}}")
	}
	if format == "" || format == "{{.Dir}}" || format == "{{.ImportPath}}" {
		in.Outputs(in.Listing("$(go list …)", root, nil) + "\n")
	}
}
