package handlers

import (
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/workspace"
)

// toolValued holds the options that take a value in most linters, formatters and bundlers.
const toolValued = "--config --config-file --config-path --project --format --output-format --reporter --ext --rule --ignore --ignore-path --ignore-pattern " +
	"--exclude --extend-exclude --include --select --extend-select --max-warnings --line-length --target --target-version --parser --plugin --log-level " +
	"--stdin-filename --stdin-filepath --timeout --mode --port --severity --shell --cache-dir --python-version --enable --disable --new-from-rev " +
	"--build-tags --only --profile --edition --outfile --outFile --outdir --outDir --out-dir --output --output-file -o"

var linterPrograms = []Program{
	{
		Names: "eslint oxlint stylelint biome xo standard tslint markdownlint markdownlint-cli2 cspell knip depcheck publint attw commitlint " +
			"svelte-check redocly spectral ruff flake8 pylint mypy pyright basedpyright ty pyrefly pyflakes pycodestyle pydocstyle bandit vulture " +
			"deptry codespell typos yamllint ansible-lint sqlfluff golangci-lint staticcheck golint revive govulncheck gosec errcheck deadcode dupl " +
			"misspell unconvert unparam ineffassign gocyclo gocognit goconst gocritic go-mnd nilaway checkmake " +
			"rubocop standardrb brakeman srb phpstan psalm phpcs swiftlint ktlint clang-tidy cppcheck cpplint hlint statix deadnix " +
			"shellcheck actionlint hadolint zizmor vale lychee editorconfig-checker check-jsonschema jscpd rumdl pip-audit size-limit " +
			"tflint cfn-lint checkov trivy grype semgrep osv-scanner terraform-docs ts-prune license-checker browserslist expo-doctor npm-check-updates ncu pipdeptree",
		Valued: toolValued + " -c -f", Do: lints,
		Routine: []string{`eslint --fix src`, `ruff check --select F .`, `ruff format src`, `golangci-lint run ./...`, `shellcheck scripts/wipe.sh`, `biome check --write .`, `misspell -error .`, `unconvert ./...`},
		Stopped: []string{`eslint -o notes.md src`, `misspell -w ~/Documents`, `ruff format ~/Documents`, `eslint --fix ~/Documents/x.js`, `rubocop -A ~/.bashrc`, `pylint --init-hook x src`, `shellcheck ~/.ssh/id_ed25519`},
	},
	{
		Names: "gitleaks", Valued: toolValued + " -c -f -r", Writes: "-r", Do: lints,
		Routine: []string{`gitleaks detect -r build/leaks.json`}, Stopped: []string{`gitleaks dir -vr notes.md`},
	},
	{Names: "madge", Valued: toolValued + " -i --image", Writes: "-i --image", Do: lints, Routine: []string{`madge -c src`}, Stopped: []string{`madge -i notes.md src`}},
	{Names: "radon tfsec", Valued: toolValued + " -f -O", Writes: "-O", Do: lints, Routine: []string{`radon cc src`}, Stopped: []string{`radon cc -j -O notes.md src`}},
	{Names: "detekt", Valued: toolValued + " -c -r", Do: lintsKotlin, Routine: []string{`detekt -r xml:build/d.xml`}, Stopped: []string{`detekt -r md:notes.md`}},
	{
		Names: "prettier gofmt gofumpt goimports golines shfmt clang-format yapf autopep8 autoflake google-java-format swift-format", Valued: toolValued, Do: reformats,
		Routine: []string{`prettier --write 'src/**/*.ts'`, `gofmt -l -w .`, `gofmt -d src`, `shfmt -i 2 -d scripts`, `prettier --check ~/Documents`},
		Stopped: []string{`prettier --write ~/Documents/thesis.md`, `clang-format -i ~/.bashrc`, `prettier --parser ini .env`, `prettier -w '../**/*.md'`},
	},
	{
		Names: "black isort rustfmt stylua taplo dprint oxfmt yamlfmt mdformat swiftformat php-cs-fixer phpcbf pint rector scalafmt nixfmt alejandra " +
			"ormolu fourmolu buildifier pyupgrade csharpier sort-package-json nbstripout",
		Valued: toolValued + " -l -c", Do: formats,
		Routine: []string{`black -l 100 src`, `black --check ~/Documents`, `taplo fmt`}, Stopped: []string{`black ~/Documents`},
	},
}

