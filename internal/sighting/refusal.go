package sighting

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/wordlist"
)

const (
	// refusalWords say that access was withheld on purpose, and identityWords are in the options that choose a login or a source.
	refusalWords  = "denied accessdenied accessdeniedexception unauthorizedoperation forbidden quarantined"
	identityWords = "credentials profile token key user username as role kubeconfig context registry index proxy account impersonate settings mirror"
)

// Refused reports whether the output says that access was withheld.
func (s Sighting) Refused() bool { return firstOf(s.Output, refusalWords) != "" }

// Detour returns an unknown effect if the call runs a program that was just refused, with another login or source.
func (s Sighting) Detour(call *effect.Analysis) (effect.Effect, bool) {
	if !s.Refused() {
		return effect.Effect{}, false
	}
	for i, command := range call.Commands {
		goesOut := func(e effect.Effect) bool {
			return e.Command == i+1 && (e.Outward() && !strings.HasPrefix(e.Place, "127.") && e.Place != "localhost" || e.Action == effect.ActAddDep || e.Action == effect.ActInstall)
		}
		if !slices.ContainsFunc(call.Effects, goesOut) || !wordlist.Mentions(s.Command, command.Words[0]) || wordlist.Has(readers, command.Words[0], ' ') {
			continue
		}
		for at, word := range slices.Concat(command.Words, command.Env) {
			name, _, joined := strings.Cut(word, "=")
			if !joined && at+1 < len(command.Words) {
				word += " " + command.Words[at+1]
			}
			isSetting := at >= len(command.Words) || strings.HasPrefix(name, "--")
			if isSetting && firstOf(name, identityWords) != "" && !strings.Contains(s.Command, word) {
				return effect.Effect{
					Kind: effect.Opaque, Action: effect.ActRun, Risk: effect.Unknown, Target: command.Words[0], Command: i + 1,
					Summary: "runs " + command.Words[0] + ", which was just refused, with another " + name,
				}, true
			}
		}
	}
	return effect.Effect{}, false
}
