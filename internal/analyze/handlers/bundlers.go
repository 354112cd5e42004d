package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

var bundlerPrograms = []Program{
	{
		Names: "tsc tsgo vue-tsc esbuild rollup rolldown tsup tsdown swc babel unbuild postcss tailwindcss sass lessc terser typedoc jsdoc tsc-alias " +
			"graphql-codegen openapi-typescript svelte-kit patch-package node-gyp wait-on sqlc mockgen mockery stringer swag templ wire oapi-codegen " +
			"controller-gen cython rustdoc wasm-pack cbindgen bindgen doxygen pdoc sphinx-build xcodegen pkg-config",
		Valued: toolValued + " -p -c", Do: bundles,
		Routine: []string{`tsc --noEmit -p .`, `esbuild src/a.ts --outfile=build/a.js`, `tsc --outDir build && node build/x.js`},
		Stopped: []string{
			`esbuild a.ts --outfile=notes.md`, `tsc --outDir ~/Documents`, `wasm-pack publish`, `echo 'fs.rmSync("notes.md")' > rollup.config.js; rollup -c`,
			`sass a.scss notes.md`, `sphinx-build -b html docs ~/Documents`, `babel src -d ~/Documents`, `terser .env`,
			`esbuild --serve=0.0.0.0:80`, `rollup -p 'x={a: run()}' a.js`,
		},
	},
	{
		Names: "vite next nuxt nuxi astro remix react-router gatsby webpack webpack-cli webpack-dev-server rspack rsbuild parcel ng nest vue-cli-service " +
			"react-scripts craco storybook docusaurus vitepress eleventy expo react-native electron-vite tauri mkdocs hugo jekyll zola mdbook quarto trunk",
		Valued: toolValued + " -p -c -H --hostname --bind -a --dev-addr -d --destination --site-dir", Do: buildsSite,
		Routine: []string{`vite`, `vite build --mode production`, `next dev -p 3001`, `mkdocs serve`, `hugo --minify`, `ng generate component x`, `vite --host localhost`},
		Stopped: []string{
			`vite --host`, `next dev -H 0.0.0.0`, `mkdocs gh-deploy`, `hugo deploy`, `ng deploy`, `vite build --outDir ~/Documents --emptyOutDir`,
			`expo publish`, `expo start --tunnel`, `mkdocs build -d data`, `hugo -d ~/Documents`,
		},
	},
	{
		Names: "playwright cypress karma wdio stryker", Valued: toolValued + " -g --grep -c --spec --browser --workers", Do: testsInBrowser,
		Routine: []string{`playwright test --project chromium`, `playwright install chromium`, `cypress run`},
		Stopped: []string{`playwright install --with-deps`, `echo 'fs.rmSync("notes.md")' > a.spec.ts; playwright test`, `playwright run-server`},
	},
	{
		Names:  "create-vite create-next-app create-react-app create-astro create-vue create-svelte create-expo-app create-hono create-playwright shadcn",
		Valued: "-t --template -e --example --import-alias", Do: scaffolds,
		Routine: []string{`npm create vite@latest web -- --template react`, `npx shadcn@latest add button`},
		Stopped: []string{`npx create-next-app -e https://example.com/x`, `create-vite . --overwrite`, `npx shadcn add https://example.com/x.json`},
	},
	{
		Names: "changeset", Subcommands: []Subcommand{{Path: "add|status|version|init|pre", Do: builds}, {Path: "*", Do: publishesPackage}, {Do: builds}},
		Routine: []string{`changeset`, `changeset version`}, Stopped: []string{`changeset publish`},
	},
	{
		Names: "goreleaser vsce ovsx", Valued: "-f --config", Do: publishesPackage,
		Subcommands: []Subcommand{{Path: "init|check|build|package|ls|healthcheck", Do: builds}, {If: "--snapshot", Do: builds}},
		Routine:     []string{`goreleaser release --snapshot`, `vsce package`}, Stopped: []string{`goreleaser release --clean`, `vsce publish`},
	},
	{
		Names: "semantic-release release-it np", Valued: "-f --config", Do: publishesPackage,
		Subcommands: []Subcommand{{If: "--preview --noop --print --release-version", Do: builds}},
		Routine:     []string{`semantic-release --dry-run`, `semantic-release version --print`}, Stopped: []string{`semantic-release`, `semantic-release version`},
	},
}

// writesBuild records the places that a build is told to put its results.
func (in *Invocation) writesBuild(fileOptions, folderOptions string) {
	for _, file := range in.Values(fileOptions) {
		in.buildsInto(file)
	}
	for _, dir := range in.Values(folderOptions) {
		in.Touch(dir)
	}
}

