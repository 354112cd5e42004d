package workspace_test

import (
	"strings"
	"testing"

	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

func TestAMountIsFoundOnlyBelowAFolder(t *testing.T) {
	space := workspace.New(t.Context(), workspacetest.New(t, nil).Layout)
	if mount := space.MountBelow("/dev"); !strings.HasPrefix(mount, "/dev/") { // the terminals have a file system of their own
		t.Errorf("below /dev: %q", mount)
	}
	if mount := space.MountBelow(space.Project); mount != "" {
		t.Errorf("below the project: %q", mount)
	}
}
