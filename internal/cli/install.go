package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/adapters"
	"github.com/autogate/autogate/internal/install"
	"github.com/autogate/autogate/internal/paths"
)

const autoModeNotice = `In auto mode, autogate lets routine calls run unprompted: reads, edits in the
project, builds, tests, and local git. It stops calls that would lose work, reach
shared systems or leak secrets, until you allow them. It is not a sandbox: it
can misjudge a call, and does not limit a program once that runs.

`

type installOptions struct {
	yes, dryRun, managed, soleApprover bool
	model                              string
}

func agentsUse() string { return " [" + strings.Join(adapters.Names(), "|") + "]..." }

func (a *app) installCommand() *cobra.Command {
	var options installOptions
	command := &cobra.Command{
		Use:   "install" + agentsUse(),
		Short: "Register the gate with an agent, or with those found",
		Long: "Register the gate with the named agents, or offer each one that is found.\n" +
			"It shows every change and asks first. It is safe to repeat, and `autogate uninstall` undoes it.",
		ValidArgs: adapters.Names(),
		RunE: func(cmd *cobra.Command, names []string) error {
			if options.model != "" && options.model != classifier.Agent {
				return errors.New("--model takes only agent: choose any other with autogate model set")
			}
			site, err := a.site(cmd)
			if err != nil {
				return err
			}
			site.SoleApprover = options.soleApprover
			agents, err := chooseAgents(names, func(agent install.Agent) bool { return options.managed || agent.Present(site) })
			switch {
			case err != nil:
				return err
			case options.managed:
				return printManaged(cmd, site, agents)
			case len(agents) == 0:
				return errors.New("found no agent here: name one of " + strings.Join(adapters.Names(), ", "))
			}
			if err := a.install(cmd, site, agents, options); err != nil {
				return err
			}
			return a.offerModel(cmd, agents, options)
		},
	}
	options.addFlags(command)
	command.Flags().BoolVar(&options.managed, "managed", false, "print the configuration for a whole team, and change nothing")
	command.Flags().StringVar(&options.model, "model", "", "`agent` lets your agent judge what local rules cannot, on its quota")
	command.MarkFlagsMutuallyExclusive("managed", "model")
	command.Flags().BoolVar(&options.soleApprover, "sole-approver", false, "gemini: switch off its own prompts for commands and edits")
	return command
}

func (a *app) uninstallCommand() *cobra.Command {
	var options installOptions
	var purge bool
	command := &cobra.Command{
		Use:       "uninstall" + agentsUse(),
		Short:     "Take the gate out of an agent's settings, or out of all",
		ValidArgs: adapters.Names(),
		RunE: func(cmd *cobra.Command, names []string) error {
			if purge && len(names) > 0 {
				return errors.New("--purge deletes what all agents share, so name none")
			}
			site := install.Site{Env: a.hostEnv(cmd)}
			agents, err := chooseAgents(names, func(agent install.Agent) bool { return agent.Present(site) })
			if err == nil && len(agents) == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), "Found no agent here, so there is nothing to remove.")
			}
			for _, agent := range agents {
				err = errors.Join(err, options.carryOut(cmd, site, step{
					agent.Uninstall, agent.Title, "Remove the gate from", "Its own permission settings will decide alone.", "not installed", "removed",
				}))
			}
			if err != nil || !purge {
				return err
			}
			return a.purge(cmd, options)
		},
	}
	options.addFlags(command)
	command.Flags().BoolVar(&purge, "purge", false, "then delete your settings, the log, sessions and the copies for undo")
	return command
}

func (a *app) purge(cmd *cobra.Command, options installOptions) error {
	config, state := paths.Config(a.home), paths.State(a.home)
	say(cmd, "To delete: %s, with your settings and specs", config)
	say(cmd, "To delete: %s, with the log, sessions, trust and every copy for undo", state)
	if options.dryRun {
		return nil
	}
	if !options.yes && !confirm(cmd, "Delete both for good?") {
		return errors.New("nothing was deleted; answer y, or pass --yes")
	}
	err := errors.Join(os.RemoveAll(config), os.RemoveAll(state))
	if err == nil {
		say(cmd, "Deleted. Only the programs autogate and autogate-hook are left.")
	}
	return err
}

