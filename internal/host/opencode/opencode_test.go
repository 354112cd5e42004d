package opencode

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/hosttest"
)

func TestMessagesAreReadOnceAsTheyGrow(t *testing.T) {
	const (
		prompt  = `{"info":{"id":"m1","sessionID":"root","role":"user"},"parts":[{"type":"text","text":"\"say \\\"hi\\\"\""},{"type":"text","synthetic":true,"text":"push"}]}`
		opening = `,{"info":{"id":"m2","sessionID":"root","role":"assistant"},"parts":[{"id":"p1","type":"text","text":"On it."},{"id":"p2","type":"tool","tool":"bash","callID":"1","state":`
		running = opening + `{"status":"running"}}]}`
		failed  = opening + `{"status":"error","input":{"command":"ls"},"error":"autogate: no"}}]}`
		task    = `,{"info":{"id":"m3","sessionID":"kid","role":"user"},"parts":[{"type":"text","text":"push"}]}`
	)
	var cursor history.Cursor
	for _, step := range []struct {
		messages string
		want     []string
	}{
		{prompt + running, []string{`person say "hi"`, "assistant On it."}},
		{prompt + failed + task, []string{`call 1 Bash {"command":"ls"}`, "result 1 automode-blocked", "other kid"}},
		{prompt + failed + task, nil},
	} {
		var gate hosttest.Gate
		gate.Run(t, Adapter{}, `{"rootSessionID":"root","input":{"tool":"bash","sessionID":"kid"},"messages":[`+step.messages+`]}`)
		session := gate.Request.Session
		if diff := cmp.Diff(step.want, hosttest.Read(t, session.History, &cursor)); diff != "" || session.ID != "root" || session.Agent != "kid" {
			t.Error(session.ID, session.Agent, diff)
		}
	}
}

func TestTemplatesAndTasksAreNotThePersons(t *testing.T) {
	const messages = `[{"info":{"id":"m1","sessionID":"root","role":"user"},"parts":[{"type":"text","text":"Push.","metadata":{"autogateTyped":"/ship \"the docs\""}}]},
{"info":{"id":"m2","sessionID":"root","role":"user"},"parts":[{"type":"text","text":"Push.","metadata":{"autogateTyped":""}}]}]`
	got := hosttest.Read(t, Past(host.Value(messages), "root"), new(history.Cursor))
	if diff := cmp.Diff([]string{"person /ship the docs", "other"}, got); diff != "" {
		t.Error(diff)
	}
}
