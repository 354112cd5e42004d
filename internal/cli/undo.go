package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/internal/undo"
	"github.com/autogate/autogate/internal/workspace"
)

// latestSession is the value of a --session that names none.
const latestSession = "latest"

// callChoice is the flags and argument by which undo, undo list and diff pick calls.
type callChoice struct {
	id, session, since, path, project string
	// all takes in what changed between calls.
	all bool

	store *undo.Store
	space *workspace.Workspace
}

func (c *callChoice) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&c.session, "session", "", "the calls of the session whose `id` starts so, or without an id those of the latest")
	flags.Lookup("session").NoOptDefVal = latestSession
	flags.StringVar(&c.since, "since", "", sinceUsage)
	flags.StringVar(&c.path, "path", "", "only changes to this `file` or folder")
	flags.StringVar(&c.project, "project", "", "the project's `folder`, which may be gone (default: the one that you are in)")
}

// calls returns the chosen calls, oldest first.
func (c *callChoice) calls(cmd *cobra.Command, home string, args []string) ([]*undo.Call, error) {
	if len(args) > 0 && c.session == latestSession { // "--session ID"
		c.session = args[0]
	} else if len(args) > 0 {
		if c.id = strings.ToLower(args[0]); c.id == "" {
			return nil, errors.New("the id is empty: run `autogate undo list` to see the calls")
		}
	}
	since, err := parseSince(c.since)
	if err != nil {
		return nil, err
	}
	dir := c.locate(cmd, home)
	calls, err := c.store.History(cmd.Context(), dir)
	if err != nil && len(calls) == 0 {
		return nil, err
	} else if err != nil {
		printWarnings(cmd, strings.Split(err.Error(), "\n"))
	}
	if c.id != "" {
		if calls, err = withID(calls, args[0]); err != nil {
			return nil, err
		}
	}
	calls = slices.DeleteFunc(calls, func(call *undo.Call) bool {
		return call.Start.Before(since) || call.Kind == undo.Gap && !c.all && c.id == ""
	})
	if c.path != "" {
		for i, call := range calls {
			calls[i] = call.Under(c.path)
		}
		calls = slices.DeleteFunc(calls, func(call *undo.Call) bool { return len(call.Changes) == 0 })
	}
	if c.session == "" {
		return calls, nil
	}
	return inSession(calls, c.session)
}

// locate opens the store, and returns the folder whose calls are meant, or "" for any.
func (c *callChoice) locate(cmd *cobra.Command, home string) string {
	cwd, err := os.Getwd()
	if err != nil {
		cwd = os.Getenv("PWD") // the agent may have removed it
	}
	absolute := func(path string) string {
		if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		return filepath.Join(cwd, path)
	}
	layout := workspace.Layout{Home: home}
	layout.Project = workspace.ProjectOf(absolute(c.project), layout)
	limits := settings.Load(settings.Sources{Home: home, Project: layout.Project, ReadOnly: true}).Undo
	c.store, c.space = undo.Open(home, undo.Limits{MaxBytes: limits.MaxBytes, MaxAge: limits.MaxAge}), workspace.New(cmd.Context(), layout)
	if c.path != "" {
		path := absolute(c.path)
		c.path = filepath.Join(c.space.Resolve(filepath.Dir(path)), filepath.Base(path))
	}
	named := c.id != "" || c.session != "" && c.session != latestSession
	if c.project == "" && (named || c.path != "" && !workspace.Within(c.path, c.space.Project)) {
		return ""
	}
	return c.space.Project
}

func withID(calls []*undo.Call, id string) ([]*undo.Call, error) {
	calls = slices.DeleteFunc(calls, func(call *undo.Call) bool {
		return !strings.HasPrefix(call.ID, strings.ToLower(id)) && call.CallID != id
	})
	switch len(calls) {
	case 0:
		return nil, fmt.Errorf("no call with the id %q changed anything that is still kept: run `autogate undo list` to see those that did", id)
	case 1:
		return calls, nil
	}
	return nil, fmt.Errorf("%d calls have an id that starts with %q: give more of it", len(calls), id)
}

