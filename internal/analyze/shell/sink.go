package shell

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

// sink gathers what commands print.
type sink struct {
	pieces  []string
	size    int
	written bool
	// uncertain is set once a piece may or may not be printed.
	uncertain bool
	// terminal marks output that goes to the agent.
	terminal bool
}

func (s *sink) write(text string, uncertain bool) {
	s.written = true
	if text == "" || s.terminal && trace.Known(text) {
		return
	}
	s.size += len(text)
	s.pieces = append(s.pieces, text)
	s.uncertain = s.uncertain || uncertain
}

func (s *sink) text(t *trace.Trace) string {
	if s.size > 2*MaxText || len(s.pieces) > 1 && !t.Spend(s.size) {
		return t.Derived("…", s.pieces...)
	}
	if !s.uncertain || s.terminal {
		return strings.Join(s.pieces, "")
	}
	// Alternatives that agree, as in $(git rev-parse --show-toplevel || pwd).
	if len(s.pieces) > 1 && len(slices.Compact(slices.Clone(s.pieces))) == 1 {
		return s.pieces[0]
	}
	// A file name, or else nothing.
	if h, ok := t.Sole(s.pieces[0]); ok && len(s.pieces) == 1 && (h.Number || h.Tree != nil) {
		return s.pieces[0]
	}
	return t.Derived("$(…)", s.pieces...)
}
