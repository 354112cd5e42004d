// Package call describes how a gate is set up and what it is asked. Package autogate has the same names.
package call

import (
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
)

// Request is one tool call that an agent proposes.
type Request struct {
	// Tool and Input (a JSON object) use Claude Code's names: Bash{command},
	// Write{file_path,content}, mcp__server__tool{…} and so on. Patch{patch}
	// takes the apply_patch format or a unified diff.
	Tool  string
	Input []byte
	// CallID makes repeated requests for one call count once, and spend one consent.
	CallID string
	// Provisional means that the host will ask again before it runs the call, so
	// an allow spends no approval.
	Provisional bool
	// Cwd is where the call runs. Project defaults to the repository that holds it.
	Cwd     string
	Project string

	Session Session
	Host    Host
}

// Session places a call in a conversation. Without an ID nothing is remembered.
type Session struct {
	// ID is the root session's, also for a subagent's calls.
	ID string
	// Principal keeps the sessions of different people apart.
	Principal string
	// Agent identifies the subagent that makes the call, if any.
	Agent   string
	History history.Source
}

// Host describes the agent program that will act on the answer.
type Host struct {
	Name string
	// Mode is the host's own permission mode, if it tells.
	Mode decision.Mode
	// Model is the model that drives the agent, if the host tells.
	Model string
	// Headless means that nobody is there to answer.
	Headless bool
	// CannotAsk means that a person is there, but the host cannot prompt for the gate.
	CannotAsk bool
	// CannotAbort means that the host goes on after a deny that should end the run.
	CannotAbort bool
	// OwnClassifier means that the host's own model judges whatever the gate defers.
	OwnClassifier bool
	// UnseenInput means that text typed into a running program never reaches the gate.
	UnseenInput bool
	// CI means that the run's prompt may hold strangers' text.
	CI bool
}

// Prompt is text that a host is about to give the agent. It may not be the
// person's, so it can add a boundary but never grants.
type Prompt struct {
	Text string
	// Cwd and Project are as in a Request.
	Cwd, Project string
	Session      Session
	Host         Host
}

// Result is what a call returned.
type Result struct {
	Request
	Output string
	// Subagents are those whose reports arrived with this result. If none is named,
	// a result of the Agent tool stands for all that worked since the person last spoke.
	Subagents []string
}
