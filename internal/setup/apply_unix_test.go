//go:build unix

package setup

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// A limit on file size cuts the write short, as a full disk does.
func TestFullDisk(t *testing.T) {
	// The limit holds for a whole process, so would break the test runner's own log.
	if os.Getenv("FULL_DISK_CHILD") == "" {
		child := exec.Command(os.Args[0], "-test.run=^TestFullDisk$")
		child.Env = append(os.Environ(), "FULL_DISK_CHILD=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return
	}
	m := newMachine(t)
	m.refuses(WriteFailed, func() (Applied, error) {
		var limit syscall.Rlimit
		m.must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
		m.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 20, Max: limit.Max}))
		defer func() { m.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()
		return Apply(m.Sources, Proposal{Environment: []string{"A fact."}})
	})
}
