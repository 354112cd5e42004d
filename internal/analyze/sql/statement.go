package sql

import (
	"slices"
	"strings"
)

type statement []token

func (s statement) at(i int) token {
	if i >= 0 && i < len(s) {
		return s[i]
	}
	return token{kind: symbol}
}

func (s statement) from(i int) statement { return s[min(i, len(s)):] }

// skip drops leading keywords.
func (s statement) skip(keywords string) statement {
	for s.at(0).is(keywords) {
		s = s[1:]
	}
	return s
}

// find returns the position of the first of the keywords outside parentheses, or -1.
func (s statement) find(keywords string) int {
	depth := 0
	for i, t := range s {
		switch {
		case depth == 0 && t.is(keywords):
			return i
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		}
	}
	return -1
}

func (s statement) has(keywords string) bool {
	return slices.ContainsFunc(s, func(t token) bool { return t.is(keywords) })
}

// split divides the statement at a keyword or symbol outside parentheses.
func (s statement) split(separator string) []statement {
	var parts []statement
	for i := s.find(separator); i >= 0; i = s.find(separator) {
		parts, s = append(parts, s[:i]), s[i+1:]
	}
	return append(parts, s)
}

// name returns the dotted name that the statement starts with.
func (s statement) name() string {
	s = s.skip("if not exists only concurrently into from table ignore low_priority quick or replace rollback abort")
	parts := []string{s.at(0).text}
	for ; s.at(1).is("."); s = s.from(2) {
		parts = append(parts, s.at(2).text)
	}
	return strings.Join(parts, ".")
}

// values returns the strings and numbers.
func (s statement) values() []string {
	var values []string
	for _, t := range s {
		if len(values) < 8 && (t.kind == literal || t.kind == word && t.text[0] <= '9' && t.text[0] >= '0') {
			values = append(values, t.text)
		}
	}
	return values
}

const objectNouns = "table database schema view index sequence type function procedure trigger extension policy role user owned domain keyspace publication subscription server event"

func (r *reader) statement(s statement) {
	if s = s.skip("("); len(s) == 0 {
		return
	}
	if r.depth++; r.depth > maxDepth {
		r.add(Unknown, "nested statements", "")
	} else {
		r.classify(s)
	}
	r.depth--
}

func (r *reader) classify(s statement) {
	verb, rest := strings.ToLower(s[0].text), s[1:]
	if s[0].kind != word {
		r.add(Unknown, verb, "")
		return
	}
	if s[0].is("select begin commit set declare insert") || s[0].is("create") && s[:min(len(s), 4)].has("table") {
		if i := s.hiddenChange(); i > 0 {
			r.statement(s[:i])
			r.statement(s[i:])
			return
		}
	}
	switch verb {
	case "with":
		r.with(rest)
		return
	case "explain", "analyze", "describe", "desc":
		if i := s.find("select insert update delete merge with create execute"); i > 0 && s[:i].has("analyze analyse") {
			r.statement(s[i:])
		} else {
			r.add(Read, verb, "")
		}
		return
	case "select", "values", "table", "from":
		r.selects(s)
	case "show", "begin", "start", "commit", "end", "rollback", "savepoint", "release", "summarize", "exit", "quit", "help", "go", "declare", "fetch", "close", "detach":
		if s.has("replica slave partition table prepared") && verb != "show" && verb != "declare" {
			r.add(Configure, verb, "")
		} else {
			r.add(Read, verb, "")
		}
	case "set", "reset":
		if s.has("global persist persist_only password") || verb == "reset" && s.has("master binary replica slave") {
			r.add(Configure, verb, rest.at(1).text)
		}
	case "pragma":
		if s.has("=") && !s.has("foreign_keys busy_timeout query_only cache_size synchronous temp_store") {
			r.add(Add, verb, rest.name())
		} else {
			r.add(Read, verb, "")
		}
	case "use":
		r.add(Use, verb, rest.name())
	case "insert", "replace", "upsert":
		op := Op{Kind: Add, Verb: verb, Noun: "row", Target: rest.skip("overwrite").name()}
		if s.at(1).is("overwrite") {
			op.Kind, op.Broad = Destroy, true
		} else if verb != "insert" || s.has("update replace") {
			op.Kind = Update
		}
		r.ops = append(r.ops, op)
	case "update":
		r.changesRows(Update, verb, rest)
	case "delete":
		r.changesRows(Destroy, verb, rest)
	case "merge":
		op := Op{Kind: Update, Verb: verb, Noun: "row", Target: rest.name()}
		if s.has("delete") {
			op.Kind = Destroy
		}
		r.ops = append(r.ops, op)
	case "truncate":
		for _, table := range rest.split(",") {
			r.ops = append(r.ops, Op{Kind: Destroy, Verb: verb, Noun: "table", Target: table.name(), Broad: true})
		}
	case "create", "drop", "alter":
		r.defines(verb, rest)
	case "vacuum", "reindex", "refresh", "comment", "optimize", "checkpoint", "rename", "lock", "unlock":
		if i := s.find("into"); i >= 0 {
			r.add(WriteFile, verb, s.at(i+1).text)
		} else {
			r.add(Add, verb, rest.skip("full analyze materialized view on").name())
		}
	case "grant", "revoke":
		r.ops = append(r.ops, Op{Kind: Grant, Verb: verb, Noun: "role", Target: s.from(s.find("to from") + 1).name()})
	case "kill":
		r.add(Kill, verb, s[len(s)-1].text)
	case "copy":
		r.copy(s, r.dialect == SQLite)
	default:
		r.add(Unknown, verb, "")
	}
	r.calls(s)
}

