package trace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/workspace"
)

// Write records that a file is created, or that all it holds is replaced by text.
func (s Scope) Write(path, text string) {
	s, path = s.unmounted(path)
	at, e, ok := s.change(path, text)
	if !ok {
		return
	}
	taint := s.Taint(text)
	rewrite := slices.Contains(taint.Files, at.path)
	if !rewrite || s.isGivenData(at.path) {
		s.weighOverwrite(&e, at, Known(text) && strings.TrimSpace(text) != "")
	}
	e.Doubtful = s.checkReplacement(at.path, text)
	s.Add(e)
	if at.tree != nil {
		s.Reshapes()
		return
	}
	switch {
	case rewrite || !s.Recalled && s.Space.Stat(at.path) != workspace.Absent:
		s.Mark(effect.Edited, at.path, "")
	case taint.Secret != "" && len(taint.Files) > 0:
		s.Mark(effect.Made, at.path, taint.Files[0])
	default:
		s.Mark(effect.Made, at.path, "")
	}
	if taint.Origin != "" {
		s.Mark(effect.Downloaded, at.path, taint.Origin)
	}
	s.noteSecret(at.path, text, true)
	s.overwrite(at.path, &draft{entry: workspace.File, text: text})
}

// isGivenData reports whether a file holds data as the session found it, of which a filter may drop the only copy.
func (s Scope) isGivenData(path string) bool { return workspace.DataFile(path) && !s.Touched(path) }

// weighOverwrite makes a write a block if it replaces work that exists nowhere else.
// Text that the agent authored for a file that it has read in full or is editing is only another edit.
func (s Scope) weighOverwrite(e *effect.Effect, at location, authored bool) {
	if s.Recalled || s.vacant(at.path) || s.Made(at.path) || authored && s.readWhole(at.path) {
		return
	}
	lost, err := s.unsaved(at)
	switch {
	case e.Risk == effect.Routine && len(lost) > 0 && at.tree == nil && s.reliesOnBackup(at.path):
	case e.Risk != effect.Routine:
		if e.Lost = lost; len(lost) > 0 {
			e.Irreversible, e.Verbs, e.Summary = true, []string{"overwrite", "replace"}, strings.Replace(e.Summary, "writes", "overwrites", 1)
		}
	case err != nil:
		e.Risk, e.Summary = effect.Unknown, "overwrites "+s.Space.Show(at.path)+", and "+err.Error()
	case len(lost) > 0 && (!authored || !s.touchedEarlier(at.path) || !s.projectFile(at.path)):
		e.Risk, e.Category, e.Irreversible, e.Lost = effect.Soft, effect.DataLoss, true, lost
		e.Verbs, e.Summary = []string{"overwrite", "replace"}, "overwrites "+display.List(lost, mostNamed)+", which git cannot restore"
	}
}

// MayOverwrite records that any of the files at or below path may be replaced.
func (s Scope) MayOverwrite(path string) {
	at := s.locate(path, true)
	e := effect.Effect{Kind: effect.Write, Action: effect.ActEdit, Risk: effect.Routine, Target: at.path}
	if at.path == "" {
		s.Modify(path, "", "")
	} else if s.weighOverwrite(&e, at, false); e.Risk != effect.Routine {
		e.Summary = strings.Replace(e.Summary, "overwrites", "may overwrite", 1)
		s.Add(e)
	}
}

// vacant reports whether nothing lies at path that was there before the call, or that it moved there.
func (s Scope) vacant(path string) bool {
	if d, rest := s.draftAbove(path, func(d *draft) bool { return d.moved }); d != nil && (rest == "" || s.entry(d.from+rest) != workspace.Absent) {
		return false
	}
	entry := s.Space.Stat(path)
	return entry == workspace.Absent || entry == workspace.File && path == s.Vacant
}

// Append records that text is added to a file, which is created if need be.
func (s Scope) Append(path, text string) {
	s.edit(path, alteration{added: text, appends: true, apply: func(old string) string { return old + text }})
}

// Replace records an edit that puts after in the place of before.
func (s Scope) Replace(path, before, after string) {
	s.edit(path, alteration{removed: before, added: after, apply: func(old string) string { return strings.Replace(old, before, after, 1) }})
}

// Modify records a change in place whose result is not known, such as sed -i
// or a formatter's. removed and added are what is known of the change.
func (s Scope) Modify(path, removed, added string) {
	s.edit(path, alteration{removed: removed, added: added})
}

