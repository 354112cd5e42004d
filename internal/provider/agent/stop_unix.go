//go:build unix

package agent

import (
	"os/exec"
	"syscall"
)

// stopWithChildren makes a cancelled command end whole. Most agents are a launcher that starts the real program.
func stopWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // which also keeps it from the person's terminal
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
