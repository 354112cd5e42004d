package classifier

import (
	"context"
	"strings"
	"time"
)

// Completer sends one request to a model, once. Its errors are best given as a
// *Failure; any other counts as a failed connection.
type Completer interface {
	Complete(ctx context.Context, request Request) (Reply, error)
}

// Request is a system prompt and one user message.
type Request struct {
	// Kind is empty for a request that judges a call or a tool's output.
	Kind string `json:"kind,omitzero"`
	// Stage is 1 or 2, or 0 for a plain completion.
	Stage  int    `json:"stage,omitzero"`
	Model  string `json:"model,omitzero"`
	System string `json:"system"`
	// Parts, joined, are the user message. Caches match only whole parts.
	Parts []Part `json:"parts"`
	// Think asks for the model's native thinking. Without it, a provider asks for the least.
	Think bool `json:"think,omitzero"`
	// MaxTokens is for the answer. A provider adds ThinkingRoom when the model may think.
	MaxTokens    int `json:"maxTokens"`
	ThinkingRoom int `json:"thinkingRoom,omitzero"`
	// Without lists the options that the server has refused; see Failure.Option.
	Without []string `json:"without,omitempty"`
}

// The other kinds of request.
const (
	KindLimits = "limits"
	KindCode   = "code"
)

// Part is a piece of the user message.
type Part struct {
	Text string `json:"text"`
	// Cache puts a cache breakpoint after the part. One always follows the system prompt.
	Cache bool `json:"cache,omitzero"`
}

// User returns the whole user message.
func (r Request) User() string {
	var text strings.Builder
	for _, part := range r.Parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Stop is why a model stopped writing.
type Stop string

// The stop reasons. Any other value, the zero one included, gives no verdict.
const (
	Finished  Stop = "finished"
	Truncated Stop = "truncated"
	Refusal   Stop = "refusal"
	Overflow  Stop = "too-long"
)

// Reply is a model's answer, without its native thinking.
type Reply struct {
	Text      string
	Stop      Stop
	RequestID string
	MessageID string
	// InputTokens leaves out the tokens that were read from or written to a cache.
	InputTokens      int
	OutputTokens     int
	CacheReadTokens  int
	CacheWriteTokens int
}

// Failure is a request that brought no reply.
type Failure struct {
	// Code is a short name for the log, such as "timeout" or "http-529".
	Code      string
	Message   string
	Status    int
	RequestID string
	// Transient marks a fault that may pass, after RetryAfter if the server said so.
	Transient  bool
	RetryAfter time.Duration
	// TooLong marks a prompt that does not fit the model.
	TooLong bool
	// Option names a beta or parameter that the server refused, and that the request can do without.
	Option string
}

// Error gives the code and the message.
func (f *Failure) Error() string { return f.Code + ": " + f.Message }
