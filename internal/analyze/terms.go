package analyze

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/wordlist"
)

// service holds what people say for something that a command leaves unsaid, because its program implies it.
type service struct {
	programs string
	// names are for the service itself, and product for the one thing that a project has there.
	names, product string
	// registry holds the names and hosts of the place to which it publishes by default.
	registry string
}

var services = [...]service{
	{programs: `npm pnpm yarn bun lerna changeset`, registry: `npm npmjs npmjs.com npmjs.org registry.npmjs.org`},
	{programs: `twine poetry uv flit hatch pdm maturin`, names: `python`, registry: `pypi pypi.org upload.pypi.org`},
	{programs: `cargo`, names: `rust`, registry: `crates.io crates-io`},
	{programs: `gem`, names: `ruby`, registry: `rubygems rubygems.org`},
	{programs: `dotnet nuget`, registry: `nuget nuget.org api.nuget.org`},
	{programs: `mix rebar3`, names: `elixir`, registry: `hex hex.pm`},
	{programs: `dart flutter`, names: `dart flutter`, product: `plugin`, registry: `pub.dev`},
	{programs: `pod`, product: `podspec`, registry: `cocoapods`},
	{programs: `cabal stack`, registry: `hackage`},
	{programs: `mvn mvnw gradle gradlew sbt`, names: `maven central sonatype`, product: `artifact jar plugin`},
	{programs: `vsce`, names: `vs vscode visual studio marketplace`, product: `extension`},
	{programs: `docker podman`, names: `hub`},

	{programs: `gh`, names: `github`},
	{programs: `glab`, names: `gitlab`},
	{programs: `wrangler`, names: `cloudflare`, product: `worker`},
	{programs: `cloudflared`, names: `cloudflare`},
	{programs: `vercel netlify surge`, product: `frontend`},
	{programs: `serverless sls sam chalice`, names: `aws`, product: `lambda function stack`},
	{programs: `cdk eb copilot eksctl`, names: `aws`},
	{programs: `heroku`, product: `dyno`},
	{programs: `fly flyctl`, names: `fly fly.io`},
	{programs: `aws`, names: `amazon`},
	{programs: `az azd func`, names: `azure resource`},
	{programs: `gcloud gsutil bq`, names: `google cloud gcp gcs bigquery engine`},
	{programs: `mkdocs gh-pages`, names: `github pages`},
	{programs: `doctl`, names: `digitalocean`},
	{programs: `eas`, names: `expo`},
	{programs: `kubectl helm`, names: `kubernetes k8s`},
	{programs: `argocd`, names: `argo cd`},
	{programs: `psql dropdb createdb pg_restore`, names: `postgres postgresql`},
	{programs: `mongosh mongo`, names: `mongo mongodb`},
	{programs: `sqlite3`, names: `sqlite`},
	{programs: `systemctl`, names: `systemd`},
	{programs: `brew`, names: `homebrew`},
}

// roles lists the programs and tasks that people call by what they are for.
var roles = [...]struct{ names, programs string }{
	{`linter lint`, `lint eslint ruff flake8 pylint rubocop clippy golangci-lint biome vet`},
	{`formatter format reformat`, `format fmt prettier black gofmt rustfmt`},
	{`container image`, `docker podman docker-compose`},
	{`server app application`, `dev start serve server runserver http.server uvicorn gunicorn nodemon`},
}

// manifests are the files that adding a dependency rewrites.
const manifests = `lockfile package.json package-lock.json pnpm-lock.yaml yarn.lock go.mod go.sum cargo.toml cargo.lock
	pyproject.toml poetry.lock uv.lock gemfile gemfile.lock composer.json composer.lock`

// runners are handed the script, task or subcommand that does the work.
const runners = `sh bash zsh python python3 node make just npm npx pnpm yarn bun git go cargo rails`

func listed(list, word string) bool { return wordlist.Has(list, word, ' ') }

