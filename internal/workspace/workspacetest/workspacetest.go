// Package workspacetest builds a home folder with a git project for tests.
package workspacetest

import (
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
