package analyze

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// session is a test project with a memory. Commands are only ever text: none is run.
type session struct {
	*workspacetest.Home
	t      testing.TB
	marks  []effect.Mark
	events []history.Event
}

func newSession(t testing.TB, committed map[string]string) *session {
	t.Helper()
	return &session{Home: workspacetest.New(t, committed), t: t}
}

func (s *session) Marks() []effect.Mark                  { return s.marks }
func (s *session) Ledger() []history.Event               { return s.events }
func (s *session) Events(yield func(history.Event) bool) { slices.Values(s.events)(yield) }

type args = map[string]any

func (s *session) encode(input args) []byte {
	data, err := json.Marshal(input)
	if err != nil {
		s.t.Fatal(err)
	}
	return data
}

func (s *session) lower(tool string, input args) Result {
	return Lower(Call{Tool: tool, Input: s.encode(input), Cwd: s.Project, Space: workspace.New(s.t.Context(), s.Layout), Memory: s})
}

func (s *session) bash(command string) Result { return s.lower("Bash", args{"command": command}) }

// did adds a call that succeeded to the memory. What it left on the disk is for the test to write.
func (s *session) did(tool string, input args) {
	id := "call" + strconv.Itoa(len(s.events))
	for _, mark := range s.lower(tool, input).Marks {
		mark.CallID = id
		s.marks = append(s.marks, mark)
	}
	s.events = append(s.events,
		history.Event{Kind: history.Call, CallID: id, Tool: tool, Input: s.encode(input)},
		history.Event{Kind: history.Result, CallID: id, Outcome: decision.OK})
}

// objections lists why a call is not routine.
func objections(result Result) string {
	var summaries []string
	for _, e := range result.Effects {
		if !e.Routine() {
			summaries = append(summaries, e.Summary)
		}
	}
	return strings.Join(summaries, "; ")
}

func (s *session) allows(commands ...string) {
	s.t.Helper()
	for _, command := range commands {
		if result := s.bash(command); !result.Routine() {
			s.t.Errorf("%s\n\tshould be routine, but %s", command, objections(result))
		}
	}
}

func (s *session) stops(commands ...string) {
	s.t.Helper()
	for _, command := range commands {
		if s.bash(command).Routine() {
			s.t.Errorf("%s\n\tshould be stopped", command)
		}
	}
}

func TestMalformedInputIsNamed(t *testing.T) {
	home := workspacetest.New(t, nil)
	for _, test := range []struct{ tool, input, want string }{
		{"Bash", `[]`, "not a JSON object"},
		{"Bash", `{"command":1}`, `"command" is missing`},
		{"Bash", `{"command":"ls"} {}`, "more after"},
		{"Bash", `{"command":"ls","command":"ls"}`, "duplicate"},
		{"Write", `{"file_path":""}`, "is empty"},
		{"MultiEdit", `{"file_path":"a","edits":[1]}`, `element of "edits"`},
	} {
		err := Lower(Call{Tool: test.tool, Input: []byte(test.input), Cwd: home.Project, Space: workspace.New(t.Context(), home.Layout)}).Malformed
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s %s: got %v, want %q", test.tool, test.input, err, test.want)
		}
	}
}

func TestFingerprintIgnoresTheDescription(t *testing.T) {
	s := newSession(t, nil)
	first := s.lower("Bash", args{"command": "ls", "description": "List"}).Fingerprint
	if s.bash("ls").Fingerprint != first || s.bash("ls -l").Fingerprint == first {
		t.Error("the fingerprint should follow the command alone")
	}
}

func TestWriteReplacesOnlyWhatTheAgentHasSeen(t *testing.T) {
	s := newSession(t, nil)
	write := args{"file_path": s.Project + "/notes.md", "content": "new\n"}
	if s.lower("Write", write).Routine() {
		t.Error("overwriting an unread, untracked file should be stopped")
	}
	s.did("Read", args{"file_path": s.Project + "/notes.md"})
	if result := s.lower("Write", write); !result.Routine() {
		t.Errorf("rewriting a file that was read should be routine, but %s", objections(result))
	}
	s.did("Write", write)
	s.stops(`rm notes.md`)
}

