package session

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/privatefile"
)

// A prompt that could not be stored leaves empty files, which a full disk still has room for:
// one that every call looks for, and one whose name holds the prompt's opening.
const lostSuffix = ".lost"

// Lost returns an error while a prompt that could not be stored has neither shown in the transcript nor been sent again.
func (s *Session) Lost() error {
	if len(s.lost) == 0 {
		return nil
	}
	return fmt.Errorf("the message that starts %q could not be stored and may hold a limit, so it has to be sent again", s.lost[0])
}

// lostFlag is "" for a store that is not on this disk.
func (s *Session) lostFlag() string {
	if files, local := s.store.(*FileStore); local {
		return string(files.streams(s.key)) + lostSuffix
	}
	return ""
}

func lostFile(flag, opening string) string { return flag + "-" + hex.EncodeToString([]byte(opening)) }

func (s *Session) lose(opening string) error {
	flag := s.lostFlag()
	if flag == "" {
		return nil
	}
	for _, path := range []string{lostFile(flag, opening), flag} {
		file, err := privatefile.Open(path, os.O_WRONLY|os.O_CREATE)
		if err != nil {
			return err
		}
		file.Close()
	}
	return nil
}

// lostOpenings lists the prompts that are still missing.
func (s *Session) lostOpenings() (openings []string, err error) {
	flag := s.lostFlag()
	if _, err := os.Lstat(flag); errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	entries, err := os.ReadDir(filepath.Dir(flag))
	for _, entry := range entries {
		if name, ok := strings.CutPrefix(entry.Name(), filepath.Base(flag)+"-"); ok {
			opening, _ := hex.DecodeString(name) // a damaged name still stands for a prompt
			openings = append(openings, string(opening))
		}
	}
	return openings, err
}

// updateFinding is update for a change that takes in messages, and passes each to found.
func (s *Session) updateFinding(change func(found func(message string)) error) error {
	missing, err := s.lostOpenings()
	if err != nil {
		return &StoreError{err}
	}
	err = s.update(func() error {
		s.lost = slices.Clone(missing)
		return change(func(message string) {
			s.lost = slices.DeleteFunc(s.lost, func(opening string) bool { return strings.Contains(message, opening) })
		})
	})
	for _, opening := range missing {
		if err == nil && !slices.Contains(s.lost, opening) {
			_ = os.Remove(lostFile(s.lostFlag(), opening)) // if it stays, the gate goes on asking
		}
	}
	return err
}
