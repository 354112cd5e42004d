package handlers

import (
	"strings"
	"testing"

	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// TestSpecMistypedExamplesAreSurvived cuts the examples of the programs with the most handlers short, and empties their last word.
func TestSpecMistypedExamplesAreSurvived(t *testing.T) {
	const files = "agents files machine network processes git text workflow wrappers " +
		"browsers clouds clusters containers databases forge frameworks hosting migrations provisioning secret_stores"
	seen := map[string]bool{}
	eachExample(t, func(t *testing.T, home *workspacetest.Home, _ *spec.Program, line, _ string) {
		if !listed(files, strings.Split(t.Name(), "/")[1]) {
			return
		}
		words := strings.Fields(line)
		for n := range words {
			for _, last := range []string{"", " ''", " $X"} {
				command := strings.Join(words[:n+1], " ") + last
				if seen[command] {
					continue
				}
				seen[command] = true
				for _, e := range analyse(t, home, command).Effects {
					if !e.Routine() && e.Summary == "" {
						t.Errorf("%s is stopped with no reason: %+v", command, e)
					}
				}
			}
		}
	})
}

func TestSpecHasEveryShell(t *testing.T) {
	if name := Spec("sh").Name; name != names.Shells {
		t.Errorf("the spec is for %s, but the shells are %s", name, names.Shells)
	}
}
