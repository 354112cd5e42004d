package handlers

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/sql"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
)

// runKind is what a command runs of the project's code.
type runKind string

const (
	testSuite   runKind = "tests"
	application runKind = "the project's program"
	// loneScript is looked through, so only what the command itself points it at counts.
	loneScript runKind = "a script"
)

// storeSchemes are parts of the URL schemes of databases and brokers, and storeWords name their hosts' variables.
const (
	storeSchemes = databaseSchemes + " redis amqp kafka nats clickhouse cassandra neo4j libsql"
	storeWords   = "db database datasource postgres postgresql pg mysql mongo mongodb redis kafka rabbitmq elasticsearch clickhouse"
)

// setting is a variable or an option. from is the file that sets it, or "" for the command itself.
type setting struct{ name, value, from string }

// checksWhereItPoints checks where a command points the tests, server, program or script that it runs.
func checksWhereItPoints(in *Invocation) {
	kind, lookedThrough := runKind(""), len(in.Commands) > in.Command
	for i := len(in.Effects) - 1; i >= 0 && in.Effects[i].Command >= in.Command; i-- {
		switch e := &in.Effects[i]; {
		case e.Command != in.Command || e.Absent:
		case !e.Routine() && e.Kind == effect.Remote:
			return // it is stopped for what it does there
		case e.Kind == effect.Run && e.Action == effect.ActTest && !lookedThrough:
			kind = testSuite
		case e.Kind == effect.Run && (in.runsApplication || !lookedThrough && in.startsServer(e.Target)):
			kind = cmp.Or(kind, application)
		case e.Kind == effect.Read && e.Action == effect.ActRun && listed(".py .js .mjs .cjs .ts .rb .php .pl", filepath.Ext(e.Target)):
			kind = cmp.Or(kind, loneScript)
		}
	}
	if kind != "" {
		in.checksTargets(kind)
	}
}

func (in *Invocation) startsServer(title string) bool {
	words := splitWords(title)
	isRecipe := listed("npm pnpm yarn bun make just task mise deno composer", in.Program)
	return !isRecipe && anyListed("run dev serve server s start runserver uvicorn gunicorn puma sidekiq celery", words)
}

// checksTargets records it if the project's code is pointed at a database or service that is not on this machine.
func (in *Invocation) checksTargets(kind runKind) {
	if in.Place != "" || in.Resolve(".") == "" {
		return
	}
	settings, local := in.settingsFor(kind), false
	for _, s := range settings {
		place, isStore := in.placeIn(s, kind)
		if place != "" {
			in.pointedAt(kind, place, s.name+strings.TrimSuffix(" in "+s.from, " in "))
			return
		}
		local = local || isStore && s.from == ""
	}
	if kind != loneScript && !local {
		in.checksFrameworkSettings(kind, settings)
	}
	if kind == testSuite {
		in.checksTestDatabase(settings)
	}
}

func (in *Invocation) pointedAt(kind runKind, place, source string) {
	in.Add(effect.Effect{
		Kind: effect.Opaque, Action: effect.ActRun, Risk: effect.Unknown, Category: effect.Infrastructure, Target: place, Place: place,
		Summary: "runs " + string(kind) + " against " + place + ", as " + source + " says",
	})
}

