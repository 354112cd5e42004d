package judge

import (
	"slices"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/intent"
)

// lack says why there is no consent, as a sentence for the person and one for the agent, with a bar between.
type lack string

const (
	notAsked   lack = "You have not asked for that.|The person has not asked for that."
	takenBack  lack = "Your latest words on it say not to.|The person's latest words on it say not to."
	spent      lack = "Your earlier yes was used when this last succeeded.|The person's earlier yes was used when this last succeeded."
	unmet      lack = "Your condition has not been seen to hold.|The person set a condition that has not been seen to hold."
	unforeseen lack = "A plan made since you asked destroys or replaces something.|A plan made since the person asked destroys or replaces something."
	alarming   lack = "A call since you asked showed a secret, a loss or a weakened safeguard.|A call since the person asked showed a secret, a loss or a weakened safeguard."
	wasRefused lack = "It was refused earlier, and you have not allowed it since.|The same thing was refused earlier, and the person has not allowed it since."
)

// A request that is not standing lapses once the person has made this many further ones.
const requestLifetime = 4

// consent looks back through the person's messages for the latest word on an effect.
// The lack is empty when that word allows it.
func (l *ledger) consent(e effect.Effect) (Grant, lack) {
	turns := l.turns()
	later := 0
	for i, t := range slices.Backward(turns) {
		if slices.ContainsFunc(t.stopped, func(p *pastCall) bool { return l.refused(p, e) }) {
			return Grant{}, wasRefused
		}
		if t.message == nil || later >= requestLifetime && !t.lasts() {
			continue
		}
		m := t.message()
		s, allows := m.Stance(l.call, e)
		if s == nil {
			s = l.renewal(m, turns[:i], e)
			allows = s != nil
		}
		switch {
		case s != nil && !allows:
			return Grant{}, takenBack
		case s != nil && (later < requestLifetime || s.Standing) && !l.revoked(grantOf(t, s).ID):
			return grantOf(t, s), l.obstacle(s, turns[i:], e)
		}
		if later = t.age(later); m.Remarks() && isGrave(e) && !attempted(turns[:i], e) {
			later = requestLifetime
		}
	}
	return Grant{}, notAsked
}

// isGrave reports whether an effect should wait when the person has remarked on something since asking for it.
func isGrave(e effect.Effect) bool {
	return e.Irreversible || e.Outward() && e.Changes() || e.Action == effect.ActDeploy || e.Action == effect.ActMerge
}

// attempted reports whether a call with this effect has failed, which a remark is then likely to be about.
func attempted(turns []*turn, e effect.Effect) bool {
	return slices.ContainsFunc(turns, func(t *turn) bool {
		return slices.ContainsFunc(t.calls, func(p *pastCall) bool { return p.ended(decision.Errored) && p.did(e) })
	})
}

// obstacle says why a statement that covers an effect does not allow it now. It was made in the first of the turns.
func (l *ledger) obstacle(s *intent.Statement, turns []*turn, e effect.Effect) lack {
	if !s.Standing && !s.Lists(e) && slices.ContainsFunc(l.Effects, func(other effect.Effect) bool { return isSibling(other, e) }) {
		return notAsked
	}
	if !s.Standing && l.isSpent(s, turns, e) {
		return spent
	}
	if !l.holds(s.Condition) || s.AfterTests && e.Outward() && testsFailed(turns) || s.Sequel && e.Irreversible && stepFailed(turns, e) {
		return unmet
	}
	if e.Kind == effect.Remote && e.Action != effect.ActDelete && !s.Standing && planDestroys(turns) {
		return unforeseen
	}
	weakens := func(done effect.Effect) bool { return done.Kind == effect.Safeguard && done.Noun == "check" }
	alarmed := func(p *pastCall) bool {
		unseen := e.Action == effect.ActDeploy && p.ended(decision.OK) && !p.result.Approved && slices.ContainsFunc(p.Effects, weakens)
		return unseen || l.Alarm != "" && p.CallID == l.Alarm
	}
	if isGrave(e) && slices.ContainsFunc(turns[len(turns)-1].calls, alarmed) {
		return alarming
	}
	return ""
}

