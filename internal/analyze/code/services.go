package code

import (
	"cmp"
	"strings"
	"unicode"
)

// service is a family of libraries whose objects stand for something outside the script.
type service struct {
	// modules lists the libraries; each also covers its submodules.
	modules string
	kind    serviceKind
}

type serviceKind uint8

const (
	webClient serviceKind = iota
	socketClient
	database // what counts is SQL, and calls that remove data in bulk
)

var services = []service{
	{"requests httpx aiohttp urllib3 http.client axios got ky", webClient},
	{"socket net dgram", socketClient},
	{"sqlite3 aiosqlite duckdb psycopg psycopg2 asyncpg pymysql MySQLdb mysql pyodbc sqlalchemy sqlmodel peewee django.db " +
		"pymongo motor redis elasticsearch clickhouse_connect snowflake " +
		"bun:sqlite better-sqlite3 sqlite pg postgres mysql2 knex sequelize typeorm drizzle-orm @prisma/client @libsql/client " +
		"@clickhouse/client @neondatabase/serverless mongodb mongoose ioredis Bun.sql Bun.SQL " +
		"database", database},
}

const removingVerbs = "delete del drop destroy remove purge truncate flushall flushdb"

// serviceOf returns the service that a dotted name belongs to, or nil.
func serviceOf(name string) *service {
	for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], "./") {
		for i := range services {
			if hasWord(services[i].modules, name[:end]) {
				return &services[i]
			}
		}
	}
	return nil
}

// callService calls a method on something that came from a service's library.
func (m *machine) callService(handle *value, s *service, method string, c *call) *value {
	switch {
	case hasWord("then catch finally", method):
		return m.callAnyMethod(handle, method, c)
	case s.kind == webClient:
		return m.callWebClient(handle, method, c)
	case s.kind == socketClient:
		return m.callSocket(handle, method, c)
	case m.query(handle, method, c):
		return handle
	}
	for _, arg := range c.args {
		if arg.kind == isFunction { // a transaction, say
			m.invoke(arg.fn, &call{rest: handle})
		}
	}
	verb := leadingVerb(method)
	switch {
	case hasWord(removingVerbs, verb):
		m.change(handle, method, c, !handle.loose && len(c.all()) == 0 || verb == "drop")
	case verb == "update" && !handle.loose && handle.name == "django.db":
		m.change(handle, method, c, true)
	case method == "sync" && c.option("force").isTrue(): // Sequelize makes the tables anew
		m.change(handle, "drop and create", c, true)
	case handle.text == "" && hasWord("connect create open from_url Client Pool Database MongoClient Redis", cmp.Or(verb, method)):
		named := *c
		named.name = handle.name
		return m.connect(&named)
	}
	return m.narrowed(handle, method, c)
}

// narrowed returns the handle that a method gives: loose once a filter applies, with the resource that the call names.
func (m *machine) narrowed(handle *value, method string, c *call) *value {
	next := *handle
	next.loose = next.loose || hasWord("filter filter_by where exclude get eq findOne first", method) && len(c.all()) > 0
	if first := c.arg(0); first.kind == isHandle && next.text == "" {
		next.text, next.flow = first.text, mergeFlows(next.flow, first.flow)
	} else if first.kind == isText {
		next.items = []*value{first}
	}
	return &next
}

// leadingVerb returns the first word of deleteBucket, delete_bucket or DeleteBucketCommand, after any "batch".
func leadingVerb(method string) string {
	method = strings.TrimLeft(method, "$_")
	for _, prefix := range [...]string{"begin_", "batch_", "batch", "Batch", "bulk_", "bulk", "chat_"} {
		method = strings.TrimPrefix(method, prefix)
	}
	if method == "" {
		return ""
	}
	end := strings.IndexFunc(method[1:], func(r rune) bool { return !unicode.IsLower(r) })
	if end < 0 || strings.EqualFold(method, "flushall") || strings.EqualFold(method, "flushdb") {
		end = len(method) - 1
	}
	return strings.ToLower(method[:end+1])
}

