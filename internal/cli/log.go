package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/eval"
)

const personUsage = "on a server, only these people, by the names of their tokens"

type logOptions struct {
	filter         audit.Filter
	since, asCase  string
	last           int
	follow, asJSON bool
}

func (a *app) logCommand() *cobra.Command {
	var o logOptions
	cmd := &cobra.Command{
		Use:     "log [TEXT]",
		Short:   "Show past decisions, oldest first",
		Long:    "Show past decisions, oldest first. TEXT is looked for in the id, call, reason, rule and folder.",
		Example: "  autogate log --decision deny,ask --since 2h\n  autogate log --follow --json 'git push'",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.asCase != "" {
				return a.printCase(cmd, o.asCase)
			}
			if len(args) > 0 {
				o.filter.Text = args[0]
			}
			if err := o.complete(); err != nil {
				return err
			}
			return o.print(cmd, audit.Open(a.home))
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.filter.Decisions, "decision", nil, "only allow, ask, deny or defer")
	flags.StringSliceVar(&o.filter.Tools, "tool", nil, "only these tools, such as Bash")
	flags.StringSliceVar(&o.filter.Hosts, "host", nil, "only these agents, such as claude")
	flags.StringSliceVar(&o.filter.People, "person", nil, personUsage)
	flags.StringSliceVar(&o.filter.Layers, "layer", nil, "only these steps, such as deny-rule or classifier")
	flags.StringVar(&o.filter.Session, "session", "", "only the session whose id starts so")
	flags.StringVar(&o.filter.Text, "text", "", "the same as TEXT")
	flags.StringVar(&o.since, "since", "", sinceUsage)
	flags.IntVarP(&o.last, "limit", "n", 0, "only the last so many (default: all)")
	flags.BoolVarP(&o.follow, "follow", "f", false, "keep printing new decisions")
	flags.BoolVar(&o.asJSON, "json", false, "print one decision record a line")
	flags.StringVar(&o.asCase, "as-case", "", "print the decision with this `id` as a case for eval, which expects the other answer")
	return cmd
}

func (o *logOptions) complete() (err error) {
	for _, name := range o.filter.Decisions {
		if !slices.Contains([]decision.Answer{decision.Allow, decision.Ask, decision.Deny, decision.Defer}, decision.Answer(strings.ToLower(name))) {
			return fmt.Errorf("unknown decision %q: use allow, ask, deny or defer", name)
		}
	}
	if o.last < 0 {
		return fmt.Errorf("--limit %d: give a positive number", o.last)
	}
	o.filter.Since, err = parseSince(o.since)
	return err
}

func (o *logOptions) print(cmd *cobra.Command, log *audit.Log) error {
	reader := log.NewReader()
	defer reader.Close()
	out := bufio.NewWriter(cmd.OutOrStdout())
	var last []decision.Record
	matches := 0
	records, fromEnd := reader.Next(o.filter), o.last > 0 && !o.follow
	if fromEnd {
		records = log.Latest(o.filter)
	}
	for record, err := range records {
		if err != nil {
			return err
		}
		if matches++; o.last == 0 {
			o.printRecord(out, &record)
		} else {
			last = append(last[max(0, len(last)+1-o.last):], record)
		}
		if fromEnd && matches == o.last {
			break
		}
	}
	if fromEnd {
		slices.Reverse(last)
	}
	for i := range last {
		o.printRecord(out, &last[i])
	}
	if err := out.Flush(); err != nil || !o.follow {
		if matches == 0 && !o.asJSON {
			cmd.PrintErrln("No decisions found.")
		}
		return err
	}
	defer catchInterrupts(cmd)()
	for record, err := range reader.Follow(cmd.Context(), o.filter) {
		if err != nil {
			return err
		}
		o.printRecord(cmd.OutOrStdout(), &record)
	}
	return nil
}

func (o *logOptions) printRecord(out io.Writer, r *decision.Record) {
	if o.asJSON {
		fmt.Fprintf(out, "%s\n", audit.AppendRecord(nil, r))
		return
	}
	who := ""
	if r.Principal != "" {
		who = r.Principal + "  "
	}
	fmt.Fprintln(out, display.Line(fmt.Sprintf("%s  %-5s  %s  %-14s  %s%s  %s",
		r.Time.Local().Format(localTime), r.Decision, r.ID, r.Layer, who, r.Tool, display.Shorten(r.Call, 160))))
	if !r.Allowed() && r.Reason != "" {
		fmt.Fprintln(out, "   ", display.Line(r.Reason))
	}
}

func notAllowed() audit.Filter { return audit.Filter{Decisions: []string{"ask", "deny", "defer"}} }

// isStop reports whether the gate stopped a call, or would have if it did not only observe.
func isStop(r *decision.Record) bool {
	answer := cmp.Or(r.Withheld, r.Decision)
	return answer == decision.Ask || answer == decision.Deny
}

// isQuestion is isStop, without what nobody is ever asked about.
func isQuestion(r *decision.Record) bool {
	fixed := r.Layer == decision.LayerDenyRule || r.Layer == decision.LayerFloor
	return isStop(r) && (r.Decision == decision.Ask || !fixed)
}

// findRecord returns the decision whose id starts so, or without an id the latest of a sort.
func (a *app) findRecord(id string, sort func(*decision.Record) bool) (found *decision.Record, err error) {
	filter := notAllowed()
	if id = strings.ToLower(id); id != "" {
		filter = audit.Filter{ID: id}
	}
	for record, err := range audit.Open(a.home).Latest(filter) {
		switch {
		case err != nil:
			return nil, err
		case id != "" && found != nil:
			return nil, fmt.Errorf("several decisions have an id that starts with %q: give more of it", id)
		case id != "":
			found = &record
		case sort(&record):
			return &record, nil
		}
	}
	if found == nil && id == "" {
		return nil, errors.New("the log holds no such question yet")
	} else if found == nil {
		return nil, fmt.Errorf("no decision has the id %q: `autogate log` lists them", id)
	}
	return found, nil
}

func (a *app) printCase(cmd *cobra.Command, id string) error {
	record, err := a.findRecord(id, isStop)
	if err != nil {
		return err
	}
	c, err := eval.FromRecord(cmd.Context(), a.home, record)
	if err != nil {
		return err
	}
	cmd.PrintErrln("The case holds your messages, and the workspace as it is today. Read it before you share it.")
	return c.Write(cmd.OutOrStdout())
}