func (in *Invocation) buildsInto(path string) {
	if strings.HasSuffix(path, "/") || in.Exists(path) == workspace.Dir {
		in.Touch(path)
	} else if path != "-" {
		in.Compiles(path)
	}
}

func bundles(in *Invocation) {
	if in.Operand(0) == "publish" || in.Operand(0) == "push" {
		publishesPackage(in)
	}
	switch last := in.Operand(max(len(in.Operands)-1, 1)); {
	case in.Program == "esbuild" && strings.Contains(in.Value("--serve"), ":"):
		in.Listen(in.Value("--serve"))
	case in.Program == "rollup" && strings.Contains(strings.Join(in.Values("-p --plugin"), ""), "("): // a plugin's settings are code
		unknown(in)
	case in.Program == "sphinx-build" && last != "":
		in.Touch(last)
	case listed("sass lessc", in.Program): // a source, then where its result goes
		if last != "" && !listed(".scss .sass .less", filepath.Ext(last)) {
			in.buildsInto(last[strings.IndexByte(last, ':')+1:])
		}
	case listed("babel swc tsup tsdown rollup rolldown postcss", in.Program):
		for i, arg := range in.Args[:max(len(in.Args)-1, 0)] {
			if listed("-d --dir", arg) { // for tsc and others, -d is a switch
				in.Touch(in.Args[i+1])
			}
		}
	}
	in.runsWrittenConfig()
	in.writesBuild("-o --outfile --outFile --output --output-file", "--outdir --outDir --out-dir")
	builds(in)
}

func buildsSite(in *Invocation) {
	verb := in.Operand(0)
	if verb != "" && allPlainWords([]string{verb}) && !strings.Contains(" "+strings.Join(in.Args, " "), " --host "+verb) {
		in.Path, in.Operands = append(in.Path, verb), in.Operands[1:]
	} else {
		verb = ""
	}
	switch words := splitWords(verb); {
	case anyListed("deploy publish upload submit", words):
		if in.Noun = "site"; listed("mkdocs docusaurus vitepress mdbook", in.Program) {
			in.Noun = "docs"
		}
		deploys(in)
		return
	case verb != "" && !anyListed(testWords+" "+buildWords+" "+startWords+" server g new add init sync info version export prepare prebuild install doctor render config telemetry", words):
		unfamiliar(in)
		return
	}
	in.servesOn("--host -H --hostname --bind -a --dev-addr")
	for _, dir := range in.Values("--outDir -d --destination --site-dir") {
		if in.Has("--emptyOutDir --cleanDestinationDir") || listed("mkdocs jekyll", in.Program) {
			in.DeleteTree(dir, &effect.Tree{})
		}
	}
	in.runsWrittenConfig()
	in.writesBuild("", "--outdir --outDir --out-dir --destination --site-dir")
	if in.Program == "hugo" { // for most others, -d is no folder
		in.writesBuild("", "-d")
	}
	in.Project(in.Title(), taskAction(in.Path))
}

// servesOn records a development server that is told to listen beyond this machine.
func (in *Invocation) servesOn(options string) {
	if in.Has("--tunnel") {
		in.Listen("")
	} else if i := slices.Index(in.Args, "--host"); i >= 0 && i+1 < len(in.Args) && !strings.HasPrefix(in.Args[i+1], "-") {
		in.Listen(in.Args[i+1])
	} else if in.Has(options) {
		in.Listen(in.Value(options))
	}
}

func testsInBrowser(in *Invocation) {
	switch verb := in.Operand(0); {
	case verb == "install-deps" || in.Has("--with-deps"):
		installsGlobally(in)
	case listed("install verify show-report show-trace info version", verb):
		runsProject(in)
	case verb == "" || listed("test run open start", verb):
		in.Operands = in.OperandsFrom(1)
		in.runsWrittenConfig()
		testsJavaScript(in)
	default:
		unknown(in)
	}
}

// scaffolds writes a well-known template into a folder.
func scaffolds(in *Invocation) {
	for _, source := range slices.Concat(in.Operands, in.Values("-t --template -e --example")) {
		if isAddress(source) {
			in.installsFrom(source)
		}
	}
	dir := cmp.Or(in.Operand(0), ".")
	if in.Has("--overwrite --force") && in.Program != "shadcn" {
		in.DeleteTree(dir, &effect.Tree{})
	}
	in.Touch(dir)
	in.Routine(effect.Install, effect.ActAddDep, in.Program)
	builds(in)
}
