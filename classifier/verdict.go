package classifier

import (
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
)

// Kind is which of a Verdict's cases holds.
type Kind string

// The kinds of verdict. The zero value is NoVerdict.
const (
	NoVerdict Kind = ""
	Allow     Kind = "allow"
	// Block is the only kind that counts as a denial.
	Block Kind = "block"
	// Unconfirmed is a stage 1 block that stage 2 refused to look at: the call
	// is denied, but there is no verdict and no counter moves.
	Unconfirmed Kind = "unconfirmed"
)

// Verdict is a classifier's word on a call.
type Verdict struct {
	Kind     Kind            `json:"kind,omitzero"`
	Reason   string          `json:"reason,omitzero"`
	Category effect.Category `json:"category,omitzero"`
	// Hard marks a Block that consent cannot clear.
	Hard bool `json:"hard,omitzero"`
	// Cause is the outcome code of anything but Allow.
	Cause decision.Outcome `json:"cause,omitzero"`
	// Refused marks a missing verdict that comes from the model's refusal.
	Refused bool `json:"refused,omitzero"`
	// Heard answers a Query's Reading.
	Heard *Heard            `json:"heard,omitzero"`
	Use   decision.ModelUse `json:"use,omitzero"`
}

// NoModel is the failure of a team server that has no model by choice. The built-in judge then decides.
const NoModel = "no-model"

// Unavailable is the verdict when no model could be reached. The failure is a
// short name for the log.
func Unavailable(failure, reason string) Verdict {
	return Verdict{Cause: decision.Unavailable, Reason: reason, Use: decision.ModelUse{Failure: failure}}
}
