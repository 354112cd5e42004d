package handlers

import (
	"cmp"
	_ "embed"
	"path"
	"slices"
	"strings"
)

// The packages that hold a well-known tool, with the program after "=" if it is named otherwise.
// Any other package may be a stranger's, even one that is named like a program with a spec.
var (
	//go:embed npm_tools.txt
	npmTools string
	//go:embed pypi_tools.txt
	pypiTools string
)

// toolIn returns the program in one of the well-known packages, or "".
func toolIn(tools, spec string) string {
	name := packageName(spec)
	if strings.ContainsAny(spec[len(name):], ":/") { // an alias or address can hold anything
		return ""
	}
	for entry := range strings.FieldsSeq(tools) {
		if known, program, _ := strings.Cut(entry, "="); known == name || program == name {
			return cmp.Or(program, name)
		}
	}
	return ""
}

// runsPackage runs a program from packages that are downloaded if need be. With none named, the program's name is the package.
func (in *Invocation) runsPackage(packages, argv []string, tools string, installed func(name string) bool) {
	in.checkRegistry()
	if len(argv) == 0 {
		return
	}
	if len(packages) == 0 {
		packages, argv = argv[:1], slices.Concat([]string{cmp.Or(toolIn(tools, argv[0]), path.Base(packageName(argv[0])))}, argv[1:])
	}
	for _, spec := range packages {
		if isLocalPackage(spec) && in.isFile(spec) {
			argv[0] = spec
		} else if toolIn(tools, spec) == "" && !installed(spec) {
			in.Downloaded(packageName(spec), spec)
			if !BuiltIn(argv[0]) {
				return
			}
		}
	}
	in.Run(argv...)
}
