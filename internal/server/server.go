// Package server is the gate as an HTTP service. openapi.yaml describes it.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/gate"
	"github.com/autogate/autogate/internal/session"
	"github.com/autogate/autogate/internal/session/redisstore"
	"github.com/autogate/autogate/internal/settings"
)

// Config is what `autogate serve` is told. Every limit must be positive.
type Config struct {
	Home, SettingsFile string
	Mode               decision.Mode
	TokenFile          string
	TLSCert, TLSKey    string
	// Workspaces are the only folders in which the gate looks at the disk.
	Workspaces []string
	// Undo saves what calls may destroy, for a server that only its own user calls.
	Undo bool
	// Redis is the URL of the session store. Without it sessions take up to SessionMemory bytes.
	Redis         string
	SessionMemory int
	LogSize       int64
	// Rate is each token's requests a second, and ModelRate those that may reach a model.
	Rate, ModelRate float64
	// Deadline bounds a request, and Drain the wait for requests at shutdown.
	Deadline, Drain time.Duration
	OTLPEndpoint    string

	Classifier func(classifier.Config) classifier.Classifier
	Logger     *slog.Logger
}

// Server answers the API's requests.
type Server struct {
	config Config
	gate   *gate.Gate
	// rulesOnly has no model, session or log. It holds laptops' calls to the server's deny rules.
	rulesOnly *gate.Gate
	store     session.Store
	redis     *redisstore.Store
	log       *audit.Log
	tokens    tokens
	settings  settings.Cache
	lastGood  settings.LastGood
	metrics   *metrics
	telemetry telemetry

	certificate               atomic.Pointer[tls.Certificate]
	inFlight, inModel, bodies *pool
	draining, logFails        atomic.Bool
}

// New checks the configuration and returns a Server, which the caller closes.
func New(ctx context.Context, config Config) (*Server, error) {
	s := &Server{
		config: config,
		store:  session.NewServerStore(config.Home, config.SessionMemory),
		log:    audit.Open(config.Home).Keeping(config.LogSize),
		tokens: tokens{path: config.TokenFile, rate: config.Rate, modelRate: config.ModelRate},

		inFlight: newPool(maxInFlight), inModel: newPool(maxWaitingForModel), bodies: newPool(maxBodiesInMemory),
	}
	s.metrics = newMetrics(func() float64 { return float64(s.inFlight.inUse()) })
	current := s.currentSettings()
	if _, err := current.Classifier(); err != nil || current.Broken != nil {
		return nil, errors.Join(current.Broken, err)
	}
	for _, warning := range current.Warnings {
		config.Logger.Warn(warning)
	}
	if err := errors.Join(s.loadCertificate(), s.openTokens(), s.openRedis(ctx)); err != nil {
		return nil, err
	}
	err := s.openGates()
	if err == nil {
		s.telemetry, err = newTelemetry(ctx, config.OTLPEndpoint, config.Logger)
	}
	return s, err
}

func (s *Server) openGates() (err error) {
	options := gate.Options{
		Home: s.config.Home, SettingsFile: s.config.SettingsFile, Mode: s.config.Mode,
		Confined: true, Ephemeral: true,
	}
	if s.rulesOnly, err = gate.New(options, gate.Wiring{LastGood: &s.lastGood}); err != nil {
		return err
	}
	options.Ephemeral, options.Roots, options.Classifier = false, s.config.Workspaces, s.model
	options.Log = func(*decision.Record) error { return nil } // decide logs, since it must not answer if that fails
	s.gate, err = gate.New(options, gate.Wiring{LastGood: &s.lastGood, Sessions: s.store, Saves: s.config.Undo})
	return err
}

func (s *Server) currentSettings() *settings.Settings {
	return s.settings.Load(settings.Sources{Home: s.config.Home, File: s.config.SettingsFile, LastGood: &s.lastGood})
}

func (s *Server) openTokens() error {
	created, err := s.tokens.createIfAbsent()
	if err != nil {
		return err
	}
	if created {
		s.config.Logger.Info("made a token", "file", s.tokens.path)
	}
	if err := s.tokens.load(); err != nil || len(*s.tokens.current.Load()) > 0 {
		return err
	}
	return fmt.Errorf("token file %s holds no token: add one, or remove the file to have one made", s.tokens.path)
}

// openRedis lets the server start before its store does.
func (s *Server) openRedis(ctx context.Context) (err error) {
	if s.config.Redis == "" {
		return nil
	}
	if s.redis, err = redisstore.Open(s.config.Redis); err != nil {
		return fmt.Errorf("--redis: %w", err)
	}
	s.store = s.redis
	if err := s.redis.Ping(ctx); err != nil {
		s.config.Logger.Error("the session store does not answer, so only reads pass in a session", "error", err)
	}
	return nil
}

// Serve answers requests until ctx is done, and then finishes those in flight.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	requests, cutShort := context.WithCancel(context.WithoutCancel(ctx))
	defer cutShort()
	server := &http.Server{
		Handler:           s.routes(),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       bodyTimeout,
		WriteTimeout:      bodyTimeout + s.config.Deadline + 10*time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    32 << 10,
		BaseContext:       func(net.Listener) context.Context { return requests },
		ErrorLog:          slog.NewLogLogger(s.config.Logger.Handler(), slog.LevelWarn),
	}
	go s.keepReloading(requests)
	stopped := make(chan error, 1)
	go func() {
		if s.config.TLSCert == "" {
			stopped <- server.Serve(listener)
			return
		}
		server.TLSConfig = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.certificate.Load(), nil }}
		stopped <- server.ServeTLS(listener, "", "")
	}()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}

	s.draining.Store(true)
	s.config.Logger.Info("draining", "requests", s.inFlight.inUse())
	// Requests that outlast the drain stop waiting for their model, and still get an answer.
	defer time.AfterFunc(s.config.Drain, cutShort).Stop()
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.config.Drain+5*time.Second)
	defer cancel()
	if err := server.Shutdown(last); err != nil {
		return errors.Join(fmt.Errorf("some requests were cut off: %w", err), server.Close())
	}
	return nil
}

// Close flushes telemetry and leaves the session store.
func (s *Server) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if err := s.telemetry.close(ctx); err != nil {
		s.config.Logger.Warn("the last telemetry was not exported", "error", err)
	}
	if s.redis != nil {
		return s.redis.Close()
	}
	return nil
}
