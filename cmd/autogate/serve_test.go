package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/forward"
	"github.com/autogate/autogate/internal/session/redisstore/redistest"
)

const (
	routineCall = "echo hello"
	riskyCall   = "terraform destroy -auto-approve"
)

func decideBody(callID, command string) string {
	return fmt.Sprintf(`{"session":"s","callId":%q,"cwd":"/srv/app","cannotAsk":true,"tool":"Bash","input":{"command":%q}}`, callID, command)
}

// blockingModel returns settings that name a model which blocks every call.
func blockingModel(t *testing.T) (settings string, model *httptest.Server) {
	model = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"id":"1","choices":[{"finish_reason":"stop","message":{"role":"assistant",
			"content":"<block>yes</block><reason>scripted refusal</reason><category>shared-infrastructure</category>"}}]}`)
	}))
	t.Cleanup(model.Close)
	return fmt.Sprintf(`{"classifier": {"provider": "openai", "model": "m", "baseURL": %q, "maxRetries": 0,
		"maxDenialsInRow": 1000, "maxDenialsTotal": 1000}}`, model.URL), model
}

func inParallel(count int, decide func(i int) decision.Record) []decision.Record {
	records := make([]decision.Record, count)
	var group sync.WaitGroup
	for i := range count {
		group.Go(func() { records[i] = decide(i) })
	}
	group.Wait()
	return records
}

func TestReplicasShareCountersAndApprovalsExactly(t *testing.T) {
	redis, _ := redistest.Start(t)
	settings, _ := blockingModel(t)
	replicas := []*replica{startReplica(t, settings, "--redis", redis), startReplica(t, settings, "--redis", redis)}
	round := func(name string) []decision.Record {
		return inParallel(24, func(i int) decision.Record { return replicas[i%2].decide(decideBody(fmt.Sprint(name, i), riskyCall)) })
	}

	denied := round("first")
	slices.SortFunc(denied, func(a, b decision.Record) int { return a.DenialsTotal - b.DenialsTotal })
	for i, record := range denied {
		if record.Decision != decision.Deny || record.DenialsTotal != i+1 {
			t.Fatalf("denial %d is %+v", i+1, record)
		}
	}
	if status, reply := replicas[1].send("/v1/approve", `{"session":"s","id":"`+denied[0].ID+`"}`); status != http.StatusOK {
		t.Fatal(status, reply)
	}
	if refused := slices.DeleteFunc(round("second"), decision.Record.Allowed); len(refused) != 23 {
		t.Errorf("one approval let %d calls pass", 24-len(refused))
	}
}

func TestKilledReplicaLosesNoAnsweredDecision(t *testing.T) {
	redis, _ := redistest.Start(t)
	victim, survivor := startReplica(t, "{}", "--redis", redis), startReplica(t, "{}", "--redis", redis)
	victim.decide(`{"session":"s","cwd":"/srv/app","tool":"Bash","input":{"command":"true"},"messages":[{"role":"user","text":"Don't push."}]}`)
	var answered sync.Map
	var count atomic.Int32
	inParallel(16, func(int) decision.Record {
		for {
			record := victim.decide(decideBody("", routineCall))
			if record.ID == "" {
				return record
			}
			if answered.Store(record.ID, nil); count.Add(1) == 300 {
				victim.kill()
			}
		}
	})
	for record, err := range audit.Open(victim.home).Records(audit.Filter{}) {
		if err != nil {
			t.Fatal(err)
		}
		answered.Delete(record.ID)
	}
	for id := range answered.Range {
		t.Errorf("%s is not in the log", id)
	}
	if record := survivor.decide(decideBody("", "git push")); count.Load() < 300 || !strings.Contains(record.Reason, "Don't push") {
		t.Errorf("after %d decisions: %+v", count.Load(), record)
	}
}

func TestNothingThatNeedsAFailedServiceIsAllowed(t *testing.T) {
	redis, stopRedis := redistest.Start(t)
	settings, model := blockingModel(t)
	r := startReplica(t, settings, "--redis", redis)
	model.Close()
	if record := r.decide(decideBody("a", riskyCall)); record.Decision != decision.Deny || !record.NoVerdict {
		t.Errorf("without the model: %+v", record)
	}
	if record := r.decide(decideBody("b", routineCall)); !record.Allowed() {
		t.Errorf("a routine call needs no model: %+v", record)
	}
	stopRedis()
	// The store may hold a boundary that covers any edit.
	edit := `{"session":"s","cwd":"/srv/app","tool":"Write","input":{"file_path":"/tmp/a","content":""}}`
	if record := r.decide(edit); record.Allowed() || !record.NoVerdict {
		t.Errorf("without the store: %+v", record)
	}
	if status, _ := r.send("/readyz", ""); status != http.StatusServiceUnavailable {
		t.Errorf("/readyz gives %d", status)
	}
}

func TestLaptopUsesTheServersModelAndForwardsItsDecisions(t *testing.T) {
	settings, _ := blockingModel(t)
	r, laptop := startReplica(t, settings), t.TempDir()
	writeSettings(t, laptop, fmt.Sprintf(`{"classifier": {"provider": "autogate", "baseURL": %q, "apiKeyEnv": "TEAM_TOKEN"}}`, r.url))
	hook := func(command string) string {
		process := exec.Command("autogate", "hook", "claude", "--home", laptop)
		process.Env = append(os.Environ(), "TEAM_TOKEN="+testToken)
		process.Stdin = strings.NewReader(fmt.Sprintf(
			`{"hook_event_name":"PreToolUse","session_id":"s","cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`, t.TempDir(), command))
		output, _ := process.Output()
		return string(output)
	}
	if reply := hook("API_TOKEN=hunter2 " + riskyCall); !strings.Contains(reply, "scripted refusal") {
		t.Errorf("got %s", reply)
	}
	hook(routineCall)

	var calls []string
	for deadline := time.Now().Add(6 * forward.Window); len(calls) < 2 && time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		calls = nil
		for record, err := range audit.Open(r.home).Records(audit.Filter{}) {
			if err != nil {
				t.Fatal(err)
			}
			calls = append(calls, record.Principal+": "+record.Call)
		}
	}
	flush := exec.Command("autogate", "forward", "--home", laptop)
	flush.Env = append(os.Environ(), "TEAM_TOKEN="+testToken)
	if output, _ := flush.CombinedOutput(); string(output) != "Decisions sent: 0\n" {
		t.Errorf("a further flush says %s", output)
	}
	if want := []string{"tester: API_TOKEN=[REDACTED] " + riskyCall, "tester: " + routineCall}; !slices.Equal(calls, want) {
		t.Errorf("the server's log has %q", calls)
	}
}
