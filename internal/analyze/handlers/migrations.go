package handlers

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/sql"
	"github.com/autogate/autogate/internal/workspace"
)

// database returns the one that a client names. Any other tool runs the project's code, on the project's database.
func (in *Invocation) database() database {
	if in.db != nil {
		return *in.db
	}
	runsProject(in)
	return projectDatabase(in)
}

// onDatabase records an operation on the whole database. The spec may have a better word for it.
func (in *Invocation) onDatabase(kind sql.Kind, verb string) {
	if in.Rehearses() {
		kind = sql.Read
	}
	in.database().whole(in, kind, cmp.Or(in.Spec().Verbs, verb))
}

func seeds(in *Invocation)              { in.onDatabase(sql.Add, "seed") }
func createsDatabase(in *Invocation)    { in.onDatabase(sql.Create, "create") }
func resetsDatabase(in *Invocation)     { in.onDatabase(sql.Destroy, "reset") }
func configuresDatabase(in *Invocation) { in.onDatabase(sql.Configure, strings.Join(in.Path, " ")) }

// migrates also records the data that a pending migration drops.
func migrates(in *Invocation) {
	in.onDatabase(sql.Add, "migrate")
	if in.stopped() || in.Rehearses() || in.Recalled || slices.Contains(in.Path, "create") {
		return
	}
	for _, file := range in.pendingMigrations() {
		text, _ := in.Peek(file) // the tool fails on a file that it cannot read
		text = strings.NewReplacer("_", "", " ", "").Replace(strings.ToLower(text))
		if back := phraseIn(text, undoingPhrases); back != "" {
			text, _, _ = strings.Cut(text, back)
		}
		if phraseIn(text, droppingPhrases) != "" && !strings.Contains(text, "insertinto") { // SQLite alters a table by copying it
			projectDatabase(in).does(in, sql.Op{Kind: sql.Destroy, Verb: "drop", Noun: "column", Target: "what " + filepath.Base(file) + " removes", Values: splitWords(filepath.Base(file))})
			return
		}
	}
}

// The phrases of migrations are in lower case, with no spaces or underscores.
const (
	migrationFolders = "migrations */migrations */*/migrations db/migrate */versions Migrations */Migrations */*/Migrations drizzle src/main/resources/db/migration"
	undoingPhrases   = "defdown|functiondown|asyncdown|exports.down|down:|voiddown|:down|goosedown|migratedown"
	droppingPhrases  = "dropcolumn|droptable|removecolumn|removefield|deletemodel|remove:|truncatetable|deletefrom|schema::drop"
)

// pendingMigrations guesses which have not run: the last of each numbered series, and those that are not committed.
func (in *Invocation) pendingMigrations() (pending []string) {
	files := in.filesIn(migrationFolders, "*.* */migration.sql */up.sql")
	files = slices.DeleteFunc(files, func(file string) bool { return containsAny(filepath.Base(file), "down. Designer.") })
	var changes []workspace.Change
	if repo := in.repo(); repo != nil && len(files) > 0 {
		changes, _ = repo.Status(in.Resolve("."), true) // without it, the numbers still tell
	}
	last := map[string]string{}
	for _, file := range files {
		path := in.Resolve(file)
		if in.Touched(path) || slices.ContainsFunc(changes, func(c workspace.Change) bool { return c.Path == path }) {
			pending = append(pending, file)
		}
		if listed("migration.sql up.sql", filepath.Base(path)) {
			path = filepath.Dir(path)
		}
		// Among hashes, only a lone one is the last.
		if number := append(splitWords(strings.TrimPrefix(filepath.Base(path), "V")), "none")[0]; isDigits(number) || len(files) == 1 {
			last[filepath.Dir(path)] = file
		}
	}
	return append(pending, slices.Sorted(maps.Values(last))...)
}

func undoesMigration(in *Invocation) {
	if in.Rehearses() || anyListed("base zero all 0", splitWords(strings.Join(in.arguments(), " "))) {
		resetsDatabase(in) // undoing every migration drops every table
		return
	}
	db := in.database()
	in.Path = append(in.Path, "undo", "revert")
	db.does(in, sql.Op{Kind: sql.Destroy, Verb: "rollback", Noun: "database", Values: []string{"migration"}})
}

// migratesTo knows that a named version may lie behind the current one.
func migratesTo(in *Invocation) {
	if len(in.Operands) > 0 || in.setting("VERSION") != "" {
		undoesMigration(in)
	} else {
		migrates(in)
	}
}

