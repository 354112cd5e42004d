package script

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// Tests looks through the tests that a runner would load: those that the
// session wrote, and files that the operands name. Operands that are all paths
// narrow the search; any other may select any test.
func Tests(c *shell.Cmd, lang code.Language, operands ...string) {
	dir := c.Resolve(".")
	if dir == "" || c.Place != "" {
		return
	}
	var named, roots []string
	for _, operand := range operands {
		operand, _, _ = strings.Cut(operand, "::")
		switch path := c.Resolve(strings.TrimSuffix(operand, "...")); {
		case path != "" && code.LanguageOf(path) == lang && (c.Space.Stat(path) == workspace.File || c.Touched(path) || strings.Contains(operand, "/")):
			named = append(named, path)
		case path != "" && c.Space.Stat(path) == workspace.Dir:
			roots = append(roots, path)
		default:
			roots = append(roots, dir)
		}
	}
	if len(operands) == 0 {
		roots = []string{dir}
	}
	files := named
	for _, file := range c.TouchedFiles(filepath.VolumeName(dir) + string(filepath.Separator)) {
		selected := slices.ContainsFunc(roots, func(root string) bool { return workspace.Within(file, root) })
		if code.LanguageOf(file) == lang && (selected && isTestFile(c.Space.Show(file)) || workspace.Within(file, dir) && isSetupFile(file)) {
			files = append(files, file)
		}
	}
	if lang == code.Python {
		files = append(files, filepath.Join(dir, "conftest.py"), filepath.Join(dir, "tests", "conftest.py"))
	}
	var global []string
	if lang == code.JavaScript {
		global = globalHooks(c, dir)
	}
	files = append(files, global...)
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		r := &run{Cmd: c, lang: lang, test: true, suite: true, global: slices.Contains(global, file)}
		switch text, found := r.readModule(file); {
		case !found || text == "":
		case lang == code.Python || lang == code.JavaScript:
			r.file(file, text, nil)
		case c.Touched(file):
			Additions(c, file)
		}
	}
}

// globalHooks returns the files that the runners' settings name as a global setup or teardown.
func globalHooks(c *shell.Cmd, dir string) (files []string) {
	names, _ := c.List(dir)
	for _, name := range names {
		if name != "package.json" && (!isSetupFile(name) || !strings.Contains(name, ".config.")) {
			continue
		}
		text, _ := c.Peek(filepath.Join(dir, name)) // the runner fails on a file that it cannot read
		for _, after := range strings.Split(strings.ReplaceAll(text, "globalTeardown", "globalSetup"), "globalSetup")[1:] {
			value, _, _ := strings.Cut(after, "\n")
			for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("\"'`", r) }) {
				if strings.Contains(word, "/") || code.LanguageOf(word) == code.JavaScript {
					files = append(files, spellings(code.JavaScript, filepath.Join(dir, strings.TrimPrefix(word, "<rootDir>")))...)
				}
			}
		}
	}
	return files
}

// isTestFile reports whether runners collect a file by its name. Helpers count once a test imports them.
func isTestFile(path string) bool {
	if code.LanguageOf(path) == code.Python {
		return trace.IsTest(filepath.Base(path)) || strings.HasPrefix(filepath.Base(path), "test")
	}
	return trace.IsTest(path)
}

// isSetupFile reports whether a runner loads the file whichever tests are selected.
func isSetupFile(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	stem, rest, _ := strings.Cut(name, ".")
	switch stem {
	case "conftest", "sitecustomize", "spec_helper", "rails_helper", "test_helper", "setuptests", "global-setup", "globalsetup":
		return true
	case "jest", "vitest", "vite", "playwright", "cypress", "karma":
		return strings.HasPrefix(rest, "config.") || strings.HasPrefix(rest, "setup.")
	}
	return strings.HasPrefix(name, ".mocharc.")
}