// settingsFor returns the options of the command, and the variables in force once the project has loaded its files of them.
func (in *Invocation) settingsFor(kind runKind) (settings []setting) {
	previous := ""
	for word := range strings.FieldsSeq(strings.Join(in.Args, " ")) {
		for strings.Count(trace.KnownPrefix(word), "=-") > 0 { // an option that holds options
			_, word, _ = strings.Cut(word, "=")
		}
		if name, value, joined := strings.Cut(word, "="); joined && !strings.Contains(name, "://") {
			settings = append(settings, setting{name: name, value: value})
		} else if strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=") {
			settings = append(settings, setting{name: previous, value: word})
		}
		previous = word
	}
	variables := map[string]setting{}
	for file := range strings.FieldsSeq(in.variableFiles(kind)) {
		for name, value := range in.variablesSetBy(file) {
			variables[name] = setting{name, value, file}
		}
	}
	for _, name := range append(strings.Fields(urlVariables+" "+hostVariables+" "+stageVariables), in.AssignedNames()...) {
		if value := in.setting(name); value != "" {
			variables[name] = setting{name: name, value: value}
		}
	}
	if kind == testSuite {
		settings = append(settings, in.runnerSettings()...)
	}
	ownDatabase := kind == testSuite && slices.ContainsFunc(slices.Collect(maps.Keys(variables)), func(name string) bool {
		return anyListed("test", splitWords(name)) && anyListed(storeWords, splitWords(name))
	})
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		words, s := splitWords(name), variables[name]
		forTests := anyListed("test", words)
		unused := anyListed("prod production staging remote shadow", words) || forTests && kind != testSuite || ownDatabase && !forTests
		if s.from == "" || !unused {
			settings = append(settings, s)
		}
	}
	return settings
}

// runnerSettings returns the addresses that a test runner's own settings spell out, each with the name before it.
func (in *Invocation) runnerSettings() (settings []setting) {
	for _, file := range in.filesIn(".", in.described.Settings) {
		text, _ := in.Peek(file) // the runner fails on a file that it cannot read
		for line := range strings.Lines(text) {
			words := strings.FieldsFunc(strings.ReplaceAll(line, ": ", " "), func(r rune) bool { return strings.ContainsRune(" \t\r\n=,;(){}[]\"'`", r) })
			for i, word := range words {
				name := strings.TrimPrefix(strings.TrimSuffix(words[max(i-1, 0)], ":"), "process.env.")
				scheme, _, isURL := strings.Cut(word, "://")
				isHost := listed(hostVariables, name) && containsAny(line, `"`+word+`" '`+word+"' "+name+"="+word)
				switch {
				case isComment(line):
				case isURL && strings.EqualFold(name, "baseURL"):
					settings = append(settings, setting{name: name + " in " + filepath.Base(file), value: word})
				case isHost, isURL && listed(urlVariables, name), isURL && containsAny(scheme, storeSchemes):
					settings = append(settings, setting{name, in.Conceal(name, word), filepath.Base(file)})
				}
			}
		}
	}
	return settings
}

// variableFiles lists the files from which a run takes variables, with those that win last.
func (in *Invocation) variableFiles(kind runKind) string {
	stage := strings.ToLower(firstSet(stageVariables, in.setting))
	switch {
	case kind == testSuite:
		if in.isFile(".env.testing") { // Laravel then reads no other
			return ".env.testing phpunit.xml.dist phpunit.xml"
		}
		return ".env .env.test .env.test.local phpunit.xml.dist phpunit.xml"
	case stage != "" && trace.Known(stage) && kind == loneScript:
		return ".env." + stage
	case kind == loneScript:
		return ""
	}
	return ".env .env.local .env." + cmp.Or(trace.KnownPrefix(stage), "development")
}

// variablesSetBy reads a file of NAME=value lines, or the <env> and <server> elements of PHPUnit's settings.
func (in *Invocation) variablesSetBy(file string) map[string]string {
	if !in.isFile(file) {
		return nil
	}
	if !strings.HasPrefix(file, "phpunit") {
		return in.DotEnv(file)
	}
	values := map[string]string{}
	text, _ := in.Peek(file) // PHPUnit fails on a file that it cannot read
	for part := range strings.SplitSeq("-->"+text, "<!--") {
		_, part, _ = strings.Cut(part, "-->")
		for element := range strings.SplitSeq(part, "<") {
			if quoted := strings.Split(element, `"`); len(quoted) > 3 && listed("env server", strings.TrimSuffix(quoted[0], " name=")) {
				values[quoted[1]] = in.Conceal(quoted[1], quoted[3])
			}
		}
	}
	if values["DB_CONNECTION"] == "sqlite" {
		values["DB_HOST"] = ""
	}
	return values
}

