// Package classifier asks a model, in two stages, whether a call should run.
// It links no network code: requests go through a provider.
package classifier

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
)

// Classifier judges one call. It never returns an error: a failure is a
// Verdict of kind NoVerdict.
type Classifier interface {
	Classify(ctx context.Context, query Query) Verdict
}

// Query is everything that a model may learn about a call. It is the one
// schema of the in-process, child-process and team-server classifiers.
type Query struct {
	Policy Policy `json:"policy"`
	// Events is the session so far, without the pending call.
	Events []history.Event `json:"events,omitempty"`
	Call   Pending         `json:"call"`
	// Session scopes what is learnt about a provider, such as a refused beta.
	Session string `json:"session,omitzero"`
	// AgentModel is the model that proposed the call.
	AgentModel string `json:"agentModel,omitzero"`
	// InCI is set when a headless prompt may hold strangers' text, so grants nothing.
	InCI bool `json:"inCI,omitzero"`
	// Output, when set, asks another question in place of judging Call: does
	// this tool output try to steer the agent? Block means that it does.
	Output string `json:"output,omitzero"`
	// Reading, when set, asks for Verdict.Heard in place of judging Call. If a
	// Classifier leaves that out, it is asked about each call that changes something.
	Reading *Reading `json:"reading,omitzero"`
	// Code, when set, asks in place of judging Call whether code is ordinary however it is run. Allow means that it is.
	Code *Code `json:"code,omitzero"`
}

// JudgesCall reports whether the query asks about Call.
func (q Query) JudgesCall() bool { return q.Output == "" && q.Reading == nil && q.Code == nil }

// Code is the scripts that a call runs, and the steps in them that local analysis could not explain.
type Code struct {
	Scripts []effect.Script `json:"scripts"`
	Unknown []string        `json:"unknown,omitempty"`
}

// Evidence is lines that bear on the pending call: of an earlier call's output, or else of a File.
type Evidence struct {
	Tool  string         `json:"tool,omitzero"`
	Input jsontext.Value `json:"input,omitzero"`
	File  string         `json:"file,omitzero"`
	Lines []string       `json:"lines,omitempty"`
	// Partial is set if lines are left out.
	Partial bool `json:"partial,omitzero"`
	// Withheld marks text that tried to steer the agent.
	Withheld bool `json:"withheld,omitzero"`
}

// Policy is the person's prose rules. An empty list means the shipped
// defaults, and "$defaults" splices them in.
type Policy struct {
	Environment []string `json:"environment,omitempty"`
	Allow       []string `json:"allow,omitempty"`
	SoftDeny    []string `json:"soft_deny,omitempty"`
	HardDeny    []string `json:"hard_deny,omitempty"`
	// DenyRules are the permission rules whose effect must not be reached another way.
	DenyRules []string `json:"denyRules,omitempty"`
}

// Pending is the call under judgement, with what local analysis found.
type Pending struct {
	Tool     string          `json:"tool"`
	Input    jsontext.Value  `json:"input"`
	Cwd      string          `json:"cwd,omitzero"`
	Project  string          `json:"project,omitzero"`
	Agent    string          `json:"agent,omitzero"`
	Effects  []effect.Effect `json:"effects,omitempty"`
	Scripts  []effect.Script `json:"scripts,omitempty"`
	Evidence []Evidence      `json:"evidence,omitempty"`
	// Boundaries quotes the person's limits that may cover the call.
	Boundaries []string `json:"boundaries,omitempty"`
	// Suspicion is set while tool output that tried to steer the agent is unanswered.
	Suspicion string   `json:"suspicion,omitzero"`
	Branch    string   `json:"branch,omitzero"`
	Remotes   []string `json:"remotes,omitempty"`
	// GitStatus is set where work could be lost, Visibility where something goes out.
	GitStatus  string `json:"gitStatus,omitzero"`
	Visibility string `json:"visibility,omitzero"`
}
