package host

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/paths"
)

// runByJudge reports whether the gate itself started the host as its model. Managed hooks still run
// there, and could start it again. This goes by the folder, because a repository could set a variable.
func (h Hook) runByJudge(event Event) bool {
	cwd, runs := cmp.Or(event.sessionCwd, event.Cwd), paths.JudgeRuns(h.home)
	if !strings.Contains(cwd, filepath.Base(runs)) {
		return false
	}
	want, err := os.Stat(runs)
	for dir := filepath.Dir(cwd); err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && os.SameFile(info, want) {
			return true
		}
	}
	return false
}

// refuseJudge lets such a host talk, and do nothing else.
func (h Hook) refuseJudge(event Event) Fields {
	if !event.decides() {
		return nil
	}
	return h.Adapter.Answer(event, autogate.Decision{Decision: decision.Deny, Reason: "No tool may be used in the folder of the gate's own model."})
}
