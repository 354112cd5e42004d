package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/session"
)

const (
	defaultHost = "api"
	longestID   = 256
)

// sessionName is how a request names one of its token's sessions.
type sessionName struct {
	Session string `json:"session"`
	Host    string `json:"host"`
}

func (n sessionName) key(from *caller) session.Key {
	return session.Key{Principal: from.name, Host: cmp.Or(n.Host, defaultHost), ID: n.Session}
}

type decideRequest struct {
	sessionName
	Tool      string         `json:"tool"`
	Input     jsontext.Value `json:"input"`
	Cwd       string         `json:"cwd"`
	Project   string         `json:"project"`
	CallID    string         `json:"callId"`
	Agent     string         `json:"agent"`
	Messages  []message      `json:"messages"`
	Mode      string         `json:"mode"`
	Model     string         `json:"model"`
	Headless  bool           `json:"headless"`
	CannotAsk bool           `json:"cannotAsk"`
	CI        bool           `json:"ci"`
}

func (d *decideRequest) validate() error {
	switch {
	case max(len(d.Session), len(d.Host), len(d.CallID), len(d.Agent)) > longestID: // each is kept in the session
		return refuse(http.StatusBadRequest, "session, host, callId and agent may have at most %d bytes", longestID)
	case d.Input.Kind() != '{':
		return refuse(http.StatusBadRequest, `"input" must be a JSON object, such as {"command": "ls"}`)
	case !absolute(d.Cwd) || !absolute(d.Project):
		return refuse(http.StatusBadRequest, `"cwd" and "project" must be absolute paths`)
	}
	for i := range d.Messages {
		if err := d.Messages[i].validate(); err != nil {
			return refuse(http.StatusBadRequest, "message %d: %v", i, err)
		}
	}
	return nil
}

func absolute(path string) bool { return path == "" || path[0] == '/' || filepath.IsAbs(path) }

func (d *decideRequest) request(from *caller) (request autogate.Request, err error) {
	if err = d.validate(); err != nil {
		return request, err
	}
	key, cwd := d.key(from), cmp.Or(d.Cwd, d.Project, unknownFolder)
	request = autogate.Request{
		Tool: d.Tool, Input: d.Input, CallID: d.CallID, Cwd: cwd, Project: d.Project,
		Session: autogate.Session{ID: key.ID, Principal: key.Principal, Agent: d.Agent, History: &conversation{d.Messages, cwd, d.CI}},
		Host:    autogate.Host{Name: key.Host, Model: d.Model, Headless: d.Headless, CannotAsk: d.CannotAsk, CannotAbort: true, CI: d.CI},
	}
	if d.Mode != "" {
		if request.Host.Mode, err = decision.ParseMode(d.Mode); err != nil {
			return request, refuse(http.StatusBadRequest, "%v", err)
		}
	}
	return request, nil
}

func (s *Server) decide(ctx context.Context, from *caller, body []byte) (any, error) {
	var asked decideRequest
	if err := decode(body, &asked, true); err != nil {
		return nil, err
	}
	if asked.Tool == "" {
		return nil, refuse(http.StatusBadRequest, `"tool" is missing`)
	}
	request, err := asked.request(from)
	if err != nil {
		return nil, err
	}
	record := s.gate.Decide(ctx, request)
	if err := s.appendToLog(&record); err != nil {
		return nil, err
	}
	s.metrics.decided(&record)
	s.telemetry.decided(ctx, &record)
	return audit.AppendRecord(make([]byte, 0, 1<<10), &record), nil
}

// unknownFolder stands for a cwd that was not given. The server's own must never do.
const unknownFolder = "/unknown/cwd"

// appendToLog comes before any answer, so that no answered decision is missing from the log.
func (s *Server) appendToLog(records ...*decision.Record) error {
	err := s.log.Append(records...)
	if failedBefore := s.logFails.Swap(err != nil); err != nil && !failedBefore {
		s.config.Logger.Error("no decision is answered until the log can be written", "error", err)
	}
	return err
}

func (s *Server) approve(_ context.Context, from *caller, body []byte) (any, error) {
	var asked struct {
		sessionName
		ID string `json:"id"`
	}
	if err := decode(body, &asked, true); err != nil {
		return nil, err
	}
	if asked.Session == "" || asked.ID == "" || max(len(asked.Session), len(asked.Host)) > longestID {
		return nil, refuse(http.StatusBadRequest, `give the "session" and the "id" of the denial`)
	}
	state := session.Open(s.store, asked.key(from))
	if err := state.Sync(nil); err != nil {
		return nil, err
	}
	denials, err := state.Denials()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(denials, func(d session.Denial) bool { return strings.EqualFold(d.ID, asked.ID) })
	if i < 0 {
		return nil, refuse(http.StatusNotFound, "this session has no denial with that id")
	}
	if err = state.Approve(denials[i]); errors.Is(err, session.ErrNotApprovable) {
		err = refuse(http.StatusConflict, "%v: %s", err, denials[i].Reason)
	}
	return map[string]string{"id": denials[i].ID, "call": denials[i].Call}, err
}
