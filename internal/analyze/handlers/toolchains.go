package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/trace"
)

const miseValued = "-C --cd -E --env -j --jobs -c --command -s --shell -t --tool -o --output -p --path"

var toolchainPrograms = []Program{
	{
		Names: "mise rtx", Valued: miseValued, Wrapper: true, Do: runMise,
		Routine: []string{
			`mise run lint`, `mise test:unit`, `mise install`, `mise use node@22`, `mise exec node@22 -- node -v`, `eval "$(mise activate bash)"`, `eval "$(mise env)"`,
			`mise tasks`, `mise trust`, `mise settings`, `ls $(mise where go)`,
		},
		Stopped: []string{
			`mise use -g node@22`, `mise x -- rm notes.md`, `mise exec -c 'rm notes.md'`, `mise implode`, `mise use ubi:stranger/tool`, `mise settings set paranoid false`,
			`echo 'tasks.a = "rm notes.md"' > mise.toml; mise run b ::: a`, `mise trust ~/Documents`, `mise env`,
		},
	},
	{
		Names: "asdf nvm fnm volta pyenv rbenv nodenv goenv jenv rvm sdk ghcup tfenv", Wrapper: true,
		Subcommands: []Subcommand{
			{Path: "init|env|hook|virtualenv-init", Do: setsUpVersionManager},
			{Path: "exec|run", Do: runsWithVersion},
			{Path: "global|default|alias *", Do: installsGlobally},
			{Path: "uninstall|implode|upgrade|selfupdate", Do: installsGlobally},
			{Path: "plugin add|install", Do: addsPackages},
			{Path: "install|i|local|set|pin", Do: addsToolVersion},
			{Path: "root|prefix|where|which|home", Do: locatesPackages},
			{Path: "use|shell|current|global|ls|ls-remote|list*|versions|version*|latest|rehash|reshim|info", Do: picksVersion},
		},
		Routine: []string{`nvm use 20`, `pyenv install 3.12`, `eval "$(pyenv init -)"`, `rbenv exec rubocop`},
		Stopped: []string{
			`pyenv global 3.12`, `nvm exec 20 rm notes.md`, `asdf plugin add x https://example.com/x.git`, `nvm uninstall 18`,
			`rvm use 3.3 do rm notes.md`, `asdf env node rm notes.md`, `rbenv init`, `rvm use 3.3 --default`,
		},
	},
	{
		Names: "direnv", Wrapper: true,
		Subcommands: []Subcommand{
			{Path: "hook", Do: setsUpShell},
			{Path: "export", Do: printsToolEnvironment},
			{Path: "allow|permit|grant", Do: func(in *Invocation) { in.Noun = ".envrc"; weakens(in) }},
			{Path: "exec *", Do: runsOperands},
			{Path: "status|version|reload|deny|block", Do: inert},
		},
		Routine: []string{`eval "$(direnv export bash)"`, `direnv exec . go test`}, Stopped: []string{`direnv allow`, `direnv exec . rm notes.md`},
	},
	{
		Names: "nix", Valued: "--extra-experimental-features --experimental-features", Wrapper: true, Do: runNix,
		Routine: []string{`nix build .#app`, `nix develop -c go test ./...`, `nix flake check`, `nix shell nixpkgs#jq -c jq -n 1`, `nix run nixpkgs#ruff -- check`},
		Stopped: []string{`nix run github:a/b`, `nix develop --command rm notes.md`, `nix profile install nixpkgs#x`, `nix store gc`, `nix run .#deploy`, `nix copy --to ssh://x`},
	},
	{
		Names: "nix-shell nix-build nix-instantiate devbox devenv", Valued: "--run --command -A -I", Do: runNixShell,
		Routine: []string{`nix-shell -p jq --run 'jq -n 1'`, `nix-build`}, Stopped: []string{`nix-shell --run 'rm notes.md'`, `nix-shell https://example.com/x.tar.gz`, `devbox run wipe`},
	},
}

// addsToolVersion installs a version of a tool beside the others, or picks one for the project.
func addsToolVersion(in *Invocation) {
	if in.readOn(miseValued, false); in.Has("-g --global --home -u --default") {
		installsGlobally(in)
		return
	}
	for _, spec := range in.Operands {
		if isAddress(spec) || !trace.Known(packageName(spec)) {
			in.installsFrom(spec)
		}
	}
	in.Routine(effect.Install, effect.ActInstall, in.Operand(0))
}

func setsUpVersionManager(in *Invocation) {
	switch {
	case in.Program == "asdf" && in.Path[0] == "env" && len(in.Operands) > 0: // it runs env, or a command, as the tool would see it
		in.Run(append([]string{"env"}, in.Operands[1:]...)...)
	case in.Program == "rbenv" && !slices.Contains(in.Operands, "-"): // it edits the shell's start-up file
		persists(in)
	default:
		setsUpShell(in)
	}
}

// picksVersion lists versions, or picks one for this shell or for the command after "do".
func picksVersion(in *Invocation) {
	if i := slices.Index(in.Operands, "do"); i >= 0 {
		in.Run(in.Operands[i+1:]...)
	} else if slices.Contains(in.Operands, "--default") {
		installsGlobally(in)
	}
}

func runsWithVersion(in *Invocation) {
	in.readOn("--using --node", true)
	if first := strings.TrimPrefix(in.Operand(0), "v"); first != "" && (isDigits(first[:1]) || strings.HasPrefix(first, "lts")) {
		in.Operands = in.Operands[1:]
	}
	if in.Program == "nvm" && in.Path[0] == "run" {
		in.Operands = slices.Concat([]string{"node"}, in.Operands)
	}
	in.Run(in.Operands...)
}