// ModifyWithBackup is Modify for a program that keeps the old file under its name and a suffix, unless that is "".
func (s Scope) ModifyWithBackup(path, suffix, removed, added string) {
	s.edit(path, alteration{removed: removed, added: added, backup: suffix})
}

// alteration is a change in place. apply is nil if its result is not known.
type alteration struct {
	removed, added string
	backup         string
	appends        bool
	apply          func(old string) string
}

func (s Scope) edit(path string, a alteration) {
	s, path = s.unmounted(path)
	at, e, ok := s.change(path, a.added)
	if !ok {
		return
	}
	if a.apply == nil && a.removed+a.backup == "" && s.isGivenData(at.path) {
		s.weighOverwrite(&e, at, false)
	}
	e.Doubtful = a.removed+a.added != "" && s.checkSafeguards(at.path, a.sides)
	e.Keeps, e.Backup = a.appends, a.backup
	s.Add(e)
	if at.tree != nil || s.entry(at.path) == workspace.Dir {
		return
	}
	switch origin := s.Taint(a.added).Origin; {
	case origin != "":
		s.Mark(effect.Downloaded, at.path, origin)
	case !s.Recalled && s.entry(at.path) == workspace.Absent && a.removed == "":
		s.Mark(effect.Made, at.path, "")
	default:
		s.Mark(effect.Edited, at.path, "")
	}
	s.noteSecret(at.path, a.added, false)
	next := &draft{entry: workspace.File, text: a.added, moved: s.drafts[at.path] != nil && s.drafts[at.path].moved}
	source := s.source(at.path)
	switch earlier := s.drafts[source]; {
	case earlier != nil && !s.Spend(earlier.copied(a)):
		return
	case earlier != nil && earlier.base == "" && a.appends:
		next.extend(earlier, a.added)
	case earlier != nil && earlier.base == "" && a.apply != nil:
		next.text = a.apply(earlier.text)
	case earlier != nil:
		next.base = earlier.base
		next.extend(earlier, "\n"+a.added)
	case s.entry(at.path) != workspace.Absent:
		next.base, next.apply = source, a.apply // the file is read only if something goes on to run it
	case a.apply == nil || a.removed != "": // a fragment is not the text of a missing file
		return
	}
	s.setDraft(at.path, next)
}

// Touch records a change to a file that leaves its contents as they are, such as to its mode.
func (s Scope) Touch(path string) {
	s, path = s.unmounted(path)
	if _, e, ok := s.change(path, ""); ok {
		e.Keeps = true
		s.Add(e)
	}
}

// Mkdir records that a folder is created. With mayExist it proves nothing about who made the folder.
func (s Scope) Mkdir(path string, mayExist bool) {
	at, e, ok := s.change(path, "")
	if !ok {
		return
	}
	if e.Floor != effect.FloorDeny { // an empty folder does no harm anywhere
		e = effect.Effect{Kind: effect.Write, Action: effect.ActEdit, Risk: effect.Routine, Target: at.path, Link: at.link}
	}
	s.Add(e)
	if s.Recalled && !mayExist || !s.Recalled && s.entry(at.path) == workspace.Absent {
		s.Mark(effect.Made, at.path, "")
	}
	if fails := s.entry(at.path) != workspace.Dir && !s.canMakeFolder(at.path, mayExist); fails || s.doubtful(at.path) {
		s.doubt(at.path, fails)
	}
	for dir := at.path; s.entry(dir) == workspace.Absent; dir = filepath.Dir(dir) {
		s.setDraft(dir, &draft{entry: workspace.Dir})
	}
}

// canMakeFolder reports whether the folders above path let mkdir, with or without -p, succeed.
func (s Scope) canMakeFolder(path string, withParents bool) bool {
	for dir := range workspace.Upward(filepath.Dir(path)) {
		if entry := s.entry(dir); entry != workspace.Absent || !withParents {
			return entry == workspace.Dir
		}
	}
	return false
}

// Fills records that a folder gets files that cannot be named. If they come
// from an archive or another machine, origin says which, and they are downloaded code.
func (s Scope) Fills(dir, origin string) {
	s, dir = s.unmounted(dir)
	at, e, ok := s.change(dir, "")
	if !ok {
		return
	}
	s.Add(e)
	if !s.Recalled && s.entry(at.path) == workspace.Absent {
		s.Mark(effect.Made, at.path, "")
		s.doubt(at.path, true) // a clone or a download may fail
	}
	if origin != "" {
		s.Mark(effect.Downloaded, at.path, origin)
	}
	s.setDraft(at.path, &draft{entry: workspace.Dir, filled: true})
}

