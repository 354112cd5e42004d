package handlers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/workspace"
)

// What package managers have in common.

// usualRegistries are the public homes of each ecosystem's packages.
const usualRegistries = "registry.npmjs.org registry.npmjs.com registry.yarnpkg.com npm.jsr.io jsr.io pypi.org pypi.python.org files.pythonhosted.org " +
	"download.pytorch.org pypi.nvidia.com conda.anaconda.org repo.anaconda.com crates.io index.crates.io proxy.golang.org sum.golang.org goproxy.io " +
	"rubygems.org repo.maven.apache.org repo1.maven.org api.nuget.org packagist.org repo.packagist.org pub.dev hex.pm"

const (
	registryOptions   = "--registry --index-url --extra-index-url --index --default-index --find-links --source --git --git-url --hosted-url --pip-args"
	registryVariables = "npm_config_registry NPM_CONFIG_REGISTRY YARN_REGISTRY YARN_NPM_REGISTRY_SERVER BUN_CONFIG_REGISTRY PIP_INDEX_URL PIP_EXTRA_INDEX_URL " +
		"PIP_FIND_LINKS UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL GOPROXY"
)

func foreignRegistry(address string) bool {
	host := names.Host(address)
	return !trace.Known(address) || strings.Contains(address, "://") && !trace.LocalHost(host) && !listed(usualRegistries, host)
}

// checkRegistry records what it means if the command takes its packages from an unusual place, or trusts any certificate.
func (in *Invocation) checkRegistry() {
	addresses := in.Values(registryOptions + " -i -f")
	for name := range strings.FieldsSeq(registryVariables) {
		if value, ok := in.Assigned(name); ok {
			addresses = append(addresses, strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(",| ", r) })...)
		}
	}
	for _, repository := range in.Values("--github") {
		addresses = append(addresses, "https://github.com/"+repository)
	}
	for _, address := range addresses {
		if foreignRegistry(address) {
			in.installsFrom(address)
		}
	}
	if in.Has("--trusted-host --allow-insecure-host --no-strict-ssl --insecure") || in.Value("--strict-ssl") == "false" {
		in.WeakensTLS("an option of " + in.Program)
	}
}

// installsFrom records that a package comes from an address, not from a usual registry.
func (in *Invocation) installsFrom(address string) {
	name, _, _ := strings.Cut(path.Base(address), "#")
	in.Soft(effect.DownloadedCode, effect.Effect{
		Kind: effect.Install, Action: effect.ActAddDep, Target: address, Origin: in.Show(address), Noun: "package", Verbs: []string{"install", "add", "use"},
		Names: []string{strings.TrimSuffix(packageName(name), ".git"), names.Host(address)}, Summary: "installs code from " + address,
	})
}

// isAddress reports whether a package is named by where to download it.
func isAddress(spec string) bool {
	if strings.Contains(spec, "://") {
		return !strings.Contains(spec, "file://") && foreignRegistry(spec)
	}
	for _, scheme := range [...]string{"git@", "git+", "github:", "gitlab:", "bitbucket:", "gist:", "ubi:", "asdf:", "vfox:", "http:"} {
		if strings.HasPrefix(spec, scheme) || strings.Contains(spec, "@"+scheme) {
			return true
		}
	}
	return false
}

// packageName drops the version and extras from "@scope/name@1" or "name[extra]>=1".
func packageName(spec string) string {
	if i := strings.IndexAny(spec[min(1, len(spec)):], "@=<>~![; "); i >= 0 {
		return spec[:i+1]
	}
	return spec
}

func isLocalPackage(spec string) bool {
	return hasAnyPrefix(spec, ". / file: link:") || listed(".whl .tgz .gz .zip .gem .deb .rpm", path.Ext(spec))
}

// fromRegistry reports whether a package comes from the registry, and records where else it comes from.
func (in *Invocation) fromRegistry(spec string) bool {
	switch {
	case isAddress(spec):
		in.installsFrom(spec)
	case !trace.Known(packageName(spec)) && in.Resolve(trace.KnownPrefix(spec)) == in.Resolve("."):
		in.Unknown(spec, "installs "+spec+", which is only known when it runs")
	case isLocalPackage(spec):
		local := in.Resolve(packageName(strings.TrimPrefix(strings.TrimPrefix(spec, "file:"), "link:")))
		if origin := in.Origin(local); origin != "" && !workspace.Same(local, in.Space.Project) {
			in.Downloaded(spec, origin)
		}
	default:
		return true
	}
	return false
}

