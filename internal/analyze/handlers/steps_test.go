package handlers

import (
	"slices"
	"testing"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/example"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// analyseWith is analyse, with a person's own spec for the program acme.
func analyseWith(t *testing.T, home *workspacetest.Home, keys, command string) *effect.Analysis {
	t.Helper()
	file, err := spec.Parse("acme.toml", "[[program]]\nname = \"acme\"\n"+keys)
	if err != nil {
		t.Fatal(err)
	}
	tr := trace.New(workspace.New(t.Context(), home.Layout), nil)
	tr.Specs = func(name string) (*spec.Program, error) { return file.Program(name), nil }
	c := shell.Start(trace.Scope{Trace: tr, Dir: home.Project}, Run)
	c.Typed(command)
	c.Finish()
	return &tr.Analysis
}

const acmeSpec = `
place = "--env"
place-from = "ACME_ENV {--config|acme.toml}:env"
text = "--config -X -o --hook"
switch = "--prune --local"
dry-run = "-n"
command = [
  { name = "api", if = "-X", is = "GET HEAD", effect = "read" },
  { name = "api", effect = "change" },
  { name = "config", unless = "$2", effect = "read" },
  { name = "config", effect = "change", target = "$1" },
  { name = "sync", effect = "deploy", also = [{ if = "--prune", unless = "--local", effect = "delete", noun = "app" }] },
  { name = "export", effect = "write-file", target = "-o {$1|notes}.md" },
  { name = "check", effect = "none", also = [{ if = "$*", is = "*.key", is-not = "test/*", effect = "read-secret" }, { effect = "shell", target = "--hook" }] },
  { name = "tidy", effect = "run", as = "rm -r {$*}" },
]`

func TestConditionsStepsAndTargets(t *testing.T) {
	home := workspacetest.New(t, map[string]string{"acme.toml": "env = \"staging\"\n", "live.toml": "env = 'prod'\n"})
	for line, stated := range map[string]string{
		`acme api -X GET x`:                         "routine",
		`acme api -X GET -X DELETE x`:               "change x",
		`acme api -X "GET$M" x`:                     "change x",
		`acme api x`:                                "change x staging",
		`acme api x --config live.toml`:             "change x prod",
		`ACME_ENV=qa acme api x`:                    "change x qa",
		`acme config size`:                          "routine",
		`acme config size 3`:                        "change size",
		`acme sync web`:                             "deploy web",
		`acme sync web --prune`:                     "deploy web, delete app web",
		`acme sync web --prune --local`:             "deploy web",
		`acme sync web --prune -n`:                  "routine",
		`acme export`:                               "edit notes.md",
		`acme export new`:                           "routine",
		`acme export new -o notes.md -o new.md`:     "edit notes.md",
		`acme check a.txt test/a.key`:               "routine",
		`acme check a.txt keys/a.key`:               "reveal a.key",
		`acme check "$F"`:                           "reveal",
		`acme check --hook ls --hook 'rm notes.md'`: "delete notes.md",
		`acme tidy build`:                           "routine",
		`acme tidy build notes.md`:                  "delete notes.md",
	} {
		if err := example.Check(analyseWith(t, home, acmeSpec, line), stated); err != nil {
			t.Errorf("%s\n\t%v", line, err)
		}
	}
}

func TestAnOwnSpecIsNoVersionOfABuiltIn(t *testing.T) {
	home := workspacetest.New(t, nil)
	if got := analyseWith(t, home, "effect = \"none\"\n[[program]]\nname = \"cat9\"\neffect = \"deploy\"", "cat9 README.md"); !slices.ContainsFunc(got.Effects,
		func(e effect.Effect) bool { return e.Action == effect.ActDeploy }) {
		t.Errorf("cat9 was read as cat: %v", got.Effects)
	}
}

func TestAStepIsNotAskedForByItsSubcommand(t *testing.T) {
	deletion := analyseWith(t, workspacetest.New(t, nil), acmeSpec, `acme sync web --prune`).Effects[0]
	if !slices.Equal(deletion.Verbs, []string{"--prune", "prune"}) || deletion.Summary != "runs acme sync web with --prune" {
		t.Errorf("got %+v", deletion)
	}
}
