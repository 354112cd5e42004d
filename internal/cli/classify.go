package cli

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/internal/gate"
	"github.com/autogate/autogate/internal/pipe"
	"github.com/autogate/autogate/provider"
)

func (a *app) classifyCommand() *cobra.Command {
	var limits string
	cmd := &cobra.Command{
		Use:    pipe.Subcommand,
		Short:  "Ask the model for autogate-hook",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if limits != "" {
				return a.readLimits(cmd.Context(), limits)
			}
			return pipe.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), provider.Factory(a.home))
		},
	}
	cmd.Flags().StringVar(&limits, pipe.ReaderFlag, "", "read a session's messages for limits")
	return cmd
}

func (a *app) readLimits(ctx context.Context, task string) error {
	var reader pipe.Reader
	if err := json.Unmarshal([]byte(task), &reader); err != nil {
		return err
	}
	opened, err := newGate(autogate.Options{Home: a.home, SettingsFile: reader.SettingsFile, Mode: reader.Mode}, gate.Wiring{})
	if err == nil {
		opened.ReadLimits(ctx, reader.Request)
	}
	return err
}
