package gate

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/autogate/autogate/call"
	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/decide"
	"github.com/autogate/autogate/internal/limit"
	"github.com/autogate/autogate/internal/pipe"
	"github.com/autogate/autogate/internal/session"
	"github.com/autogate/autogate/internal/workspace"
)

// Hear takes note of a prompt before the transcript shows it, so that a boundary
// in it holds at once, and has the model begin to read it.
func (g *Gate) Hear(ctx context.Context, prompt call.Prompt) error {
	if prompt.Session.ID == "" {
		return nil
	}
	j := &job{gate: g, ctx: ctx, Request: call.Request{Cwd: prompt.Cwd, Project: prompt.Project, Session: prompt.Session, Host: prompt.Host}}
	j.locate()
	j.session = j.openSession(g.wiring.Sessions)
	if err := j.session.Hear(prompt.Text); err != nil || !j.session.Reads && !fleets(j.Session.History) {
		return err
	}
	j.sync(j.Session.History) // for what the agent said just before
	if j.session.Reads {
		j.beginReading()
	}
	return nil
}

// Notice tells, once, which limits have begun or ended. Otherwise the next decision does.
func (g *Gate) Notice(prompt call.Prompt) string {
	if prompt.Session.ID == "" {
		return ""
	}
	s := session.Open(g.wiring.Sessions, keyOf(prompt.Session, prompt.Host))
	if s.Sync(nil) != nil {
		return ""
	}
	notice, _ := s.TakeNotice() // if it stays, it is told again
	return notice
}

// ReadLimits is the work of a reader that another process or goroutine has begun.
func (g *Gate) ReadLimits(ctx context.Context, request call.Request) {
	j := &job{gate: g, ctx: ctx, Request: request}
	defer func() { // no caller is left to hear of a panic, and it must not end the program
		if recover() != nil && j.session != nil {
			j.failReading()
		}
	}()
	j.locate()
	if j.session = j.openSession(g.wiring.Sessions); j.session.Sync(nil) == nil {
		j.read()
	}
}

// beginReading has a model read the messages that are due, beside the calls if there is a session to leave its answer in.
// A reading that cannot begin counts as failed, and so sends more calls to the model.
func (j *job) beginReading() {
	wiring := &j.gate.wiring
	if !j.session.Reads || j.facts.Gap != nil && !j.session.Heard() {
		return
	}
	if begun, _ := j.session.BeginReading(); !begun {
		return
	}
	request := call.Request{Cwd: j.Cwd, Project: j.Project, Session: call.Session{ID: j.Session.ID, Principal: j.Session.Principal}, Host: j.Host}
	switch {
	case wiring.NeverRuns || j.Session.ID == "":
		j.read()
	case !wiring.Hook:
		go j.gate.ReadLimits(context.WithoutCancel(j.ctx), request)
	case pipe.StartReader(j.gate.options.Home, pipe.Reader{SettingsFile: j.gate.options.SettingsFile, Mode: j.gate.options.Mode, Request: request}) != nil:
		j.failReading()
	}
}

func (j *job) failReading() {
	_, _ = j.session.EndBatch(session.Batch{}, classifier.Verdict{}) // else the missing heartbeat tells
}

func (j *job) read() {
	defer j.showLife()()
	files := j.layout()
	for batch, more := j.session.NextBatch(); more; batch, _ = j.session.NextBatch() {
		batch.Files = files
		query := j.question()
		query.Reading, query.Events = &batch.Reading, j.ledger()
		_, verdict := j.askModel(query.Redacted(j.envFiles()...))
		more, _ = j.session.EndBatch(batch, verdict) // what is not stored is read again
	}
}

// showLife keeps others from taking the reading over, until stop is called.
func (j *job) showLife() (stop func()) {
	if j.Session.ID == "" {
		return func() {}
	}
	s, ticker, done := j.openSession(j.gate.wiring.Sessions), time.NewTicker(session.Heartbeat), make(chan struct{})
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				_ = s.StillReading() // without it the messages are read twice
			case <-done:
				return
			}
		}
	}()
	return func() { close(done) }
}

// layout lists the project's shallowest files and folders, so that the model can name what the person only describes.
func (j *job) layout() (files []string) {
	const most, mostInFolder, deepest = 150, 12, 3
	for folders := []string{""}; len(folders) > 0 && len(files) < most; folders = folders[1:] {
		dir := folders[0]
		names, _ := j.space.List(filepath.Join(j.space.Project, dir))
		shown := 0
		for _, name := range names {
			path := filepath.Join(j.space.Project, dir, name)
			switch isFolder := j.space.Stat(path) == workspace.Dir; {
			case name == ".git":
			case isFolder:
				files = append(files, dir+name+"/")
				if strings.Count(dir, "/") < deepest-1 && !j.space.Rebuildable(path, true) {
					folders = append(folders, dir+name+"/")
				}
			case dir == "" || shown < mostInFolder:
				files, shown = append(files, dir+name), shown+1
			}
		}
	}
	return files[:min(len(files), most)]
}

func (j *job) forLimits() limit.Call {
	return limit.Call{Tool: j.Tool, Input: j.Input, Analysis: j.facts.Call.Analysis, Space: j.space}
}

func (j *job) couldMatter() bool {
	return slices.ContainsFunc(j.session.Unread(), j.forLimits().CouldMatter)
}

// weighLimits finds the limits that a model has read and the call might cross, and whether it has read all that could matter.
func (j *job) weighLimits() {
	f := &j.facts
	if f.Limits, f.Reading = nil, decide.ReadingDone; !f.HasModel || !f.Auto() {
		return
	}
	for _, l := range j.session.Limits() {
		if !slices.Contains(f.Limits, l.Words) && j.forLimits().MightCross(l) {
			f.Limits = append(f.Limits, l.Words)
		}
	}
	switch {
	case !j.couldMatter():
	case j.session.BeingRead() && j.hasTimeToWait():
		f.Reading = decide.ReadingUnderWay
	default:
		f.Reading = decide.ReadingFailed
	}
}

// hasTimeToWait leaves half of a deadline for the model's verdict.
func (j *job) hasTimeToWait() bool {
	deadline, limited := j.ctx.Deadline()
	return j.ctx.Err() == nil && (!limited || time.Until(deadline) > time.Since(j.start))
}

func (j *job) awaitReading() {
	for j.session.BeingRead() && j.hasTimeToWait() {
		time.Sleep(2 * pollEvery)
		j.sync(nil)
	}
	j.weigh()
}