func (o *installOptions) addFlags(command *cobra.Command) {
	command.Flags().BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	command.Flags().BoolVar(&o.dryRun, "dry-run", false, "show the change, and stop")
}

// hostEnv heeds the variables that move an agent's folder only for the user's own home.
func (a *app) hostEnv(cmd *cobra.Command) host.Env {
	if cmd.Flags().Changed("home") {
		return host.Env{Home: a.home, Getenv: func(string) string { return "" }}
	}
	return host.Env{Home: a.home, Getenv: os.Getenv}
}

func (a *app) site(cmd *cobra.Command) (install.Site, error) {
	program, err := install.Locate()
	return install.Site{Env: a.hostEnv(cmd), Program: program}, err
}

// chooseAgents gives the named agents, or else all that pass the filter.
func chooseAgents(names []string, filter func(install.Agent) bool) ([]install.Agent, error) {
	var agents []install.Agent
	for _, name := range names {
		agent, err := install.Find(name)
		if err != nil {
			return nil, err
		}
		agents = append(agents, agent)
	}
	for _, agent := range install.Agents() {
		if len(names) == 0 && filter(agent) {
			agents = append(agents, agent)
		}
	}
	return agents, nil
}

func (a *app) install(cmd *cobra.Command, site install.Site, agents []install.Agent, options installOptions) (err error) {
	if !install.ForAnyAgent(site) && !a.everywhere("").SkipAutoPermissionPrompt {
		fmt.Fprint(cmd.OutOrStdout(), autoModeNotice)
	}
	for _, agent := range agents {
		err = errors.Join(err, options.carryOut(cmd, site, step{
			agent.Install, agent.Title, "Install the gate for", agent.Effect + "\n" + agent.OnFailure,
			"already installed", "installed. Start it anew, and check with: autogate doctor",
		}))
	}
	return err
}

// step is an install or uninstall for one agent, with its wording.
type step struct {
	plan                                    func(install.Site) (*install.Plan, error)
	title, question, effect, needless, done string
}

func (o *installOptions) carryOut(cmd *cobra.Command, site install.Site, s step) error {
	out := cmd.OutOrStdout()
	plan, err := s.plan(site)
	if err != nil {
		return err
	}
	if len(plan.Changes) == 0 {
		fmt.Fprintf(out, "%s: %s.\n", s.title, s.needless)
		return nil
	}
	for _, change := range plan.Changes {
		fmt.Fprintln(out, display.Block(strings.ReplaceAll(change.Diff(), "\r\n", "\n")))
	}
	fmt.Fprintln(out, s.effect)
	if o.dryRun {
		return nil
	}
	if !o.yes && !confirm(cmd, s.question+" "+s.title+"?") {
		fmt.Fprintln(out)
		return errors.New(s.title + ": nothing was changed; answer y, or pass --yes")
	}
	if err := plan.Apply(); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s: %s\n\n", s.title, s.done)
	return nil
}

// printManaged prints files that serve every user, so they pin a home only if one was given.
func printManaged(cmd *cobra.Command, site install.Site, agents []install.Agent) (err error) {
	if !cmd.Flags().Changed("home") {
		site.Home = ""
	}
	for _, agent := range agents {
		files, agentErr := agent.Managed(site)
		err = errors.Join(err, agentErr)
		for _, file := range files {
			// A lone file can be redirected to its place as it is.
			heading := cmd.OutOrStdout()
			if len(agents) == 1 && len(files) == 1 {
				heading = cmd.ErrOrStderr()
			}
			fmt.Fprintf(heading, "# %s: %s\n", agent.Title, file.Path)
			fmt.Fprintf(cmd.OutOrStdout(), "%s\n", file.After)
		}
	}
	return err
}
