package workspace

import "github.com/autogate/autogate/effect"

// Exists reports whether a path is on disk.
func (w *Workspace) Exists(path string) bool { return w.Stat(path) != Absent }

// Checkout returns the root of the working tree that holds a path, or "", and whether that is its repository's main one.
func (w *Workspace) Checkout(path string) (root string, main bool) {
	repo := w.Repo(path)
	if repo == nil || Within(w.Home, repo.Root) { // a repository of dotfiles does not make all of home a checkout
		return "", false
	}
	return repo.Root, repo.gitDir == repo.common
}

// Altered lists the files that a recursive effect reaches. It is empty if they cannot all be told.
func (w *Workspace) Altered(e effect.Effect) (files []string) {
	if _, unsure := w.Reaches(e, "", func(path string) bool {
		files = append(files, path)
		return false
	}); unsure {
		return nil
	}
	return files
}
