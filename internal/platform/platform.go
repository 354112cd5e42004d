// Package platform says which operating system calls are judged for, and how it spells paths.
package platform

import "runtime"

// System is an operating system, by its name in GOOS. Any other Unix is treated as Linux.
type System string

// The systems that are told apart.
const (
	Linux   System = "linux"
	MacOS   System = "darwin"
	Windows System = "windows"
)

// Current is the system that calls are judged for. Only tests change it, through platformtest.Set.
var Current = System(runtime.GOOS)

// IsWindows reports whether calls are judged for Windows.
func IsWindows() bool { return Current == Windows }

// FoldsCase reports whether the system's volumes usually ignore the case of names.
func FoldsCase() bool { return Current == MacOS || Current == Windows }

// Pick returns the text that is meant for the current system.
func Pick(linux, macOS, windows string) string {
	switch Current {
	case MacOS:
		return macOS
	case Windows:
		return windows
	}
	return linux
}
