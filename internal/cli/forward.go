package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/forward"
	"github.com/autogate/autogate/internal/install"
	"github.com/autogate/autogate/internal/provider/team"
	"github.com/autogate/autogate/internal/settings"
)

func (a *app) forwardCommand() *cobra.Command {
	var settingsFile, since string
	var linger bool
	cmd := &cobra.Command{
		Use:   forward.Subcommand,
		Short: "Fetch the team's policy, and send it new decisions",
		Long:  "Fetch the team server's policy, and send it new decisions. Hooks do this by themselves, in the background.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			from, err := parseSince(since)
			if err != nil {
				return err
			}
			windowEnds := time.After(forward.Window)
			sent, err := a.forward(cmd.Context(), settingsFile, from)
			if err == nil {
				say(cmd, "Decisions sent: %d", sent)
			}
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

// forward fetches the team's policy, and sends the new decisions even if that fails.
func (a *app) forward(ctx context.Context, settingsFile string, since time.Time) (int, error) {
	current := a.everywhere(settingsFile)
	if current.Broken != nil && !current.Team.Fetched { // otherwise the fault may be in the copy, which this mends
		return 0, current.Broken
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	client, err := teamClient(current)
	if err != nil {
		return 0, err
	}
	_, unfetched := fetchPolicy(ctx, client, current.Team)
	sent, err := forward.Flush(ctx, a.home, current.Team.Server, since, client)
	return sent, cmp.Or(err, unfetched)
}

func teamClient(current *settings.Settings) (*team.Client, error) {
	config, err := current.TeamConnection()
	if err != nil {
		return nil, err
	}
	client, err := team.New(config, "")
	if err != nil { // the keys are those of a classifier, but may stand in "team"
		return nil, errors.New("the team server's settings: " + strings.ReplaceAll(err.Error(), "classifier.", ""))
	}
	return client, nil
}

func fetchPolicy(ctx context.Context, client *team.Client, from settings.Team) (settings.TeamPolicy, error) {
	policy, err := client.Policy(ctx)
	if err != nil {
		return policy, fmt.Errorf("cannot fetch the team's policy: %w", err)
	}
	return policy, from.Keep(policy)
}

// checkTeam also brings the copy of the policy up to date.
func checkTeam(ctx context.Context, current *settings.Settings) install.Finding {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	var policy settings.TeamPolicy
	client, err := teamClient(current)
	if err == nil {
		policy, err = fetchPolicy(ctx, client, current.Team)
	}
	if err != nil {
		return install.Finding{Check: "team", Detail: err.Error(), Fix: "check the server, and its address and token in the settings; any earlier copy of the policy holds meanwhile"}
	}
	rules := len(policy.Permissions["deny"]) + len(policy.Permissions["ask"]) + len(policy.Permissions["allow"])
	return install.Finding{Check: "team", Detail: fmt.Sprintf("%s answers; rules: %d, spec files: %d", withoutPassword(current.Team.Server), rules, len(policy.Programs))}
}
