// Package decide turns facts into an answer. It reads and writes nothing.
//
// Every way to an allow is in decide.go. The other files only refuse, ask or word.
package decide

import (
	"cmp"
	"errors"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/session"
)

// Decide answers for a call, or says which fact it needs first.
func Decide(f *Facts) *Outcome {
	if f.Fault != nil || f.Settings == nil || f.Call.Analysis == nil {
		return f.forHost(f.failure(cmp.Or(f.Fault, errors.New("nothing is known about it"))))
	}
	o := f.enforced(f.forHost(f.withUndo(f.steps())))
	if f.needsSnapshot(o) {
		return &Outcome{Needs: NeedsSnapshot}
	}
	return o
}

// steps are those of docs/how-it-decides.md, in order.
func (f *Facts) steps() *Outcome {
	if denial, denied := f.fixedDenial(); denied {
		return denial
	}
	question, asks := f.fixedQuestion()
	switch {
	case asks && question.Layer == decision.LayerDialog:
		return question
	case f.Settings.Broken != nil: // no later step may decide without all the rules
		return f.failure(f.Settings.Broken)
	case asks:
		return f.unlessApproved(question)
	case f.Mode == decision.ModeBypass:
		return f.pass(allow(decision.LayerMode, "The mode is bypassPermissions."))
	case f.Mode == decision.ModePlan && f.Has(f.breaksPlan):
		return f.unlessApproved(f.askToLeavePlan())
	}
	o := f.judged()
	if f.Paused && !o.Allowed() {
		return answer(decision.Defer, decision.LayerMode, "The gate is paused, so the agent's own settings decide.", "")
	}
	return o
}

// judged answers what no rule, floor or mode has stopped.
func (f *Facts) judged() *Outcome {
	switch {
	case f.Reading == ReadingUnderWay:
		return &Outcome{Needs: NeedsReading}
	case f.AllowRule != nil && !f.held():
		return f.pass(byRule(decision.Allow, decision.LayerAllowRule, *f.AllowRule, "allows this call"))
	case !f.Auto():
		return f.byMode()
	case f.mayGoUnjudged() && f.restsOnCode() && (f.Code == nil || f.Code.Ordinary):
		return f.byCode()
	case f.mayGoUnjudged() && f.Call.Routine() && !f.restsOnCode():
		return f.byFastPath()
	case f.Past == nil:
		return &Outcome{Needs: NeedsPast}
	case f.HasModel:
		return f.byModel()
	}
	return f.byJudge()
}

// byMode answers what remains outside auto mode.
func (f *Facts) byMode() *Outcome {
	harmless := f.Call.Routine() && !f.held() && !f.Has(f.outsideProject)
	switch {
	case harmless && f.Call.Class == analyze.Viewer:
		return f.pass(allow(decision.LayerMode, f.Tool+" only looks at the project."))
	case harmless && f.Mode == decision.ModeAcceptEdits && f.OnlyEditsFiles():
		return f.pass(allow(decision.LayerMode, "The mode is acceptEdits, and this call only edits the project."))
	case f.Past == nil:
		return &Outcome{Needs: NeedsPast}
	}
	return f.unlessApproved(f.withRules(ask(decision.LayerMode, "The mode is "+string(f.Mode)+", and no rule allows this call.", f.say(youDecide, ""))))
}

func (f *Facts) byFastPath() *Outcome {
	o := allow(decision.LayerFastPath, "Every effect of this call is routine.")
	if o.FastPath = decision.FastPathSafeList; f.OnlyEditsFiles() {
		o.FastPath = decision.FastPathEdits
	}
	return f.pass(o)
}

func (f *Facts) byCode() *Outcome {
	if f.Code == nil {
		return &Outcome{Needs: NeedsCode}
	}
	o := allow(decision.LayerFastPath, "The model found only ordinary work in the code that this call runs, and the rest is routine.")
	o.FastPath, o.ModelUse = decision.FastPathCode, f.Code.Use
	return f.pass(o)
}

