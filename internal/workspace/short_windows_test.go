package workspace_test

import (
	"syscall"
	"testing"

	"github.com/autogate/autogate/internal/workspace"
)

func TestShortNamesLeadToTheLongOnes(t *testing.T) {
	w := workspace.New(t.Context(), workspace.Layout{Home: t.TempDir()})
	long, _ := syscall.UTF16PtrFromString(w.Home) // it holds no NUL
	buffer := make([]uint16, 1024)
	_, err := syscall.GetShortPathName(long, &buffer[0], uint32(len(buffer)))
	short := syscall.UTF16ToString(buffer)
	if err != nil || short == w.Home {
		t.Skip("this volume has no short names: ", err)
	}
	if got := w.Resolve(short + `\new`); got != w.Home+`\new` {
		t.Errorf("%s resolved to %s", short, got)
	}
}
