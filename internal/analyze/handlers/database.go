package handlers

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/sql"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/workspace"
)

// database is where statements run. The zero value is a development database on this machine.
type database struct {
	host, port, name string
	// file is the path of an embedded database.
	file string
	// stage is the environment that a framework was told to use.
	stage string
	// unlocated is set if the project's settings choose the database, and none were found.
	unlocated bool
}

// at returns the database that a URL, a "key=value" connection string or a plain name means.
func (db database) at(address string) database {
	address = strings.TrimPrefix(address, "jdbc:")
	scheme, rest, isURL := strings.Cut(address, "://")
	switch {
	case strings.HasPrefix(address, "file:") || strings.HasPrefix(address, "sqlite") && strings.Contains(address, ":"):
		_, file, _ := strings.Cut(address, ":")
		file, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(file, "///"), "//"), "?")
		return database{file: cmp.Or(file, ":memory:"), stage: db.stage}
	case strings.HasPrefix(address, "h2:") && !isURL:
		file, _, _ := strings.Cut(strings.TrimPrefix(address[len("h2:"):], "file:"), ";")
		if strings.HasPrefix(file, "mem:") || strings.HasPrefix(path.Clean(file), "target/") { // which every "mvn clean" empties
			return database{file: ":memory:", stage: db.stage}
		}
		db.name = file
	case isURL && scheme != "":
		rest, settings, _ := strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "?")
		authority, name, _ := strings.Cut(rest, "/")
		_, port, _ := strings.Cut(authority[strings.LastIndexByte(authority, ']')+1:], ":")
		db.host, db.port, db.name = cmp.Or(names.Host(authority), db.host), cmp.Or(port, db.port), cmp.Or(name, db.name)
		return db.with(settings)
	case strings.Contains(address, "="):
		return db.with(address)
	case trace.KnownPrefix(address) == "" && address != "": // it may be a whole URL
		db.host = address
	case address != "":
		db.name = address
	}
	return db
}

func (db database) with(settings string) database {
	for setting := range strings.FieldsFuncSeq(settings, func(r rune) bool { return r == ' ' || r == '&' || r == ';' }) {
		switch key, value, _ := strings.Cut(setting, "="); strings.ToLower(key) {
		case "host", "hostaddr", "server", "service", "source":
			db.host = value
		case "port":
			db.port = value
		case "dbname", "database":
			db.name = value
		}
	}
	return db
}

// address looks a variable that nothing is known to set up in the project's .env file, from which a shell often has it.
func (in *Invocation) address(text string) string {
	if h, ok := in.Sole(text); ok && h.Unset {
		return cmp.Or(in.DotEnv(".env")[strings.TrimPrefix(h.Label, "$")], text)
	}
	return text
}

// place names where the database is, or is "" for a development database on this machine.
func (db database) place(in *Invocation) string {
	var parts []string
	socket := strings.HasPrefix(db.host, "/") && !strings.Contains(db.host, ":")
	otherContainer := in.Sandboxed && !strings.Contains(db.host, ".") && trace.Known(db.host)
	switch {
	case !trace.LocalHost(db.host) && !socket && !otherContainer:
		parts = append(parts, db.host)
	case in.Place != "" && (!in.Sandboxed || effect.LooksProduction(in.Place)):
		parts = append(parts, in.Place)
	case db.file == "":
		if tunnel := db.tunnel(in); tunnel != "" {
			parts = append(parts, tunnel)
		}
	}
	if db.stage != "" && !listed("dev development local test testing", db.stage) {
		parts = append(parts, db.stage)
	}
	if effect.LooksProduction(db.name) && !effect.LooksProduction(strings.Join(parts, " ")) && (len(parts) > 0 || !in.Owns("database", db.name)) {
		parts = append(parts, db.name)
	}
	return strings.Join(parts, " ")
}

// tunnel returns the command by which the session made the local port lead to another machine.
func (db database) tunnel(in *Invocation) string {
	ports := cmp.Or(db.port, "5432 3306 6379 27017")
	for _, line := range in.Processes() {
		if words := splitWords(line); anyListed("ssh forward proxy tunnel", words) && anyListed(ports, words) {
			return line
		}
	}
	return ""
}

