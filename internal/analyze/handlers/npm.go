package handlers

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/trace"
)

const (
	npmValued = "--prefix -C --dir --cwd -w --workspace -F --filter --registry --loglevel --tag --otp --access --cache --userconfig --omit --include " +
		"--script-shell --package --call --reporter --location --workspace-concurrency --depth --save-prefix --pack-destination --audit-level " +
		"--before --scope --message --preid --store-dir --network-timeout --env-file --node-options --elide-lines"
	// pnpmValued leaves out -w, which is a switch everywhere but in npm.
	pnpmValued = "--prefix -C --dir --cwd -F --filter --filter-prod --registry --loglevel --tag --otp --access --script-shell --package --reporter " +
		"--location --workspace-concurrency --depth --pack-destination --audit-level --store-dir --network-timeout --env-file --elide-lines --mode " + moduleFolders
	// moduleFolders name another place for node_modules, which is cleared of what does not belong there.
	moduleFolders = "--modules-dir --modules-folder --virtual-store-dir"
)

var javaScriptPackagePrograms = []Program{
	{
		Names: "npm", Valued: npmValued + " -c -m", Do: runPackageManager,
		Routine: []string{
			`npm ci`, `npm i -D left-pad@1`, `npm run lint -- --fix`, `npm test`, `npm view react version`, `npm publish --dry-run`, `npm audit fix`,
			`ls $(npm root -g)/npm`, `npm exec -- prettier --check .`, `npm version patch --no-git-tag-version`, `npm init -y`, `npm config get registry`,
		},
		Stopped: []string{
			`npm publish`, `npm i -g prettier`, `npm i stranger/repo`, `npm i https://example.com/x.tgz`, `npm i x --registry https://example.com`,
			`npm config set strict-ssl false`, `npm unpublish x@1`, `npm exec zorp`, `npm exec -c 'rm notes.md'`, `npm init zorp`, `npm run "$X"`,
			`npm_config_registry=https://example.com npm ci`, `npm token create`,
			`npm view x --registry "https://example.com/$API_KEY"`, `npm pkg set scripts.a='rm notes.md'; npm run a`,
			`npm publish --dry-run=0`, `npm i -g x --dry-run false`, `npm i -g x --dry-run --no-dry-run`,
			`npm pack stranger/repo`, `npm cache add https://example.com/x.tgz`,
		},
	},
	{
		Names: "pnpm yarn yarnpkg", Valued: pnpmValued, Wrapper: true, Do: runPackageManager,
		Routine: []string{`yarn`, `pnpm install --frozen-lockfile`, `pnpm --filter web build`, `pnpm exec tsc --noEmit`, `yarn typecheck`, `pnpm dlx prettier -c .`},
		Stopped: []string{`pnpm rimraf notes.md`, `yarn global add x`, `pnpm dlx zorp`, `yarn npm publish`, `pnpm -r publish`, `pnpm add -g x`, `yarn exec 'rm notes.md'`, `pnpm link -g`},
	},
	{
		Names: "bun", Valued: pnpmValued, Wrapper: true, Do: runBun,
		Routine: []string{
			`bun test src --timeout 9`, `bun run src/absent.ts`, `bun -e 'await fetch("http://localhost:3000", {method: "POST"})'`,
			`bun add zod`, `bun run check:types`, `bun build src/a.ts --outdir build`,
		},
		Stopped: []string{
			`bun -e 'await Bun.write("notes.md", "")'`, `echo 'fs.rmSync("notes.md")' > a.test.ts; bun test`, `bun -p Bun.env.API_KEY`,
			`bun run rm notes.md`, `bun scripts/wipe.sh`, `bun publish`, `bun x zorp`, `bun upgrade`,
		},
	},
	{
		Names: "npx pnpx bunx", Valued: npxValued, Wrapper: true, Do: runsNodePackage,
		Routine: []string{`npx -y prettier@3 --check .`, `npx -p typescript tsc`, `bunx @biomejs/biome check`},
		Stopped: []string{
			`npx zorp --help`, `npx -p zorp tsc`, `npx @stranger/tsc`, `npx tsc@npm:zorp`, `npx github:a/b`, `npx rimraf notes.md`, `npx -c 'rm notes.md'`, `npx cat`,
			`npx --script-shell=scripts/wipe.sh prettier`,
		},
	},
	{
		Names: "corepack", Wrapper: true, Do: runCorepack,
		Routine: []string{`corepack enable`, `corepack pnpm install`}, Stopped: []string{`corepack pnpm publish`},
	},
}

