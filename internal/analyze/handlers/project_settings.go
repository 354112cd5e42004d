package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/workspace"
)

// One coarse search finds the settings of every framework: by the words in the names of files, and in the keys around a value.

const (
	dataExtensions = ".yml .yaml .json .toml .ini .cfg .conf .config .properties .xml .env .prisma .runsettings .edn .hcl"
	codeExtensions = ".py .js .cjs .mjs .ts .mts .rb .php .exs .ex .go .rs .java .kt .scala .groovy .cs .fs .swift .dart .clj .R"
	// A file of settings is named with settingsWords, or lies in a folder that is. Its name has no other words than those, plainWords and stages.
	settingsWords = "config configs conf configuration settings appsettings application resources environments database db datasource ormconfig knexfile " +
		"prisma alembic flyway liquibase phinx hibernate persistence celeryconfig conftest pytest tox pyproject setup helper runsettings behat codeception"
	plainWords = "app web base default defaults common shared runtime reference index init bootstrap secrets env schema cfg data source orm mikro drizzle " +
		"redis cache queue broker celery sidekiq cable mongoid doctrine jest vitest playwright cypress spec rails global launch"
	// layoutFolders lead from a module to its settings and tests, and idleFolders hold nothing that a run loads.
	layoutFolders = settingsWords + " src main test tests spec e2e integration support packages instance meta inf properties"
	idleFolders   = "example examples sample samples doc docs template templates testdata fixtures deploy deployment k8s helm charts infra terraform ansible bin third"
	// otherStages name the environments besides production that people share.
	otherStages = "staging uat preprod"
	// mostEntries bounds the files and folders that are looked at for one run.
	mostEntries = 3000
)

// shortStage returns one spelling for each environment, or "" for a word that names none.
func shortStage(word string) string {
	const stages = "dev=dev,development=dev,local=dev,test=test,tests=test,testing=test,spec=test,conftest=test,stage=staging,staging=staging," +
		"uat=uat,qa=qa,preprod=preprod,prod=prod,production=prod,prd=prod,live=prod"
	return fieldOf(stages, strings.ToLower(word))
}

// stageIn returns the last environment among the words, or "".
func stageIn(words []string) (stage string) {
	for _, word := range words {
		stage = cmp.Or(shortStage(word), stage)
	}
	return stage
}

// namedPaths returns the files and the folders that the arguments name, also as a package or as a module of Gradle's or Python's.
func (in *Invocation) namedPaths() (files, folders []string) {
	for _, arg := range append(slices.Clip(in.Args), strings.ReplaceAll(in.djangoSettings(), ".", "/")+".py") {
		name, _, _ := strings.Cut(arg[strings.LastIndexByte(arg, '=')+1:], "::")
		if last := strings.LastIndexByte(name, ':'); last > 0 && in.described.BuildScripts != "" {
			name = strings.ReplaceAll(strings.TrimPrefix(name[:last], ":"), ":", "/")
		}
		if name = strings.TrimSuffix(name, "..."); name == "" || name[0] == '-' || !trace.Known(name) || slices.Contains(in.Path, name) || listed("test run", name) {
			continue
		}
		switch path := in.Resolve(name); in.Exists(name) {
		case workspace.Dir:
			folders = append(folders, path)
		case workspace.File:
			if files = append(files, path); strings.HasSuffix(path, "proj") {
				folders = append(folders, filepath.Dir(path))
			}
		}
	}
	return files, folders
}

