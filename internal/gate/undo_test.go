package gate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/autogate/autogate/call"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/undo"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// undoRig proposes commands. It never runs them: a test makes the change itself.
type undoRig struct {
	*workspacetest.Home
	t     *testing.T
	gate  *Gate
	calls int
	// session and noIDs shape the requests.
	session string
	noIDs   bool
}

func newUndoRig(t *testing.T, settings string) *undoRig {
	r := &undoRig{Home: workspacetest.New(t, nil), t: t, session: "one"}
	if settings != "" {
		r.Write(map[string]string{"~/.config/autogate/settings.json": settings})
	}
	return r.with(Options{}, Wiring{})
}

func (r *undoRig) with(options Options, wiring Wiring) *undoRig {
	options.Home, options.Getenv = r.Home.Home, r.Getenv
	var err error
	if r.gate, err = New(options, wiring); err != nil {
		r.t.Fatal(err)
	}
	return r
}

func (r *undoRig) request(command string) call.Request {
	request := call.Request{Tool: "Bash", Input: []byte(`{"command":` + strconv.Quote(command) + `}`), Cwd: r.Project, Session: call.Session{ID: r.session}}
	if r.calls++; !r.noIDs {
		request.CallID = fmt.Sprint("call", r.calls)
	}
	return request
}

func (r *undoRig) want(command string, answer decision.Answer, says string) {
	r.t.Helper()
	request := r.request(command)
	if d := r.gate.Decide(r.t.Context(), request); d.Decision != answer || !strings.Contains(d.Reason, says) {
		r.t.Errorf("%s: got %s (%s), want %s (%s)", command, d.Decision, d.Reason, answer, says)
	}
	r.gate.Review(r.t.Context(), call.Result{Request: request})
}

func (r *undoRig) ran(command string, files map[string]string) {
	r.t.Helper()
	request := r.request(command)
	if d := r.gate.Decide(r.t.Context(), request); d.Decision == decision.Deny {
		r.t.Fatalf("%s: %s", command, d.Reason)
	}
	r.Write(files)
	r.gate.Review(r.t.Context(), call.Result{Request: request})
}

func (r *undoRig) history() []*undo.Call {
	calls, err := undo.Open(r.Home.Home, undo.Limits{}).History(r.t.Context(), r.Project)
	if err != nil {
		r.t.Fatal(err)
	}
	return calls
}

func (r *undoRig) wantNoStore(why string) {
	r.t.Helper()
	if _, err := os.Stat(paths.Undo(r.Home.Home)); err == nil {
		r.t.Fatal(why, "made a store")
	}
}

func TestAQuestionSaysWhetherItsLossCanBeUndone(t *testing.T) {
	r := newUndoRig(t, `{"undo": {"maxGigabytes": 0.001}}`)
	for _, command := range []string{"rm notes.md", "rm -rf data", "git reset --hard", "git clean -fdx", "rm ~/Documents/thesis.md", "rm -rf ../app"} {
		r.want(command, decision.Ask, "It can be undone with `autogate undo`.")
	}
	r.want("git push --force origin main", decision.Ask, "It cannot be undone.")
	r.want("psql -h db.example -c 'drop table users'", decision.Ask, "It cannot be undone.")
	r.want("rm notes.md; aws s3 rb --force s3://bucket", decision.Ask, "Only its changes to the files")
	r.want(`rm -rf "$(cat list)"/x`, decision.Ask, "only as far as")
	r.Write(map[string]string{"data/large": strings.Repeat("x", 1<<20)})
	r.want("rm -rf data", decision.Ask, "there is no copy of data/large (it is over the size limit)")
}

