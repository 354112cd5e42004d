package handlers

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/workspace"
)

var workspacePrograms = []Program{
	{
		Names: "turbo", Valued: "-F --filter --concurrency --cwd --cache-dir --output-logs --log-order --ui --env-mode --cache --out-dir --profile --anon-profile",
		Writes: "--profile --anon-profile", Do: runTurbo,
		Routine: []string{`turbo run build test --filter=web`},
		Stopped: []string{`echo '{"scripts": {"a": "rm notes.md"}}' > package.json; turbo a`, `turbo login`, `turbo prune web --out-dir ~/Documents`},
	},
	{
		Names: "nx", Valued: "-t --target --targets -p --projects -c --configuration --base --head --exclude --command", Helpers: "--command", Do: runNx,
		Routine: []string{`nx test web`, `nx run-many -t build,lint`, `nx run web:build`, `nx show projects`},
		Stopped: []string{`nx run web:deploy`, `nx release`, `nx run-many -t build deploy`, `nx exec -- rm notes.md`, `nx run web:build --command='rm notes.md'`},
	},
	{
		Names: "lerna", Valued: "--scope --ignore --concurrency",
		Subcommands: []Subcommand{
			{Path: "run *", Do: func(in *Invocation) { in.runsEverywhere(in.Path[1], in.Operands) }},
			{Path: "exec", Do: func(in *Invocation) {
				packages, _ := in.workspacePackages()
				in.Given = append(in.Given, command.Option{Name: "-r"})
				in.runInEach(packages, []string{"sh", "-c", strings.Join(in.Operands, " ")})
			}},
			{Path: "publish|version", Do: publishesPackage},
			{Path: "bootstrap|clean|changed", Do: runsProject},
		},
		Routine: []string{`lerna run build`}, Stopped: []string{`lerna publish`, `lerna exec -- rm notes.md`},
	},
}

const workspaceOptions = "-w --workspace --workspaces --ws -F --filter --filter-prod -r --recursive --workspace-root"

// workspacePackages returns the packages of the workspace that holds the working folder, the root first.
func (in *Invocation) workspacePackages() ([]manifest, error) {
	root, patterns, err := in.workspaceRoot()
	if err != nil {
		return nil, err
	}
	packages := []manifest{root}
	for _, pattern := range patterns {
		dirs, known := recipe.Glob(recipeHost{in.Cmd}, root.dir(), pattern)
		if !known {
			return nil, errUnseen
		}
		for _, dir := range dirs {
			if m, err := in.manifestAt(dir + "/package.json"); err == nil {
				packages = append(packages, m)
			} else if in.Exists(dir) != workspace.File && !errors.Is(err, recipe.ErrAbsent) {
				return nil, err
			}
		}
	}
	return packages, nil
}

func (in *Invocation) workspaceRoot() (root manifest, patterns []string, err error) {
	if settings, err := in.manifest("pnpm-workspace.yaml"); err == nil {
		root, _ = in.manifestAt(settings.dir() + "/package.json") // the root need not be a package
		return root, settings.Get("packages").Texts(), nil
	} else if !errors.Is(err, recipe.ErrAbsent) {
		return root, nil, err
	}
	nearest, err := in.manifest("package.json")
	for m, above := nearest, *in; err == nil && m.Node != nil; m, _ = above.manifest("package.json") {
		if patterns = slices.Concat(m.Get("workspaces").Texts(), m.Get("workspaces", "packages").Texts()); len(patterns) > 0 {
			return m, patterns, nil
		}
		if above.Cmd = in.In(filepath.Dir(m.dir())); above.Dir == m.dir() {
			break
		}
	}
	if err == nil && in.Program == "lerna" {
		settings, _ := in.manifestAt(nearest.dir() + "/lerna.json")
		patterns = append(settings.Get("packages").Texts(), "packages/*")
	} else if err == nil && in.Program == "pnpm" && in.Has(workspaceOptions) {
		patterns = []string{"**"}
	}
	return nearest, patterns, err
}

// selectedPackages returns the packages that the options select: all of them, unless each filter plainly names some.
func (in *Invocation) selectedPackages() ([]manifest, error) {
	if !in.Has(workspaceOptions) {
		m, err := in.manifest("package.json")
		if err != nil {
			return nil, err
		}
		return []manifest{m}, nil
	}
	all, err := in.workspacePackages()
	var selected []manifest
	for _, filter := range in.Values(workspaceOptions) {
		before := len(selected)
		for _, m := range all {
			if name := m.Get("name").Text(); recipe.Matches(filter, name) || filter == path.Base(name) || workspace.Within(m.dir(), in.Resolve(filter)) && in.Resolve(filter) != "" {
				selected = append(selected, m)
			}
		}
		if len(selected) == before {
			return all, err
		}
	}
	if len(selected) == 0 {
		return all, err
	}
	return selected, err
}

// withoutRoot drops a workspace's root, whose script of the same name is usually what started the runner.
func withoutRoot(packages []manifest) []manifest {
	if len(packages) > 1 && !slices.ContainsFunc(packages[1:], func(m manifest) bool { return !workspace.Within(m.dir(), packages[0].dir()) }) {
		return packages[1:]
	}
	return packages
}

// runsEverywhere runs a script in every package of the workspace that has it.
func (in *Invocation) runsEverywhere(name string, args []string) {
	packages, err := in.workspacePackages()
	if err == nil {
		err = in.runInPackages(withoutRoot(packages), name, args)
	}
	in.ranRecipe(name, err)
}

