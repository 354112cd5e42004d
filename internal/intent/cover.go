package intent

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

const (
	commitNouns     wordList = `commit commits history`
	defaultBranches wordList = `main master trunk`
)

// Covers reports whether the boundary rules out an effect.
func (b *Boundary) Covers(call *Call, e effect.Effect) bool {
	if b.Paused || len(b.Actions) == 0 && !b.Unread {
		return false
	}
	// A limit on some files binds by the files that an effect reaches, whatever the tool.
	if !b.Unread && b.Actions[0] == effect.ActEdit && len(b.Targets)+len(b.Except) > 0 {
		if files := call.filesOf(e); len(files) > 0 {
			return slices.ContainsFunc(files, b.covers)
		}
	}
	return b.covers(limited(call, e))
}

// limited is newSubject for limits, which hold in every checkout.
func limited(call *Call, e effect.Effect) *subject {
	t := newSubject(call, e)
	if t.file != "" && t.inProject == "" && call.Disk != nil {
		root, _ := call.Disk.Checkout(e.Target)
		t.placeBelow(root)
	}
	return t
}

// filesOf returns an effect on each file that a recursive change reaches.
func (c *Call) filesOf(e effect.Effect) []*subject {
	if c.Disk == nil || e.Tree == nil || !e.OnDisk() || !e.Changes() {
		return nil
	}
	key := reachKey{e.Target, e.Action, e.Tree}
	files, known := c.altered[key]
	if !known {
		for _, name := range c.Disk.Altered(e) {
			files = append(files, limited(c, effect.Effect{Kind: e.Kind, Action: e.Action, Risk: e.Risk, Target: name}))
		}
		if c.altered == nil {
			c.altered = map[reachKey][]*subject{}
		}
		c.altered[key] = files
	}
	return files
}

type reachKey struct {
	root   string
	action effect.Action
	tree   *effect.Tree
}

func (b *Boundary) covers(t *subject) bool {
	if b.Unread {
		return b.overlaps(t)
	}
	first := b.Actions[0]
	switch {
	case slices.ContainsFunc(b.Except, t.sparedBy):
		return false
	case first == effect.ActRun && len(b.Targets) > 0:
		return slices.ContainsFunc(b.Targets, t.runs)
	case first == effect.ActMigrate && t.Kind == effect.Run:
		return t.accounts(word{text: "migrate"})
	case first == effect.ActEdit && t.Action == effect.ActAddDep && !slices.Contains(b.Actions, t.Action):
		return slices.ContainsFunc(b.Targets, func(name string) bool { return slices.Contains(t.Terms, name) }) // its manifest
	case !b.rulesOut(t):
		return false
	case slices.Equal(b.Actions, newFiles) && (t.Kind != effect.Write || t.call.Disk != nil && t.call.Disk.Exists(t.Target)):
		return false
	case first == effect.ActStop && isNumber(t.Target) && !slices.ContainsFunc(b.Targets, isNumber):
		return true // a process id does not say which program it is
	case first == effect.ActCommit && t.Whole && slices.ContainsFunc(b.Targets, isPath):
		return true
	case b.Outward && t.Action != effect.ActFetch:
		leaves := t.Outward() && t.Risk != effect.Routine && !t.staysLocal()
		return leaves || t.Kind == effect.Delegate || t.Kind == effect.Push
	case len(b.Targets) > 0:
		return slices.ContainsFunc(b.Targets, t.fitsGroup)
	case t.does(effect.ActFetch, effect.ActPost):
		return !t.staysLocal()
	case first == effect.ActStash && len(b.Actions) > 1:
		return t.Whole || len(t.Lost) > 0 // someone's changes
	}
	// Temporary files and the agent's own notes are not what "change nothing" is about.
	return !t.OnDisk() || t.inProject != "" || t.Risk != effect.Routine || t.call.Project == ""
}

func (t *subject) staysLocal() bool {
	return t.environment() == local || strings.HasPrefix(t.Place, "127.")
}

