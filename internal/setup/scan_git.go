package setup

import (
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/internal/workspace"
)

const (
	mostRepositories = 200
	// deepestRepository is in folders below home, as in ~/src/host/owner/name.
	deepestRepository = 4
)

func (s *scanner) scanRepository() {
	s.progress("Reading the project's remotes and branches")
	repo := s.repoAt(s.space.Project)
	if repo == nil {
		return
	}
	for _, address := range repo.Remotes() {
		s.remotes.add(remoteName(address))
	}
	refs, err := repo.Lines("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes")
	if err != nil {
		s.gaps = append(s.gaps, "The project's branches could not be listed.")
	}
	for _, ref := range append(refs, "refs/heads/"+repo.Branch()) {
		remote, branch := "origin", strings.TrimPrefix(ref, "refs/heads/")
		if rest, ok := strings.CutPrefix(ref, "refs/remotes/"); ok {
			remote, branch, _ = strings.Cut(rest, "/")
		}
		if branch != "" && repo.Shared(remote, branch) {
			s.branches.add(branch)
		}
	}
}

// repoAt returns the repository whose top is folder, if there is one.
func (s *scanner) repoAt(folder string) *workspace.Repo {
	if repo := s.space.Repo(folder); repo != nil && repo.Root == folder {
		return repo
	}
	return nil
}

// remoteName turns a remote's address into "host/owner/name", without any
// credential. It returns "" for a remote on this machine.
func remoteName(address string) string {
	if host, path, ok := strings.Cut(address, ":"); ok && !strings.HasPrefix(path, "//") && len(host) > 1 {
		address = "ssh://" + host + "/" + strings.TrimPrefix(path, "/")
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return ""
	}
	return strings.ToLower(parsed.Hostname()) + strings.TrimSuffix(strings.TrimSuffix(parsed.Path, "/"), ".git")
}

func (s *scanner) scanOtherRepositories() {
	s.progress("Looking for other repositories")
	found := 0
	s.walk(s.space.Home, deepestRepository, func(path string, entry fs.DirEntry) bool {
		if !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || entry.Name() == "Library" || entry.Name() == "AppData" || found == mostRepositories {
			return false
		}
		repo := s.repoAt(path)
		if repo != nil && path != s.space.Project && s.mayRead(filepath.Join(path, ".git", "config")) {
			found++
			s.progress(fmt.Sprintf("Reading the remotes of other repositories (%d)", found))
			for _, address := range repo.Remotes() {
				s.others.add(remoteName(address))
			}
		}
		return repo == nil
	})
}
