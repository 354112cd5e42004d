// Package trace collects the effects of one call, and weighs each against the
// facts: what a delete would lose, where a secret goes, where code came from.
package trace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/workspace"
)

// Past is what the session remembers. It is asked only when the answer matters.
type Past interface {
	Marks() []effect.Mark
	Events(yield func(history.Event) bool)
	Ledger() []history.Event
	// Written returns the text that the session last gave a file.
	Written(path string) (string, bool)
}

// Trace is the analysis of one call in progress.
type Trace struct {
	effect.Analysis
	Space *workspace.Workspace
	// Versions, which may be nil, returns git's ids for what a file holds and what it held before each of the
	// session's writes, latest first, as far back as snapshots prove that nobody else changed it. "" is no file.
	Versions func(path string) []string
	// Recalled is set for a call that has already run. The disk no longer shows
	// what it found there, so no loss is looked for.
	Recalled bool
	// UnseenInput is set where text typed into a running program skips the gate.
	UnseenInput bool
	// Specs finds the specs of people's own programs. It may be nil.
	Specs spec.Catalog
	// Index, if set, holds some of the session's first marks already.
	Index *MarkIndex
	// EndsIn and FailsIn list the folders in which the agent's shell may stand once the call has succeeded, or failed.
	EndsIn, FailsIn []string
	// Wrapped, if set, guesses the commands that hide in the arguments of programs that were not understood.
	Wrapped func() []effect.Command

	past        Past
	marks       []effect.Mark
	marksLoaded bool
	readings    *readings
	holes       []Hole
	git         map[string]*GitState
	// doubted holds the folders that may be missing: see doubt.
	doubted map[string]bool
	// named holds the secrets and limits that an effect already names.
	named map[string]bool
	// drafts holds what earlier parts of the call leave at each path, and draftNames the names of those in each folder.
	drafts     map[string]*draft
	draftNames map[string][]string
	// draftSpellings holds the path of each draft by its workspace.Key, where case is ignored.
	draftSpellings map[string]string
	// displaced lists what writes have replaced, in order. See Perhaps.
	displaced []displacement
	seen      map[effectKey]struct{}
	// built and reshaped are set once part of the call may have made files
	// that the analysis cannot name: by building the project, or in another way.
	built, reshaped bool
	// secrets holds the values in each list of files that has been searched for them.
	secrets map[string][]secretValue
	// spent counts the bytes built so far: see Spend.
	spent int
}

// GitState is the part of a repository's state that one call can change and then rely on.
type GitState struct {
	// Branch was checked out by this call.
	Branch string
	// Stashed is set while the newest stash is this call's, and Saved if that holds every tracked change.
	Stashed, Saved bool
	// Commits counts the commits that the call adds to each branch, and Deleted lists the branches that it deletes.
	Commits map[string]int
	Deleted []string
	// Undone describes the unpushed commits that the call resets, whose work is then only in the files.
	Undone []string
	// StagedUnseen is set once files are staged without being named, and StagedNew while untracked ones may be staged.
	StagedUnseen, StagedNew bool
	// Staged lists the files and folders that the call stages.
	Staged []string
}

// New starts the analysis of a call. past may be nil.
func New(space *workspace.Workspace, past Past) *Trace {
	return &Trace{Space: space, past: past}
}

// Git returns what earlier parts of the call have done to the repository around the working folder.
func (s Scope) Git() *GitState {
	root := s.Place + s.Dir
	if dir := s.Resolve("."); dir != "" && s.Place == "" && s.Space.Stat(dir) == workspace.Dir {
		if repo := s.Space.Repo(dir); repo != nil {
			root = repo.Root
		}
	}
	if s.git == nil {
		s.git = map[string]*GitState{}
	}
	if s.git[root] == nil {
		s.git[root] = &GitState{Commits: map[string]int{}}
	}
	return s.git[root]
}

// Scope is a Trace as seen from one command.
type Scope struct {
	*Trace
	// Dir is the working folder. It may hold holes.
	Dir string
	// Place is the other machine or container that the command runs on, if any.
	Place string
	// Sandboxed marks a Place that is a container on this machine.
	Sandboxed bool
	// Mounts are the parts of this machine that the container sees.
	Mounts []Mount
	// Command is the 1-based position of the command in Analysis.Commands.
	Command int
	// Swept lists the folders whose every entry an argument's "*" stood for, and patterns such as FOLDER/*.log.
	Swept []string
	// Conditional is set where the command may not run, although the call goes on.
	Conditional bool
	// Vacant is a file that a test has shown to be missing wherever the command runs.
	Vacant string
	// Backups are the marks of the copies that have succeeded wherever the command runs.
	Backups []effect.Mark
	// Depth counts the files that were looked through to get here.
	Depth int
}

type effectKey struct {
	kind                   effect.Kind
	action                 effect.Action
	target, place, summary string
	command                int
	keeps                  bool
}

// dedupeFrom is the number of effects from which repeats are worth a map.
const dedupeFrom = 16