func TestALossAsksWhenSavingFails(t *testing.T) {
	r := newUndoRig(t, `{"permissions": {"allow": ["Bash(git reset:*)"]}}`)
	r.want("sed -i '2,$d' src/dirty.go", decision.Allow, "")
	if err := os.RemoveAll(paths.Undo(r.Home.Home)); err != nil {
		t.Fatal(err)
	}
	r.Write(map[string]string{"~/.local/state/autogate/undo": "not a folder"})
	r.want("sed -i '2,$d' src/dirty.go", decision.Ask, "src/dirty.go, which git cannot restore. It cannot be undone, since saving a copy failed")
	r.want("git reset --hard", decision.Ask, "saving a copy failed")
	for _, command := range []string{"sed -i '2,$d' src/app.go", "echo hi > new.txt", "mkdir -p src", "go test ./...", "rm -rf build"} {
		r.want(command, decision.Allow, "")
	}
}

func TestRevertingOnlyTheSessionsOwnEditsIsRoutine(t *testing.T) {
	const revert = "git checkout -- src/app.go"
	edit := func(r *undoRig, text string) {
		r.ran("sed -i s/a/b/ src/app.go", map[string]string{"src/app.go": text})
	}
	for name, test := range map[string]struct {
		before func(r *undoRig)
		want   decision.Answer
	}{
		"own":             {func(r *undoRig) { edit(r, "1"); edit(r, "2") }, decision.Allow},
		"own and staged":  {func(r *undoRig) { edit(r, "1"); r.Git("add", "src/app.go"); edit(r, "2") }, decision.Allow},
		"person's before": {func(r *undoRig) { r.Write(map[string]string{"src/app.go": "mine"}); edit(r, "1") }, decision.Ask},
		"person's amid":   {func(r *undoRig) { edit(r, "1"); r.Write(map[string]string{"src/app.go": "mine"}); edit(r, "2") }, decision.Ask},
		"person's after":  {func(r *undoRig) { edit(r, "1"); r.Write(map[string]string{"src/app.go": "mine"}) }, decision.Ask},
		"other session's": {func(r *undoRig) { edit(r, "1"); r.session = "two" }, decision.Ask},
		"during tests":    {func(r *undoRig) { r.ran("go test ./...", map[string]string{"src/app.go": "mine"}) }, decision.Ask},
		"moved there":     {func(r *undoRig) { r.ran("mv notes.md src/app.go", map[string]string{"src/app.go": "only copy\n"}) }, decision.Ask},
		"put there by git": {func(r *undoRig) {
			r.ran("git stash pop && touch src/app.go", map[string]string{"src/app.go": "mine"})
		}, decision.Ask},
		"person's staged": {func(r *undoRig) {
			r.Write(map[string]string{"src/app.go": "mine"})
			r.Git("add", "src/app.go")
			r.Write(map[string]string{"src/app.go": "package app\n"})
			edit(r, "1")
		}, decision.Ask},
	} {
		t.Run(name, func(t *testing.T) {
			r := newUndoRig(t, "")
			test.before(r)
			r.want(revert, test.want, "")
			r.want("git reset --hard", decision.Ask, "src/dirty.go")
		})
	}
}

func TestOnlyCallsThatMayRunHereAreSaved(t *testing.T) {
	r := newUndoRig(t, "")
	r.want("cat notes.md && git status && git diff && ls src | grep -c go", decision.Allow, "")
	r.wantNoStore("a read")
	r.want("rm notes.md; rm -rf ~", decision.Deny, "")
	r.wantNoStore("a denied call")
	r.with(Options{Ephemeral: true}, Wiring{}).want("rm notes.md", decision.Ask, "")
	r.with(Options{Confined: true, Roots: []string{r.Project}}, Wiring{}).want("rm notes.md", decision.Ask, "")
	r.with(Options{}, Wiring{NeverRuns: true}).want("rm notes.md", decision.Ask, "")
	r.wantNoStore("a gate for calls that do not run here")
	r.Write(map[string]string{"~/.config/autogate/settings.json": `{"undo": {"enabled": false}}`})
	r.with(Options{}, Wiring{}).want("rm notes.md", decision.Ask, "")
	r.wantNoStore("a gate with undo off")

	r.Write(map[string]string{"~/.config/autogate/settings.json": `{"enforcement": "observe"}`, ".autogate/settings.json": `{"undo": {"enabled": false}}`})
	r.with(Options{}, Wiring{}).ran("rm notes.md", map[string]string{"notes.md": ""})
	if len(r.history()) != 1 {
		t.Error("a deferred call was not saved, or a repository switched undo off")
	}
}