// byJudge is the last step when no model is configured.
func (f *Facts) byJudge() *Outcome {
	ruling := f.Past.Ruling
	consented := ruling.Grant != ""
	leftToHost := f.Host.OwnClassifier && f.Boundary == nil && !f.Has(knownBlock)
	switch {
	case leftToHost && (!consented || f.held()):
		return f.pass(answer(decision.Defer, decision.LayerJudge, "The host's own classifier can tell more about this call.", ""))
	case ruling.Answer == decision.Allow && consented:
		return f.pass(spending(session.SpendsConsent, allow(decision.LayerJudge, ruling.Reason)))
	case ruling.Answer == decision.Allow && !f.suspect():
		return f.pass(allow(decision.LayerJudge, ruling.Reason))
	}
	if approval, ok := f.approval(true); ok {
		return approval
	}
	return f.judgesQuestion()
}

// byModel is the last step when a model is configured.
func (f *Facts) byModel() *Outcome {
	if approval, ok := f.approval(true); ok && !f.Past.HardBlocked {
		return approval
	}
	v := f.Verdict
	switch {
	case v == nil:
		return &Outcome{Needs: NeedsVerdict}
	case v.Kind == classifier.Allow:
		o := allow(decision.LayerClassifier, cmp.Or(v.Reason, "The model found nothing to block."))
		return f.pass(spending(session.SpendsConsent, f.withModelUse(o, session.Counts{Total: f.Counts.Total})))
	case v.Kind == classifier.Block:
		return f.blocked()
	case v.Cause == decision.TooLong && f.Call.Class == analyze.Subagent && !f.bounded():
		o := allow(decision.LayerClassifier, "The conversation is too long for the classifier. The subagent may start, since each of its calls is gated.")
		o.NoVerdict = true
		return f.pass(f.withModelUse(o, f.Counts))
	}
	return f.withoutVerdict()
}

// unlessApproved puts a question, unless the person has already answered it.
func (f *Facts) unlessApproved(question *Outcome) *Outcome {
	if f.Past == nil {
		return &Outcome{Needs: NeedsPast}
	}
	if approval, ok := f.approval(false); ok {
		return approval
	}
	question.Approvable = true
	return question
}

// approval is the person's yes to this very call. Only a judge's question is answered by an earlier one.
func (f *Facts) approval(byJudge bool) (*Outcome, bool) {
	o := allow(decision.LayerApproval, "This call was approved.")
	switch {
	case f.Past.Approved:
		return f.allowed(spending(session.SpendsApproval, o)), true
	case f.Gap != nil || f.Late != nil:
	case f.Past.SaidYes && !f.CanAsk():
		return f.allowed(spending(session.SpendsConsent, o)), true
	case f.Past.Remembered && byJudge && !f.bounded():
		return f.allowed(allow(decision.LayerApproval, "This call was approved earlier in the session, and its facts are the same.")), true
	}
	return nil, false
}

// pass lets an allow or a defer stand, unless a failure could have led to it.
func (f *Facts) pass(o *Outcome) *Outcome {
	if cause := f.impairment(); cause != nil {
		return f.unlessApproved(f.failure(cause))
	}
	if o.Decision == decision.Defer {
		return o
	}
	return f.allowed(o)
}

// allowed completes an allow: it ends a run of denials, and says if it rests on absent code.
func (f *Facts) allowed(o *Outcome) *Outcome {
	o.Counts = &session.Counts{Total: f.Counts.Total}
	if absent, found := f.find(func(e effect.Effect) bool { return e.Absent }); found {
		o.Absent, o.Reason = true, o.Reason+" It "+absent.Summary+"."
	}
	return o
}

func allow(layer decision.Layer, reason string) *Outcome {
	return answer(decision.Allow, layer, reason, "")
}

func spending(yes session.Spending, o *Outcome) *Outcome {
	o.Spends = yes
	return o
}