// filesInPlay lists the files of code and settings near the top of the working folder, or of the folders that the arguments name.
func (in *Invocation) filesInPlay() []string {
	dir := in.Resolve(".")
	if in.inPlay != nil || dir == "" || in.Place != "" {
		return in.inPlay
	}
	_, folders := in.namedPaths()
	enters := func(folder string) bool {
		if slices.ContainsFunc(folders, func(named string) bool { return workspace.Within(named, folder) }) {
			return true
		}
		root, spare := dir, 2
		if i := slices.IndexFunc(folders, func(named string) bool { return workspace.Within(folder, named) }); i >= 0 {
			root = folders[i]
		} else if len(folders) > 0 {
			spare = 0 // other modules do not run
		}
		rel, _ := workspace.Below(folder, root)
		for name := range strings.SplitSeq(rel, "/") {
			if words := splitWords(name); anyListed(idleFolders, words) {
				return false
			} else if !anyListed(layoutFolders, words) && (spare == 0 || !strings.Contains(rel, "src/test/")) {
				spare--
			}
		}
		return spare >= 0 || len(folders) == 0 && trace.IsTest(rel)
	}
	own, foreign := in.ecosystem()
	wanted := func(file string) bool {
		return (listed(own, filepath.Ext(file)) || listed(dataExtensions, filepath.Ext(file))) && !containsAny(filepath.ToSlash(file), foreign)
	}
	files, _ := in.Space.Search(dir, mostEntries, enters, wanted)
	for _, file := range in.TouchedFiles(dir) {
		if wanted(file) && (filepath.Dir(file) == dir || enters(filepath.Dir(file))) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	in.inPlay = append([]string{}, slices.Compact(files)...)
	return in.inPlay
}

// ecosystem returns the extensions of the code that the program may run, and parts of the paths of settings that only others read.
func (in *Invocation) ecosystem() (extensions, foreign string) {
	for _, family := range [...]struct{ programs, extensions, settings string }{
		{"python pytest py.test manage.py django-admin flask alembic uvicorn", ".py", "alembic.ini"},
		{"node bun deno tsx jest vitest mocha playwright cypress next knex prisma", ".js .cjs .mjs .ts .mts", ".prisma"},
		{"ruby rails rake rspec", ".rb", "config/database.yml"},
		{"java mvn mvnw gradle gradlew sbt", ".java .kt .scala .groovy", "/resources/application"},
		{"dotnet dotnet-ef", ".cs .fs", "/appsettings."},
		{"php phpunit pest artisan", ".php", ""}, {"mix ecto", ".ex .exs", ""}, {"go", ".go", ""}, {"cargo", ".rs", ""},
	} {
		if listed(family.programs, in.Program) {
			extensions = family.extensions
		} else {
			foreign += " " + family.settings
		}
	}
	if extensions == "" {
		return codeExtensions, ""
	}
	return extensions, foreign
}

// wordsOfFile returns the words of a file's path from the working folder, less its extension.
func (in *Invocation) wordsOfFile(file string) []string {
	rel, _ := workspace.Below(file, in.Resolve("."))
	return splitWords(strings.TrimSuffix(cmp.Or(rel, filepath.Base(file)), filepath.Ext(file)))
}

// isSettings reports whether a file is named like the settings of no environment but the usual ones and stage.
func isSettings(file, stage string) bool {
	words := splitWords(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
	foreign := func(word string) bool {
		return !listed(settingsWords+" "+plainWords, word) && shortStage(word) == "" && word != stage
	}
	if slices.ContainsFunc(words, foreign) || testsSettings(file) {
		return false
	}
	return anyListed(settingsWords, append(words, filepath.Base(filepath.Dir(file)), filepath.Ext(file)[1:]))
}

// testsSettings reports whether a file is a test, which is named after the settings that it tests.
func testsSettings(file string) bool {
	name := filepath.Base(file)
	return name != "settings_test.py" && listed(codeExtensions, filepath.Ext(name)) && containsAny(name, ".test. .spec. _test. _spec. Test. Tests. test_conf test_db test_database")
}

// settingsLayers returns what the files of settings say for a stage, with the layer that wins first:
// the files that the arguments name, the stage's own, and those of every stage.
func (in *Invocation) settingsLayers(stage string) (layers [3][]setting) {
	stage = cmp.Or(shortStage(stage), stage)
	named, _ := in.namedPaths()
	named = slices.DeleteFunc(named, func(file string) bool {
		return !listed(dataExtensions, filepath.Ext(file)) && (testsSettings(file) || !anyListed("config conf settings knexfile source", in.wordsOfFile(file)))
	})
	for _, file := range named {
		layers[0] = append(layers[0], in.settingsIn(file, stage)...)
	}
	files := slices.DeleteFunc(slices.Clone(in.filesInPlay()), func(file string) bool { return !isSettings(file, stage) })
	stagesText := sync.OnceValue(func() string { // it may take in a file of local overrides
		var all strings.Builder
		for _, file := range files {
			if stageIn(in.wordsOfFile(file)) == stage && !slices.Contains(in.wordsOfFile(file), "local") {
				text, _ := in.Peek(file) // the run fails on a file that it cannot read
				all.WriteString(text)
			}
		}
		return all.String()
	})
	for _, file := range files {
		words := in.wordsOfFile(file)
		own := stageIn(words)
		name := filepath.Base(file)
		if slices.Contains(words, stage) || slices.Contains(words, "local") && containsAny(stagesText(), name+" ."+strings.TrimSuffix(name, filepath.Ext(name))) {
			own = stage
		}
		if own != "" && own != stage && !slices.Contains(words, "local") {
			continue
		}
		for _, s := range in.settingsIn(file, stage) {
			if own == stage || stageIn(splitWords(s.name)) == stage {
				layers[1] = append(layers[1], s)
			} else {
				layers[2] = append(layers[2], s)
			}
		}
	}
	return layers
}

// settingsIn returns the addresses, hosts and names of databases that a file spells out, in any language. Each is named by
// the words that lead to it, which braces, indentation and sections show. Those of other environments are left out.
func (in *Invocation) settingsIn(file, stage string) (settings []setting) {
	const anyIndent = 1000
	type head struct {
		depth int
		text  string
	}
	text, _ := in.Peek(file) // the run fails on a file that it cannot read
	top, pieces := head{-2, ""}, strings.NewReplacer("{", "{\n", "}", "}\n", ":'", ": '", `:"`, `: "`)
	if anyListed(storeWords+" source phinx drizzle orm", splitWords(filepath.Base(file))) || in.Program == "sequelize" || strings.Contains(text, `"dialect"`) {
		top.text = "database"
	}
	for document := range strings.SplitSeq(strings.TrimPrefix(text, "\ufeff"), "\n---") {
		if containsAny(document, "on-profile profiles:") && !strings.Contains(document, "active:") && !slices.Contains(splitWords(document), stage) {
			continue
		}
		heads, braces := []head{top}, 0
		for line := range strings.Lines(document) {
			code, _, _ := strings.Cut(strings.TrimSpace(line), " #")
			if code == "" || isComment(code) || hasAnyPrefix(code, "; * >>> ..") {
				continue
			}
			for piece := range strings.SplitSeq(pieces.Replace(code), "\n") {
				depth := braces*anyIndent + len(line) - len(strings.TrimLeft(line, " \t"))
				if line[0] == '[' {
					depth = -1 // a section
				}
				for len(heads) > 1 && heads[len(heads)-1].depth >= depth {
					heads = heads[:len(heads)-1]
				}
				for _, s := range valuesIn(piece, listed(dataExtensions, filepath.Ext(file))) {
					for _, h := range slices.Backward(heads) {
						s.name = h.text + " " + s.name
					}
					if own := stageIn(splitWords(s.name)); own == "" || own == stage {
						s.from = in.Space.Show(file)
						settings = append(settings, s)
					}
				}
				key, _, _ := strings.Cut(piece, " &") // a YAML anchor
				heads = append(heads[:min(len(heads), mostHeads)], head{depth, key[:min(len(key), longestHead)]})
				braces += strings.Count(piece, "{") - strings.Count(piece, "}")
			}
		}
	}
	return settings
}

// The bounds on what names one setting.
const mostHeads, longestHead = 12, 80

// valuesIn returns the URLs in part of a line, and what it gives to the keys of hosts and of databases' names.
func valuesIn(text string, isData bool) (found []setting) {
	const quotes = "\"'`"
	lower := strings.ToLower(text)
	if !containsAny(lower, ":// jdbc: sqlite :memory: host server addr source database name") {
		return nil
	}
	subject := ""
	if containsAny(lower, ";database= catalog=") { // a connection string, whose values have no quotes of their own
		subject, isData = "database ", true
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t,()[]{};=<>", r) })
	key, sort := -1, ""
	for i, word := range words {
		value := strings.Trim(word, quotes+":")
		name := func(end int) string { return subject + strings.Join(words[max(end-4, 0):end], " ") }
		// In code only a string is a value, though it may be the default of a variable.
		literal := key >= 0 && (strings.ContainsAny(word[:1], quotes) && i <= key+5 || isData && i == key+1) && !strings.ContainsAny(value, "$%#")
		switch parts := splitWords(value); {
		case len(parts) == 0:
		case strings.Contains(value, "://"):
			found, key = append(found, setting{name: name(i), value: value}), -1
		case strings.Contains(value, "jdbc:") && strings.Contains(value, "@"): // Oracle's
			found = append(found, setting{name: name(i) + " database host", value: names.Host(value[strings.LastIndexByte(value, '@')+1:])})
		case containsAny(word, "jdbc: sqlite: :memory:"):
			found = append(found, setting{name: name(i), value: "sqlite://"})
		case listed("host hostname server servers addr address", parts[len(parts)-1]), subject != "" && parts[0] == "source":
			key, sort = i, " host"
		case listed("database dbname", parts[len(parts)-1]) || listed("NAME DB_NAME", value):
			key, sort = i, " "+nameKey
		case literal && value != strings.ToUpper(value), literal && strings.Contains(value, "."):
			found, key = append(found, setting{name: name(key+1) + sort, value: strings.TrimPrefix(value, "tcp:")}), -1
		}
	}
	return found
}

// nameKey ends the name of a setting that says what a database is called.
const nameKey = "called"

// databaseName returns what the settings call a stage's database, or "".
func (in *Invocation) databaseName(stage string) string {
	layers := in.settingsLayers(stage)
	for _, s := range slices.Concat(layers[:]...) {
		if strings.HasSuffix(s.name, nameKey) && anyListed(storeWords, splitWords(s.name)) {
			return s.value
		}
		if db, isStore := storeIn(s); isStore && !isCache(s) && db.name+db.file != "" {
			return db.name + db.file
		}
	}
	return ""
}

// sharedDatabaseName returns the name of the tests' database, if it is also the one that the person works in.
func (in *Invocation) sharedDatabaseName() string {
	if name := in.databaseName("test"); name != "" && name == in.databaseName("dev") {
		return name
	}
	return ""
}