func runsInYarnWorkspace(in *Invocation) {
	in.Given = append(in.Given, command.Option{Name: "--filter", Value: in.Path[1], Valued: true})
	packages, err := in.selectedPackages()
	if errors.Is(err, recipe.ErrAbsent) {
		in.Run(append([]string{"yarn"}, in.Operands...)...)
	} else if err != nil {
		in.ranRecipe(in.Operand(0), err)
	}
	for _, m := range packages {
		in.In(m.dir()).Run(append([]string{"yarn"}, in.Operands...)...)
	}
}

func runsInEveryYarnWorkspace(in *Invocation) {
	in.readOn("-j --jobs --include --exclude --from", true)
	packages, err := in.workspacePackages()
	if err != nil {
		in.ranRecipe(strings.Join(in.Operands, " "), err)
	}
	for _, m := range withoutRoot(packages) {
		in.In(m.dir()).Run(append([]string{"yarn"}, in.Operands...)...)
	}
}

// withPrerequisites adds the tasks that the named ones depend on, in any package.
func (in *Invocation) withPrerequisites(names []string, tables ...*recipe.Node) (all []string) {
	plain := func(name string) string { return strings.TrimPrefix(name[strings.IndexByte(name, '#')+1:], "^") }
	needs := map[string][]string{}
	for _, table := range tables {
		for key, task := range table.All() {
			for _, needed := range slices.Concat(task.Get("dependsOn").Items(), task.Get("with").Items()) {
				needs[plain(key)] = append(needs[plain(key)], cmp.Or(needed.Text(), needed.Get("target").Text()))
			}
		}
	}
	seen := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		if name := plain(queue[0]); !seen[name] {
			seen[name], all, queue = true, append(all, name), append(queue, needs[name]...)
		}
	}
	if in.hasTooManyTasks(all) {
		return nil
	}
	return all
}

func (in *Invocation) hasTooManyTasks(names []string) bool {
	if len(names) > mostArguments {
		in.Limit("runs more than the limit of 1,000 tasks")
	}
	return len(names) > mostArguments
}

// workspaceSettings returns the named file of each package that has one.
func (in *Invocation) workspaceSettings(packages []manifest, name string) (found []manifest) {
	for _, m := range packages {
		if settings, err := in.manifestAt(m.dir() + "/" + name); err == nil {
			found = append(found, settings)
		} else if !errors.Is(err, recipe.ErrAbsent) {
			in.ranRecipe("", err)
		}
	}
	return found
}

func runTurbo(in *Invocation) {
	in.inPackage()
	names := in.leadingOperands()
	switch verb := in.Operand(0); {
	case listed("ls query info daemon prune telemetry boundaries bin", verb) || in.Has("--dry --dry-run --graph"):
		in.writesBuild("--graph", "--out-dir")
		return
	case listed("login logout link unlink gen generate", verb):
		unknown(in)
		return
	case len(names) > 0 && listed("run watch", verb):
		names = names[1:]
	}
	packages, err := in.workspacePackages()
	var tables []*recipe.Node
	for _, settings := range slices.Concat(in.workspaceSettings(packages, "turbo.json"), in.workspaceSettings(packages, "turbo.jsonc")) {
		tables = append(tables, settings.Get("tasks"), settings.Get("pipeline"))
	}
	for _, name := range in.withPrerequisites(names, tables...) {
		members, outcome := withoutRoot(packages), err
		if slices.ContainsFunc(tables, func(table *recipe.Node) bool { return table.Get("//#"+name) != nil }) {
			members = packages
		}
		if err == nil {
			outcome = in.runInPackages(members, name, in.trailingOperands())
		}
		in.ranRecipe(name, outcome)
	}
}

func runNx(in *Invocation) {
	var names []string
	switch verb := in.Operand(0); {
	case listed("show graph list report reset daemon", verb):
		return
	case verb == "exec":
		in.Run(in.OperandsFrom(1)...)
		return
	case verb == "run":
		_, target, _ := strings.Cut(in.Operand(1), ":")
		first, _, _ := strings.Cut(target, ":")
		names = slices.Compact([]string{first, target})
	case verb == "run-many" || verb == "affected":
		names = slices.Concat(strings.Split(strings.Join(in.Values("-t --target --targets"), ","), ","), in.OperandsFrom(1))
	default:
		names = []string{verb}
	}
	packages, _ := in.workspacePackages() // a target that is not found is judged by its name
	var tables []*recipe.Node
	var root manifest
	if len(packages) > 0 {
		root, _ = in.manifestAt(packages[0].dir() + "/nx.json")
		for _, pattern := range [...]string{"project.json", "*/project.json", "*/*/project.json", "*/*/*/project.json"} {
			files, _ := recipe.Glob(recipeHost{in.Cmd}, root.dir(), pattern)
			for _, file := range files {
				project, _ := in.manifestAt(file)
				tables = append(tables, project.Get("targets"))
			}
		}
	}
	tables = append(tables, root.Get("targetDefaults"))
	for _, name := range in.withPrerequisites(names, tables...) {
		for _, table := range tables {
			options := table.Get(name, "options")
			for _, command := range slices.Concat(table.Get(name, "command").Items(), options.Get("command").Items(), options.Get("commands").Items()) {
				recipeHost{in.Cmd}.Run(recipe.Step{File: root.file, Name: name, Dir: recipe.Join(root.dir(), options.Get("cwd").Text()), Script: cmp.Or(command.Text(), command.Get("command").Text())})
			}
		}
		if in.Depth > 0 && len(packages) == 1 || in.runInPackages(withoutRoot(packages), name, nil) != nil {
			in.namedTask(name)
		} else {
			in.ranRecipe(name, nil)
		}
	}
}
