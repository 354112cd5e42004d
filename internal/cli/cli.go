// Package cli is the autogate command. Each subcommand has a file of its own.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/display"
)

// app holds the flags that every subcommand shares.
type app struct {
	home string
}

// exitCode ends a command with a status and no further message.
type exitCode int

func (c exitCode) Error() string { return "exit status " + strconv.Itoa(int(c)) }

// Main runs the command line and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := newRoot()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "autogate:", display.Block(err.Error()))
		return 1
	}
	return 0
}

func newRoot() *cobra.Command {
	a := &app{}
	root := &cobra.Command{
		Use:               "autogate",
		Short:             "A permission gate for coding agents",
		Version:           version(),
		SilenceUsage:      true,
		SilenceErrors:     true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return a.resolveHome() },
	}
	root.PersistentFlags().StringVar(&a.home, "home", "", "home folder for settings and state (default: yours)")
	root.AddCommand(
		a.installCommand(),
		a.uninstallCommand(),
		a.doctorCommand(),
		a.hookCommand(),
		a.modelCommand(),
		a.classifyCommand(),
		a.probeCommand(),
		a.rulesCommand(),
		a.setupCommand(),
		a.trustCommand(),
		a.logCommand(),
		a.sessionCommand(),
		a.approveCommand(),
		a.serveCommand(),
		a.forwardCommand(),
		a.checkCommand(),
		a.evalCommand(),
		a.replayCommand(),
		a.statsCommand(),
		a.versionCommand(),
	)
	return root
}

func (a *app) resolveHome() (err error) {
	if a.home == "" {
		a.home, err = os.UserHomeDir()
		return err
	}
	a.home, err = filepath.Abs(a.home)
	return err
}
