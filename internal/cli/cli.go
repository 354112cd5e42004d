// Package cli is the autogate command. Each subcommand has a file of its own.
package cli

import (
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
	root := newRoot()
	root.SetArgs(args)
	err := root.Execute()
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
	root.PersistentFlags().StringVar(&a.home, "home", "", "the home `folder` for settings and state (default: yours)")
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Try it", a.checkCommand(), a.replayCommand(), a.evalCommand(), a.probeCommand())
	group("Set it up", a.installCommand(), a.uninstallCommand(), a.doctorCommand(), a.setupCommand(), a.rulesCommand(), a.trustCommand(), a.programsCommand(), a.modelCommand())
	group("Day to day", a.approveCommand(), a.undoCommand(), a.diffCommand(), a.sessionCommand(), a.logCommand(), a.statsCommand())
	group("For agents and teams", a.hookCommand(), a.serveCommand(), a.forwardCommand())
	root.AddCommand(a.classifyCommand(), a.versionCommand())
	return root
}

// parentCommand only holds other commands. It must be runnable, or cobra would take a misspelt one for success.
func parentCommand(use, short string) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
}

// catchInterrupts makes an interrupt cancel the command's context rather than end
// the process. It is for work that heeds the context and has something to finish.
func catchInterrupts(cmd *cobra.Command) (stop func()) {
	outer := cmd.Context()
	ctx, cancel := signal.NotifyContext(outer, os.Interrupt, syscall.SIGTERM)
	cmd.SetContext(ctx)
	return func() {
		cancel()
		cmd.SetContext(outer)
	}
}

func (a *app) resolveHome() (err error) {
	if a.home == "" {
		a.home, err = os.UserHomeDir()
		return err
	}
	a.home, err = filepath.Abs(a.home)
	return err
}
