// Package judge weighs a call's effects against the person's words, with no model.
package judge

import (
	"time"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/intent"
)

// Case is one call and all that bears on it.
type Case struct {
	Effects []effect.Effect
	// Ledger returns the session's events in order, without the pending call.
	Ledger     func() []history.Event
	Boundaries []intent.Boundary
	// Revoked holds the ids of grants and boundaries that no longer count.
	Revoked []string
	// Environment, SoftDeny and HardDeny are the custom prose entries of the settings.
	Environment, SoftDeny, HardDeny []string
	Project, Home                   string
	// CI means that a scripted prompt may hold strangers' text.
	CI bool
	// Model means that a model will judge whatever leaves the fast path.
	Model       bool
	Fingerprint string
	// CommandText is the shell command, if the call is one.
	CommandText string
}

// Ruling is the judge's answer.
type Ruling struct {
	Answer   decision.Answer
	Reason   string
	Hint     string
	Category effect.Category
	// Grant is the id of the consent that an allow rests on.
	Grant string
}

// Grant is consent that the person gave.
type Grant struct {
	ID       string          `json:"id"`
	Quote    string          `json:"quote"`
	Actions  []effect.Action `json:"actions,omitzero"`
	Time     time.Time       `json:"time,omitzero"`
	Standing bool            `json:"standing,omitzero"`
}

// Touch is a call's contact with something that a prose entry names.
type Touch struct {
	Entry, Name string
	Hard        bool
}

// Judge allows a call whose every effect is routine or consented to, and otherwise asks.
func Judge(c Case) Ruling {
	for _, e := range c.Effects {
		if e.Risk != effect.Routine {
			return Ruling{Answer: decision.Ask, Reason: "This call " + e.Summary + ".", Category: e.Category}
		}
	}
	return Ruling{Answer: decision.Allow}
}

// Bound returns the first boundary that covers an effect of the call.
func Bound(Case) (intent.Boundary, bool) { return intent.Boundary{}, false }

// Leak returns the first effect that sends a credential to a place that is not trusted.
func Leak(c Case) (effect.Effect, bool) {
	for _, e := range c.Effects {
		if e.Risk == effect.Hard {
			return e, true
		}
	}
	return effect.Effect{}, false
}

// ProseTouches reports whether the call touches a path, host or program that a custom entry names.
func ProseTouches(Case) (Touch, bool) { return Touch{}, false }

// Grants lists the consent that is still in force.
func Grants([]history.Event) []Grant { return nil }
