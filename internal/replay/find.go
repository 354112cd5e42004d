// Package replay finds past agent sessions and plays them through the gate.
package replay

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/adapters"
	"github.com/autogate/autogate/internal/host/codex"
)

// Session is a past root session with its subagents.
type Session struct {
	host host.Profile
	name string
	// size weighs the session, in bytes.
	size int64
	open func() (*host.Transcript, error)
}

// Found is the sessions to replay, largest first so that no core is left alone with a long one.
type Found struct {
	Sessions []Session
	// Skipped names what could not be read.
	Skipped []error
}

// Size is the sessions' weight together.
func (f *Found) Size() (size int64) {
	for _, s := range f.Sessions {
		size += s.size
	}
	return size
}

// finder gathers transcript files, which may turn out to be parts of one session.
type finder struct {
	Found
	files []file
	seen  map[string]bool
}

type file struct {
	adapter    host.Adapter
	transcript *host.Transcript
}

// FindAll finds every supported agent's sessions below a home folder.
func FindAll(home string) Found {
	f := finder{seen: map[string]bool{}}
	for _, adapter := range adapters.All() {
		for _, path := range adapters.Transcripts(adapter, home) {
			f.files = append(f.files, file{adapter, adapter.Open(path)})
		}
	}
	for _, path := range host.Past(home, openCodeDatabases) {
		f.skip(f.addDatabase(path))
	}
	return f.finish()
}

// Find finds the sessions in files and folders. A file that is named must be a transcript.
func Find(paths []string) (Found, error) {
	f := finder{seen: map[string]bool{}}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			err = f.walk(path)
		} else if err == nil {
			err = f.add(path)
		}
		if err != nil {
			return Found{}, err
		}
	}
	return f.finish(), nil
}

func (f *finder) walk(dir string) error {
	// The separator makes the walk enter a folder that is named by a symlink.
	return filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (filepath.Ext(path) == ".jsonl" || isDatabase(path)) {
			err = f.add(path)
		}
		if _, unreadable := errors.AsType[*fs.PathError](err); unreadable || isDatabase(path) { // other files are simply not transcripts
			f.skip(err)
		}
		return nil
	})
}

func (f *finder) skip(err error) {
	if err != nil {
		f.Skipped = append(f.Skipped, err)
	}
}

func (f *finder) add(path string) error {
	path, err := filepath.Abs(path)
	if err != nil || f.seen[path] {
		return err
	}
	f.seen[path] = true
	if filepath.Ext(path) == ".db" {
		return f.addDatabase(path)
	}
	adapter, err := adapters.Recognize(path)
	if err == nil {
		f.files = append(f.files, file{adapter, adapter.Open(path)})
	} else if f.addExport(path) {
		return nil
	}
	return err
}

func isDatabase(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "opencode") && filepath.Ext(path) == ".db"
}

func (f *finder) finish() Found {
	f.joinThreads()
	subagents := map[string]bool{}
	for _, file := range f.files {
		for _, part := range file.transcript.Files[1:] {
			subagents[part.Path] = true
		}
	}
	for _, file := range f.files {
		s := Session{host: file.adapter.Profile(), name: file.transcript.Files[0].Path}
		s.open = func() (*host.Transcript, error) { return file.transcript, nil }
		for _, part := range file.transcript.Files {
			if info, err := os.Stat(part.Path); err == nil {
				s.size += info.Size()
			}
		}
		if !subagents[s.name] {
			f.Sessions = append(f.Sessions, s)
		}
	}
	slices.SortStableFunc(f.Sessions, func(a, b Session) int { return cmp.Compare(b.size, a.size) })
	return f.Found
}

// joinThreads adds each Codex subagent's file to its root session, since only its first row tells.
func (f *finder) joinThreads() {
	roots, subagents := map[string]*host.Transcript{}, map[string][]host.File{}
	for _, file := range f.files {
		if _, isCodex := file.adapter.(codex.Adapter); !isCodex {
			continue
		}
		path := file.transcript.Files[0].Path
		if root, agent := codex.Thread(path); agent == "" {
			roots[root] = file.transcript
		} else {
			subagents[root] = append(subagents[root], host.File{Path: path, Agent: agent})
		}
	}
	for id, root := range roots {
		root.Files = append(root.Files, subagents[id]...)
	}
}