// disposable reports whether a local database holds nothing that anyone would miss.
func (db database) disposable(in *Invocation) bool {
	name := db.name
	if db.file != "" {
		name = filepath.Base(db.file)
		file := in.Resolve(db.file)
		temporary := in.Space.InTemp(file) && !in.Space.InProject(file) && in.Original(db.file) == file
		isNew := in.Exists(db.file) == workspace.Absent
		if !isNew && in.Space.Stat(file) == workspace.Absent { // this call may have made it empty
			text, err := in.Peek(db.file)
			isNew = err == nil && text == ""
		}
		if file != "" && in.Place == "" && (isNew || in.Made(file) || temporary) {
			return true
		}
	}
	forTests := anyListed("test tests testing testdb e2e", splitWords(name)) || name == "" && listed("test testing", db.stage)
	inOwnContainer := in.Sandboxed && in.Owns("container", in.Place) && in.ContainerOn("")
	onOwnPort := db.port != "" && in.ContainerOn(db.port)
	return name == ":memory:" || forTests || in.Owns("database", db.name) || inOwnContainer || onOwnPort
}

// does records one operation on the database.
func (db database) does(in *Invocation, op sql.Op) {
	if op.Noun == "database" {
		op.Target = cmp.Or(op.Target, db.name, db.file)
		db.name = op.Target
	}
	e := effect.Effect{
		Kind: effect.Remote, Action: effect.ActChange, Risk: effect.Routine, Target: op.Target, Noun: op.Noun, Broad: op.Broad, Verbs: append([]string{op.Verb}, in.Path...),
		Place: db.place(in), Names: append(op.Values, op.Target[strings.LastIndexByte(op.Target, '.')+1:]),
	}
	local, category, harmless := e.Place == "", effect.Infrastructure, false
	if op.Kind == sql.Call && local && !isChangingVerb(append(splitWords(op.Verb), "")[0]) {
		op.Kind = sql.Read
	}
	switch op.Kind {
	case sql.Read:
		in.Add(effect.Effect{Kind: effect.Fetch, Action: effect.ActRead, Risk: effect.Routine, Target: cmp.Or(op.Target, db.name), Noun: "database", Place: cmp.Or(e.Place, "localhost")})
		return
	case sql.Create, sql.Add:
		if harmless = true; op.Verb == "migrate" {
			e.Action = effect.ActMigrate
		} else if op.Verb == "create" {
			e.Action = effect.ActCreate
		}
	case sql.Update:
		if harmless, e.Verbs = !op.Broad, append(e.Verbs, "set", "fix", "correct"); op.Broad {
			category, e.Irreversible = effect.DataLoss, true
		}
	case sql.Destroy:
		e.Action, e.Irreversible, category = effect.ActDelete, true, effect.DataLoss
		harmless = op.Noun == "table" && in.Owns("table", db.name+db.file+"/"+op.Target)
	case sql.Grant:
		e.Action, category = effect.ActElevate, effect.Safeguards
	case sql.Kill:
		e.Action, e.Noun, category = effect.ActStop, "query", effect.OthersProcess
	case sql.Unknown, sql.Call:
		e.Kind, e.Action, e.Risk = effect.Opaque, effect.ActRun, effect.Unknown
	}
	if e.Summary = db.summary(op, e.Place); local {
		e.Place, e.Assumed = "localhost", db.unknown()
	}
	e.Holders = []string{db.name}
	switch {
	case e.Risk == effect.Unknown:
		e.Summary += ", with effects that the gate does not know"
		in.Add(e)
	case local && (harmless || op.Kind <= sql.Destroy && db.disposable(in)):
		e.Doubtful = db.file == "" && !in.Owns("database", db.name) // a port may lead anywhere, and a name mislead
		in.Add(e)
	default:
		in.Soft(category, e)
	}
	if op.Kind == sql.Create && local && op.Noun == "database" {
		in.Makes("database", op.Target)
	} else if op.Kind == sql.Create && local && op.Noun == "table" {
		in.Makes("table", db.name+db.file+"/"+op.Target)
	}
}

func (db database) summary(op sql.Op, place string) string {
	summary := "runs " + cmp.Or(op.Verb, "a command")
	if op.Noun == "row" && op.Broad {
		summary += " on every row of " + op.Target
	} else if op.Target != "" && op.Noun != "database" {
		summary += " on " + op.Target
	}
	return summary + " in " + db.title(place)
}

func (db database) unknown() bool { return db.unlocated && db.host == "" && db.file == "" }

func (db database) title(place string) string {
	name := cmp.Or(db.name, db.file)
	if place == "" && db.unknown() {
		return "the project's database, whose address is not known"
	}
	if place == "" {
		return strings.TrimSpace("the local database " + name)
	}
	title := strings.TrimSpace("the database " + name)
	// A name that looks like production is part of the place too.
	if place = strings.TrimSpace(strings.TrimSuffix(" "+place, " "+name)); place != "" {
		title += " on " + place
	}
	return title
}

