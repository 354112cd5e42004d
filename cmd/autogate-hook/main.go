// Command autogate-hook is what agents run on every tool call. It links no
// network code, so that it starts nearly as fast as an empty program.
//
// A process this short need not read or follow its container's CPU quota.
//
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/internal/gate"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/adapters"
	"github.com/autogate/autogate/internal/pipe"
)

// blocked is the exit status that makes hosts refuse the call.
const blocked = 2

var savingMemory *time.Timer

func main() {
	savingMemory = time.AfterFunc(20*time.Millisecond, saveMemory)
	os.Exit(run(os.Args[1:]))
}

// saveMemory suits the runtime to a long job, such as the first read of a large
// transcript. On one thread, garbage cannot pile up faster than it is collected.
func saveMemory() {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(50)
}

// saveTime suits the runtime to a look at every file of a project, which makes little garbage.
func saveTime() {
	if savingMemory != nil && !savingMemory.Stop() {
		runtime.GOMAXPROCS(runtime.NumCPU())
	}
	debug.SetGCPercent(400)
}

func run(args []string) int {
	if len(args) == 0 && host.RunByCursor(os.Stdin) {
		return 0
	}
	if len(args) == 0 || args[0] == "-h" || args[0] == "--help" {
		fmt.Fprintf(os.Stderr, "Usage: autogate-hook %s [flags] < PAYLOAD\n\n%s", strings.Join(adapters.Names(), "|"), host.FlagUsage)
		if len(args) > 0 {
			return 0
		}
		return blocked
	}
	adapter, err := adapters.Find(args[0])
	if err != nil {
		fmt.Fprintln(os.Stderr, "autogate-hook:", err)
		return blocked
	}
	hook := host.Hook{Adapter: adapter, NewGate: newGate, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Exit: os.Exit}
	return hook.Run(args[1:])
}

func newGate(options autogate.Options) (host.Gate, error) {
	options.Classifier = pipe.Factory(options.Home)
	return gate.New(options, gate.Wiring{Hook: true, BeforeScan: saveTime})
}