func inSession(calls []*undo.Call, prefix string) ([]*undo.Call, error) {
	calls = slices.DeleteFunc(calls, func(call *undo.Call) bool { return call.Kind != undo.ToolCall })
	id := prefix
	if prefix == latestSession && len(calls) > 0 {
		id = calls[len(calls)-1].Session
	}
	var ids []string
	for _, call := range calls {
		if strings.HasPrefix(call.Session, id) && !slices.Contains(ids, call.Session) {
			ids = append(ids, call.Session)
		}
	}
	switch {
	case slices.Contains(ids, id), prefix == latestSession:
	case len(ids) == 0:
		return nil, fmt.Errorf("no session whose id starts with %q changed anything that is still kept", prefix)
	case len(ids) > 1:
		return nil, fmt.Errorf("%d sessions have an id that starts with %q: give more of it", len(ids), prefix)
	default:
		id = ids[0]
	}
	return slices.DeleteFunc(calls, func(call *undo.Call) bool { return call.Session != id }), nil
}

func (a *app) undoCommand() *cobra.Command {
	var choice callChoice
	var yes, force bool
	cmd := &cobra.Command{
		Use:   "undo [ID]",
		Short: "Take back what an agent's call changed",
		Long: "Show and take back the latest call that changed something in this project. Run it again to go further back.\n" +
			"ID picks another call from `autogate undo list`; that of an undo redoes it. --session and --since take back several calls.\n" +
			"A file that has changed since is left alone unless you agree to overwrite it.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			calls, err := choice.calls(cmd, a.home, args)
			if err != nil {
				return err
			}
			return choice.undo(cmd, calls, yes, force)
		},
	}
	choice.addFlags(cmd)
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask; files that have changed since are left alone")
	cmd.Flags().BoolVar(&force, "force", false, "also overwrite files that have changed since")
	cmd.AddCommand(a.undoListCommand())
	return cmd
}

// outstanding narrows calls to what an undo is about. Without an id or a range that is the
// latest call that changed files, and any after it, so that what cannot be taken back is named.
func (c *callChoice) outstanding(calls []*undo.Call) []*undo.Call {
	if c.id != "" {
		return calls
	}
	calls = slices.DeleteFunc(calls, func(call *undo.Call) bool { return call.Kind != undo.ToolCall || call.Undone() })
	if c.session == "" && c.since == "" {
		for i, call := range slices.Backward(calls) {
			if call.Revertible() || call.LostUnsaved() {
				return calls[i:]
			}
		}
	}
	return calls
}

func (c *callChoice) undo(cmd *cobra.Command, calls []*undo.Call, yes, force bool) error {
	out := cmd.OutOrStdout()
	if calls = c.outstanding(calls); len(calls) == 0 {
		return fmt.Errorf("nothing to undo in %s: `autogate undo list --all` also shows what changed between calls", cmp.Or(c.path, c.space.Project))
	}
	if calls[0].Undone() {
		return fmt.Errorf("%s has been undone already: `autogate undo list` shows the undo, which can itself be undone", calls[0].ID)
	}
	plan, err := c.store.Plan(cmd.Context(), calls, c.path)
	if err != nil {
		return err
	}
	ready, conflicts, obstacles := c.printPlan(out, calls, plan)
	if !slices.ContainsFunc(calls, (*undo.Call).Revertible) {
		return errors.New("nothing of this can be undone: for an earlier call, give its id from `autogate undo list`")
	}
	if ready+conflicts > 0 && !yes && !confirm(cmd, "Undo this?") {
		fmt.Fprintln(out, "\nNothing was changed.")
		return exitCode(1)
	}
	if conflicts > 0 && !force && !yes {
		force = confirm(cmd, "Also overwrite the later changes? They are saved first.")
	}
	if ready == 0 && conflicts > 0 && !force {
		return errors.New("nothing was undone, because of the later changes: --force overwrites them, and can itself be undone")
	}
	id, err := plan.Apply(cmd.Context(), force)
	switch {
	case id == "":
		return err
	case err != nil:
		return fmt.Errorf("%w\nNothing is lost: run the command again once that is fixed, or `autogate undo %s` to go back", err, id)
	case ready+conflicts == 0:
		fmt.Fprintln(out, "Nothing was left to change.")
	default:
		say(cmd, "Undone. To redo it: autogate undo %s", id)
	}
	if conflicts > 0 && !force {
		return errors.New("what has changed since was left alone: --force overwrites it, and can itself be undone")
	}
	if obstacles > 0 {
		return errors.New("some files could not be restored")
	}
	return nil
}