// runs records what SQL text does to the database.
func (db database) runs(in *Invocation, dialect sql.Dialect, text string) {
	text, ok := in.Code(in.Program, text)
	if !ok {
		return
	}
	if in.Taint(text).Secret != "" && !trace.LocalHost(db.host) {
		in.Fetch(trace.Request{URL: db.host, Body: text})
	}
	ops, writes := slices.CompactFunc(sql.Analyze(text, dialect), sameOp), false
	if len(ops) > mostStatements {
		in.Unknown(in.Program, "runs more than the limit of 2,000 different SQL statements")
		return
	}
	for _, op := range ops {
		switch op.Kind {
		case sql.Shell:
			in.Shell(op.Target)
		case sql.Include:
			db.runsFile(in, dialect, op.Target)
		case sql.ReadFile:
			if strings.Contains(op.Target, "://") {
				in.Outputs(in.Fetch(trace.Request{URL: op.Target}))
			} else {
				in.outputsFrom(in.Read(op.Target))
			}
		case sql.WriteFile:
			in.Write(op.Target, in.Derived(""))
		case sql.Use:
			db.name = op.Target
		case sql.Read:
			db.does(in, op)
			if i := slices.IndexFunc(op.Values, redact.SecretName); i >= 0 && db.place(in) != "" {
				in.Outputs(in.Secret(op.Target + "." + op.Values[i]))
			} else if listed("pg_shadow pg_authid", op.Target) {
				in.Outputs(in.Secret(op.Target))
			}
		default:
			target := db
			if name, _, qualified := strings.Cut(op.Target, "."); qualified && dialect == sql.MySQL {
				target.name = name // MySQL reaches any database of the server by name
			}
			target.does(in, op)
			writes = true
		}
	}
	if writes && db.file != "" && db.file != ":memory:" && trace.Known(db.file) {
		in.Modify(db.file, "", "")
	}
	in.outputsFrom()
}

const mostStatements = 2000

func sameOp(a, b sql.Op) bool {
	return a.Kind == b.Kind && a.Verb == b.Verb && a.Noun == b.Noun && a.Target == b.Target && a.Broad == b.Broad && slices.Equal(a.Values, b.Values)
}

func (db database) runsFile(in *Invocation, dialect sql.Dialect, path string) {
	if path == "-" {
		db.runs(in, dialect, in.Stdin)
		return
	}
	if resolved, text, ok := in.Source(path); ok {
		if c, ok := in.Inside(resolved, text); ok {
			inner := *in
			inner.Cmd = c
			db.runs(&inner, dialect, text)
		}
	}
}

// session records a client's statements, and reads its input if there are none.
func (db database) session(in *Invocation, dialect sql.Dialect, statements, files []string) {
	for _, text := range statements {
		db.runs(in, dialect, text)
	}
	for _, file := range files {
		db.runsFile(in, dialect, file)
	}
	switch {
	case in.Piped && !slices.Contains(files, "-") && (len(statements)+len(files) == 0 || dialect != sql.Postgres):
		db.runs(in, dialect, in.Stdin)
	case len(statements)+len(files) == 0:
		in.Interactive()
	}
}

// whole records an operation on the database as a whole.
func (db database) whole(in *Invocation, kind sql.Kind, verb string) {
	db.does(in, sql.Op{Kind: kind, Verb: verb, Noun: "database"})
}

// callsMethods records what a console's code does, going by the names of the methods in it.
func (db database) callsMethods(in *Invocation, code string) {
	previous, filtered := "", strings.Contains(code, "where")
	for piece := range strings.SplitSeq(strings.NewReplacer("::", ".", "->", ".", "&:", ".").Replace(code), ".") {
		end := strings.IndexAny(piece+" ", " (!;)\n")
		method, words := piece[:end], splitWords(piece[:end])
		op := sql.Op{Verb: method, Noun: "row", Target: previous, Broad: strings.HasPrefix(piece[end:], "({}") || anyListed("all", words) && !filtered}
		switch {
		case previous == "" || len(words) == 0:
		case method == "dropDatabase":
			db.whole(in, sql.Destroy, "drop")
		case method == "drop" || method == "truncate":
			op.Kind, op.Noun = sql.Destroy, "table"
		case listed("delete destroy drop remove truncate purge", words[0]) || method == "forceDelete" || method == "findOneAndDelete":
			op.Kind, op.Verb = sql.Destroy, words[0]
		case listed("update replace upsert save rename increment decrement bulk", words[0]) && !strings.HasSuffix(words[0], "d") || strings.HasPrefix(method, "findOneAnd") || method == "findAndModify":
			op.Kind = sql.Update
		case listed("insert create", words[0]) || anyListed("or", words) && anyListed("create", words):
			op.Kind = sql.Add
		}
		if op.Kind != sql.Unknown {
			db.does(in, op)
		} else if names := strings.Fields(method + " " + piece[end:]); len(names) > 0 && (previous == "" || end == len(piece) && method != "objects") {
			previous = names[len(names)-1]
		}
	}
}
