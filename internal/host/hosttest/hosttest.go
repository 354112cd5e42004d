// Package hosttest has what the adapters' tests share.
package hosttest

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host"
)

// Gate gives a fixed decision and warning, and keeps what it was given.
type Gate struct {
	Decision autogate.Decision
	Warning  string
	// Hook, if set, runs before a decision.
	Hook func()

	Options autogate.Options
	Request autogate.Request
	// Text is the prompt or the tool's output.
	Text      string
	Subagents []string
}

// Decide implements host.Gate.
func (g *Gate) Decide(_ context.Context, request autogate.Request) autogate.Decision {
	if g.Request = request; g.Hook != nil {
		g.Hook()
	}
	return g.Decision
}

// Hear implements host.Gate.
func (g *Gate) Hear(_ context.Context, prompt autogate.Prompt) error {
	g.Text = prompt.Text
	return nil
}

// Notice implements host.Gate.
func (g *Gate) Notice(autogate.Prompt) string { return g.Decision.Notice }

// Review implements host.Gate.
func (g *Gate) Review(_ context.Context, result autogate.Result) string {
	g.Request, g.Text, g.Subagents = result.Request, result.Output, result.Subagents
	return g.Warning
}

// Run puts a payload through the hook, and returns its reply. Arguments with "=" are variables.
func (g *Gate) Run(t *testing.T, adapter host.Adapter, payload string, args ...string) string {
	t.Helper()
	flags, env := []string{"--home", t.TempDir()}, map[string]string{}
	for _, arg := range args {
		if name, value, ok := strings.Cut(arg, "="); ok {
			env[name] = value
		} else {
			flags = append(flags, arg)
		}
	}
	var stdout strings.Builder
	exited := make(chan int, 2)
	hook := host.Hook{
		Exit:    func(status int) { exited <- status },
		Adapter: adapter, Stdin: strings.NewReader(payload), Stdout: &stdout, Stderr: t.Output(),
		Getenv: func(name string) string { return env[name] },
		NewGate: func(options autogate.Options) (host.Gate, error) {
			g.Options = options
			return g, nil
		},
	}
	go func() { exited <- hook.Run(flags) }()
	if status := <-exited; status != 0 {
		t.Errorf("exit status %d", status)
	}
	return strings.TrimSpace(stdout.String())
}

// Append adds text to a file, which it creates if need be, and returns its path.
func Append(t *testing.T, path, text string) string {
	t.Helper()
	old, _ := os.ReadFile(path) // it may be new
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path, append(old, text...), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Read returns a line for each event after the cursor, and moves the cursor.
func Read(t *testing.T, source history.Source, cursor *history.Cursor) (lines []string) {
	t.Helper()
	var err error
	*cursor, err = source.Read(*cursor, func(e history.Event) {
		words := []string{string(e.Kind), e.Agent, e.CallID, e.Tool, string(e.Input), e.Cwd, string(e.Outcome), e.Question}
		if e.Kind == history.Person || e.Kind == history.Repeated || e.Kind == history.Assistant {
			words = append(words, e.Text)
		}
		for word, set := range map[string]bool{"(scripted)": e.Scripted, "(approved)": e.Approved} {
			if set {
				words = append(words, word)
			}
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

// Transcript checks the events of a transcript's rows. Each row is followed by
// the lines that Read gives for it, which start with "> ". Every row is read by
// a source of its own, as every hook is a new process.
func Transcript(t *testing.T, adapter host.Adapter, script string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "session.jsonl")
	var cursor history.Cursor
	var got, want []string
	recognized := false
	for line := range strings.Lines(strings.TrimSpace(script) + "\n") {
		want = append(want, strings.TrimSpace(line))
		if strings.HasPrefix(line, "> ") {
			continue
		}
		recognized = recognized || adapter.Recognizes(host.Row([]byte(line)))
		got = append(got, strings.TrimSpace(line))
		for _, event := range Read(t, adapter.Open(Append(t, path, line)), &cursor) {
			got = append(got, "> "+event)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" || !recognized {
		t.Errorf("recognized: %v\n%s", recognized, diff)
	}
}