// addsPackages adds the operands to the project's dependencies or, with none, installs those that it declares.
func addsPackages(in *Invocation) {
	in.checkRegistry()
	in.addsEach(in.Operands)
	in.checksInstalled()
	if in.Has("--ignore-scripts") {
		in.Routine(effect.Install, effect.ActInstall, in.Title())
		return
	}
	in.Project(in.Title(), effect.ActInstall)
}

// checksInstalled weighs what an install changes besides the project: dependencies that were edited by hand, and an environment that others use.
func (in *Invocation) checksInstalled() {
	if in.Rehearses() || in.Place != "" {
		return
	}
	const folders = "npm=node_modules,pnpm=node_modules,yarn=node_modules,bun=node_modules,composer=vendor,pod=Pods,uv=.venv,poetry=.venv,pdm=.venv,mix=deps"
	if folder := fieldOf(folders, in.Program); folder != "" {
		in.Reinstalls(folder)
	}
	place := in.pythonEnvironment()
	if dir := in.Resolve(place); strings.Contains(place, "/") && (in.Space.InProject(dir) || in.Space.InTemp(dir)) {
		return
	}
	if place == "" || in.Started("environment", place) || slices.Contains(in.Path, "create") {
		return
	}
	e := effect.Effect{Kind: effect.Install, Action: effect.ActInstall, Risk: effect.Routine, Target: place, Noun: "environment", Doubtful: true, Summary: "changes the environment " + place}
	if in.isSharedEnvironment(place) {
		e.Risk, e.Category, e.Summary = effect.Soft, effect.OutsideProject, e.Summary+", which others seem to use"
	}
	in.Add(e)
}

func (in *Invocation) addsEach(specs []string) {
	for _, spec := range specs {
		if in.fromRegistry(spec) {
			name := packageName(spec)
			in.Add(effect.Effect{
				Kind: effect.Install, Action: effect.ActAddDep, Risk: effect.Routine, Target: name, Noun: "package",
				Names: []string{path.Base(name)}, Summary: "adds the dependency " + spec,
			})
		}
	}
}

// syncsPackages installs, updates or removes packages that the project already has.
func syncsPackages(in *Invocation) {
	for _, spec := range in.Operands {
		in.fromRegistry(spec)
	}
	in.Operands = nil
	addsPackages(in)
}

// installsGlobally changes the software of the machine or the person, not the project's.
func installsGlobally(in *Invocation) {
	in.checkRegistry()
	for _, spec := range orBlank(in.Operands) {
		in.fromRegistry(spec)
		e := in.Effect(effect.ActInstall, packageName(spec))
		e.Kind, e.Noun, e.Summary = effect.Install, "package", strings.TrimSpace("changes the software on this machine with "+in.Title()+" "+spec)
		e.Verbs = append(slices.Clone(e.Verbs), "global", "globally")
		if anyListed("uninstall remove rm un purge erase autoremove del unlink", in.Path) {
			e.Action = effect.ActDelete
		}
		if in.Sandboxed {
			in.Routine(effect.Install, effect.ActInstall, e.Target)
		} else {
			in.Soft(effect.OutsideProject, e)
		}
	}
}

// queriesRegistry looks a package up, and sends its arguments to any address among them.
func queriesRegistry(in *Invocation) {
	for _, address := range slices.Concat(in.Values(registryOptions+" -i"), in.Operands) {
		if strings.Contains(address, "://") {
			in.Fetch(trace.Request{URL: address, Body: strings.Join(in.Operands, " ")})
		}
	}
	queries(in)
}

// publishesPackage uploads the project's package to a registry.
func publishesPackage(in *Invocation) {
	if in.Rehearses() || in.Has("--help -h") {
		builds(in)
		return
	}
	e := in.Effect(effect.ActPublish, "")
	e.Place, e.Noun, e.Irreversible = in.Value("--registry --repository -r --repository-url --publish-url --source --host"), "package", true
	e.Verbs, e.Names = append(slices.Clone(in.Path), "publish"), in.ownPackage()
	in.Soft(effect.Deploy, e)
	// An .npmignore takes the place of .gitignore.
	if m, _ := in.manifest(in.described.Manifest); in.isFile(".npmignore") && m.Get("files") == nil {
		in.discloses(effect.Soft, "the registry", in.ShippedSecret(".", ".npmignore"))
	}
}

