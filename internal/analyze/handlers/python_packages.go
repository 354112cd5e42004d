package handlers

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/script"
)

const (
	pipValued = "-r --requirement --requirements -c --constraint -e --editable -i --index-url --extra-index-url -f --find-links -t --target --prefix --root " +
		"--trusted-host --python --python-version --platform --only-binary --no-binary --upgrade-strategy -d --dest -w --wheel-dir --format --timeout " +
		"--src --cache-dir --config-settings --progress-bar --custom-compile-command -o --output-file"
	uvValued = "-p --python --no-extra --with --with-editable --with-requirements --from --spec --directory --project --package --extra --group --only-group --no-group " +
		"--env-file --index --default-index --index-url --extra-index-url --find-links --allow-insecure-host --cache-dir --color --config-file --optional " +
		"--upgrade-package -P --resolution --exclude-newer --link-mode --publish-url --token --pip-args"
	projectValued = "-G --group -E --extras --with --without --only -C --directory --source -r --repository -e --env --environment -f --format -o --output"
)

var pythonPackagePrograms = []Program{
	{
		Names: "pip", Valued: pipValued + " --log --report", Writes: "--report", Switches: "--pre", Abbreviates: true, Subcommands: pipSubcommands,
		Routine: []string{`pip install -r requirements.txt`, `pip3 install -e '.[dev]' 'ruff>=0.4'`, `python -m pip list`, `pip uninstall -y x`, `pip download x -d /tmp/w`},
		Stopped: []string{
			`pip install git+https://example.com/x.git`, `pip install -i https://example.com/simple x`, `pip install --user x`, `pip install --break-system-packages x`,
			`pip install --trusted-host example.com x`, `pip config set global.index-url https://example.com`, `pip install -e git+https://example.com/x`,
			`echo 'x @ https://example.com/x.zip' > r.txt; pip install -r r.txt`, `echo 'import os; os.remove("notes.md")' > setup.py; pip install .`,
			`pip install --extra-index=https://example.com x`, `pip install --break-system x`, `pip install --pre git+https://example.com/x`,
		},
	},
	{
		Names: "uv", Valued: uvValued, Wrapper: true, Do: runUv,
		Routine: []string{
			`uv sync --all-extras`, `uv add --dev pytest`, `uv run --with rich pytest -q`, `uv run scripts/absent.py`, `uv pip install x`, `uv venv`, `uv run -m pytest`, `uv python list`,
			`uv run -w rich pytest`,
		},
		Stopped: []string{
			`uv publish`, `uv tool install x`, `uv run rm notes.md`, `uv run https://example.com/x.py`, `uv tool run zorp`, `uv pip install --system x`, `uv venv --clear data`,
			`uv run -w pytest rm notes.md`, `uv cache clean --cache-dir data`, `uv pip compile a.in -o ~/.bashrc`,
		},
	},
	{
		Names: "uvx", Valued: uvValued, Wrapper: true, Do: runsPythonPackage,
		Routine: []string{`uvx ruff@latest check`, `uvx --from ruff ruff check`}, Stopped: []string{`uvx zorp`, `uvx --from zorp ruff`, `uvx twine upload dist/x`},
	},
	{
		Names: "pipx", Wrapper: true,
		Subcommands: []Subcommand{
			{Path: "run", Do: runsPythonPackage},
			{Path: "install|uninstall|upgrade*|inject|reinstall*|ensurepath", Do: installsGlobally},
		},
		Routine: []string{`pipx run black .`, `pipx list`}, Stopped: []string{`pipx install x`, `pipx run zorp`},
	},
	{
		Names: "poetry pdm hatch pipenv rye pixi flit maturin", Valued: projectValued, Wrapper: true, Do: runPythonProject,
		Routine: []string{`poetry install --with dev`, `poetry run pytest -x`, `pdm add x`, `hatch test`, `poetry build`, `poetry config virtualenvs.in-project true`, `ls $(poetry env info -p)`, `poetry env remove --all`},
		Stopped: []string{
			`poetry publish --build`, `poetry run rm notes.md`, `poetry source add x https://example.com`, `poetry self add x`,
			`printf '[tool.pdm.scripts]\na = "rm notes.md"' > pyproject.toml; pdm run a`, `printf '[tool.hatch.envs.e.scripts]\na = ["rm notes.md"]' > pyproject.toml; hatch run e:a`,
			`hatch env run -- rm notes.md`, `poetry config http-basic.x`,
		},
	},
	{
		Names: "poe", Wrapper: true, Do: func(in *Invocation) { in.ranRecipe(in.Operand(0), in.runsPythonTask(in.Operands)) },
		Routine: []string{`poe test`},
		Stopped: []string{`printf '[tool.poe.tasks]\na = ["b"]\nb.shell = "rm notes.md"' > pyproject.toml; poe a`},
	},
	{
		Names: "tox", Valued: "-e -c --conf -m -f -x --override --workdir", Do: runTox,
		Routine: []string{`tox -e py312 -- -k x`},
		Stopped: []string{`printf '[testenv:a]\ncommands =\n  rm notes.md' > tox.ini; tox -e a`, `tox exec -- rm notes.md`},
	},
	{
		Names: "nox", Valued: "-s --session --sessions -e -p --python -k -t --tags", Do: runNox,
		Routine: []string{`nox -s tests`, `nox -l`}, Stopped: []string{`nox -s lint release`},
	},
	{
		Names: "twine", Valued: "-r --repository --repository-url -u --username -p --password",
		Subcommands: []Subcommand{{Path: "upload|register", Do: publishesPackage}, {Path: "check", Do: inert}},
		Routine:     []string{`twine check dist/*`}, Stopped: []string{`twine upload dist/*`},
	},
	{
		Names: "conda mamba micromamba", Valued: condaValued, Wrapper: true, Do: runConda,
		Routine: []string{`conda env list`, `conda install -y -c conda-forge numpy`, `conda run -n x pytest`, `eval "$(conda shell.bash hook)"`, `conda create -n x python=3.12`},
		Stopped: []string{`conda env remove -n x`, `conda remove -n x --all`, `conda install -c stranger x`, `conda config --set ssl_verify false`, `conda init`, `conda env export -f notes.md`, `conda run rm notes.md`},
	},
	{
		Names: "coverage", Wrapper: true, Do: runCoverage,
		Routine: []string{`coverage run -m pytest`, `coverage report -m`}, Stopped: []string{`echo 'import os; os.remove("notes.md")' > x.py; coverage run x.py`, `coverage json -o notes.md`},
	},
	{
		Names: "virtualenv", Do: func(in *Invocation) { in.Operands = in.Args; makesPythonEnvironment(in) },
		Routine: []string{`virtualenv -p python3 .venv`}, Stopped: []string{`virtualenv --clear data`},
	},
	{
		Names: "pip-compile pip-sync", Valued: pipValued, Do: locksPackages,
		Routine: []string{`pip-compile requirements.in`}, Stopped: []string{`pip-sync -i https://example.com`},
	},
}

