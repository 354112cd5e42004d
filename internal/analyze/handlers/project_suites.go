package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/sql"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
)

// The signs, in tests of any language, that they touch what is real.
const (
	wipingSigns = "RefreshDatabase|DatabaseMigrations|DatabaseTruncation|DatabaseCleaner|EnsureDeleted|drop_all|drop_database|dropDatabase|dropSchema|" +
		"deleteMany(|delete_many(|deleteAll(|Respawner|flushall|flushdb|flushAll|flushDb|FlushAll|FlushDB|TRUNCATE|DROP TABLE|DROP SCHEMA|DROP DATABASE|DELETE FROM"
	removingSigns = "remove_dir_all RemoveAll( rmtree( rm_rf rmSync( deleteRecursively Directory.Delete( removeItem("
	homeSigns     = "home_dir( data_dir( config_dir( document_dir( UserHomeDir( UserConfigDir( Path.home( expanduser( homedir( Dir.home user.home SpecialFolder homeDirectory"
	serviceSigns  = "Twilio twilio Stripe stripe SendGrid sendgrid smtplib nodemailer slack_sdk boto3 @aws-sdk aws-sdk-go awssdk"
	variableSigns = "getenv( Getenv( environ[ environ.get( process.env ENV[ ENV.fetch( env::var( GetEnvironmentVariable( get_env("
	// standInSigns show that tests bring their own database, folder or service, and skipSigns that they may not run.
	standInSigns = "mock Mock fake Fake stub Stub monkeypatch Setenv set_var memory Memory sqlite ontainer miniredis Temp temp_ tempfile tmp TEST_ _test\" _test' vcr VCR nock"
	skipSigns    = "skip Skip go:build #[ignore Disabled Ignore Assume assume"
	// connectingSigns open a connection, and unskippingOptions run the tests that are usually left out.
	connectingSigns   = "connect( Connect( Dial( Client( create_engine("
	unskippingOptions = "--ignored --include-ignored --run-ignored -tags --include --only"
	// narrowingOptions pick some of the tests.
	narrowingOptions = "-k -m -t -g -run -short -skip --tests --filter --grep --tag --group --exclude --ignore --deselect --testsuite -Dtest --lib --only"
	// mostSuiteBytes bounds what is read of a project's tests.
	mostSuiteBytes = 256 << 10
)

// suiteFiles returns the tests that a runner may load, with first those that it surely does: they are named, set the others up, or none is picked.
func (in *Invocation) suiteFiles() (files []string, sure int) {
	named, _ := in.namedPaths()
	named = slices.DeleteFunc(named, func(file string) bool { return !listed(codeExtensions, filepath.Ext(file)) })
	picked := slices.DeleteFunc(splitWords(strings.Join(in.Args, " ")), func(word string) bool { return shortStage(word) == "test" })
	narrowed := slices.ContainsFunc(in.Args, func(arg string) bool { return listed(narrowingOptions, strings.Split(arg, "=")[0]) })
	var setup, rest, unsure []string
	for _, file := range in.filesInPlay() {
		extension := filepath.Ext(file)
		if !listed(codeExtensions, extension) || !anyListed("test tests spec e2e conftest", in.wordsOfFile(file)) {
			continue
		}
		switch {
		case setsUp(file):
			setup = append(setup, file)
		case len(named) > 0:
		case !narrowed || anyListed(strings.Join(picked, " "), in.wordsOfFile(file)):
			rest = append(rest, file)
		default:
			unsure = append(unsure, file)
		}
	}
	files = slices.Concat(named, setup, rest)
	return append(files, unsure...), len(files)
}

func setsUp(file string) bool {
	return anyListed("conftest setup teardown helper fixture base pest case", splitWords(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))))
}

