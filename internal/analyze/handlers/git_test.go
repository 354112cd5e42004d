package handlers

import (
	"slices"
	"testing"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// A branch that the session made is its own to delete, so naming one must not count as making it.
func TestOnlyANewBranchIsTheSessions(t *testing.T) {
	home := workspacetest.New(t, nil)
	for command, makes := range map[string]bool{
		`git branch old`: true,
		`git branch --set-upstream-to=origin/main old`: false,
		`git branch --unset-upstream old`:              false,
		`git branch -c old copy`:                       false,
		`git branch --no-contains old`:                 false,
	} {
		if got := slices.ContainsFunc(analyse(t, home, command).Marks, func(m effect.Mark) bool { return m.Thing == "branch:old" }); got != makes {
			t.Errorf("%s makes the branch: got %v, want %v", command, got, makes)
		}
	}
}