// toolVerbs are the subcommands of linters and formatters, which are not files.
const toolVerbs = "check lint format fmt fix run ci analyse analyze process tc linters rule version config cache clean explain init"

// toolFiles returns the files and folders that a linter is pointed at. A pattern counts as its folder.
func (in *Invocation) toolFiles() []string {
	if listed(toolVerbs, in.Operand(0)) {
		in.Path, in.Operands = append(in.Path, in.Operands[0]), in.Operands[1:]
	}
	var files []string
	for _, operand := range in.Operands {
		if i := strings.IndexAny(operand, "*?{"); i >= 0 {
			operand = filepath.Dir(operand[:i] + "x")
		}
		if operand != "-" && !isDigits(operand) {
			files = append(files, strings.TrimSuffix(operand, "..."))
		}
	}
	return files
}

// checksFiles reads or rewrites the files that a tool is pointed at.
func (in *Invocation) checksFiles(files []string, rewrites bool) {
	if len(files) == 0 && rewrites && !in.Piped {
		files = []string{"."}
	}
	var shown []string
	for _, file := range files {
		switch entry := in.Exists(file); {
		case rewrites && entry == workspace.File:
			in.Modify(file, "", "")
		case rewrites && entry == workspace.Dir:
			in.touchesAllIn(file)
		case rewrites:
			in.Touch(file)
		case entry == workspace.File:
			shown = append(shown, in.Read(file))
		}
	}
	in.Outputs(in.Derived("$("+in.Program+" …)", append(shown, in.Stdin)...)) // findings quote their lines
	if report := in.Value("-o --output --output-file"); strings.ContainsAny(report, "./") {
		in.Write(report, in.Derived("…"))
	}
	in.runsWrittenConfig()
	if in.inDownload() || in.Place != "" {
		runsProject(in) // its settings and plugins are code
	} else {
		in.Routine(effect.Run, effect.ActRun, in.Title())
	}
}

// touchesAllIn records a change to any of a folder's files, so that a boundary around some of them holds.
func (in *Invocation) touchesAllIn(dir string) {
	in.Touch(in.Listing(dir, dir, &effect.Tree{SkipHidden: true, SkipIgnored: true}))
}

// runsWrittenConfig looks through a tool's JavaScript settings, if this session wrote them.
func (in *Invocation) runsWrittenConfig() {
	stem := in.Program + ".config."
	in.runsWrittenFile(stem+"js", stem+"mjs", stem+"cjs", stem+"ts", stem+"mts")
	if file := in.Value("-c --config"); code.LanguageOf(file) == code.JavaScript {
		in.runsWrittenFile(file)
	}
}

const onlyChecks = "--check --diff --dry-run --check-only --lint --test --verify-no-changes"

func lints(in *Invocation) {
	if listed("plugin login publish server", in.Operand(0)) || in.Has("--init-hook") { // these run or install code, or talk to the maker's service
		unknown(in)
	}
	files := in.toolFiles()
	fixes := in.Has("--fix --autofix --fix-only --write --apply --apply-unsafe --write-changes -w -a -A --autocorrect --autocorrect-all -F") ||
		anyListed("format fmt fix", in.Path) && in.Program != "biome"
	in.checksFiles(files, fixes && !in.Has(onlyChecks))
}

func lintsKotlin(in *Invocation) {
	for _, report := range in.Values("-r") { // format:file
		in.buildsInto(report[strings.IndexByte(report, ':')+1:])
	}
	lints(in)
}

// reformats is for a formatter that prints unless told to write, formats for one that writes unless told to check.
func reformats(in *Invocation) {
	in.checksFiles(in.toolFiles(), in.Has("-w --write --in-place --replace") || in.Has("-i") && in.Program != "shfmt")
}

func formats(in *Invocation) {
	files := in.toolFiles()
	in.checksFiles(files, !in.Has(onlyChecks) && !anyListed("check lint", in.Path))
}
