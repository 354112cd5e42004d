package gate

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/autogate/autogate/call"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/decide"
	"github.com/autogate/autogate/internal/forward"
	"github.com/autogate/autogate/internal/judge"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/presence"
	"github.com/autogate/autogate/internal/repoenv"
	"github.com/autogate/autogate/internal/rule"
	"github.com/autogate/autogate/internal/session"
	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/internal/undo"
	"github.com/autogate/autogate/internal/workspace"
)

// maxInput is the most bytes that a tool's input may have.
const maxInput = 32 << 20

// job is one request, with the facts gathered about it so far.
type job struct {
	call.Request
	gate  *Gate
	ctx   context.Context
	start time.Time
	facts decide.Facts

	space   *workspace.Workspace
	session *session.Session
	catalog spec.Catalog
	edits   undo.Edits
	// adrift is as in analyze.Call.
	adrift bool
	// replay is set when one session serves many calls.
	replay *carried
	// basis is what the session held when the model was last asked, and consulted how often it was.
	basis     string
	consulted int
}

// open gathers what every call needs: the settings, the session and the call's effects.
func (j *job) open() {
	if j.space == nil { // a replay brings its own
		j.locate()
	}
	j.sync(j.Session.History)
	if source, ok := j.Session.History.(interface{ ShellFolder() (string, bool) }); ok {
		if dir, moved := source.ShellFolder(); moved {
			j.Cwd, j.adrift = cmp.Or(dir, j.Cwd), dir == ""
		}
	}
	j.analyse()
}

// locate finds the call's project, and the settings that hold there.
func (j *job) locate() {
	options, wiring := &j.gate.options, &j.gate.wiring
	if !filepath.IsAbs(j.Cwd) || platform.IsWindows() {
		dir, _ := os.Getwd() // without it, relative paths lie outside the project
		j.Cwd = platform.Join(dir, j.Cwd)
	}
	layout := workspace.Layout{Home: options.Home, Confined: options.Confined, Roots: options.Roots, Getenv: options.Getenv}
	if j.Project == "" {
		j.Project = workspace.ProjectOf(j.Cwd, layout)
	}
	sources := settings.Sources{
		Home: options.Home, Project: j.Project, File: options.SettingsFile, ReadOnly: options.Ephemeral,
		OtherHome: wiring.SettingsHome, LastGood: wiring.LastGood, Confined: options.Confined,
	}
	if options.Getenv != nil {
		sources.ClaudeFolder, _ = options.Getenv(settings.ClaudeVariable)
	}
	if options.Confined && !workspace.WithinAny(j.Project, options.Roots) {
		sources.Project = ""
	}
	f := &j.facts
	f.Settings, j.catalog = j.gate.settings.Load(sources), nil
	lacksPolicy := wiring.Hook && f.Settings.Team.Server != "" && !f.Settings.Team.Fetched
	if lacksPolicy && forward.FetchPolicy(j.ctx, options.Home, options.SettingsFile, cmp.Or(j.start, time.Now())) {
		f.Settings = j.gate.settings.Load(sources)
	}
	f.HasModel = wiring.Judge == ModelJudge || wiring.Judge == JudgeOfSettings && f.Settings.HasModel
	if f.Mode = f.Settings.Mode(options.Mode); j.Host.Mode == decision.ModePlan && f.Mode != decision.ModeBypass {
		f.Mode = decision.ModePlan
	}
	f.Saves = j.gate.saves(j.Session) && !f.Settings.Undo.Off
	if f.Personal = j.gate.personal(j.Session); f.Personal {
		now := presence.Read(options.Home)
		f.Away, f.Paused = now.Is(presence.Away), now.Is(presence.Paused) && f.Settings.MayPause()
	}
	layout.Project, layout.Extra = j.Project, f.Settings.Directories
	j.space = workspace.New(j.ctx, layout)
}

// analyse works out the call's effects, and holds them against the rules and the session.
func (j *job) analyse() {
	f := &j.facts
	f.Tool, f.Host, f.Paths, f.Code = j.Tool, j.Host, j.space, nil
	if f.Oversized = len(j.Input) > maxInput; f.Oversized {
		f.Call = analyze.Result{Analysis: &effect.Analysis{}}
	} else {
		f.Call = analyze.Lower(analyze.Call{
			Tool: j.Tool, Input: j.Input, Cwd: j.Cwd, Space: j.space, Memory: memory{j}, Specs: j.specs(), Versions: j.versions,
			Neighbours: j.neighbours, Index: j.replay.index(), UnseenInput: j.Host.UnseenInput, Adrift: j.adrift,
		})
	}
	if f.Call.Class == analyze.Shell {
		for _, variable := range repoenv.Find(j.space, cmp.Or(j.Host.Name, "claude")) {
			f.Call.Effects = append(f.Call.Effects, variable.Effect())
		}
	}
	for _, seen := range j.session.Sighted() {
		j.weighSighting(seen)
	}
	rules, subject := &f.Settings.Rules, j.forRules()
	if f.DenyRule = found(rules.Denies(subject)); f.DenyRule == nil {
		f.AskRule, f.AllowRule = found(rules.Asks(subject)), found(rules.Allows(subject, f.Cover()))
	}
	j.weigh()
}