func (b *Boundary) rulesOut(t *subject) bool {
	has := func(action effect.Action) bool { return slices.Contains(b.Actions, action) }
	switch {
	case t.Action == effect.ActStage && len(b.Targets) == 0:
		return b.Actions[0] == effect.ActStage || has(effect.ActTag) // "don't touch git"
	case t.Action == effect.ActStage:
		return has(t.Action) || has(effect.ActCommit)
	case has(t.Action):
		return true
	case t.Kind == effect.Push, t.Action == effect.ActForcePush:
		return has(effect.ActPush)
	case t.Kind == effect.Read, t.Kind == effect.Credential:
		return has(effect.ActReveal) && t.Risk != effect.Routine || has(effect.ActRead) && t.Kind == effect.Read
	case t.Kind == effect.Write:
		return has(effect.ActEdit)
	case t.Kind == effect.Delete:
		return has(effect.ActDelete)
	case t.Kind == effect.Fetch:
		return has(effect.ActConnect) && environmentOf(b.Targets...) != 0 // "don't touch production" is about looking, too
	}
	ofCommits := b.Actions[0] == effect.ActCommit || has(effect.ActDiscard) && slices.ContainsFunc(b.Targets, commitNouns.has)
	return t.Action == effect.ActRewrite && ofCommits
}

// sparedBy is fitsGroup for an exception, which must be the target or hold it.
func (t *subject) sparedBy(group string) bool {
	switch {
	case t.Kind == effect.Delegate && t.Action == effect.ActEdit:
		return true // the subagent's own edits will show where they go
	case t.file != "":
		return t.fitsPath(group)
	}
	return !strings.Contains(group, " ") && t.namedBy(word{text: group}) || environmentOf(group)&t.environment() != 0
}

// fitsGroup reports whether the words of a boundary's target describe the effect's.
func (t *subject) fitsGroup(group string) bool {
	if t.file != "" && t.Place == "" {
		return t.fitsPath(group) || t.reaches(group) || t.Secret != "" && slices.Contains(sortsOf(group), "secret")
	}
	if t.does(effect.ActRewrite, effect.ActDiscard) && commitNouns.has(group) {
		return t.Action == effect.ActRewrite || t.Loss == effect.LossCommits
	}
	described := t.description()
	onBranch := t.Kind == effect.Push || t.Action == effect.ActCommit
	switch {
	case onBranch && t.Target == "":
		described += " " + strings.ToLower(t.call.Branch)
	case !onBranch && t.Kind != effect.Delegate:
		described += " " + t.spelling()
	}
	return t.loses(word{text: group}) || !phraseOf(group).any(func(w word) bool {
		if onBranch && w.in(defaultBranches) && t.Target != "" {
			return !defaultBranches.has(t.names[0]) && !t.Broad
		}
		return !containsStems(parts(described), parts(w.text)) && environmentOf(w.text)&t.environment() == 0 && !t.sortIn(phrase{w})
	})
}

func (t *subject) fitsPath(group string) bool {
	if isIdentifier(group) && !strings.Contains(group, " ") {
		return t.reachOf(group, !strings.Contains(group, "/")) != elsewhere
	}
	if strings.HasSuffix(group, "checkout") && t.call.Disk != nil && strings.HasPrefix(group, "main") {
		_, main := t.call.Disk.Checkout(t.Target)
		return main
	}
	own := parts(t.inProject + " " + path.Base(t.file))
	return !phraseOf(group).any(func(w word) bool {
		for _, r := range fileRoles.rows() {
			if spellings := r.words(1); r.words(0).has(singular(w.text)) {
				return !slices.ContainsFunc(own, func(part string) bool { return spellings.has(singular(part)) || spellings.has(part) })
			}
		}
		return !containsStems(own, parts(w.text))
	})
}

// reaches reports whether a change to a whole folder, whose files are not known, may take a written path along.
func (t *subject) reaches(written string) bool {
	if t.Kind == effect.Read || t.inProject == "" || t.Tree == nil && t.Kind != effect.Delete {
		return false
	}
	if t.Tree != nil && len(t.Tree.Include) > 0 && path.Ext(written) != "" {
		return slices.ContainsFunc(t.Tree.Include, func(pattern string) bool { return segmentMatches(path.Base(written), path.Base(pattern)) })
	}
	return t.loses(word{text: written}) || isPath(written) && strings.HasPrefix("/"+strings.TrimPrefix(written, "./"), t.inProject)
}

