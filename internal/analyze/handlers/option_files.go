package handlers

import (
	"slices"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// textOptions take a pattern or a message, which may spell a file's name without opening it.
const textOptions = "-e -g -m -x -I --regexp --glob --iglob --grep --message --title --body --include --exclude --exclude-dir --ignore --ignore-pattern --filter"

// optionFiles returns the existing files that the values of options name.
func (in *Invocation) optionFiles() (files []string) {
	for _, g := range in.Given {
		if g.Value == "" || in.Place != "" || isDigits(g.Value) || listed(textOptions, g.Name) {
			continue
		}
		if path := in.Resolve(g.Value); path != "" && in.Space.Stat(path) == workspace.File {
			files = append(files, path)
		}
	}
	return files
}

// readsOptionFiles lets rules see the option files that no effect from position first on accounts for.
// A program that is handed its key does not show it, so the read is routine.
func (in *Invocation) readsOptionFiles(first int) {
	for _, path := range in.optionFiles() {
		if !slices.ContainsFunc(in.Effects[first:], func(e effect.Effect) bool { return e.Target == path }) {
			in.Routine(effect.Read, effect.ActRead, path)
		}
	}
}
