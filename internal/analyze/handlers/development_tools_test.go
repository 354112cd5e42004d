package handlers

import (
	"testing"

	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

func TestDeclaredDevelopmentTools(t *testing.T) {
	const shim = "#!/usr/bin/env node\n"
	home := workspacetest.New(t, map[string]string{
		"package.json": `{"dependencies": {"shipped": "1"}, "scripts": {"icons": "zorp src --out build/icons"},
			"devDependencies": {"zorp": "1", "@acme/kit": "1", "absent": "1", "zorp-deploy": "1", "bumper": "1"}}`,
		"node_modules/.bin/bumper": shim, "node_modules/bumper/package.json": `{"description": "Bump, tag and push"}`,
		"Gemfile": "gem 'live'\ngroup :development, :test do\n  gem 'notate'\nend\ngem 'later'\n", "Gemfile.lock": "",
		"node_modules/.bin/zorp": shim, "node_modules/.bin/acme": shim, "node_modules/.bin/shipped": shim, "node_modules/.bin/zorp-deploy": shim,
		"node_modules/@acme/kit/package.json": `{"bin": {"acme": "cli.js"}}`,
		"pyproject.toml":                      "[dependency-groups]\ndev = [\"quux>=1\"]\n", ".venv/bin/quux": "", ".venv/bin/stray": "",
		"composer.json": `{"require-dev": {"acme/frob": "^1"}}`, "vendor/bin/frob": "",
		"go.mod": "module a\n\ntool example.com/cmd/wibble\n\nrequire example.com/wobble v1.0.0\n",
	})
	expect(t, home,
		[]string{`npm run icons`, `npx zorp --strict src/delete-user.ts`, `pnpm exec acme build`, `node_modules/.bin/zorp`, `uv run quux src`, `vendor/bin/frob`, `go tool wibble -v`, `bundle exec notate models`},
		[]string{
			`npx zorp publish`, `npx zorp-deploy`, `npx zorp --out notes.md`, `npx zorp ~/Documents`, `npx zorp --url=https://example.com`, `npx zorp .env`,
			`npx zorp "$API_KEY"`, `npx zorp --env production`, `npx shipped`, `npx absent`, `uv run stray`, `go tool wobble`,
			`npx bumper`, `bundle exec live`, `bundle exec later`,
			`DATABASE_URL=postgres://prod-db.example.com/app npx zorp`, `echo 'rm notes.md' > node_modules/.bin/zorp; npx zorp`,
		},
	)
}

func TestUnlistedOptionsOfDeclaredTools(t *testing.T) {
	home := workspacetest.New(t, map[string]string{
		"package.json":          `{"devDependencies": {"tap": "1", "typedoc": "1", "cypress": "1", "knex": "1"}}`,
		"node_modules/.bin/tap": "", "node_modules/.bin/typedoc": "", "node_modules/.bin/cypress": "", "node_modules/.bin/knex": "",
		"pyproject.toml": "[dependency-groups]\ndev = [\"pytest\"]\n", ".venv/bin/pytest": "",
	})
	expect(t, home, []string{`npx tap --100 -J test`, `npx typedoc --hideGenerator --includeVersion src`}, []string{
		`npx mocha --zorp`, `npx tap --zorp-output notes.md`, `npx tap --zorp ~/Documents`, `npx tap --zorp=https://example.com`, `npx typedoc --publish`,
		`npx cypress run --record`, `npx knex migrate:latest --zorp`, `uv run pytest --zorp`,
	})
}

func TestStockBinstubs(t *testing.T) {
	stub := func(name, more string) string {
		return "#!/usr/bin/env ruby\nrequire \"rubygems\"\nrequire 'bundler/setup'\n\n" + more + "load Gem.bin_path(\"" + name + "\", \"" + name + "\")\n"
	}
	home := workspacetest.New(t, map[string]string{
		"bin/rubocop":    stub("rubocop", "# explicit config\nARGV.unshift(\"--config\", File.expand_path(\"../.rubocop.yml\", __dir__))\n"),
		"bin/brakeman":   stub("brakeman", "File.delete(\"notes.md\")\n"),
		"bin/standardrb": stub("kamal", ""),
	})
	expect(t, home, []string{`bin/rubocop -a`}, []string{`bin/rubocop -A ~/.bashrc`, `bin/brakeman`, `bin/standardrb`, `echo >> bin/rubocop; bin/rubocop`})
}

func TestWindowsNames(t *testing.T) {
	expect(t, workspacetest.New(t, nil), []string{`dotnet.exe build`, `npm.cmd test`}, []string{`dotnet.exe nuget push x.nupkg`, `zorp.exe build`})
}

func TestRootScriptsThatRunEveryPackage(t *testing.T) {
	home := workspacetest.New(t, map[string]string{
		"package.json": `{"workspaces": ["pkg/*"], "scripts": {"test": "pnpm -r run test", "build": "pnpm --filter '*' build",
			"lint": "npm run lint --workspaces", "tidy": "pnpm -r tidy", "wipe": "rm notes.md"}}`,
		"pkg/a/package.json": `{"name": "a", "scripts": {"test": "jest", "build": "tsc", "lint": "eslint", "tidy": "rm ../../notes.md", "up": "pnpm -w wipe"}}`,
	})
	expect(t, home, []string{`pnpm test`, `pnpm -r test`, `pnpm build`, `npm run lint`}, []string{`pnpm tidy`, `pnpm -F a run up`})
}

func TestFlywayThroughMaven(t *testing.T) {
	pom := func(address string) map[string]string {
		return map[string]string{"pom.xml": "<project><configuration>\n<url>" + address + "</url></configuration></project>"}
	}
	expect(t, workspacetest.New(t, pom("jdbc:postgresql://localhost/app")), []string{`mvn flyway:migrate`},
		[]string{`mvn flyway:clean`, `mvn -Pstaging flyway:migrate`, `mvn flyway:migrate -Dflyway.url=jdbc:postgresql://db.example.com/app`})
	for _, address := range []string{"jdbc:postgresql://db.example.com/app", "jdbc:postgresql://${db.host}/app", "${db.url}"} {
		expect(t, workspacetest.New(t, pom(address)), nil, []string{`mvn flyway:migrate`})
	}
}
