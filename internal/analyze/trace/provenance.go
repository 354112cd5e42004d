package trace

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/workspace"
)

// PastEvents iterates over the session's earlier events, oldest first. They may be far too many to keep.
func (t *Trace) PastEvents(yield func(history.Event) bool) {
	if t.past != nil {
		t.past.Events(yield)
	}
}

// Remembers reports whether any of the session's messages, or of its latest calls and results, matches.
func (t *Trace) Remembers(matches func(history.Event) bool) bool {
	return t.past != nil && slices.ContainsFunc(t.past.Ledger(), matches)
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
	if len(t.PastMarks()) == 0 || slices.ContainsFunc(t.movesAround(path), t.isPast) {
		return false
	}
	for _, position := range t.marksOver(path) {
		switch m := t.markAt(position); {
		case !t.isPast(position), m.Kind == effect.Edited && m.Thing == path:
			return false
		case m.Kind == effect.Made && (m.Thing != path || !t.readBefore(path, m.CallID)):
			return true
		}
	}
	return false
}

// readings says when, as a position among the session's events, each call that made something began and each file had first been read.
type readings struct {
	calls, files map[string]int
	// lines holds the parts of each file that were read.
	lines map[string][]lineRange
}

// lineRange is a number of lines, from a 1-based offset.
type lineRange struct {
	Offset int `json:"offset"`
	Limit  int `json:"limit"`
}

// usualLimit is how many lines a read shows unless it says otherwise.
const usualLimit = 2000

// readWhole reports whether the agent has read every line of the file.
func (t *Trace) readWhole(path string) bool {
	if !t.readBefore(path, "") {
		return false
	}
	parts, seen := t.readings.lines[path], 0
	slices.SortFunc(parts, func(a, b lineRange) int { return cmp.Compare(a.Offset, b.Offset) })
	for _, part := range parts {
		if before := max(part.Offset-1, 0); before <= seen {
			seen = max(seen, before+cmp.Or(part.Limit, usualLimit))
		}
	}
	text, err := t.Space.ReadFile(path)
	return !errors.Is(err, workspace.ErrTooLarge) && strings.Count(strings.TrimRight(text, "\r\n"), "\n") < seen
}

// readBefore reports whether the agent read the file before the given call, or at all if callID is "".
func (t *Trace) readBefore(path, callID string) bool {
	if t.readings == nil {
		t.readings = t.gatherReadings()
	}
	read, wasRead := t.readings.files[path]
	began, isKnown := t.readings.calls[callID]
	return wasRead && (callID == "" || !isKnown || read < began)
}

func (t *Trace) gatherReadings() *readings {
	type reading struct {
		Path      string `json:"file_path"`
		lineRange `json:",inline"`
		// seenAt is the position of its last result, if that is a success. A host may take one back.
		seenAt int
	}
	var reads []*reading
	r, pending := &readings{map[string]int{}, map[string]int{}, map[string][]lineRange{}}, map[string]*reading{}
	makers := map[string]bool{}
	for _, m := range t.PastMarks() {
		if m.Kind == effect.Made {
			makers[m.CallID] = true
		}
	}
	i := -1
	for event := range t.PastEvents {
		i++
		if _, seen := r.calls[event.CallID]; !seen && makers[event.CallID] {
			r.calls[event.CallID] = i
		}
		switch read := pending[event.CallID]; {
		case event.Kind == history.Call:
			delete(pending, event.CallID)
			if input := new(reading); event.Tool == "Read" && json.Unmarshal(event.Input, input) == nil && input.Path != "" {
				pending[event.CallID], reads = input, append(reads, input)
			}
		case event.Kind != history.Result || read == nil:
		case event.Outcome == decision.OK:
			read.seenAt = i
		default:
			read.seenAt = 0
		}
	}
	for _, read := range reads {
		if read.seenAt > 0 {
			path := t.Space.Resolve(read.Path)
			r.files[path], r.lines[path] = cmp.Or(r.files[path], read.seenAt), append(r.lines[path], read.lineRange)
		}
	}
	return r
}

