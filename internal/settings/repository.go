package settings

import (
	"os"
	"path/filepath"
	"strings"
)

// Repository returns the folder that trust is recorded for: the main checkout
// of the repository that holds project, or project itself outside of one.
func Repository(home, project string) string {
	project, home = resolved(project), resolved(home)
	// A repository of dotfiles in the home folder does not hold every project below it.
	for folder := project; folder != home && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if info, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			if info.Mode().IsRegular() {
				return mainCheckout(folder)
			}
			return folder
		}
	}
	return project
}

// mainCheckout follows a linked worktree to its repository. The repository must
// list the worktree in turn, or any folder could borrow another's trust.
func mainCheckout(worktree string) string {
	link := filepath.Join(worktree, ".git")
	private := pathIn(link, "gitdir:")
	if filepath.Base(filepath.Dir(private)) != "worktrees" || pathIn(filepath.Join(private, "gitdir"), "") != link {
		return worktree
	}
	common := filepath.Dir(filepath.Dir(private))
	if filepath.Base(common) == ".git" {
		return filepath.Dir(common)
	}
	return common
}

// pathIn reads the path that one of git's small files holds, or returns "".
func pathIn(file, prefix string) string {
	data, err := newStamp(file).read()
	path, ok := strings.CutPrefix(string(data), prefix)
	if err != nil || !ok {
		return ""
	}
	if path = strings.TrimSpace(path); !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return resolved(path)
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
