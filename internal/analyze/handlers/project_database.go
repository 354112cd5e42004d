package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/names"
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
		found.stage = cmp.Or(found.stage, values["APP_ENV"])
		consider(found)
	}
	stage := shortStage(cmp.Or(db.stage, "development"))
	for _, file := range in.databaseSettingsFiles(in.described.DatabaseFiles, cmp.Or(db.stage, "development")) {
		text, _ := in.Peek(file) // the tool fails on a file that it cannot read
		for _, found := range db.namedIn(text, filepath.Ext(file), stage) {
			consider(found)
		}
	}
	chosen.unlocated = chosen.name == ""
	return chosen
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

// projectStage returns the environment, such as "production", that the command names.
func projectStage(in *Invocation) string {
	for _, word := range splitWords(in.djangoSettings() + " " + in.Value("--database -c --config -x")) {
		if effect.LooksProduction(word) || word == "staging" {
			return word
		}
	}
	return strings.ToLower(cmp.Or(in.Value("--env -e --environment"), firstSet(stageVariables, in.setting)))
}

func (in *Invocation) djangoSettings() string {
	return cmp.Or(in.Value("--settings"), in.setting("DJANGO_SETTINGS_MODULE"))
}

// shortStage returns one spelling for each environment, or "" for a word that names none.
func shortStage(word string) string {
	const stages = "dev=dev,development=dev,local=dev,test=test,testing=test,stage=staging,staging=staging,prod=prod,production=prod"
	return fieldOf(stages, strings.ToLower(word))
}

func (in *Invocation) databaseSettingsFiles(patterns, stage string) []string {
	if module := in.djangoSettings(); module != "" {
		return []string{strings.ReplaceAll(module, ".", "/") + ".py"}
	}
	if file := in.Value("-c --config --knexfile --schema -d --dataSource"); filepath.Ext(file) != "" {
		return []string{file}
	}
	var files []string
	for pattern := range strings.FieldsSeq(strings.NewReplacer("STAGE", stage, "STAG", shortStage(stage)).Replace(patterns)) {
		matches := []string{pattern}
		if strings.Contains(pattern, "*") {
			matches, _ = recipe.Glob(recipeHost{in.Cmd}, in.Resolve("."), pattern)
		}
		files = append(files, matches...)
	}
	return files
}

// namedIn returns the databases that a settings file spells out, in any language. It leaves
// out the blocks of other environments, which it finds by their braces or indentation.
func (db database) namedIn(text, extension, stage string) []database {
	const anyIndent = 1000
	var found []database
	braces, skipBelow := 0, -1
	for line := range strings.Lines(text) {
		code := strings.TrimSpace(line)
		if code == "" || strings.ContainsAny(code[:1], "#;*") || strings.HasPrefix(code, "//") {
			continue
		}
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		for piece := range strings.SplitSeq(strings.NewReplacer("{", "{\n", "}", "}\n").Replace(code), "\n") {
			if depth := braces*anyIndent + indent; strings.TrimSpace(piece) != "" && (skipBelow < 0 || depth <= skipBelow) {
				if skipBelow = -1; opensOtherStage(piece, stage) {
					skipBelow = depth
				} else if named := db.inSetting(piece, extension); named != db {
					found = append(found, named)
				}
			}
			braces += strings.Count(piece, "{") - strings.Count(piece, "}")
		}
	}
	return found
}

// opensOtherStage reports whether a line such as "production:" or "class ProdConfig:" starts another environment's block.
func opensOtherStage(line, stage string) bool {
	line, _, _ = strings.Cut(line, " &") // a YAML anchor
	if !strings.HasSuffix(line, ":") && !strings.HasSuffix(line, "{") && !strings.HasSuffix(line, "=> [") {
		return false
	}
	return slices.ContainsFunc(splitWords(line), func(word string) bool { return shortStage(word) != "" && shortStage(word) != stage })
}

// inSetting returns the database that one line gives by its URL or host.
func (db database) inSetting(line, extension string) database {
	const quotes = "\"'`"
	line, _, _ = strings.Cut(line, " #")
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t,()[]{};=>", r) })
	key := -1 // where the name of a host's setting stands
	for i, word := range words {
		bare := strings.Trim(word, quotes+":")
		scheme, _, isURL := strings.Cut(strings.TrimPrefix(bare, "jdbc:"), "://")
		// In code only a string is a value, though it may be the default of a variable.
		literal := strings.ContainsAny(word[:1], quotes) && i <= key+5 || i == key+1 && !listed(".py .js .ts .cjs .mjs .php .exs", extension)
		switch {
		case isURL && containsAny(scheme, databaseSchemes):
			return db.at(bare)
		case listed("host hostname server", strings.ToLower(bare)):
			key = i
		case key >= 0 && literal && (strings.Contains(bare, ".") || effect.LooksProduction(bare)):
			db.host = names.Host(strings.TrimPrefix(bare, "tcp:"))
			return db
		}
	}
	return db
}