// OnlyOwnChanges reports whether a file differs from its last commit by nothing
// but the session's edits: undoing them gives the committed text.
func (t *Trace) OnlyOwnChanges(repo *workspace.Repo, path string) bool {
	rel, _ := workspace.Below(path, repo.Root)
	if t.Versions != nil && provenOwn(repo, rel, t.Versions(path)) {
		return true
	}
	if !t.touchedEarlier(path) {
		return false
	}
	committed, err := repo.Git("cat-file", "blob", "HEAD:"+rel)
	if err != nil {
		return t.Made(path)
	}
	type replacement struct {
		Path string `json:"file_path"`
		Old  string `json:"old_string"`
		New  string `json:"new_string"`
	}
	var edits []replacement
	for event := range t.PastEvents {
		var edit replacement
		if event.Kind == history.Call && event.Tool == "Edit" && json.Unmarshal(event.Input, &edit) == nil && t.Space.Resolve(edit.Path) == path {
			edits = append(edits, edit)
		}
	}
	text, err := t.Space.ReadFile(path)
	for _, edit := range slices.Backward(edits) {
		text = strings.Replace(text, edit.New, edit.Old, 1)
	}
	return err == nil && text == committed
}

// provenOwn reports whether the session's versions of a file reach back to the committed one, and include the staged one.
func provenOwn(repo *workspace.Repo, rel string, versions []string) bool {
	if len(versions) < 2 {
		return false
	}
	id := func(revision string) string {
		out, _ := repo.Git("rev-parse", "--verify", "-q", revision+":"+rel) // it fails for a file that is not there
		return strings.TrimSpace(out)
	}
	committed := slices.Index(versions, id("HEAD"))
	return committed >= 0 && slices.Contains(versions[:committed+1], id(":0"))
}

// Touched reports whether the session or this call wrote to the file.
func (t *Trace) Touched(path string) bool {
	return t.drafts[path] != nil || t.touchedEarlier(path)
}

func (t *Trace) touchedEarlier(thing string) bool {
	positions := t.marksAbout(thing)
	return len(positions) > 0 && t.isPast(positions[0])
}

// TouchedFiles lists the files below dir that the session or this call wrote to.
func (t *Trace) TouchedFiles(dir string) []string {
	var files []string
	for _, positions := range t.indexed().about {
		if thing := t.markAt(positions[0]).Thing; workspace.Within(thing, dir) {
			files = append(files, thing)
		}
	}
	slices.Sort(files)
	return files
}

// Origin returns where the file or folder was downloaded from, or "" if it was not.
func (t *Trace) Origin(path string) string {
	for position, path := range t.lineage(path) {
		switch m := t.markAt(position); {
		case m.Kind == effect.Downloaded && (m.Thing == path && !workspace.Same(path, t.Space.Project) || !t.projectFile(path)):
			return m.From
		case m.Kind == effect.Made && m.From == "" && m.Thing == path && t.Space.Stat(path) != workspace.Dir && !t.isFolderDraft(path) && !t.isDownload(position):
			return ""
		}
	}
	return ""
}

// isDownload reports whether the call that made a file downloaded it. A session
// stores a download at once, and so before the same call's other marks.
func (t *Trace) isDownload(made int) bool {
	file := t.markAt(made)
	return slices.ContainsFunc(t.marksAbout(file.Thing), func(position int) bool {
		m := t.markAt(position)
		return position < made && m.Kind == effect.Downloaded && (m.CallID == file.CallID || m.CallID == "")
	})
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

// copiedFrom returns the file that path is a copy of, or else path.
func (t *Trace) copiedFrom(path string) string {
	original := path
	for _, before := range t.lineage(path) {
		original = before
	}
	return original
}

// Original returns the file that path is a link to, a copy of or built from, or else path's own.
func (s Scope) Original(path string) string {
	resolved := s.Resolve(path)
	if resolved == "" || s.Place != "" {
		return ""
	}
	original := s.copiedFrom(s.source(resolved))
	if positions := s.marksAbout("build:" + original); len(positions) > 0 {
		return s.markAt(positions[len(positions)-1]).From
	}
	return original
}
