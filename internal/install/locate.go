package install

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/internal/workspace"
)

// passingFolders are parts of the paths at which go run, npx, uvx and their kin keep a program for a while.
const passingFolders = "/go-build /_npx/ /pnpm/dlx/ /bunx- /uv/archive-v /uv/cache/ /.cache/pipx/ /Caches/pipx/"

// Locate finds the hook that belongs to the running program.
func Locate() ([]string, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return hookBeside(self)
}

func hookBeside(self string) ([]string, error) {
	self, err := filepath.EvalSymlinks(self)
	if err != nil {
		return nil, err
	}
	const advice = "install it for good first, with `go install ./cmd/...`, `npm install -g`, `uv tool install` or `pipx install`"
	for folder := range strings.FieldsSeq(passingFolders) {
		if strings.Contains(filepath.ToSlash(self), folder) {
			return nil, errors.New("`go run`, `npx` and `uvx` delete their programs, so agents could not run this one: " + advice)
		}
	}
	if project := projectAround(self); project != "" {
		return nil, fmt.Errorf("this autogate is a dependency of %s, where an agent could replace it: %s", project, advice)
	}
	if hook, err := exec.LookPath(filepath.Join(filepath.Dir(self), "autogate-hook")); err == nil {
		return []string{stable(hook)}, nil
	}
	return []string{stable(self), "hook"}, nil
}

// projectAround returns the project whose node_modules or virtual environment holds a program, or "".
func projectAround(program string) string {
	has := func(dir, name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	for dir := range workspace.Upward(program) {
		isEnvironment, parent := filepath.Base(dir) == "node_modules" || has(dir, "pyvenv.cfg"), filepath.Dir(dir)
		if isEnvironment && (has(parent, ".git") || has(parent, "pyproject.toml")) {
			return parent
		}
	}
	return ""
}

// stable prefers a link on the PATH to its target, which a package manager such as Homebrew moves with each upgrade.
// npm keeps the target in place, and its links may last no longer than a shell.
func stable(program string) string {
	link, err := exec.LookPath(filepath.Base(program))
	if err != nil || !filepath.IsAbs(link) || strings.Contains(filepath.ToSlash(program), "/node_modules/") {
		return program
	}
	if target, err := filepath.EvalSymlinks(link); err == nil && target == program {
		return link
	}
	return program
}
