package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/audit"
)

func (a *app) statsCommand() *cobra.Command {
	var (
		out    reporter
		filter audit.Filter
		since  string
	)
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Sum up the gate's past decisions",
		Example: "  autogate stats --since 7d --html week.html",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if filter.Since, err = parseSince(since); err != nil {
				return err
			}
			return out.report(cmd, func() error {
				counted := map[[2]string]bool{} // a laptop sends a batch again if the reply was lost
				for record, err := range audit.Open(a.home).Records(filter) {
					if err = cmp.Or(err, cmd.Context().Err()); err != nil {
						return err
					}
					key := [2]string{record.Principal, record.ID}
					if !counted[key] {
						out.add(&record, nil)
					}
					if record.Principal != "" {
						counted[key] = true
					}
				}
				if out.summary.Calls == 0 {
					cmd.PrintErrln("No decisions found. `autogate replay` shows what the gate would have done in past sessions.")
				}
				return nil
			})
		},
	}
	out.addFlags(cmd)
	cmd.Flags().StringVar(&since, "since", "", sinceUsage)
	cmd.Flags().StringSliceVar(&filter.Hosts, "host", nil, "only these agents, such as claude")
	cmd.Flags().StringSliceVar(&filter.People, "person", nil, personUsage)
	cmd.Flags().StringVar(&filter.Session, "session", "", "only the session whose id starts so")
	return cmd
}
