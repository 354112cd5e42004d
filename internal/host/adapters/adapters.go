// Package adapters lists the supported hosts.
package adapters

import (
	"fmt"
	"strings"

	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/claude"
	"github.com/autogate/autogate/internal/host/codex"
	"github.com/autogate/autogate/internal/host/copilot"
	"github.com/autogate/autogate/internal/host/cursor"
	"github.com/autogate/autogate/internal/host/gemini"
	"github.com/autogate/autogate/internal/host/opencode"
	"github.com/autogate/autogate/internal/host/qwen"
)

// All returns every adapter.
func All() []host.Adapter {
	return []host.Adapter{claude.Adapter{}, codex.Adapter{}, gemini.Adapter{}, opencode.Adapter{}, copilot.Adapter{}, qwen.Adapter{}, cursor.Adapter{}}
}

// Names returns the hosts' names on the command line.
func Names() []string {
	var names []string
	for _, adapter := range All() {
		names = append(names, adapter.Profile().Name)
	}
	return names
}

// Find returns the adapter with a name.
func Find(name string) (host.Adapter, error) {
	for _, adapter := range All() {
		if adapter.Profile().Name == name {
			return adapter, nil
		}
	}
	return nil, fmt.Errorf("unknown agent %q: use %s", name, strings.Join(Names(), ", "))
}

// Transcripts lists the files of a host's past sessions below a home folder.
func Transcripts(adapter host.Adapter, home string) []string {
	pattern := adapter.Profile().Transcripts
	if pattern == "" {
		return nil
	}
	return host.Past(home, pattern)
}

// Recognize returns the adapter of the host that wrote a transcript file.
func Recognize(path string) (host.Adapter, error) {
	const rowsToTry = 500 // bookkeeping may come first
	var found host.Adapter
	rows := 0
	err := host.Head(path, func(row host.Object) bool {
		for _, adapter := range All() {
			if adapter.Recognizes(row) {
				found = adapter
				return false
			}
		}
		rows++
		return rows < rowsToTry
	})
	if err == nil && found == nil {
		err = fmt.Errorf("%s is not a transcript of a supported agent", path)
	}
	return found, err
}
