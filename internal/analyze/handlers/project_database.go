package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

const (
	databaseSchemes = "postgres mysql mariadb mongodb sqlserver mssql cockroach oracle ecto"
	databaseOptions = "--url -url --db-url --database-url -database --connection --dsn -u"
	hostVariables   = "DB_HOST DATABASE_HOST POSTGRES_HOST PGHOST MYSQL_HOST"
	nameVariables   = "DB_DATABASE DB_NAME DATABASE_NAME POSTGRES_DB"
	urlVariables    = "DIRECT_URL DATABASE_URL DATABASE_URI DB_URL POSTGRES_URL SQLALCHEMY_DATABASE_URI FLYWAY_URL MONGODB_URI"
	stageVariables  = "RAILS_ENV RACK_ENV MIX_ENV APP_ENV NODE_ENV FLASK_ENV ASPNETCORE_ENVIRONMENT"
)

// projectDatabase works out which database the project's own code would connect to.
func projectDatabase(in *Invocation) database {
	db := database{stage: projectStage(in)}
	if address := in.Value(databaseOptions); address != "" {
		return db.at(in.address(address))
	}
	if found := db.configured(in.setting); found != db {
		return found
	}
	// Which file wins differs between frameworks, so one that leads elsewhere counts first.
	files := []string{".env", ".env.local", "prisma/.env"}
	if db.stage != "" && in.Program != "prisma" && in.isFile(".env."+db.stage) {
		files = []string{".env." + db.stage}
	}
	chosen := db
	consider := func(found database) {
		if found != db && (chosen == db || found.place(in) != "") {
			chosen = found
		}
	}
	for _, file := range files {
		values := in.DotEnv(file)
		found := db.configured(func(name string) string { return values[name] })
		if file := cmp.Or(found.name, "database/database.sqlite"); found.host+found.file == "" && in.usesSQLite(values) && in.isFile(file) {
			found = database{file: file, stage: found.stage}
		}
		found.stage = cmp.Or(found.stage, values["APP_ENV"])
		consider(found)
	}
	for _, layer := range in.settingsLayers(cmp.Or(db.stage, "dev")) {
		layer = slices.DeleteFunc(layer, func(s setting) bool {
			_, isStore := storeIn(s)
			return !isStore || isCache(s)
		})
		for _, s := range layer {
			if found, _ := storeIn(s); found.file == "" && (strings.Contains(found.host, ".") || strings.Contains(s.value, "://") || namesStage(found.host)) {
				found.stage = db.stage
				consider(found)
			}
		}
		if len(layer) > 0 {
			break
		}
	}
	if shortStage(db.stage) == "test" && chosen.name == "" {
		chosen.name = in.sharedDatabaseName()
	}
	if chosen.host != "" && !namesStage(chosen.host) && in.isComposeService(chosen.host) {
		chosen.host = ""
	}
	chosen.unlocated = chosen.name == ""
	return chosen
}

// usesSQLite reports whether Laravel takes its database's name for a file.
func (in *Invocation) usesSQLite(variables map[string]string) bool {
	return in.Program == "artisan" && cmp.Or(in.Value("--database"), in.setting("DB_CONNECTION"), variables["DB_CONNECTION"]) == "sqlite"
}

// firstSet returns the value of the first of the variables that has one.
func firstSet(names string, lookup func(name string) string) string {
	for name := range strings.FieldsSeq(names) {
		if value := lookup(name); value != "" {
			return value
		}
	}
	return ""
}

func (db database) configured(lookup func(name string) string) database {
	db.host, db.name = firstSet(hostVariables, lookup), firstSet(nameVariables, lookup)
	return db.at(firstSet(urlVariables, lookup))
}

// projectStage returns the environment, such as "production", that the command names: in any option's value, be that a file's name.
func projectStage(in *Invocation) string {
	words := splitWords(in.djangoSettings())
	for _, given := range slices.Concat(in.Leading.Given, in.Given) {
		if !listed("-m --message --name --command --execute", given.Name) && !strings.ContainsAny(given.Value, ": ") && !filepath.IsAbs(given.Value) {
			words = append(words, splitWords(given.Value)...)
		}
	}
	if i := slices.IndexFunc(words, namesStage); i >= 0 {
		return words[i]
	}
	return strings.ToLower(cmp.Or(in.Value("--env -e --environment"), firstSet(stageVariables, in.setting)))
}

func (in *Invocation) djangoSettings() string {
	const variable = "DJANGO_SETTINGS_MODULE"
	module := cmp.Or(in.Value("--settings --ds"), in.setting(variable))
	for file := range strings.FieldsSeq("pytest.ini pyproject.toml setup.cfg tox.ini") {
		if module == "" && in.Program == "pytest" {
			text, _ := in.Peek(file) // pytest fails on a file that it cannot read
			_, value, _ := strings.Cut(text, variable)
			value, _, _ = strings.Cut(value, "\n")
			module = strings.Trim(value, " =\"'\r")
		}
	}
	return module
}
