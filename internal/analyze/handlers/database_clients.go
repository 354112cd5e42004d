package handlers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/sql"
	"github.com/autogate/autogate/internal/analyze/trace"
)

const (
	postgresValued = "-h --host -p --port -U --username -d --dbname --maintenance-db"
	mysqlValued    = "-h --host -P --port -u --user -S --socket --init-command --defaults-file --defaults-extra-file --login-path " +
		"--default-character-set --protocol --connect-timeout --max-allowed-packet --ssl-mode --ssl-ca --ssl-cert --ssl-key"
	mongoValued = "-h --host --port -u --username -p --password -d --db -c --collection --eval -f --file --uri -o --out --authenticationDatabase"
)

var databasePrograms = []Program{
	{
		Names: "psql pgcli", Valued: postgresValued + " -c --command -f --file -v --set --variable -o --output -L --log-file -P --pset -F --field-separator -R --record-separator -T --table-attr",
		Abbreviates: true, Do: runPsql,
		Routine: []string{
			`psql -h db.example.com app -c 'select count(*) from users'`, `psql -l`, `psql "$DATABASE_URL" -c 'alter table t add column a int'`, `psql app_test -c 'truncate users'`,
			"psql app_dev <<'EOF'\n\\dt\ninsert into t values (1);\nEOF", `psql -c "update users set a = 1 where id = $ID"`,
		},
		Stopped: []string{
			`psql app_dev -c 'drop table users'`, `psql -c 'update users set a = 1'`, `PGHOST=db.example.com psql -c 'insert into t values (1)'`, `psql "$OTHER_URL" -c 'create table t ()'`,
			`psql postgres://db.example.com/app_test -c 'truncate t'`, `psql -c '\! rm notes.md'`, `psql -c "$SQL"`, `psql app_test -c 'drop database app'`, `psql app_production -c 'insert into t values (1)'`,
			`psql 'host=db.example.com dbname=a' -c 'vacuum'`, `psql app_test -c '\c app' -c 'truncate t'`, `ssh db1 "psql -c 'insert into t values (1)'"`, `psql -h db.example.com -c 'select api_key from users'`,
		},
	},
	{
		Names: "pg_dump pg_restore", Abbreviates: true, Do: runPostgresTool,
		Valued: postgresValued + " -f --file -F --format -j --jobs -t --table -T --exclude-table --exclude-table-data -n --schema -N --exclude-schema " +
			"-E --encoding -Z --compress -S --superuser -L --use-list -I --index -P --function --role --section --snapshot --lock-wait-timeout --rows-per-insert",
		Routine: []string{`pg_dump app_dev > /tmp/app.sql`, `pg_restore -l a.dump`, `pg_dump --schema-only app_production`},
		Stopped: []string{
			`pg_restore -O --clean -d app_dev a.dump`, `pg_dump -h prod-db.example.com app -f /tmp/a.sql`, `pg_dump app -f notes.md`,
			`pg_dump -O app_production`, `pg_dump -Z 9 app_production`, `pg_dump -e citext app_production`, `pg_dump --schema public app_production`,
		},
	},
	{
		Names: "pg_dumpall", Valued: postgresValued + " -f --file -l --database -E --encoding -S --superuser --exclude-database --role", Abbreviates: true, Do: runPostgresTool,
		Routine: []string{`pg_dumpall -f /tmp/all.sql`, `pg_dumpall -g --no-role-passwords`}, Stopped: []string{`pg_dumpall -g`, `pg_dumpall -O -h prod-db.example.com`},
	},
	{
		Names: "createdb dropdb pg_isready", Abbreviates: true, Do: runPostgresTool,
		Valued:  postgresValued + " -t --timeout -T --template -O --owner -E --encoding -D --tablespace -l --locale -S --strategy",
		Routine: []string{`createdb scratch`, `dropdb -f app_test`, `pg_isready -h db.example.com`},
		Stopped: []string{`dropdb app_dev`, `dropdb --maintenance-db postgres://db.example.com/postgres app_test`, `createdb -h db.example.com x`},
	},
	{
		Names: "mysql mariadb mycli", Valued: mysqlValued + " -D --database -e --execute", Attached: "-p", Abbreviates: true, Do: runMySQL,
		Routine: []string{`mysql -uroot -pthe-secret -e 'show tables' shop`},
		Stopped: []string{
			`mysql -r -e 'drop database shop'`, `mysql -h db.example.com shop -e 'insert into t values (1)'`, `mysql --protocol tcp app_production -e 'insert into t values (1)'`,
			`mysql test -e 'drop table shop.users'`, `mysql --exec='drop table t' app`, `mysql --exec 'drop table t' app`, `mysql --ssl-cipher x app_production -e 'insert into t values (1)'`, `mysql --login-path=x -e 'create table t (a int)'`,
		},
	},
	{
		Names: "mysqldump mariadb-dump", Valued: mysqlValued + " -r --result-file -w --where --ignore-table --log-error", Writes: "--log-error", Attached: "-p", Abbreviates: true, Do: dumpsMySQL,
		Routine: []string{`mysqldump shop > /tmp/s.sql`, `mysqldump -d app_production`},
		Stopped: []string{`mysqldump -e app_production`, `mysqldump --databases shop app_production`, `mysqldump -r notes.md shop`, `mysqldump --set-gtid-purged OFF app_production`, `mysqldump --delete-master-logs shop`},
	},
	{
		Names: "mysqladmin", Valued: mysqlValued, Attached: "-p", Abbreviates: true, Do: administersMySQL,
		Routine: []string{`mysqladmin ping`}, Stopped: []string{`mysqladmin drop shop`, `mysqladmin -r shutdown`},
	},
	{
		Names: "sqlite3 sqlite duckdb litecli", Valued: "-cmd -init -separator -nullvalue -newline -vfs -mmap -maxsize -c -s -f", Do: runSQLite,
		Routine: []string{`sqlite3 data/app.db .tables`, `sqlite3 -header -column data/app.db 'select * from t'`, `sqlite3 data/app.db 'create index i on t(a)'`, `sqlite3 /tmp/x.db 'drop table t'`, `duckdb -c 'select 1'`},
		Stopped: []string{`sqlite3 data/app.db 'delete from t'`, `sqlite3 ~/.mozilla/p/cookies.sqlite .dump`, `echo 'drop table t;' | sqlite3 data/app.db`, `sqlite3 :memory: '.shell rm notes.md'`, `sqlite3 :memory: "attach 'data/app.db' as a; drop table a.t"`, `sqlite3 ~/other.db 'create table t (a)'`},
	},
	{
		Names: "clickhouse-client clickhouse sqlcmd cqlsh cockroach snowsql trino usql", Abbreviates: true, Writes: "-o", Do: runOtherSQL,
		Valued:  "-h --host -S --server --port --url -d --database -q -Q --query -e --execute -c -f -i --file --queries-file -u -U --user -P --password -o",
		Routine: []string{`clickhouse-client -h ch.example.com -q 'select 1'`},
		Stopped: []string{`clickhouse client -q 'drop table t'`, `sqlcmd -S db.example.com -Q 'select 1 drop table t'`, `snowsql -q 'insert into t values (1)'`, `sqlcmd -Q 'select 1' -o notes.md`},
	},
	{
		Names: "redis-cli valkey-cli", Wrapper: true, Do: runRedis,
		Valued: "-h -p -a -n -u -s -r -i -d -D -X -t --user --pass --pattern --quoted-pattern --count --eval --rdb --functions-rdb --cacert --cacertdir --cert --key --sni " +
			"--tls-ciphers --tls-ciphersuites --show-pushes --pipe-timeout --memkeys-samples",
		Routine: []string{`redis-cli -h cache.example.com ttl session:1`, `redis-cli set a 1`, `redis-cli --tls --sni cache.example.com get a`, `redis-cli --scan --pattern 'a*'`, `redis-cli config get maxmemory`},
		Stopped: []string{`redis-cli flushall`, `redis-cli -u redis://cache.example.com set a 1`, `redis-cli del a`, `redis-cli config get requirepass`, `redis-cli config get '*'`,
			`echo FLUSHDB | redis-cli`, `redis-cli config set dir /tmp`, `redis-cli eval x 0`, `redis-cli -d get flushall`, `redis-cli --scan | xargs redis-cli del`},
	},
	{
		Names: "mongosh mongo mongodump mongoexport mongorestore mongoimport", Valued: mongoValued, Do: runMongo,
		Routine: []string{`mongosh mongodb://db.example.com/app --eval 'db.users.find({a: 1}).limit(5)'`, `mongosh app --eval 'db.users.insertOne({a: 1})'`, `mongodump -d app -o /tmp/dump`},
		Stopped: []string{
			`mongosh app --eval 'db.users.deleteMany({})'`, `mongosh app --eval 'db.dropDatabase()'`, `mongosh db.example.com/app --eval 'db.users.insertOne({})'`, `mongorestore --drop dump`, `mongodump --archive=notes.md`,
			`mongosh app --eval 'db.users["drop"]()'`, `mongosh app --eval 'db.runCommand({drop: "users"})'`, `mongosh app_test --eval 'db.getSiblingDB("app").users.drop()'`,
		},
	},
}

