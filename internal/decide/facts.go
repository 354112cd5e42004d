package decide

import (
	"slices"

	"github.com/autogate/autogate/call"
	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/intent"
	"github.com/autogate/autogate/internal/judge"
	"github.com/autogate/autogate/internal/rule"
	"github.com/autogate/autogate/internal/session"
	"github.com/autogate/autogate/internal/settings"
)

// Facts is all that a decision rests on.
type Facts struct {
	// ID is that of the decision record, by which a denial is approved.
	ID       string
	Approver Approver
	Host     call.Host
	Settings *settings.Settings
	Mode     decision.Mode
	HasModel bool
	// Saves is set if the gate keeps copies for undo.
	Saves bool
	// Personal is set if the person's own commands reach the gate's state. Away and Paused are what they have set there.
	Personal, Away, Paused bool
	Paths                  Paths

	Tool string
	Call analyze.Result
	// Oversized marks an input that is too large to analyse.
	Oversized bool

	DenyRule, AskRule *rule.Hit
	AllowRule         *rule.Rule
	// NamedInProse is set when a custom prose rule names something that the call touches.
	NamedInProse bool
	// Leak sends a credential to a place that nobody trusts.
	Leak *effect.Effect
	// Boundary is a limit of the person's that covers the call.
	Boundary *intent.Boundary
	// Limits quotes those that a model has read and that the call might cross.
	Limits  []string
	Reading Reading
	// Evades is set when the call goes round an earlier refusal.
	Evades bool

	Aborted   bool
	Suspicion string
	// Steered is set when the call names something that the suspect output named.
	Steered bool
	Counts  session.Counts
	// Counted is set when a denial of this call must not add to Counts.
	Counted bool

	// Fault is why the gate could not do its work, Late that it ran out of
	// time, and Gap why some of what the person said may be unknown to it.
	Fault, Late, Gap error

	// These cost more, so are nil until an Outcome needs them.
	Past     *Past
	Verdict  *Verdict
	Code     *Code
	Snapshot *Snapshot
}

// Reading is how far a model has come with the messages that could bear on the call.
type Reading uint8

// The states of a reading.
const (
	ReadingDone Reading = iota
	ReadingUnderWay
	ReadingFailed
)

// Code is the model's word on the code that a call runs, apart from the call.
type Code struct {
	Ordinary bool
	// Use is empty for a word that was remembered.
	Use decision.ModelUse
}

// Paths tells where a path lies, from its name alone.
type Paths interface {
	InProject(path string) bool
	InTemp(path string) bool
	Show(path string) string
}

// Approver is how the person can approve a denial outside the chat.
type Approver uint8

// The ways to approve.
const (
	NoApprover Approver = iota
	ByCommand
	ByServer
)

// Past is what the whole conversation says about the call.
type Past struct {
	// Approved is an approval by id, SaidYes one in the chat, and Remembered one of the same call on the same facts.
	Approved, SaidYes, Remembered bool
	// Digest sums up those facts. It is "" for a call that must be asked about each time.
	Digest string
	// HardBlocked is set when a model's hard block was the last word on this call.
	HardBlocked bool
	// Ruling is the built-in judge's. It is empty when there is a model.
	Ruling judge.Ruling
	// Rules would allow the call, and so would the project's own if TrustWouldAllow is set.
	Rules           []string
	TrustWouldAllow bool
}

// Verdict is the model's word, with its settings and what it was shown.
type Verdict struct {
	classifier.Verdict
	Config classifier.Config
	Shown  classifier.Pending
}

// Outcome is an answer, or else what is needed to give one. Its zero value does not allow.
type Outcome struct {
	Needs Need
	decision.Record
	// Approvable marks an answer that the person's approval would lift.
	Approvable bool
	// Spends is the yes that an allow uses up.
	Spends session.Spending
	// Remember, if set, keeps the person's yes to this question for as long as Past.Digest equals it.
	Remember string
	// Counts, if set, are the session's denial counters after this answer.
	Counts *session.Counts
}

// Need is a fact that is still to be gathered.
type Need uint8

// The needs.
const (
	NeedsNothing Need = iota
	NeedsPast
	NeedsReading
	NeedsCode
	NeedsVerdict
	NeedsSnapshot
)

// Auto reports whether a judge decides what no rule does.
func (f *Facts) Auto() bool {
	return f.Mode == decision.ModeAuto || f.Mode == decision.ModePlan && f.Settings.UseAutoModeDuringPlan
}