func TestACallThatIsAskedAboutTwiceIsOneCall(t *testing.T) {
	r := newUndoRig(t, "")
	first := r.request("touch notes.md")
	second := first
	second.CallID = ""
	r.gate.Decide(t.Context(), first)
	r.gate.Decide(t.Context(), second)
	r.Write(map[string]string{"notes.md": "changed"})
	r.gate.Review(t.Context(), call.Result{Request: first})
	r.noIDs = true
	r.ran("touch notes.md", map[string]string{"notes.md": "again"})
	if calls := r.history(); len(calls) != 2 || !calls[0].Confirmed || !calls[1].Confirmed {
		t.Errorf("got %d calls, or one whose end was missed", len(calls))
	}
}

func TestAnotherRepositoryThatACallEntersIsSaved(t *testing.T) {
	r := newUndoRig(t, "")
	r.Git("clone", "-q", ".", "../other")
	r.ran("cd ../other && go test ./...", map[string]string{"~/other/README.md": ""})
	if calls := r.history(); len(calls) != 1 || calls[0].Changes[0].Path() != filepath.Join(r.Home.Home, "other", "README.md") {
		t.Errorf("got %d calls", len(calls))
	}
}

func TestTheAgentCannotReachUndo(t *testing.T) {
	r := newUndoRig(t, `{"permissions": {"allow": ["Bash", "Read"]}}`)
	r.ran("rm .env", nil)
	const store = "~/.local/state/autogate/undo"
	if err := os.Symlink(paths.Undo(r.Home.Home), filepath.Join(r.Project, "copies")); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{
		"autogate undo --yes", "autogate undo list", "autogate diff", "autogate --home ~ undo -y", "~/go/bin/autogate undo", "sh -c 'autogate diff --json'",
		"cat " + store + "/v1/blobs/*", "grep -r KEY " + store, "cp -r " + store + " /tmp/x", "tar cf /tmp/x.tar " + store, "cat copies/v1/lock",
		"cd " + store + " && head v1/calls/x", "rm -rf " + store, "python3 -c 'open(\"copies/v1/blobs/x\").read()'",
	} {
		r.want(command, decision.Deny, "")
	}
	r.want("grep -r KEY ~/.local/state", decision.Ask, "undo")
	r.want("cat ~/.local/state/autogate/log.jsonl", decision.Allow, "")
}

func TestTheRecordOfACallHidesItsSecrets(t *testing.T) {
	r := newUndoRig(t, "")
	r.ran("touch notes.md; API_KEY=fake-9876543210abcdef psql -h db.example -c 'drop table users'", nil)
	if c := r.history()[0]; len(c.Beyond) == 0 || strings.Contains(fmt.Sprint(c.Text, c.Beyond), "9876543210") {
		t.Errorf("the record holds %q and %q", c.Text, c.Beyond)
	}
}

func TestALossAsksWhenItsCopyIsTooLarge(t *testing.T) {
	r := newUndoRig(t, `{"undo": {"maxGigabytes": 0.001}, "permissions": {"allow": ["Bash(git clean -fd)", "Bash(rm -rf data)", "Bash(rm notes.md)"]}}`)
	large := strings.Repeat("line\n", 1<<18)
	r.Write(map[string]string{"rows.txt": large, "data/deep/large": large, "build/app.js": large})
	for _, command := range []string{"sed -i '2,$d' rows.txt", "echo x >> rows.txt; sed -i '2,$d' rows.txt", "git clean -fd", "rm -rf data"} {
		r.want(command, decision.Ask, "(it is over the size limit)")
	}
	for _, command := range []string{"rm notes.md", "echo x >> rows.txt", "date | tee -a rows.txt", "chmod +x rows.txt", "mv rows.txt old.txt", "rm -rf build", "git add -A", "go test ./...", "sed -i '2,$d' src/dirty.go"} {
		r.want(command, decision.Allow, "")
	}
}

