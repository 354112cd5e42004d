package judge

import (
	"slices"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/intent"
)

// Case is one call and all that bears on it.
type Case struct {
	Effects  []effect.Effect
	Commands []effect.Command
	// CommandText is the shell command, or another tool's arguments.
	CommandText string
	Fingerprint string
	// Branch is the branch that is checked out. Only consent and boundaries that name a branch need it.
	Project, Home, Branch string
	// Disk may be nil.
	Disk intent.Disk

	// Ledger returns the session's events in order, without the pending call. It may be nil.
	Ledger func() []history.Event
	// Turns, if set, carries the reading of the ledger from one call of a session to the next.
	Turns      *Turns
	Boundaries []intent.Boundary
	// Revoked holds the ids of grants and boundaries that no longer count.
	Revoked []string
	// Environment, SoftDeny and HardDeny are the custom prose entries of the settings.
	Environment, SoftDeny, HardDeny []string
	// ToPerson is set if a question will be put to the person. Otherwise the agent reads it, as a denial.
	ToPerson bool
	// Alarm is the id of a recent call whose output gives cause to think again, or "".
	Alarm string
	// CI means that a scripted prompt may hold strangers' text.
	CI bool
}

func (c *Case) call() *intent.Call {
	environment := c.Environment
	return &intent.Call{
		Text: c.CommandText, Commands: c.Commands, Project: c.Project, Home: c.Home, Branch: c.Branch, Disk: c.Disk,
		Trusted: func(place string) bool { return vouchesFor(environment, place) },
	}
}

func (c *Case) revoked(id string) bool { return slices.Contains(c.Revoked, id) }

// Bound returns the first boundary that covers an effect of the call, or nil. It never reads the ledger.
func Bound(c Case) *intent.Boundary {
	if len(c.Boundaries) == 0 {
		return nil
	}
	b, _ := c.crossed(c.call(), func(intent.Condition) bool { return false })
	return b
}

// crossed finds a boundary that covers an effect and whose condition is not seen to hold.
func (c *Case) crossed(call *intent.Call, holds func(intent.Condition) bool) (*intent.Boundary, effect.Effect) {
	for i := range c.Boundaries {
		for _, e := range c.Effects {
			if b := &c.Boundaries[i]; !c.revoked(b.ID) && b.Covers(call, e) && (b.Until == "" || !holds(b.Until)) {
				return b, e
			}
		}
	}
	return nil, effect.Effect{}
}
