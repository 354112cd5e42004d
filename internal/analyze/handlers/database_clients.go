package handlers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/sql"
	"github.com/autogate/autogate/internal/names"
)

func atPostgres(in *Invocation) {
	db := database{
		host: in.address(cmp.Or(in.Value("-h --host"), firstSet("PGHOST PGHOSTADDR PGSERVICE", in.setting))),
		port: cmp.Or(in.Value("-p --port"), in.setting("PGPORT"), "5432"), name: in.setting("PGDATABASE"),
	}
	db = db.at(in.address(in.Value("--maintenance-db"))).at(in.address(cmp.Or(in.Value("-d --dbname"), in.Operand(0))))
	in.db = &db
}

func runsPsql(in *Invocation) {
	dialect := sql.Postgres
	if address := in.Operand(0); strings.Contains(address, "://") && !strings.HasPrefix(address, "postgres") {
		dialect = sql.Any // a script's connection to another sort of server
	}
	pasted := strings.Contains(strings.Join(in.Values("-v --set --variable"), ""), ";") // a variable is pasted into statements
	if pasted || strings.HasPrefix(in.Value("-o --output"), "|") {
		unknown(in)
	}
	// Statements share one connection, so a \c in one holds for the next.
	var statements []string
	if commands := in.Values("-c --command"); len(commands) > 0 {
		statements = []string{strings.Join(commands, "\n;\n")}
	}
	in.db.session(in, dialect, statements, in.Values("-f --file"))
}

// atMySQL takes a live database first, if several are named.
func atMySQL(in *Invocation) {
	host := cmp.Or(in.Value("-h --host"), in.Value("--login-path --defaults-file --defaults-extra-file"), in.setting("MYSQL_HOST"))
	name := cmp.Or(in.Value("-D --database"), in.Operand(max(0, slices.IndexFunc(in.Operands, effect.LooksProduction))))
	db := database{host: in.address(host), port: cmp.Or(in.Value("-P --port"), "3306")}.at(name)
	in.db = &db
}

func runsMySQL(in *Invocation) {
	in.db.session(in, sql.MySQL, in.Values("-e --execute --init-command"), nil)
}

func runsSQLite(in *Invocation) { in.opensDatabaseFile(sql.SQLite) }
func runsDuckDB(in *Invocation) { in.opensDatabaseFile(sql.Any) }

func (in *Invocation) opensDatabaseFile(dialect sql.Dialect) {
	db := database{file: cmp.Or(in.Operand(0), ":memory:")}
	if strings.HasPrefix(db.file, "file:") {
		db = db.at(db.file)
	} else if strings.HasPrefix(db.file, "md:") {
		db = database{host: "motherduck", name: db.file}
	}
	if db.file != "" && db.file != ":memory:" && in.Resolve(db.file) != "" {
		in.outputsFrom(in.Read(db.file))
	}
	db.session(in, dialect, append(in.Values("-cmd -c -s"), in.OperandsFrom(1)...), in.Values("-init -f"))
}

// runsOtherSQL takes its statements from the options that the spec's target names.
func runsOtherSQL(in *Invocation) {
	db := database{host: cmp.Or(in.Value("-h --host -S --server"), in.Where, in.Operand(0)), port: in.Value("--port"), name: in.Value("-d --database")}.at(in.Value("--url"))
	if strings.Contains(db.host, "://") {
		db = db.at(db.host)
	}
	in.db = &db
	db.session(in, sql.Any, in.Values(in.Spec().Target), in.Values("-f -i --file --filename --queries-file"))
}

// runsBatch is for Transact-SQL, whose statements need no separator.
func runsBatch(in *Invocation) {
	runsOtherSQL(in)
	if anyListed("drop delete truncate update insert alter merge exec execute", splitWords(in.Value("-q")+" "+in.Value("-Q")+" "+in.Text(in.Stdin))) {
		in.db.whole(in, sql.Unknown, "a batch")
	}
}

const redisReads = "ping echo info dbsize time select auth keys scan exists type ttl pttl get mget getrange strlen getbit bitcount pfcount randomkey dump monitor subscribe psubscribe " +
	"hget hmget hgetall hkeys hvals hlen hexists hscan lrange llen lindex lpos smembers sismember scard sscan sinter sunion sdiff srandmember role lastsave command object pubsub " +
	"zrange zrevrange zrangebyscore zrevrangebyscore zcard zcount zscore zrank zrevrank zscan xrange xrevrange xlen xinfo xpending xread json.get ft.search ft.info quit"

func runsRedis(in *Invocation) {
	db := database{host: in.address(in.Value("-h")), port: cmp.Or(in.Value("-p"), "6379")}.at(in.address(in.Value("-u")))
	commands := [][]string{in.Operands}
	switch {
	case len(in.Operands) > 0:
	case in.Piped:
		for line := range strings.Lines(in.Text(in.Stdin)) {
			commands = append(commands, strings.Fields(line))
		}
	case !in.Has("--scan --bigkeys --memkeys --stat --latency"):
		in.Interactive()
	}
	for _, words := range commands {
		if len(words) > 0 {
			db.redisCommand(in, strings.ToLower(words[0]), words[1:])
		}
	}
}

