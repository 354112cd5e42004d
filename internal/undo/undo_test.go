package undo

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

func TestLossesComeBackAndGoAgain(t *testing.T) {
	type loss struct {
		effect func(w *world) effect.Effect
		change func(w *world)
	}
	tests := func(*world) effect.Effect { return runsTests() }
	git := func(*world) effect.Effect { return runsGit() }
	deletes := func(name string) loss {
		return loss{func(w *world) effect.Effect { return w.deletes(name) }, func(w *world) { w.remove(name) }}
	}
	for name, loss := range map[string]loss{
		"truncated":   {func(w *world) effect.Effect { return w.writes("dirty.txt") }, func(w *world) { w.write("dirty.txt", "line 1\n") }},
		"new folders": {func(w *world) effect.Effect { return w.writes("a/b/c.txt") }, func(w *world) { w.write("a/b/c.txt", "new") }},
		"deleted by a test": {tests, func(w *world) {
			w.remove("notes.md")
			w.remove("src")
			w.remove("data")
			w.remove("empty")
			w.remove("link")
		}},
		"ignored folder": deletes("data"),
		"secret":         deletes(".env"),
		"history":        deletes(".git"),
		"project":        deletes(""),
		"hard reset":     {git, func(w *world) { w.git("reset", "-q", "--hard", "topic") }},
		"cleared stash":  {git, func(w *world) { w.git("stash", "clear") }},
		"deleted branch": {git, func(w *world) { w.git("branch", "-qD", "topic") }},
		"clean":          {func(*world) effect.Effect { return runsGit("notes.md", ".env", "data/rows.csv") }, func(w *world) { w.git("clean", "-qfdx") }},
		"new repository": {git, func(w *world) { w.git("clone", "-q", ".", "copy") }},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			before := w.picture(true)
			id := w.call(loss.effect(w), func() { loss.change(w) })
			after := w.picture(true)
			undo := w.undo(id)
			w.wantPicture(before, true)
			if !w.find(id)[0].Undone() {
				t.Error("the call does not count as undone")
			}
			w.undo(undo)
			w.wantPicture(after, true)
			if !w.find(id)[0].Revertible() {
				t.Error("the call still counts as undone")
			}
		})
	}
}

func TestPrunedCommitsComeBack(t *testing.T) {
	w := newWorld(t)
	id := w.call(runsGit(), func() { w.git("branch", "-qD", "topic"); w.git("stash", "clear") })
	w.git("reflog", "expire", "--expire=now", "--all")
	w.git("repack", "-qad")
	w.git("prune")
	w.must(w.store.clean(time.Now()))
	w.undo(id)
	w.git("fsck", "--strict")
	if got := w.git("show", "topic:topic.txt", "stash:dirty.txt"); got != "only on the branch\nstashed\n" {
		t.Errorf("got %q", got)
	}
}

func TestWhatGitHoldsIsNotCopiedUntilGitDropsIt(t *testing.T) {
	w := newWorld(t)
	w.call(runsTests(), func() {})
	if w.storeHolds("committed 5\n") {
		t.Error("a committed file was copied")
	}
	w.remove(".git")
	before := w.picture(false)
	id := w.call(runsTests(), func() { w.remove("src") })
	w.must(w.store.clean(time.Now()))
	w.undo(id)
	w.wantPicture(before, false)
}

// Git's blob is not what the file holds when line endings or a filter change it, or when git does not look.
func TestFilesThatDifferFromTheirBlobs(t *testing.T) {
	w := newWorld(t)
	ran := filepath.Join(w.home, "ran")
	w.git("config", "filter.flip.clean", "tr a-z n-za-m")
	w.write(".gitattributes", "*.crlf text\n*.flip filter=flip\n")
	w.write("src/a.crlf", "one\r\ntwo\r\n")
	w.write("src/a.flip", "plain\n")
	w.commit("More")
	w.git("update-index", "--assume-unchanged", "src/1/file1.txt")
	w.git("update-index", "--skip-worktree", "src/2/file2.txt")
	w.write("src/1/file1.txt", "COMMITTED 1\n")
	w.write("src/2/file2.txt", "COMMITTED 2\n")
	for _, key := range []string{"filter.flip.clean", "filter.flip.smudge", "core.fsmonitor"} {
		w.git("config", key, "touch "+ran)
	}
	before := w.picture(true)
	c := w.begin("session", runsTests())
	w.wantPicture(before, true)
	w.remove("src")
	w.finish(c)
	w.undo(c.ID)
	w.wantPicture(before, true)
	if _, err := os.Stat(ran); err == nil {
		t.Error("a program that the repository names was run")
	}
}

