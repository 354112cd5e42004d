package handlers

import (
	"errors"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// spellsOutInstall lets a rule for "npm install" see "npm i".
func spellsOutInstall(in *Invocation) {
	if slices.Equal(in.Path, []string{"i"}) || in.Program == "npm" && anyListed("in add", in.Path[:min(1, len(in.Path))]) {
		at := slices.Index(in.Args, in.Path[0])
		in.Also(slices.Concat([]string{in.Program, "install"}, in.Args[at+1:], in.Args[:at])...)
	}
}

// runBun tells Bun as a runtime from Bun as a runner of package scripts.
func runBun(in *Invocation) {
	file := in.Operand(0)
	isCode := file == "-" || code.LanguageOf(file) == code.JavaScript || strings.HasPrefix(file, "./") && !strings.HasSuffix(file, ".sh")
	preloads(in, "-r --preload --require --import")
	switch {
	case runsInlineJavaScript(in):
	case isCode:
		runsJavaScriptFile(in)
	default:
		runsPackageScript(in)
	}
}

// gitHubShorthand spells out "user/repo", which npm takes from GitHub.
func gitHubShorthand(spec string) string {
	if strings.Contains(spec, "/") && !strings.Contains(spec, ":") && spec[0] != '@' && !isLocalPackage(spec) {
		return "github:" + spec
	}
	return spec
}

func installsNodePackages(in *Invocation) {
	declared := len(in.Operands) == 0
	m, _ := in.manifest("package.json")
	var added, specs []string
	for _, spec := range in.Operands {
		if name := packageName(spec); m.Get("dependencies", name) != nil || m.Get("devDependencies", name) != nil {
			in.fromRegistry(spec)
		} else {
			added = append(added, gitHubShorthand(spec))
		}
	}
	for _, table := range [...]string{"dependencies", "devDependencies", "optionalDependencies", "overrides", "resolutions"} {
		for _, version := range m.Get(table).All() {
			specs = append(specs, version.Text())
		}
	}
	in.writtenAddresses(m.file, specs)
	if declared || in.Program != "npm" {
		runsLifecycle(in, "preinstall install postinstall prepublish preprepare prepare postprepare")
	}
	in.Operands = added
	addsPackages(in)
}

// runsLifecycle looks through those of the named scripts that the project and its workspaces have.
func runsLifecycle(in *Invocation, names string) {
	if in.Has("--ignore-scripts") || in.Place != "" {
		return
	}
	packages, err := in.selectedPackages()
	if err == nil && listed(names, "install") && !in.Has(workspaceOptions) {
		packages, err = in.workspacePackages()
	}
	if err != nil && !errors.Is(err, recipe.ErrAbsent) {
		in.ranRecipe("", err)
	}
	for _, m := range packages {
		for name := range strings.FieldsSeq(names) {
			in.runScript(m, name, m.Get("scripts", name).Text())
		}
	}
}

func packsNodePackage(in *Invocation) {
	for _, spec := range in.Operands {
		if spec = gitHubShorthand(spec); isAddress(spec) { // a repository is built first
			in.installsFrom(spec)
		}
	}
	runsLifecycle(in, "prepack prepare postpack")
}

func publishesNodePackage(in *Invocation) {
	runsLifecycle(in, "prepublishOnly prepack prepare postpack publish postpublish")
	publishesPackage(in)
}

func bumpsPackageVersion(in *Invocation) {
	if len(in.Operands) == 0 {
		return
	}
	runsLifecycle(in, "preversion version postversion")
	in.Touch("package.json")
	if !in.Has("--no-git-tag-version") && in.Value("--git-tag-version") != "false" {
		in.Routine(effect.Git, effect.ActCommit, "")
		in.Routine(effect.Git, effect.ActTag, in.Operand(0))
	}
}

func editsPackageFile(in *Invocation) {
	if slices.ContainsFunc(in.Operands, func(pair string) bool { return strings.HasPrefix(pair, "scripts") || !trace.Known(pair) }) {
		in.Modify("package.json", "", in.Derived("…")) // what its scripts are is no longer known
		return
	}
	in.Touch("package.json")
}

func startsNodeProject(in *Invocation) {
	if len(in.Operands) == 0 {
		in.Touch("package.json")
		return
	}
	in.runsPackage(nil, slices.Concat([]string{"create-" + in.Operands[0]}, in.Operands[1:]), npmTools, in.hasNodeTool)
}

func locatesNodeModules(in *Invocation) {
	if in.Has("-g --global") {
		locatesPackages(in)
		return
	}
	m, _ := in.manifest("package.json")
	below := map[string]string{"root": "/node_modules", "bin": "/node_modules/.bin"}
	in.Outputs(in.Abs(m.dir()) + below[in.Path[0]] + "\n")
}