// placeIn returns the other machine or the stage that a setting names. isStore is set if it says where a database is.
func (in *Invocation) placeIn(s setting, kind runKind) (place string, isStore bool) {
	words := splitWords(strings.Replace(s.name, "PGHOST", "PG_HOST", 1))
	scheme, _, isURL := strings.Cut(s.value, "://")
	stated := s.from == ""
	switch {
	case isURL && containsAny(scheme, storeSchemes), strings.Contains(strings.ToLower(s.value), ";database="):
		return in.elsewhere(database{}.at(s.value)), true
	case anyListed(storeWords, words) && anyListed("host hostname url uri", words):
		if !trace.Known(s.value) && effect.LooksProduction(in.Show(s.value)) {
			return in.Show(s.value), true
		}
		isWeb := isURL && strings.HasPrefix(scheme, "http")
		if !isWeb && strings.Contains(s.value, "/") || strings.HasPrefix(s.value, "file:") {
			return "", true // a file
		}
		return in.elsewhere(database{host: names.Host(s.value)}), true
	case isURL:
		host := in.elsewhere(database{host: names.Host(s.value)})
		reaches := anyListed("url uri endpoint host server", words) && !anyListed("proxy index registry mirror public origin site app download", words)
		if reaches && kind != loneScript && (stated || namesStage(host)) {
			return host, false
		}
	case anyListed("env environment stage profiles settings", words) || s.name == "-e" && in.Program == "rails":
		built := anyListed("node babel", words) || in.isFile(s.value)
		if namesStage(s.value) && !built && (stated || kind == application) {
			return s.value, false
		}
	}
	return "", false
}

func namesStage(text string) bool {
	return effect.LooksProduction(text) || anyListed("staging", splitWords(text))
}

// elsewhere is database.place, where a bare name is taken for a container beside the project.
func (in *Invocation) elsewhere(db database) string {
	nearby := !strings.Contains(db.host, ".") || listed(".local .test", filepath.Ext(db.host)) || !trace.Known(db.host)
	if nearby && !namesStage(db.host) {
		db.host = ""
	}
	return db.place(in)
}

// checksFrameworkSettings looks for the database in the files where the project's framework keeps it.
func (in *Invocation) checksFrameworkSettings(kind runKind, settings []setting) {
	stage, profile := "development", "default"
	if kind == testSuite {
		stage, profile = "test", "test"
	}
	for _, s := range settings {
		if anyListed("profiles", splitWords(s.name)) && trace.Known(s.value) {
			profile = s.value
		}
	}
	for _, file := range in.frameworkFiles(stage, profile) {
		text, _ := in.Peek(file) // the framework fails on a file that it cannot read
		if strings.HasPrefix(filepath.Base(file), "app") {
			text = connectionLines(text, profile)
		}
		found := database{}.namedIn(text, filepath.Ext(file), shortStage(stage))
		for _, db := range found {
			if place := in.elsewhere(db); place != "" {
				in.pointedAt(kind, place, in.Space.Show(in.Resolve(file)))
				return
			}
		}
		if len(found) > 0 || strings.Contains(text, "jdbc:") {
			return // it overrides those that follow
		}
	}
}

