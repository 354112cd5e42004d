//go:build !unix

package agent

import "os/exec"

// stopWithChildren leaves the default, which ends only the program that was started.
func stopWithChildren(*exec.Cmd) {}
