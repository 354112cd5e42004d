package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/rule"
	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/internal/workspace"
)

// allowing is the rules to add, and the checkout in which the question arose.
type allowing struct {
	home, project  string
	rules          []string
	inProject, yes bool
}

func (a *app) allowCommand() *cobra.Command {
	var o allowing
	cmd := &cobra.Command{
		Use:   "allow [ID | RULE...]",
		Short: "Never be asked the last question again",
		Long: "Propose an allow rule for the last question, or for the one with this ID, show which past\n" +
			"questions it would have ended, and add it to your settings. Rules can also be given as they are.",
		Example: "  autogate allow\n  autogate allow --project 'Bash(acmectl logs *)'",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.propose(cmd, &o, args); err != nil {
				return err
			}
			return o.add(cmd)
		},
	}
	cmd.Flags().BoolVar(&o.inProject, "project", false, "only in this project, as is the default when an exact command or one of its files is proposed")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	return cmd
}

// propose takes the rules from the arguments, or from the decision that they name.
func (a *app) propose(cmd *cobra.Command, o *allowing, args []string) error {
	sources, err := a.here()
	if o.home = a.home; len(args) > 1 || len(args) == 1 && strings.Trim(strings.ToLower(args[0]), "0123456789abcdef") != "" {
		o.rules, o.project = args, sources.Project
		return cmp.Or(err, checkAllowRules(args))
	}
	record, err := a.findRecord(strings.Join(args, ""), isQuestion)
	if err != nil {
		return err
	}
	say(cmd, "%s  %s  %s", record.ID, record.Tool, display.Shorten(record.Call, 160))
	say(cmd, "  %s", record.Reason)
	switch {
	case record.Allowed():
		return errors.New("that call was allowed, so it needs no rule")
	case len(record.Rules) == 0:
		return fmt.Errorf("no rule is offered for this call: one would not count here, or would let too much through. See `autogate why %s`", record.ID)
	}
	o.rules, o.project = record.Rules, settings.Checkout(a.home, record.Cwd)
	if !cmd.Flags().Changed("project") {
		o.inProject = slices.ContainsFunc(o.rules, rule.OfProject)
	}
	return nil
}

func checkAllowRules(texts []string) error {
	for _, text := range texts {
		problem := rule.Mistake(text, true)
		if err := rule.Check(text); err != nil {
			problem = err.Error()
		} else if !strings.Contains(text, "(") && !strings.HasPrefix(text, "mcp__") {
			problem = "it is neither an id nor a rule such as 'Bash(acmectl logs *)'"
		} else if rule.RunsAnyCode(text) {
			problem = "it amounts to running any code, so auto mode would ignore it"
		}
		if problem != "" {
			return fmt.Errorf("cannot allow %q: %s", text, problem)
		}
	}
	return nil
}

func (o *allowing) add(cmd *cobra.Command) error {
	origin := &rule.Origin{Source: settings.SourceUser, File: paths.UserSettings(o.home)}
	if o.inProject {
		origin = &rule.Origin{Source: settings.SourceLocal, File: filepath.Join(o.project, ".autogate", "settings.local.json")}
		space := workspace.New(cmd.Context(), workspace.Layout{Home: o.home, Project: o.project})
		if space.Stat(o.project) != workspace.Dir || space.Resolve(origin.File) != origin.File {
			return fmt.Errorf("cannot write %s: the project is gone, or a link leads elsewhere", origin.File)
		}
	}
	if !slices.ContainsFunc(o.rules, o.lacks()) {
		say(cmd, "Already allowed: %s", strings.Join(o.rules, ", "))
		return nil
	}
	say(cmd, "To add to %s:", origin.File)
	printGrants(cmd.OutOrStdout(), settings.Grants{Allow: o.rules})
	if err := o.showPast(cmd); err != nil {
		return err
	}
	if !o.yes && !confirm(cmd, "Add it?") {
		return errors.New("nothing was changed; answer y, or pass --yes")
	}
	err := settings.Update(o.home, origin, o.appendTo)
	if err == nil && o.inProject {
		err = settings.UpdateTrust(o.home, settings.Repository(o.home, o.project), func(g *settings.Grants) { g.Allow = append(g.Allow, o.rules...) })
	}
	if err != nil {
		return err
	}
	if slices.ContainsFunc(o.rules, o.lacks()) {
		return errors.New("it was written, but managed policy or a broken settings file keeps it from counting: see `autogate rules`")
	}
	say(cmd, "Added. It holds from the next call on.")
	return nil
}

// lacks tells which rules are not in force where they are meant to be.
func (o *allowing) lacks() func(string) bool {
	sources := settings.Sources{Home: o.home, ReadOnly: true}
	if o.inProject {
		sources.Project = o.project
	}
	inForce := settings.Load(sources).Rules.Allow
	return func(text string) bool {
		return !slices.ContainsFunc(inForce, func(r rule.Rule) bool { return r.Text == text })
	}
}

func (o *allowing) appendTo(document *jsonc.Document) error {
	var present []string
	_, err := document.Get(&present, "permissions", "allow")
	for _, text := range o.rules {
		if err == nil && !slices.Contains(present, text) {
			present, err = append(present, text), document.Append(text, "permissions", "allow")
		}
	}
	return err
}

// showPast lists the logged questions that the rules would have ended.
func (o *allowing) showPast(cmd *cobra.Command) error {
	const mostShown = 8
	open := func(suggested string) bool {
		return !slices.ContainsFunc(o.rules, func(text string) bool { return rule.Includes(text, suggested) })
	}
	var ended tally
	for r, err := range audit.Open(o.home).Records(notAllowed()) {
		if err != nil {
			return err
		}
		if len(r.Rules) > 0 && !slices.ContainsFunc(r.Rules, open) && (!o.inProject || settings.Checkout(o.home, r.Cwd) == o.project) {
			ended.add(r.Call)
		}
	}
	say(cmd, "It would have let %s in the log through.", display.Count(ended.total, "stopped call"))
	ended.print(cmd, mostShown)
	return nil
}
