package pipe

import (
	"context"
	"os/exec"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/call"
	"github.com/autogate/autogate/decision"
)

// ReaderFlag has Subcommand read a session's messages for limits. Its value is a Reader, as JSON.
const ReaderFlag = "limits"

// Reader says which session's messages to read, and under which settings.
type Reader struct {
	SettingsFile string
	Mode         decision.Mode
	Request      call.Request
}

// StartReader starts the autogate beside this program as a reader.
func StartReader(home string, reader Reader) error {
	data, err := json.Marshal(reader, lenient())
	if err != nil {
		return err
	}
	return Start(Subcommand, "--home", home, "--"+ReaderFlag, string(data))
}

// Start runs the autogate beside this program, and neither waits for it nor ends with it.
func Start(args ...string) error {
	program, err := Sibling()
	if err != nil {
		return err
	}
	return Detach(exec.Command(program, args...))
}

// Detach starts a command that outlives this program.
func Detach(child *exec.Cmd) error {
	child.SysProcAttr = detached()
	err := child.Start()
	if err == nil {
		go func() { _ = child.Wait() }() // a program that lives on leaves no zombie
	}
	return err
}

// Run runs the autogate beside this program, and waits for it.
func Run(ctx context.Context, args ...string) error {
	program, err := Sibling()
	if err != nil {
		return err
	}
	return exec.CommandContext(ctx, program, args...).Run()
}
