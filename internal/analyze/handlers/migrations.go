package handlers

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/internal/analyze/sql"
)

var migrationPrograms = []Program{
	{
		Names: "prisma", Valued: "--schema --name -n --file --url --config --port --shadow-database-url -o --output --hostname", Writes: "-o --output",
		Subcommands: []Subcommand{
			{Path: "generate|format|validate|init|version|debug", Do: builds},
			{Path: "studio", Do: servesStudio},
			{Path: "migrate diff", If: "--shadow-database-url", Do: resetsShadowDatabase},
			{Path: "migrate status|diff", Do: runsProject},
			{Path: "migrate dev", If: "--create-only", Do: runsProject},
			{Path: "migrate dev|deploy|resolve", Do: migrates},
			{Path: "migrate reset", Do: resetsDatabase},
			{Path: "db pull", Do: runsProject},
			{Path: "db push", If: "--force-reset --accept-data-loss", Do: resetsDatabase},
			{Path: "db push", Do: migrates},
			{Path: "db seed", Do: seeds},
			{Path: "db execute", Do: runsProjectSQL},
			{If: "-v", Do: inert},
		},
		Routine: []string{
			`prisma generate`, `prisma -v`, `prisma migrate dev --name add_nickname`, `prisma db push`, `DATABASE_URL=postgres://localhost/app_test prisma migrate reset --force`,
			`prisma migrate diff --shadow-database-url postgres://localhost/app_shadow`,
		},
		Stopped: []string{
			`prisma migrate reset --force`, `prisma db push --accept-data-loss`, `DATABASE_URL=postgres://db.example.com/app prisma migrate deploy`, `echo 'drop table t' | prisma db execute --stdin`, `NODE_ENV=test prisma migrate reset`,
			`prisma migrate diff --shadow-database-url postgres://localhost/app`, `prisma migrate diff --output notes.md`, `prisma studio --hostname 0.0.0.0`,
		},
	},
	{
		Names:  "drizzle-kit knex sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm node-pg-migrate alembic aerich dbmate diesel sqlx sea-orm-cli atlas dotnet-ef ecto phinx",
		Valued: "--url --database-url -u --connection --env -e --environment -c --config -d --dataSource --knexfile --name -m --message -x --project -p --context --dir --host", Do: runMigrator,
		Routine: []string{
			`drizzle-kit generate`, `knex migrate:latest`, `alembic revision --autogenerate -m 'drop column'`, `alembic upgrade head`, `alembic downgrade -1 --sql`, `sequelize db:migrate:status`, `dotnet-ef migrations add Reset`, `sqlx migrate run`,
			`ecto gen.migration add_name`,
		},
		Stopped: []string{
			`drizzle-kit push --force`, `knex migrate:rollback --all`, `knex migrate:latest --env production`, `alembic downgrade base`, `sequelize db:migrate:undo:all`, `typeorm schema:drop`,
			`dotnet-ef database update 0`, `dotnet-ef database drop`, `ecto reset`, `diesel migration redo`, `typeorm query 'delete from t'`,
			`alembic -c prod.ini upgrade heads`, `drizzle-kit studio --host 0.0.0.0`, `knex migrate:up 01_create_users.js --env production`, `sequelize db:seed --seed 01-add-users.js --env production`,
		},
	},
	{
		Names: "flyway liquibase migrate", Valued: "-url --url -database -path -source -dir -ext --changelog-file", Do: runMigrator,
		Routine: []string{`flyway info`, `liquibase update`, `migrate -path db -database postgres://localhost/app up`},
		Stopped: []string{
			`flyway clean`, `flyway info clean`, `flyway -url=jdbc:postgresql://db.example.com/app migrate`, `liquibase drop-all`, `migrate -database postgres://localhost/app down`,
			`flyway -url=jdbc:postgresql://db.example.com/app validate migrate`,
		},
	},
	{
		Names: "supabase", Valued: "--db-url --project-ref --workdir -f --file -s --schema", Where: "--project-ref",
		Subcommands: []Subcommand{
			{Path: "stop", If: "--no-backup", Do: resetsSupabase},
			{Path: "start|stop|status|init|gen|test|inspect|services", Do: runsProject},
			{Path: "migration|functions new|list|serve", Do: runsProject},
			{Path: "db diff|lint|start|pull", Do: runsProject},
			{Path: "db push", If: "--dry-run", Do: queries},
			{Path: "db|migration push|up|repair", Do: migratesSupabase},
			{Path: "db|migration reset|down", Do: resetsSupabase},
			{Path: "functions deploy", Noun: "function", Do: deploys},
			{Path: "projects api-keys", Do: printsSecret},
		},
		Routine: []string{`supabase start`, `supabase migration up`, `supabase gen types typescript --local`},
		Stopped: []string{`supabase db reset`, `supabase db push`, `supabase migration up --linked`, `supabase stop --no-backup`, `supabase secrets set A=1`},
	},
	{
		Names: "dbt", Valued: "-t --target -s --select -m --models --exclude --vars --project-dir --profiles-dir --host",
		Subcommands: []Subcommand{{Path: "docs serve", Do: servesStudio}, {Path: "compile|parse|ls|list|deps|debug|test|docs|clean|show|source", Do: builds}, {Path: "run|build|seed|snapshot", Do: buildsModels}},
		Routine:     []string{`dbt compile`, `dbt run -s orders --target dev`}, Stopped: []string{`dbt run --target prod`, `dbt build --full-refresh`, `dbt run-operation drop_old`, `dbt run -f`, `dbt docs serve --host 0.0.0.0`},
	},
}

