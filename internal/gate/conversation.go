package gate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/autogate/autogate/call"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/session"
	"github.com/autogate/autogate/internal/settings"
)

// sync takes in what the conversation has gained since the last call.
func (j *job) sync(source history.Source) {
	if j.session == nil {
		store := j.gate.wiring.Sessions
		if j.Session.ID == "" {
			store = session.NewMemoryStore(0)
		}
		j.session = j.openSession(store)
	}
	err := j.session.Sync(j.analysed(source))
	if _, unstored := errors.AsType[*session.StoreError](err); unstored {
		j.doWithoutStore(err)
	} else if err != nil && (!errors.Is(err, fs.ErrNotExist) || !j.session.Heard()) {
		j.facts.Gap = fmt.Errorf("the transcript cannot be read: %w", err)
	} else if lost := j.session.Lost(); lost != nil {
		j.facts.Gap = lost
	}
}

func keyOf(s call.Session, host call.Host) session.Key {
	return session.Key{Principal: s.Principal, Host: host.Name, ID: s.ID}
}

func (j *job) openSession(store session.Store) *session.Session {
	f, s := &j.facts, session.Open(store, keyOf(j.Session, j.Host))
	s.CI, s.Reads = j.Host.CI, f.HasModel && (f.Auto() || f.Mode == decision.ModePlan)
	s.Quiet = f.Mode == decision.ModeBypass || f.Settings.Enforcement == settings.Observe // no limit is held
	return s
}

// doWithoutStore falls back on the transcript alone, which still tells most of the boundaries.
func (j *job) doWithoutStore(cause error) {
	j.facts.Gap = cause
	j.session = j.openSession(session.NewMemoryStore(0))
	_ = j.session.Sync(j.analysed(j.Session.History)) // the cause is the failure to name
}

func (j *job) analysed(source history.Source) history.Source {
	if source == nil {
		return nil
	}
	return analysedSource{source, j}
}

// analysedSource is a conversation whose calls come with what they did.
type analysedSource struct {
	history.Source
	job *job
}

func (s analysedSource) Read(after history.Cursor, yield func(history.Event)) (history.Cursor, error) {
	j := s.job
	return s.Source.Read(after, func(event history.Event) {
		if event.Kind == history.Call && (event.Fingerprint == "" || j.replay == nil) {
			noteAnalysis(&event, analyze.Lower(analyze.Call{Tool: event.Tool, Input: event.Input, Cwd: cmp.Or(event.Cwd, j.Cwd), Space: j.space, Specs: j.specs(), Recalled: true}))
		}
		yield(event)
	})
}

// noteAnalysis keeps what a later judgement may ask about a call: its marks, and its effects but for plain reads.
func noteAnalysis(event *history.Event, result analyze.Result) {
	const mostRecalled = 32
	event.Fingerprint, event.Marks, event.Effects = result.Fingerprint, result.Marks, nil
	for _, e := range result.Effects {
		if !e.Routine() || e.Kind != effect.Read {
			event.Effects = append(event.Effects, e)
		}
	}
	event.Effects = audit.Foremost(event.Effects, mostRecalled)
}

func fleets(source history.Source) bool {
	fleeting, ok := source.(history.Fleeting)
	return ok && fleeting.Fleets()
}

// The transcript is polled for the person's latest words, which hosts write late.
const (
	longestWait = 200 * time.Millisecond
	pollEvery   = 5 * time.Millisecond
)

// catchUp waits for a lagging transcript, and reports whether it did.
func (j *job) catchUp() (waited bool) {
	behind := func() bool {
		source, lagging := j.Session.History.(history.Lagging)
		return j.facts.Gap == nil && j.Session.History != nil && (j.session.Awaiting() || lagging && source.Lags())
	}
	for deadline := time.Now().Add(longestWait); behind() && time.Now().Before(deadline) && j.ctx.Err() == nil; waited = true {
		time.Sleep(pollEvery)
		j.sync(j.Session.History)
	}
	return waited
}

// memory is the session as the analysis sees it. What cannot be read may have been a download.
type memory struct{ *job }

func (m memory) Marks() []effect.Mark {
	marks, err := m.session.Marks()
	if m.forgot(err); m.replay != nil {
		m.replay.settled = m.session.SettledMarks()
	}
	return marks
}

func (m memory) Ledger() []history.Event { return m.ledger() }

func (m memory) Events(yield func(history.Event) bool) {
	if m.replay == nil {
		m.forgot(m.session.EachEvent(m.pendingID(), yield))
		return
	}
	events, err := m.session.Events(m.pendingID())
	m.forgot(err)
	slices.Values(events)(yield)
}

// neighbours returns the other sessions on this machine that have lately made a call.
func (j *job) neighbours() (others []analyze.Neighbour) {
	const live = 15 * time.Minute
	store, local := j.gate.wiring.Sessions.(*session.FileStore)
	if !local || j.Session.ID == "" {
		return nil
	}
	sessions, _ := store.Since(time.Now().Add(-live)) // uncommitted work is still looked for
	for _, s := range sessions {
		if s.Key() != j.session.Key() && s.Cwd() != "" {
			others = append(others, analyze.Neighbour{Host: s.Key().Host, Cwd: s.Cwd(), Active: s.Updated()})
		}
	}
	return others
}

// ledger is the session as a judge sees it.
func (j *job) ledger() []history.Event {
	events, err := j.session.Ledger(j.pendingID())
	j.forgot(err)
	return j.session.WithRunning(events, j.CallID, j.facts.Call.Fingerprint)
}

func (j *job) forgot(err error) {
	if err != nil && j.facts.Gap == nil {
		j.facts.Gap = fmt.Errorf("the session's state cannot be read: %w", err)
	}
}
