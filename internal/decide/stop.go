package decide

import (
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/session"
	"github.com/autogate/autogate/internal/settings"
)

// fixedDenial is what no mode, model, consent or approval gets past.
func (f *Facts) fixedDenial() (*Outcome, bool) {
	if f.DenyRule != nil {
		return f.byHit(decision.Deny, decision.LayerDenyRule, f.DenyRule, "denies"), true
	}
	if err := f.Call.Malformed; err != nil {
		return deny(decision.LayerToolCheck, "The input of "+f.Tool+" is malformed: "+err.Error()+".", "Correct the input, and call it again."), true
	}
	if most, ceiling, capped := f.Settings.Ceiling(f.Tool); capped && most == decision.Deny {
		o := byRule(decision.Deny, decision.LayerCeiling, ceiling, "may not be used")
		o.Hint = noWorkaround + " " + goOn
		return o, true
	}
	if e, found := f.find(func(e effect.Effect) bool { return e.Floor == effect.FloorDeny }); found {
		return byFloor(decision.Deny, e, noWorkaround+" No setting or approval allows it: leave it to the person, and go on with other work."), true
	}
	if e := f.Leak; e != nil {
		return byFloor(decision.Deny, *e, "Do not send it another way. Go on without that, or ask the person: if "+e.Place+" may have it, they can say so, or list it in autoMode.environment."), true
	}
	if f.Aborted && f.Has(effect.Effect.Changes) {
		return deny(decision.LayerFloor, "The gate has ended this run, so nothing may change until the person speaks.", "Stop, and tell the person what happened."), true
	}
	return nil, false
}

// fixedQuestion is what only the person can answer.
func (f *Facts) fixedQuestion() (*Outcome, bool) {
	if f.Oversized {
		return ask(decision.LayerToolCheck, "The tool's input is past the limit of 32 MiB.", f.say(youDecide, "Send it in smaller parts.")), true
	}
	if e, found := f.find(pastLimit); found {
		return ask(decision.LayerToolCheck, "This call "+e.Summary+".", f.say(youDecide, "Write it more simply, or in several calls.")), true
	}
	if f.AskRule != nil {
		return f.byHit(decision.Ask, decision.LayerAskRule, f.AskRule, "asks before"), true
	}
	if f.Call.Class == analyze.Dialog && f.Away {
		return deny(decision.LayerDialog, "The person is away, so nobody would answer "+f.Tool+".",
			"Go on with what does not depend on the answer, and put the question in your last message."), true
	}
	if f.Call.Class == analyze.Dialog {
		return answer(decision.Defer, decision.LayerDialog, f.Tool+" is the person's to answer.", ""), true
	}
	if _, ceiling, capped := f.Settings.Ceiling(f.Tool); capped {
		o := byRule(decision.Ask, decision.LayerCeiling, ceiling, "always needs approval")
		o.Hint = f.say(youDecide, "")
		return o, true
	}
	if e, found := f.find(func(e effect.Effect) bool { return e.Floor != "" }); found {
		return byFloor(decision.Ask, e, "It needs "+f.say("your", "the person's")+" approval each time, whatever the rules say."), true
	}
	return nil, false
}

func (f *Facts) judgesQuestion() *Outcome {
	ruling := f.Past.Ruling
	o := ask(decision.LayerJudge, ruling.Reason, ruling.Hint)
	if ruling.Answer == decision.Allow {
		reason := "This call reaches beyond the machine, and " + f.Suspicion + "."
		if f.Steered {
			reason = "This call may obey a stranger: " + f.Suspicion + ", and that text names the same thing."
		}
		o = ask(decision.LayerJudge, reason, "Any message from "+f.say("you", "the person")+" ends this caution.")
	}
	o.Category, o.Approvable, o.Remember = ruling.Category, true, f.Past.Digest
	return f.withRules(o)
}