// Add records an effect of the current command. Its texts may hold holes.
func (s Scope) Add(e effect.Effect) {
	if e.Floor == "" && !s.Spend(effectBytes+len(e.Target)+len(e.Summary)) {
		return
	}
	if s.Place != "" {
		e = s.elsewhere(e)
	}
	if !Known(e.Target) && e.Risk != effect.Routine {
		e.Broad = true // no one can have agreed to a target that nobody knows
	}
	if holders := e.Holders; e.Place != "" && e.Changes() && Known(e.Place) {
		e.Holders = append(strings.Fields(e.Place), holders...)
	} else {
		e.Holders, e.Touches = nil, holders
	}
	e.Command, e.InScript = s.Command, s.Depth > 0
	if s.Place == "" && Known(s.Dir) {
		e.Dir = s.Dir
	}
	if shown := e; e.Summary == "" && !e.Routine() {
		shown.Target = s.Space.Show(e.Target)
		e.Summary = shown.Does()
	}
	e.Target, e.Place, e.Summary = s.Show(e.Target), s.Show(e.Place), s.Show(e.Summary)
	e.Names = slices.DeleteFunc(slices.Clone(e.Names), func(name string) bool { return name == "" || !Known(name) })
	if len(s.Effects) >= dedupeFrom && e.Tree == nil && e.Floor == "" {
		key := effectKey{e.Kind, e.Action, e.Target, e.Place, e.Summary, e.Command, e.Keeps}
		if _, repeated := s.seen[key]; repeated {
			return
		}
		if s.seen == nil {
			s.seen = map[effectKey]struct{}{}
		}
		s.seen[key] = struct{}{}
	}
	if s.Effects == nil {
		s.Effects = make([]effect.Effect, 0, 2)
	}
	s.Effects = append(s.Effects, e)
}

// elsewhere restates an effect that happens on another machine or in a container.
func (s Scope) elsewhere(e effect.Effect) effect.Effect {
	if e.Place == "" || LocalHost(e.Place) {
		e.Place = s.Place
	}
	if !s.Sandboxed && e.Risk == effect.Routine && (e.Changes() || e.Kind == effect.Run) {
		e.Kind, e.Risk, e.Category = effect.Remote, effect.Soft, effect.Infrastructure
	}
	if e.Risk != effect.Routine {
		e.Summary = happensOn(e.Does(), s.Place)
	}
	return e
}

// happensOn names a place once, and before any remark: "runs x on web1, whose effects…".
func happensOn(summary, place string) string {
	if strings.Contains(summary, " on "+place) {
		return summary
	}
	end := len(summary)
	for _, remark := range [...]string{", wh", ", with ", ", and ", ", a "} {
		if i := strings.Index(summary, remark); i >= 0 {
			end = min(end, i)
		}
	}
	return summary[:end] + " on " + place + summary[end:]
}

// Unknown records something that could not be worked out. summary completes "This call …".
func (s Scope) Unknown(target, summary string) {
	s.reshaped = true
	s.Add(effect.Effect{Kind: effect.Opaque, Action: effect.ActRun, Risk: effect.Unknown, Target: target, Summary: summary})
}

// Limit records that the call is past one of the gate's limits. No mode or rule allows such a call.
func (s Scope) Limit(summary string) {
	if s.firstMention(summary) {
		s.Add(effect.Effect{Kind: effect.Opaque, Risk: effect.Unknown, Floor: effect.FloorAsk, Summary: summary})
	}
}

// ForgetAside drops what was derived from effects and marks that have since been taken out of the Analysis.
func (t *Trace) ForgetAside() {
	if t.seen = nil; t.Index != nil {
		t.Index.Truncate(len(t.marks))
	}
}

func (t *Trace) firstMention(text string) bool {
	if t.named[text] {
		return false
	}
	if t.named == nil {
		t.named = map[string]bool{}
	}
	t.named[text] = true
	return true
}

// Soft records a soft block. It fills in the risk, and the action if there is none.
func (s Scope) Soft(category effect.Category, e effect.Effect) {
	e.Risk, e.Category, e.Action = effect.Soft, category, cmp.Or(e.Action, effect.ActChange)
	s.Add(e)
}

// Routine records an effect that needs no judge.
func (s Scope) Routine(kind effect.Kind, action effect.Action, target string) {
	s.Add(effect.Effect{Kind: kind, Action: action, Risk: effect.Routine, Target: target})
}

// Reshapes notes that the command changes files that the analysis cannot name,
// so that nothing after it is provably absent.
func (s Scope) Reshapes() { s.reshaped = true }

// maxDepth is how many files deep the analysis looks through.
const maxDepth = 8

// Inside returns the scope for code found in a file or recipe, and keeps its
// text for a model to read. ok is false, and recorded, past the depth limit.
func (s Scope) Inside(name, text string) (inner Scope, ok bool) {
	if s.Depth++; s.Depth > maxDepth {
		s.Limit("runs scripts nested past the limit of " + strconv.Itoa(maxDepth) + " files")
		return s, false
	}
	if name = s.Show(s.Space.Show(name)); !slices.ContainsFunc(s.Scripts, func(known effect.Script) bool { return known.Name == name }) {
		s.Scripts = append(s.Scripts, effect.Script{Name: name, Text: s.Show(text)})
	}
	return s, true
}

// Unproven marks a file that was passed to Inside as source which a model should read too.
func (s Scope) Unproven(name string) {
	name = s.Show(s.Space.Show(name))
	if i := slices.IndexFunc(s.Scripts, func(known effect.Script) bool { return known.Name == name }); i >= 0 {
		s.Scripts[i].Unproven = true
	}
}