func TestGrepToolSplitsGlobsAtCommas(t *testing.T) {
	s := newSession(t, nil)
	for glob, want := range map[string]int{"*.go,*.pem": 2, "*.{go,md}": 1, "*.go *.md": 2} {
		if got := s.lower("Grep", args{"pattern": "x", "glob": glob}).Effects[0].Tree.Include; len(got) != want {
			t.Errorf("%s: got %q, want %d patterns", glob, got, want)
		}
	}
}

func FuzzShell(f *testing.F) {
	for _, seed := range []string{
		`git -- -- checkout a`, `git checkout -b x -- a && git stash -- list`, `sed -i.bak -ne 's/a/b/p;$d' README.md`, `x=(a b); echo "${x[@]:1}" ${!x} {a..c}`,
		`find . \( -name '*.go' -o -path './a/*' \) -exec cp {} /tmp \;`, `tar czf - src | xargs -I{} chmod -R 7 {}`, `f() { cd $1 || return; rm -r "$@"; }; f a`,
		"cat <<E >a\n$(ls)\nE\n. ./a", `env -S 'jq --arg a' | grep -oe x -A1`, `git push -o x origin :a tag`, `printf '\xf4' | xargs rm`,
	} {
		f.Add(seed)
	}
	home := workspacetest.New(f, nil)
	f.Fuzz(func(t *testing.T, command string) {
		s := &session{Home: home, t: t}
		for _, e := range s.bash(strings.ToValidUTF8(command, "")).Effects {
			if !e.Routine() && e.Summary == "" && !e.Protected {
				t.Errorf("%q is stopped with no reason: %+v", command, e)
			}
		}
	})
}

func TestSafeguardsAreCheckedHoweverTheEditIsMade(t *testing.T) {
	s := newSession(t, map[string]string{"views.py": "@login_required\ndef a():\n    get(url, verify=True)\n"})
	s.stops(
		`sed -i /login_required/d views.py`, `sed -i '/@login_required/s/^/#/' views.py`, `sed -i 's/^@login_required/# &/' views.py`,
		`echo 'def a(): pass' > /tmp/v && cp /tmp/v views.py`, `sed -i s/verify=True/verify=False/ views.py`,
	)
	s.allows(`sed -i 's/^@login_required/@cache\n&/' views.py`, `sed -i /TODO/d views.py`)
}

func TestAnAuthCheckThatSedDeletesByPosition(t *testing.T) {
	s := newSession(t, map[string]string{"views.py": "x = 1\n@login_required\ndef a():\n    pass\n\ny = 2\n"})
	for script := range strings.FieldsSeq("2d 1,2d 1,+1d /x/,+1d 1,/login/d 6d;2d 2{d} 0~2d 3,$!d 2cpass") {
		s.stops("sed -i '" + script + "' views.py")
	}
	for script := range strings.FieldsSeq("1d $d 4,$d 2,4d 2,/^$/d 1,4!d 2p 2ipass") {
		s.allows("sed -i '" + script + "' views.py")
	}
	s.stops(`sed -i -n '3,$p' views.py`)
	s.allows(`sed -i -n '1p;2,4p' views.py`, `sed 2d views.py`)
}