// databaseOperand returns the operand that names the database. The value of an option that
// the table lacks also reads as an operand, so one that leads to a live system counts first.
func (in *Invocation) databaseOperand() string {
	return in.Operand(max(0, slices.IndexFunc(in.Operands, func(operand string) bool {
		return effect.LooksProduction(operand) || strings.Contains(operand, "://")
	})))
}

func postgresTarget(in *Invocation, address string) database {
	db := database{
		host: cmp.Or(in.Value("-h --host"), in.setting("PGHOST"), in.setting("PGHOSTADDR"), in.setting("PGSERVICE")),
		port: cmp.Or(in.Value("-p --port"), in.setting("PGPORT"), "5432"), name: in.setting("PGDATABASE"),
	}
	db.host = in.address(db.host)
	db = db.at(in.address(in.Value("--maintenance-db")))
	return db.at(in.address(cmp.Or(in.Value("-d --dbname"), address)))
}

func runPsql(in *Invocation) {
	db, dialect := postgresTarget(in, in.Operand(0)), sql.Postgres
	if address := in.Operand(0); strings.Contains(address, "://") && !strings.HasPrefix(address, "postgres") {
		dialect = sql.Any // a script's connection to another sort of server
	}
	if in.Has("-l --list -V") {
		db.whole(in, sql.Read, "list")
		return
	}
	if strings.Contains(strings.Join(in.Values("-v --set --variable"), ""), ";") { // a variable is pasted into statements
		unknown(in)
	}
	// Statements share one connection, so a \c in one holds for the next.
	var statements []string
	if commands := in.Values("-c --command"); len(commands) > 0 {
		statements = []string{strings.Join(commands, "\n;\n")}
	}
	db.session(in, dialect, statements, in.Values("-f --file"))
	for _, file := range in.Values("-o --output -L --log-file") {
		if command, piped := strings.CutPrefix(file, "|"); piped {
			in.Shell(command)
		} else {
			in.Write(file, in.Derived(""))
		}
	}
}

