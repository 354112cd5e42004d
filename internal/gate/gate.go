// Package gate takes a call one way through: it gathers the facts, has package
// decide weigh them, and records the answer. It holds no policy.
package gate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/autogate/autogate/call"
	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/decide"
	"github.com/autogate/autogate/internal/session"
	"github.com/autogate/autogate/internal/settings"
)

// Options is autogate.Options.
type Options = call.Options

// Wiring is what only autogate's own hook, server and measurements set.
type Wiring struct {
	// Judge overrides which judge has the last word, for measuring one or the other.
	Judge Judge
	// SettingsHome is a second home whose user settings apply as if they were in the gate's own.
	SettingsHome string
	// Sessions replaces the store of sessions.
	Sessions session.Store
	// LastGood, if set, keeps a trusted settings file in force as it last read well, should it break.
	LastGood *settings.LastGood
	// Hook marks a process that ends with its answer, and leaves slow work to the autogate beside it.
	Hook bool
	// BeforeScan is as in undo.Store.
	BeforeScan func()
	// NeverRuns marks a gate whose calls are only asked about. Nothing is saved for
	// undo, and a model reads the messages before each call, as if no time passed.
	NeverRuns bool
	// Saves marks a server whose calls run on this disk, for the person who owns its state.
	Saves bool
}

// Judge is who has the last word.
type Judge uint8

// The judges.
const (
	// JudgeOfSettings is the model if the settings name one, else the built-in judge.
	JudgeOfSettings Judge = iota
	BuiltInJudge
	ModelJudge
)

// Gate answers requests. It is safe for concurrent use.
type Gate struct {
	options  Options
	wiring   Wiring
	settings settings.Cache
}

// New returns a Gate. It reads no settings yet: each decision uses them as they are then.
func New(options Options, wiring Wiring) (_ *Gate, err error) {
	if options.Home == "" {
		options.Home, err = os.UserHomeDir()
	} else {
		options.Home, err = filepath.Abs(options.Home)
	}
	if err == nil && options.Mode != "" {
		options.Mode, err = decision.ParseMode(string(options.Mode))
	}
	if err != nil {
		return nil, err
	}
	if options.Getenv == nil && !options.Confined {
		options.Getenv = os.LookupEnv
	}
	if wiring.Sessions == nil && options.Ephemeral {
		wiring.Sessions = session.NewMemoryStore(0)
	} else if wiring.Sessions == nil {
		wiring.Sessions = session.NewFileStore(options.Home)
	}
	if options.Log == nil && !options.Ephemeral {
		log := audit.Open(options.Home)
		options.Log = func(d *decision.Record) error { return log.Append(d) }
	}
	return &Gate{options: options, wiring: wiring}, nil
}

// Decide answers one request, and logs the answer.
func (g *Gate) Decide(ctx context.Context, request call.Request) decision.Record {
	return (&job{gate: g, ctx: ctx, Request: request}).answer().Record
}

// answer gathers facts until they are enough to decide on, and records the decision.
func (j *job) answer() (outcome *decide.Outcome) {
	j.start, j.facts.ID = time.Now(), audit.NewID()
	defer func() {
		if cause := recover(); cause != nil {
			j.facts.Host, j.facts.Fault = j.Host, fmt.Errorf("internal error (panic: %v)", cause)
			outcome = j.decide()
		}
		j.log(&outcome.Record)
	}()
	j.open()
	if len(j.session.Unread()) > 0 && (j.Session.ID != "" || j.gate.wiring.NeverRuns || j.couldMatter()) {
		j.beginReading()
		j.weigh()
	}
	for {
		switch outcome = j.decide(); outcome.Needs {
		case decide.NeedsPast:
			j.lookBack()
		case decide.NeedsReading:
			j.awaitReading()
		case decide.NeedsCode:
			j.screenCode()
		case decide.NeedsVerdict:
			j.consult()
		case decide.NeedsSnapshot:
			j.save()
		case decide.NeedsNothing:
			if j.record(outcome) {
				return outcome
			}
		}
	}
}

// Query returns what a model would be told about the request, and the settings for that model.
func (g *Gate) Query(ctx context.Context, request call.Request) (classifier.Config, classifier.Query, error) {
	j := &job{gate: g, ctx: ctx, Request: request}
	j.open()
	config, err := j.facts.Settings.Classifier()
	if malformed := j.facts.Call.Malformed; malformed != nil {
		err = fmt.Errorf("the input of %s is malformed: %w", request.Tool, malformed)
	}
	return config, j.query(), err
}
