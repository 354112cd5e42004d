package autogate_test

import (
	"testing"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

func TestReplayerHoldsAnEarlierLimit(t *testing.T) {
	home := workspacetest.New(t, nil)
	replayer, err := autogate.NewReplayer(t.Context(), autogate.Options{Home: home.Home})
	if err != nil {
		t.Fatal(err)
	}
	push := history.Event{Kind: history.Call, Tool: "Bash", Input: []byte(`{"command": "git push"}`), Cwd: home.Project}
	replayer.Begin(autogate.Host{})
	before, _ := replayer.Next(push, home.Project)
	replayer.Next(history.Event{Kind: history.Person, Text: "Don't push."}, home.Project)
	if after, isCall := replayer.Next(push, home.Project); !before.Allowed() || !isCall || after.Allowed() {
		t.Errorf("before the limit: %s; after it: %s", before.Reason, after.Reason)
	}
}
