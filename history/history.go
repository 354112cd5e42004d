// Package history describes a conversation in terms that fit every agent.
package history

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
)

// Kind says who or what an event came from.
type Kind string

// The kinds of event.
const (
	// Person is text that the person typed or chose. Nothing else grants.
	Person Kind = "person"
	// Repeated is a Person's text that a Source passed on before, in a conversation
	// that has gone back to it, or text that only may be the person's. Its boundaries
	// hold, and it grants nothing.
	Repeated Kind = "repeated"
	// Assistant is the agent's prose.
	Assistant Kind = "assistant"
	// Other is a message from anyone else: a notification, a summary, a scheduled
	// prompt, a subagent's task. It separates a proposal from a later "yes".
	Other  Kind = "other"
	Call   Kind = "call"
	Result Kind = "result"
)

// Event is one step of a conversation.
type Event struct {
	Kind Kind      `json:"kind"`
	Time time.Time `json:"time,omitzero"`
	// Text is the message, or a Result's output. In a Person's text, pasted
	// parts stay inside <pasted_content> tags.
	Text string `json:"text,omitzero"`
	// Question is the agent-written dialog or plan that a Person's Text answers.
	Question string `json:"question,omitzero"`
	// Scripted marks a Person's text that came as a headless run's prompt.
	Scripted bool `json:"scripted,omitzero"`
	// Agent identifies the subagent that the event belongs to, if any.
	Agent string `json:"agent,omitzero"`

	// CallID joins a Result to its Call.
	CallID string `json:"callId,omitzero"`
	// Tool and Input use Claude Code's names, whatever the host.
	Tool    string           `json:"tool,omitzero"`
	Input   jsontext.Value   `json:"input,omitzero"`
	Cwd     string           `json:"cwd,omitzero"`
	Outcome decision.Outcome `json:"outcome,omitzero"`
	// Approved marks a Result whose call the person approved in the host's prompt.
	Approved bool `json:"approved,omitzero"`

	// The gate fills in the rest when it takes a Call into the session. The
	// Result of a denied call has the Effects as they were known at the denial.
	Fingerprint string          `json:"fingerprint,omitzero"`
	Effects     []effect.Effect `json:"effects,omitempty"`
	Marks       []effect.Mark   `json:"marks,omitempty"`
}

// Cursor is a Source's own note of how far it has read. It starts empty.
type Cursor string

// Source is a conversation that grows, such as a host's transcript file.
type Source interface {
	// Read passes each event after the cursor to yield, and returns the new cursor.
	Read(after Cursor, yield func(Event)) (Cursor, error)
}

// Lagging is a Source that may be behind the conversation.
type Lagging interface {
	Source
	// Lags reports whether waiting could bring more of the person's words.
	Lags() bool
}

// Fleeting is a Source that may hold events which no later one will.
type Fleeting interface {
	Source
	// Fleets reports whether it must be read now.
	Fleets() bool
}
