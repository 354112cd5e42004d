package host

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/autogate/autogate/history"
)

const recentNote = "recent"

// Transcript is a conversation in JSON Lines files, as a history.Lagging source.
// One cursor covers all the files of a session, whichever of them a call reads.
type Transcript struct {
	// Files are the root session's file, then those of subagents.
	Files []File
	// Format turns one line into events.
	Format func(line []byte, r *Reader)
	// Inline is the whole conversation, for a host that sends it and keeps no file.
	// Format gets it on every Read, and notes how far it has come.
	Inline Value
	// Now passes on the events that only this payload tells of. It runs once.
	Now func(r *Reader)
	// Cwd is where calls run, for a host whose rows do not tell.
	Cwd string
	// Scripted marks all the person's messages, where a host's rows cannot tell.
	Scripted bool
	// Pending is the id of the call being decided, for a host that writes late.
	// Once that call is in a file, so is all that came before it.
	Pending string
	// Late means that the host writes late, even the file's first line, and gives
	// no way to tell when it has caught up.
	Late bool
	// Moved is for Now to set, if the pending call runs wherever earlier ones left the host's shell. Folder is that place, if it is known.
	Moved  bool
	Folder string

	caughtUp bool
}

// File is one file of a Transcript.
type File struct {
	Path string
	// Agent is the subagent that the file belongs to. Such a file may not exist yet.
	Agent string
}

// Read implements history.Source. A missing root file is an error that wraps fs.ErrNotExist.
func (t *Transcript) Read(after history.Cursor, yield func(history.Event)) (history.Cursor, error) {
	r := &Reader{transcript: t, notes: map[string]string{}, yield: yield}
	for _, note := range Row([]byte(after)) {
		r.notes[note.Name] = note.Value.Text()
	}
	r.recent = strings.Fields(r.notes[recentNote])
	t.caughtUp = t.caughtUp || r.Seen(t.Pending)
	if t.Now != nil {
		t.Now(r)
		t.Now = nil
	}
	if t.Inline != nil {
		t.Format(t.Inline, r)
	}

	var failure error
	for _, file := range t.Files {
		key := "@" + file.Agent
		position, err := tail(file.Path, r.notes[key], func(line []byte) {
			r.Agent, r.Time, r.Cwd = file.Agent, "", t.Cwd
			t.Format(line, r)
		})
		r.Note(key, position)
		notYet := errors.Is(err, fs.ErrNotExist) && (file.Agent != "" || t.Late)
		if err != nil && !notYet {
			failure = err
			break
		}
	}
	r.Note(recentNote, strings.Join(r.recent, " "))

	var cursor Fields
	for _, name := range slices.Sorted(maps.Keys(r.notes)) {
		cursor = cursor.With(name, r.notes[name])
	}
	return history.Cursor(cursor.JSON()), failure
}

// Lags implements history.Lagging.
func (t *Transcript) Lags() bool { return t.Late || t.Pending != "" && !t.caughtUp }

// Fleets implements history.Fleeting.
func (t *Transcript) Fleets() bool { return t.Now != nil }

// ShellFolder tells the gate of Moved and Folder.
func (t *Transcript) ShellFolder() (dir string, moved bool) { return t.Folder, t.Moved }
