package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/undo"
)

// mostInDigest is how many lines each part of a digest has.
const mostInDigest = 12

// countCalls sums up the agents' calls since a time, and passes each to visit.
func (a *app) countCalls(since time.Time, visit func(*decision.Record)) (string, error) {
	calls, answers := 0, map[decision.Answer]int{}
	for r, err := range audit.Open(a.home).Records(audit.Filter{Since: since}) {
		if err != nil {
			return "", err
		}
		if r.Host != checkHost {
			calls++
			answers[r.Decision]++
			visit(&r)
		}
	}
	text := fmt.Sprintf("%s: %d allowed, %d asked, %d denied", display.Count(calls, "call"), answers[decision.Allow], answers[decision.Ask], answers[decision.Deny])
	if n := answers[decision.Defer]; n > 0 {
		text += fmt.Sprintf(", %d left to the agent", n)
	}
	return text, nil
}

// digestCalls shows what ran, but for looking and editing, and what was denied for good.
func (a *app) digestCalls(cmd *cobra.Command, since time.Time) error {
	denials, err := a.denials(since)
	if err != nil {
		return err
	}
	approvable := map[string]bool{}
	for _, d := range denials {
		approvable[d.ID] = d.Approvable
	}
	var outward, local, refused tally
	counts, err := a.countCalls(since, func(r *decision.Record) {
		switch {
		case r.Decision == decision.Deny && !approvable[r.ID]:
			refused.add(cmp.Or(r.Call, r.Tool))
		case r.Decision == decision.Deny || r.Decision == decision.Ask:
		case slices.ContainsFunc(r.Effects, func(e effect.Effect) bool { return !e.Routine() || e.Outward() && e.Changes() }):
			outward.add(r.Call)
		case slices.ContainsFunc(r.Effects, func(e effect.Effect) bool { return e.MoreThanLooks() && !e.OnDisk() }):
			local.add(r.Call)
		}
	})
	if err != nil {
		return err
	}
	say(cmd, "Since %s, %s.", since.Local().Format(localTime), counts)
	for i, part := range []tally{outward, local, refused} {
		if part.total > 0 {
			fmt.Fprintf(cmd.OutOrStdout(), "\n%s:\n", [...]string{"Done, beyond local routine", "Done", "Denied for good"}[i])
			part.print(cmd, mostInDigest)
		}
	}
	fmt.Fprintln(cmd.OutOrStdout())
	return nil
}

// digestDisk shows, for each project, how the files differ after all the calls since a time.
func (a *app) digestDisk(cmd *cobra.Command, since time.Time) error {
	var choice callChoice
	choice.locate(cmd, a.home)
	calls, err := choice.store.History(cmd.Context(), "")
	projects := map[string][]*undo.Call{}
	for _, call := range calls {
		if call.Kind == undo.ToolCall && !call.Start.Before(since) {
			projects[call.Project] = append(projects[call.Project], call)
		}
	}
	for _, project := range slices.Sorted(maps.Keys(projects)) {
		choice = callChoice{project: project}
		choice.locate(cmd, a.home)
		say(cmd, "Changed in %s:", project)
		choice.printChanges(cmd.OutOrStdout(), undo.Sum(projects[project]), mostInDigest)
	}
	if len(projects) > 0 {
		fmt.Fprintf(cmd.OutOrStdout(), "There, `autogate diff --since %s` shows it, and `undo` in place of `diff` takes it back.\n\n", since.Local().Format(time.RFC3339))
	}
	return err
}
