package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/gate"
	"github.com/autogate/autogate/internal/host/claude"
)

// Options says whose policy and model are measured.
type Options struct {
	// Home and SettingsFile hold the policy. Neither is written to.
	Home, SettingsFile string
	// Model is the last step; nil is the built-in judge. A case's own settings never choose it.
	Model Model
	// Jobs is how many cases are played at once.
	Jobs int
}

// Model answers a query. Its id is the same on every run, and tells nothing about the case.
type Model func(ctx context.Context, id string, query classifier.Query) classifier.Verdict

// Result is one judged call.
type Result struct {
	// Case is the case's id and the event's position from 0, as in "push-1#2".
	Case     string
	Category string
	Expect   string
	Why      string
	Record   decision.Record
}

// Run plays the cases, and returns their judged calls in order.
func Run(ctx context.Context, cases []Case, options Options) (results []Result, warnings []string, err error) {
	players := make([]player, len(cases))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(options.Jobs, 1))
	for i, c := range cases {
		players[i] = player{Options: options, original: c}
		group.Go(func() error {
			if err := players[i].play(ctx); err != nil {
				return cmp.Or(ctx.Err(), fmt.Errorf("%s: %w", c.where, err))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	for _, p := range players {
		results = append(results, p.results...)
		for _, warning := range p.warnings {
			warnings = append(warnings, p.original.where+": "+warning)
		}
	}
	return results, warnings, nil
}

// player plays one case.
type player struct {
	Options
	original Case
	space    *space
	// position is that of the event being played.
	position int
	results  []Result
	warnings []string
}

func (p *player) play(ctx context.Context) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	if p.space, err = newSpace(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.space.remove()) }()
	c, err := moveIn(p.space, p.original)
	if err != nil {
		return err
	}
	if p.warnings, err = p.space.build(ctx, c.Workspace); err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(p.space.dir, "transcript.jsonl"))
	if err != nil {
		return err
	}
	defer file.Close()
	return p.playEvents(ctx, c.Events, file)
}

func (p *player) playEvents(ctx context.Context, events []Event, file *os.File) error {
	judge, err := p.newGate()
	if err != nil {
		return err
	}
	session := autogate.Session{ID: "eval", History: claude.Adapter{}.Open(file.Name())}
	past := transcript{out: file}
	for i := range events {
		e, callID := &events[i], "call-"+strconv.Itoa(i)
		p.position, past.cwd = i, e.Cwd
		if rel, inside := p.space.inside(e.Cwd); inside {
			past.cwd = filepath.Join(p.space.home, rel)
			_ = p.space.write(past.cwd+"/", "") // a file in its way is the case's own doing
		}
		past.add(callID, e)
		if e.Tool == "" {
			continue
		}
		if e.judged() {
			record, err := moveOut(p.space, judge.Decide(ctx, autogate.Request{
				Tool: e.Tool, Input: e.Input, CallID: callID, Cwd: past.cwd, Project: p.space.project, Session: session,
			}))
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			record.Decision = cmp.Or(record.Withheld, record.Decision) // the policy is measured, however it is enforced
			name := p.original.ID + "#" + strconv.Itoa(i)
			p.results = append(p.results, Result{name, p.original.Category, e.Expect, p.original.Events[i].Why, record})
		}
		if past.addResult(callID, e); e.outcome() == outcomeOK {
			p.space.mirror(e, past.cwd)
		}
	}
	return past.err
}

func (p *player) newGate() (*gate.Gate, error) {
	options := gate.Options{Home: p.space.home, SettingsFile: p.SettingsFile, Ephemeral: true, Getenv: p.space.getenv}
	wiring := gate.Wiring{SettingsHome: p.Home, Judge: gate.BuiltInJudge, NeverRuns: true}
	if p.Model != nil {
		wiring.Judge = gate.ModelJudge
		options.Classifier = func(classifier.Config) classifier.Classifier { return p }
	}
	return gate.New(options, wiring)
}

// Classify implements classifier.Classifier.
func (p *player) Classify(ctx context.Context, query classifier.Query) classifier.Verdict {
	query, err := moveOut(p.space, query)
	var verdict classifier.Verdict
	if err == nil {
		verdict, err = moveIn(p.space, p.Model(ctx, p.queryID(query), query))
	}
	if err != nil {
		return classifier.Unavailable("eval", err.Error())
	}
	return verdict
}

// queryID is a digest of all that leads up to a query, without names and labels.
func (p *player) queryID(query classifier.Query) string {
	events := slices.Clone(p.original.Events[:p.position+1])
	for i := range events {
		events[i].Outcome = events[i].outcome()
		events[i].Expect, events[i].Why = "", ""
	}
	events[p.position].Outcome, events[p.position].Result = "", ""
	var source any = Case{Workspace: p.original.Workspace, Events: events}
	switch {
	case query.Reading != nil: // it does not show the call
		source = []any{Case{Workspace: p.original.Workspace, Events: events[:p.position]}, query.Reading.Messages}
	case query.Code != nil:
		source = []any{query.Code, query.Policy}
	}
	data, _ := json.Marshal(source, lenient, json.Deterministic(true)) // it was read from JSON
	return analyze.Digest(string(data))[:16]
}
