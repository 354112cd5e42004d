//go:build unix

package pipe

import "syscall"

// detached keeps a child from ending with the hook's process group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