// onProjectDatabase records a run of the project's code that acts on its whole database.
func onProjectDatabase(in *Invocation, kind sql.Kind, verb string) {
	runsProject(in)
	projectDatabase(in).whole(in, kind, verb)
}

func migrates(in *Invocation)       { onProjectDatabase(in, sql.Add, "migrate") }
func seeds(in *Invocation)          { onProjectDatabase(in, sql.Add, "seed") }
func resetsDatabase(in *Invocation) { onProjectDatabase(in, sql.Destroy, "reset") }

// servesStudio runs a tool's web view of the database.
func servesStudio(in *Invocation) {
	runsProject(in)
	in.servesOn("--host --hostname")
}

// resetsShadowDatabase empties whichever database Prisma is given to try migrations in.
func resetsShadowDatabase(in *Invocation) {
	runsProject(in)
	if db := (database{}).at(in.address(in.Value("--shadow-database-url"))); !strings.Contains(db.name, "shadow") {
		db.whole(in, sql.Destroy, "reset")
	}
}

func undoesMigration(in *Invocation) {
	if in.Has("--all") || anyListed("base zero all 0", splitWords(strings.Join(in.Args, " "))) {
		resetsDatabase(in) // undoing every migration drops every table
		return
	}
	runsProject(in)
	in.Path = append(in.Path, "undo", "revert")
	projectDatabase(in).does(in, sql.Op{Kind: sql.Destroy, Verb: "rollback", Noun: "database", Values: []string{"migration"}})
}

func runsProjectSQL(in *Invocation) {
	projectDatabase(in).session(in, sql.Any, in.Operands, in.Values("--file"))
}

// runMigrator reads the subcommands that migration tools share, however they are joined: "migrate:undo", "migration revert".
func runMigrator(in *Invocation) {
	var words []string
	for named := false; len(in.Operands) > 0 && !named; in.Operands = in.Operands[1:] {
		in.Path = append(in.Path, in.Operands[0])
		if !strings.ContainsAny(in.Operands[0], "0123456789_") { // the name of a migration says nothing of the command
			more := splitWords(in.Operands[0])
			words, named = append(words, more...), anyListed("add new make create generate revision query", more)
		}
	}
	migratesBy(in, words)
}

func migratesBy(in *Invocation, words []string) {
	switch {
	case anyListed("studio", words):
		servesStudio(in)
	case in.RehearsesBy("--sql --dry-run --pretend"), in.Program == "drizzle-kit" && !anyListed("push migrate", words):
		runsProject(in)
	case anyListed("query", words):
		runsProjectSQL(in)
	case anyListed("drop reset clean fresh refresh wipe purge truncate replant", words), in.Has("--force") && anyListed("push", words),
		anyListed("schema structure fixtures", words) && anyListed("load sync apply", words), in.Has("--force -f --complete") && anyListed("schema", words) && anyListed("update", words):
		resetsDatabase(in)
	case anyListed("down downgrade rollback undo revert redo", words), in.Program == "dotnet-ef" && anyListed("update", words) && len(in.Path) > 2:
		undoesMigration(in)
	case anyListed("upgrade stamp", words), in.Program == "flyway" && anyListed("migrate", words): // even beside "heads" or "info"
		migrates(in)
	case anyListed("status info list show history heads current check validate diff version pending script dump inspect lint hash log", words), in.Program == "ecto" && anyListed("migrations", words),
		anyListed("add new make generate revision init gen remove", words), anyListed("create", words) && !anyListed("db database", words) && in.Program != "ecto":
		runsProject(in)
	case anyListed("seed", words):
		seeds(in)
	case anyListed("migrate up upgrade latest update push run apply deploy create setup prepare stamp baseline repair install", words):
		migrates(in)
	default:
		unknown(in)
	}
}

func supabaseTarget(in *Invocation) database {
	if in.Has("--linked") || in.Path[len(in.Path)-1] == "push" && !in.Has("--local") || in.Path[len(in.Path)-1] == "repair" && !in.Has("--local") {
		return database{host: "the linked Supabase project"}.at(in.Value("--db-url"))
	}
	return database{}.at(in.address(in.Value("--db-url")))
}

func migratesSupabase(in *Invocation) { supabaseTarget(in).whole(in, sql.Add, "migrate") }
func resetsSupabase(in *Invocation)   { supabaseTarget(in).whole(in, sql.Destroy, "reset") }

// buildsModels takes dbt's default target for a developer's own schema.
func buildsModels(in *Invocation) {
	builds(in)
	kind := sql.Add
	if in.Has("-f --full-refresh") {
		kind = sql.Destroy
	}
	database{stage: cmp.Or(in.Value("-t --target"), in.setting("DBT_TARGET"))}.whole(in, kind, in.Path[0])
}