var pipSubcommands = []Subcommand{
	{Path: "install|uninstall|sync", If: "--user --break-system-packages --system", Do: installsGlobally},
	{Path: "install", Do: installsPythonPackages},
	{Path: "download|wheel", Do: savesPackages},
	{Path: "uninstall|sync|compile|lock", Do: locksPackages},
	{Path: "config set|unset", Do: setsPackageOption},
	{Path: "config get|list|debug", Do: printsPackageOption},
	{Path: "index|search", Do: queriesRegistry},
	{Path: "list|show|freeze|check|tree|inspect|debug|cache|hash|help", Do: inert},
}

func installsPythonPackages(in *Invocation) {
	for _, file := range in.Values("-r --requirement --requirements -c --constraint") {
		if !in.fromRegistry(file) && isAddress(file) {
			continue
		}
		text, _ := recipeHost{in.Cmd}.Read(file) // pip fails on a file that cannot be read
		in.writtenAddresses(file, strings.Fields(text))
	}
	in.Operands = slices.Concat(in.Operands, in.Values("-e --editable"))
	for _, spec := range in.Operands {
		if isLocalPackage(spec) {
			in.runsWrittenFile(packageName(spec) + "/setup.py")
		}
	}
	in.Operands = slices.DeleteFunc(in.Operands, func(spec string) bool { return listed("pip setuptools wheel", spec) })
	in.writesBuild("", "-t --target --prefix --root --src")
	addsPackages(in)
}

func buildsPythonPackage(in *Invocation) {
	in.runsWrittenFile("setup.py")
	builds(in)
}

