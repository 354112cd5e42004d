package undo

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/autogate/autogate/internal/privatefile"
)

// Kind is what a record is about.
type Kind string

// The kinds of record.
const (
	ToolCall Kind = "call"
	Undo     Kind = "undo"
	// Gap holds what changed between calls, by the person's hand or a background job.
	Gap Kind = "between"
)

// Call is the record of one tool call, undo or gap.
type Call struct {
	Version int    `json:"version"`
	Kind    Kind   `json:"kind"`
	ID      string `json:"id,omitzero"`
	Host    string `json:"host,omitzero"`
	Session string `json:"session,omitzero"`
	// CallID is the host's id for the call. Key is the same or, if there is none, a digest of its input.
	CallID  string `json:"callId,omitzero"`
	Key     string `json:"key,omitzero"`
	Project string `json:"project,omitzero"`
	Tool    string `json:"tool,omitzero"`
	// Text is the command or path, with secrets hidden.
	Text  string    `json:"text,omitzero"`
	Start time.Time `json:"start"`
	End   time.Time `json:"end,omitzero"`
	// From and Until are when the call itself may have run: after the first look, and before the second.
	From  time.Time `json:"from,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// Confirmed is set if the host reported the call's end. Otherwise End is when the gate next looked.
	Confirmed bool `json:"confirmed,omitzero"`
	// Beyond describes what the call did that no copy can reverse.
	Beyond []string `json:"beyond,omitzero"`
	// RunsGit is set if the call is known to change git's own state.
	RunsGit bool `json:"runsGit,omitzero"`

	// MaxBytes is the store's limit when the call began, so that its end needs no settings.
	MaxBytes int64 `json:"maxBytes,omitzero"`

	// Trees, Targets and Named are the state before the call, and Later the trees after it.
	// A call that has ended keeps only the trees, and only if it needs git's objects.
	Trees   []tree   `json:"trees,omitzero"`
	Targets []target `json:"targets,omitzero"`
	Named   entries  `json:"named,omitzero"`
	Later   []tree   `json:"later,omitzero"`

	Changes Changes   `json:"changes,omitzero"`
	Reverts *reverted `json:"reverts,omitzero"`
}

// reverted says which changes an undo took back: those of Calls at or below Under, but for Left.
type reverted struct {
	Calls []string  `json:"calls"`
	Under rawPath   `json:"under,omitzero"`
	Left  []rawPath `json:"left,omitzero"`
}

// rawPath is a path in a record. It is quoted, since JSON cannot hold every name.
type rawPath string

// MarshalText quotes the path.
func (p rawPath) MarshalText() ([]byte, error) { return strconv.AppendQuote(nil, string(p)), nil }

// UnmarshalText reads what MarshalText wrote.
func (p *rawPath) UnmarshalText(text []byte) error {
	path, err := strconv.Unquote(string(text))
	*p = rawPath(path)
	return err
}

// sessionPrefix starts the name of each of the session's records.
func (c *Call) sessionPrefix() string { return nameFor(c.Host+"\x00"+c.Session) + "-" }

func (c *Call) openName() string { return c.sessionPrefix() + nameFor(c.Key) }

// endedName keeps a guess at a call's end from ever replacing the real one.
func (c *Call) endedName(confirmed bool) string {
	if confirmed {
		return c.sessionPrefix() + c.ID
	}
	return c.sessionPrefix() + c.ID + ".guess"
}

func (s *Store) read(folder, name string) (*Call, error) {
	data, err := privatefile.Read(s.path(folder, name))
	if err != nil {
		return nil, err
	}
	var c Call
	if decodeObject(data, c.members()) != nil || c.Version != Version {
		return nil, fmt.Errorf("%s: %w", s.path(folder, name), errDamaged)
	}
	return &c, nil
}

func (p *pass) write(folder, name string, c *Call) error {
	c.Version = Version
	data, err := encodeObject(make([]byte, 0, 1<<10), c.members())
	if err != nil {
		return err
	}
	p.written += int64(len(data))
	return p.create(func(to io.Writer) (string, error) {
		_, err := to.Write(data)
		return p.path(folder, name), err
	})
}

// Change is one path before and after a call.
type Change struct {
	Before, After Entry
	// Undone is set once an undo has taken the change back.
	Undone bool
	marks  uint8
}

// Marks of a change. They are stored above the flags of its second entry.
const (
	named    = 1 << (iota + 4) // the call was known to touch this path
	authored                   // and to write it rather than move something there
	doubtful                   // someone else may have made the change
)

// Path is where the change took place.
func (c Change) Path() string { return c.Before.Path }

// Saved reports whether there is a copy to go back to.
func (c Change) Saved() bool { return c.Before.Skip == 0 }

// Incidental reports whether the change is git's bookkeeping, or the loss of something that a build makes.
func (c Change) Incidental() bool {
	return c.Before.class == gitNote || c.After.class == gitNote || c.Before.Skip == Generated
}

// InGit reports whether the change is to git's own folder.
func (c Change) InGit() bool { return c.Before.InGit() || c.After.InGit() }

// Changes is sorted by path.
type Changes []Change

// MarshalText stores the changes as a list of entries, two for each.
func (list Changes) MarshalText() ([]byte, error) {
	flat := make(entries, 0, 2*len(list))
	for _, c := range list {
		c.After.Path, c.After.flags = "", c.After.flags|c.marks
		flat = append(flat, c.Before, c.After)
	}
	return flat.MarshalText()
}

// UnmarshalText reads what MarshalText wrote.
func (list *Changes) UnmarshalText(text []byte) error {
	var flat entries
	err := flat.UnmarshalText(text)
	for ; len(flat) >= 2; flat = flat[2:] {
		c := Change{Before: flat[0], After: flat[1], marks: flat[1].flags &^ (named - 1)}
		c.After.Path, c.After.flags = c.Path(), c.After.flags&^c.marks
		*list = append(*list, c)
	}
	return err
}

// difference compares two lists of the same places.
func (s *Store) difference(before, after entries) (changes Changes) {
	unknown, created := "", "" // the last folder that one list leaves out, and the last that is new
	for was, is := range pairs(before, after) {
		path := was.Path
		if was == is || unknown != "" && within(path, unknown) {
			continue
		}
		if was.Skip != 0 && was.Mode.IsDir() || is.Skip != 0 && is.Mode.IsDir() && (!was.Exists() || was.Mode.IsDir()) {
			if unknown = path; is.Mode.IsDir() {
				continue
			}
		}
		inCreated := created != "" && within(path, created)
		_, inObjects := objectName(path)
		switch {
		case s.alike(was, is):
		case is.Exists() && (was.Skip == Generated || !was.Exists() && is.Skip == Generated):
		case !inCreated && is.InGit() && (inObjects || isRemoteRef(path)):
			// New objects do no harm, and what a remote holds stays true.
		default:
			if changes = append(changes, Change{Before: was, After: is}); !inCreated && !was.Exists() && is.Mode.IsDir() {
				created = path
			}
		}
	}
	return changes
}

func isRemoteRef(path string) bool {
	return strings.Contains(filepath.ToSlash(path), "/refs/remotes/")
}

// merged sorts changes, and keeps the first of each path.
func merged(changes Changes) Changes {
	slices.SortStableFunc(changes, func(a, b Change) int { return comparePaths(a.Path(), b.Path()) })
	return slices.CompactFunc(changes, func(a, b Change) bool { return a.Path() == b.Path() })
}