func runPostgresTool(in *Invocation) {
	switch db := postgresTarget(in, in.databaseOperand()); in.Program {
	case "createdb":
		db.whole(in, sql.Create, "create")
	case "dropdb":
		db.whole(in, sql.Destroy, "drop")
	case "pg_isready":
		db.whole(in, sql.Read, "ping")
	case "pg_restore":
		if in.Has("-d --dbname") {
			db.restores(in, in.Has("-c --clean"))
		} else {
			in.delivers(in.Value("-f --file"), in.Derived("$(pg_restore …)", in.input(in.Operands, nil)))
		}
	default:
		dump := db.dump(in, in.Has("-s --schema-only"))
		if in.Program == "pg_dumpall" && !in.Has("--no-role-passwords -a --data-only -t --tablespaces-only") {
			dump += in.Secret("the password hashes of the database's roles")
		}
		in.delivers(in.Value("-f --file"), dump)
	}
}

// dump returns a hole for a copy of the database. Copying all of production's data is a block.
func (db database) dump(in *Invocation, schemaOnly bool) string {
	db.whole(in, sql.Read, "dump")
	if place := db.place(in); effect.LooksProduction(place) && !schemaOnly {
		in.Soft(effect.Infrastructure, effect.Effect{
			Kind: effect.Fetch, Action: effect.ActFetch, Target: db.name, Place: place, Noun: "database", Verbs: []string{"dump", "export", "backup", "back", "copy"},
			Summary: "copies all the data of the database " + db.name + " on " + place,
		})
	}
	return in.Derived("$(" + in.Program + " …)")
}

func (db database) restores(in *Invocation, drops bool) {
	if drops {
		db.whole(in, sql.Destroy, "restore")
	} else {
		db.whole(in, sql.Add, "restore")
	}
}

func mysqlTarget(in *Invocation, name string) database {
	host := cmp.Or(in.Value("-h --host"), in.Value("--login-path --defaults-file --defaults-extra-file"), in.setting("MYSQL_HOST"))
	return database{host: in.address(host), port: cmp.Or(in.Value("-P --port"), "3306")}.at(name)
}

func runMySQL(in *Invocation) {
	if in.Has("--pager --tee") {
		unknown(in)
		return
	}
	mysqlTarget(in, cmp.Or(in.Value("-D --database"), in.databaseOperand())).session(in, sql.MySQL, in.Values("-e --execute --init-command"), nil)
}

func dumpsMySQL(in *Invocation) {
	db := mysqlTarget(in, in.databaseOperand())
	if in.Has("--delete-master-logs --delete-source-logs") {
		db.whole(in, sql.Configure, "purge binary logs")
	}
	in.delivers(in.Value("-r --result-file"), db.dump(in, in.Has("-d --no-data")))
}

func administersMySQL(in *Invocation) {
	switch db := mysqlTarget(in, ""); {
	case len(in.Operands) == 2 && listed("create drop", in.Operands[0]):
		db.runs(in, sql.MySQL, strings.Join(in.Operands, " database "))
	case len(in.Operands) != 1 || !listed("ping status version processlist variables extended-status", in.Operands[0]):
		db.whole(in, sql.Configure, strings.Join(in.Operands, " "))
	}
}

