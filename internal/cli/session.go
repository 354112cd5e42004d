package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/judge"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/session"
)

const recentSessions = 10

// sessionView is what `autogate session` tells of a session.
type sessionView struct {
	session.Key `json:",inline"`
	Updated     time.Time      `json:"updated"`
	Cwd         string         `json:"cwd,omitzero"`
	Boundaries  []sessionEntry `json:"boundaries"`
	Grants      []sessionEntry `json:"grants"`
	Approvals   []sessionEntry `json:"approvals"`
	Denials     session.Counts `json:"denials"`
	Aborted     bool           `json:"aborted,omitzero"`
	Suspicion   string         `json:"suspicion,omitzero"`
}

// sessionEntry is something that the person can revoke.
type sessionEntry struct {
	ID    string `json:"id"`
	Text  string `json:"text"`
	Scope string `json:"scope,omitzero"`
}

func (a *app) sessionCommand() *cobra.Command {
	var asJSON, all bool
	show := func(cmd *cobra.Command, args []string) error {
		sessions, err := a.sessions(strings.Join(args, ""))
		if err != nil {
			return err
		}
		if older := len(sessions) - recentSessions; older > 0 && !all && !asJSON {
			sessions = sessions[:recentSessions]
			defer cmd.PrintErrf("%d older sessions are left out: add --all.\n", older)
		}
		return printSessions(cmd, sessions, asJSON)
	}
	cmd := &cobra.Command{
		Use:   "session",
		Short: "List sessions with their boundaries, grants and approvals",
		Args:  cobra.NoArgs,
		RunE:  show,
	}
	cmd.PersistentFlags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.PersistentFlags().BoolVar(&all, "all", false, "list older sessions too")
	cmd.AddCommand(&cobra.Command{
		Use:     "show [SESSION]",
		Aliases: []string{"list"},
		Short:   "Show the sessions whose id starts with SESSION",
		Args:    cobra.MaximumNArgs(1),
		RunE:    show,
	}, a.revokeCommand())
	return cmd
}

// sessions returns those whose id has a prefix, latest first. A whole id names its session alone.
func (a *app) sessions(prefix string) ([]*session.Session, error) {
	sessions, err := session.NewFileStore(a.home).Sessions()
	whole := slices.ContainsFunc(sessions, func(s *session.Session) bool { return s.Key().ID == prefix })
	sessions = slices.DeleteFunc(sessions, func(s *session.Session) bool {
		return !strings.HasPrefix(s.Key().ID, prefix) || whole && s.Key().ID != prefix
	})
	if err == nil && prefix != "" && len(sessions) == 0 {
		return nil, fmt.Errorf("no session's id starts with %q: `autogate session --all` lists them", prefix)
	}
	slices.SortFunc(sessions, func(a, b *session.Session) int { return b.Updated().Compare(a.Updated()) })
	return sessions, err
}

// viewSession tells as much as can be read, even with an error.
func viewSession(s *session.Session) (sessionView, error) {
	view := sessionView{Key: s.Key(), Updated: s.Updated(), Cwd: s.Cwd(), Denials: s.Counts(), Aborted: s.Aborted(), Suspicion: s.Suspicion()}
	for _, boundary := range s.Boundaries() {
		entry := sessionEntry{ID: boundary.ID, Text: redact.Text(boundary.Quote)}
		if boundary.Unread && len(boundary.Targets) == 0 {
			entry.Scope = "for a model to weigh"
		}
		view.Boundaries = append(view.Boundaries, entry)
	}
	for _, limit := range s.Limits() {
		view.Boundaries = append(view.Boundaries, sessionEntry{session.LimitID(limit), redact.Text(limit.Words), "read by the model"})
	}
	ledger, ledgerErr := s.Ledger("")
	for _, grant := range judge.Grants(ledger) {
		entry := sessionEntry{ID: grant.ID, Text: redact.Text(grant.Quote)}
		if grant.Standing {
			entry.Scope = "standing"
		}
		if !slices.Contains(s.Revoked(), grant.ID) {
			view.Grants = append(view.Grants, entry)
		}
	}
	denials, denialsErr := s.Denials()
	for _, denial := range denials {
		if s.Approved(denial.ID) {
			view.Approvals = append(view.Approvals, sessionEntry{denial.ID, denial.Call, "once"})
		}
	}
	remembered, err := s.Remembered()
	for _, call := range remembered {
		view.Approvals = append(view.Approvals, sessionEntry{call.ID, call.Call, "while its facts stay the same"})
	}
	return view, errors.Join(ledgerErr, denialsErr, err)
}

func printSessions(cmd *cobra.Command, sessions []*session.Session, asJSON bool) error {
	var views []sessionView
	var failures error
	for _, s := range sessions {
		view, err := viewSession(s)
		views, failures = append(views, view), errors.Join(failures, err)
	}
	if asJSON {
		return errors.Join(failures, printJSON(cmd.OutOrStdout(), views))
	}
	if len(views) == 0 {
		say(cmd, "No sessions yet.")
	}
	for _, view := range views {
		view.print(cmd)
	}
	return failures
}

func (v sessionView) print(cmd *cobra.Command) {
	entries := func(kind string, list []sessionEntry) {
		for _, entry := range list {
			if entry.Scope != "" {
				entry.Scope = "  (" + entry.Scope + ")"
			}
			say(cmd, "  %-8s  %s  %s%s", kind, entry.ID, display.Shorten(entry.Text, 300), entry.Scope)
		}
	}
	say(cmd, "%s  %s  %s  %s", v.ID, v.Host, v.Updated.Local().Format(localTime), v.Cwd)
	entries("boundary", v.Boundaries)
	entries("grant", v.Grants)
	entries("approval", v.Approvals)
	if v.Denials.Total > 0 {
		say(cmd, "  denials: %d in a row, %d in all", v.Denials.InRow, v.Denials.Total)
	}
	if v.Aborted {
		say(cmd, "  stopped until you next speak")
	}
	if v.Suspicion != "" {
		say(cmd, "  suspicious tool output: %s", v.Suspicion)
	}
}

func (a *app) revokeCommand() *cobra.Command {
	var prefix string
	cmd := &cobra.Command{
		Use:   "revoke ID",
		Short: "End a boundary, grant or approval",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			holder, entry, err := a.findSessionEntry(prefix, args[0])
			if err == nil {
				err = holder.Revoke(entry.ID)
			}
			if err == nil {
				say(cmd, "Revoked: %s", entry.Text)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&prefix, "session", "", "the session, if several hold this id")
	return cmd
}

func (a *app) findSessionEntry(prefix, id string) (holder *session.Session, entry sessionEntry, err error) {
	sessions, err := a.sessions(prefix)
	if err != nil {
		return nil, entry, err
	}
	var holders []string
	for _, s := range sessions {
		view, _ := viewSession(s) // damage to one session must not stop a revocation in another
		entries := slices.Concat(view.Boundaries, view.Grants, view.Approvals)
		if i := slices.IndexFunc(entries, func(e sessionEntry) bool { return e.ID == id }); i >= 0 {
			holder, entry, holders = s, entries[i], append(holders, s.Key().ID)
		}
	}
	switch len(holders) {
	case 0:
		return nil, entry, fmt.Errorf("no boundary, grant or approval has the id %q: `autogate session` lists them", id)
	case 1:
		return holder, entry, nil
	}
	return nil, entry, fmt.Errorf("several sessions hold %s: add --session with one of %s", id, display.List(holders, 5))
}