func TestLaterEditsAreKept(t *testing.T) {
	w := newWorld(t)
	id := w.call(runsTests(), func() { w.write("dirty.txt", "cut"); w.remove("notes.md"); w.write("out/a", "made") })
	w.write("dirty.txt", "the person's")
	w.write("out/b", "the person's")
	plan := w.plan(id)
	w.wantHeld(plan, "dirty.txt: it has changed since")
	_, err := plan.Apply(background, false)
	w.must(err)
	for name, text := range map[string]string{"dirty.txt": "the person's", "notes.md": "only copy\n", "out/a": "", "out/b": "the person's"} {
		w.want(name, text)
	}

	plan = w.plan(id)
	w.write("dirty.txt", "typed during the question")
	if _, err := plan.Apply(background, true); err == nil {
		t.Fatal("an edit that the preview did not show was overwritten")
	}
	undo, err := w.plan(id).Apply(background, true)
	w.must(err)
	w.want("dirty.txt", "line 1\nline 2\n")
	w.undo(undo)
	w.want("dirty.txt", "typed during the question")
}

func TestEditBetweenTwoCallsIsAConflict(t *testing.T) {
	w := newWorld(t)
	first := w.call(w.writes("notes.md"), func() { w.write("notes.md", "1") })
	w.write("notes.md", "1 and the person's")
	second := w.call(w.writes("notes.md"), func() { w.write("notes.md", "1 and the person's, 2") })
	w.wantHeld(w.plan(first, second), "notes.md: someone else may have changed it too")
}

func TestARefreshedIndexIsNoChange(t *testing.T) {
	for _, version := range []string{"2", "4"} {
		w := newWorld(t)
		w.git("update-index", "--index-version", version)
		w.git("add", "-N", "notes.md")
		refresh := func(at time.Time) { w.must(os.Chtimes(w.at("src/0/file0.txt"), at, at)); w.git("status") }
		if id := w.call(runsTests(), func() { refresh(time.Unix(1e9, 0)) }); len(w.find(id)) > 0 {
			t.Error("git status counts as a change")
		}
		id := w.call(runsGit(), func() { w.git("add", "dirty.txt") })
		refresh(time.Unix(2e9, 0))
		w.undo(id)
		if staged := w.git("diff", "--cached", "--name-only"); staged != "" {
			t.Errorf("still staged: %s", staged)
		}
	}
}

func TestGitIsNotHalfUndone(t *testing.T) {
	w := newWorld(t)
	id := w.call(runsGit(), func() { w.git("switch", "-q", "topic") })
	w.commit("Later")
	_, err := w.plan(id).Apply(background, false)
	w.must(err)
	if branch := w.git("branch", "--show-current"); branch != "topic\n" {
		t.Errorf("HEAD went back to %q without its index", branch)
	}
}

func TestNothingIsWrittenThroughALaterLink(t *testing.T) {
	w := newWorld(t)
	id := w.call(w.deletes("data/rows.csv"), func() { w.remove("data/rows.csv") })
	w.remove("data")
	workspacetest.Link(t, "empty", w.at("data"))
	if _, err := w.plan(id).Apply(background, true); err == nil || !strings.Contains(err.Error(), "now leads to") {
		t.Errorf("got %v", err)
	}
	w.want("empty/rows.csv", "")
}

func TestWhatIsSkippedIsRecorded(t *testing.T) {
	w := newWorld(t)
	w.store = Open(w.home, Limits{MaxBytes: 4 << 20})
	for i := range smallFiles + 1 {
		w.write(fmt.Sprint("data/", i), "row")
	}
	w.write("node_modules/x/index.js", "dependency")
	w.write("build/app.js", "built")
	w.write("film.mov", strings.Repeat("x", 2<<20))
	id := w.call(runsTests(), func() {
		w.must(os.Rename(w.at(".env"), w.at("env.bak")))
		for _, name := range []string{"data", "node_modules", "build", "film.mov"} {
			w.remove(name)
		}
	})
	w.wantHeld(w.plan(id), ".env: "+Secret.String(), "build: "+Generated.String(), "data: "+LargeIgnored.String(),
		"env.bak: it may be the only copy of a file that was not saved", "film.mov: "+TooLarge.String(), "node_modules: "+Generated.String())

	w.write("film.mov", strings.Repeat("x", 2<<20))
	if _, missing, err := w.save("session", w.deletes("film.mov")); err != nil || len(missing) != 1 || missing[0].Skip != TooLarge {
		t.Errorf("missing is %v, %v", missing, err)
	}
}