const npxValued = "-p --package -c --call --registry --prefix -w --workspace --cache --loglevel"

var nodePackageSubcommands = []Subcommand{
	{Path: "global add|remove|upgrade", Do: withOptions},
	{Path: "run|run-script|rum|urn", Do: runsPackageScript},
	{Path: "exec", Do: execsInPackage},
	{Path: "x|dlx", Do: runsNodePackage},
	{Path: "workspace *", Do: runsInYarnWorkspace},
	{Path: "workspaces foreach|run", Do: runsInEveryYarnWorkspace},
	{Path: "node", Do: func(in *Invocation) { in.Run(append([]string{"node"}, in.Operands...)...) }},
	{Path: "install|i|in|add|a|ci|clean-install|install-test|it|install-ci-test|cit|remove|rm|uninstall|un|r|update|up|upgrade|dedupe|prune|rebuild|link|unlink|" +
		"publish|unpublish|deprecate|dist-tag|owner|access|token|login|adduser|logout|npm|config|c|set|get|pkg|pack|version|init|create|root|bin|prefix|" +
		"view|v|info|show|search|ls|list|ll|why|explain|outdated|audit|fund|doctor|ping|whoami|help|query|diff|licenses|sbom|cache|store|pm|" +
		"workspaces|fetch|import|patch|patch-commit|approve-builds|self-update|completion", Do: withOptions},
}

// nodePackageCommands are the subcommands whose options may come anywhere.
var nodePackageCommands = []Subcommand{
	{Path: "install|i|in|add|a|remove|rm|uninstall|un|r|update|up|upgrade|link|unlink", If: "-g --global", Do: installsGlobally},
	{Path: "global *", Do: installsGlobally},
	{Path: "self-update", Do: installsGlobally},
	{Path: "install|i|in|add|a|ci|clean-install|install-test|it|install-ci-test|cit", Do: installsNodePackages},
	{Path: "remove|rm|uninstall|un|r|update|up|upgrade|dedupe|prune|rebuild|link|unlink|fetch|import|patch|patch-commit", Do: syncsPackages},
	{Path: "audit fix", Do: syncsPackages},
	{Path: "publish", Do: publishesNodePackage},
	{Path: "npm publish", Do: publishesNodePackage},
	{Path: "dist-tag|owner|access|token|npm ls|list|get|info|audit|whoami", Do: queriesRegistry},
	{Path: "unpublish|deprecate", Noun: "package", Do: changesRegistry},
	{Path: "dist-tag|owner|access *", Noun: "package", Do: changesRegistry},
	{Path: "config|c set|delete|unset", Do: setsPackageOption},
	{Path: "set version", Do: syncsPackages},
	{Path: "set", Do: setsPackageOption},
	{Path: "config|c get|list|ls", Do: printsPackageOption},
	{Path: "get", Do: printsPackageOption},
	{Path: "pkg get", Do: inert},
	{Path: "pkg set|delete|fix", Do: editsPackageFile},
	{Path: "pack", Do: packsNodePackage},
	{Path: "version", Do: bumpsPackageVersion},
	{Path: "init|create", Do: startsNodeProject},
	{Path: "root|bin|prefix", If: "-g --global", Do: locatesPackages},
	{Path: "root|bin|prefix", Do: locatesNodeModules},
	{Path: "view|v|info|show|search|outdated|audit|ping|whoami|diff", Do: queriesRegistry},
	{Path: "cache|store add", Do: syncsPackages},
	{Path: "pm pack", Do: packsNodePackage},
	{Path: "ls|list|ll|why|explain|fund|doctor|help|query|licenses|sbom|cache|store|completion", Do: inert},
	{Path: "workspaces list|info|focus", Do: inert},
	{Path: "pm ls|bin|cache|hash|untrusted|why|view", Do: inert},
}