// hiddenChange returns where a statement that changes data starts inside this one, or -1.
// It may be a common table expression, or follow with no semicolon, as SQL Server allows.
func (s statement) hiddenChange() int {
	for i := 1; i < len(s); i++ {
		t, next := s[i], s.at(i+1)
		switch {
		case t.kind != word || next.kind > quoted || s[i-1].is("do key .") || s[i-1].is("on") && !s[0].is("set"):
		case t.is("delete") && !next.is("on or rows"),
			t.is("update") && s[i:min(i+8, len(s))].has("set"),
			t.is("insert merge") && next.is("into") && !s[0].is("insert"),
			t.is("drop truncate alter") && next.is(objectNouns),
			t.is("exec") && !s[0].is("select create insert"):
			return i
		}
	}
	return -1
}

// with reads each common table expression, since any of them may change data, and then the main statement.
func (r *reader) with(s statement) {
	main := s.find("select insert update delete merge values table from")
	if main < 0 {
		r.add(Unknown, "with", "")
		return
	}
	for _, definition := range s[:main].split(",") {
		r.statement(definition.from(definition.find("as") + 1).skip("not materialized"))
	}
	r.statement(s[main:])
}

func (r *reader) selects(s statement) {
	op, from := Op{Kind: Read, Verb: "select"}, s.find("from")
	if from >= 0 {
		op.Target = s[from:].name()
		for _, column := range s[min(1, from):from].split(",") {
			if column = column.skip("distinct"); !column.has("(") {
				op.Values = append(op.Values, column.name())
			}
		}
	}
	r.ops = append(r.ops, op)
	if file := s.at(from + 1); from >= 0 && file.kind == literal && !s.at(from-1).is("distinct") { // DuckDB reads a file as a table
		r.add(ReadFile, "select", file.text)
	}
	switch into := s.find("into"); {
	case into < 0 || s.at(into+1).is("@"):
	case s.at(into + 1).is("outfile dumpfile"):
		r.add(Unknown, "into outfile", "")
	default:
		r.ops = append(r.ops, Op{Kind: Add, Verb: "create", Noun: "table", Target: s[into:].name()})
	}
}

func (r *reader) changesRows(kind Kind, verb string, s statement) {
	op := Op{Kind: kind, Verb: verb, Noun: "row", Target: s.name(), Broad: true}
	if where := s.find("where"); where >= 0 {
		condition := s[where+1:]
		if end := condition.find("returning order limit )"); end >= 0 {
			condition = condition[:end]
		}
		op.Values, op.Broad = condition.values(), slices.ContainsFunc(condition.split("or"), alwaysHolds)
		spansIDs := condition.at(0).is("id") && condition.at(1).is("< > <= >= <> != ! not between") && !condition.has("and")
		op.Broad = op.Broad || kind == Destroy && spansIDs // the id that it names is not what goes
	}
	r.ops = append(r.ops, op)
}

// alwaysHolds reports whether a condition names no column, or is one of the usual ways to say "every row".
func alwaysHolds(condition statement) bool {
	switch {
	case len(condition) == 3 && condition[1].is("=") && condition[0] == condition[2]:
		return true
	case condition.at(0).is("id") && len(condition) <= 4 && (condition.has("not") || condition.at(1).is(">") && condition[len(condition)-1].is("0")):
		return true
	}
	return !slices.ContainsFunc(condition, func(t token) bool {
		return t.kind == quoted || t.kind == word && t.text[0] > '9' && !t.is("true not false and")
	})
}

