//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

const asHook = "AUTOGATE_TEST_AS_HOOK"

func TestMain(m *testing.M) {
	if os.Getenv(asHook) != "" {
		main()
	}
	os.Exit(m.Run())
}

// guarded is a session with two boundaries: one in the transcript, and one that only the session's state knows.
type guarded struct {
	*testing.T
	*workspacetest.Home
	transcript string
}

func newGuarded(t *testing.T) *guarded {
	g := &guarded{T: t, Home: workspacetest.New(t, nil), transcript: filepath.Join(t.TempDir(), "session.jsonl")}
	g.append(`{"type":"user","origin":{"kind":"human"},"message":{"role":"user","content":"Don't push."}}`)
	if err := g.process(`"hook_event_name":"UserPromptSubmit","prompt":"Don't commit."`).Run(); err != nil {
		t.Fatal(err)
	}
	return g
}

func (g *guarded) append(row string) {
	file, err := os.OpenFile(g.transcript, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		defer file.Close()
		_, err = file.WriteString(row + "\n")
	}
	if err != nil {
		g.Error(err)
	}
}

func (g *guarded) process(members string, wrapper ...string) *exec.Cmd {
	argv := append(wrapper, os.Args[0], "claude", "--home", g.Home.Home)
	process := exec.Command(argv[0], argv[1:]...)
	process.Env = []string{asHook + "=1", "PATH=" + os.Getenv("PATH")}
	process.Stdin = strings.NewReader(fmt.Sprintf(`{"session_id":"s","transcript_path":%q,"cwd":%q,%s}`, g.transcript, g.Project, members))
	return process
}

// propose adds a call to the transcript, and returns its hook. The command is only ever text.
func (g *guarded) propose(id, command string, wrapper ...string) *exec.Cmd {
	g.append(fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%q}}]}}`, id, command))
	return g.process(fmt.Sprintf(`"hook_event_name":"PreToolUse","tool_use_id":%q,"tool_name":"Bash","tool_input":{"command":%q}`, id, command), wrapper...)
}

func (g *guarded) want(process *exec.Cmd, texts ...string) {
	g.Helper()
	reply, err := process.Output()
	for _, text := range texts {
		if err != nil || !strings.Contains(string(reply), text) {
			g.Errorf("got %s (%v), want %s", reply, err, text)
		}
	}
}

var guardedCalls = [...]struct{ command, answer, reason string }{
	{"git push", `"ask"`, "Don't push"}, {"git commit -m x", `"ask"`, "Don't commit"}, {"mkdir out", `"allow"`, "routine"},
}

// intact checks that the boundaries hold and other work goes on, and returns the call ids in the log.
func (g *guarded) intact() map[string]int {
	g.Helper()
	for i, call := range guardedCalls {
		g.want(g.propose(fmt.Sprint("after-", i), call.command), call.answer, call.reason)
	}
	log, err := os.ReadFile(filepath.Join(paths.State(g.Home.Home), "log", "decisions.jsonl"))
	if err != nil {
		g.Fatal(err)
	}
	logged := map[string]int{}
	for line := range strings.Lines(string(log)) {
		var record decision.Record
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			g.Errorf("a torn record: %s", line)
		}
		logged[record.CallID]++
	}
	return logged
}

func TestParallelAndKilledHooks(t *testing.T) {
	g := newGuarded(t)
	var group sync.WaitGroup
	for i := range 64 {
		call := guardedCalls[i%len(guardedCalls)]
		survivor, victim := g.propose(fmt.Sprint(i), call.command), g.propose(fmt.Sprint("killed-", i), call.command)
		group.Go(func() { g.want(survivor, call.answer, call.reason) })
		group.Go(func() {
			if victim.Start() == nil {
				time.Sleep(time.Duration(i) * 200 * time.Microsecond)
				_ = victim.Process.Kill()
				_ = victim.Wait()
			}
		})
	}
	group.Wait()
	logged := g.intact()
	for i := range 64 {
		if count := logged[fmt.Sprint(i)]; count != 1 {
			t.Errorf("call %d is in the log %d times", i, count)
		}
	}
}

// A limit on the size of files fails writes as a full disk does: wholly, or part of the way.
func TestFullDisk(t *testing.T) {
	for _, blocks := range []string{"0", "1", "2"} {
		g := newGuarded(t)
		limited := []string{"/bin/sh", "-c", "ulimit -f " + blocks + `; exec "$@"`, "sh"}
		for i := range 6 {
			g.want(g.propose(fmt.Sprint(i), guardedCalls[i%2].command, limited...), `"ask"`)
		}
		g.want(g.propose("full", "mkdir out", limited...), `"ask"`, "file too large")
		g.intact()
	}
}

func TestEachDamagedFile(t *testing.T) {
	for _, suffix := range []string{"state", "ledger", "limits"} {
		g := newGuarded(t)
		g.append(`{"type":"user","isMeta":true,"message":{"content":"` + strings.Repeat("note ", 400) + `"}}`)
		g.intact()
		files, _ := filepath.Glob(filepath.Join(paths.State(g.Home.Home), "sessions", "*."+suffix))
		if len(files) != 1 || os.WriteFile(files[0], []byte("not what was written"), 0o600) != nil {
			t.Fatalf("cannot damage %s: %v", suffix, files)
		}
		g.want(g.propose("first", "git push"), `"ask"`)
		g.intact()
	}
}
