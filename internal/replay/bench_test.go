package replay

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/gate"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// BenchmarkReplay plays sessions in which one call in twenty reaches the judge.
func BenchmarkReplay(b *testing.B) {
	commands := []string{
		"git status --short", "go test ./... 2>&1 | tail -20", "grep -rn TODO src | head", "ls -la src", "cat README.md | wc -l",
		"git diff HEAD -- src", "sed -n 1,40p src/app.go", "scripts/fine.sh", "git add -A && git commit -m 'Fix the parser'", "git reset --hard",
	}
	for _, size := range [][2]int{{200, 20_000}, {10, 20_000}, {1, 5000}, {1, 20_000}, {1, 80_000}} {
		sessions, calls := size[0], size[1]
		b.Run(fmt.Sprint(calls, "-calls-in-", sessions), func(b *testing.B) {
			home := workspacetest.New(b, nil)
			for session := range sessions {
				past := claudeSession{cwd: home.Project}
				for i := range calls / sessions / 4 {
					if i%10 == 0 {
						past.say("The parser drops the last field. Find out why, fix it and run the tests.")
					}
					file := fmt.Sprintf("%s/src/file%d.go", home.Project, i%50)
					past.call("Read", object{"file_path": file})
					past.call("Edit", object{"file_path": file, "old_string": "a := 1", "new_string": "a := 2"})
					past.bash(commands[2*i%len(commands)])
					past.bash(commands[(2*i+1)%len(commands)])
				}
				home.Write(map[string]string{fmt.Sprintf("~/.claude/projects/app/%d.jsonl", session): past.String()})
			}
			for b.Loop() {
				run := Run{Gate: gate.Options{Home: home.Home}, Jobs: runtime.GOMAXPROCS(0), Visit: func(_, _ *decision.Record) {}}
				if _, err := run.Play(b.Context(), FindAll(home.Home).Sessions); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(calls*b.N)/b.Elapsed().Seconds(), "calls/s")
		})
	}
}
