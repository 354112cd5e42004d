package privatefile

import (
	"math"
	"os"

	"golang.org/x/sys/windows"
)

func open(path string, flag int) (*os.File, error) { return os.OpenFile(path, flag, 0o600) }

// lock takes a byte far past the end, because Windows keeps readers out of a locked range.
func lock(file *os.File) error {
	return windows.LockFileEx(windows.Handle(file.Fd()), windows.LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &windows.Overlapped{OffsetHigh: math.MaxInt32})
}
