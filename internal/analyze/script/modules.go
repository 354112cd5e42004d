package script

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/workspace"
)

// libraryBudget is how many bytes are followed of what the project's untouched
// modules import in turn. What lies beyond is the project's code, like a built program.
const libraryBudget = 48 << 10

// modules is what a run has imported.
type modules struct {
	sought, followed map[string]bool
	texts            map[string]string
	spent            int
}

// load finds the local module that a file imports.
func (r *run) load(name, from string) (code.Script, bool) {
	if r.Place != "" {
		return code.Script{}, false
	}
	if strings.HasSuffix(name, ".json") && from == r.main && !r.suite {
		r.checksSettings(r.stems(name, from))
	}
	for _, stem := range r.stems(name, from) {
		for _, file := range spellings(r.lang, stem) {
			if script, found := r.module(file); found {
				return r.withinBudget(script, from), true
			}
		}
		if r.lang == code.Python && r.Space.Stat(stem) == workspace.Dir { // a package needs no __init__.py
			return code.Script{Path: stem + "/__init__.py"}, true
		}
	}
	return code.Script{}, false
}

// checksSettings records it if a file of settings that the script imports names a database on another machine.
func (r *run) checksSettings(files []string) {
	for _, file := range files {
		text, _ := r.Peek(file) // the import fails on a file that cannot be read
		for value := range strings.SplitSeq(text, `"`) {
			scheme, _, isURL := strings.Cut(value, "://")
			if host := names.Host(value); isURL && hasWord("postgres postgresql mysql mongodb mongodb+srv redis rediss amqp amqps", scheme) && !trace.LocalHost(host) {
				r.Unknown(host, "runs a script against "+host+", as "+r.Space.Show(file)+" says")
			}
		}
	}
}

// stems returns the paths, without extension, at which a module may lie.
func (r *run) stems(name, from string) []string {
	cwd := r.Resolve(".")
	beside := func(file string) string {
		if file == "" {
			return cwd
		}
		return filepath.Dir(file)
	}
	var roots []string
	switch {
	case filepath.IsAbs(name):
		if r.lang == code.Python || from == "" || cwd == "" {
			return []string{name}
		}
		relative, _ := workspace.Below(name, cwd) // an include may also be relative to its file
		return []string{name, filepath.Join(beside(from), relative)}
	case strings.HasPrefix(name, "."):
		roots = []string{beside(from)}
	case r.lang == code.Python:
		roots = []string{beside(r.main), cwd, filepath.Join(r.Space.Project, "src")}
		if path, ok := r.Assigned("PYTHONPATH"); ok {
			for _, dir := range platform.SplitList(path) {
				roots = append(roots, r.Resolve(dir))
			}
		}
	case strings.HasPrefix(name, "@/") || strings.HasPrefix(name, "~/"): // the usual aliases of the source folder
		name, roots = name[2:], []string{filepath.Join(r.Space.Project, "src"), r.Space.Project}
	}
	var stems []string
	for _, root := range slices.Compact(roots) {
		if root != "" {
			stems = append(stems, filepath.Join(root, name))
		}
	}
	return stems
}

func spellings(lang code.Language, stem string) []string {
	if code.LanguageOf(stem) == lang {
		if base, compiled := strings.CutSuffix(stem, ".js"); compiled {
			return []string{stem, base + ".ts", base + ".tsx"}
		}
		return []string{stem}
	}
	switch lang {
	case code.Python:
		return []string{stem + "/__init__.py", stem + ".py"}
	case code.JavaScript:
		return []string{stem + ".ts", stem + ".js", stem + ".tsx", stem + ".mjs", stem + ".cjs", stem + "/index.ts", stem + "/index.js"}
	}
	return []string{stem}
}

func (r *run) module(file string) (code.Script, bool) {
	m := &r.modules
	if m.sought == nil {
		m.sought, m.followed, m.texts = map[string]bool{}, map[string]bool{}, map[string]string{}
	}
	if !m.sought[file] {
		m.sought[file] = true
		if text, found := r.readModule(file); found {
			m.texts[file] = text
		}
	}
	text, found := m.texts[file]
	return code.Script{Path: filepath.ToSlash(file), Text: text}, found
}

// withinBudget returns the module, or an empty one in its place if it is one library module too many.
func (r *run) withinBudget(module code.Script, from string) code.Script {
	m := &r.modules
	if m.followed[module.Path] || from == r.main || r.Touched(from) || r.Touched(module.Path) || !r.Space.InProject(module.Path) {
		return module
	}
	if m.spent+len(module.Text) > libraryBudget {
		return code.Script{Path: module.Path + "#skipped"} // another path, so that a direct import still loads it
	}
	m.followed[module.Path] = true
	m.spent += len(module.Text)
	return module
}

func (r *run) readModule(file string) (string, bool) {
	touched := r.Touched(file)
	if !touched && r.Space.Stat(file) == workspace.Absent {
		return "", false
	}
	text, err := r.Peek(file)
	switch {
	case errors.Is(err, fs.ErrNotExist), err != nil && r.Space.Stat(file) == workspace.Absent && r.Exists(file) != workspace.File:
		return "", false
	case err != nil || touched || r.Origin(file) != "":
		_, text, ok := r.Source(file)
		if ok {
			r.Inside(file, text)
		}
		return text, true
	}
	return text, true
}
