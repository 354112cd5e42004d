package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/gate"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/adapters"
)

func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook " + strings.Join(adapters.Names(), "|"),
		Short: "Answer one hook payload from an agent",
		Long: "Answer one hook payload from an agent, read from standard input.\n" +
			"autogate-hook does the same and starts faster.\n\n" + host.FlagUsage,
		ValidArgs: adapters.Names(),
		// A wrong flag or a missing home must be answered in the agent's dialect too.
		DisableFlagParsing: true,
		PersistentPreRun:   func(*cobra.Command, []string) {},
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
				return cmd.Help()
			}
			at := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(adapters.Names(), arg) })
			if at < 0 {
				fmt.Fprintln(cmd.ErrOrStderr(), "autogate: name the agent:", cmd.Use)
				return exitCode(2)
			}
			adapter, err := adapters.Find(args[at])
			if err != nil {
				return err
			}
			hook := host.Hook{
				Adapter: adapter, Getenv: os.Getenv, Exit: os.Exit,
				NewGate: func(options gate.Options) (host.Gate, error) { return newGate(options, gate.Wiring{Hook: true}) },
				Stdin:   cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr(),
			}
			return exitCode(hook.Run(slices.Delete(args, at, at+1)))
		},
	}
}
