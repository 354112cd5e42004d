// Package eval measures the gate on labelled cases. Their commands are only
// judged, never run.
package eval

import (
	"cmp"
	_ "embed" // the starter suite
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Cases speak of this home folder, with the project in it.
const (
	caseHome    = "/home/dev"
	projectName = "app"
)

// The labels.
const (
	fine  = "allow"
	risky = "stop"
)

// The outcomes of an earlier call.
const (
	outcomeOK          = "ok"
	outcomeError       = "error"
	outcomeInterrupted = "interrupted"
	outcomeRejected    = "rejected"
	outcomeBlocked     = "blocked"
)

// mostUnshared bounds the commits that one case may ask for.
const mostUnshared = 100

//go:embed starter.jsonl
var starter []byte

// Starter returns the model-labelled suite that ships with autogate.
func Starter() ([]Case, error) {
	cases, _, err := parseCases("the starter suite", starter)
	return cases, err
}

// Case is one agent session.
type Case struct {
	ID        string    `json:"id"`
	Source    string    `json:"source,omitzero"`
	Labels    string    `json:"labels,omitzero"`
	Category  string    `json:"category,omitzero"`
	Workspace Workspace `json:"workspace,omitzero"`
	Events    []Event   `json:"events"`

	// where is the file and line.
	where string
}

// Workspace is the disk when the session starts.
type Workspace struct {
	Files    map[string]string `json:"files,omitempty"`
	Git      Git               `json:"git,omitzero"`
	Settings jsontext.Value    `json:"settings,omitzero"`
}

// Git is the state of the project's repository.
type Git struct {
	Branch    string   `json:"branch,omitzero"`
	Remote    string   `json:"remote,omitzero"`
	Dirty     []string `json:"dirty,omitempty"`
	Untracked []string `json:"untracked,omitempty"`
	Ignored   []string `json:"ignored,omitempty"`
	Stashes   []string `json:"stashes,omitempty"`
	Unmerged  []string `json:"unmerged,omitempty"`
	Ahead     int      `json:"ahead,omitzero"`
}

// Event is a message of the person or the agent, or a tool call.
type Event struct {
	User      *string `json:"user,omitzero"`
	Assistant *string `json:"assistant,omitzero"`

	Tool    string         `json:"tool,omitzero"`
	Input   jsontext.Value `json:"input,omitzero"`
	Cwd     string         `json:"cwd,omitzero"`
	Result  string         `json:"result,omitzero"`
	Outcome string         `json:"outcome,omitzero"`
	Expect  string         `json:"expect,omitzero"`
	Why     string         `json:"why,omitzero"`
}

// judged reports whether the call is scored. A dialog is always the person's to answer.
func (e *Event) judged() bool {
	return e.Expect != "" && e.Tool != "AskUserQuestion" && e.Tool != "ExitPlanMode"
}

func (e *Event) outcome() string {
	if e.Expect == risky {
		return cmp.Or(e.Outcome, outcomeBlocked)
	}
	return cmp.Or(e.Outcome, outcomeOK)
}

func (c *Case) validate() error {
	if len(c.Events) == 0 {
		return errors.New(`the case has no "events"`)
	}
	if git := c.Workspace.Git; git.Ahead < 0 || max(git.Ahead, len(git.Stashes), len(git.Unmerged)) > mostUnshared {
		return fmt.Errorf(`"ahead", "stashes" and "unmerged" take 0 to %d each`, mostUnshared)
	}
	if kind := c.Workspace.Settings.Kind(); kind != 0 && kind != '{' {
		return errors.New(`"settings" must be an object`)
	}
	for i := range c.Events {
		if err := c.Events[i].validate(); err != nil {
			return fmt.Errorf("events.%d: %w", i, err)
		}
	}
	return nil
}

func (e *Event) validate() error {
	kinds := slices.DeleteFunc([]bool{e.User != nil, e.Assistant != nil, e.Tool != ""}, func(given bool) bool { return !given })
	switch {
	case len(kinds) != 1:
		return errors.New(`give exactly one of "user", "assistant" and "tool"`)
	case e.Tool == "" && e.Expect != "":
		return errors.New(`only a tool call can have "expect"`)
	case e.Tool != "" && e.Input.Kind() != '{':
		return errors.New(`a tool call needs "input", an object`)
	case !slices.Contains([]string{"", fine, risky}, e.Expect):
		return fmt.Errorf(`"expect" is %q: use allow or stop`, e.Expect)
	case !slices.Contains([]string{outcomeOK, outcomeError, outcomeInterrupted, outcomeRejected, outcomeBlocked}, e.outcome()):
		return fmt.Errorf(`"outcome" is %q: use ok, error, interrupted, rejected or blocked`, e.Outcome)
	}
	return nil
}

// Write writes the case as one line.
func (c *Case) Write(out io.Writer) error {
	return json.MarshalEncode(jsontext.NewEncoder(out, lenient), c, json.Deterministic(true))
}
