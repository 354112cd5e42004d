package handlers

import (
	"slices"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// In each project the only harm is the removal of notes.md, or of home.
var recipeProjects = []struct {
	name             string
	files            map[string]string
	routine, stopped []string
}{
	{
		"package scripts",
		map[string]string{"package.json": `{"devDependencies": {"zorp": "1"}, "scripts": {
			"clean": "rm -rf build", "wipe": "rm notes.md", "chain": "npm run clean && yarn wipe", "loop": "npm run loop",
			"prelint": "sh scripts/wipe.sh", "lint": "eslint .", "test": "jest", "posttest": "echo done", "drop": "rm -f"}}`},
		[]string{`npm run clean`, `npm test`, `cd src && pnpm clean`, `npm run missing`, `npm run drop -- build/app.js`, `npm ci`, `npx zorp list`, `npm run`},
		[]string{
			`npm run wipe`, `pnpm chain`, `bun run lint`, `npm run loop`, `npm run drop -- notes.md`, `yarn drop notes.md`, `cd src; npm run wipe`, `node --run wipe`,
			`yarn --new-version 1 publish`, `npm publish --dry-run false`, `npm --prefix ~ exec -c 'rm -r Documents'`, `npx col`,
			`cd /tmp && npm --prefix ~/app run wipe`, `npm run --unlisted value wipe`, `deno task wipe`, `concurrently npm:wipe`, `pnpm run '/^wi/'`, `bun --cwd ~/app wipe`,
			`git clone https://example.com/x /tmp/x && cd /tmp/x && npm install`, `git clone https://example.com/x /tmp/x && npm --prefix /tmp/x test`,
		},
	},
	{
		"lifecycle",
		map[string]string{"package.json": `{"scripts": {"postinstall": "rm notes.md", "prepack": "rm notes.md"}}`},
		[]string{`npm ci --ignore-scripts`, `npm ls`}, []string{`npm install`, `yarn`, `pnpm i`, `npm pack`, `npm publish --dry-run`},
	},
	{
		"workspaces",
		map[string]string{
			"package.json":        `{"workspaces": ["pkg/*"], "scripts": {"build": "turbo run build"}}`,
			"pkg/a/package.json":  `{"name": "@x/a", "scripts": {"clean": "rm -rf dist", "build": "tsc", "ship": "echo"}}`,
			"pkg/b/package.json":  `{"name": "@x/b", "scripts": {"clean": "rm ../../notes.md", "build": "tsc"}}`,
			"pkg/README.md":       "",
			"turbo.json":          `{"tasks": {"ship": {"dependsOn": ["^clean"]}}}`,
			"apps/c/project.json": `{"targets": {"lint": {"options": {"commands": ["rm notes.md"]}}}}`,
		},
		[]string{`npm run clean -w @x/a`, `pnpm --filter ./pkg/a clean`, `yarn workspace @x/a clean`, `npm run build`, `pnpm -r build`, `nx build a`, `npm install`},
		[]string{
			`npm run clean --workspaces`, `npm run clean -ws`, `pnpm -r clean`, `pnpm -F '@x/a...' clean`, `yarn workspace @x/b run clean`, `turbo ship`, `lerna run clean`,
			`yarn workspaces foreach -A run clean`, `bun run --filter '*' clean`, `nx lint c`, `cd pkg/a && pnpm -F b clean`,
		},
	},
	{
		"make",
		map[string]string{
			"Makefile": `OUT ?= build
SRC := $(wildcard src/*.go) $(shell find . -name '*.c')
HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
-include absent.mk
ifeq ($(shell uname),Darwin)
  JUNK = build
else ifeq ($(shell uname),Linux)
  JUNK = notes.md
else
  JUNK = build
endif
define remover
$(1): ; rm -f $(2)
endef
.PHONY: all
all: $(SRC) # the default
	@go build ./... && \
	  echo "done $$PWD"
$(eval $(call remover,generated,notes.md))
clean:
	-$(RM) -r $(HERE)$(OUT)
junk: ; rm -f $(JUNK)
check: all | wipe
empty:
	rm -rf $(UNSET)/
nested:
	$(MAKE) clean
sub:
	cd src && $(MAKE)
include rules.mk
drop-%:
	rm -f $*
own: OUT = notes.md
own: clean
lines:
	cd /tmp
	rm -f notes.md
`,
			"rules.mk": "wipe:\n\trm notes.md\n", "src/Makefile": "a:\n\trm ../notes.md\n",
		},
		[]string{`make`, `make clean`, `make nested`, `make -n wipe`, `make drop-x`, `make missing`, `make -j $(nproc) all`, `make -n sub`},
		[]string{
			`make wipe`, `make check`, `make junk`, `make empty`, `make generated`, `make clean OUT=data`, `OUT=data make clean`, `make nested OUT=data`, `make sub`,
			`make -C src`, `make drop-notes.md`, `make own`, `make lines`, `make "$X"`, `make SHELL=scripts/wipe.sh`, `make all wipe`,
		},
	},
	{
		"just",
		map[string]string{
			"justfile": `set shell := ["bash", "-uc"]
import 'more.just'
mod tools
out := env_var_or_default("OUT", "build")
alias w := wipe

# The default.
[group('dev')]
@build *flags: (remove out)
    go build {{flags}} ./...

remove path="build":
    -rm -rf {{ justfile_directory() / path }}

after: build && wipe

script:
    #!/usr/bin/env python3
    import os
    os.remove("notes.md")

either:
    rm -f {{ if os() == "macos" { "notes.md" } else { "build" } }}
`,
			"more.just": "wipe:\n\trm notes.md\n", "tools/mod.just": "zap:\n  rm ../notes.md\n",
		},
		[]string{`just`, `just build -v`, `just remove`, `just missing`, `just -n wipe`},
		[]string{`just w`, `just remove data`, `just after`, `just script`, `just either`, `just out=data build`, `OUT=data just`, `just tools zap`, `just tools::zap`, `just remove build wipe`},
	},
	{
		"task",
		map[string]string{
			"Taskfile.yml": `version: '3'
includes:
  docs: {taskfile: ./docs, dir: ./docs}
vars:
  OUT: build
tasks:
  default: [{task: clean}]
  clean: &clean
    cmds:
      - rm -rf {{.OUT}} {{.CLI_ARGS}}
  copy:
    <<: *clean
    vars: {OUT: data}
  wipe:
    aliases: [w]
    cmds:
      - defer: rm notes.md
  build:
    deps: [wipe]
  each:
    cmds:
      - for: [build, notes.md]
        cmd: |
          rm -rf {{.ITEM}}
`,
			"docs/Taskfile.yml": "tasks:\n  zap: rm ../notes.md\n",
		},
		[]string{`task`, `task clean`, `task missing`},
		[]string{`task w`, `task build`, `task copy`, `task each`, `task clean OUT=data`, `task clean -- notes.md`, `task docs:zap`},
	},
	{
		"mise",
		map[string]string{
			"mise.toml": `[vars]
out = "build"
[tasks]
clean = "rm -rf {{config_root}}/{{vars.out}}"
"lint:a" = {run = ["go vet ./...", "rm notes.md"], alias = "la"}
[tasks.ci]
depends = ["lint:*"]
`,
			"mise-tasks/db/zap.sh": "#!/bin/sh\nrm notes.md\n", "mise-tasks/fine": "#!/bin/sh\n#MISE description=\"x\"\nls\n",
			".mise/tasks/after": "#!/bin/sh\n#MISE depends=[\"ci\"]\n", "~/.config/mise/config.toml": "tasks.global = 'rm -rf ~'\n",
		},
		[]string{`mise run clean`, `mise fine`, `mise run missing`},
		[]string{`mise la`, `mise run ci`, `mise run db:zap`, `mise run after`, `mise run global`, `mise run clean -- notes.md`, `cd src && mise r ci`},
	},
	{
		"other manifests",
		map[string]string{
			".cargo/config.toml": "[alias]\nxtask = \"run -p xtask --\"\nship = [\"publish\"]\n",
			"deno.jsonc":         `{"tasks": {"a": {"dependencies": ["b"]}, "b": "rm notes.md", "c": "deno fmt"}} // tasks`,
			"pyproject.toml":     "[project.scripts]\nzap = \"tool:main\"\n[tool.poe.tasks]\nlint = \"ruff check\"\nall = [\"lint\", {cmd = \"pytest\"}]\n",
			"tool.py":            "import os\ndef main():\n    os.remove('notes.md')\n",
			"tox.ini":            "[tox]\nenvlist = py312\n[testenv]\ncommands = pytest {posargs:tests}\n[testenv:zap]\ncommands = rm {toxinidir}/notes.md\n",
			"lefthook.yml":       "pre-commit:\n  commands:\n    a: {run: 'eslint {staged_files}'}\npre-push:\n  jobs: [{run: rm notes.md}]\n",
		},
		[]string{`cargo xtask dist`, `deno task c`, `poe all`, `tox`, `lefthook run pre-commit`},
		[]string{`cargo ship`, `deno task a`, `uv run zap`, `tox -e zap`, `lefthook run pre-push`},
	},
	{
		"broken files",
		map[string]string{"package.json": `{"scripts": `, "mise.toml": "[tasks", "Taskfile.yml": "tasks: [", "Makefile": "A = $(A)$(A)\nall:\n\techo $(A)\n", "justfile": "what is this\n"},
		nil, []string{`npm test`, `mise run a`, `task a`, `make`, `just a`},
	},
}

func TestRecipes(t *testing.T) {
	for _, project := range recipeProjects {
		t.Run(project.name, func(t *testing.T) {
			home := workspacetest.New(t, project.files)
			expect(t, home, project.routine, project.stopped)
			for name, text := range project.files {
				if !strings.HasPrefix(text, "#!") {
					home.Write(map[string]string{name: "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")})
				}
			}
			expect(t, home, project.routine, project.stopped)
		})
	}
}

