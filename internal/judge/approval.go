package judge

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/intent"
)

// approval finds a yes to this very call: in the host's prompt, or in answer to its denial.
func (l *ledger) approval() (Grant, bool) {
	if l.Fingerprint == "" || slices.ContainsFunc(l.Effects, func(e effect.Effect) bool { return e.Risk == effect.Hard }) {
		return Grant{}, false
	}
	turns := l.turns()
	if !l.past.answerable[l.Fingerprint] {
		return Grant{}, false // without reading a single message
	}
	ran, spoke := false, false
	for i, t := range slices.Backward(turns) {
		for _, p := range slices.Backward(t.calls) {
			switch {
			case p.Fingerprint != l.Fingerprint:
			case p.ended(decision.Rejected):
				return Grant{}, false
			case p.result.Approved && l.staysApproved(p):
				grant := approvalOf(p)
				bound, _ := l.crossed(l.call, l.holds)
				return grant, !l.revoked(grant.ID) && (!spoke || bound == nil)
			case p.ended(decision.OK):
				ran = true
			}
		}
		if t.message == nil {
			continue
		}
		if l.objects(t.message()) {
			return Grant{}, false
		}
		if !ran && !spoke && l.answersDenial(t, turns[:i]) {
			grant := Grant{ID: intent.ID("g", t.said.Text, nil, l.Fingerprint), Quote: t.said.Text, Time: t.said.Time}
			return grant, !l.revoked(grant.ID)
		}
		spoke = true
	}
	return Grant{}, false
}

// objects reports whether a message speaks against an effect of the call.
func (l *ledger) objects(m *intent.Message) bool {
	return slices.ContainsFunc(l.Effects, func(e effect.Effect) bool {
		s, allows := m.Stance(l.call, e)
		return s != nil && !allows
	})
}

// staysApproved reports whether an approved call is local, and would do now just what it did then.
func (l *ledger) staysApproved(p *pastCall) bool {
	return l.sameFacts(p) && !slices.ContainsFunc(l.Effects, func(e effect.Effect) bool {
		return e.Risk != effect.Routine && (e.Outward() && e.Changes() || len(e.Lost) > 0)
	})
}

// sameFacts reports whether the call has no effect, and no loss, beyond those that the past one had.
func (l *ledger) sameFacts(p *pastCall) bool {
	return !slices.ContainsFunc(l.Effects, func(e effect.Effect) bool {
		return e.Risk != effect.Routine && !slices.ContainsFunc(p.Effects, func(then effect.Effect) bool {
			return alike(then, e) && slices.Equal(then.Lost, e.Lost)
		})
	})
}

// answersDenial reports whether a turn's message says yes to the denial of this call.
func (l *ledger) answersDenial(t *turn, before []*turn) bool {
	m := t.message()
	for age, earlier := range slices.Backward(before) {
		last := true
		for _, p := range slices.Backward(earlier.calls) {
			if !p.denied() {
				continue
			}
			if p.Fingerprint == l.Fingerprint && (len(p.Effects) == 0 || l.sameFacts(p)) {
				if m.Approves(func(word string) bool { return isDenialID(word, p.result.Text) }) {
					return true
				}
				if last && age == len(before)-1 && t.direct && (m.Agrees() || m.Retries()) {
					return true
				}
			}
			last = false
		}
	}
	return false
}

// isDenialID reports whether a word is the id that a denial's text gives for approving it.
func isDenialID(word, denial string) bool {
	const shortest = 4
	fields := strings.FieldsFunc(strings.ToLower(denial), func(r rune) bool { return strings.ContainsRune(" \n`'\".,:()", r) })
	at := slices.Index(fields, word)
	return len(word) >= shortest && at >= 0 && (len(fields) == 1 || at > 0 && (fields[at-1] == "approve" || fields[at-1] == "id"))
}
