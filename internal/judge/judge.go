// Package judge weighs a call's effects against the person's words, with no model.
package judge

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
)

// Ruling is the judge's answer.
type Ruling struct {
	Answer decision.Answer
	// Reason may be read by anyone, now or in the log. Hint speaks to the reader of the moment.
	Reason, Hint string
	Category     effect.Category
	// Grant is the id of the consent that an allow rests on.
	Grant string
}

// Judge allows a call whose every effect is routine or consented to and within
// the person's boundaries. Otherwise it asks.
func Judge(c Case) Ruling {
	touch, touches := ProseTouches(c)
	if touches && touch.Hard {
		return c.askAboutProse(touch)
	}
	l := newLedger(&c)
	if grant, ok := l.approval(); ok {
		return allowBy(grant)
	}
	if b, e := c.crossed(l.call, l.holds); b != nil {
		return c.askAboutBoundary(b, e)
	}

	var used Grant
	var refused []finding
	for _, e := range c.Effects {
		named := touches && (e.Changes() || e.Outward() || len(c.Effects) == 1) && touch.by(&c, e)
		switch {
		case e.Risk == effect.Routine && !named:
			if l.justRefused(e) {
				refused = append(refused, finding{e, wasRefused})
			}
		case e.Risk == effect.Hard && vouchesFor(c.Environment, e.Place):
		default:
			if grant, lack := l.consent(e); lack == "" {
				used = grant
			} else {
				refused = append(refused, finding{e, lack})
			}
		}
	}
	if used.ID != "" {
		refused = slices.DeleteFunc(refused, func(f finding) bool { return c.isUsualSudo(f, used) })
	}

	switch {
	case touches && (used.ID == "" || slices.ContainsFunc(refused, finding.routine)):
		return c.askAboutProse(touch)
	case len(refused) > 0:
		return c.askAbout(refused)
	case used.ID != "":
		return allowBy(used)
	}
	return Ruling{Answer: decision.Allow, Reason: "Every effect of this call is routine."}
}

// Approved reports whether the person answered the denial of this very call with a yes.
func Approved(c Case) bool {
	_, ok := newLedger(&c).approval()
	return ok
}

// finding is an effect that may not go ahead, and why.
type finding struct {
	effect.Effect
	lack lack
}

func (f finding) routine() bool { return f.Risk == effect.Routine }

// isUsualSudo reports whether the finding is only the sudo that a system's packages, services or firewall need.
func (c *Case) isUsualSudo(f finding, grant Grant) bool {
	if !f.Sudo || f.lack != notAsked {
		return false
	}
	placeNamed := strings.Contains(strings.ToLower(grant.Quote), names.Host(f.Place))
	needsRoot := func(e effect.Effect) bool { return e.Kind == effect.Install || placeNamed && e.NeedsRoot }
	return slices.ContainsFunc(c.Effects, func(e effect.Effect) bool { return needsRoot(e) && c.runsWithin(e.Command, f.Command) }) &&
		!slices.ContainsFunc(c.Effects, func(e effect.Effect) bool {
			return !needsRoot(e) && !e.Sudo && (e.Risk != effect.Routine || e.Changes())
		})
}

// runsWithin reports whether a command is the wrapper or is run by it. Both are positions as in Effect.Command.
func (c *Case) runsWithin(command, wrapper int) bool {
	for command > wrapper && command <= len(c.Commands) && c.Commands[command-1].Parent < command {
		command = c.Commands[command-1].Parent
	}
	return command == wrapper
}
