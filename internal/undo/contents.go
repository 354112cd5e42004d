package undo

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/autogate/autogate/internal/privatefile"
	"github.com/autogate/autogate/internal/workspace"
)

const (
	// largestUnnamed is the largest file that is saved without a call naming it.
	largestUnnamed = 64 << 20
	// worthAskingGit is how many files it takes for a run of git to be quicker than copying them.
	worthAskingGit = 100
)

// saveContents saves the files that the scan found new or changed, the smallest first, up to a quarter of the store.
func (s *scan) saveContents() error {
	if len(s.unread) == 0 {
		return nil
	}
	room := s.limits.MaxBytes / 4
	for _, i := range s.unread {
		s.found[i].Skip = OutOfTime
	}
	for i := range s.found {
		if e := &s.found[i]; e.hasBlob() && e.class != gitObject {
			room -= e.Size
		}
	}
	slices.SortStableFunc(s.unread, func(a, b int) int { return cmp.Compare(s.found[a].Size, s.found[b].Size) })
	if s.named == nil {
		s.borrow()
	}
	s.deadline = time.Now().Add(longestStep)
	for _, i := range s.unread {
		e := &s.found[i]
		if e.Skip == 0 {
			continue
		}
		if e.class == plain && e.Mode.IsRegular() && (s.space.SecretFile(e.Path) || s.space.CredentialStore(e.Path)) {
			e.class = secret
		}
		switch {
		case e.class == gitObject && s.pin(e):
			e.Skip = 0
		case e.class == secret && s.named == nil:
			e.Skip = Secret
		case e.Size > room || e.Size > largestUnnamed && s.named == nil && !e.InGit():
			e.Skip = TooLarge
		case s.late():
		default:
			room -= e.Size
			if err := s.copyIn(e); errors.Is(err, errUnreadable) {
				e.Skip = Unreadable
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// pin keeps one of git's objects alive with a hard link, which costs no space while git has it too.
func (s *scan) pin(e *Entry) bool {
	e.id = idFor(e.Path)
	err := inFolder(s.blob(e.id), func() error { return os.Link(e.Path, s.blob(e.id)) })
	return err == nil || errors.Is(err, os.ErrExist)
}

func (s *scan) copyIn(e *Entry) (err error) {
	e.Skip = 0
	if !e.Mode.IsRegular() {
		target, err := os.Readlink(e.Path)
		if err != nil {
			return errUnreadable
		}
		e.Size = int64(len(target))
		e.id, err = s.put(strings.NewReader(target), e.Size)
		return err
	}
	file, err := privatefile.Open(e.Path, os.O_RDONLY)
	if err != nil {
		return errUnreadable
	}
	defer file.Close()
	pinned := e.id
	if e.id, err = s.put(file, e.Size); err == nil && e.class == gitObject { // on another volume
		err, e.id = os.Link(s.blob(e.id), s.blob(pinned)), pinned
	}
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	return err
}

// borrow marks the unread files that git holds byte for byte, in objects that this scan pins.
func (s *scan) borrow() {
	byRepo := map[*workspace.Repo][]*Entry{}
	for _, i := range s.unread {
		if e := &s.found[i]; !e.InGit() {
			repo := s.repoAround(e.Path)
			byRepo[repo] = append(byRepo[repo], e)
		}
	}
	for repo, files := range byRepo {
		large := files[len(files)-1].Size > largestUnnamed
		if repo == nil || len(files) < worthAskingGit && !large || !workspace.WithinAny(repo.Store(), s.roots) {
			continue
		}
		committed := s.committed(repo)
		for _, e := range files {
			if blob, ok := committed[e.Path]; ok && blob.size == e.Size {
				e.id, e.Skip, e.flags = blob.id, 0, e.flags|borrowed
			}
		}
	}
}
