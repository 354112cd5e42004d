package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"time"
)

const (
	reloadEvery = time.Second
	// remindEvery is how often a fault that lasts is logged again.
	remindEvery = time.Minute
)

// watched is a file that can change while the server runs.
type watched struct {
	name   string
	reload func() error

	fault    string
	reported time.Time
}

func (s *Server) keepReloading(ctx context.Context) {
	files := []watched{
		{name: "settings", reload: s.checkSettings},
		{name: "tokens", reload: s.tokens.load},
		{name: "certificate", reload: s.loadCertificate},
	}
	for ticks := time.Tick(reloadEvery); ; {
		for i := range files {
			s.reload(&files[i])
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

func (s *Server) reload(file *watched) {
	failing := s.metrics.broken.WithLabelValues(file.name)
	err := file.reload()
	if err == nil {
		if failing.Set(0); file.fault != "" {
			s.config.Logger.Info("reloaded after a fault", "file", file.name)
		}
		file.fault = ""
		return
	}
	if err.Error() != file.fault || time.Since(file.reported) > remindEvery {
		s.config.Logger.Error("cannot reload, so the last good version stays in force", "file", file.name, "error", err)
		file.fault, file.reported = err.Error(), time.Now()
	}
	failing.Set(1)
}

// checkSettings only reports: each decision sees a change to the settings by itself.
func (s *Server) checkSettings() error {
	return errors.Join(s.currentSettings().Broken, s.lastGood.Faults())
}

func (s *Server) loadCertificate() error {
	if s.config.TLSCert == "" && s.config.TLSKey == "" {
		return nil
	}
	certificate, err := tls.LoadX509KeyPair(s.config.TLSCert, s.config.TLSKey)
	if err != nil {
		return fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	s.certificate.Store(&certificate)
	return nil
}
