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
	"github.com/autogate/autogate/internal/probe"
	"github.com/autogate/autogate/internal/redact"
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

// request starts the gate's request. The ids are checked, since each is kept in the session.
func (n sessionName) request(from *caller, tool, callID, agent string) (autogate.Request, error) {
	if max(len(n.Session), len(n.Host), len(callID), len(agent)) > longestID {
		return autogate.Request{}, refuse(http.StatusBadRequest, "session, host, callId and agent may have at most %d bytes", longestID)
	}
	key := n.key(from)
	return autogate.Request{
		Tool: tool, CallID: callID,
		Session: autogate.Session{ID: key.ID, Principal: key.Principal, Agent: agent},
		Host:    autogate.Host{Name: key.Host, CannotAbort: true},
	}, nil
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
	case d.Tool == "":
		return refuse(http.StatusBadRequest, `"tool" is missing`)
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

func (s *Server) decide(ctx context.Context, from *caller, body []byte) (any, error) {
	var asked decideRequest
	if err := decode(body, &asked, true); err != nil {
		return nil, err
	}
	request, err := asked.request(from, asked.Tool, asked.CallID, asked.Agent)
	if err = cmp.Or(err, asked.validate()); err != nil {
		return nil, err
	}
	if asked.Mode != "" {
		if request.Host.Mode, err = decision.ParseMode(asked.Mode); err != nil {
			return nil, refuse(http.StatusBadRequest, "%v", err)
		}
	}
	request.Input, request.Cwd, request.Project = asked.Input, cmp.Or(asked.Cwd, asked.Project, unknownFolder), asked.Project
	request.Session.History = &conversation{asked.Messages, request.Cwd, asked.CI}
	request.Host.Model, request.Host.Headless, request.Host.CannotAsk, request.Host.CI = asked.Model, asked.Headless, asked.CannotAsk, asked.CI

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
	if err := state.Sync(nil, nil); err != nil {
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

type probeReply struct {
	Suspicious bool            `json:"suspicious"`
	Warning    string          `json:"warning,omitzero"`
	Findings   []probe.Finding `json:"findings,omitempty"`
}

func (s *Server) probe(ctx context.Context, from *caller, body []byte) (any, error) {
	var asked struct {
		sessionName
		Text   *string `json:"text"`
		Tool   string  `json:"tool"`
		CallID string  `json:"callId"`
	}
	if err := decode(body, &asked, true); err != nil {
		return nil, err
	}
	if asked.Text == nil {
		return nil, refuse(http.StatusBadRequest, `"text" is missing`)
	}
	request, err := asked.request(from, asked.Tool, asked.CallID, "")
	if err != nil {
		return nil, err
	}
	request.Cwd = unknownFolder
	found := probeReply{Warning: s.gate.Review(ctx, autogate.Result{Request: request, Output: *asked.Text, Outcome: decision.OK})}
	if found.Suspicious = found.Warning != ""; found.Suspicious {
		found.Findings = probe.Scan(*asked.Text)
	}
	for i := range found.Findings {
		found.Findings[i].Excerpt = redact.Text(found.Findings[i].Excerpt)
	}
	return found, nil
}