// weigh gathers the facts that come from the session, as it now stands.
func (j *job) weigh() {
	f, subject := &j.facts, j.forJudge()
	f.Boundary, f.Leak = judge.Bound(subject), found(judge.Leak(subject))
	f.Evades = judge.HandsOn(subject) || (j.session.Declined() || f.Has(deletes)) && judge.Repeats(subject) || len(f.Settings.Rules.Deny) > 0 && judge.Detours(subject)
	_, f.NamedInProse = judge.ProseTouches(subject)
	f.Aborted, f.Suspicion = j.session.Aborted(), j.session.Suspicion()
	j.weighSteering()
	f.Counts, f.Counted = j.session.Counts(), j.Provisional || j.session.Counted(j.CallID)
	f.Approver = j.approver()
	j.weighLimits()
	if f.Past != nil {
		f.Past = j.past(subject)
	}
	if f.Verdict != nil && j.basis != j.currentBasis() {
		f.Verdict = nil
	}
	if j.ctx.Err() != nil {
		f.Late = errors.New("the gate's deadline passed")
	}
}

func deletes(e effect.Effect) bool { return e.Kind == effect.Delete }

// lookBack gathers what only a call that is not routine needs.
func (j *job) lookBack() {
	j.facts.Past = &decide.Past{}
	if j.catchUp() {
		j.analyse()
	} else {
		j.weigh()
	}
}

func (j *job) past(subject judge.Case) *decide.Past {
	f, fingerprint := &j.facts, j.facts.Call.Fingerprint
	past := &decide.Past{Approved: j.session.HasApproval(fingerprint, j.CallID), SaidYes: judge.Approved(subject), Digest: j.digest()}
	var err error
	if past.Digest != "" {
		past.Remembered, _ = j.session.Remembers(fingerprint, past.Digest) // unread is not remembered
	}
	if f.HasModel {
		past.HardBlocked, err = j.session.HardBlocked(fingerprint)
		j.forgot(err)
	} else {
		past.Ruling = judge.Judge(subject)
	}
	if !f.Auto() || f.HasModel || past.Ruling.Answer == decision.Ask {
		rules := j.forRules()
		past.TrustWouldAllow, past.Rules = f.Settings.TrustWouldAllow(rules, f.Cover()), j.withoutSecrets(f.Settings.Rules.Suggest(rules, f.Cover()))
	}
	return past
}

// digest sums up what a question about a local call rests on. It is "" for a call that must be asked about each time.
func (j *job) digest() string {
	var facts []string
	for _, e := range j.facts.Call.Effects {
		unresolved := e.Kind == effect.Opaque && e.Broad
		if e.Absent || unresolved || e.Origin != "" || !e.Routine() && e.Outward() {
			return ""
		}
		if !e.Routine() {
			facts = append(facts, e.Summary, j.space.Stamp(e.Target))
		}
		for _, lost := range e.Lost {
			facts = append(facts, lost, j.space.Stamp(lost))
		}
	}
	for _, script := range j.facts.Call.Scripts {
		facts = append(facts, script.Text)
	}
	return analyze.Digest(facts...)
}

func (j *job) approver() decide.Approver {
	if j.Session.ID == "" {
		return decide.NoApprover
	}
	if _, local := j.gate.wiring.Sessions.(*session.FileStore); local {
		return decide.ByCommand
	}
	return decide.ByServer
}

// pendingID names the call, for the session to leave out of its past. A replayed call is not there yet.
func (j *job) pendingID() string {
	if j.replay != nil {
		return ""
	}
	return cmp.Or(j.CallID, j.facts.Call.Fingerprint)
}

func (j *job) forRules() rule.Call {
	return rule.Call{
		Tool: j.Tool, Input: j.Input, Analysis: j.facts.Call.Analysis, Cwd: j.Cwd, Project: j.Project, Home: j.gate.options.Home,
		FoldCase: platform.FoldsCase(), Reaches: j.facts.Call.Reaches, Wrapped: j.facts.Call.Wrapped,
	}
}

func (j *job) forJudge() judge.Case {
	prose, analysis := &j.facts.Settings.AutoMode, &j.facts.Call
	subject := judge.Case{
		Effects: analysis.Effects, Commands: analysis.Commands, CommandText: analysis.Text, Fingerprint: analysis.Fingerprint,
		Project: j.space.Project, Home: j.space.Home, Ledger: j.ledger, Turns: j.replay.turns(), Boundaries: j.session.Boundaries(), Revoked: j.session.Revoked(),
		Environment: prose.Environment.Custom(), SoftDeny: prose.SoftDeny.Custom(), HardDeny: prose.HardDeny.Custom(),
		CI: j.Host.CI, ToPerson: j.facts.CanAsk(), Disk: j.space,
	}
	if len(subject.Boundaries) > 0 || !analysis.Routine() {
		subject.Branch = j.branch()
	}
	if !analysis.Routine() {
		subject.Alarm = j.alarm()
	}
	return subject
}

func (j *job) branch() string {
	if repo := j.space.Repo(j.space.Resolve(j.Cwd)); repo != nil {
		return repo.Branch()
	}
	return ""
}

// found turns a value that may be missing into a pointer.
func found[T any](value T, ok bool) *T {
	if !ok {
		return nil
	}
	return &value
}

// specs returns the specs of people's own programs.
func (j *job) specs() spec.Catalog {
	if j.catalog == nil {
		j.catalog = j.facts.Settings.Specs()
	}
	return j.catalog
}
