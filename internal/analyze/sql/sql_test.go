package sql

import (
	"strings"
	"testing"
)

// brief spells the operations that are not reads, with "*" after a broad one.
func brief(ops []Op) string {
	kinds := strings.Fields("unknown read create add update destroy grant configure kill shell include readfile writefile call use")
	var parts []string
	for _, op := range ops {
		if text := strings.TrimSpace(kinds[op.Kind] + " " + strings.TrimSpace(op.Target)); op.Broad {
			parts = append(parts, text+"*")
		} else if op.Kind != Read {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "; ")
}

var cases = []struct {
	dialect    Dialect
	text, want string
}{
	{Any, "select 'drop table t; --' from t -- ; delete from t", ""},
	{Any, "\ufeffSELECT 1;\r\nEXPLAIN DELETE FROM t;\r\n", ""},
	{Any, "explain (analyze) delete from t", "destroy t*"},
	{Any, "UPDATE public.users SET a = (select 1 where b) ", "update public.users*"},
	{Any, `delete from "users" where id = 7`, "destroy users"},
	{Any, "delete from t where id = 7 or 1=1", "destroy t*"},
	{Any, "with gone as (delete from t returning *) select * from gone", "destroy t*"},
	{Any, "with a(x) as (select 1), b as (select 2) select * from a", ""},
	{Any, "drop table if exists a, b; drop index i; truncate table c", "destroy a; destroy b; add i; destroy c*"},
	{Any, "create database d; create table if not exists t (a int references u(id) on delete cascade)", "create d; add t"},
	{Any, "alter table t add column a int; alter table t drop column b; alter table t alter c drop not null", "add t; destroy b; add t"},
	{Any, "insert into t values (1) on conflict do update set a = 1", "update t"},
	{Any, "select pg_terminate_backend(42)", "kill 42"},
	{Any, "select pg_terminate_backend(pid) from pg_stat_activity", "kill pid*"},
	{Any, "select dblink_exec('x'); call p(); do $$ begin end $$", "unknown; unknown; unknown"},
	{Any, "begin tran delete from t; set nocount on drop table u; select 1 update v set a = 1", "destroy t*; destroy u; update v*"},
	{Any, "create table x as with a as (delete from t returning *) select * from a", "create x; destroy t*"},
	{Any, "select a from t for update of t; declare c cursor for select rank() over (partition by a) from t; reset all", ""},
	{Any, "select * from 'a.csv'", "readfile a.csv"},
	{Any, "create temp table t (a int) on commit delete rows", "create t"},
	{Postgres, `\x \\ drop table t`, "destroy t"},
	{MySQL, "\\d //\nselect 1//", "unknown"},
	{Any, "grant all on t to ann; alter system set a = 1", "grant ann; configure system"},
	{Any, `select '\''; drop table t; -- '`, "destroy t"},
	{Postgres, `select '\'; drop table t; -- '`, "destroy t"},
	{Postgres, "/* /* */ ' */ drop table t; -- '", "destroy t"},
	{Postgres, "select $a$ ; drop table t $a$", ""},
	{Postgres, "\\dt\n\\x \\! ls\n\\i a.sql\n\\o out.txt\nselect 'x' \\gexec", "shell ls; include a.sql; writefile out.txt; unknown"},
	{Postgres, `\copy (select 1) to 'a.csv' csv`, "writefile a.csv"},
	{Postgres, "copy t to program 'ls'", "unknown"},
	{MySQL, "/*!50000 drop table t */; # drop table u", "destroy t"},
	{MySQL, "select 1--1; use d; drop table `t`", "use d; destroy t"},
	{MySQL, "select * from t\\G system ls", "shell ls"},
	{SQLite, ".tables\n.shell ls\n.once a.txt\nselect writefile('a', 'b');", "shell ls; writefile a.txt; unknown"},
	{SQLite, "create trigger g after insert on t begin delete from u; end;", "create g; destroy u*"},
}

func TestCallsOfUnknownFunctions(t *testing.T) {
	for text, want := range map[string]string{
		"select archive_orders()":                                         "call",
		"select * from billing.charge_all()":                              "call",
		"select count(*), date_trunc('day', at) from a where b in (1, 2)": "",
		"select x::numeric(4) from (values (1)) as t(x)":                  "",
	} {
		if got := brief(Analyze(text, Postgres)); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAnalyze(t *testing.T) {
	for _, c := range cases {
		if got := brief(Analyze(c.text, c.dialect)); got != c.want {
			t.Errorf("%s\n\tgot %q, want %q", c.text, got, c.want)
		}
	}
}

// FuzzAnalyze checks that no text hides a statement that comes before it.
func FuzzAnalyze(f *testing.F) {
	for _, c := range cases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if ops := Analyze("drop table t;"+text, Any); len(ops) == 0 || ops[0].Kind != Destroy {
			t.Errorf("the first statement is lost: %v", ops)
		}
	})
}
