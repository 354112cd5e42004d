package server

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/goccy/go-yaml"
)

const maxInFlight = 4096

//go:embed openapi.yaml
var openAPI []byte

var openAPIJSON = sync.OnceValues(func() (document any, err error) {
	err = yaml.Unmarshal(openAPI, &document)
	return document, err
})

// refusal is an error with its HTTP status.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

func refuse(status int, format string, args ...any) error {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

// endpoint answers an authenticated request with a value to encode, or with JSON as bytes.
type endpoint func(ctx context.Context, from *caller, body []byte) (any, error)

func (s *Server) endpoints() map[string]endpoint {
	return map[string]endpoint{
		"/v1/decide":   s.decide,
		"/v1/approve":  s.approve,
		"/v1/probe":    s.probe,
		"/v1/classify": s.classify,
		"/v1/records":  s.records,
	}
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for path, answer := range s.endpoints() {
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
			start := time.Now()
			ctx, end := s.telemetry.request(r.Context(), r)
			value, err := s.admit(ctx, w, r, answer)
			status := reply(w, value, err)
			end(status)
			s.metrics.served(path, status, time.Since(start))
		})
	}
	mux.HandleFunc("GET /v1/policy", func(w http.ResponseWriter, r *http.Request) {
		policy, err := s.admit(r.Context(), w, r, s.policy)
		reply(w, policy, err)
	})
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { reply(w, []byte(allWell), nil) })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) { reply(w, []byte(allWell), s.ready(r.Context())) })
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		document, err := openAPIJSON()
		reply(w, document, err)
	})
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if _, err := s.authenticate(r); err != nil {
			reply(w, nil, err)
			return
		}
		s.metrics.handler.ServeHTTP(w, r)
	})
	return mux
}

const allWell = `{"status":"ok"}`

// ready tells no details, since anyone may ask.
func (s *Server) ready(ctx context.Context) error {
	switch {
	case s.draining.Load():
		return errors.New("the server is shutting down")
	case s.logFails.Load() && s.appendToLog() != nil:
		return errors.New("the decision log cannot be written")
	case s.redis != nil && s.redis.Ping(ctx) != nil:
		return errors.New("the session store does not answer")
	}
	return nil
}

func (s *Server) authenticate(r *http.Request) (*caller, error) {
	from := s.tokens.find(r.Header.Get("Authorization"))
	if from == nil {
		return nil, refuse(http.StatusUnauthorized, "send a token from the server's token file as `Authorization: Bearer TOKEN`")
	}
	if !from.requests.Allow() {
		return nil, refuse(http.StatusTooManyRequests, "this token is over its limit of %v requests a second", s.config.Rate)
	}
	return from, nil
}

// admit holds a request to every limit, and then answers it.
func (s *Server) admit(ctx context.Context, w http.ResponseWriter, r *http.Request, answer endpoint) (value any, err error) {
	from, err := s.authenticate(r)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil && r.ContentLength <= maxBody { // a client that is still writing would get a reset instead of the reason
			_, _ = io.CopyN(io.Discard, r.Body, r.ContentLength)
		}
	}()
	if !s.inFlight.take(from.name, 1) {
		return nil, errors.New("this token has too many requests in flight")
	}
	defer s.inFlight.giveBack(from.name, 1)
	body, release, err := s.readBody(w, r, from)
	defer release()
	if err != nil {
		return nil, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			s.config.Logger.Error("panic", "cause", cause, "stack", string(debug.Stack()))
			value, err = nil, errors.New("internal error")
		}
	}()
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, callerKey{}, from), s.config.Deadline)
	defer cancel()
	return answer(ctx, from, body)
}

type callerKey struct{}

// reply writes a value or an error, and returns the status. An error that is no refusal is the server's own.
func reply(w http.ResponseWriter, value any, err error) int {
	status := http.StatusOK
	if err != nil {
		status, value = http.StatusServiceUnavailable, map[string]string{"error": err.Error()}
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		status = refused.status
	}
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if encoded, ok := value.([]byte); ok {
		_, _ = w.Write(encoded)
	} else {
		_ = json.MarshalWrite(w, value, jsontext.AllowInvalidUTF8(true), json.Deterministic(true)) // only a client that left fails it
	}
	return status
}
