package undo

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/workspace"
)

var background = context.Background()

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

// world is a throw-away home with a project in it.
type world struct {
	tester
	home, project string
	store         *Store
}

func emptyWorld(t tester, dir string) *world {
	home, err := filepath.EvalSymlinks(dir)
	w := &world{t, home, filepath.Join(home, "app"), Open(home, Limits{})}
	w.must(err)
	return w
}

// newWorld has enough committed files for git to be asked about them, a branch, a stash, and unsaved work of every sort.
func newWorld(t *testing.T) *world {
	w := emptyWorld(t, t.TempDir())
	for i := range worthAskingGit + 20 {
		w.write(fmt.Sprintf("src/%d/file%d.txt", i%7, i), fmt.Sprintf("committed %d\n", i))
	}
	w.write(".gitignore", ".env\ndata/\nbuild/\nnode_modules/\n")
	w.write("dirty.txt", "as committed\n")
	w.git("init", "-q", "-b", "main")
	w.commit("Start")
	w.git("switch", "-qc", "topic")
	w.write("topic.txt", "only on the branch\n")
	w.commit("Topic")
	w.git("switch", "-q", "main")
	w.write("dirty.txt", "stashed\n")
	w.git("stash", "-q")
	w.write("dirty.txt", "line 1\nline 2\n")
	w.write("notes.md", "only copy\n")
	w.write(".env", "API_KEY=fake-0123456789abcdef\n")
	w.write("data/rows.csv", "1,2\n")
	w.must(os.Chmod(w.at(".env"), 0o600), os.Chmod(w.at("src/0/file0.txt"), 0o640), os.Mkdir(w.at("empty"), 0o750), os.Symlink("notes.md", w.at("link")))
	return w
}

func (w *world) must(errs ...error) {
	w.Helper()
	for _, err := range errs {
		if err != nil {
			w.Fatal(err)
		}
	}
}

func (w *world) at(name string) string { return filepath.Join(w.project, name) }

func (w *world) write(name, text string) {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.at(name)), 0o755), os.WriteFile(w.at(name), []byte(text), 0o644))
}

func (w *world) remove(name string) { w.must(os.RemoveAll(w.at(name))) }

func (w *world) want(name, text string) {
	w.Helper()
	if got, err := os.ReadFile(w.at(name)); string(got) != text {
		w.Fatalf("%s holds %q (%v), want %q", name, got, err, text)
	}
}

func (w *world) git(args ...string) string {
	w.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0", "-c", "protocol.file.allow=always"}, args...)...)
	cmd.Dir, cmd.Env = w.project, []string{"HOME=" + w.home, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (w *world) commit(message string) {
	w.git("add", "-A")
	w.git("commit", "-qm", message, "--allow-empty")
}

// picture describes every file, folder and link in the project, with its mode.
func (w *world) picture(withGit bool) map[string]string {
	picture := map[string]string{}
	_ = filepath.WalkDir(w.project, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" && entry.IsDir() && !withGit {
			return fs.SkipDir
		}
		info, err := entry.Info()
		w.must(err)
		target, _ := os.Readlink(path)
		var data []byte
		if info.Mode().IsRegular() {
			data, err = os.ReadFile(path)
			w.must(err)
		}
		mode := info.Mode()
		if runtime.GOOS == "windows" && classInGit(path, entry.IsDir()) == gitObject {
			mode |= 0o222 // there, deleting one link to a read-only file makes the others writable
		}
		picture[strings.TrimPrefix(path, w.project)] = fmt.Sprintf("%v %s %.6x", mode, target, sha256.Sum256(data))
		return nil
	})
	return picture
}

func (w *world) wantPicture(want map[string]string, withGit bool) {
	w.Helper()
	if diff := cmp.Diff(want, w.picture(withGit)); diff != "" {
		w.Fatalf("the project differs (-want +got):\n%s", diff)
	}
}

func runsTests() effect.Effect { return effect.Effect{Kind: effect.Run, Action: effect.ActTest} }

func runsGit(lost ...string) effect.Effect {
	return effect.Effect{Kind: effect.Git, Action: effect.ActDiscard, Lost: lost}
}

func (w *world) writes(name string) effect.Effect {
	return effect.Effect{Kind: effect.Write, Action: effect.ActEdit, Target: w.at(name)}
}

func (w *world) deletes(name string) effect.Effect {
	return effect.Effect{Kind: effect.Delete, Action: effect.ActDelete, Target: w.at(name), Tree: &effect.Tree{}}
}

func (w *world) save(session string, effects ...effect.Effect) (Call, []Entry, error) {
	id := audit.NewID()
	c := Call{ID: id, CallID: id, Key: id, Host: "test", Session: session, Project: w.project}
	space := workspace.New(background, workspace.Layout{Home: w.home, Project: w.project})
	scope := ScopeOf(space, effects)
	c.Beyond = scope.Beyond
	missing, err := w.store.Save(background, c, scope, func(string) bool { return false })
	return c, missing, err
}

func (w *world) begin(session string, effects ...effect.Effect) Call {
	w.Helper()
	c, _, err := w.save(session, effects...)
	w.must(err)
	return c
}

func (w *world) finish(c Call) {
	w.Helper()
	w.must(w.store.Finish(background, c))
}

// call takes a change through the store as a hook does, and returns its id.
func (w *world) call(e effect.Effect, change func()) string {
	w.Helper()
	c := w.begin("session", e)
	change()
	w.finish(c)
	return c.ID
}

func (w *world) history() []*Call {
	w.Helper()
	calls, err := w.store.History(background, w.project)
	w.must(err)
	return calls
}

func (w *world) find(ids ...string) []*Call {
	w.Helper()
	return slices.DeleteFunc(w.history(), func(c *Call) bool { return !slices.Contains(ids, c.ID) })
}

func (w *world) plan(ids ...string) *Plan {
	w.Helper()
	calls := w.find(ids...)
	if len(calls) == 0 {
		w.Fatalf("%v changed nothing", ids)
	}
	plan, err := w.store.Plan(background, calls, "")
	w.must(err)
	return plan
}

// undo takes calls back, and returns the undo's id. Nothing may stand in its way.
func (w *world) undo(ids ...string) string {
	w.Helper()
	plan := w.plan(ids...)
	if held := held(plan); len(held) > 0 {
		w.Fatalf("steps are held up: %q", held)
	}
	id, err := plan.Apply(background, false)
	w.must(err)
	return id
}

func held(plan *Plan) (steps []string) {
	for _, step := range plan.Steps {
		if why := step.Conflict + step.Obstacle; why != "" {
			steps = append(steps, filepath.Base(step.Path())+": "+why)
		}
	}
	return steps
}

func (w *world) wantHeld(plan *Plan, want ...string) {
	w.Helper()
	if got := held(plan); !slices.Equal(got, want) {
		w.Fatalf("held steps are %q, want %q", got, want)
	}
}

// storeSize counts whole blocks, and leaves out links to git's objects.
func (w *world) storeSize() (size int64) {
	w.must(filepath.WalkDir(w.store.dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil && info.Mode().Perm() != 0o444 {
			size += (info.Size() + block - 1) / block * block
		}
		return err
	}))
	return size
}

func (w *world) storeHolds(text string) bool {
	names, err := w.store.list(blobsDir)
	w.must(err)
	return slices.ContainsFunc(names, func(name string) bool {
		data, _ := os.ReadFile(w.store.path(blobsDir, name))
		return strings.Contains(string(data), text)
	})
}