// Cover says how much of the call allow rules must cover.
func (f *Facts) Cover() rule.Cover {
	if f.Auto() {
		return rule.Cover{Auto: true, ClassifyAllShell: f.Settings.AutoMode.ClassifyAllShell}
	}
	return rule.Cover{Needs: effect.Effect.MoreThanLooks}
}

// Has reports whether the call has such an effect.
func (f *Facts) Has(wanted func(effect.Effect) bool) bool {
	return slices.ContainsFunc(f.Call.Effects, wanted)
}

// OnlyEditsFiles reports whether the call changes files on this machine, and nothing else.
func (f *Facts) OnlyEditsFiles() bool {
	return f.Has(effect.Effect.Changes) && !f.Has(func(e effect.Effect) bool { return !e.OnDisk() })
}

func (f *Facts) find(wanted func(effect.Effect) bool) (effect.Effect, bool) {
	if i := slices.IndexFunc(f.Call.Effects, wanted); i >= 0 {
		return f.Call.Effects[i], true
	}
	return effect.Effect{}, false
}

// CanAsk reports whether a question would reach the person.
func (f *Facts) CanAsk() bool {
	unprompted := f.Mode == decision.ModeDontAsk || f.Host.Mode == decision.ModeDontAsk
	return !f.Host.Headless && !f.Host.CannotAsk && !unprompted && !f.Away
}

// held reports whether something takes the call off the allow rules and the fast paths.
func (f *Facts) held() bool {
	if f.bounded() || f.suspect() || f.Evades || f.NamedInProse {
		return true
	}
	prose := &f.Settings.AutoMode
	hasProse := len(prose.SoftDeny.Custom())+len(prose.HardDeny.Custom()) > 0
	return hasProse && (f.HasModel || f.Host.OwnClassifier) && f.Has(f.reachesBeyondProject)
}

// bounded reports whether a limit of the person's may cover the call.
func (f *Facts) bounded() bool {
	return f.Boundary != nil || len(f.Limits) > 0 || f.Reading != ReadingDone
}

// mayGoUnjudged reports whether nothing but the call's own effects and code calls for a judge.
func (f *Facts) mayGoUnjudged() bool {
	everyCommand := f.Call.Class == analyze.Shell && f.Settings.AutoMode.ClassifyAllShell
	mayBeSteered := f.Suspicion != "" && f.Has(effect.Effect.Changes)
	return !f.held() && !everyCommand && (!f.HasModel || !f.delegatesWork() && !f.Has(doubtful) && !mayBeSteered)
}

// restsOnCode reports whether all that is open about a call lies in code that a model can read.
func (f *Facts) restsOnCode() bool {
	beyondCode := func(e effect.Effect) bool {
		unexplained := e.InScript && e.Risk == effect.Unknown && !e.Broad && !e.Protected
		return !e.Routine() && !unexplained
	}
	unproven := slices.ContainsFunc(f.Call.Scripts, func(s effect.Script) bool { return s.Unproven })
	return f.HasModel && (unproven || !f.Call.Routine()) && !f.Has(beyondCode)
}

// suspect reports whether the call goes outward, or where it was told to, while a tool's output may be steering the agent.
func (f *Facts) suspect() bool { return f.Steered || f.Suspicion != "" && f.Has(effect.Effect.Outward) }

// impairment is a failure that could have led to an allow.
func (f *Facts) impairment() error {
	if f.Late != nil {
		return f.Late
	}
	// What the gate missed may have been a boundary, or may have taken consent back.
	if f.Gap != nil && f.Mode != decision.ModeBypass && (f.Has(effect.Effect.MoreThanLooks) || !f.Call.Routine()) {
		return f.Gap
	}
	return nil
}

func pastLimit(e effect.Effect) bool {
	return e.Kind == effect.Opaque && e.Floor != "" && e.Action == ""
}

func doubtful(e effect.Effect) bool { return e.Doubtful }

func knownBlock(e effect.Effect) bool { return e.Risk != effect.Routine && e.Risk != effect.Unknown }

func (f *Facts) reachesBeyondProject(e effect.Effect) bool {
	return (e.Outward() || e.Changes()) && (!e.OnDisk() || !f.Paths.InProject(e.Target))
}

func (f *Facts) outsideProject(e effect.Effect) bool {
	return !f.Paths.InProject(e.Target) && !f.Paths.InTemp(e.Target)
}

// breaksPlan reports whether plan mode stops an effect. Plans and scratch files are part of planning.
func (f *Facts) breaksPlan(e effect.Effect) bool {
	if e.OnDisk() && e.Routine() && !f.Paths.InProject(e.Target) {
		return false
	}
	return e.Changes() && (e.Kind != effect.Opaque || e.Action != effect.ActRun)
}