func TestALargeIgnoredFolderIsSavedWhenGitWouldCleanIt(t *testing.T) {
	w := newWorld(t)
	for i := range smallFiles + 1 {
		w.write(fmt.Sprint("data/", i), "row")
	}
	before := w.picture(false)
	w.undo(w.call(runsGit("data/0"), func() { w.git("clean", "-qfdx", "data") }))
	w.wantPicture(before, false)
}

func TestAFolderThatIsNoLongerIgnoredIsSaved(t *testing.T) {
	w := newWorld(t)
	w.write("build/recipe.sh", "by hand")
	w.call(runsTests(), func() {})
	w.undo(w.call(runsTests(), func() { w.write(".gitignore", "") }))
	w.want("build/recipe.sh", "by hand")
	w.write(".gitignore", "")
	w.undo(w.call(runsTests(), func() { w.remove("build") }))
	w.want("build/recipe.sh", "by hand")
}

func TestSecretsAreKeptOnlyWhenNamedAndBriefly(t *testing.T) {
	w := newWorld(t)
	w.call(runsTests(), func() {})
	if w.storeHolds("API_KEY") {
		t.Fatal("a test run saved a secret")
	}
	id := w.call(w.deletes(""), func() { w.remove("") })
	if info, err := os.Stat(w.store.path(blobsDir, "")); err != nil || info.Mode().Perm() != 0o700 && runtime.GOOS != "windows" || !w.storeHolds("API_KEY") {
		t.Fatalf("the secret is not in a private store: %v", err)
	}
	w.must(w.store.clean(time.Now().Add(firstDay)))
	if w.storeHolds("API_KEY") {
		t.Error("the secret outlived its day")
	}
	w.wantHeld(w.plan(id), ".env: its copy is no longer kept")
}

func TestTheHomeFolderIsNotSaved(t *testing.T) {
	w := newWorld(t)
	w.project = w.home
	id := w.call(runsTests(), func() {})
	if w.storeHolds("only copy") || len(w.find(id)[0].Beyond) != 1 {
		t.Error("home was saved, or the record does not say that it was not")
	}
}

func TestWorktree(t *testing.T) {
	w := newWorld(t)
	w.git("worktree", "add", "-q", "../side", "topic")
	workspacetest.NeedsWorktree(t, filepath.Join(w.home, "side"))
	side := &world{t, w.home, filepath.Join(w.home, "side"), w.store}
	side.write("draft.txt", "in the worktree")
	mine, theirs := w.picture(true), side.picture(true)

	side.undo(side.call(runsGit(), func() { side.git("reset", "-q", "--hard", "main"); side.remove("src"); side.git("stash", "clear") }))
	w.wantPicture(mine, true)
	side.wantPicture(theirs, true)
	if len(w.history()) > 0 {
		t.Error("the main checkout lists the worktree's calls")
	}

	w.undo(w.call(runsGit("~/side/draft.txt"), func() { w.git("worktree", "remove", "--force", "../side") }))
	w.wantPicture(mine, true)
	side.wantPicture(theirs, true)
}

func TestAnObjectThatCameBackWritableHoldsNothingUp(t *testing.T) {
	w := newWorld(t)
	objects, _ := filepath.Glob(w.at(".git/objects/??/*")) // the pattern is well formed
	data, err := os.ReadFile(objects[0])
	id := w.call(runsGit("notes.md"), func() {
		w.remove("notes.md")
		w.must(err, os.Remove(objects[0]))
	})
	w.must(os.WriteFile(objects[0], data, 0o666))
	w.undo(id)
	w.want("notes.md", "only copy\n")
}

func TestSubmoduleAndNestedRepository(t *testing.T) {
	w := newWorld(t)
	w.git("clone", "-q", ".", "../library")
	w.git("submodule", "-q", "add", "../library", "lib")
	w.git("clone", "-q", "--no-hardlinks", "../library", "nested")
	w.write("lib/dirty.txt", "work in the submodule")
	w.write("nested/dirty.txt", "work in the nested repository")
	w.git("-C", "nested", "commit", "-qam", "Nowhere else")
	before := w.picture(true)
	w.undo(w.call(runsGit(), func() { w.git("submodule", "-q", "deinit", "-f", "lib"); w.remove(".git/modules"); w.remove("nested") }))
	w.wantPicture(before, true)

	inner := &world{t, w.home, w.at("lib"), w.store}
	inner.undo(inner.call(runsGit(), func() {
		inner.git("reset", "-q", "--hard", "HEAD")
		inner.git("rm", "-q", "dirty.txt")
		inner.remove("src")
	}))
	w.wantPicture(before, true)
}

