package workspace

import (
	"iter"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/internal/paths"
)

// agentFolders returns the agents' folders that are not in their usual places.
func (w *Workspace) agentFolders() []paths.AgentFolder {
	if w.moved == nil {
		w.moved = new(paths.AgentFolders(w.Home, func(name string) string {
			value, _ := w.Env(name)
			return value
		}))
	}
	return *w.moved
}

// asUsual yields, for each moved folder that holds a path, the path that it would have below home, in lower case.
func (w *Workspace) asUsual(path string) iter.Seq2[string, paths.AgentFolder] {
	return func(yield func(string, paths.AgentFolder) bool) {
		for _, folder := range w.agentFolders() {
			dir := w.Resolve(folder.Path())
			rest, inside := Below(path, dir)
			if !inside || dir != w.Project && Within(w.Project, dir) && Within(path, w.Project) {
				continue // a worktree that an agent keeps in its folder is a project like any other
			}
			if !yield(strings.TrimSuffix(folder.Usual+"/"+strings.ToLower(rest), "/"), folder) {
				return
			}
		}
	}
}

// movedGuard guards a path in a moved folder as in the usual one. A folder that is not pinned only ever adds a guard.
func (w *Workspace) movedGuard(path string, guard Guard) Guard {
	for usual, folder := range w.asUsual(path) {
		there := homeGuard(usual)
		if there == Unguarded {
			there = namedGuard("/" + usual)
		}
		if folder.Pinned || there >= AgentSetup {
			guard = max(guard, there)
		}
	}
	return guard
}

// places returns the resolved paths at which something that is usually below home may be.
func (w *Workspace) places(usual string) []string {
	places := paths.Places(w.Home, usual, w.agentFolders())
	for i := 1; i < len(places); i++ {
		places[i] = w.Resolve(filepath.Clean(places[i]))
	}
	return places
}
