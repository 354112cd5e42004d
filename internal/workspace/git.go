package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// Git runs a read-only git command with everything switched off that would
// let the repository run a program: fsmonitor, hooks, filters and lazy fetches.
func (r *Repo) Git(args ...string) (string, error) {
	overrides := []string{"core.fsmonitor", "false", "core.hooksPath", os.DevNull, "log.showSignature", "false"}
	if r.config != nil || r.mayHaveFilters() {
		if len(r.settings()) == 0 {
			return "", errors.New("git could not read the repository's settings")
		}
		for key := range r.settings() {
			if strings.HasPrefix(key, "filter.") {
				overrides = append(overrides, key, "")
			}
		}
	}
	key := strings.Join(args, "\x00")
	answer, known := r.answers[key]
	if !known {
		answer.out, answer.err = r.run(overrides, args)
		if r.answers == nil {
			r.answers = map[string]gitAnswer{}
		}
		r.answers[key] = answer
	}
	return answer.out, answer.err
}

// mayHaveFilters spares a run of git where all of its settings files are known, and none mentions a filter or another file.
func (r *Repo) mayHaveFilters() bool {
	if program, _ := r.space.GitProgram(); runtime.GOOS != "linux" || program != "/usr/bin/git" {
		return true
	}
	files := []string{"/etc/gitconfig", r.space.Home + "/.gitconfig", r.space.Home + "/.config/git/config", r.gitDir + "/config.worktree", r.gitDir + "/config"}
	return r.space.Stat(r.gitDir+"/commondir") != Absent || slices.ContainsFunc(files, func(path string) bool {
		text, err := r.space.ReadFile(path)
		text = strings.ToLower(text)
		return err != nil && !errors.Is(err, os.ErrNotExist) || strings.Contains(text, "filter") || strings.Contains(text, "include")
	})
}

type gitAnswer struct {
	out string
	err error
}

func (r *Repo) settings() map[string][]string {
	if r.config == nil {
		r.config = map[string][]string{}
		out, _ := r.run(nil, []string{"config", "-z", "--list"}) // Git reports the empty result
		for entry := range strings.SplitSeq(out, "\x00") {
			if key, value, _ := strings.Cut(entry, "\n"); key != "" {
				r.config[key] = append(r.config[key], value)
			}
		}
	}
	return r.config
}

func (r *Repo) run(overrides, args []string) (string, error) {
	program, err := r.space.GitProgram()
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(r.space.ctx, program, args...)
	cmd.Dir = r.Root
	cmd.Env = []string{
		"HOME=" + r.space.Home, "LC_ALL=C", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"GIT_DIR=" + r.gitDir, "GIT_WORK_TREE=" + r.Root,
		"GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
		"GIT_TRACE2=0", "GIT_TRACE2_EVENT=0", "GIT_TRACE2_PERF=0", // ~/.gitconfig can aim these at any file
		"GIT_CONFIG_COUNT=" + strconv.Itoa(len(overrides)/2),
	}
	for i := 0; i < len(overrides); i += 2 {
		n := strconv.Itoa(i / 2)
		cmd.Env = append(cmd.Env, "GIT_CONFIG_KEY_"+n+"="+overrides[i], "GIT_CONFIG_VALUE_"+n+"="+overrides[i+1])
	}
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s failed: %w", args[0], err)
	}
	return string(out), nil
}

// GitProgram finds git. It prefers the system's git, because a repository can set the hook's PATH.
func (w *Workspace) GitProgram() (string, error) {
	for _, path := range [...]string{"/opt/homebrew/bin/git", "/usr/bin/git", "/usr/local/bin/git", `C:\Program Files\Git\cmd\git.exe`} {
		if !filepath.IsAbs(path) { // another system's
			continue
		}
		if entry := lstat(path); entry == File || entry == Link {
			return path, nil
		}
	}
	path, err := exec.LookPath("git")
	if err == nil && (Within(w.Resolve(path), w.Project) || tempFolder(path) != "" || w.InTemp(path)) {
		return "", errors.New("the only git on PATH is not a system program")
	}
	return path, err
}

// Lines runs Git and splits its output into lines.
func (r *Repo) Lines(args ...string) ([]string, error) {
	out, err := r.Git(args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == '\n' || c == 0 }), err
}

// Tracked reports whether git knows the file, or any file in the folder.
func (r *Repo) Tracked(path string) bool {
	out, _ := r.Git("ls-files", "--", pathspec(path)) // a failure counts as untracked
	return out != ""
}

// Summary is git's short status, or why there is none.
func (r *Repo) Summary() string {
	out, err := r.Git("status", "--short", "--branch", "--no-renames", "--ignore-submodules=all")
	if err != nil {
		return err.Error()
	}
	return out
}

// Unshared counts the commits of a branch ("" for HEAD) that no remote, tag or
// other branch has, leaving out those that the revision kept has too. The
// branches that are gone by then hold nothing.
func (r *Repo) Unshared(branch, kept string, gone ...string) int {
	args := []string{"rev-list", "--count", "--ignore-missing", "HEAD", "--not", "--remotes", "--tags", "--exclude=" + branch}
	if branch != "" {
		args[3] = "refs/heads/" + branch
	}
	for _, name := range gone {
		args = append(args, "--exclude="+name)
	}
	args = append(args, "--branches")
	if kept != "" && !strings.HasPrefix(kept, "-") {
		args = append(args, kept)
	}
	out, err := r.Git(append(args, "--")...)
	count, parseErr := strconv.Atoi(strings.TrimSpace(out))
	if err != nil || parseErr != nil {
		return 1 // what cannot be counted is not known to be safe
	}
	return count
}

func (r *Repo) email() string {
	email := r.Config("user.email")
	if email == "" {
		email, _ = r.Git("log", "-1", "--format=format:%ce") // with no commit, nobody is known
	}
	return email
}

// IsPerson reports whether an identity such as "Ann <ann@example.com>" is the person's own.
func (r *Repo) IsPerson(identity string) bool {
	name, email, _ := strings.Cut(strings.TrimSuffix(identity, ">"), " <")
	return name == r.Config("user.name") || strings.EqualFold(cmp.Or(email, name), r.email())
}

// OthersCommits describes the commits that git log selects and the person did not write.
func (r *Repo) OthersCommits(selection ...string) (commits []string) {
	email := r.email()
	lines, _ := r.Lines(append([]string{"log", "--no-merges", "--format=%ae %h by %an"}, selection...)...) // nor if a ref is absent
	for _, line := range lines {
		if author, commit, _ := strings.Cut(line, " "); !strings.EqualFold(author, email) {
			commits = append(commits, commit)
		}
	}
	return commits
}

// HadLocally reports whether a branch has at some time been where a remote's branch, such as "origin/fix", is now.
func (r *Repo) HadLocally(branch, theirs string) bool {
	tip, err := r.Git("rev-parse", "--verify", "refs/remotes/"+theirs)
	history, _ := r.Git("rev-list", "--walk-reflogs", "refs/heads/"+branch) // a failure lists nothing
	return err == nil && strings.Contains(history, tip)
}

// Ignores reports whether git leaves a path out when it adds files.
func (r *Repo) Ignores(path string) bool {
	_, err := r.Git("check-ignore", "-q", "--", path)
	return err == nil
}

// Committed returns what a file held at the last commit. A file that git lacks is all new.
func (w *Workspace) Committed(file string) string {
	repo := w.Repo(file)
	if repo == nil {
		return ""
	}
	rel, _ := Below(file, repo.Root)
	text, _ := repo.Git("cat-file", "blob", "HEAD:"+rel)
	return text
}