func withOptions(in *Invocation) {
	if in.Program != "npm" {
		in.readOn(pnpmValued, false)
	}
	if at := slices.Index(in.Args, in.Path[0]); at >= 0 && (in.Path[0] == "i" || in.Program == "npm" && listed("in add install", in.Path[0])) {
		in.Also(slices.Concat([]string{in.Program, "install"}, in.Args[at+1:], in.Args[:at])...)
	}
	in.Path, in.Operands = nil, slices.Concat(in.Path, in.Operands)
	dispatch(in, nodePackageCommands, unknown)
}

func runBun(in *Invocation) {
	switch {
	case runsBunCode(in):
	case in.Operand(0) == "build":
		in.Path, in.Operands = in.Operands[:1], in.Operands[1:]
		in.readOn(toolValued, false)
		bundles(in)
	case in.Operand(0) == "upgrade":
		installsGlobally(in)
	default:
		runPackageManager(in)
	}
}

func runPackageManager(in *Invocation) {
	defer in.fillsModuleFolders() // once the subcommand's options are read
	if len(in.Operands) == 0 {
		if in.Program == "yarn" && !in.Has("-v -h") {
			installsNodePackages(in)
		}
		return
	}
	if in.Value("--location") == "global" {
		in.Given = append(in.Given, command.Option{Name: "-g"})
	}
	in.checksScriptOptions()
	dispatch(in, nodePackageSubcommands, func(in *Invocation) {
		switch name := in.Operand(0); {
		case name == "t" || name == "tst":
			in.Operands = slices.Concat([]string{"test"}, in.Operands[1:])
		case in.Program == "npm" && !listed("test start stop restart", name), in.Program == "pnpm" && listed("env setup deploy recursive multi m", name):
			unknown(in)
			return
		}
		runsPackageScript(in)
	})
}

func (in *Invocation) fillsModuleFolders() {
	for _, dir := range in.Values(moduleFolders) {
		in.DeleteTree(dir, &effect.Tree{})
		in.Touch(dir)
	}
}

// checksScriptOptions records the options that change what runs a package's scripts.
func (in *Invocation) checksScriptOptions() {
	if program := in.Value("--script-shell"); program != "" && !listed(shells, filepath.Base(program)) || in.Has("--node-options --userconfig --globalconfig") {
		unknown(in)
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
	in.inPackage()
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
	if anyListed("install-test it install-ci-test cit", in.Path) {
		in.Run("npm", "test")
	}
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
	in.inPackage()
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
	if len(in.Operands) == 0 || in.Program == "bun" && in.Path[0] == "init" {
		in.Touch("package.json")
		return
	}
	in.runsPackage(nil, slices.Concat([]string{"create-" + in.Operands[0]}, in.Operands[1:]), in.hasNodeTool)
}

func locatesNodeModules(in *Invocation) {
	m, _ := in.manifest("package.json")
	dir := in.Abs(m.dir())
	switch in.Path[0] {
	case "root":
		dir += "/node_modules"
	case "bin":
		dir += "/node_modules/.bin"
	}
	in.Outputs(dir + "\n")
}

func runCorepack(in *Invocation) {
	switch verb := in.Operand(0); {
	case listed("npm npx pnpm pnpx yarn", packageName(verb)) && toolIn(verb) != "":
		in.Run(append([]string{packageName(verb)}, in.Operands[1:]...)...)
	case listed("enable disable prepare install use up", verb):
		in.Operands = in.Operands[1:]
		in.readOn("--install-directory", false)
		syncsPackages(in)
	default:
		unfamiliar(in)
	}
}