func TestAnotherSessionsEditIsNotUndoneWithATestRun(t *testing.T) {
	w := newWorld(t)
	tests := w.begin("one", runsTests())
	edit := w.begin("two", w.writes("dirty.txt"))
	w.write("dirty.txt", "the other session's")
	w.finish(edit)
	w.remove("notes.md")
	w.finish(tests)
	w.undo(tests.ID)
	w.want("notes.md", "only copy\n")
	w.want("dirty.txt", "the other session's")

	one, two := w.begin("one", runsTests()), w.begin("two", runsTests())
	w.write("notes.md", "either's")
	w.finish(one)
	w.finish(two)
	w.wantHeld(w.plan(one.ID), "notes.md: someone else may have changed it too")
}

func TestParallelSessionsWhileCleaning(t *testing.T) {
	w := newWorld(t)
	before := w.picture(true)
	ids := make([][]string, 6)
	var sessions sync.WaitGroup
	for n := range ids {
		sessions.Go(func() {
			name := fmt.Sprintf("src/%d/file%[1]d.txt", n)
			for i := range 8 {
				c := w.begin(name, w.writes(name), runsTests())
				w.write(name, fmt.Sprint(n, i))
				w.finish(c)
				w.must(w.store.clean(time.Now()))
				ids[n] = append(ids[n], c.ID)
			}
		})
	}
	sessions.Wait()
	for n := range ids {
		w.undo(ids[n]...)
		if n+1 < len(ids) {
			w.want(fmt.Sprintf("src/%d/file%[1]d.txt", n+1), fmt.Sprint(n+1, 7))
		}
	}
	w.wantPicture(before, true)
}

func TestACallEndsAtTheNextOneUnlessItsEndIsReported(t *testing.T) {
	w := newWorld(t)
	first := w.begin("session", runsTests())
	w.remove("notes.md")
	w.call(w.writes("dirty.txt"), func() { w.write("dirty.txt", "second") })
	if changes := w.find(first.ID)[0].Changes; len(changes) != 1 {
		t.Fatalf("the first call has %d changes", len(changes))
	}
	w.remove("data/rows.csv") // it was still running
	w.finish(first)
	w.undo(first.ID)
	w.want("notes.md", "only copy\n")
	w.want("data/rows.csv", "1,2\n")
	w.want("dirty.txt", "second")
}

func TestEditsLongAfterAnUnreportedCallAreNotItsOwn(t *testing.T) {
	w := newWorld(t)
	c := w.begin("session", runsTests())
	open, err := w.store.read(openDir, c.openName())
	w.must(err)
	open.Start = open.Start.Add(-time.Hour)
	w.must((&pass{Store: w.store}).write(openDir, c.openName(), open))
	w.write("notes.md", "the person's, an hour later")
	w.wantHeld(w.plan(c.ID), "notes.md: someone else may have changed it too")
}

func TestWhatABackgroundJobDestroysComesBack(t *testing.T) {
	w := newWorld(t)
	w.call(runsTests(), func() {})
	w.call(w.writes("dirty.txt"), func() { w.write("dirty.txt", "edited") })
	w.remove("notes.md")
	w.call(runsTests(), func() {})
	calls := w.history()
	w.undo(calls[slices.IndexFunc(calls, func(c *Call) bool { return c.Kind == Gap })].ID)
	w.want("notes.md", "only copy\n")
	w.want("dirty.txt", "edited")
}

func TestCleaningKeepsTheLatestWithinTheLimits(t *testing.T) {
	w := newWorld(t)
	const limit = 2 << 20
	w.store = Open(w.home, Limits{MaxBytes: limit})
	var ids []string
	for i := range 60 {
		ids = append(ids, w.call(w.writes("big"), func() { w.write("big", strings.Repeat(fmt.Sprintf("%02d", i), 50<<10)) }))
		if size := w.storeSize(); size > limit+limit/slack {
			t.Fatalf("the store holds %d bytes after %d calls", size, i)
		}
	}
	kept := w.history()
	if len(kept) < 10 || kept[0].ID == ids[0] {
		t.Fatalf("%d calls are kept", len(kept))
	}
	w.undo(ids[len(ids)-len(kept):]...)
	w.want("big", strings.Repeat(fmt.Sprintf("%02d", len(ids)-len(kept)-1), 50<<10))

	w.must(w.store.clean(time.Now().Add(DefaultMaxAge)))
	if blobs, _ := w.store.list(blobsDir); len(blobs) > 0 || len(w.history()) > 0 {
		t.Errorf("%d blobs outlived the age limit", len(blobs))
	}
}