func runsProjectSQL(in *Invocation) {
	in.database().session(in, sql.Any, in.Operands, in.Values("--file"))
}

// dumpsDatabase copies it to the file that the spec's target names. Copying all of production's data is a block.
func dumpsDatabase(in *Invocation) { in.dumps("") }
func dumpsRoles(in *Invocation)    { in.dumps(in.Secret("the password hashes of the database's roles")) }

func (in *Invocation) dumps(secrets string) {
	db := in.database()
	db.whole(in, sql.Read, "dump")
	if place := db.place(in); effect.LooksProduction(place) {
		in.Soft(effect.Infrastructure, effect.Effect{
			Kind: effect.Fetch, Action: effect.ActFetch, Target: db.name, Place: place, Noun: "database", Verbs: []string{"dump", "export", "backup", "back", "copy"},
			Summary: "copies all the data of " + db.title(place),
		})
	}
	in.delivers(in.Value(in.Spec().Target), in.Derived("$("+in.Program+" …)")+secrets)
}

// resetsShadowDatabase empties whichever database Prisma is given to try migrations in.
func resetsShadowDatabase(in *Invocation) {
	runsProject(in)
	if db := (database{}).at(in.address(in.Value("--shadow-database-url"))); !strings.Contains(db.name, "shadow") {
		db.whole(in, sql.Destroy, "reset")
	}
}

// atSupabase chooses between the local database and the linked project's, which some subcommands use by default.
func atSupabase(in *Invocation) {
	db := database{}
	if in.Has("--linked") || anyListed("push pull repair dump", in.Path) && !in.RehearsesBy("--local") {
		db.host = "the linked Supabase project"
	}
	db = db.at(in.address(in.Value("--db-url")))
	in.db = &db
}

// atWarehouse takes dbt's default target for a developer's own schema.
func atWarehouse(in *Invocation) {
	builds(in)
	in.db = &database{stage: cmp.Or(in.Value("-t --target"), in.setting("DBT_TARGET")), unlocated: true}
	project, _ := in.manifestAt("dbt_project.yml") // without these files the database is not located
	profiles, _ := in.manifestAt("profiles.yml")
	profile := profiles.Get(project.Get("profile").Text())
	output := profile.Get("outputs", cmp.Or(in.db.stage, profile.Get("target").Text()))
	chosen := in.Has("--profile --profiles-dir --project-dir") || firstSet("DBT_PROFILE DBT_PROFILES_DIR DBT_PROJECT_DIR", in.setting) != ""
	if file := output.Get("path").Text(); !chosen && output.Get("type").Text() == "duckdb" && output.Get("attach") == nil && !strings.ContainsAny(file, ":{") {
		in.db.file = file
		if path := in.Resolve(file); file != "" && in.Place == "" && in.Space.Stat(path) == workspace.Absent && !in.Touched(path) {
			in.Mark(effect.Made, path, "")
			in.db.file = ":memory:" // it holds nothing yet
		}
	}
}

// queriesModels reads dbt's inline SQL, if its only templates name tables.
func queriesModels(in *Invocation) {
	parts := strings.Split(in.Value("--inline"), "{{")
	for i, part := range parts[1:] {
		call, rest, _ := strings.Cut(part, "}}")
		if parts[i+1] = "model" + rest; !hasAnyPrefix(strings.TrimSpace(call), "ref( source(") || strings.Count(call, "(") > 1 {
			in.unclaimed("--inline")
		}
	}
	if text := strings.Join(parts, ""); strings.Contains(text, "{%") {
		in.unclaimed("--inline")
	} else {
		in.db.runs(in, sql.Any, text)
	}
}

// atGoose takes the database from before the subcommand, or else from goose's variable.
func atGoose(in *Invocation) {
	address := cmp.Or(in.setting("GOOSE_DBSTRING"), in.DotEnv(".env")["GOOSE_DBSTRING"])
	if len(in.Path) == 3 {
		if address = in.address(in.Path[1]); strings.HasPrefix(in.Path[0], "sqlite") {
			address = "sqlite:" + strings.TrimPrefix(address, "file:")
		}
		in.Path = in.Path[2:]
	}
	db := database{host: in.setting("PGHOST")}.at(address)
	if _, server, found := strings.Cut(address, "tcp("); found { // MySQL's driver has its own form
		db = database{}.at("mysql://" + strings.Replace(server, ")", "", 1))
	}
	if in.db = &db; address == "" {
		unknown(in)
	}
}
