// Command peak runs a program and prints its peak memory in KiB. Linux counts a
// parent's memory towards its child's peak, so the parent has to be this small.
package main

import (
	"fmt"
	"os"
	"syscall"
)

func main() {
	process, err := os.StartProcess(os.Args[1], os.Args[1:], &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stderr, os.Stderr}})
	if err != nil {
		panic(err)
	}
	state, err := process.Wait()
	if err != nil {
		panic(err)
	}
	fmt.Print(state.SysUsage().(*syscall.Rusage).Maxrss)
}
