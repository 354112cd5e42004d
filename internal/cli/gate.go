package cli

import (
	"github.com/autogate/autogate"
	"github.com/autogate/autogate/internal/gate"
	"github.com/autogate/autogate/provider"
)

// newGate returns a gate that reaches its model in this process.
func newGate(options autogate.Options, wiring gate.Wiring) (*gate.Gate, error) {
	options.Classifier = provider.Factory(options.Home)
	return gate.New(gate.Options(options), wiring)
}