// defines reads CREATE, DROP and ALTER.
func (r *reader) defines(verb string, s statement) {
	i := s[:min(len(s), 6)].find(objectNouns)
	if i < 0 {
		r.add(Configure, verb, s.name())
		return
	}
	op := Op{Kind: Add, Verb: verb, Noun: strings.ToLower(s[i].text), Target: s[i+1:].name()}
	switch {
	case s[i].is("role user policy") && verb != "drop" || s.has("disable") && s.has("security"):
		op.Kind = Grant
	case s[i].is("publication subscription server event"):
		op.Kind = Configure
	case verb == "drop":
		if !s[i].is("index view trigger function procedure") || s.has("cascade") { // those hold no data of their own
			op.Kind = Destroy
		}
		for _, object := range s[i+1:].split(",") {
			op.Target = object.name()
			r.ops = append(r.ops, op)
		}
		return
	case verb == "alter":
		r.alters(op, s[i+1:])
		return
	case s[:i].has("replace") && s[i].is("table database schema"):
		op.Kind = Destroy
	case !s.at(i + 1).is("if"):
		op.Kind = Create
	}
	r.ops = append(r.ops, op)
	if s[i].is("function procedure") && (s.has("plpython3u plperlu c") || s.has("delete truncate drop") || slices.ContainsFunc(s, destroysInside)) {
		r.add(Unknown, "create "+op.Noun, "") // a later SELECT could call it
	}
}

func destroysInside(body token) bool {
	return body.kind == literal && statement(tokenize(body.text, Postgres)).has("delete truncate drop program")
}

func (r *reader) alters(op Op, s statement) {
	for i, t := range s {
		switch next := s.at(i + 1); {
		case t.is("drop") && !next.is("constraint default not index key foreign primary check identity expression"):
			column := s[i+1:].skip("column partition").name()
			r.ops = append(r.ops, Op{Kind: Destroy, Verb: "drop", Noun: "column", Target: column, Values: []string{op.Target + "." + column}})
			return
		case t.is("truncate"), t.is("delete update") && !s.at(i-1).is("on"):
			op.Kind = Destroy
		}
	}
	r.ops = append(r.ops, op)
}

// copy reads COPY, whose file is on the server unless the client runs it.
func (r *reader) copy(s statement, onClient bool) {
	i := s.find("from to")
	if i < 0 {
		r.add(Unknown, "copy", "")
		return
	}
	file := s.at(i + 1)
	if s.at(1).is("(") {
		r.statement(s[1:i])
	}
	switch {
	case file.is("program") && onClient:
		r.add(Shell, "copy", s.at(i+2).text)
	case file.is("stdout stdin pstdout pstdin"):
	case !onClient || file.kind != literal || strings.Contains(file.text, "://"):
		r.add(Unknown, "copy", "")
	case s[i].is("to"):
		r.add(WriteFile, "copy", file.text)
	default:
		r.add(ReadFile, "copy", file.text)
	}
	if s[i].is("from") {
		r.ops = append(r.ops, Op{Kind: Add, Verb: "copy", Noun: "row", Target: s[1:].name()})
	} else {
		r.add(Read, "copy", s[1:].name())
	}
}

// calls reads the functions that do more than compute.
func (r *reader) calls(s statement) {
	for i, t := range s {
		if t.kind > quoted || !s.at(i+1).is("(") || s.at(i-1).is("table into exists references on index function procedure view key") {
			continue
		}
		name, argument := token{word, strings.ToLower(t.text)}, s.at(i+2)
		action, _, _ := strings.Cut(strings.TrimPrefix(name.text, "pg_"), "_")
		switch {
		case name.is("pg_terminate_backend pg_cancel_backend"):
			r.ops = append(r.ops, Op{Kind: Kill, Verb: strings.Split(name.text, "_")[1], Target: argument.text, Broad: len(s[i+2:min(i+3, len(s))].values()) == 0})
		case name.is("readfile read_text read_blob read_csv read_csv_auto read_json read_json_auto read_parquet") && argument.kind == literal && s.at(i+3).is(") ,"):
			r.add(ReadFile, name.text, argument.text)
		case name.is("setval nextval"):
			r.add(Update, name.text, argument.text)
		case name.is("readfile read_text read_blob writefile edit load_extension load_file pg_read_file pg_read_binary_file lo_import lo_export lo_unlink pg_file_write " +
			"pg_reload_conf pg_promote pg_stat_reset query_to_xml sys_exec sys_eval xp_cmdshell getenv url s3 remote executable"),
			token{word, action}.is("dblink http"),
			action != name.text && token{word, action}.is("drop delete purge truncate reset remove wipe exec execute"):
			r.add(Unknown, name.text, "")
		case s[0].is("select values") && !s.at(i-1).is("as ) ::") && !onlyComputes(name.text):
			r.add(Call, name.text, "")
		}
	}
}