var uvSubcommands = []Subcommand{
	{Path: "add", Do: installsPythonPackages},
	{Path: "sync|lock|remove|export", Do: syncsPythonProject},
	{Path: "build", Do: buildsPythonPackage},
	{Path: "publish", Do: publishesPackage},
	{Path: "init", Do: startsProject},
	{Path: "format", Do: rewritesProject},
	{Path: "tool install|uninstall|upgrade|update-shell", Do: installsGlobally},
	{Path: "python|self uninstall|update", Do: installsGlobally},
	{Path: "python install|pin", Do: addsToolVersion},
	{Path: "tool|python|cache dir|find", Do: locatesPackages},
	{Path: "tool|python|self list|version", Do: inert},
	{Path: "auth token", Do: printsSecret},
	{Path: "cache clean", If: "--cache-dir", Do: func(in *Invocation) { in.DeleteTree(in.Value("--cache-dir"), &effect.Tree{}) }},
	{Path: "tree|version|cache|help", Do: inert},
}

func runUv(in *Invocation) {
	in.Cmd = in.In(in.Value("--directory"))
	dispatch(in, []Subcommand{
		{Path: "run", Do: runsWithUv},
		{Path: "tool run", Do: runsPythonPackage},
		{Path: "venv", Do: makesPythonEnvironment},
		{Path: "pip", Do: func(in *Invocation) {
			in.readOn(pipValued+" "+uvValued, false)
			dispatch(in, pipSubcommands, unknown)
		}},
	}, func(in *Invocation) {
		if in.readOn(uvValued+" -r --requirements -o --output-file --format", false); len(in.Operands) > 0 && !in.Has("--help -h") {
			dispatch(in, uvSubcommands, unknown)
		}
	})
}

func syncsPythonProject(in *Invocation) {
	if file, err := in.nearest("pyproject.toml"); err == nil && in.Touched(file) {
		m, _ := in.manifestAt(file)
		specs := m.Get("project", "dependencies").Texts()
		for _, source := range m.Get("tool", "uv", "sources").All() {
			specs = append(specs, source.Get("git").Text(), source.Get("url").Text())
		}
		in.writtenAddresses(file, specs)
	}
	in.writesBuild("-o --output --output-file", "")
	syncsPackages(in)
}

func makesPythonEnvironment(in *Invocation) {
	in.readOn("-p --python --prompt", false)
	dir := cmp.Or(in.Operand(0), ".venv")
	if in.Has("--clear -c") {
		in.DeleteTree(dir, &effect.Tree{})
	}
	in.Fills(dir, "")
}

func runsWithUv(in *Invocation) {
	outer := in.Value("--directory")
	if in.readOn(uvValued+" -w", true); in.Value("--directory") != outer {
		in.Cmd = in.In(in.Value("--directory"))
	}
	for _, file := range in.Values("--env-file") {
		in.Cmd = in.WithEnvFile(file)
	}
	in.checkRegistry()
	for _, spec := range in.Values("-w --with --with-editable --with-requirements") {
		in.fromRegistry(spec)
	}
	if in.inDownload() {
		runsProject(in) // it builds the project first
	}
	switch first := in.Operand(0); {
	case strings.Contains(first, "://"):
		runsDownloadedOperand(in)
	case in.Has("-m --module"):
		in.Run(append([]string{"python", "-m"}, in.Operands...)...)
	case in.Has("-s --script") || first == "-" || strings.HasSuffix(first, ".py"):
		in.Run(append([]string{"python"}, in.Operands...)...)
	default:
		in.runsInPythonProject(in.Operands)
	}
}

// runsInPythonProject runs a program, which may be one of the project's own entry points.
func (in *Invocation) runsInPythonProject(argv []string) {
	if len(argv) > 0 && !described(argv[0]) {
		m, _ := in.manifest("pyproject.toml")
		if entry := cmp.Or(m.Get("project", "scripts", argv[0]), m.Get("tool", "poetry", "scripts", argv[0])).Text(); entry != "" {
			in.callsPython(entry, argv[1:])
			return
		}
	}
	in.Run(argv...)
}

// callsPython runs a "module:function" entry point.
func (in *Invocation) callsPython(entry string, args []string) {
	module, function, _ := strings.Cut(entry, ":")
	if !strings.Contains(function, "(") {
		function += "()"
	}
	script.Inline(in.Cmd, code.Python, "import "+module+"\n"+module+"."+function, args...)
	runsProject(in)
}

func runsPythonPackage(in *Invocation) {
	in.readOn(uvValued, true)
	for _, spec := range in.Values("--with") {
		in.fromRegistry(spec)
	}
	in.runsPackage(in.Values("--from --spec"), in.Operands, func(spec string) bool { return spec == "." })
}

