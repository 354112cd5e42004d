package claude

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/host/hosttest"
	"github.com/autogate/autogate/internal/paths"
)

func TestTheGatesOwnModelCannotReachTheGate(t *testing.T) {
	home := t.TempDir()
	for base, reaches := range map[string]bool{home: false, filepath.Join(home, "app"): true} {
		cwd := filepath.Dir(hosttest.Append(t, filepath.Join(paths.JudgeRuns(base), "1", "work", "file"), ""))
		gate := hosttest.Gate{Decision: autogate.Decision{Decision: decision.Allow}}
		gate.Run(t, Adapter{}, fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","cwd":%q,"prompt":"hi"}`, cwd), "--home", home)
		reply := gate.Run(t, Adapter{}, fmt.Sprintf(`{"hook_event_name":"PreToolUse","cwd":%q,"tool_name":"Bash"}`, cwd), "--home", home)
		if (gate.Text != "") != reaches || strings.Contains(reply, `"deny"`) == reaches {
			t.Errorf("in %s: heard %q, replied %s", cwd, gate.Text, reply)
		}
	}
}
