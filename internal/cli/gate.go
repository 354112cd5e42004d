package cli

import (
	"github.com/autogate/autogate"
	"github.com/autogate/autogate/internal/gate"
	"github.com/autogate/autogate/provider"
)

// newGate returns a gate for calls that are only asked about. It reaches its model in this process.
func newGate(options autogate.Options) (*gate.Gate, error) {
	options.Classifier = provider.Factory(options.Home)
	return gate.New(gate.Options(options), gate.Wiring{NeverRuns: true})
}
