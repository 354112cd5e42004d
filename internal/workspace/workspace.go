// Package workspace answers questions about the disk and the repository. It
// only reads, and never runs anything that a repository controls.
package workspace

import (
	"context"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/platform"
)

// Layout says where a call takes place.
type Layout struct {
	Home    string
	Project string
	// Extra folders count as part of the project.
	Extra []string
	// Confined limits every fact to what lies under Roots.
	Confined bool
	Roots    []string
	// Getenv reads the environment that the agent's shell inherits. It may be nil.
	Getenv func(name string) (string, bool)
}

// Workspace caches facts for the length of one decision. It is not safe for concurrent use.
type Workspace struct {
	Layout
	ctx       context.Context
	stats     map[string]Entry
	repos     map[string]*Repo
	moved     *[]paths.AgentFolder
	undoStore string
}

// New returns a view of the disk. ctx bounds the time spent gathering facts.
func New(ctx context.Context, layout Layout) *Workspace {
	w := &Workspace{Layout: layout, ctx: ctx, stats: make(map[string]Entry, 8)}
	w.Home, w.Project = w.Resolve(w.Home), w.Resolve(w.Project)
	w.Extra = slices.Clone(w.Extra)
	for i, dir := range w.Extra {
		w.Extra[i] = w.Resolve(dir)
	}
	return w
}

// Expired reports whether the time for this decision is up.
func (w *Workspace) Expired() bool { return w.ctx.Err() != nil }

// Env reads a variable of the agent's environment.
func (w *Workspace) Env(name string) (string, bool) {
	if w.Getenv == nil {
		return "", false
	}
	return w.Getenv(name)
}

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool {
	_, ok := Below(path, dir)
	return ok
}

// WithinAny is Within for several folders.
func WithinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Within(path, dir) })
}

// Below returns path relative to dir, with forward slashes, if it is dir or lies below it.
func Below(path, dir string) (string, bool) {
	if dir == "" {
		return "", false
	}
	dir = strings.TrimSuffix(dir, string(filepath.Separator))
	if len(path) < len(dir) || !Same(path[:len(dir)], dir) {
		return "", false
	}
	rest := filepath.ToSlash(path[len(dir):])
	if rest == "" {
		return "", true
	}
	return strings.CutPrefix(rest, "/")
}

// Same reports whether two clean paths name the same file.
func Same(a, b string) bool { return a == b || platform.FoldsCase() && strings.EqualFold(a, b) }

// Key spells a clean path so that those that name the same file are equal.
func Key(path string) string {
	if platform.FoldsCase() {
		return strings.ToLower(path)
	}
	return path
}

// Upward yields a clean path, and then each folder above it.
func Upward(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(path) {
			parent := filepath.Dir(path)
			if parent == path {
				return
			}
			path = parent
		}
	}
}

// InProject reports whether path lies in the project, an extra folder or a linked worktree.
func (w *Workspace) InProject(path string) bool {
	if Within(path, w.Project) || WithinAny(path, w.Extra) {
		return true
	}
	there := w.Repo(path)
	if there == nil {
		return false
	}
	here := w.Repo(w.Project)
	return here != nil && there.Root != here.Root && there.common == here.common
}

// Show spells a path as the person would: relative to the project, or from "~".
func (w *Workspace) Show(path string) string {
	if rel, ok := Below(path, w.Project); ok && rel != "" {
		return rel
	}
	if rel, ok := Below(path, w.Home); ok {
		return strings.TrimSuffix("~/"+rel, "/")
	}
	return path
}

// Locate returns the absolute path that Show spelled so.
func (w *Workspace) Locate(shown string) string {
	if rest, ok := strings.CutPrefix(shown, "~/"); ok {
		return filepath.Join(w.Home, rest)
	}
	if filepath.IsAbs(shown) {
		return shown
	}
	return filepath.Join(w.Project, shown)
}
