package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/forward"
	"github.com/autogate/autogate/internal/provider/team"
	"github.com/autogate/autogate/internal/settings"
)

func (a *app) forwardCommand() *cobra.Command {
	var settingsFile, since string
	var linger bool
	cmd := &cobra.Command{
		Use:   forward.Subcommand,
		Short: "Send new decisions to the team server now",
		Long:  "Send new decisions to the team server now. Hooks do this by themselves, in the background.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			from, err := parseSince(since)
			if err != nil {
				return err
			}
			windowEnds := time.After(forward.Window)
			sent, err := a.forward(cmd.Context(), settingsFile, from)
			if err != nil {
				return err
			}
			fmt.Fprintln(cmd.OutOrStdout(), "Decisions sent:", sent)
			if linger {
				<-windowEnds
				_, err = a.forward(cmd.Context(), settingsFile, from)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&settingsFile, "settings", "", settingsUsage)
	cmd.Flags().StringVar(&since, "since", "0s", "where to begin if this server has had no decisions yet: an age, a date or a time")
	cmd.Flags().BoolVar(&linger, "linger", false, "send again a few seconds later")
	return cmd
}

func (a *app) forward(ctx context.Context, settingsFile string, since time.Time) (int, error) {
	current := settings.Load(settings.Sources{Home: a.home, File: settingsFile, ReadOnly: true})
	config, err := current.Classifier()
	if err = errors.Join(current.Broken, err); err != nil {
		return 0, err
	}
	if config.Provider != classifier.TeamServer {
		return 0, errors.New(`the settings name no team server: set classifier.provider to "autogate"`)
	}
	client, err := team.New(config, "")
	if err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	return forward.Flush(ctx, a.home, config.BaseURL, since, client)
}
