package workspace_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

func TestUnsavedIsWhatNeitherGitNorABuildRestores(t *testing.T) {
	home := workspacetest.New(t, nil)
	home.Write(map[string]string{"build/kept.sqlite": "rows", "vendor/lib/.git/HEAD": "", "src/app.pyc": ""})
	w := workspace.New(t.Context(), home.Layout)
	for path, want := range map[string]string{
		"README.md": "", "missing": "", "node_modules": "", "build/app.js": "", "scripts": "",
		"src": "src/dirty.go", "notes.md": "notes.md", "data": "data/app.db", "data/app.db": "data/app.db",
		"build": "build/kept.sqlite", "vendor/lib": "vendor/lib", ".git/HEAD": ".git/HEAD",
	} {
		lost, err := w.Unsaved(filepath.Join(home.Project, path), nil)
		for i := range lost {
			lost[i] = w.Show(lost[i])
		}
		if got := strings.Join(lost, " "); err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", path, got, err, want)
		}
	}
}

func TestFactsRunNothingThatTheRepositoryControls(t *testing.T) {
	for _, file := range []string{".git/config", ".git/more", "../.gitconfig"} {
		runsNothingSetIn(t, file)
	}
}

func runsNothingSetIn(t *testing.T, file string) {
	home := workspacetest.New(t, map[string]string{".gitattributes": "* filter=probe\n"})
	marker := filepath.Join(home.Home, "ran")
	script := "#!/bin/sh\n: > " + marker + "\n"
	// The same size as committed, so that git has to look at the contents.
	home.Write(map[string]string{"~/probe": script, ".git/hooks/post-index-change": script, "README.md": "# ppa\n"})
	for _, key := range []string{"core.fsmonitor", "filter.probe.clean", "filter.probe.process"} {
		home.Git("config", "-f", file, key, filepath.Join(home.Home, "probe"))
	}
	home.Git("config", "-f", file, "filter.probe.required", "true")
	if file == ".git/more" {
		home.Git("config", "Include.path", "more")
	}
	w := workspace.New(t.Context(), home.Layout)
	repo := w.Repo(home.Project)
	changes, err := repo.Status(home.Project, true)
	repo.Summary()
	if _, statErr := os.Stat(marker); statErr == nil {
		t.Error("gathering facts ran the repository's program")
	}
	if !slices.ContainsFunc(changes, func(c workspace.Change) bool { return filepath.Base(c.Path) == "README.md" }) {
		t.Errorf("the change was not seen: %v, %v", changes, err)
	}
}

func TestPathsFollowSymlinks(t *testing.T) {
	home := workspacetest.New(t, nil)
	workspacetest.Link(t, "../Documents", filepath.Join(home.Project, "docs"))
	w := workspace.New(t.Context(), home.Layout)
	if got, want := w.Resolve(home.Project+"/docs/../new/x"), home.Home+"/new/x"; got != want {
		t.Errorf("resolved to %s, want %s", got, want)
	}
}

func TestTheProjectHasItsWorktrees(t *testing.T) {
	home := workspacetest.New(t, nil)
	home.Git("worktree", "add", "-q", "../linked")
	workspacetest.NeedsWorktree(t, home.Home+"/linked")
	home.Write(map[string]string{"~/forged/.git": "gitdir: " + home.Project + "/.git/worktrees/linked\n"})
	w := workspace.New(t.Context(), home.Layout)
	if !w.InProject(home.Home+"/linked/a") || w.InProject(home.Home+"/forged/a") || w.InTemp(home.Home+"/Documents") {
		t.Error("only a worktree that the repository knows is part of the project, and home is never throw-away")
	}
}

func TestReachesOnlyWhatASearchOpens(t *testing.T) {
	home := workspacetest.New(t, nil)
	w := workspace.New(t.Context(), home.Layout)
	isEnv := func(path string) bool { return filepath.Base(path) == ".env" }
	for _, c := range []struct {
		tree effect.Tree
		want bool
	}{
		{effect.Tree{}, true},
		{effect.Tree{SkipIgnored: true}, false},
		{effect.Tree{SkipHidden: true}, false},
		{effect.Tree{Include: []string{"*.go"}}, false},
		{effect.Tree{Exclude: []string{".env"}}, false},
	} {
		if _, got := w.Reaches(effect.Effect{Target: home.Project, Tree: &c.tree}, "", isEnv); got != c.want {
			t.Errorf("%+v: got %v", c.tree, got)
		}
	}
}

func TestConfinedFactsAreUnknown(t *testing.T) {
	home := workspacetest.New(t, nil)
	home.Confined = true
	if _, err := workspace.New(t.Context(), home.Layout).Unsaved(filepath.Join(home.Project, "README.md"), nil); err == nil {
		t.Error("a file outside the roots was looked at")
	}
}

func TestReadOnly(t *testing.T) {
	w := workspace.New(t.Context(), workspacetest.New(t, nil).Layout)
	locked := filepath.Join(w.Project, "locked")
	if err := os.WriteFile(locked, nil, 0o400); err != nil {
		t.Fatal(err)
	}
	if !w.ReadOnly(locked) || w.ReadOnly(filepath.Join(w.Project, "README.md")) {
		t.Error("only the locked file is read-only")
	}
}
