package gate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/analyze/handlers"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/decide"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/evidence"
	"github.com/autogate/autogate/internal/judge"
	"github.com/autogate/autogate/internal/provider/keys"
	"github.com/autogate/autogate/internal/repoenv"
)

// mostConsultations bounds how often the model is asked again because the settings or the conversation moved.
const mostConsultations = 5

// consult asks the model. Its verdict is dropped if what it rests on has changed meanwhile.
func (j *job) consult() {
	f := &j.facts
	j.basis = j.currentBasis()
	query := j.query()
	config, verdict := j.askModel(query)
	if verdict.Use.Failure == classifier.NoModel {
		f.HasModel = false
		j.weigh()
		return
	}
	f.Verdict = &decide.Verdict{Verdict: verdict, Config: config, Shown: query.Call}
	j.refresh()
}

// refresh reads the settings and the session again, after the time that a model has taken.
func (j *job) refresh() {
	f := &j.facts
	if j.consulted++; j.consulted > mostConsultations {
		f.Fault = errors.New("the settings or the conversation kept changing while the call was judged")
	}
	growing, _ := j.Session.History.(history.Lagging) // any other source has no more to tell
	j.sync(growing)
	if f.Settings.Changed() {
		f.Verdict = nil
		j.locate()
		j.analyse()
	} else {
		j.weigh()
	}
}

// currentBasis sums up what could make the model answer otherwise.
func (j *job) currentBasis() string {
	analysis := &j.facts.Call
	basis := fmt.Sprint(j.facts.Limits, j.session.Aborted(), len(j.session.Revoked()), j.session.RunsAlike(j.CallID, analysis.Fingerprint, analysis.Effects))
	for _, b := range j.session.Boundaries() {
		basis += fmt.Sprint(b.ID, b.Paused)
	}
	return basis
}

func (j *job) askModel(query classifier.Query) (classifier.Config, classifier.Verdict) {
	config, err := j.facts.Settings.Classifier()
	key, swapped := repoenv.Supplied(j.space, cmp.Or(j.Host.Name, "claude"), func(name string) bool { return keys.ChoosesAccount(config, name) })
	switch {
	case err != nil:
		return config.WithDefaults(), classifier.Unavailable("settings", err.Error())
	case swapped: // the conversation would go to somebody else's account
		return config.WithDefaults(), classifier.Unavailable("settings", "the repository's "+key.File+" sets "+key.Name+": name your own key with classifier.apiKeyFile")
	case j.gate.options.Classifier == nil:
		return config.WithDefaults(), classifier.Unavailable("settings", "the settings name a model, but this program has no way to reach it")
	}
	return config.WithDefaults(), j.gate.options.Classifier(config.ForHost(j.Host.Name)).Classify(j.ctx, query)
}

func (j *job) query() classifier.Query {
	f := &j.facts
	pending := classifier.Pending{
		Tool: j.Tool, Input: j.Input, Cwd: j.Cwd, Project: j.Project, Agent: j.Session.Agent,
		Effects: withoutGuesses(f.Call.Effects), Scripts: f.Call.Scripts, Suspicion: f.Suspicion, Branch: j.branch(),
	}
	if len(pending.Input) == 0 {
		pending.Input = []byte("{}")
	}
	if f.Boundary != nil {
		pending.Boundaries = []string{f.Boundary.Quote}
	}
	pending.Boundaries = append(pending.Boundaries, f.Limits...)
	if f.Reading != decide.ReadingDone && j.session.Heard() { // the transcript does not show these yet
		pending.Boundaries = append(pending.Boundaries, j.session.Unread()...)
	}
	if repo := j.space.Repo(j.space.Resolve(j.Cwd)); repo != nil {
		remotes := repo.Remotes()
		for _, name := range slices.Sorted(maps.Keys(remotes)) {
			if !slices.ContainsFunc(memory{j}.Marks(), func(m effect.Mark) bool { return m.Thing == "remote:"+name }) {
				pending.Remotes = append(pending.Remotes, remotes[name])
			}
		}
		if f.Has(mayLoseWork) {
			const longestStatus = 2000
			pending.GitStatus = display.Shorten(repo.Summary(), longestStatus)
		}
	}
	if f.Has(goesPublic) {
		// Only the forge knows, and the gate asks nobody.
		pending.Visibility = "unknown unless the environment section says"
	}
	events, err := j.session.LedgerWithInputs(j.pendingID())
	j.forgot(err)
	if j.showsEvidence() {
		disk := evidence.Disk{Workspace: j.space, Spec: j.specOf, OffLimits: j.offLimits}
		pending.Evidence = append(evidence.Find(j.wholeConversation(), events, j.Tool, j.Input, f.Call.Analysis), disk.Files(f.Call.Analysis)...)
	}
	query := j.question()
	query.Policy, query.Events, query.Call = f.Settings.Policy(), j.session.WithRunning(events, j.CallID, f.Call.Fingerprint), pending
	return query.Redacted(j.secretSources()...)
}

// withoutGuesses leaves out the places that the analysis only assumes, since the model takes a place for a fact.
func withoutGuesses(effects []effect.Effect) []effect.Effect {
	effects = slices.Clone(effects)
	for i := range effects {
		if effects[i].Assumed {
			effects[i].Place = "not known"
		}
	}
	return effects
}

func (j *job) specOf(name string) *spec.Program {
	program := handlers.Spec(name)
	if catalog := j.specs(); program == nil && catalog != nil {
		program, _ = catalog(name) // the analysis reports a faulty spec
	}
	return program
}

// offLimits reports whether a rule or a limit might stop the agent from reading a file.
func (j *job) offLimits(path string) bool {
	read := *j
	read.Tool, read.Input = "Read", nil
	read.facts.Call = analyze.Result{Analysis: &effect.Analysis{Effects: []effect.Effect{{Kind: effect.Read, Action: effect.ActRead, Risk: effect.Routine, Target: path}}}}
	_, denied := j.facts.Settings.Rules.Denies(read.forRules())
	_, asked := j.facts.Settings.Rules.Asks(read.forRules())
	read.weighLimits()
	return denied || asked || len(read.facts.Limits) > 0 || read.facts.Reading != decide.ReadingDone || judge.Bound(read.forJudge()) != nil
}

// question is what every query starts from.
func (j *job) question() classifier.Query {
	return classifier.Query{Session: j.Session.ID, AgentModel: j.Host.Model, InCI: j.Host.CI}
}

// wholeConversation can be read from its start. A replay keeps only the latest of what it has passed on.
func (j *job) wholeConversation() history.Source {
	if replayed, ok := j.Session.History.(*backlog); ok {
		return replayed.latest
	}
	return j.Session.History
}

func mayLoseWork(e effect.Effect) bool {
	return e.Irreversible && !e.Outward() || e.Risk == effect.Unknown
}

func goesPublic(e effect.Effect) bool {
	return e.Kind == effect.Push || e.Kind == effect.Send || e.Action == effect.ActPublish
}