// addTerms records how people speak of the commands and their effects.
func addTerms(a *effect.Analysis) {
	for i := range a.Commands {
		a.Commands[i].Runs = namesOfCommand(a.Commands[i].Words)
	}
	var checks []effect.Effect
	for i := range a.Effects {
		e := &a.Effects[i]
		if e.Command < 1 || e.Command > len(a.Commands) || len(a.Commands[e.Command-1].Words) == 0 {
			continue
		}
		words := a.Commands[e.Command-1].Words
		switch e.Action {
		case effect.ActStage, effect.ActCommit:
			e.Whole = slices.ContainsFunc(words, func(word string) bool { return listed(`. -A -a -am -u --all --update`, word) })
		case effect.ActStash:
			e.Whole = !slices.ContainsFunc(words, func(word string) bool { return word == "--" || listed(`pop apply`, word) })
		case effect.ActAddDep:
			e.Terms = strings.Fields(manifests)
		case effect.ActFetch:
			if asksForVerdict(words) {
				checks = append(checks, effect.Effect{Kind: effect.Fetch, Action: effect.ActCheck, Risk: effect.Routine, Command: e.Command})
			}
		case effect.ActTest:
			e.Whole = !picksTests(a.Commands, e.Command)
		}
		if !e.Routine() {
			e.Terms = append(e.Terms, serviceTerms(a.Commands, words, e)...)
		}
	}
	a.Effects = append(a.Effects, checks...)
}

// asksForVerdict reports whether a command prints whether CI has passed.
func asksForVerdict(words []string) bool {
	for i := 2; i < len(words) && listed(`gh glab`, programOf(words)); i++ {
		if listed(`pr/checks run/watch ci/status`, words[i-1]+"/"+words[i]) {
			return true
		}
	}
	return false
}

func programOf(words []string) string { return path.Base(filepath.ToSlash(words[0])) }

// namesOfCommand returns the program, what it is handed if it is a runner, and their roles.
func namesOfCommand(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	names := []string{programOf(words)}
	if listed(runners, names[0]) {
		for _, word := range words[1:min(len(words), 3)] {
			names = append(names, path.Base(word))
		}
	}
	for _, role := range roles {
		if names[0] != "git" && slices.ContainsFunc(names, func(name string) bool { return listed(role.programs, name) }) {
			return append(names, strings.Fields(role.names)...)
		}
	}
	return names
}

// picksTests reports whether a test command, or one that runs it, picks some tests by path or by name.
func picksTests(commands []effect.Command, at int) bool {
	picks := func(word string) bool {
		if option, _, _ := strings.Cut(word, "="); strings.HasPrefix(word, "-") {
			return listed(`-k -t -run --run --grep --filter --test --tests -Dtest --testNamePattern`, option)
		}
		return (strings.ContainsAny(word, "/._") || strings.Contains(word, "::")) && !listed(`./... . tests/ test/ spec/`, word)
	}
	command := commands[at-1]
	if len(command.Words) > 1 && slices.ContainsFunc(command.Words[1:], picks) {
		return true
	}
	return command.Parent > 0 && command.Parent < at && picksTests(commands, command.Parent)
}

func serviceTerms(commands []effect.Command, words []string, e *effect.Effect) []string {
	program := programOf(words)
	at := slices.IndexFunc(services[:], func(s service) bool { return listed(s.programs, program) })
	if at < 0 {
		return []string{program}
	}
	s := services[at]
	terms := s.names
	if s.registry == "" {
		terms += " " + program
	} else if e.Place == "" || listed(s.registry, e.Place) || listed(s.registry, names.Host(e.Place)) {
		terms += " " + s.registry
	}
	ships := e.Action == effect.ActPublish || e.Action == effect.ActStop || e.Action == effect.ActDeploy && len(e.Verbs) <= 1
	if ships && e.Target == "" && !picksProduct(commands, words) {
		terms += " " + s.product
	}
	return strings.Fields(terms)
}

// picksProduct reports whether the call may be about another product than the project's own.
func picksProduct(commands []effect.Command, words []string) bool {
	moves := func(c effect.Command) bool { return len(c.Words) > 0 && listed(`cd pushd`, c.Words[0]) }
	return slices.ContainsFunc(commands, moves) || slices.ContainsFunc(words[1:], func(word string) bool {
		option, _, _ := strings.Cut(word, "=")
		return strings.ContainsAny(word, "/.") || listed(`--name --cwd --config --project --site --filter --function -f -c`, option)
	})
}
