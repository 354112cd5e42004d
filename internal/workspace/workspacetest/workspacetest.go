// Package workspacetest builds a home folder with a git project for tests.
package workspacetest

import (
	"os"
	"runtime"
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

// Link makes a symbolic link, or skips the test where none can be made. Wine reports success and makes nothing.
func Link(t testing.TB, target, link string) {
	t.Helper()
	err := os.Symlink(target, link)
	if err == nil {
		_, err = os.Lstat(link)
	}
	if err != nil && runtime.GOOS == "windows" {
		t.Skip("no link can be made: ", err)
	} else if err != nil {
		t.Fatal(err)
	}
}
