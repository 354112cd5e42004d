// Code generated from programs/*.toml by "go generate ./programs". DO NOT EDIT.

package handlers

import "github.com/autogate/autogate/internal/analyze/spec"

// builtInNames has a line of names for each of builtInSpecs.
const builtInNames = " heroku \n"

var builtInSpecs = [...]spec.Program{
	{Command: spec.Command{Name: "heroku", Options: spec.Options{Switch: "--json -A --all", Text: "--confirm -t --team", Place: "-a --app -r --remote"}, Effect: "by-verb", Commands: []spec.Command{{Name: "logs", Options: spec.Options{Switch: "-t --tail --force-colors", Text: "-n --num -d --dyno --dyno-name -p --process-type -s --source"}, Effect: "read"}, {Name: "config|config:get|auth:token|pg:credentials:url|redis:credentials", Options: spec.Options{Switch: "-s --shell -j"}, Effect: "read-secret"}, {Name: "run|run:detached|ps:exec", Options: spec.Options{Switch: "-x --exit-code --no-tty", Text: "-s --size -e --env -d --dyno"}, Effect: "run-remote"}, {Name: "pg:psql|psql", Options: spec.Options{Text: "-c --command -f --file --credential"}, Do: queriesHostedPostgres}, {Name: "pg:reset", Options: spec.Options{Text: "-c"}, Effect: "delete", Noun: "database", Target: "-a --app"}, {Name: "apps:destroy|destroy", Options: spec.Options{Text: "-c"}, Effect: "delete", Target: "-a --app"}, {Name: "ps:scale|maintenance:on|maintenance:off", Effect: "change", Target: "place"}, {Name: "apps|addons|releases|domains|pg|pg:backups|pipelines|maintenance", Options: spec.Options{Text: "-n --num"}, Do: listsOrActs}, {Name: "local", Options: spec.Options{Text: "-p --port", Reads: "-f --procfile", Keys: "-e --env"}, Effect: "run-project"}}}, Service: true},
}
