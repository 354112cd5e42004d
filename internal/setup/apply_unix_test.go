//go:build unix

package setup

import (
	"syscall"
	"testing"
)

// A limit on file size cuts the write short, as a full disk does.
func TestFullDisk(t *testing.T) {
	m := newMachine(t)
	m.refuses(WriteFailed, func() (Applied, error) {
		var limit syscall.Rlimit
		m.must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
		m.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 20, Max: limit.Max}))
		defer func() { m.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()
		return Apply(m.Sources, Proposal{Environment: []string{"A fact."}})
	})
}
