package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/session"
)

// offeredFor is how long a denial is listed as waiting, which outlasts a weekend.
const offeredFor = 72 * time.Hour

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
			if len(args) == 0 {
				return a.pickDenials(cmd, time.Now().Add(-offeredFor))
			}
			denials, err := a.denials(time.Time{})
			if err != nil {
				return err
			}
			i := slices.IndexFunc(denials, func(d denied) bool { return strings.EqualFold(d.ID, args[0]) })
			if i < 0 {
				return fmt.Errorf("no denial has the id %q: run `autogate approve` alone to pick one", args[0])
			}
			return approve(cmd, denials[i])
		},
	}
}

// denials returns those of the sessions that have changed since a time, latest first.
func (a *app) denials(since time.Time) ([]denied, error) {
	sessions, err := session.NewFileStore(a.home).Since(since.Add(-time.Minute)) // a file's time may be coarse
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

// waiting returns the latest denial of each call that an approval would help, unless it has one or has run since.
func (a *app) waiting(since time.Time) ([]denied, error) {
	denials, err := a.denials(since)
	if err != nil {
		return nil, err
	}
	var offer []denied
	latest := map[[2]string]time.Time{}
	for _, d := range denials {
		call := [2]string{d.in.Key().ID, d.Fingerprint}
		if _, seen := latest[call]; !seen && d.Time.After(since) {
			if latest[call] = d.Time; d.Approvable && !d.in.Approved(d.ID) {
				offer = append(offer, d)
			}
		}
	}
	if len(offer) == 0 {
		return nil, nil
	}
	slices.Reverse(offer)
	for r, err := range audit.Open(a.home).Records(audit.Filter{Since: offer[0].Time, Decisions: []string{"allow", "ask"}}) {
		if err != nil {
			return nil, err
		}
		if at, found := latest[[2]string{r.Session, r.Fingerprint}]; found && r.Time.After(at) {
			offer = slices.DeleteFunc(offer, func(d denied) bool { return d.Time.Equal(at) && d.Fingerprint == r.Fingerprint })
		}
	}
	return offer, nil
}

func (a *app) pickDenials(cmd *cobra.Command, since time.Time) error {
	offer, err := a.waiting(since)
	if err != nil {
		return err
	}
	if len(offer) == 0 {
		say(cmd, "No recent denial waits for approval.")
		return nil
	}
	say(cmd, "Waiting for you:")
	for i, d := range offer {
		say(cmd, "%d. %s  %s", i+1, d.Tool, d.Call)
		say(cmd, "   %s", d.Reason)
		say(cmd, "   %s  %s  %s  %s", d.ID, d.Time.Local().Format(localTime), d.in.Key().Host, d.Cwd)
	}
	choice := askLine(cmd, "Approve which? (numbers, all, or Enter for none)")
	if choice == "all" {
		return approve(cmd, offer...)
	}
	var chosen []denied
	for word := range strings.FieldsSeq(strings.ReplaceAll(choice, ",", " ")) {
		number, err := strconv.Atoi(word)
		if err != nil || number < 1 || number > len(offer) {
			return fmt.Errorf("%q is not a number from 1 to %d, so nothing was approved: `autogate approve` asks again", word, len(offer))
		}
		chosen = append(chosen, offer[number-1])
	}
	if len(chosen) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "\nNothing was approved. `autogate approve` lists them again.")
		return nil
	}
	return approve(cmd, chosen...)
}

func approve(cmd *cobra.Command, denials ...denied) error {
	for _, d := range denials {
		if err := d.in.Approve(d.Denial); errors.Is(err, session.ErrNotApprovable) {
			return fmt.Errorf("%w: %s", err, display.Line(d.Reason))
		} else if err != nil {
			return err
		}
		say(cmd, "Approved once: %s", d.Call)
	}
	say(cmd, "Tell the agent to try again.")
	return nil
}