func TestAnUnchangedTreeTakesNoSpace(t *testing.T) {
	w := newWorld(t)
	time.Sleep(30 * time.Millisecond) // until no file counts as recent
	run := func() { w.call(runsTests(), func() { w.write("scratch", ""); w.remove("scratch") }) }
	run()
	size := w.storeSize()
	for range 50 {
		run()
	}
	if grown := w.storeSize() - size; grown > 0 {
		t.Errorf("the store grew by %d bytes", grown)
	}
}

func TestDamageIsNamedAndNeverRestored(t *testing.T) {
	w := newWorld(t)
	id := w.call(w.writes("notes.md"), func() { w.write("notes.md", "edited") })
	w.must(os.WriteFile(w.store.blob(w.find(id)[0].Changes[0].Before.id), []byte("ONLY COPY\n"), 0o600))
	if _, err := w.plan(id).Apply(background, false); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
	w.want("notes.md", "edited")

	w.must(os.WriteFile(w.store.path(callsDir, "torn"), []byte(`{"version":1,`), 0o600))
	if calls, err := w.store.History(background, w.project); len(calls) == 0 || err == nil {
		t.Errorf("got %d calls and %v", len(calls), err)
	}
}

func TestFoldersThatCannotBeWrittenTo(t *testing.T) {
	w := newWorld(t)
	w.write("locked/inner/file", "text")
	lock := func(mode os.FileMode) { w.must(os.Chmod(w.at("locked/inner"), mode), os.Chmod(w.at("locked"), mode)) }
	lock(0o555)
	defer lock(0o755)
	before := w.picture(false)
	w.undo(w.call(w.deletes("locked"), func() { lock(0o755); w.remove("locked") }))
	w.wantPicture(before, false)
	w.undo(w.call(runsTests(), func() { lock(0o755); w.write("locked/inner/new", ""); w.remove("locked/inner/file"); lock(0o555) }))
	w.wantPicture(before, false)
}

func TestAHistoryLargerThanTheStoreIsKeptForADay(t *testing.T) {
	w := newWorld(t)
	w.store = Open(w.home, Limits{MaxBytes: 500 << 10})
	early := w.call(w.writes("notes.md"), func() { w.write("notes.md", "edited") })
	id := w.call(w.deletes(".git/objects"), func() { w.remove(".git/objects") })
	w.call(w.writes("dirty.txt"), func() { w.write("dirty.txt", "edited") })
	w.must(w.store.clean(time.Now()))
	if len(w.find(id)) == 0 {
		t.Error("the history went at once")
	}
	w.must(w.store.clean(time.Now().Add(firstDay)))
	if len(w.find(id)) > 0 || len(w.find(early)) == 0 {
		t.Error("the history stayed, or took an earlier call with it")
	}
}

func TestCopiesThatAPowerCutEmptiedAreNoticed(t *testing.T) {
	w := newWorld(t)
	w.call(runsTests(), func() { w.write("later.md", "only copy too") })
	lost := w.call(runsTests(), func() { w.remove("notes.md") })
	w.must(os.Truncate(w.store.blob(w.find(lost)[0].Changes[0].Before.id), 0))
	w.wantHeld(w.plan(lost), "notes.md: "+errGone.Error())
	w.must(os.Truncate(w.store.blob(idFor("blob 13\x00only copy too")), 0))
	w.undo(w.call(runsTests(), func() { w.remove("later.md") }))
	w.want("later.md", "only copy too")

	last, err := w.store.read(treesDir, nameFor(w.project))
	w.must(err, os.Truncate(w.store.blob(last.Trees[0].Base), 0))
	before := w.picture(false)
	w.undo(w.call(runsTests(), func() { w.remove("dirty.txt") }))
	w.wantPicture(before, false)
}

func TestDataInFoldersOfToolsAndBuildsIsSaved(t *testing.T) {
	w := newWorld(t)
	w.write("node_modules/x/index.js", "dependency")
	w.write("build/app.js", "built")
	w.call(runsTests(), func() {})
	w.write("node_modules/todo.md", "mine")
	w.write("build/customers.csv", "mine too")
	id := w.call(runsTests(), func() { w.remove("node_modules"); w.remove("build") })
	_, err := w.plan(id).Apply(background, false)
	w.must(err)
	w.want("node_modules/todo.md", "mine")
	w.want("build/customers.csv", "mine too")
	if w.storeHolds("dependency") {
		t.Error("a package was saved")
	}
}
