package undo

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/autogate/autogate/effect"
)

// A few names make changes collide. Some sort differently as paths and as text, and some need quoting.
var names = []string{"a", "b", "a.b", "a b", "-x", "é", "new\nline", "*", "c.txt"}

func drawPath(t *rapid.T) string {
	return filepath.Join(rapid.SliceOfN(rapid.SampledFrom(names), 1, 3).Draw(t, "path")...)
}

// drawChange returns a random change, with the places that it names. One that the tree does not allow does nothing.
func drawChange(t *rapid.T, w *world) (change func(), places []string) {
	name, other := drawPath(t), drawPath(t)
	path, data := w.at(name), rapid.SliceOfN(rapid.Byte(), 0, 3).Draw(t, "data")
	mode := rapid.SampledFrom([]fs.FileMode{0o600, 0o644, 0o664, 0o755, 0o700, 0o750 | fs.ModeSetgid}).Draw(t, "mode")
	vacate := func(path string) { _, _ = os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o755) }
	changes := []func(){
		func() { vacate(path); _ = os.WriteFile(path, data, 0o644) },
		func() { _ = os.WriteFile(path, data, 0o644) },
		func() { vacate(path); _ = os.Mkdir(path, 0o755) },
		func() { vacate(path); _ = os.Symlink("missing/"+other, path) },
		func() { _ = os.RemoveAll(path) },
		func() { _ = os.Rename(path, w.at(other)) },
		func() {
			if info, err := os.Lstat(path); err == nil && info.IsDir() {
				mode |= 0o700
			}
			_ = os.Chmod(path, mode)
		},
	}
	return rapid.SampledFrom(changes).Draw(t, "change"), []string{name, other}
}

func TestRandomChangesAreRestoredExactly(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "30", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = f.Value.Set(value)
		}
	}
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(root, "")
		w := emptyWorld(t, dir)
		w.must(err, os.Mkdir(w.project, 0o755))
		defer os.RemoveAll(dir)
		shuffle := func(most int) {
			for range rapid.IntRange(0, most).Draw(t, "changes") {
				change, _ := drawChange(t, w)
				change()
			}
		}
		shuffle(30)
		if rapid.Bool().Draw(t, "git") {
			for i := range worthAskingGit {
				w.write(fmt.Sprint("filler/", i), fmt.Sprint(i%3))
			}
			w.write(".gitignore", "/b\n*.txt\n")
			w.git("init", "-q")
			w.commit("Start")
			shuffle(6)
		}

		pictures, ids := []map[string]string{w.picture(true)}, []string{}
		for range rapid.IntRange(1, 4).Draw(t, "calls") {
			var changes []func()
			var effects []effect.Effect
			for range rapid.IntRange(1, 6).Draw(t, "changes") {
				change, places := drawChange(t, w)
				changes = append(changes, change)
				for _, place := range places {
					top, _, _ := strings.Cut(place, string(filepath.Separator))
					effects = append(effects, w.deletes(top))
				}
			}
			if rapid.Bool().Draw(t, "opaque") {
				effects = []effect.Effect{runsTests()}
			}
			c := w.begin("session", effects...)
			for _, change := range changes {
				change()
			}
			if rapid.Bool().Draw(t, "reported") {
				w.finish(c)
			}
			if now := w.picture(true); !maps.Equal(now, pictures[len(pictures)-1]) {
				pictures, ids = append(pictures, now), append(ids, c.ID)
			}
		}
		if len(ids) == 0 {
			return
		}
		together := w.undo(ids...)
		w.wantPicture(pictures[0], true)
		if !maps.Equal(pictures[0], pictures[len(ids)]) {
			w.undo(together)
			for i, id := range slices.Backward(ids) {
				w.wantPicture(pictures[i+1], true)
				w.undo(id)
			}
			w.wantPicture(pictures[0], true)
		}
	})
}
