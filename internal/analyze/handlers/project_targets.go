package handlers

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/workspace"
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
	storeSchemes = databaseSchemes + " " + cacheWords + " clickhouse cassandra neo4j libsql"
	storeWords   = "db database databases datasource postgres postgresql pg mysql mariadb mssql mongo mongodb mongoid elasticsearch opensearch clickhouse " +
		"cassandra repo knexfile ormconfig " + cacheWords
	cacheWords = "redis valkey memcached amqp rabbitmq kafka nats mqtt broker"
)

// setting is a variable or an option. from is the file that sets it, or "" for the command itself.
type setting struct {
	name, value, from string
	// live marks a key that is for real customers and money.
	live bool
}

// checksWhereItPoints checks where a command points the tests, server, program or script that it runs.
func checksWhereItPoints(in *Invocation) {
	kind, lookedThrough := runKind(""), len(in.Commands) > in.Command
	for i := len(in.Effects) - 1; i >= 0 && in.Effects[i].Command >= in.Command; i-- {
		switch e := &in.Effects[i]; {
		case e.Command != in.Command:
		case e.Absent && i == len(in.Effects)-1 && listed(codeExtensions, filepath.Ext(e.Target)):
			doubtsAbsence(in.Cmd, e.Target, nil)
		case e.Absent:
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
	if in.described == nil {
		in.described = Spec(anyOtherProgram)
	}
	settings, local := in.settingsFor(kind), false
	for _, s := range settings {
		place, isStore := in.placeIn(s, kind)
		if place != "" {
			in.pointedAt(kind, place, s.name+strings.TrimSuffix(" in "+s.from, " in "))
			return
		}
		local = local || isStore && (s.from == "" || kind == testSuite && anyListed("test testing phpunit", splitWords(s.from+" "+s.name)))
	}
	if !local && in.checksSettingsFiles(kind, settings) {
		return
	}
	if kind == testSuite {
		in.checksTestDatabase(settings)
	}
}

// checksSettingsFiles goes down the layers of settings to the first that says where a database is, and reports whether one points elsewhere.
func (in *Invocation) checksSettingsFiles(kind runKind, given []setting) bool {
	stage := "dev"
	if kind == testSuite {
		stage = "test"
	}
	for _, s := range given {
		if words := splitWords(s.name); s.from == "" && anyListed("profile profiles", words) && !anyListed("aws", words) && trace.Known(s.value) {
			stage = s.value
		}
	}
	if named, _ := in.namedPaths(); kind == loneScript && len(named) < 2 {
		return false
	}
	for i, layer := range in.settingsLayers(stage) {
		found := kind == loneScript
		for _, s := range layer {
			place, isStore := in.placeIn(s, kind)
			if place != "" && (isStore || kind == testSuite && (i < 2 || isBaseURL(s))) {
				in.pointedAt(kind, place, s.from)
				return true
			}
			found = found || isStore && !isCache(s)
		}
		if found {
			break
		}
	}
	return false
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
		text, _ := in.Peek(file) // variablesSetBy records a file that cannot be read
		plain, _ := workspace.ParseEnv(text)
		for name, value := range in.variablesSetBy(file) {
			variables[name] = setting{name, value, file, hasAnyPrefix(plain[name], "sk_live_ rk_live_ live_ rzp_live_ access-production-")}
		}
	}
	for _, name := range append(strings.Fields(urlVariables+" "+hostVariables+" "+stageVariables), in.AssignedNames()...) {
		if value := in.setting(name); value != "" {
			variables[name] = setting{name: name, value: value}
		}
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

// storeIn returns the database, cache or broker whose address or host a setting gives.
func storeIn(s setting) (db database, isStore bool) {
	words := splitWords(strings.Replace(s.name, "PGHOST", "PG_HOST", 1))
	scheme, _, isURL := strings.Cut(s.value, "://")
	switch {
	case isURL && containsAny(scheme, storeSchemes+" sqlite"), strings.Contains(strings.ToLower(s.value), ";database="):
		return db.at(s.value), true
	case !anyListed(storeWords, words) || !anyListed("host hostname hosts url uri addr servers brokers", words[max(len(words)-2, 0):]):
		return db, false
	case isURL && strings.HasPrefix(scheme, "http") && (slices.Contains(words, "repo") || !anyListed(storeWords, words[max(len(words)-3, 0):])):
		return db, false
	case isURL && strings.HasPrefix(scheme, "http"), !strings.Contains(s.value, "/") && !strings.HasPrefix(s.value, "file:"): // or else it is a file
		db.host = names.Host(s.value)
	}
	return db, true
}

func isCache(s setting) bool {
	scheme, _, _ := strings.Cut(s.value, "://")
	return containsAny(strings.ToLower(s.name+" "+scheme), cacheWords)
}

func isBaseURL(s setting) bool {
	return containsAny(s.from, "playwright cypress behat codeception") && containsAny(strings.ToLower(s.name), "baseurl base_url")
}

// placeIn returns the other machine, the stage or the live account that a setting names. isStore is set if it says where a database is.
func (in *Invocation) placeIn(s setting, kind runKind) (place string, isStore bool) {
	words, stated := splitWords(s.name), s.from == ""
	switch db, isStore := storeIn(s); {
	case isStore && !trace.Known(s.value) && !strings.Contains(s.value, "://") && effect.LooksProduction(in.Show(s.value)):
		return in.Show(s.value), true
	case isStore:
		return in.elsewhere(db), true
	case s.live:
		return "a live account", false
	case strings.Contains(s.value, "://"):
		host := in.elsewhere(database{host: names.Host(s.value)})
		reaches := anyListed("url uri endpoint host server", words) && !anyListed("proxy index registry mirror public origin site app download", words)
		browsed := isBaseURL(s) || listed("playwright cypress", in.Program) && anyListed("base", words)
		if browsed || reaches && kind != loneScript && (stated || namesStage(host)) {
			return host, false
		}
	case !namesStage(s.value) || anyListed("node babel", words):
	case in.isFile(s.value), listed(dataExtensions, filepath.Ext(s.value)):
		if stated && listed(dataExtensions, filepath.Ext(s.value)) && anyListed("c config configuration settings env", words) {
			return s.value, false
		}
	case anyListed("env environment stage profiles settings", words) || s.name == "-e" && in.Program == "rails":
		if stated || kind != loneScript {
			return s.value, false
		}
	case stated && kind != testSuite && anyListed("target profile db database account tenant cluster config", words):
		return s.value, false
	}
	return "", false
}

func namesStage(text string) bool {
	return anyListed(otherStages, splitWords(text)) || effect.LooksProduction(text)
}

// elsewhere is database.place, where a bare name is taken for a container beside the project.
func (in *Invocation) elsewhere(db database) string {
	nearby := !strings.Contains(db.host, ".") || listed(".local .test", filepath.Ext(db.host)) || !trace.Known(db.host)
	if nearby && !namesStage(db.host) {
		db.host = ""
	}
	return db.place(in)
}