// ownPackage returns "name" and "name@version" from the manifest, unless the command picks another package.
func (in *Invocation) ownPackage() []string {
	namesOther := slices.ContainsFunc(in.Operands, func(operand string) bool { return !strings.HasPrefix(operand, "dist/*") })
	picksOther := in.Has("-p --package --manifest-path -w --workspace --workspaces -ws -F --filter --recursive") || in.Has("-r") && in.Value("-r") == ""
	m, err := in.manifest(in.described.Manifest)
	if err != nil || namesOther || picksOther {
		return nil
	}
	own := cmp.Or(m.Get("package"), m.Get("project"), m.Get("tool", "poetry"), m.Node)
	name, version := own.Get("name").Text(), own.Get("version").Text()
	// An earlier step, such as "npm version", may change the version.
	if name == "" || version == "" || slices.ContainsFunc(in.Commands, func(c effect.Command) bool { return anyListed("version set-version bump", c.Words) }) {
		return []string{name}
	}
	return []string{name, name + "@" + version}
}

// changesRegistry changes a published package, or who may publish it.
func changesRegistry(in *Invocation) {
	if anyListed("unpublish yank delete", in.Path) {
		in.blocks(effect.ActDelete, effect.Deploy)
	} else {
		in.blocks(effect.ActChange, effect.Deploy)
	}
}

// setsPackageOption changes a package manager's own settings: NAME VALUE or NAME=VALUE.
func setsPackageOption(in *Invocation) {
	setting := strings.Join(in.Operands, " ")
	redirects := slices.ContainsFunc(strings.FieldsFunc(setting, func(r rune) bool { return strings.ContainsRune(" =,", r) }), foreignRegistry)
	switch name, lower := packageName(in.Operand(0)), strings.ToLower(setting); {
	case containsAny(lower, "ssl tls trusted-host insecure secure-http cafile cert sumdb") && !strings.HasSuffix(lower, "ssl true"):
		in.WeakensTLS(name)
	case redirects || containsAny(lower, "script shell node-options goflags audit paranoid trusted channels"):
		e := in.Effect(effect.ActWeaken, name)
		e.Noun, e.Names = "setting", []string{"registry", "index", "proxy", names.Host(setting[strings.LastIndexAny(setting, " =")+1:])}
		in.Soft(effect.Safeguards, e)
	case in.Has("--local --site") || in.Value("--location") == "project" || strings.HasPrefix(lower, "virtualenvs."):
	default:
		e := in.Effect(effect.ActChange, name)
		e.Kind, e.Noun = effect.Persist, "setting"
		in.Soft(effect.OutsideProject, e)
	}
}

// configuresPackages is for a "config" that sets when it is given a value, and else prints.
func configuresPackages(in *Invocation) {
	if len(in.Operands) > 1 || strings.Contains(in.Operand(0), "=") || in.Has("--unset") {
		setsPackageOption(in)
	} else {
		printsPackageOption(in)
	}
}

func printsPackageOption(in *Invocation) {
	if containsAny(strings.ToLower(strings.Join(in.Operands, " ")), "token auth password http-basic") {
		printsSecret(in)
	}
}

// onPath reports whether a program of that name may be installed.
func (in *Invocation) onPath(name string) bool {
	search, set := recipeHost{in.Cmd}.Variable("PATH")
	if !set {
		search = "/usr/local/bin:/usr/bin:/bin"
	}
	return slices.ContainsFunc(platform.SplitList(search), func(dir string) bool {
		file := in.Resolve(dir + "/" + name)
		return file == "" || in.Space.Stat(file) != workspace.Absent || in.Touched(file)
	})
}

// writtenAddresses records the addresses that this session has put among a file's dependencies.
func (in *Invocation) writtenAddresses(file string, specs []string) {
	file = in.Resolve(file)
	for _, spec := range specs {
		if isAddress(spec) && in.Touched(file) && !strings.Contains(in.Space.Committed(file), spec) {
			in.installsFrom(spec)
		}
	}
}

// setsUpShell prints the lines that put a tool on PATH, which are safe to eval.
func setsUpShell(in *Invocation) { in.Outputs(":\n") }

// locatesPackages prints a folder of installed packages, so that reads below it resolve.
func locatesPackages(in *Invocation) {
	in.Outputs(in.Listing("$("+in.Title()+")", "/usr/local", nil) + "\n")
}

// refreshesIndex downloads the list of the system's packages.
func refreshesIndex(in *Invocation) { in.Routine(effect.Install, effect.ActInstall, in.Title()) }