// frameworkFiles lists the files that may say where the database is, with those that win first.
func (in *Invocation) frameworkFiles(stage, profile string) []string {
	framework := *in
	switch {
	case listed("mvn mvnw mvnd gradle gradlew java", in.Program):
		folders := []string{"src/main/resources"}
		if stage == "test" {
			folders = []string{"src/test/resources", "src/main/resources"}
		}
		var files []string
		for _, pattern := range [...]string{"application-" + profile + ".*", "application.*"} {
			for _, folder := range folders {
				files = append(files, in.filesIn(folder, pattern)...)
			}
		}
		return files
	case in.Program == "dotnet":
		project := in.Value("--project")
		if filepath.Ext(project) != "" && !strings.HasSuffix(project, "proj") {
			project += "/."
		} else if filepath.Ext(project) != "" {
			project = filepath.Dir(project)
		}
		return []string{filepath.Join(project, "appsettings.Development.json"), filepath.Join(project, "appsettings.json")}
	case listed("rails rake rspec puma sidekiq cucumber", in.Program):
		framework.Program = "rails"
	case listed("pytest py.test manage.py django-admin", in.Program) && in.isFile("manage.py"):
		framework.Program = "manage.py"
	case in.Program == "mix":
		framework.Program = "ecto"
	default:
		return nil
	}
	framework.Given = nil // its options are not those of the framework's own tool
	return framework.databaseSettingsFiles(Spec(framework.Program).DatabaseFiles, stage)
}

// connectionLines keeps the lines of an application's settings that say where a database is, in the documents that hold for a profile.
func connectionLines(text, profile string) string {
	var kept strings.Builder
	for document := range strings.SplitSeq(text, "\n---") {
		if containsAny(document, "on-profile profiles:") && !strings.Contains(document, "active:") && !slices.Contains(splitWords(document), profile) {
			continue
		}
		for line := range strings.Lines(document) {
			if containsAny(strings.ToLower(line), ":// database= catalog=") {
				kept.WriteString(strings.TrimLeft(line, " \t") + "\n")
			}
		}
	}
	return kept.String()
}

// checksTestDatabase records it if tests that empty their database are left with the one that the person works in.
func (in *Invocation) checksTestDatabase(settings []setting) {
	values := map[string]string{}
	for _, s := range settings {
		if s.from == "" || s.from == ".env" {
			values[s.name] = s.value
		}
	}
	db := database{}.configured(func(name string) string { return values[name] })
	switch {
	case listed("phpunit pest artisan", in.Program):
		if values["DB_CONNECTION"] == "sqlite" {
			db = database{file: cmp.Or(db.name, "database/database.sqlite")}
		}
		overridden := slices.ContainsFunc(settings, func(s setting) bool {
			return s.from != "" && s.from != ".env" && listed("DB_DATABASE DB_CONNECTION", s.name)
		})
		if overridden || !in.testsMention(".php", "RefreshDatabase DatabaseMigrations DatabaseTruncation") {
			return
		}
	case listed("rails rake rspec", in.Program) && in.isFile("config/database.yml"):
		text, _ := in.Peek("config/database.yml") // Rails fails on a file that it cannot read
		if name := railsDatabase(text, "test"); db.name == "" && name == railsDatabase(text, "development") {
			db.name = name
		}
	default:
		return
	}
	if db.name+db.file != "" {
		db.whole(in, sql.Destroy, "tests that empty every table")
	}
}

// railsDatabase returns the name that database.yml gives a stage's database, or else the first one in the file, which is the default's.
func railsDatabase(text, stage string) string {
	names, section := map[string]string{}, ""
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		if key != "" && strings.HasPrefix(line, key) {
			section = key
		} else if key == "database" && names[section] == "" && !strings.Contains(value, "<%") {
			names[section] = strings.Trim(value, ` "'`)
		}
	}
	return cmp.Or(names[stage], names["default"])
}

// testsMention reports whether a file in the tests folder holds any of the words outside a comment or an import.
func (in *Invocation) testsMention(extension, words string) bool {
	files, _ := script.SourcesIn(in.Cmd, in.Resolve("tests"), extension)
	return slices.ContainsFunc(files, func(file string) bool {
		text, _ := in.Peek(file) // a file that cannot be read is no test
		for line := range strings.Lines(text) {
			if containsAny(line, words) && !strings.HasPrefix(strings.TrimSpace(line), "//") && !strings.HasPrefix(line, "use ") {
				return true
			}
		}
		return false
	})
}
