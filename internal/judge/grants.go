package judge

import (
	"slices"
	"strings"
	"time"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/intent"
)

// Grant is consent that the person gave.
type Grant struct {
	ID       string          `json:"id"`
	Quote    string          `json:"quote"`
	Actions  []effect.Action `json:"actions,omitzero"`
	Time     time.Time       `json:"time,omitzero"`
	Standing bool            `json:"standing,omitzero"`
}

// grantOf names a statement by its words and the time, so that saying it again after a revocation grants afresh.
func grantOf(t *turn, s *intent.Statement) Grant {
	id := intent.ID("g", s.Quote, s.Actions, t.said.Time.UTC().Format(time.RFC3339Nano))
	return Grant{ID: id, Quote: s.Quote, Actions: s.Actions, Time: t.said.Time, Standing: s.Standing}
}

// approvalOf is the grant that approving a call in the host's prompt gives.
func approvalOf(p *pastCall) Grant {
	grant := Grant{ID: intent.ID("g", p.Fingerprint, nil, p.CallID), Time: p.Time, Standing: true}
	var summaries []string
	for _, e := range p.Effects {
		if e.Risk != effect.Routine {
			summaries, grant.Actions = append(summaries, e.Does()), append(grant.Actions, e.Action)
		}
	}
	grant.Quote = "approved a call that " + strings.Join(slices.Compact(summaries), " and ")
	return grant
}

// Grants lists, oldest first, the consent that could still allow a call.
func Grants(events []history.Event) []Grant {
	var grants []Grant
	var done []effect.Action
	later := 0
	for _, t := range slices.Backward(new(Turns).arrange(events, false)) {
		for _, p := range slices.Backward(t.calls) {
			if l := (ledger{Case: &Case{Effects: p.Effects}}); p.result.Approved && l.staysApproved(p) && len(approvalOf(p).Actions) > 0 {
				grants = append(grants, approvalOf(p))
			}
			for _, e := range p.Effects {
				if p.ended(decision.OK) && e.Risk != effect.Routine && e.Outward() {
					done = append(done, e.Action)
				}
			}
		}
		if t.message == nil {
			continue
		}
		for _, s := range slices.Backward(t.message().Permissions()) {
			used := !s.Plural() && slices.ContainsFunc(s.Actions, func(action effect.Action) bool { return slices.Contains(done, action) })
			if s.Weighty() && (s.Standing || later < requestLifetime && !used) {
				grants = append(grants, grantOf(t, &s))
			}
		}
		later = t.age(later)
	}
	slices.Reverse(grants)
	return slices.CompactFunc(grants, func(a, b Grant) bool { return a.ID == b.ID })
}

// age adds a turn to the count of requests that came after an earlier one.
func (t *turn) age(later int) int {
	switch m := t.message(); {
	case m.Halts():
		return requestLifetime
	case m.Brief() || t.said.Question != "":
		return later
	}
	return later + 1
}
