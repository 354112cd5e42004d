package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/platform"
)

// Change is a file that differs from the last commit.
type Change struct {
	Path string
	// Index and Worktree are git's two status letters: '?' is untracked, '!' ignored.
	Index, Worktree byte
	// Folder marks an ignored folder or a nested repository, which stands for all that it holds.
	Folder bool
}

// statusRuns is how many paths get a git status of their own before one for the whole tree is cheaper.
const statusRuns = 4

// Status lists the changes at or below an absolute path, or the folder that
// stands for it. With others it also lists untracked and ignored files, which
// costs a walk of the folders.
func (r *Repo) Status(path string, others bool) ([]Change, error) {
	if len(r.statuses) < statusRuns || Same(path, r.Root) {
		return r.status(path, others)
	}
	all, err := r.status(r.Root, others)
	search := func(path string) (int, bool) {
		return slices.BinarySearchFunc(all, Key(path), func(c Change, key string) int { return strings.Compare(Key(c.Path), key) })
	}
	var changes []Change
	for above := range Upward(path) {
		for i, _ := search(above); i < len(all) && Same(all[i].Path, above); i++ {
			changes = append(changes, all[i])
		}
	}
	for i, _ := search(path + string(filepath.Separator)); i < len(all) && Within(all[i].Path, path); i++ {
		changes = append(changes, all[i])
	}
	return changes, err
}

// status runs git status once for each path, and sorts the changes.
func (r *Repo) status(path string, others bool) ([]Change, error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all", "-uno"}
	if others {
		args = append(args[:len(args)-1], "-uall", "--ignored=matching")
	}
	if rel, _ := Below(path, r.Root); rel != "" {
		args = append(args, "--", pathspec(rel))
	}
	key := strings.Join(args, " ")
	if changes, ok := r.statuses[key]; ok {
		return changes, nil
	}
	out, err := r.Git(args...)
	if err != nil {
		return nil, err
	}
	var changes []Change
	for line := range strings.SplitSeq(out, "\x00") {
		if len(line) > 3 {
			changes = append(changes, Change{filepath.Join(r.Root, line[3:]), line[0], line[1], strings.HasSuffix(line, "/")})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(Key(a.Path), Key(b.Path)) })
	if r.statuses == nil {
		r.statuses = map[string][]Change{}
	}
	r.statuses[key] = changes
	return changes, nil
}

// pathspec names exactly one path to git, in any case where the volume ignores it.
func pathspec(path string) string {
	if platform.FoldsCase() {
		return ":(literal,icase)" + path
	}
	return ":(literal)" + path
}

// submodules returns the submodules that are checked out at or below dir.
func (r *Repo) submodules(dir string) []*Repo {
	var repos []*Repo
	text, _ := r.space.ReadFile(filepath.Join(r.Root, ".gitmodules")) // most repositories have none
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "path" {
			root := filepath.Join(r.Root, strings.Trim(value, "\" \t\r\n"))
			if inner := r.space.Repo(root); inner != nil && inner != r && inner.Root == root && Within(root, dir) {
				repos = append(repos, inner)
			}
		}
	}
	return repos
}
