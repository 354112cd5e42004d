package server

import "github.com/autogate/autogate"

func (s *Server) openGates() (err error) {
	options := autogate.Options{Home: s.config.Home, SettingsFile: s.config.SettingsFile, Mode: s.config.Mode}
	if s.rulesOnly, err = autogate.New(options); err != nil {
		return err
	}
	s.gate, err = autogate.New(options)
	return err
}
