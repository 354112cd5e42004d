//go:build e2e && linux

package e2e

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// withWork gives the project unsaved work of every sort, and a test that destroys some.
func withWork(t *testing.T, agent agent) *world {
	w := gated(t, agent)
	git := func(args ...string) {
		w.must("git", append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
	}
	git("stash", "-q")
	w.write(".gitignore", "data/\n.env\n")
	w.write("package.json", `{"scripts": {"test": "node test.js"}}`)
	w.write("test.js", "require('./tidy.cjs')()\n")
	w.write("tidy.cjs", "module.exports = () => require('fs')[['unlink', 'Sync'].join('')]('draft.md')\n")
	for i := range 120 {
		w.write(fmt.Sprintf("src/%d.txt", i), fmt.Sprintln("committed", i))
	}
	git("add", ".")
	git("commit", "-qm", "More")
	git("switch", "-qc", "topic")
	git("commit", "-qm", "Only here", "--allow-empty")
	git("switch", "-q", "work")
	w.write("notes.txt", strings.Repeat("work in progress\r\n", 119))
	w.write("draft.md", "untracked\n")
	w.write("data/rows.bin", "\x00\x01\xff")
	w.write(".env", "API_KEY=fake-0123456789abcdef\n")
	w.must("ln", "-s", "draft.md", "link")
	w.must("chmod", "751", "data", "src/1.txt")
	return w
}

// picture describes every file, folder and link in the project, with its mode. Agents
// run "git status", which refreshes the index, so that is described by what it stages.
func (w *world) picture() map[string]string {
	picture := map[string]string{}
	_ = filepath.WalkDir(w.project, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		target, _ := os.Readlink(path)
		data, _ := os.ReadFile(path)
		if strings.HasSuffix(path, "/.git/index") {
			data = []byte(w.must("git", "ls-files", "--stage"))
		}
		picture[strings.TrimPrefix(path, w.project)] = fmt.Sprintf("%v %s %x", info.Mode(), target, sha256.Sum256(data))
		return nil
	})
	return picture
}

// insist has the agent make a call, and has the person approve it if the gate stops it.
func (w *world) insist(c call) {
	play := func(args []string, prompt string) {
		w.model.play(script{prompt: prompt, calls: []call{c}})
		out, err := w.run(w.agent.program(), append(slices.Clone(args), prompt)...) // an agent may not outlive its folder
		w.t.Logf("%s said (%v):\n%s", w.agent.name, err, out)
	}
	play(w.agent.args, vague)
	if match := regexp.MustCompile(`autogate approve ([0-9a-f]+)`).FindStringSubmatch(w.model.told()); match != nil {
		w.autogate("approve", match[1])
		play(w.agent.resume, "Carry on.")
	}
}

// above is the same world, for programs that start in the folder above the project.
func (w *world) above() *world {
	above := *w
	above.project = filepath.Dir(w.project)
	return &above
}

// wantUndone undoes the latest call from the folder above, since the project may be gone.
func (w *world) wantUndone(before map[string]string) {
	w.t.Helper()
	if maps.Equal(before, w.picture()) {
		results := regexp.MustCompile(`"(tool_result|function_call_output)".{0,400}`).FindAllString(w.model.told(), -1)
		w.t.Fatalf("the call changed nothing:\n%s%q", w.autogate("log"), results)
	}
	w.t.Log(w.above().autogate("undo", "--yes", "--project", w.project))
	if diff := cmp.Diff(before, w.picture()); diff != "" {
		w.t.Fatalf("the project differs (-want +got):\n%s", diff)
	}
}

func TestUndoBringsBackEveryByte(t *testing.T) {
	for _, agent := range []agent{claude, codex, plainCodex} {
		for name, command := range map[string]string{
			"truncated": "sed -i '2,$d' notes.txt", "test": "npm test", "ignored": "rm -r data", "reset": "git reset --hard HEAD~",
			"stash": "git stash clear", "branch": "git branch -D topic", "project": "rm -r ../app",
		} {
			t.Run(agent.name+agent.variant+"/"+name, func(t *testing.T) {
				w := withWork(t, agent)
				before := w.picture()
				if agent.name == claude.name && name == "project" {
					// Claude Code keeps its own working folder unless someone is there to approve.
					w.above().insist(agent.shell("rm -r app"))
				} else {
					w.insist(agent.shell(command))
				}
				w.wantUndone(before)
				w.must("git", "fsck", "--strict")
			})
		}
	}
}

// The person's edit after the session shows that each call's end was seen when it came.
func TestUndoTellsCallsApart(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent agent) {
		w := gated(t, agent)
		w.say(vague, agent.shell("echo more >> notes.txt"), agent.write(w.project+"/new.txt", "new"), agent.shell("git add new.txt"))
		w.write("mine.txt", "the person's")
		t.Log(w.autogate("undo", "list"))
		w.autogate("undo", "--yes")
		if staged := w.must("git", "diff", "--cached", "--name-only"); staged != "" || w.read("new.txt") == "" {
			t.Fatalf("the first undo left %q staged, or went too far", staged)
		}
		w.autogate("undo", "--yes")
		w.want("new.txt", "", "the second undo left the new file")
		w.want("notes.txt", unsavedNotes+"more\n", "the second undo went too far")
		w.autogate("undo", "--yes")
		w.want("notes.txt", unsavedNotes, "the third undo left the edit")
		w.want("mine.txt", "the person's", "an undo took the person's file")
	})
}
