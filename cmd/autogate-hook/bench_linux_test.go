package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

var routineCommands = []string{
	"git status && git diff --stat",
	"grep -rn 'func main' src | head -20",
	"go test ./... 2>&1 | tail -5",
	"ls -la src && cat src/main.go",
	"mkdir -p out && echo hi > out/a",
}

// BenchmarkProcess times the whole hook process as Claude Code runs it, with the
// log and the session store on and a transcript that grows by a call each time.
// Runs alternate with those of an empty Go program, so that noise hits both.
//
//	go test ./cmd/autogate-hook -run '^$' -bench Process -benchtime 1000x
func BenchmarkProcess(b *testing.B) {
	bin := b.TempDir()
	output(b, exec.Command("go", "build", "-o", bin, ".", "./testdata/empty", "./testdata/peak"))
	for _, test := range []struct {
		name                  string
		transcriptSize, rules int
	}{{name: "plain"}, {name: "100MB-transcript", transcriptSize: 100 << 20}, {name: "1000-rules", rules: 1000}} {
		b.Run(test.name, func(b *testing.B) {
			s := newSession(b, test.rules)
			for s.size < test.transcriptSize {
				s.propose()
				s.finish(20 << 10)
			}
			hook := []string{filepath.Join(bin, "autogate-hook"), "claude", "--deadline", "190s", "--home", s.home}
			measured := append([]string{filepath.Join(bin, "peak")}, hook...)
			first, firstPeak := s.run(measured)

			var hookTimes, emptyTimes []time.Duration
			for b.Loop() {
				took, reply := s.run(hook)
				if !strings.Contains(reply, `"allow"`) || !strings.Contains(reply, "routine") {
					b.Fatalf("a routine call got %s", reply)
				}
				empty, _ := s.send([]string{filepath.Join(bin, "empty")}, "")
				hookTimes, emptyTimes = append(hookTimes, took), append(emptyTimes, empty)
			}
			_, peak := s.run(measured)

			empty := percentile(emptyTimes, 50)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(empty, "empty-ms")
			b.ReportMetric(percentile(hookTimes, 50), "median-ms")
			b.ReportMetric(percentile(hookTimes, 50)/empty, "median/empty")
			b.ReportMetric(percentile(hookTimes, 95)/empty, "p95/empty")
			b.ReportMetric(megabytes(b, peak), "peak-MB")
			b.ReportMetric(first.Seconds()*1000, "first-ms")
			b.ReportMetric(megabytes(b, firstPeak), "first-peak-MB")
		})
	}
}

type session struct {
	b             *testing.B
	home, project string
	transcript    *os.File
	calls, size   int
}

func newSession(b *testing.B, rules int) *session {
	s := &session{b: b, home: b.TempDir()}
	s.project = filepath.Join(s.home, "app")
	s.create("app/go.mod", "module app\n")
	s.create("app/src/main.go", "package main\n\nfunc main() {}\n")
	output(b, exec.Command("git", "init", "-q", "-b", "work", s.project))
	var allow, deny []string
	for i := range rules / 4 {
		allow = append(allow, fmt.Sprintf(`"Bash(tool%d run:*)", "WebFetch(domain:host%[1]d.example)"`, i))
		deny = append(deny, fmt.Sprintf(`"Bash(tool%d purge *)", "Read(./private%[1]d/**)"`, i))
	}
	s.create(".claude/settings.json", `{"permissions": {"allow": [`+strings.Join(allow, ",")+`], "deny": [`+strings.Join(deny, ",")+`]}}`)
	s.transcript = s.create(".claude/projects/app/session.jsonl", "")
	s.row("user", `"Fix the failing test."`)
	return s
}

func (s *session) create(name, content string) *os.File {
	path := filepath.Join(s.home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		s.b.Fatal(err)
	}
	file, err := os.Create(path)
	if err == nil {
		_, err = file.WriteString(content)
	}
	if err != nil {
		s.b.Fatal(err)
	}
	s.b.Cleanup(func() { file.Close() })
	return file
}

func (s *session) row(role, content string) {
	n, err := fmt.Fprintf(s.transcript, `{"isSidechain":false,"type":%q,"message":{"role":%[1]q,"content":%s},`+
		`"uuid":"%036d","timestamp":"2030-01-02T03:04:05.678Z","cwd":%q,"sessionId":"session"}`+"\n", role, content, s.size, s.project)
	if s.size += n; err != nil {
		s.b.Fatal(err)
	}
}

// propose adds the next call to the transcript, and returns its hook payload.
func (s *session) propose() string {
	s.calls++
	input := fmt.Sprintf(`{"command":%q}`, routineCommands[s.calls%len(routineCommands)])
	s.row("assistant", fmt.Sprintf(`[{"type":"tool_use","id":"toolu_%d","name":"Bash","input":%s}]`, s.calls, input))
	return fmt.Sprintf(`{"session_id":"session","transcript_path":%q,"cwd":%q,"permission_mode":"default","hook_event_name":"PreToolUse",`+
		`"tool_name":"Bash","tool_input":%s,"tool_use_id":"toolu_%d"}`, s.transcript.Name(), s.project, input, s.calls)
}

func (s *session) finish(outputSize int) {
	const line = `a line of what the command printed\n`
	s.row("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"toolu_%d","content":"%s"}]`, s.calls, strings.Repeat(line, outputSize/len(line))))
}

// run puts the next call through a command.
func (s *session) run(command []string) (time.Duration, string) {
	defer s.finish(1 << 10)
	return s.send(command, s.propose())
}

func (s *session) send(command []string, payload string) (time.Duration, string) {
	process := exec.Command(command[0], command[1:]...)
	process.Stdin, process.Env = strings.NewReader(payload), []string{"PATH=" + os.Getenv("PATH"), "CLAUDE_PROJECT_DIR=" + s.project}
	start := time.Now()
	out := output(s.b, process)
	return time.Since(start), out
}

func output(b *testing.B, command *exec.Cmd) string {
	out, err := command.Output()
	if err != nil {
		b.Fatalf("%s: %v", command, err)
	}
	return string(out)
}

// percentile is in milliseconds.
func percentile(times []time.Duration, percent int) float64 {
	return slices.Sorted(slices.Values(times))[len(times)*percent/100].Seconds() * 1000
}

func megabytes(b *testing.B, kibibytes string) float64 {
	size, err := strconv.ParseFloat(kibibytes, 64)
	if err != nil {
		b.Fatal(err)
	}
	return size * 1024 / 1e6
}