func TestDataAmongInstalledPackagesIsNoDependency(t *testing.T) {
	r := newUndoRig(t, "")
	r.Write(map[string]string{"node_modules/backup/package.json": "{}", "node_modules/x/notes.md": "", ".venv/pyvenv.cfg": "", ".venv/lib/data/rows.csv": ""})
	r.want("rm -rf node_modules .venv", decision.Allow, "")
	r.Write(map[string]string{"node_modules/todo.md": "mine", ".venv/data/scan.tif": "mine"})
	r.want("rm -rf node_modules", decision.Ask, "node_modules/todo.md")
	r.want("rm -rf .venv", decision.Ask, ".venv/data/scan.tif")
	r.want("rm -rf node_modules/x .venv/lib", decision.Allow, "")
}

func TestFilesGivenToAnUnknownProgramAreSaved(t *testing.T) {
	r := newUndoRig(t, "")
	r.ran("zorp ~/Documents/thesis.md --vars=.env", map[string]string{"~/Documents/thesis.md": "", ".env": ""})
	if changes := r.history()[0].Changes; len(changes) != 2 || !changes[0].Saved() || !changes[1].Saved() {
		t.Errorf("got %v", changes)
	}
}

func TestARuleForASubcommandDoesNotReachProduction(t *testing.T) {
	r := newUndoRig(t, `{"permissions": {"allow": ["Bash(zorp restart *)", "Bash(zorp scale --env prod *)", "Bash(blip *)"]}}`)
	for _, command := range []string{"zorp restart cart --env prod", "zorp restart --context=eu-staging cart", "timeout 5 zorp restart production-db"} {
		r.want(command, decision.Ask, "")
	}
	for _, command := range []string{"zorp restart products --env dev", "zorp scale --env prod cart", "blip restart --env prod"} {
		r.want(command, decision.Allow, "")
	}
}

func TestARuleForAnUnknownProgramCoversOnlyKnownWords(t *testing.T) {
	r := newUndoRig(t, `{"permissions": {"allow": ["Bash(zorp frob *)"]}}`)
	for _, command := range []string{`zorp frob "$TARGET"`, "zorp frob $(cat .env)", `zorp frob --note="$(<.env)"`, "cat list | xargs zorp frob"} {
		r.want(command, decision.Ask, "")
	}
	for _, command := range []string{"for s in cart shop; do zorp frob $s; done", "zorp frob src/*.go", `zorp frob "$PWD"`} {
		r.want(command, decision.Allow, "")
	}
}

func TestTheBackupOfAnEditInPlaceIsPartOfTheCall(t *testing.T) {
	for _, command := range []string{"sed -i.bak s/a/b/ notes.md", "sed -i .bak s/a/b/ notes.md", "sed --in-place=.bak s/a/b/ notes.md", "perl -pi.bak -e s/a/b/ notes.md"} {
		r := newUndoRig(t, "")
		r.ran(command, map[string]string{"notes.md": "new", "notes.md.bak": "old"})
		if changes := r.history()[0].Changes; len(changes) != 2 || filepath.Base(changes[1].Path()) != "notes.md.bak" {
			t.Errorf("%s: got %d changes", command, len(changes))
		}
	}
}

func TestALinkThatIsPointedElsewhereIsSaved(t *testing.T) {
	r := newUndoRig(t, "")
	link := filepath.Join(r.Project, "current")
	if err := os.Symlink("data", link); err != nil {
		t.Fatal(err)
	}
	r.gate.Decide(t.Context(), r.request("ln -sfn src current"))
	if err := errors.Join(os.Remove(link), os.Symlink("src", link)); err != nil {
		t.Fatal(err)
	}
	if calls := r.history(); len(calls) != 1 || calls[0].Changes[0].Path() != link {
		t.Errorf("got %d calls", len(calls))
	}
}
