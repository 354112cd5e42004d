// Package analyze lowers a tool call to its effects.
package analyze

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// Call is a tool call in its setting.
type Call struct {
	Tool  string
	Input []byte
	Cwd   string
	Space *workspace.Workspace
	// Memory and Specs may be nil.
	Memory Memory
	Specs  spec.Catalog
	// Index and Versions are as in trace.Trace.
	Index    *trace.MarkIndex
	Versions func(path string) []string
	// Neighbours may be nil.
	Neighbours func() []Neighbour
	// Recalled marks a call that has already run. UnseenInput is as in trace.Trace.
	Recalled, UnseenInput bool
	// Adrift means that the shell may stand in any folder, whatever Cwd says.
	Adrift bool
}

// Memory is what the session remembers.
type Memory interface {
	Marks() []effect.Mark
	// Events iterates over the session, oldest first.
	Events(yield func(history.Event) bool)
	// Ledger costs less: it has every message, but of the calls only the latest and those that bear on consent.
	Ledger() []history.Event
}

// Class is the sort of tool, as far as the pipeline tells them apart.
type Class uint8

// The classes.
const (
	Other Class = iota
	Shell
	// Viewer is one of the host's own tools that change nothing.
	Viewer
	// Dialog is a tool that the person answers.
	Dialog
	Subagent
)

// Result is what a call will do.
type Result struct {
	*effect.Analysis
	Class Class
	// Text is the command, path or arguments.
	Text string
	// Fingerprint is equal for identical calls.
	Fingerprint string
	// Malformed is set if the input is not what the tool takes.
	Malformed error

	trace *trace.Trace
}

// Wrapped returns the commands that may hide in the arguments of programs that were not understood.
// Like Reaches, it works only when a rule needs it, and past a limit it adds an effect that says so.
func (r Result) Wrapped() []effect.Command {
	if r.trace.Wrapped == nil {
		return nil
	}
	return r.trace.Wrapped()
}

// Reaches is workspace.Workspace.Reaches, for rules.
func (r Result) Reaches(e effect.Effect, under string, match func(path string) bool) (string, bool) {
	path, reached := r.trace.Space.Reaches(e, under, match)
	if reached && path == "" {
		trace.Scope{Trace: r.trace}.Limit("reaches more files than the gate can check against the rules, past the limit of 2,000,000")
	}
	return path, path != ""
}

// EndsIn returns the folder in which a call that has run left its shell, or "" if that is not certain.
func (r Result) EndsIn(failed bool) string {
	dirs := r.trace.EndsIn
	if failed {
		dirs = r.trace.FailsIn
	}
	if len(dirs) == 0 { // it ended in a way that the walk did not foresee
		dirs = slices.Concat(r.trace.EndsIn, r.trace.FailsIn)
	}
	dirs = slices.Compact(slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		return trace.Known(dir) && r.trace.Space.Stat(r.trace.Space.Resolve(dir)) == workspace.Absent
	}))
	if len(dirs) != 1 || !trace.Known(dirs[0]) {
		return ""
	}
	return dirs[0]
}

// Lower analyses a call.
func Lower(call Call) Result { return lower(newTrace(call), call) }

func newTrace(call Call) *trace.Trace {
	var past trace.Past
	if call.Memory != nil {
		past = recollection{call}
	}
	t := trace.New(call.Space, past)
	t.Recalled, t.UnseenInput, t.Versions = call.Recalled, call.UnseenInput, call.Versions
	t.Specs, t.Index = call.Specs, call.Index
	return t
}

func lower(t *trace.Trace, call Call) Result {
	result := Result{Analysis: &t.Analysis, trace: t}
	in, err := parseInput(call.Input)
	if err == nil {
		scope := trace.Scope{Trace: t, Dir: call.Cwd}
		if call.Adrift {
			scope.Dir = t.Derived("$PWD")
		}
		result.Class, err = lowerTool(scope, call, in)
	}
	result.Malformed = err
	addTerms(result.Analysis)
	weighWorktrees(t, call)
	identity := ""
	if result.Class == Shell {
		result.Text = in.text("command")
		identity = result.Text + "\x00" + string(in.raw("dangerouslyDisableSandbox")) // not the description, which a retry rewords
	} else {
		canonical := jsontext.Value(slices.Clone(call.Input))
		_ = canonical.Format(jsontext.ReorderRawObjects(true), jsontext.AllowInvalidUTF8(true)) // malformed input stays as it is
		identity = string(canonical)
		if result.Text = identity; !strings.HasPrefix(call.Tool, "mcp__") {
			result.Text = cmp.Or(in.text("file_path"), in.text("url"), in.text("prompt"), identity)
		}
	}
	result.Fingerprint = Digest(call.Tool, call.Cwd, identity)
	return result
}

// Digest returns a short hash of the texts that cannot be forged.
func Digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// recollection adds to a Memory what can be worked out from it.
type recollection struct{ call Call }

func (r recollection) Ledger() []history.Event               { return r.call.Memory.Ledger() }
func (r recollection) Marks() []effect.Mark                  { return r.call.Memory.Marks() }
func (r recollection) Events(yield func(history.Event) bool) { r.call.Memory.Events(yield) }

// Written replays the calls that wrote to path, from the last one that gave it all of its text.
func (r recollection) Written(path string) (string, bool) {
	writers := map[string]bool{}
	for _, mark := range r.Marks() {
		if workspace.Same(mark.Thing, path) {
			writers[mark.CallID] = true
		}
	}
	if len(writers) == 0 {
		return "", false
	}
	var calls []Call
	for event := range r.Events {
		if event.Kind != history.Call || !writers[event.CallID] {
			continue
		}
		if event.Tool == "Write" {
			calls = nil
		}
		calls = append(calls, Call{Tool: event.Tool, Input: event.Input, Cwd: cmp.Or(event.Cwd, r.call.Cwd)})
	}
	if !slices.ContainsFunc(calls, func(call Call) bool { return call.Tool != "Edit" || bytes.Contains(call.Input, []byte(`""`)) }) {
		return "", false // edits make no file, unless what they replace is empty
	}
	t := trace.New(r.call.Space, nil)
	t.Recalled = true
	for _, call := range calls {
		lower(t, call)
	}
	return t.Drafted(path)
}
