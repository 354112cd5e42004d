//go:build unix

package setup

import (
	"os"
	"syscall"
)

func hasOneLink(file *os.File) bool {
	var stat syscall.Stat_t
	return syscall.Fstat(int(file.Fd()), &stat) == nil && stat.Nlink == 1
}
