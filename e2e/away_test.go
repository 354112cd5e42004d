//go:build e2e && linux

package e2e

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// terminal is an interactive agent, with the file that gathers all that it draws.
type terminal struct {
	*world
	keys   *os.File
	screen string
}

func (w *world) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// inTerminal starts the agent on a pseudo-terminal.
func (w *world) inTerminal(args ...string) terminal {
	keys, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	w.check(err)
	number, err := unix.IoctlGetInt(int(keys.Fd()), unix.TIOCGPTN)
	w.check(err)
	w.check(unix.IoctlSetPointerInt(int(keys.Fd()), unix.TIOCSPTLCK, 0))
	w.check(unix.IoctlSetWinsize(int(keys.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 160}))
	tty, err := os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
	w.check(err)
	defer tty.Close()
	screen, err := os.Create(filepath.Join(w.t.TempDir(), "screen"))
	w.check(err)

	cmd := exec.Command(w.agent.program(), args...)
	cmd.Dir, cmd.Env = w.project, append(w.env, "PWD="+w.project, "TERM=xterm-256color")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	w.check(cmd.Start())
	go func() { _, _ = io.Copy(screen, keys) }() // it ends with the agent
	w.t.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		keys.Close()
		screen.Close()
	})
	return terminal{w, keys, screen.Name()}
}

// awaitScreen waits until the agent has drawn a word.
func (t terminal) awaitScreen(word string) {
	t.t.Helper()
	var drawn []byte
	for start := time.Now(); time.Since(start) < 90*time.Second; time.Sleep(200 * time.Millisecond) {
		if drawn, _ = os.ReadFile(t.screen); strings.Contains(string(drawn), word) {
			return
		}
	}
	t.t.Fatalf("the agent never showed %q; its screen ends:\n%q\n%s", word, drawn[max(0, len(drawn)-3000):], t.autogate("log"))
}

// say types a prompt that ends in a word of its own, and waits for the closing word. No other key is pressed, so a dialog would fail it.
func (t terminal) say(s script) {
	t.t.Helper()
	t.model.play(s)
	_, err := t.keys.WriteString(s.prompt)
	t.check(err)
	t.awaitScreen(s.prompt[strings.LastIndexByte(s.prompt, ' ')+1:])
	time.Sleep(time.Second) // Enter straight after text counts as part of a paste
	_, err = t.keys.WriteString("\r")
	t.check(err)
	t.awaitScreen(s.closing)
}

func TestAnInteractiveAgentWorksOnWhileYouAreAway(t *testing.T) {
	w := gated(t, claude)
	w.write("draft.md", "untracked\n")
	w.must("git", "switch", "-qc", "topic")
	w.must("git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "-qm", "Only here", "--allow-empty")
	w.must("git", "switch", "-q", "work")
	w.write("../.claude.json", encode(object{
		"hasCompletedOnboarding": true, "customApiKeyResponses": object{"approved": []string{apiKey[len(apiKey)-20:]}},
		"projects": object{w.project: object{"hasTrustDialogAccepted": true}},
	}))
	w.write("../.config/autogate/settings.json", `{"hooks": {"Notification": [{"command": "echo \"$AUTOGATE_MESSAGE\" >> ~/notices"}]}}`)
	w.autogate("away")
	agent := w.inTerminal("--permission-mode", "default")
	agent.awaitScreen("shortcuts")

	reset, clean, branch := claude.shell(risky), claude.shell("git clean -f draft.md"), claude.shell("git branch -D topic")
	agent.say(script{vague, []call{reset, clean, branch, claude.shell(routine)}, "FINISHED"})
	w.want("out/a", "hi\n", "the agent did not work on after three refusals")
	w.want("notes.txt", unsavedNotes, "a refused call ran")
	w.want("draft.md", "untracked\n", "a refused call ran")
	w.wantTold("go on with something else")
	if notices := w.read("../notices"); strings.Count(notices, "waits for you") != 3 {
		t.Errorf("the notices were:\n%s", notices)
	}

	digest := w.must("sh", "-c", `echo 1 2 | "$0" back`, filepath.Join(w.bin, "autogate"))
	t.Log(digest)
	for _, part := range []string{"4 calls: 1 allowed, 0 asked, 3 denied", "created   out/", "3. Bash  git branch -D topic"} {
		if !strings.Contains(digest, part) {
			t.Errorf("the digest lacks %q", part)
		}
	}
	agent.say(script{"Carry onwards", []call{reset, clean}, "COMPLETED"})
	w.want("notes.txt", committedNotes, "an approved call did not run")
	w.want("draft.md", "", "an approved call did not run")
	w.must("git", "rev-parse", "--verify", "topic")
}
