package cli

import (
	"github.com/autogate/autogate"
	"github.com/autogate/autogate/provider"
)

// newGate returns a gate that reaches its model in this process.
func newGate(options autogate.Options) (*autogate.Gate, error) {
	options.Classifier = provider.Factory(options.Home)
	return autogate.New(options)
}
