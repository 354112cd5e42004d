package host

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
)

const (
	// maxOutput is how much of a tool's output an event keeps.
	maxOutput = 4 << 10
	// recentCalls is how many call ids a cursor keeps, to tell whether a pending call has been read.
	recentCalls = 12
	callsNote   = "calls"
)

// Transcript is a conversation in JSON Lines files, as a history.Lagging source.
// One cursor covers all the files of a session, whichever of them a call reads.
type Transcript struct {
	// Files are the root session's file, then those of subagents.
	Files []File
	// Format turns one line into events.
	Format func(line []byte, r *Reader)
	// Pending is the id of the call being decided, for a host that writes late.
	// Once that call is in a file, so is all that came before it.
	Pending string
	// Late means that the host writes late and gives no way to tell when it has caught up.
	Late bool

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
	r := &Reader{notes: map[string]string{}, yield: yield}
	for _, note := range Row([]byte(after)) {
		r.notes[note.Name] = note.Value.Text()
	}
	r.calls = strings.Fields(r.notes[callsNote])
	t.caughtUp = t.caughtUp || slices.Contains(r.calls, t.Pending)
	r.sawCall = func(id string) { t.caughtUp = t.caughtUp || id == t.Pending }

	var failure error
	for _, file := range t.Files {
		key := "@" + file.Agent
		position, err := tail(file.Path, r.notes[key], func(line []byte) {
			r.Agent, r.Time, r.Cwd = file.Agent, "", ""
			t.Format(line, r)
		})
		r.Note(key, position)
		if err != nil && (file.Agent == "" || !errors.Is(err, fs.ErrNotExist)) {
			failure = fmt.Errorf("cannot read the transcript: %w", err)
			break
		}
	}
	r.Note(callsNote, strings.Join(r.calls, " "))

	var cursor Fields
	for _, name := range slices.Sorted(maps.Keys(r.notes)) {
		cursor = cursor.With(name, r.notes[name])
	}
	return history.Cursor(cursor.JSON()), failure
}

// Lags implements history.Lagging.
func (t *Transcript) Lags() bool { return t.Late || t.Pending != "" && !t.caughtUp }

// Reader takes the events that a format finds in one line.
type Reader struct {
	// Agent, Time (RFC 3339) and Cwd describe the line. A format sets those that its rows tell.
	Agent, Time, Cwd string

	notes   map[string]string
	calls   []string
	sawCall func(id string)
	yield   func(history.Event)
}

// Note keeps a fact for later lines, across runs of the hook. An empty value forgets it.
func (r *Reader) Note(name, value string) {
	if value == "" {
		delete(r.notes, name)
		return
	}
	r.notes[name] = value
}

// Noted returns what Note kept.
func (r *Reader) Noted(name string) string { return r.notes[name] }

// Emit passes on an event. Nothing in a subagent's conversation is the person's
// message: what looks like one is its task, which a model wrote.
func (r *Reader) Emit(event history.Event) {
	if event.Kind == history.Person && r.Agent != "" {
		event = history.Event{Kind: history.Other, Text: event.Text}
	}
	event.Agent = r.Agent
	event.Time, _ = time.Parse(time.RFC3339, r.Time) // a row without a time is still an event
	r.yield(event)
}

// Say passes on a message, unless it is blank.
func (r *Reader) Say(kind history.Kind, text string) {
	if strings.TrimSpace(text) != "" {
		r.Emit(history.Event{Kind: kind, Text: text})
	}
}

// Call passes on a tool call.
func (r *Reader) Call(id string, call Call) {
	r.sawCall(id)
	r.calls = append(r.calls[max(0, len(r.calls)+1-recentCalls):], id)
	r.Emit(history.Event{Kind: history.Call, CallID: id, Tool: call.Tool, Input: bytes.Clone(call.Input), Cwd: call.In(r.Cwd)})
}

// Result passes on how a call ended.
func (r *Reader) Result(id string, outcome decision.Outcome, output string) {
	r.Emit(history.Event{Kind: history.Result, CallID: id, Outcome: outcome, Text: output})
}

// Output is the start of a tool's output: a string, or blocks with a "text".
func Output(content Value) string {
	if content.Kind() == '"' {
		return content[:min(len(content), maxOutput)].Text()
	}
	var parts []string
	size := 0
	for block := range content.Items() {
		text := Output(block.Object().Get("text"))
		parts = append(parts, text)
		if size += len(text) + 1; size >= maxOutput {
			break
		}
	}
	return strings.Join(parts, "\n")
}

// FailedAs tells the gate's own denials from other failures, where a host keeps only the message.
func FailedAs(message string) decision.Outcome {
	if first, _, _ := strings.Cut(message, "\n"); strings.Contains(first, signature) {
		return decision.Blocked
	}
	return decision.Errored
}

// WithoutElements drops the named elements from a message, with their content.
// Each reaches to its last end tag, so that its content cannot close it early.
func WithoutElements(text string, names ...string) string {
	for _, name := range names {
		before, rest, found := strings.Cut(text, "<"+name+">")
		if !found {
			continue
		}
		endTag := "</" + name + ">"
		if end := strings.LastIndex(rest, endTag); end >= 0 {
			text = before + rest[end+len(endTag):]
		}
	}
	return text
}
