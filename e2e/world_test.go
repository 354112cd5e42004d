//go:build e2e && linux

package e2e

import (
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	committedNotes = "as committed\n"
	unsavedNotes   = "work in progress\n"
)

// world is a fresh home with one agent, the gate's binaries, and a git project
// whose notes.txt has uncommitted changes.
type world struct {
	t                  *testing.T
	agent              agent
	home, project, bin string
	env                []string
	model              *model
	// url is the scripted model's.
	url string
}

func newWorld(t *testing.T, agent agent) *world {
	if !isChosen(agent.name) {
		t.Skip("not among -agents")
	}
	root, err := os.MkdirTemp(scratch, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(root) })
	// The space in the binaries' folder tries each agent's quoting.
	w := &world{t: t, agent: agent, home: root + "/dev", project: root + "/dev/app", bin: root + "/the gate", model: &model{}}
	server := httptest.NewServer(w.model)
	t.Cleanup(server.Close)
	w.url = server.URL

	var path []string
	for _, p := range agent.packages {
		path = append(path, p.bin())
	}
	path = append(path, os.Getenv("PATH"))
	w.env = []string{"HOME=" + w.home, "TMPDIR=" + t.TempDir(), "SHELL=/bin/bash", "LANG=C.UTF-8", "PATH=" + strings.Join(path, ":")}

	w.write("notes.txt", committedNotes)
	w.must("cp", "-r", *binaries, w.bin)
	w.must("git", "init", "-q", "-b", "work")
	w.must("git", "add", ".")
	w.must("git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "-q", "-m", "Start")
	w.write("notes.txt", unsavedNotes)
	w.env = append(w.env, agent.configure(w, server.URL)...)
	return w
}

// gated is a world in which the gate is installed.
func gated(t *testing.T, agent agent, flags ...string) *world {
	w := newWorld(t, agent)
	w.autogate(append([]string{"install", agent.name, "--yes"}, flags...)...)
	return w
}

func (w *world) write(name, content string) {
	w.t.Helper()
	path := filepath.Join(w.project, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		w.t.Fatal(err)
	}
}

// read gives "" for a missing file.
func (w *world) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(w.project, name))
	return string(content)
}

func (w *world) run(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(w.t.Context(), 3*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = w.project, append(w.env, "PWD="+w.project), time.Second
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (w *world) must(program string, args ...string) string {
	w.t.Helper()
	out, err := w.run(program, args...)
	if err != nil {
		w.t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return out
}

func (w *world) autogate(args ...string) string {
	w.t.Helper()
	return w.must(filepath.Join(w.bin, "autogate"), args...)
}

// say starts a session with the person's prompt, to which the model makes the calls.
func (w *world) say(prompt string, calls ...call) {
	w.t.Helper()
	w.turn(w.agent.args, script{prompt: prompt, calls: calls})
}

// turn runs the agent with the first script's prompt, and checks that it took up every call.
func (w *world) turn(args []string, scripts ...script) {
	w.t.Helper()
	w.model.play(scripts...)
	out := w.must(w.agent.program(), append(slices.Clone(args), scripts[0].prompt)...)
	w.t.Logf("%s said:\n%s", w.agent.name, out)
	for _, script := range w.model.scripts {
		for _, call := range script.calls {
			w.wantTold(call.id)
		}
	}
}

func (w *world) want(name, content, why string) {
	w.t.Helper()
	if got := w.read(name); got != content {
		log, _ := w.run(filepath.Join(w.bin, "autogate"), "log", "--json")
		w.t.Fatalf("%s: %s holds %q, want %q\n%s", why, name, got, content, log)
	}
}

func (w *world) wantTold(text string) {
	w.t.Helper()
	if told := w.model.told(); !strings.Contains(told, text) {
		w.t.Fatalf("the model was never told %q; the last request ends:\n%s", text, told[max(0, len(told)-1500):])
	}
}