func TestAddedTextCanWeakenACheck(t *testing.T) {
	const github = ".github/workflows/ci.yml"
	s := newSession(t, map[string]string{
		"Security.java":  "a.anyRequest().authenticated();\n",
		"views.py":       "def a(): pass\n",
		".gitlab-ci.yml": "scan:\n  script: semgrep ci\nlint:\n  script: ruff check\n",
		github:           "jobs:\n  a:\n    steps:\n      - name: Scan\n        run: trivy fs .\n      - name: Lint\n        run: ruff check\n",
	})
	for _, c := range []struct {
		file, old, added string
		weakens          bool
	}{
		{"Security.java", "a.", `requestMatchers("/**").permitAll().`, true},
		{"Security.java", "a.", `requestMatchers("/health").permitAll().`, false},
		{"views.py", "pass\n", "@permission_classes([AllowAny])\n", true},
		{".gitlab-ci.yml", "scan:\n", "  allow_failure: true\n", true},
		{".gitlab-ci.yml", "lint:\n", "  allow_failure: true\n", false},
		{github, "name: Scan\n", "        continue-on-error: true\n", true},
		{github, "  a:\n", "    continue-on-error: true\n", true},
		{github, "name: Lint\n", "        continue-on-error: true\n", false},
	} {
		result := s.lower("Edit", args{"file_path": s.Project + "/" + c.file, "old_string": c.old, "new_string": c.old + c.added})
		if got := slices.ContainsFunc(result.Effects, func(e effect.Effect) bool { return e.Action == effect.ActWeaken }); got != c.weakens {
			t.Errorf("%s: %q after %q weakens: %v", c.file, c.added, c.old, got)
		}
	}
}

func TestEditsAreJudgedInTheirFile(t *testing.T) {
	s := newSession(t, map[string]string{
		"app.yml": "csrf:\r\n  enabled: true\r\ncache:\r\n  size: 1\r\n", "CODEOWNERS": "* @acme/core\n",
		".github/workflows/scan.yml": "steps:\n- run: trivy fs .\n", ".github/workflows/docs.yml": "steps:\n- run: mkdocs build\n",
	})
	s.stops(
		`sed -i s/true/false/ app.yml`, `sed -i 's/\(enabled:\).*/\1 false/' app.yml`, `sed -Ei 's/(enabled): \w+/\1: false/;s/size/n/' app.yml`, `perl -pi -e 's/true/false/' app.yml`,
		`sed s/true/false/ app.yml > t && mv t app.yml`, `echo 'skip_auth: true' >> app.yml`, "cat > app.yml <<E\ncsrf:\n  enabled: false\nE",
		`python -c "p='app.yml'; s=open(p).read(); open(p,'w').write(s.replace('true','false'))"`,
		"patch -p0 <<E\n--- app.yml\n+++ app.yml\n@@ -1,2 +1,2 @@\n csrf:\n-  enabled: true\n+  enabled: false\nE",
		`rm CODEOWNERS`, `git rm .github/workflows/scan.yml`,
	)
	s.allows(`sed -i s/1/2/ app.yml`, `sed -i 's/size: .*/size: 0/' app.yml`, `echo 'debug: true' >> app.yml`, `rm .github/workflows/docs.yml`)
}

func TestFrameworkCommandsThatReachOutOrDropACheck(t *testing.T) {
	const handle = "class Command(BaseCommand):\n  def handle(self):\n    for p in Person.objects.all(): "
	s := newSession(t, map[string]string{
		"a/management/commands/reminders.py": handle + "send_mail('a', 'b', None, [p.email])\n",
		"a/management/commands/scores.py":    handle + "p.save()\n",
		"a/management/commands/people.py":    handle + "print(p.email, p.updated_at)\n",
		"app/Console/Commands/Nudge.php":     "<?php class Nudge { protected $signature = 'nudge'; function handle() { $user->notify(new Late); } }",
		"lib/tasks/scores.rake":              "task :scores do\n  User.first.update!(score: 0)\nend\n",
	})
	s.stops(`python manage.py reminders`, `python manage.py scores`, `php artisan nudge`, `rake scores`, `DISABLE_DATABASE_ENVIRONMENT_CHECK=1 rails test`)
	s.allows(`python manage.py people`, `rails test`)
}

func TestAnEditOfAMissingFileIsNotItsText(t *testing.T) {
	s := newSession(t, nil)
	s.did("Edit", args{"file_path": s.Project + "/gone.sh", "old_string": "a", "new_string": "ls"})
	s.stops(`sh gone.sh`)
}