func (m *machine) change(handle *value, method string, c *call, everything bool) {
	resource := c.option("name")
	switch {
	case resource.kind != isNothing:
	case c.arg(0).kind == isText:
		resource = c.arg(0)
	case len(handle.items) > 0 && handle.kind == isHandle:
		resource = handle.items[0]
	default:
		resource = textValue("")
	}
	op := m.serviceOp(Remote, handle, method)
	op.To, op.Detail, op.Tree, op.Flow = op.Target, Text(method), everything, mergeFlows(op.Flow, c.flow())
	op.Verb = leadingVerb(method)
	for _, op.Target = range flatten(resource).texts() {
		m.emit(op)
	}
}

// serviceOp starts an operation whose target is the handle's connection.
func (m *machine) serviceOp(kind Kind, handle *value, method string) Op {
	op := Op{Kind: kind, API: method}
	if handle.kind == isHandle {
		op.Service, _, _ = strings.Cut(handle.name, ".")
		op.Target, op.Flow = handle.text, handle.flow
	}
	if op.Target == "" && m.inMemory && (op.Service == "" || op.Service == "django") {
		op.Target = inMemory
	}
	return op
}

// query records a call that sends SQL, and reports whether it was one.
func (m *machine) query(handle *value, method string, c *call) bool {
	const methods = "execute executemany executescript exec_driver_sql exec query run prepare raw unsafe sql command " +
		"$executeRaw $executeRawUnsafe $queryRaw $queryRawUnsafe"
	connected := handle.kind == isHandle
	if !hasWord(methods, method) && (!connected || !hasWord("all get fetch", cmp.Or(method, "all"))) {
		return false
	}
	statement := c.arg(0)
	if statement.kind == isObject {
		statement = c.option("query text sql")
	}
	// Text that cannot be read counts as SQL where nothing else would be passed. Python's query takes a model.
	s := serviceOf(handle.name)
	takesSQL := connected && s != nil && s.kind == database && hasWord(methods, method) && (m.lang != Python || method != "query")
	found := false
	for _, choice := range statement.choices() {
		op := m.serviceOp(SQL, handle, method)
		op.Detail = choice.only()
		unread := op.Detail.Prefix() == "" && choice.kind != isHandle && choice.kind != isNothing && choice.kind != isFunction
		if startsSQL(op.Detail) || takesSQL && unread {
			m.emit(op)
			found = true
		}
	}
	return found
}

func startsSQL(t Text) bool {
	s := strings.TrimLeft(t.Prefix(), " \t\r\n(")
	if strings.HasPrefix(s, "-- ") || strings.HasPrefix(s, "/*") {
		return true
	}
	word := s[:nameLength(s)]
	return len(word) < len(t) && hasWord("select insert update delete drop truncate alter create replace merge grant revoke with begin pragma vacuum set copy call do", strings.ToLower(word))
}

// wipe records a method that only an ORM or a database client has and that removes data in bulk.
func (m *machine) wipe(receiver *value, method string, c *call) bool {
	if method == "delete" && len(c.all()) == 0 && receiver.kind == isUnknown { // a record or a query's rows
		m.change(receiver, method, c, false)
		return true
	}
	if method == "to_sql" && c.option("if_exists").only() == "replace" {
		m.change(union(c.arg(1), c.option("con")), "drop and rewrite", c, true)
		return true
	}
	if !hasWord("drop_all drop_database drop_collection drop_tables dropDatabase dropCollection dropTable dropSchema "+
		"deleteMany delete_many flushall flushdb flushAll flushDb", method) {
		return false
	}
	if bind := union(c.arg(0), c.option("bind")); bind.kind == isHandle {
		receiver = bind
	}
	m.change(receiver, method, c, true)
	return true
}
