package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/session"
)

const (
	offeredDenials = 9
	offeredFor     = 24 * time.Hour
)

// denied is a denial with its session.
type denied struct {
	session.Denial
	in *session.Session
}

func (a *app) approveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "approve [ID]",
		Short: "Let a denied call pass once",
		Long: "Let a denied call pass once, when the agent proposes exactly that call again in the same session.\n" +
			"ID is in the denial's message. Without it, pick from the recent denials.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			denials, err := a.denials()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return pickDenial(cmd, worthOffering(denials))
			}
			i := slices.IndexFunc(denials, func(d denied) bool { return strings.EqualFold(d.ID, args[0]) })
			if i < 0 {
				return fmt.Errorf("no denial has the id %q: run `autogate approve` alone to pick one", args[0])
			}
			return denials[i].approve(cmd)
		},
	}
}

// denials returns those of every session, latest first.
func (a *app) denials() ([]denied, error) {
	sessions, err := a.sessions("")
	var all []denied
	for _, s := range sessions {
		denials, _ := s.Denials() // a damaged session's call is denied anew, with a new id
		for _, denial := range denials {
			all = append(all, denied{denial, s})
		}
	}
	slices.SortStableFunc(all, func(a, b denied) int { return b.Time.Compare(a.Time) })
	return all, err
}

// worthOffering keeps the latest denial of each recent call that an approval would help.
func worthOffering(denials []denied) (offer []denied) {
	for _, d := range denials {
		same := func(other denied) bool { return other.in == d.in && other.Fingerprint == d.Fingerprint }
		if len(offer) < offeredDenials && d.Approvable && time.Since(d.Time) < offeredFor && !slices.ContainsFunc(offer, same) {
			offer = append(offer, d)
		}
	}
	return slices.DeleteFunc(offer, func(d denied) bool { return d.in.Approved(d.ID) })
}

func pickDenial(cmd *cobra.Command, offer []denied) error {
	out := cmd.OutOrStdout()
	if len(offer) == 0 {
		fmt.Fprintln(out, "No recent denial waits for approval.")
		return nil
	}
	for i, d := range offer {
		fmt.Fprintf(out, "%d. %s\n   %s\n   %s\n", i+1, display.Line(d.Tool+"  "+d.Call), display.Line(d.Reason),
			display.Line(strings.Join([]string{d.ID, d.Time.Local().Format(localTime), d.in.Key().Host, d.Cwd}, "  ")))
	}
	choice := askWord(cmd, "Approve which number? (Enter for none)")
	if choice == "" {
		fmt.Fprintln(out, "\nNothing was approved.")
		return nil
	}
	number, err := strconv.Atoi(choice)
	if err != nil || number < 1 || number > len(offer) {
		return fmt.Errorf("%q is not a number from 1 to %d, so nothing was approved", choice, len(offer))
	}
	return offer[number-1].approve(cmd)
}

func (d denied) approve(cmd *cobra.Command) error {
	err := d.in.Approve(d.Denial)
	if errors.Is(err, session.ErrNotApprovable) {
		return fmt.Errorf("%w: %s", err, display.Line(d.Reason))
	}
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "Approved once: %s\nTell the agent to try the same call again.\n", display.Line(d.Call))
	}
	return err
}
