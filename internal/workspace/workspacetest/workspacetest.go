// Package workspacetest builds a home folder with a git project for tests.
package workspacetest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/sample"
)

// Home is a sample.Home whose failures end the test.
type Home struct {
	workspace.Layout
	t testing.TB
}

// New returns the project that sample.New describes, with the extra files committed.
func New(t testing.TB, extra map[string]string) *Home {
	t.Helper()
	home, err := sample.New(t.TempDir(), extra)
	h := &Home{home.Layout, t}
	h.must(err)
	return h
}

// Write writes files, named relative to the project or from "~/".
func (h *Home) Write(files map[string]string) {
	h.t.Helper()
	h.must(sample.Home{Layout: h.Layout}.Write(files))
}

// Git runs git in the project.
func (h *Home) Git(args ...string) {
	h.t.Helper()
	h.must(sample.Home{Layout: h.Layout}.Git(args...))
}

func (h *Home) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// Link makes a symbolic link, or skips the test where none can be made.
func Link(t testing.TB, target, link string) {
	t.Helper()
	err := os.Symlink(target, link)
	if err == nil {
		if _, err = os.Lstat(link); err != nil {
			err = fmt.Errorf("under Wine, CreateSymbolicLink is a stub that only reports success: %w", err)
		}
	}
	if err != nil && runtime.GOOS == "windows" {
		t.Skip("no link can be made: ", err)
	} else if err != nil {
		t.Fatal(err)
	}
}

// NeedsWorktree skips the test if a Windows program cannot follow a worktree, because Linux's git has made it for Wine.
func NeedsWorktree(t testing.TB, folder string) {
	t.Helper()
	if text, _ := os.ReadFile(filepath.Join(folder, ".git")); runtime.GOOS == "windows" && strings.HasPrefix(string(text), "gitdir: /") {
		t.Skip("Wine lacks Git for Windows, and Linux's git writes relative paths into a worktree only from version 2.48")
	}
}
