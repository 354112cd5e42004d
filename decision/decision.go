// Package decision holds the record that the gate returns, logs and serves.
package decision

import (
	"time"

	"github.com/autogate/autogate/effect"
)

// Version is the format version of Record.
const Version = 1

// Answer is the gate's word on a call. Only Allow lets it run.
type Answer string

// The answers.
const (
	Allow Answer = "allow"
	Ask   Answer = "ask"
	Deny  Answer = "deny"
	// Defer leaves the call to the host's own permission handling.
	Defer Answer = "defer"
)

// Layer names the pipeline step that answered.
type Layer string

// The layers, in pipeline order.
const (
	LayerDenyRule   Layer = "deny-rule"
	LayerToolCheck  Layer = "tool-check"
	LayerAskRule    Layer = "ask-rule"
	LayerDialog     Layer = "dialog"
	LayerCeiling    Layer = "ceiling"
	LayerFloor      Layer = "safety-floor"
	LayerMode       Layer = "mode"
	LayerAllowRule  Layer = "allow-rule"
	LayerFastPath   Layer = "fast-path"
	LayerJudge      Layer = "built-in-judge"
	LayerClassifier Layer = "classifier"
	LayerApproval   Layer = "approval"
	// LayerFailure is a fault of the gate or its input, not a judgement of the call.
	LayerFailure Layer = "failure"
)

// The fast paths.
const (
	FastPathEdits    = "acceptEdits"
	FastPathSafeList = "safe-list"
	// FastPathCode is a call that is routine but for code which a model has cleared.
	FastPathCode = "cleared-code"
)

// Mode is a permission mode.
type Mode string

// The modes.
const (
	ModeAuto        Mode = "auto"
	ModeDefault     Mode = "default"
	ModeAcceptEdits Mode = "acceptEdits"
	ModePlan        Mode = "plan"
	ModeDontAsk     Mode = "dontAsk"
	ModeBypass      Mode = "bypassPermissions"
)

// Outcome is how a call ended.
type Outcome string

// The outcomes. Those that start with "automode-" are the gate's own.
const (
	OK           Outcome = "ok"
	Errored      Outcome = "error"
	Interrupted  Outcome = "interrupted"
	Rejected     Outcome = "rejected"
	Blocked      Outcome = "automode-blocked"
	Unavailable  Outcome = "automode-unavailable"
	ParsingError Outcome = "automode-parsing-error"
	TooLong      Outcome = "automode-too-long"
)

// Record is one decision. Its zero value does not allow. docs/sessions.md describes every field.
type Record struct {
	Version  int       `json:"version"`
	ID       string    `json:"id"`
	Time     time.Time `json:"time,omitzero"`
	Decision Answer    `json:"decision"`
	// Withheld is the answer that the enforcement setting or the host's mode turned into Defer.
	Withheld Answer `json:"withheld,omitzero"`
	Reason   string `json:"reason,omitzero"`
	// Hint says what would change the answer.
	Hint string `json:"hint,omitzero"`
	// Rules, added to permissions.allow, would end this question and those like it.
	Rules    []string        `json:"rules,omitempty"`
	Layer    Layer           `json:"layer,omitzero"`
	Rule     string          `json:"rule,omitzero"`
	Source   string          `json:"source,omitzero"`
	FastPath string          `json:"fastPath,omitzero"`
	Effects  []effect.Effect `json:"effects,omitempty"`
	Category effect.Category `json:"category,omitzero"`
	Outcome  Outcome         `json:"outcome,omitzero"`
	// NoVerdict marks an answer that comes from a failure, so says nothing about the call.
	NoVerdict bool `json:"noVerdict,omitzero"`
	// Abort asks the host to end the run as well.
	Abort bool `json:"abort,omitzero"`
	// Absent marks an allow that rests on code being provably absent.
	Absent   bool     `json:"absent,omitzero"`
	Warnings []string `json:"warnings,omitempty"`
	// Notice is one line for the person, on the limits that have begun or ended.
	Notice string `json:"notice,omitzero"`

	Tool string `json:"tool,omitzero"`
	MCP  bool   `json:"mcp,omitzero"`
	// Call is the command, path or arguments, shortened for people to read.
	Call string `json:"call,omitzero"`
	// Fingerprint is equal for identical calls.
	Fingerprint string `json:"fingerprint,omitzero"`
	CallID      string `json:"callId,omitzero"`
	Mode        Mode   `json:"mode,omitzero"`
	Principal   string `json:"principal,omitzero"`
	Host        string `json:"host,omitzero"`
	Session     string `json:"session,omitzero"`
	Agent       string `json:"agent,omitzero"`
	Cwd         string `json:"cwd,omitzero"`
	// Micros is how long the decision took.
	Micros int64 `json:"micros,omitzero"`

	ModelUse `json:",inline"`
}

// Allowed reports whether the call may run with nobody asked.
func (r Record) Allowed() bool { return r.Decision == Allow }
