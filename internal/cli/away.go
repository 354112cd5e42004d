package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/presence"
)

const (
	usualPause   = 30 * time.Minute
	longestPause = 24 * time.Hour
)

func (a *app) awayCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "away [DURATION]",
		Short: "Let agents work on alone; what would ask waits for you",
		Long: "Until `autogate back`, or for a time such as 8h, no agent stops at a question of the gate's.\n" +
			"Routine work runs. Any other call is refused, and the agent is told to go on with something else.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			period, err := newPeriod(presence.Away, args)
			if err != nil {
				return err
			}
			if last := presence.Read(a.home); last.Kind == presence.Away {
				period.Since = last.Since // its digest is still owed
			}
			return a.begin(cmd, period)
		},
	}
}

func (a *app) backCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "back",
		Short: "See what happened while you were away, and approve what waits",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			period := presence.Read(a.home)
			if period.Kind != presence.Away {
				return errors.New("you were not away: `autogate approve` lists what waits")
			}
			if err := presence.End(a.home); err != nil {
				return err
			}
			return errors.Join(a.digestCalls(cmd, period.Since), a.digestDisk(cmd, period.Since), a.pickDenials(cmd, period.Since))
		},
	}
}

func (a *app) pauseCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pause [DURATION]",
		Short: "Leave questions to the agent's own settings, for 30 minutes",
		Long: "Set the judge aside for 30 minutes, or for a time of up to 24h. What it would have stopped is left to the\n" +
			"agent's own permission settings. Deny and ask rules, managed policy, the safety floor and undo stay in force.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			period, err := newPeriod(presence.Paused, args)
			period.Until = cmp.Or(period.Until, period.Since.Add(usualPause))
			switch {
			case err != nil:
				return err
			case period.Until.Sub(period.Since) > longestPause:
				return errors.New("a pause lasts at most 24h")
			case presence.Read(a.home).Kind == presence.Away:
				return errors.New("you are away: run `autogate back` first")
			case !a.everywhere("").MayPause():
				return errors.New("managed policy does not let this gate be paused")
			}
			return a.begin(cmd, period)
		},
	}
}

func (a *app) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "resume",
		Short: "End a pause now",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if presence.Read(a.home).Kind == presence.Paused {
				err = presence.End(a.home)
			}
			say(cmd, "%s", describe(presence.Read(a.home)))
			return err
		},
	}
}

// newPeriod starts now. Without an argument it has no end.
func newPeriod(kind string, args []string) (presence.Period, error) {
	period := presence.Period{Kind: kind, Since: time.Now()}
	if len(args) == 0 {
		return period, nil
	}
	length, ok := parseAge(args[0])
	if !ok || length == 0 {
		return period, fmt.Errorf("%q is not a duration: give one such as 45m, 8h or 2d", args[0])
	}
	period.Until = period.Since.Add(length)
	return period, nil
}

func (a *app) begin(cmd *cobra.Command, period presence.Period) error {
	err := presence.Begin(a.home, period)
	if err == nil {
		say(cmd, "%s", describe(period))
	}
	return err
}

const gateIsOn = "The gate is on."

func describe(p presence.Period) string {
	until := ""
	if !p.Until.IsZero() {
		until = " until " + p.Until.Local().Format(localTime)
	}
	switch {
	case p.Is(presence.Away):
		return "Away" + until + ". Routine work runs, and the rest waits for `autogate back`."
	case p.Is(presence.Paused):
		return "Paused" + until + ", or `autogate resume`. Rules, the safety floor and undo still hold."
	case p.Kind == presence.Away:
		return gateIsOn + " You were away" + until + ": `autogate back` shows what happened."
	}
	return gateIsOn
}