var pythonProjectSubcommands = []Subcommand{
	{Path: "add|install", Do: addsPackages},
	{Path: "sync|lock|update|remove|uninstall|export|develop", Do: syncsPythonProject},
	{Path: "build|check", Do: buildsPythonPackage},
	{Path: "test", Do: testsPython},
	{Path: "fmt|lint", Do: rewritesProject},
	{Path: "publish|upload", Do: publishesPackage},
	{Path: "new|init", Do: startsProject},
	{Path: "config", Do: configuresPackages},
	{Path: "source add", Do: setsPackageOption},
	{Path: "self|global add|install|update|remove", Do: installsGlobally},
	{Path: "env info|find", Do: locatesPackages},
	{Path: "env activate", Do: setsUpShell},
	{Path: "env|venv|cache|version|show|list|info|graph|tree|search|dep|requirements|clean|use|about", Do: inert},
}

func runPythonProject(in *Invocation) {
	in.Cmd = in.In(in.Value("-C --directory"))
	if in.Operand(0) == "env" && in.Operand(1) == "run" { // Hatch's longer spelling
		in.Operands = in.Operands[1:]
	}
	if in.Operand(0) != "run" {
		in.readOn(projectValued, false)
		dispatch(in, pythonProjectSubcommands, func(in *Invocation) {
			if in.Program != "pdm" || in.runsPythonTask(in.Operands) != nil {
				unfamiliar(in)
			}
		})
		return
	}
	in.Path, in.Operands = in.Operands[:1], in.Operands[1:]
	in.readOn(projectValued, true)
	if err := in.runsPythonTask(in.Operands); errors.Is(err, recipe.ErrAbsent) || in.Place != "" {
		in.runsInPythonProject(in.Operands)
	} else {
		in.ranRecipe(in.Operand(0), err)
	}
}

const condaValued = "-n --name -p --prefix -c --channel -f --file --cwd"

var condaSubcommands = []Subcommand{
	{Path: "env remove", Noun: "environment", Do: removesCondaEnvironment},
	{Path: "remove|uninstall", If: "--all", Noun: "environment", Do: removesCondaEnvironment},
	{Path: "create", Do: func(in *Invocation) {
		in.Makes("environment", in.Value("-n --name -p --prefix"))
		addsPackages(in)
	}},
	{Path: "install", Do: addsPackages},
	{Path: "update|remove|uninstall", Do: syncsPackages},
	{Path: "env create|update", Do: syncsPackages},
	{Path: "config", If: "--set --add --append --prepend --remove --remove-key --stdin", Do: setsPackageOption},
	{Path: "shell.*", Do: setsUpShell},
	{Path: "shell hook", Do: setsUpShell},
	{Path: "init", Do: persists},
	{Path: "info", If: "--base", Do: locatesPackages},
	{Path: "env list|export", Do: func(in *Invocation) { in.writesBuild("-f --file", "") }},
	{Path: "activate|deactivate|list|info|search|config|clean", Do: inert},
}

func runConda(in *Invocation) {
	if in.Operand(0) == "run" {
		in.Operands = in.Operands[1:]
		in.readOn(condaValued, true)
		in.In(in.Value("--cwd")).Run(in.Operands...)
		return
	}
	in.readOn(condaValued, false)
	for _, channel := range in.Values("-c --channel") {
		if !listed("conda-forge defaults anaconda bioconda pytorch nvidia", channel) {
			in.installsFrom(channel)
		}
	}
	dispatch(in, condaSubcommands, nil)
}

func removesCondaEnvironment(in *Invocation) {
	if name := in.Value("-n --name -p --prefix"); !in.Owns("environment", name) {
		in.Operands = []string{name}
		destroys(in)
	}
}

func runCoverage(in *Invocation) {
	if in.Operand(0) != "run" {
		in.readOn("-o -d --directory", false)
		in.writesBuild("-o", "-d --directory")
		runsProject(in)
		return
	}
	in.Operands = in.Operands[1:]
	if in.readOn("--source --omit --include --rcfile --data-file --context --concurrency", true); in.Has("-m") {
		in.Operands = slices.Concat([]string{"-m"}, in.Operands)
	}
	in.Run(append([]string{"python"}, in.Operands...)...)
}

// locksPackages may update a file of pinned versions, which it reads first.
func locksPackages(in *Invocation) {
	for _, file := range in.Values("-o --output-file") {
		in.Modify(file, "", "")
	}
	syncsPackages(in)
}

func savesPackages(in *Invocation) {
	in.Touch(cmp.Or(in.Value("-d --dest -w --wheel-dir"), ".") + "/*.whl")
	syncsPackages(in)
}