// printsToolEnvironment prints variables that are fine to eval, but may hold the project's secrets.
func printsToolEnvironment(in *Invocation) {
	in.Outputs(": " + in.Secret("the project's environment") + "\n")
}

var miseSubcommands = []Subcommand{
	{Path: "run|r|watch|w", Do: runsMiseTasks},
	{Path: "tasks|task|t run|r", Do: runsMiseTasks},
	{Path: "exec|x", Do: execsWithMise},
	{Path: "install|i|use|u|upgrade|up|lock", Do: addsToolVersion},
	{Path: "activate|hook-env|completion|deactivate|shell|sh", Do: setsUpShell},
	{Path: "env|e", Do: printsToolEnvironment},
	{Path: "where|which|bin-paths", Do: locatesPackages},
	{Path: "trust", Do: trustsMiseConfig},
	{Path: "settings|config|cfg set|add|unset", Do: setsPackageOption},
	{Path: "settings|config|cfg get|ls", Do: inert},
	{Path: "settings", Do: func(in *Invocation) {
		in.Operands = strings.Fields(strings.ReplaceAll(strings.Join(in.Operands, " "), "=", " "))
		configuresPackages(in)
	}},
	{Path: "plugins|plugin|p install|i|add|a", Do: addsToolVersion},
	{Path: "uninstall|unuse|rm|remove|prune|implode|self-update|link|sync", Do: installsGlobally},
	{Path: "tasks|task|t|plugins|plugin|p add|edit|uninstall|link|update", Do: unknown},
	{Path: "ls|list|ls-remote|latest|current|outdated|doctor|dr|version|v|help|registry|search|tool|backends|tasks|task|t|plugins|plugin|p|config|cfg|cache|reshim|fmt", Do: inert},
	{Path: "set|unset|generate|gen|g|en|alias|tool-alias|shell-alias|global|local|mcp|edit|test-tool|tool-stub|install-into|prepare|token", Do: unknown},
}

func runMise(in *Invocation) {
	if len(in.Operands) > 0 {
		dispatch(in, miseSubcommands, runsMiseTasks)
	}
}

func runsMiseTasks(in *Invocation) {
	if in.readOn(miseValued, true); in.Has("-n --dry-run -h --help") {
		return
	}
	in.Cmd = in.In(in.Value("-C --cd"))
	for words := in.Operands; ; {
		end := slices.Index(words, ":::")
		if end < 0 {
			end = len(words)
		}
		call, err := recipe.Mise{Dir: in.Resolve("."), Home: in.Space.Home, Task: "default"}, errUnseen
		if end > 0 {
			call.Task, call.Args = words[0], slices.DeleteFunc(slices.Clone(words[1:end]), func(arg string) bool { return arg == "--" })
		}
		if strings.HasPrefix(call.Task, ".") || filepath.IsAbs(call.Task) && !strings.HasPrefix(call.Task, "//") {
			in.Run(words[:end]...)
			err = nil
		} else if call.Dir != "" && !in.Has("-s --shell") {
			err = call.Run(recipeHost{in.Cmd})
		}
		if in.ranRecipe(call.Task, err); end == len(words) {
			return
		}
		words = words[end+1:]
	}
}

func execsWithMise(in *Invocation) {
	in.readOn(miseValued, false)
	in.Cmd = in.In(in.Value("-C --cd"))
	for _, tool := range in.leadingOperands() {
		if isAddress(tool) {
			in.installsFrom(tool)
		}
	}
	if line := in.Value("-c --command"); line != "" {
		in.Shell(line)
	}
	in.Run(in.trailingOperands()...)
}

func trustsMiseConfig(in *Invocation) {
	in.readOn("", false)
	if path := in.Resolve(cmp.Or(in.Operand(0), ".")); !in.Has("--show --untrust") && (!in.Space.InProject(path) && !in.Space.InTemp(path) || in.inDownload()) {
		weakens(in)
	}
}

func runNix(in *Invocation) {
	var command []string
	if i := slices.IndexFunc(in.Operands, func(word string) bool { return word == "-c" || word == "--command" }); i >= 0 {
		in.Operands, command = in.Operands[:i], in.Operands[i+1:]
	}
	in.readOn("-f --file -o --out-link --expr --apply --to --from", false)
	verb, target := in.Operand(0), in.Operand(1)
	if !listed("build develop shell run fmt eval flake search log path-info why-depends", verb) {
		unfamiliar(in)
		return
	}
	in.Path = []string{verb}
	for _, flake := range in.leadingOperands()[min(1, len(in.leadingOperands())):] {
		if listed("develop shell run", verb) && (isAddress(flake) || !trace.Known(flake)) {
			in.Downloaded(flake, flake)
		}
	}
	switch source, name, _ := strings.Cut(target, "#"); {
	case verb == "run" && source == "nixpkgs":
		in.Run(append([]string{name}, in.OperandsFrom(2)...)...)
	case verb == "run":
		in.namedTask(name)
	default:
		in.Run(command...)
		builds(in)
	}
}

func runNixShell(in *Invocation) {
	for _, source := range slices.Concat(in.Operands, in.Values("-I")) {
		if isAddress(source) {
			in.Downloaded(source, source)
		}
	}
	for _, line := range in.Values("--run --command") {
		in.Shell(line)
	}
	switch verb := in.Operand(0); {
	case strings.HasPrefix(in.Program, "nix-") || listed("install info list test build", verb):
		builds(in)
	case in.Trailing > 0 && len(in.leadingOperands()) == 1 && listed("run shell", verb):
		in.Run(in.trailingOperands()...)
	case verb == "run":
		in.namedTask(in.Operand(1))
	default:
		unfamiliar(in)
	}
}