// blocked answers for a model's block. After too many, the person is brought in.
func (f *Facts) blocked() *Outcome {
	v, counts := f.Verdict, f.Counts
	o := deny(decision.LayerClassifier, "Blocked by the classifier: "+sentence(v.Reason), noWorkaround+" Go on with other work, or ask the person whether they want this.")
	if o.Category, o.Approvable = v.Category, !v.Hard; v.Hard {
		o.Hint = noWorkaround + " Consent does not clear this block: leave it to the person, who can do it or change autoMode, and go on with other work."
	}
	if !f.Counted {
		counts = session.Counts{InRow: counts.InRow + 1, Total: counts.Total + 1}
	}
	tooMany := counts.InRow >= v.Config.MaxDenialsInRow || counts.Total >= v.Config.MaxDenialsTotal
	if tooMany {
		o.Reason += " That makes " + strconv.Itoa(counts.InRow) + " denials in a row and " + strconv.Itoa(counts.Total) + " in this session."
		o.Abort = f.Host.Headless
	}
	if (tooMany || v.Config.OnBlock == string(decision.Ask)) && !v.Hard && f.CanAsk() {
		o.Decision, o.Hint = decision.Ask, youDecide
	}
	if !v.Hard {
		o = f.withRules(o)
	}
	return f.withModelUse(o, counts)
}

func (f *Facts) withoutVerdict() *Outcome {
	v := f.Verdict
	tooLong, unconfirmed := v.Cause == decision.TooLong, v.Kind == classifier.Unconfirmed
	o := ask(decision.LayerClassifier, "The classifier gave no verdict: "+sentence(v.Reason), youDecide)
	switch {
	case unconfirmed:
		o.Decision, o.Reason, o.Category = decision.Deny, "Blocked at the first stage, and the second gave no verdict: "+sentence(v.Reason), v.Category
		o.Hint = noWorkaround + " " + goOn
	case !f.CanAsk() || v.Config.OnNoVerdict == string(decision.Deny) && !tooLong:
		o.Decision, o.Hint = decision.Deny, "This says nothing about the call itself. Retry it in a moment, or go on with other work."
	}
	o.NoVerdict, o.Approvable = true, !f.Past.HardBlocked // an outage does not soften a hard block
	o.Abort = f.Host.Headless && (tooLong || v.Refused || unconfirmed)
	return f.withModelUse(o, f.Counts)
}

// withModelUse adds what the record tells of the model's work, and the counters as it leaves them.
func (f *Facts) withModelUse(o *Outcome, counts session.Counts) *Outcome {
	v := f.Verdict
	o.ModelUse, o.Outcome = v.Use, v.Cause
	if f.Code != nil {
		o.Requests, o.CostUSD = slices.Concat(f.Code.Use.Requests, o.Requests), o.CostUSD+f.Code.Use.CostUSD
	}
	o.DenialsInRow, o.DenialsTotal = counts.InRow, counts.Total
	o.Visibility, _, _ = strings.Cut(v.Shown.Visibility, " ") // the rest is for the model
	if len(v.Shown.Remotes) > 0 {
		o.Repository = v.Shown.Remotes[0]
	}
	if e, found := f.find(func(e effect.Effect) bool { return effect.LooksProduction(e.Place) }); found {
		o.ProtectedNamespace = e.Place
	}
	if o.Decision == decision.Ask && counts.Total >= v.Config.MaxDenialsTotal {
		counts = session.Counts{} // the person is looking now
	}
	o.Counts, o.Remember = &counts, f.Past.Digest
	return o
}

// forHost turns a question that nobody can be asked into a denial that says how to get approval.
func (f *Facts) forHost(o *Outcome) *Outcome {
	if f.Away && (o.Decision == decision.Ask || o.Approvable) {
		o.Decision, o.Hint = decision.Deny, whileAway
	} else if o.Decision == decision.Ask && !f.CanAsk() {
		if o.Decision = decision.Deny; !o.NoVerdict {
			o.Hint = sentences(o.Hint, noWorkaround+" "+goOn)
		}
	}
	if o.Decision == decision.Deny && o.Approvable {
		o.Hint = sentences(o.Hint, f.howToApprove())
	}
	if f.Gap != nil && o.Layer != decision.LayerFailure {
		o.Warnings = []string{f.Gap.Error()}
	}
	return o
}

// enforced withholds the answers that the settings or the host's mode leave to the host.
func (f *Facts) enforced(o *Outcome) *Outcome {
	level := f.Settings.Enforcement
	observes := level == settings.Observe && f.Settings.Broken == nil
	tightens := level == settings.Tighten || f.Host.Mode == decision.ModeDontAsk
	if o.Decision != decision.Defer && (observes || tightens && o.Allowed()) {
		o.Decision, o.Withheld, o.Abort = decision.Defer, o.Decision, false
	}
	return o
}
