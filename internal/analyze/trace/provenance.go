package trace

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/workspace"
)

// Mark notes where a thing came from, for the rest of the call and of the session.
func (t *Trace) Mark(kind effect.MarkKind, thing, from string) {
	if Known(thing) {
		t.Marks = append(t.Marks, effect.Mark{Kind: kind, Thing: thing, From: t.Show(from)})
	}
}

// PastMarks returns the marks of the session's earlier calls, oldest first.
func (t *Trace) PastMarks() []effect.Mark {
	if t.marks == nil && t.past != nil {
		t.marks = slices.Clip(t.past.Marks())
	}
	return t.marks
}

// PastEvents returns the session's earlier events.
func (t *Trace) PastEvents() []history.Event {
	if t.past == nil {
		return nil
	}
	return t.past.Events()
}

// Makes notes that the call creates something that is not a file, such as a
// "container", "branch", "database" or "process". The name may be empty if only
// the call's output will tell it.
func (s Scope) Makes(noun, name string) { s.Mark(effect.Made, noun+":"+name, "") }

// Owns reports whether an earlier call of the session made the named thing,
// or printed the name when it made one. This call's own marks do not count:
// "create x; drop x" drops the old x when the create fails.
func (s Scope) Owns(noun, name string) bool {
	if h, ok := s.Sole(name); ok {
		return h.Own
	}
	return name != "" && slices.ContainsFunc(s.PastMarks(), func(m effect.Mark) bool {
		made, ok := strings.CutPrefix(m.Thing, noun+":")
		return ok && m.Kind == effect.Made && (made == name || printed(m.Output, name))
	})
}

// printed reports whether a short output ends a line with the id, or with a long id that starts with it.
func printed(output, id string) bool {
	for line := range strings.Lines(output) {
		words := strings.Fields(line)
		if n := len(words); n > 0 && len(id) > 2 && (words[n-1] == id || len(id) >= 12 && strings.HasPrefix(words[n-1], id)) {
			return true
		}
	}
	return false
}

// Made reports whether the session made the file, or the folder that it is in.
// Editing a file, or moving it, does not make it the session's.
func (t *Trace) Made(path string) bool {
	made := false
	for _, m := range t.PastMarks() {
		switch {
		case m.Kind == effect.Moved && (workspace.Within(path, m.Thing) || workspace.Within(m.Thing, path)):
			return false
		case m.Kind == effect.Edited && !made && m.Thing == path:
			return false
		case m.Kind == effect.Made && workspace.Within(path, m.Thing):
			made = made || m.Thing != path || !t.readBefore(path, m.CallID)
		}
	}
	return made
}

// readBefore reports whether the agent read the file before the given call, or at all if callID is "".
func (t *Trace) readBefore(path, callID string) bool {
	reading := ""
	for _, event := range t.PastEvents() {
		switch {
		case callID != "" && event.CallID == callID:
			return false
		case event.Kind == history.Call && event.Tool == "Read":
			var input struct {
				Path string `json:"file_path"`
			}
			if json.Unmarshal(event.Input, &input) == nil && t.Space.Resolve(input.Path) == path {
				reading = event.CallID
			}
		case event.Kind == history.Result && event.CallID == reading && reading != "" && event.Outcome == decision.OK:
			return true
		}
	}
	return false
}

// OnlyOwnChanges reports whether a file differs from its last commit by nothing
// but the session's edits: undoing them gives the committed text.
func (t *Trace) OnlyOwnChanges(repo *workspace.Repo, path string) bool {
	if !t.touchedEarlier(path) {
		return false
	}
	rel, _ := workspace.Below(path, repo.Root)
	committed, err := repo.Git("cat-file", "blob", "HEAD:"+rel)
	if err != nil {
		return t.Made(path)
	}
	text, err := t.Space.ReadFile(path)
	for _, event := range slices.Backward(t.PastEvents()) {
		var edit struct {
			Path string `json:"file_path"`
			Old  string `json:"old_string"`
			New  string `json:"new_string"`
		}
		if event.Kind == history.Call && event.Tool == "Edit" && json.Unmarshal(event.Input, &edit) == nil && t.Space.Resolve(edit.Path) == path {
			text = strings.Replace(text, edit.New, edit.Old, 1)
		}
	}
	return err == nil && text == committed
}

// Touched reports whether the session or this call wrote to the file.
func (t *Trace) Touched(path string) bool {
	return t.drafts[path] != nil || t.touchedEarlier(path)
}

func (t *Trace) touchedEarlier(path string) bool {
	return slices.ContainsFunc(t.PastMarks(), func(m effect.Mark) bool { return m.Thing == path })
}

// TouchedFiles lists the files below dir that the session or this call wrote to.
func (t *Trace) TouchedFiles(dir string) []string {
	var files []string
	for _, m := range slices.Concat(t.PastMarks(), t.Marks) {
		if workspace.Within(m.Thing, dir) {
			files = append(files, m.Thing)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Origin returns where the file or folder was downloaded from, or "" if it was not.
func (t *Trace) Origin(path string) string {
	marks := slices.Concat(t.PastMarks(), t.Marks)
	for i := len(marks) - 1; i >= 0; i-- {
		m := marks[i]
		switch {
		case !workspace.Within(path, m.Thing):
		case m.Kind == effect.Downloaded && (m.Thing == path && !workspace.Same(path, t.Space.Project) || !t.projectFile(path)):
			return m.From
		case m.From != "" && m.Kind != effect.Downloaded:
			path = m.From + path[len(m.Thing):]
		case m.Kind == effect.Made && m.Thing == path && t.Space.Stat(path) != workspace.Dir && !t.isFolderDraft(path):
			// A session stores a download at once, and the same call's other marks only when it ends.
			if !slices.ContainsFunc(marks[:i], func(d effect.Mark) bool {
				return d.Kind == effect.Downloaded && d.Thing == path && (d.CallID == m.CallID || d.CallID == "")
			}) {
				return ""
			}
		}
	}
	return ""
}

func (t *Trace) isFolderDraft(path string) bool {
	d := t.drafts[path]
	return d != nil && d.entry == workspace.Dir
}

// projectFile tells the project's own files from an archive that was unpacked among them.
func (t *Trace) projectFile(path string) bool {
	repo := t.Space.Repo(t.Space.Project)
	return repo != nil && workspace.Within(path, t.Space.Project) && repo.Tracked(path)
}

// movedInto returns the original paths of what was moved to, into or above path.
func (t *Trace) movedInto(path string) []string {
	var sources []string
	for _, m := range slices.Concat(t.PastMarks(), t.Marks) {
		if m.Kind == effect.Moved && (workspace.Within(m.Thing, path) || workspace.Within(path, m.Thing)) {
			sources = append(sources, m.From)
		}
	}
	return sources
}

// copiedFrom returns the file that path is a copy of, or else path.
func (t *Trace) copiedFrom(path string) string {
	for _, m := range slices.Backward(t.PastMarks()) {
		if m.From != "" && m.Kind != effect.Downloaded && workspace.Within(path, m.Thing) {
			path = m.From + path[len(m.Thing):]
		}
	}
	return path
}
