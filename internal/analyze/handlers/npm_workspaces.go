package handlers

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

const workspaceOptions = "-w --workspace --workspaces --ws -ws -F --filter --filter-prod -r --recursive --workspace-root"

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
	return in.filteredPackages(in.Values(workspaceOptions))
}

func (in *Invocation) filteredPackages(filters []string) ([]manifest, error) {
	all, err := in.workspacePackages()
	every := all
	if in.Depth > 0 && !in.Has("--include-workspace-root -w --workspace-root") {
		every = withoutRoot(all)
	}
	var selected []manifest
	for _, filter := range filters {
		candidates, dir := all, in.Resolve(filter)
		if strings.Contains(filter, "*") {
			candidates = every
		}
		named := slices.DeleteFunc(slices.Clone(candidates), func(m manifest) bool {
			name := m.Get("name").Text()
			return !wordlist.Fits(filter, name) && filter != path.Base(name) && (dir == "" || !workspace.Within(m.dir(), dir))
		})
		if selected = append(selected, named...); len(named) == 0 {
			return every, err
		}
	}
	switch {
	case len(selected) > 0:
		return selected, err
	case err == nil && !in.Has("-r --recursive --workspaces --ws -ws"): // pnpm's -w, which is the root alone
		return all[:1], nil
	}
	return every, err
}

// withoutRoot drops a workspace's root, whose script of the same name is usually what started the runner.
func withoutRoot(packages []manifest) []manifest {
	if len(packages) > 1 && !slices.ContainsFunc(packages[1:], func(m manifest) bool { return !workspace.Within(m.dir(), packages[0].dir()) }) {
		return packages[1:]
	}
	return packages
}

func runsLernaScript(in *Invocation) {
	packages, err := in.workspacePackages()
	if err == nil {
		err = in.runInPackages(withoutRoot(packages), in.Path[1], in.Operands)
	}
	in.ranRecipe(in.Path[1], err)
}

func execsInEveryPackage(in *Invocation) {
	packages, _ := in.workspacePackages()
	in.runInEach(packages, []string{"sh", "-c", strings.Join(in.Operands, " ")})
}

func runsInYarnWorkspace(in *Invocation) { in.runsYarnIn(in.filteredPackages(in.Path[1:])) }

func runsInEveryYarnWorkspace(in *Invocation) {
	packages, err := in.workspacePackages()
	in.runsYarnIn(withoutRoot(packages), err)
}

func (in *Invocation) runsYarnIn(packages []manifest, err error) {
	if err != nil && !errors.Is(err, recipe.ErrAbsent) {
		in.ranRecipe(in.Operand(0), err)
	}
	in.runInEach(packages, append([]string{"yarn"}, in.Operands...))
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
	if in.Has("--dry --dry-run --graph") {
		return
	}
	packages, err := in.workspacePackages()
	var tables []*recipe.Node
	for _, settings := range slices.Concat(in.workspaceSettings(packages, "turbo.json"), in.workspaceSettings(packages, "turbo.jsonc")) {
		tables = append(tables, settings.Get("tasks"), settings.Get("pipeline"))
	}
	for _, name := range in.withPrerequisites(in.BeforeDashes(), tables...) {
		members, outcome := withoutRoot(packages), err
		if slices.ContainsFunc(tables, func(table *recipe.Node) bool { return table.Get("//#"+name) != nil }) {
			members = packages
		}
		if err == nil {
			outcome = in.runInPackages(members, name, in.AfterDashes())
		}
		in.ranRecipe(name, outcome)
	}
}

func runsNxTarget(in *Invocation) { in.runsNxTargets(in.Operand(0)) }

// runsNxProjectTarget reads project:target, which may be followed by a configuration.
func runsNxProjectTarget(in *Invocation) {
	_, target, _ := strings.Cut(in.Operand(0), ":")
	first, _, _ := strings.Cut(target, ":")
	in.runsNxTargets(slices.Compact([]string{first, target})...)
}

func runsNxTargets(in *Invocation) {
	in.runsNxTargets(strings.Split(strings.Join(slices.Concat(in.Values("-t --target --targets"), in.Operands), ","), ",")...)
}

func (in *Invocation) runsNxTargets(names ...string) {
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
		spelled, hidden := false, false
		for _, table := range tables {
			options := table.Get(name, "options")
			commands := slices.Concat(table.Get(name, "command").Items(), options.Get("command").Items(), options.Get("commands").Items())
			spelled = spelled || len(commands) > 0
			hidden = hidden || table.Get(name) != nil && len(commands) == 0 || table.Get(name, "configurations") != nil || options.Get("env") != nil || options.Get("envFile") != nil
			for _, command := range commands {
				dir, line := recipe.Join(root.dir(), options.Get("cwd").Text()), cmp.Or(command.Text(), command.Get("command").Text())
				recipeHost{in.Cmd}.Run(recipe.Step{File: root.file, Name: name, Dir: dir, Script: line})
			}
		}
		scripted := (in.Depth == 0 || len(packages) != 1) && in.runInPackages(withoutRoot(packages), name, nil) == nil
		if _, _, changing := changeInTask(splitWords(name)); scripted || spelled && !hidden && !changing {
			in.ranRecipe(name, nil)
		} else {
			in.namedTask(name)
		}
	}
}