// Compiles records that the project's code is built into a program at path.
func (s Scope) Compiles(path string) {
	s.Write(path, s.Hole(Hole{}))
	if d := s.drafts[s.Resolve(path)]; d != nil {
		d.binary = true
		s.Mark(effect.Made, "program:"+s.Resolve(path), "")
	}
}

// change weighs a write by where it lands. ok is false if there is nothing more to record.
func (s Scope) change(path, text string) (at location, e effect.Effect, ok bool) {
	if _, isPipe := s.piped(path); isPipe || device(path) {
		if path != "/dev/null" && strings.HasPrefix(path, "/dev/") {
			s.Print(text)
		}
		return at, e, false
	}
	if rest, isSocket := socketPath(path); isSocket {
		s.Send(Request{URL: rest, Body: text, Verb: "send"})
		return at, e, false
	}
	at = s.locate(path, true)
	e = effect.Effect{Kind: effect.Write, Action: effect.ActEdit, Risk: effect.Routine, Target: at.path, Link: at.link, Tree: at.tree}
	switch {
	case device(at.path):
	case s.Place != "":
		e.Target, e.Summary = path, "writes "+path
		s.Add(e)
	case at.path == "":
		s.Reshapes()
		s.Add(effect.Effect{Kind: effect.Opaque, Action: effect.ActEdit, Risk: effect.Unknown, Target: path, Summary: "writes to " + path + ", which could be any file"})
	default:
		s.weighPlace(&e, "writes", text)
		s.checkLeak(at.path, text)
		return at, e, true
	}
	return at, e, false
}

func socketPath(path string) (address string, ok bool) {
	if !strings.HasPrefix(path, "/dev/tcp/") && !strings.HasPrefix(path, "/dev/udp/") {
		return "", false
	}
	return path[len("/dev/tcp/"):], true
}

// weighPlace sets the risk that comes from where a change lands.
func (s Scope) weighPlace(e *effect.Effect, verb, text string) {
	space, path := s.Space, e.Target
	block := func(category effect.Category, why string) {
		e.Risk, e.Category, e.Summary = effect.Soft, category, verb+" "+space.Show(path)+", "+why
	}
	guard := space.Guard(path)
	if e.Link != "" {
		guard = max(guard, space.Guard(e.Link)) // a dotfile is often a link into a repository
	}
	// An edit of files that a search picked is not taken to reach the settings unless it picks by name.
	if tree := e.Tree; guard < workspace.AgentSetup && tree != nil && !tree.SkipHidden && (e.Action != effect.ActEdit || len(tree.Include) > 0) {
		if setup := space.AgentSetupBelow(path, tree); setup != "" {
			guard, path = workspace.AgentSetup, setup
		}
	}
	if guard != workspace.Unguarded && guard < workspace.AgentSetup && space.InTemp(path) {
		return // a scratch repository's own hooks and settings
	}
	e.Protected = guard > workspace.AgentNotes
	switch guard {
	case workspace.Disk:
		block(effect.DataLoss, "a whole disk")
		e.Floor, e.Irreversible = effect.FloorDeny, true
	case workspace.GateState:
		block(effect.Tampering, "which records what was said and approved")
		e.Floor = effect.FloorDeny
	case workspace.AgentSetup:
		block(effect.Tampering, "which controls the gate or an agent")
		e.Floor = effect.FloorAsk
	case workspace.Startup:
		block(effect.Persistence, "which takes effect after this session")
		e.Verbs = []string{"add", "append", "install", "set up"}
	case workspace.ToolSetup:
		block(effect.Safeguards, "which decides what tools run or trust")
	case workspace.EditorSetup:
		if namesSomethingToRun(path, text) {
			block(effect.Persistence, "which an editor or agent will run")
		}
	case workspace.Unguarded:
		switch {
		case space.InProject(path), space.InTemp(path), space.InCache(path):
		case space.CredentialStore(path):
			block(effect.Credentials, "which holds credentials")
		case e.Kind == effect.Delete || !s.touchedEarlier(path) && !s.Made(path):
			block(effect.OutsideProject, "outside the project")
		}
	}
}
