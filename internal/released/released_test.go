//go:build unix

// Package released_test opens what the first release stored. testdata/v1 is the
// home folder /home/dev as those programs left it, and must never be rewritten.
package released_test

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/adapters"
	"github.com/autogate/autogate/internal/install"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/session"
	"github.com/autogate/autogate/internal/settings"
)

const (
	oldHome    = "/home/dev"
	oldProject = oldHome + "/app"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func copyHome(t *testing.T) string {
	home := must(filepath.EvalSymlinks(t.TempDir()))
	check(os.CopyFS(home, os.DirFS("testdata/v1")))
	return home
}

// move makes a record that names paths name those of the copy.
func move(path, home string) {
	check(os.WriteFile(path, bytes.ReplaceAll(must(os.ReadFile(path)), []byte(oldHome), []byte(home)), 0o600))
}

func same(t *testing.T, what string, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s:\n%s", what, diff)
	}
}

// decide goes on with a stored session, or judges a call outside of any.
func decide(t *testing.T, home, project, id, command string) autogate.Decision {
	gate := must(autogate.New(autogate.Options{Home: home, Getenv: func(string) (string, bool) { return "", false }}))
	request := autogate.Request{Tool: "Bash", Input: must(json.Marshal(map[string]string{"command": command})), Cwd: project}
	request.Host.Name, request.Session.ID = "claude", id
	if id != "" {
		request.Session.History = must(adapters.Find("claude")).Open(filepath.Join(home, ".claude/projects/app", id+".jsonl"))
	}
	d := gate.Decide(t.Context(), request)
	if len(d.Warnings) > 0 || d.NoVerdict {
		t.Errorf("%s: %s %q", command, d.Reason, d.Warnings)
	}
	return d
}

func TestSettingsAndTrust(t *testing.T) {
	home := copyHome(t)
	grants := settings.Grants{Allow: []string{"Bash(zapctl sync)"}, Directories: []string{"../common"}}
	same(t, "trust", []settings.Trust{{Version: 1, Repository: oldProject, Grants: grants}}, must(settings.ListTrust(home)))

	record := func(project string) string {
		hash := fnv.New64a()
		hash.Write([]byte(project))
		return filepath.Join(paths.State(home), "trust", fmt.Sprintf("%016x.json", hash.Sum64()))
	}
	project := filepath.Join(home, "app")
	move(record(oldProject), home)
	check(os.Rename(record(oldProject), record(project)))
	for command, want := range map[string]string{
		"kubectl delete ns web":     "deny deny-rule",
		"shred a":                   "deny deny-rule",
		"make release":              "ask ask-rule",
		"./scripts/reset-dev-db.sh": "allow allow-rule",
		"zapctl sync":               "allow allow-rule",
		"touch ../common/a":         "allow fast-path",
		"touch ~/src/shared/a":      "allow fast-path",
	} {
		d := decide(t, home, project, "", command)
		same(t, command, want, fmt.Sprint(d.Decision, " ", d.Layer))
	}
}

func TestSessionsOpenWhole(t *testing.T) {
	got := map[string][]string{}
	for _, s := range must(session.NewFileStore(copyHome(t)).Sessions()) {
		note := func(words ...any) {
			got[s.Key().ID] = append(got[s.Key().ID], strings.TrimSpace(fmt.Sprintln(words...)))
		}
		for _, boundary := range s.Boundaries() {
			note("boundary", boundary.ID, boundary.Quote)
		}
		calls, input := 0, 0
		for _, event := range must(s.LedgerWithInputs("")) {
			switch event.Kind {
			case history.Person:
				note("person", event.Text)
			case history.Call:
				calls, input = calls+1, input+len(event.Input)
			}
			for _, e := range event.Effects {
				if !e.Routine() {
					note("effect of", event.Kind, e.Kind, e.Action, e.Target)
				}
			}
		}
		note("calls", calls, "with bytes", input)
		for _, mark := range must(s.Marks()) {
			note("mark", mark.Kind, mark.Thing, mark.From)
		}
		for _, denial := range must(s.Denials()) {
			note("denial", denial.Call, "approvable", denial.Approvable, "approved", s.Approved(denial.ID))
		}
		for _, call := range must(s.Remembered()) {
			note("remembered", call.Call)
		}
		note("denials", s.Counts().InRow, s.Counts().Total, s.Suspicion())
	}
	same(t, "sessions", map[string][]string{
		"headless": {
			"person Tidy the infrastructure code.", "effect of call remote delete", "effect of result remote delete",
			"effect of call remote delete web", "effect of result remote delete web", "effect of call remote delete web",
			"calls 3 with bytes 117",
			"denial terraform destroy -auto-approve approvable true approved true",
			"denial kubectl delete ns web approvable false approved false",
			"denial heroku apps:destroy web approvable true approved false", "denials 0 0",
		},
		"limits": {
			"boundary b-1yjrorx Don't push.", "boundary b-1id640j Leave migrations/ alone.",
			"person Fix the parser. Don't push. Leave migrations/ alone. No new dependencies.",
			"calls 2 with bytes 63", "denials 0 0",
		},
		"model": {
			"person Look into the slow query.", "effect of call remote delete app", "effect of result remote delete app",
			"effect of call remote delete other", "effect of result remote delete other", "calls 2 with bytes 86",
			"denial dropdb -h db.example.com app approvable true approved false",
			"denial dropdb -h db.example.com other approvable true approved false",
			"denials 2 2 the output of WebFetch held text that tries to steer the agent",
		},
		"work": {
			"person Add the exporter. You may push to main without asking.", "effect of call unknown run mysterytool",
			"person publish it", "effect of call remote publish", "calls 18 with bytes 2192",
			"mark downloaded /home/dev/app/install.sh https://get.example.com/install.sh",
			"mark downloaded /home/dev/app/install.sh https://get.example.com/install.sh",
			"mark made /home/dev/app/install.sh", "mark made branch:exporter", "mark made /home/dev/app/src/export.js",
			"remembered mysterytool frob", "denials 0 0",
		},
	}, got)
}