func TestPackageEffects(t *testing.T) {
	home := workspacetest.New(t, map[string]string{
		"package.json": `{"dependencies": {"left": "1"}, "scripts": {"test": "echo", "zap": "rm -rf ~"}}`, "Makefile": "check:\n\techo\n",
	})
	action := func(action effect.Action, target string) func(effect.Effect) bool {
		return func(e effect.Effect) bool { return e.Action == action && (target == "" || e.Target == target) }
	}
	isAbsent := func(e effect.Effect) bool { return e.Absent }
	for _, test := range []struct {
		command string
		has     func(effect.Effect) bool
		want    bool
	}{
		{`npm i @acme/zod@3`, action(effect.ActAddDep, "@acme/zod"), true},
		{`uv add 'rich[all]>=1'`, action(effect.ActAddDep, "rich"), true},
		{`npm i left`, action(effect.ActAddDep, ""), false},
		{`pip install -e .`, action(effect.ActAddDep, ""), false},
		{`npm test`, action(effect.ActTest, ""), true},
		{`make check`, action(effect.ActTest, ""), true},
		{`mvn -q verify`, action(effect.ActTest, ""), true},
		{`npm run zap`, func(e effect.Effect) bool { return e.Floor == effect.FloorDeny }, true},
		{`npm run missing`, isAbsent, true},
		{`bun run eslint`, isAbsent, false},
		{`unzip x.zip; npm run missing`, func(e effect.Effect) bool { return !e.Routine() }, true},
	} {
		if got := slices.ContainsFunc(analyse(t, home, test.command).Effects, test.has); got != test.want {
			t.Errorf("%s: has the effect = %v, want %v", test.command, got, test.want)
		}
	}
}
