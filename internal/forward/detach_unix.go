//go:build unix

package forward

import "syscall"

// detached keeps a child from ending with the hook's process group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
