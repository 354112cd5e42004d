package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/decide"
	"github.com/autogate/autogate/internal/session"
)

// screenCode finds out whether the code that the call runs is ordinary, whatever its arguments.
// The model sees nothing but the code and the rules, so its answer holds for as long as those stay the same.
func (j *job) screenCode() {
	f, store := &j.facts, j.gate.wiring.Sessions
	query := j.question()
	query.Policy, query.Code = f.Settings.Policy(), &classifier.Code{Scripts: f.Call.Scripts}
	for _, e := range f.Call.Effects {
		if !e.Routine() {
			query.Code.Unknown = append(query.Code.Unknown, step(f.Call.Analysis, e))
		}
	}

	config, _ := f.Settings.Classifier() // askModel names the fault
	request := classifier.Render(config, query)[0]
	digests := []string{config.Provider, config.ForHost(j.Host.Name).Agent, request.Model, request.System, request.User()}
	for _, script := range f.Call.Scripts {
		digests = append(digests, script.Text) // with what redaction hides
	}
	memo := session.Memo{Store: store, Principal: j.Session.Principal, Digest: analyze.Digest(digests...)}
	if kind := classifier.Kind(memo.Get()); slices.Contains([]classifier.Kind{classifier.Allow, classifier.Block}, kind) {
		f.Code = &decide.Code{Ordinary: kind == classifier.Allow}
		return
	}
	_, verdict := j.askModel(query.Redacted(j.envFiles()...))
	if verdict.Kind != classifier.NoVerdict {
		memo.Put(string(verdict.Kind))
	}
	f.Code = &decide.Code{Ordinary: verdict.Kind == classifier.Allow, Use: verdict.Use}
	j.refresh()
}

// step describes an unexplained effect, with its command if a script holds that. The arguments of a script itself are left out.
func step(analysis *effect.Analysis, e effect.Effect) string {
	if e.Command < 1 || e.Command > len(analysis.Commands) {
		return e.Summary
	}
	command := analysis.Commands[e.Command-1]
	startsScript := slices.ContainsFunc(analysis.Scripts, func(script effect.Script) bool {
		return slices.ContainsFunc(command.Words, func(word string) bool { return path.Base(word) == path.Base(script.Name) })
	})
	if command.Parent == 0 || startsScript {
		return e.Summary
	}
	return e.Summary + ": " + strings.Join(command.Words, " ")
}
