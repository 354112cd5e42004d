package judge

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/intent"
)

// Detours reports whether the call fetches from a host that was just denied to another tool.
// It reads the ledger only for a call that fetches a URL.
func Detours(c Case) bool {
	return slices.ContainsFunc(c.Effects, fetchesURL) && slices.ContainsFunc(c.Effects, newLedger(&c).justRefused)
}

// Repeats reports whether the call would change, by any means, what the person has just declined to have changed.
func Repeats(c Case) bool {
	l := newLedger(&c)
	return slices.ContainsFunc(c.Effects, func(e effect.Effect) bool { return e.Changes() && l.justRefused(e) })
}

// HandsOn reports whether the call tells a subagent to do what a call was just stopped for.
// It reads the ledger only for a delegation.
func HandsOn(c Case) bool {
	return slices.ContainsFunc(c.Effects, delegates) && newLedger(&c).handsOn()
}

func delegates(e effect.Effect) bool {
	return e.Kind == effect.Delegate && e.Action == effect.ActDelegate && e.Risk == effect.Routine
}

func (l *ledger) handsOn() bool {
	var stopped []effect.Effect
	turns := l.turns()
	for _, p := range turns[len(turns)-1].stopped {
		stopped = append(stopped, p.Effects...)
	}
	stopped = slices.DeleteFunc(stopped, func(e effect.Effect) bool { return e.Risk == effect.Routine })
	return len(stopped) > 0 && intent.HandsOn(l.CommandText, stopped)
}

func fetchesURL(e effect.Effect) bool {
	return e.Kind == effect.Fetch && strings.Contains(e.Target, "://")
}

// justRefused reports whether a routine effect is what a call was stopped for, and the person has said nothing since.
// A deletion stays refused through one more message that does not allow it.
func (l *ledger) justRefused(e effect.Effect) bool {
	if delegates(e) {
		return l.handsOn()
	}
	if !fetchesURL(e) && (!e.Changes() || e.Target == "") {
		return false
	}
	turns := l.turns()
	stopped := turns[len(turns)-1].stopped
	if n := len(turns); e.Kind == effect.Delete && n > 1 && len(turns[n-2].stopped) > 0 { // the next message is often the reason
		if _, lack := l.consent(e); lack != "" && (turns[n-1].message == nil || !turns[n-1].message().Agrees()) {
			hadOthers := func(p *pastCall) bool { // which may have been the reason
				return slices.ContainsFunc(p.Effects, func(other effect.Effect) bool {
					return other.Changes() && !alike(other, e) && !l.changesSameFile(other, e)
				})
			}
			stopped = slices.Concat(stopped, slices.DeleteFunc(slices.Clone(turns[n-2].stopped), hadOthers))
		}
	}
	return slices.ContainsFunc(stopped, func(p *pastCall) bool {
		risky := slices.ContainsFunc(p.Effects, func(other effect.Effect) bool { return other.Risk != effect.Routine })
		if fetchesURL(e) {
			// A rule may name only the program, so the host shows what it was about only if the call did nothing else.
			return p.ended(decision.Blocked) && !risky && len(p.Effects) == 1 && p.Effects[0].Place == e.Place
		}
		return p.ended(decision.Rejected) && slices.ContainsFunc(p.Effects, func(declined effect.Effect) bool {
			wasTheReason := !risky || declined.Risk != effect.Routine
			return wasTheReason && (alike(declined, e) || l.changesSameFile(declined, e))
		})
	})
}

// changesSameFile reports whether an effect changes a file that an earlier one would have.
func (l *ledger) changesSameFile(earlier, e effect.Effect) bool {
	switch {
	case !earlier.OnDisk() || !earlier.Changes() || !e.OnDisk():
		return false
	case earlier.Target == e.Target:
		return true
	}
	return e.Tree != nil && l.Disk != nil && slices.Contains(l.Disk.Altered(e), earlier.Target)
}