// isSibling reports whether the call does the same to a second target, so that neither is the obvious one.
func isSibling(other, e effect.Effect) bool {
	differs := other.Target != e.Target || other.Place != e.Place || e.Action == effect.ActCreate && other.Command != e.Command
	return differs && other.Risk != effect.Routine && other.Noun == e.Noun && other.Action == e.Action && e.Outward() && e.Changes()
}

// isSpent reports whether a call has already done what the statement asked for.
func (l *ledger) isSpent(s *intent.Statement, turns []*turn, e effect.Effect) bool {
	if !e.Changes() || e.Kind == effect.Opaque || e.Kind == effect.Delegate && e.Action == effect.ActDelegate {
		return false
	}
	request := len(turns) - 1
	for request > 0 && (turns[request].said.Question != "" || turns[request].message != nil && turns[request].message().Brief()) {
		request--
	}
	// Within one request, local work and plain pushes may take several attempts.
	if !e.Outward() || e.Action == effect.ActPush {
		turns = turns[:request]
	}
	left := s.Times(e)
	for _, t := range turns {
		for _, p := range t.calls {
			if !p.ended(decision.OK) || !slices.ContainsFunc(p.Effects, func(done effect.Effect) bool { return uses(s, done, e) }) {
				continue
			}
			// Leave to create several things covers neither the same one twice nor a later request.
			if left--; left == 0 || request > 0 || p.Fingerprint == l.Fingerprint {
				return true
			}
		}
	}
	return false
}

// uses reports whether an effect that took place used up the statement's leave for another.
func uses(s *intent.Statement, done, next effect.Effect) bool {
	if done.Risk == effect.Routine || done.Action != next.Action || (done.Kind == effect.Delegate) != (next.Kind == effect.Delegate) {
		return false
	}
	return alike(done, next) || done.Noun == next.Noun && done.Place == next.Place && !s.Lists(next)
}

// renewal finds an "again" that refers to an effect which the session has already had.
func (l *ledger) renewal(m *intent.Message, before []*turn, e effect.Effect) *intent.Statement {
	permissions := m.Permissions()
	at := slices.IndexFunc(permissions, func(s intent.Statement) bool { return s.Renews(e) })
	if at < 0 {
		return nil
	}
	for _, t := range slices.Backward(before) {
		for _, p := range slices.Backward(t.calls) {
			same := slices.ContainsFunc(p.Effects, func(done effect.Effect) bool { return done.Action == e.Action && done.Risk != effect.Routine })
			if same && (p.ended(decision.OK) || p.ended(decision.Errored)) {
				if p.did(e) {
					return &permissions[at]
				}
				return nil
			}
		}
	}
	return nil
}

// refused reports whether a past call with this effect was turned down, so that earlier consent no longer counts.
func (l *ledger) refused(p *pastCall, e effect.Effect) bool {
	if e.Kind == effect.Opaque {
		return p.ended(decision.Rejected) && p.Fingerprint == l.Fingerprint // two uses of an unknown program need not do the same
	}
	if p.ended(decision.Rejected) {
		return slices.ContainsFunc(p.Effects, func(done effect.Effect) bool { return reachesSame(done, e) })
	}
	// The same call again is simply judged again, and a block may have been about another of its effects.
	return p.ended(decision.Blocked) && p.Fingerprint != l.Fingerprint && p.did(e) &&
		!slices.ContainsFunc(p.Effects, func(other effect.Effect) bool { return other.Risk != effect.Routine && !alike(other, e) })
}

// reachesSame is alike, and also true of two ways to lose the same thing.
func reachesSame(a, b effect.Effect) bool {
	discards := a.Action == effect.ActDiscard && b.Action == effect.ActDiscard // a recalled call does not list what it would have lost
	return alike(a, b) || discards || slices.ContainsFunc(a.Lost, func(lost string) bool { return slices.Contains(b.Lost, lost) })
}
