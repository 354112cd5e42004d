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
	"github.com/autogate/autogate/internal/gate"
	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/provider"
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

// printOverview is the root's usage. It is no template, which would keep the linker from dropping unused methods.
func printOverview(root *cobra.Command) {
	out, grouped := root.OutOrStderr(), map[string]string{}
	for _, command := range root.Commands() {
		switch {
		case !command.IsAvailableCommand():
		case command.GroupID == "":
			fmt.Fprintf(out, "  %-8s %s\n", command.Name(), command.Short)
		default:
			grouped[command.GroupID] += " " + command.Name()
		}
	}
	for _, group := range root.Groups() {
		fmt.Fprintf(out, "\n%-14s%s", group.Title, grouped[group.ID])
	}
	fmt.Fprintln(out, "\n\n\"autogate help COMMAND\" says more. Each takes --home FOLDER in place of yours.")
}

func newRoot() *cobra.Command {
	cobra.EnableCommandSorting = false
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
	root.AddCommand(
		a.checkCommand(), a.replayCommand(), a.installCommand(), a.statusCommand(), a.whyCommand(), a.allowCommand(), a.approveCommand(),
		a.undoCommand(), a.diffCommand(), a.awayCommand(), a.backCommand(), a.pauseCommand(), a.resumeCommand(),
	)
	// The rest is only named, so that the help fits one screen.
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Set it up", a.doctorCommand(), a.setupCommand(), a.rulesCommand(), a.trustCommand(), a.programsCommand(), a.modelCommand(), a.uninstallCommand())
	group("Look closer", a.logCommand(), a.statsCommand(), a.sessionCommand(), a.evalCommand(), a.probeCommand(), a.versionCommand())
	group("Agents, teams", a.hookCommand(), a.serveCommand(), a.forwardCommand())
	root.AddCommand(a.classifyCommand())
	root.SetHelpCommandGroupID("Look closer")
	root.SetCompletionCommandGroupID("Set it up")
	usual := root.UsageFunc()
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		if cmd.HasParent() {
			return usual(cmd)
		}
		printOverview(cmd)
		return nil
	})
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

// here names the settings of the checkout that the command runs in. On an error it names only the user's.
func (a *app) here() (settings.Sources, error) {
	cwd, err := os.Getwd()
	return settings.Sources{Home: a.home, Project: settings.Checkout(a.home, cwd), ReadOnly: true}, err
}

// everywhere loads the settings that hold in every project, with file as a further source.
func (a *app) everywhere(file string) *settings.Settings {
	return settings.Load(settings.Sources{Home: a.home, File: file, ReadOnly: true})
}

// newGate returns a gate that reaches its model in this process.
func newGate(options gate.Options, wiring gate.Wiring) (*gate.Gate, error) {
	options.Classifier = provider.Factory(options.Home)
	return gate.New(options, wiring)
}

func (a *app) resolveHome() (err error) {
	if a.home == "" {
		a.home, err = os.UserHomeDir()
		return err
	}
	a.home, err = filepath.Abs(a.home)
	return err
}
