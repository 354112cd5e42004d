package cli

import (
	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/pipe"
	"github.com/autogate/autogate/provider"
)

func (a *app) classifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:    pipe.Subcommand,
		Short:  "Classify one call for autogate-hook",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return pipe.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), provider.Factory(a.home))
		},
	}
}