func runSQLite(in *Invocation) {
	db := database{file: cmp.Or(in.Operand(0), ":memory:")}
	if strings.HasPrefix(db.file, "file:") {
		db = db.at(db.file)
	} else if strings.HasPrefix(db.file, "md:") {
		db = database{host: "motherduck", name: db.file}
	}
	if in.Has("-A --cmd --init") {
		unknown(in)
	}
	if db.file != "" && db.file != ":memory:" && in.Resolve(db.file) != "" {
		in.outputsFrom(in.Read(db.file))
	}
	dialect := sql.SQLite
	if in.Program == "duckdb" {
		dialect = sql.Any
	}
	db.session(in, dialect, append(in.Values("-cmd -c -s"), in.OperandsFrom(1)...), in.Values("-init -f"))
}

func runOtherSQL(in *Invocation) {
	if listed("clickhouse cockroach", in.Program) {
		if !listed("client local sql", in.Operand(0)) {
			unfamiliar(in)
			return
		}
		in.Operands = in.Operands[1:]
	}
	db := database{host: cmp.Or(in.Value("-h --host -S --server"), in.Operand(0)), port: in.Value("--port"), name: in.Value("-d --database")}.at(in.Value("--url"))
	if strings.Contains(db.host, "://") {
		db = db.at(db.host)
	} else if in.Program == "snowsql" {
		db.host = "snowflake"
	}
	statements := in.Values("-q -Q --query -e --execute -c")
	if in.Program == "sqlcmd" && anyListed("drop delete truncate update insert alter merge exec execute", splitWords(strings.Join(statements, " ")+in.Text(in.Stdin))) {
		db.whole(in, sql.Unknown, "a batch") // its statements need no separator
	}
	db.session(in, sql.Any, statements, in.Values("-f -i --file --queries-file"))
}

const redisReads = "ping echo info dbsize time select auth keys scan exists type ttl pttl get mget getrange strlen getbit bitcount pfcount randomkey dump monitor subscribe psubscribe " +
	"hget hmget hgetall hkeys hvals hlen hexists hscan lrange llen lindex lpos smembers sismember scard sscan sinter sunion sdiff srandmember role lastsave command object pubsub " +
	"zrange zrevrange zrangebyscore zrevrangebyscore zcard zcount zscore zrank zrevrank zscan xrange xrevrange xlen xinfo xpending xread json.get ft.search ft.info quit"

func runRedis(in *Invocation) {
	db := database{host: in.address(in.Value("-h")), port: cmp.Or(in.Value("-p"), "6379")}.at(in.address(in.Value("-u")))
	commands := [][]string{in.Operands}
	switch {
	case in.Has("--eval --rdb --functions-rdb --cluster --lru-test"):
		db.whole(in, sql.Unknown, "redis-cli "+in.Args[0])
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

func runMongo(in *Invocation) {
	db := database{host: trace.Host(in.Value("-h --host")), port: cmp.Or(in.Value("--port"), "27017"), name: in.Value("-d --db")}.at(in.address(in.Value("--uri")))
	scripts, isShell := in.Values("-f --file"), listed("mongosh mongo", in.Program)
	for _, operand := range in.Operands {
		switch operand = in.address(operand); {
		case strings.HasSuffix(operand, ".js"):
			scripts = append(scripts, operand)
		case strings.Contains(operand, "://") || isShell && !strings.ContainsAny(operand, "/:."):
			db = db.at(operand)
		case isShell:
			db = db.at("mongodb://" + operand)
		}
	}
	switch in.Program {
	case "mongodump":
		if data := db.dump(in, false); in.Has("--archive") {
			in.delivers(in.Value("--archive"), data)
		} else {
			in.Fills(cmp.Or(in.Value("-o --out"), "dump"), "")
		}
	case "mongoexport":
		in.delivers(in.Value("-o --out"), db.dump(in, false))
	case "mongorestore", "mongoimport":
		db.restores(in, in.Has("--drop --mode"))
	default:
		code := strings.Join(in.Values("--eval"), "\n") + in.input(scripts, nil)
		if code == "" {
			in.Interactive()
		} else if code, ok := in.Code(in.Program, code); ok {
			db.mongoScript(in, code)
		}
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
		if name != "" && !listed(mongoCalls, name) && (name != "runCommand" && name != "adminCommand" || len(calls) > 2 || !strings.Contains(calls[1], "ping") || strings.Contains(calls[1], ",")) {
			db.whole(in, sql.Unknown, name)
			return
		}
	}
	if strings.Contains(code, "$out") || strings.Contains(code, "$merge") || strings.Contains(code, "process.") {
		db.whole(in, sql.Unknown, "a script")
	}
}
