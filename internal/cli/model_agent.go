package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/install"
	"github.com/autogate/autogate/internal/provider/agent"
)

const agentOffer = `Recommended: let %[1]s judge the calls that local rules cannot settle.
The built-in judge knows only plain wording, so it asks more often and misses more of your limits.
This needs no key. It uses the quota of your %[1]s login: roughly 5,000 to 10,000 tokens
for each such call, which is up to one call in ten, and a shorter request for each message of yours.
`

// pinAgents finds the named agent, or with no name those of the candidates that are installed.
func (a *app) pinAgents(name string, candidates []string) (map[string]classifier.AgentProgram, error) {
	if name != "" {
		candidates = []string{name}
	}
	sources, _ := a.here() // without a folder there is no project to leave out
	pinned := map[string]classifier.AgentProgram{}
	for _, candidate := range candidates {
		switch program, err := agent.Pin(candidate, a.home, sources.Project); {
		case err == nil:
			pinned[candidate] = program
		case name != "" || !errors.Is(err, agent.ErrNotFound):
			return nil, err
		}
	}
	if len(pinned) == 0 {
		return nil, fmt.Errorf("found no agent that can judge: put one of %s on your PATH", strings.Join(candidates, ", "))
	}
	return pinned, nil
}

// judgingAgents lists the agents that the settings may use.
func judgingAgents(config classifier.Config) []string {
	if config.Agent != "" {
		return []string{config.Agent}
	}
	return slices.Sorted(maps.Keys(config.Agents))
}

func describeAgents(config classifier.Config) (rows [][2]string) {
	names := judgingAgents(config)
	for _, name := range names {
		program, login := config.Agents[name], "its own login"
		if len(program.KeyEnv) > 0 {
			login += " or " + strings.Join(slices.Sorted(maps.Keys(program.KeyEnv)), ", ")
		}
		rows = append(rows, [2]string{"Sent via", fmt.Sprintf("%s (%s), under %s, on its quota", agent.Title(name), program.Path, login)})
		for _, variable := range slices.Sorted(maps.Keys(program.Env)) {
			if value := program.Env[variable]; strings.Contains(value, "://") {
				rows = append(rows, [2]string{"  with", variable + "=" + value})
			}
		}
	}
	if len(names) > 1 {
		rows = append(rows, [2]string{"Judge", "each agent for its own calls, and " + agent.Title(names[0]) + " for any other's"})
	}
	return rows
}

// offerModel ends an install. It spends the person's quota only if they have said so, by --model or a yes to this question.
func (a *app) offerModel(cmd *cobra.Command, installed []install.Agent, options installOptions) error {
	asked := options.model != ""
	loaded := a.everywhere("")
	if !asked && (loaded.Broken != nil || loaded.HasModel || loaded.Locks.Classifier || options.dryRun) {
		return nil //nolint:nilerr // broken settings are doctor's to report, and the install is done
	}
	current, _ := loaded.Classifier() // a faulty choice is what this replaces
	candidates := slices.DeleteFunc(agent.Names(), func(name string) bool {
		_, judges := current.Agents[name]
		return !judges && !slices.ContainsFunc(installed, func(gated install.Agent) bool { return gated.Name == name })
	})
	if len(candidates) == 0 {
		candidates = agent.Names()
	}
	pinned, err := a.pinAgents("", candidates)
	choice := classifier.Config{Provider: classifier.Agent, Agents: pinned}
	if err != nil && asked {
		return err
	}
	var titles []string
	for _, name := range judgingAgents(choice) {
		titles = append(titles, agent.Title(name))
	}
	if len(titles) == 0 {
		return nil
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, agentOffer, strings.Join(titles, " or "))
	switch {
	case options.dryRun:
		return nil
	case !asked && (options.yes || !confirm(cmd, "Use it?")):
		fmt.Fprintln(out, "\nThe built-in judge decides for now. To change that: autogate model set agent")
		return nil
	}
	fmt.Fprintln(out)
	if err := a.setModel(cmd, choice, true); err != nil {
		return fmt.Errorf("the gate is installed, but `autogate model set agent` failed: %w", err)
	}
	return nil
}