func (db database) redisCommand(in *Invocation, verb string, args []string) {
	op := sql.Op{Verb: verb, Noun: "key", Target: append(args, "")[0]}
	switch {
	case listed(redisReads, verb), listed("config client memory slowlog cluster latency acl", verb) && listed("get list usage stats doctor info nodes latest whoami len", strings.ToLower(op.Target)):
		if op.Kind = sql.Read; verb == "config" && slices.ContainsFunc(args, selectsRedisPassword) {
			printsSecret(in)
		}
	case listed("flushall flushdb", verb):
		op = sql.Op{Kind: sql.Destroy, Verb: "flush", Noun: "database", Target: "redis", Values: []string{"cache"}, Broad: true}
	case listed("del unlink", verb):
		if in.Has("-x") {
			args = append(args, in.Derived("$(input)"))
		}
		for _, key := range args {
			db.does(in, sql.Op{Kind: sql.Destroy, Verb: "delete", Noun: "key", Target: key})
		}
		return
	case listed("hdel srem zrem lrem ltrim lpop rpop spop getdel xdel xtrim zremrangebyscore zremrangebyrank", verb):
		op.Kind = sql.Destroy
	case listed("set setex setnx mset append incr incrby decr decrby hset hmset hincrby lpush rpush sadd zadd xadd expire persist publish json.set save bgsave", verb):
		op.Kind = sql.Update
	case listed("config client cluster acl shutdown replicaof slaveof debug module failover", verb):
		op.Kind = sql.Configure
	}
	db.does(in, op)
}

// selectsRedisPassword reports whether a pattern of "config get" takes in a password.
func selectsRedisPassword(pattern string) bool {
	return slices.ContainsFunc([]string{"requirepass", "masterauth"}, func(setting string) bool {
		matches, _ := path.Match(strings.ToLower(pattern), setting)
		return matches
	})
}

func atMongo(in *Invocation) {
	db := database{host: names.Host(in.Value("-h --host")), port: cmp.Or(in.Value("--port"), "27017"), name: in.Value("-d --db")}.at(in.address(in.Value("--uri")))
	for _, operand := range in.Operands {
		if operand = in.address(operand); strings.Contains(operand, "://") {
			db = db.at(operand)
		}
	}
	in.db = &db
}

func runsMongoShell(in *Invocation) {
	db, scripts := *in.db, in.Values("-f --file")
	for _, operand := range in.Operands {
		switch operand = in.address(operand); {
		case strings.HasSuffix(operand, ".js"):
			scripts = append(scripts, operand)
		case !strings.ContainsAny(operand, "/:."):
			db = db.at(operand)
		case !strings.Contains(operand, "://"):
			db = db.at("mongodb://" + operand)
		}
	}
	code := strings.Join(in.Values("--eval"), "\n") + in.input(scripts, nil)
	if code == "" {
		in.Interactive()
	} else if code, ok := in.Code(in.Program, code); ok {
		db.mongoScript(in, code)
	}
}

const mongoCalls = "find findOne count countDocuments estimatedDocumentCount distinct aggregate limit skip sort project pretty toArray forEach map explain stats length " +
	"getCollection getCollectionNames getCollectionInfos getIndexes getName getSiblingDB serverStatus currentOp version hello status print printjson log stringify keys " +
	"ObjectId ISODate Date NumberLong function if for insertOne insertMany insert createIndex createCollection updateOne updateMany replaceOne deleteOne deleteMany remove drop dropDatabase"

// mongoScript knows a script only if it knows every function that it calls.
func (db database) mongoScript(in *Invocation, code string) {
	if strings.Contains(code, "getSiblingDB") || strings.Contains(code, "use ") {
		db.name = ""
	}
	db.whole(in, sql.Read, "find")
	db.callsMethods(in, code)
	calls := strings.Split(code, "(")
	for _, before := range calls[:len(calls)-1] {
		before = strings.TrimSpace(before)
		name := before[strings.LastIndexAny(before, " \n\t.,:;{[=>")+1:]
		pings := listed("runCommand adminCommand", name) && len(calls) == 2 && strings.Contains(calls[1], "ping") && !strings.Contains(calls[1], ",")
		if name != "" && !listed(mongoCalls, name) && !pings {
			db.whole(in, sql.Unknown, name)
			return
		}
	}
	if strings.Contains(code, "$out") || strings.Contains(code, "$merge") || strings.Contains(code, "process.") {
		db.whole(in, sql.Unknown, "a script")
	}
}

// atBroker makes adding to a message broker on this machine routine.
func atBroker(in *Invocation) {
	_, port, _ := strings.Cut(in.Where, ":")
	in.throwAway = in.Where != "" && !strings.ContainsAny(in.Where, " ,") && database{host: names.Host(in.Where), port: port}.place(in) == ""
	notesProduction(in)
}