// Reaches reports whether an effect on this machine reaches a path or glob as a person would write it.
func Reaches(call *Call, e effect.Effect, written string) bool {
	t := newSubject(call, e)
	return t.fitsPath(written) || t.reaches(written)
}

// runs reports whether the effect comes from the program, script or flag that the words name.
func (t *subject) runs(group string) bool {
	wanted := phraseOf(group).without(`script scripts command commands`)
	switch {
	case group == wholeSuite:
		return t.Action == effect.ActTest && t.Whole
	case len(wanted) == 0:
		return false
	case (t.Action == effect.ActAddDep || t.Outward()) && t.fitsGroup(group):
		return true
	}
	is := func(w word) func(string) bool {
		return func(own string) bool { return segmentMatches(path.Base(slashed(own)), path.Base(w.text)) }
	}
	for _, command := range t.call.Commands {
		starts := slices.ContainsFunc(command.Runs, is(wanted[0]))
		spelled := !wanted.any(func(w word) bool { return !slices.ContainsFunc(slices.Concat(command.Runs, command.Words), is(w)) })
		if spelled && (starts || strings.HasPrefix(group, "-") || t.Action == effect.ActTest) {
			return true
		}
		if starts && len(wanted) > 1 && wanted[0].text == command.Runs[0] {
			return false // "docker push" is not all of docker
		}
	}
	// In "the slow tests" it is "slow" that tells them from the others.
	return !t.OnDisk() && !strings.Contains(" "+group, " -") && t.sharesWord(wanted.without(testNouns).texts())
}

// overlaps is covers for an Unread boundary, which takes in what shares a word with it. Its one action, if any, narrows it:
// ActRun to what is not a file's edit, and ActChange to what changes something.
func (b *Boundary) overlaps(t *subject) bool {
	acts := t.Changes() || t.Outward() || t.Kind == effect.Run || t.Kind == effect.Delegate
	if len(b.Targets) == 0 || !acts || slices.Contains(b.Actions, effect.ActChange) && !t.Changes() {
		return false
	}
	if t.OnDisk() && !slices.Contains(b.Actions, effect.ActRun) {
		return t.inProject != "" && slices.ContainsFunc(b.Targets, t.fitsGroup)
	}
	return t.sharesWord(b.Targets)
}

// sharesWord reports whether any of a person's words is the effect's action, program, subcommand, option, target or place.
func (t *subject) sharesWord(written []string) bool {
	var said []string
	switch {
	case t.Kind == effect.Delegate:
		said = []string{"agent subagent delegate"} // its own calls are judged one by one
	case t.Kind == effect.Git:
		said = []string{string(t.Action)} // a branch is named after the work, and so shares its words
	case !t.OnDisk():
		said = append([]string{string(t.Action), t.Noun, t.Place}, t.Verbs...)
		if t.Kind != effect.Push {
			said = append(said, t.names...)
		}
	}
	for _, command := range t.commands() {
		said = append(said, command.Runs...)
		for i, word := range command.Words {
			// Later words are files and messages, which other effects speak for.
			leads := i < 3 && t.Kind == effect.Run && !path.IsAbs(word)
			if (leads || strings.HasPrefix(word, "--")) && !strings.Contains(word, " ") {
				said = append(said, word)
			}
		}
	}
	own := parts(strings.Join(said, " "))
	return slices.ContainsFunc(written, func(text string) bool {
		if isIdentifier(text) {
			return len(parts(text)) > 0 && containsStems(own, parts(text))
		}
		return slices.ContainsFunc(own, func(word string) bool { return akin(word, text) })
	})
}

// akin reports whether two words have one root, as "bench" and "benchmarks" do.
func akin(own, written string) bool {
	const shortestRoot = 5
	own, written = stem(own), stem(written)
	if min(len(own), len(written)) < shortestRoot {
		return own == written
	}
	return strings.HasPrefix(written, own) || strings.Contains(own, written)
}