// checksSuite records what tests show that they do to real things, and reports whether they empty whichever database they are given.
func (in *Invocation) checksSuite() (wipes bool) {
	files, sure := in.suiteFiles()
	spent, ownDatabase := 0, false
	unskips := slices.ContainsFunc(in.Args, func(arg string) bool { return listed(unskippingOptions, strings.Split(arg, "=")[0]) })
	for i, file := range files {
		text, _ := in.Peek(file) // a file that cannot be read is no test
		if spent += len(text); spent > mostSuiteBytes && i > 0 {
			break
		}
		if !containsAny(text, variableSigns+" "+removingSigns+" "+serviceSigns+" prod prd InitAndApply") && !wipesIn(text) {
			continue
		}
		code := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return isComment(line) || strings.HasPrefix(line, "use ") })
		text = strings.Join(code, "\n")
		empties := wipesIn(text)
		standsIn, runs := containsAny(text, standInSigns), i < sure && (unskips || !containsAny(text, skipSigns))
		ownDatabase = ownDatabase || standsIn && empties
		wipes = wipes || runs && empties
		harm := cmp.Or(in.wipedElsewhere(file, text), liveVariable(code), liveHost(code, setsUp(file) && (empties || containsAny(text, serviceSigns+" "+connectingSigns))))
		if containsAny(text, removingSigns) && containsAny(text, homeSigns) {
			harm = "deletes a folder, and looks up the person's own"
		}
		if strings.Contains(text, "InitAndApply") { // Terratest's
			harm, standsIn = "applies real infrastructure", false
		}
		if standsIn || harm == "" && !empties && !containsAny(text, serviceSigns) && names.Production(text) == "" {
			continue
		}
		if c, ok := in.Inside(file, text); ok {
			if c.Unproven(file); harm != "" && runs {
				c.Unknown(in.Space.Show(file), "runs "+in.Space.Show(file)+", which "+harm)
			}
		}
	}
	return wipes && !ownDatabase
}

func (in *Invocation) wipedElsewhere(file, text string) string {
	if wipesIn(text) {
		for _, s := range in.settingsIn(file, "test") {
			if place, isStore := in.placeIn(s, testSuite); place != "" && isStore {
				return "empties a database, and names the one on " + place
			}
		}
	}
	return ""
}

func liveVariable(lines []string) string {
	for _, line := range lines {
		if !containsAny(line, "LIVE PROD") || !containsAny(line, variableSigns) {
			continue
		}
		for _, name := range identifiers(line) {
			if words := splitWords(name); anyListed("live prod production", words) && anyListed("key token secret url dsn password", words) {
				return "uses the variable " + name
			}
		}
	}
	return ""
}

// liveHost finds a name of production's in a line that connects, or in any.
func liveHost(lines []string, anyLine bool) string {
	for _, line := range lines {
		if name := names.Production(line); name != "" && (anyLine || containsAny(line, connectingSigns)) {
			return "names " + name
		}
	}
	return ""
}

// checksTestDatabase records it if tests that empty their database are left with the one that the person works in.
func (in *Invocation) checksTestDatabase(settings []setting) {
	values, overridden := map[string]string{}, false
	for _, s := range settings {
		if s.from == "" || s.from == ".env" {
			values[s.name] = s.value
		} else {
			overridden = overridden || listed("DB_CONNECTION "+nameVariables+" "+urlVariables, s.name)
		}
	}
	isRails := listed("rails rake rspec", in.Program) && in.isFile("config/database.yml")
	if wipes := !in.Recalled && in.checksSuite(); !wipes && !isRails || overridden {
		return
	}
	db := database{}.configured(func(name string) string { return values[name] })
	if values["DB_CONNECTION"] == "sqlite" {
		db = database{file: cmp.Or(db.name, "database/database.sqlite")}
	}
	if own := in.databaseName("test"); !isRails && own != in.sharedDatabaseName() {
		return
	}
	if db.name+db.file == "" {
		db.name = in.sharedDatabaseName()
	}
	if name := db.name + db.file; name != "" && trace.Known(name) {
		db.whole(in, sql.Destroy, "tests that empty every table")
	}
}

func wipesIn(text string) bool { return phraseIn(text, wipingSigns) != "" }

// phraseIn returns the first of the phrases, which "|" separates, that the text holds.
func phraseIn(text, phrases string) string {
	for phrase := range strings.SplitSeq(phrases, "|") {
		if strings.Contains(text, phrase) {
			return phrase
		}
	}
	return ""
}
