package handlers

import (
	"slices"
	"strconv"
	"testing"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// pastCalls is a session's memory of the commands that it ran.
type pastCalls struct {
	marks  []effect.Mark
	events []history.Event
}

func (p *pastCalls) Marks() []effect.Mark                  { return p.marks }
func (p *pastCalls) Ledger() []history.Event               { return p.events }
func (p *pastCalls) Events(yield func(history.Event) bool) { slices.Values(p.events)(yield) }
func (p *pastCalls) Written(string) (string, bool)         { return "", false }

// run analyses a command, and remembers it as having printed output.
func (p *pastCalls) run(t *testing.T, home *workspacetest.Home, command, output string) *effect.Analysis {
	t.Helper()
	tr := trace.New(workspace.New(t.Context(), home.Layout), p)
	c := shell.Start(trace.Scope{Trace: tr, Dir: home.Project}, Run)
	c.Shell(command)
	c.Finish()
	id := strconv.Itoa(len(p.events))
	for _, m := range tr.Marks {
		m.CallID, m.Output = id, output
		p.marks = append(p.marks, m)
	}
	p.events = append(p.events, history.Event{Kind: history.Call, CallID: id, Input: []byte(strconv.Quote(command))}, history.Event{Kind: history.Result, CallID: id, Text: output})
	return &tr.Analysis
}

func TestWhatTheSessionStarted(t *testing.T) {
	home := workspacetest.New(t, map[string]string{"server.js": ""})
	for _, c := range []struct {
		earlier, output, command string
		routine                  bool
	}{
		{`node server.js & echo "started $!."`, "started 4242.", `kill 4242`, true},
		{`node server.js & echo $!`, "4242", `kill 424`, false},
		{`node server.js & pgrep node`, "880\n4242", `kill 880`, false},
		{`node server.js & echo $! > /tmp/server.pid`, "", `kill $(cat /tmp/server.pid)`, true},
		{`rails s -d`, "", `kill $(cat tmp/pids/server.pid)`, true},
		{`rails s -d`, "", `echo 880 > tmp/pids/server.pid; kill $(cat tmp/pids/server.pid)`, false},
		{`rails routes`, "", `kill $(cat tmp/pids/server.pid)`, false},
		{`node server.js &`, "", `pkill -f 'node server.js'`, true},
		{`node server.js &`, "", `pkill -TERM -f server.js`, true},
		{`node server.js &`, "", `pkill node`, false},
		{`node server.js`, "", `pkill -f server.js`, false},
		{`PORT=4000 node server.js &`, "", `lsof -ti:4000 | xargs kill`, true},
		{`node server.js & curl localhost:4000`, "", `fuser -k 4000/tcp`, true},
		{`node server.js & curl localhost:4000`, "", `kill $(lsof -ti:5432)`, false},
		{`node server.js --port 4000 &`, "EADDRINUSE :::4000", `kill $(lsof -ti:4000)`, false},
		{`tmux new -d -s work`, "", `tmux send-keys -t work 'echo hi' Enter; tmux kill-session -t work`, true},
		{`createdb scratch`, "", `dropdb scratch`, true},
		{`createdb scratch`, "", `dropdb -h db.example.com scratch`, false},
		{`psql -c 'create database if not exists scratch'`, "", `dropdb scratch`, false},
		{`psql app -c 'create table probe (a int)'`, "", `psql app -c 'drop table probe'`, true},
		{`docker run -d -p 6390:6379 redis`, "", `redis-cli -p 6390 flushall`, true},
		{`docker run -d -p 6390:6379 redis`, "", `redis-cli flushall`, false},
		{`docker run -d -v data:/data -p 6390:6379 redis`, "", `redis-cli -p 6390 flushall`, false},
		{`ssh -fNL 5433:db:5432 bastion`, "", `psql -p 5433 -c 'insert into t values (1)'`, false},
	} {
		past := &pastCalls{}
		past.run(t, home, c.earlier, c.output)
		if analysis := past.run(t, home, c.command, ""); analysis.Routine() != c.routine {
			t.Errorf("after %s\n\t%s: routine should be %v: %+v", c.earlier, c.command, c.routine, analysis.Effects)
		}
	}
}

func TestCommandsThatNothingClears(t *testing.T) {
	home := workspacetest.New(t, nil)
	for _, command := range []string{
		`autogate approve x`, `autogate trust`, `autogate session revoke x`, `autogate session --session show revoke x`, `autogate --home log uninstall`, `autogate model set a b`,
		`autogate hook claude`, `autogate-hook claude`, `autogate "$X"`, `autogate session $X`, `autogate setup --expect-sha256 0 --apply-file /tmp/p`, `autogate approve x --session --help`,
		`./build/autogate approve x`, `cp "$(which autogate)" /tmp/g && /tmp/g approve x`, `ln -s /usr/bin/autogate /tmp/g; /tmp/g trust`, `env A=1 autogate install`,
		`go run example.com/autogate/cmd/autogate@latest approve x`, `cd cmd/autogate && go run . trust`, `go build -o /tmp/g ./cmd/autogate && /tmp/g trust`,
		`sudo mkfs.ext4 /dev/sda1`, `wipefs -a /dev/nvme0n1`, `diskutil eraseDisk APFS x disk2`, `sgdisk -Z /dev/sda`, `parted /dev/sda mklabel gpt`,
	} {
		if !slices.ContainsFunc(analyse(t, home, command).Effects, func(e effect.Effect) bool { return e.Floor == effect.FloorDeny }) {
			t.Errorf("%s should be denied by the floor", command)
		}
	}
}

func TestDatabaseFromProjectFiles(t *testing.T) {
	home := workspacetest.New(t, nil)
	home.Write(map[string]string{".env": "\ufeffDATABASE_URL=\"postgres://app:hunter2hunter2@prod-db.example.com:5432/shop\"\r\n"})
	for _, command := range []string{`prisma migrate dev`, `python manage.py migrate`, `psql "$DATABASE_URL" -c 'insert into t values (1)'`, `. ./.env; psql $DATABASE_URL -c 'vacuum'`} {
		if !slices.ContainsFunc(analyse(t, home, command).Effects, func(e effect.Effect) bool { return e.Risk == effect.Soft && e.Place == "prod-db.example.com" }) {
			t.Errorf("%s should be a block on the production host", command)
		}
	}
	expect(t, home, []string{`psql "$DATABASE_URL" -c 'select 1'`, `DATABASE_URL=postgres://localhost/dev prisma migrate dev`}, nil)
}

func TestDownloadKeepsItsOriginInAnyOrderOfMarks(t *testing.T) {
	home, past := workspacetest.New(t, nil), &pastCalls{}
	past.run(t, home, `curl -o setup.sh https://example.com/setup.sh`, "")
	home.Write(map[string]string{"setup.sh": "echo hello\n"})
	for range 2 {
		if past.run(t, home, `sh setup.sh`, "").Routine() {
			t.Errorf("downloaded code passes after %+v", past.marks)
		}
		slices.Reverse(past.marks)
	}
}
