package workspace

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
)

// Repo is a git working tree.
type Repo struct {
	Root string
	// gitDir is this worktree's own folder, common the one that all worktrees share.
	gitDir, common string

	space    *Workspace
	config   map[string][]string
	statuses map[string][]Change
	answers  map[string]gitAnswer
}

// ProjectOf returns the repository that holds dir, or else dir.
func ProjectOf(dir string, layout Layout) string {
	layout.Project = ""
	w := New(context.Background(), layout)
	// A repository of dotfiles does not make all of home one project.
	if repo := w.Repo(w.Resolve(dir)); repo != nil && !Within(w.Home, repo.Root) {
		return repo.Root
	}
	return dir
}

// Repo returns the innermost repository that holds path, or nil.
func (w *Workspace) Repo(path string) *Repo {
	if repo, ok := w.repos[path]; ok {
		return repo
	}
	repo := w.openRepo(path)
	if parent := filepath.Dir(path); repo == nil && parent != path {
		repo = w.Repo(parent)
	}
	if w.repos == nil {
		w.repos = map[string]*Repo{}
	}
	w.repos[path] = repo
	return repo
}

func (w *Workspace) openRepo(root string) *Repo {
	dotGit := filepath.Join(root, ".git")
	switch w.Stat(dotGit) {
	case Dir:
		return &Repo{Root: root, gitDir: dotGit, common: dotGit, space: w}
	case File:
		gitDir := w.pointer(dotGit, "gitdir:")
		repo := &Repo{Root: root, gitDir: gitDir, common: gitDir, space: w}
		// Only a worktree that the repository knows of is linked to it.
		if w.pointer(filepath.Join(gitDir, "gitdir"), "") == dotGit {
			repo.common = w.pointer(filepath.Join(gitDir, "commondir"), "")
		}
		return repo
	}
	return nil
}

// Store is the folder of the repository's objects and refs, which its worktrees share.
func (r *Repo) Store() string { return r.common }

// pointer follows a file that holds a path.
func (w *Workspace) pointer(file, prefix string) string {
	text, err := w.ReadFile(file)
	if err != nil {
		return ""
	}
	path := strings.TrimSpace(strings.TrimPrefix(text, prefix))
	if !filepath.IsAbs(path) {
		path = filepath.Dir(file) + "/" + path
	}
	return w.Resolve(path)
}

func (r *Repo) symbolicRef(dir, name, prefix string) string {
	text, _ := r.space.ReadFile(filepath.Join(dir, name)) // unreadable is the same as not symbolic
	if target, ok := strings.CutPrefix(strings.TrimSpace(text), "ref: "+prefix); ok {
		return target
	}
	return ""
}

// Branch is the branch that is checked out, or "" if there is none.
func (r *Repo) Branch() string {
	branch := r.symbolicRef(r.gitDir, "HEAD", "refs/heads/")
	if branch == ".invalid" { // the reftable format keeps only a placeholder in HEAD
		out, _ := r.Git("branch", "--show-current")
		return strings.TrimSpace(out)
	}
	return branch
}

// Worktrees maps the folder of each of the repository's worktrees to its branch, which is "" if there is none.
func (r *Repo) Worktrees() map[string]string {
	worktrees := map[string]string{}
	if filepath.Base(r.common) == ".git" {
		worktrees[filepath.Dir(r.common)] = r.symbolicRef(r.common, "HEAD", "refs/heads/")
	}
	names, _ := r.space.List(filepath.Join(r.common, "worktrees")) // unreadable is the same as none
	for _, name := range names {
		record := filepath.Join(r.common, "worktrees", name)
		if dotGit := r.space.pointer(filepath.Join(record, "gitdir"), ""); dotGit != "" {
			worktrees[filepath.Dir(dotGit)] = r.symbolicRef(record, "HEAD", "refs/heads/")
		}
	}
	return worktrees
}

// Shared reports whether branch is the remote's default, or named like one that others build on.
func (r *Repo) Shared(remote, branch string) bool {
	return effect.SharedBranch(branch) || r != nil && branch == r.DefaultBranch(remote)
}

// DefaultBranch returns a remote's default branch, or "" if git has no note of it.
func (r *Repo) DefaultBranch(remote string) string {
	prefix := "refs/remotes/" + remote + "/"
	return r.symbolicRef(r.common, prefix+"HEAD", prefix)
}

// Config returns the last value of a setting, such as "remote.origin.url".
func (r *Repo) Config(key string) string {
	if values := r.settings()[key]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// Hooks returns the folder of the repository's hooks, which may be relative to its root.
func (r *Repo) Hooks() string {
	return cmp.Or(r.Config("core.hookspath"), filepath.Join(r.common, "hooks"))
}

// Remotes maps each remote's name to its URL.
func (r *Repo) Remotes() map[string]string {
	remotes := map[string]string{}
	for key := range r.settings() {
		if rest, ok := strings.CutPrefix(key, "remote."); ok {
			if name, ok := strings.CutSuffix(rest, ".url"); ok {
				remotes[name] = r.Config(key)
			}
		}
	}
	return remotes
}