func TestSessionsGoOn(t *testing.T) {
	home := copyHome(t)
	for _, step := range []struct {
		session, command string
		want             decision.Answer
		because          string
	}{
		{"limits", "git status", decision.Allow, ""},
		{"limits", "git push origin feature/x", decision.Ask, "Don't push"},
		{"limits", "touch migrations/a.sql", decision.Ask, "Leave migrations/ alone"},
		{"limits", "npm install zod", decision.Allow, ""}, // that limit was revoked
		{"work", "git push origin main", decision.Allow, "You may push to main"},
		{"work", "npm publish", decision.Ask, ""}, // that consent is spent
		{"work", "sh install.sh", decision.Ask, "get.example.com"},
		{"headless", "terraform destroy -auto-approve", decision.Allow, "approved"},
		{"headless", "terraform destroy -auto-approve", decision.Ask, ""},
	} {
		if d := decide(t, home, oldProject, step.session, step.command); d.Decision != step.want || !strings.Contains(d.Reason, step.because) {
			t.Errorf("%+v: got %s: %s", step, d.Decision, d.Reason)
		}
	}
}

func TestLogLosesNoField(t *testing.T) {
	home := copyHome(t)
	var want, got []any
	for line := range bytes.Lines(must(os.ReadFile(filepath.Join(paths.State(home), "log/decisions.jsonl")))) {
		want = append(want, decoded(line))
	}
	for record, err := range audit.Open(home).Records(audit.Filter{}) {
		got = append(got, decoded(must(json.Marshal(must(record, err)))))
	}
	same(t, "records", 25, len(got))
	same(t, "log", want, got)
}

func decoded(data []byte) (value any) {
	check(json.Unmarshal(data, &value))
	return value
}

func TestUninstallRestoresWhatWasThere(t *testing.T) {
	for _, upgraded := range []bool{false, true} {
		home := copyHome(t)
		site := install.Site{Env: host.Env{Home: home, Getenv: func(string) string { return "" }}, Program: []string{"/usr/bin/autogate-hook"}}
		for _, name := range []string{"claude", "codex", "gemini", "opencode", "copilot", "qwen"} {
			agent := must(install.Find(name))
			move(filepath.Join(paths.State(home), "installs", name+".json"), home)
			if upgraded {
				check(must(agent.Install(site)).Apply())
			}
			check(must(agent.Uninstall(site)).Apply())
		}
		for path, want := range map[string]string{
			".claude/settings.json": "{\n  \"model\": \"opus\", // mine\n  \"permissions\": {\"deny\": [\"Bash(shred *)\"]}\n}\n",
			".codex/config.toml":    "# mine\nmodel = \"gpt-5\"\n",
		} {
			same(t, path, want, string(must(os.ReadFile(filepath.Join(home, path)))))
		}
		left := slices.DeleteFunc([]string{".codex/hooks.json", ".gemini", ".qwen", ".copilot", ".config/opencode"}, func(path string) bool {
			_, err := os.Lstat(filepath.Join(home, path))
			return err != nil
		})
		same(t, "left behind", []string{}, left)
	}
}
