package call

import (
	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
)

// Options configures a Gate. The zero value uses the person's own settings and state.
type Options struct {
	// Home holds the settings, the sessions and the log. It defaults to the user's home folder.
	Home string
	// SettingsFile is a further trusted settings file.
	SettingsFile string
	// Mode overrides the mode in the settings, unless policy locks it.
	Mode decision.Mode
	// Classifier connects to the model that the settings name; provider.Factory
	// returns one. Without it, a call that needs that model has no verdict.
	Classifier func(classifier.Config) classifier.Classifier
	// Ephemeral keeps sessions in memory, writes nothing, and runs no PermissionDenied hook.
	Ephemeral bool
	// Log replaces the local log. Its error becomes a warning on the decision.
	Log func(*decision.Record) error
	// Confined keeps the gate from reading any project outside Roots, and from
	// taking this process's environment for the agent's. Other facts are unknown.
	Confined bool
	Roots    []string
	// Getenv reads the environment of the agent's shell. It defaults to this process's.
	Getenv func(name string) (string, bool)
}
