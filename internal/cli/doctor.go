package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/host/adapters"
	"github.com/autogate/autogate/internal/install"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/settings"
)

// checkup is the findings about the gate itself, or about one agent.
type checkup struct {
	Subject  string            `json:"subject"`
	Findings []install.Finding `json:"findings"`
	Notes    []string          `json:"notes,omitempty"`
}

func (a *app) doctorCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "doctor" + agentsUse(),
		Short: "Check that agents really consult the gate here, and say how to fix what fails",
		Long: "Check that agents really consult the gate here, and say how to fix what fails. Run it inside a project.\n\n" +
			"Exit status: 0 if every check passes, else 1.",
		ValidArgs: adapters.Names(),
		RunE: func(cmd *cobra.Command, names []string) error {
			checkups, err := a.examine(cmd, names)
			if err != nil {
				return err
			}
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), checkups)
			} else {
				printCheckups(cmd.OutOrStdout(), checkups)
			}
			for _, checkup := range checkups {
				if slices.ContainsFunc(checkup.Findings, func(f install.Finding) bool { return f.Fix != "" }) {
					return exitCode(1)
				}
			}
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return command
}

func (a *app) examine(cmd *cobra.Command, names []string) ([]checkup, error) {
	site, err := a.site(cmd)
	if err != nil {
		return nil, err
	}
	agents, err := chooseAgents(names, func(agent install.Agent) bool { return agent.Present(site) })
	if err != nil {
		return nil, err
	}
	sources, err := a.here()
	if err != nil {
		return nil, err
	}
	sources.ClaudeFolder = site.Getenv(settings.ClaudeVariable)
	var team []install.Finding
	loaded := settings.Load(sources)
	if loaded.Team.Server != "" {
		team = append(team, checkTeam(cmd.Context(), loaded))
		loaded = settings.Load(sources)
	}
	gate := checkup{"autogate", append([]install.Finding{checkSettings(loaded), a.checkState(), a.checkModel(cmd, loaded)}, team...), loaded.Warnings}
	if !loaded.HasModel && len(loaded.AutoMode.SoftDeny.Custom())+len(loaded.AutoMode.HardDeny.Custom()) > 0 {
		gate.Notes = append(gate.Notes, "prose rules in autoMode need a model: without one, only calls that touch a path, host or program named in them ask")
	}
	if len(agents) == 0 {
		gate.Findings = append(gate.Findings, install.Finding{Check: "agents", Detail: "none found", Fix: "autogate install AGENT"})
	}
	checkups := []checkup{gate}
	for _, agent := range agents {
		checkups = append(checkups, checkup{Subject: agent.Title, Findings: agent.Diagnose(cmd.Context(), site, sources.Project)})
	}
	return checkups, nil
}

func checkSettings(loaded *settings.Settings) install.Finding {
	if loaded.Broken != nil {
		return install.Finding{Check: "settings", Detail: loaded.Broken.Error(), Fix: "repair that line; until then nothing is allowed"}
	}
	return install.Finding{Check: "settings", Detail: fmt.Sprintf("mode %s, enforcement %s", loaded.Mode(""), loaded.Enforcement)}
}

func (a *app) checkState() install.Finding {
	finding := install.Finding{Check: "state", Detail: paths.State(a.home)}
	err := os.MkdirAll(finding.Detail, 0o700)
	if err == nil {
		var trial string
		if trial, err = os.MkdirTemp(finding.Detail, "doctor"); err == nil {
			err = os.Remove(trial)
		}
	}
	if err != nil {
		finding.Detail, finding.Fix = err.Error(), "make "+finding.Detail+" a folder that you can write to"
	}
	return finding
}

func (a *app) checkModel(cmd *cobra.Command, loaded *settings.Settings) install.Finding {
	if !loaded.HasModel {
		return install.Finding{Check: "model", Detail: "none is set, so the built-in judge decides"}
	}
	config, err := loaded.Classifier()
	if err == nil {
		_, err = a.testEach(cmd.Context(), io.Discard, config)
	}
	if err != nil {
		return install.Finding{Check: "model", Detail: err.Error(), Fix: "check how it connects with `autogate model show`, then run `autogate model test`"}
	}
	return install.Finding{Check: "model", Detail: strings.TrimSpace(config.Provider+" "+config.Model) + " answers"}
}

func printCheckups(out io.Writer, checkups []checkup) {
	for _, checkup := range checkups {
		fmt.Fprintln(out, checkup.Subject)
		for _, finding := range checkup.Findings {
			if finding.Fix == "" {
				fmt.Fprintf(out, "  ok    %-10s  %s\n", finding.Check, display.Line(finding.Detail))
			} else {
				fmt.Fprintf(out, "  FAIL  %-10s  %s\n        %-10s  %s\n", finding.Check, display.Line(finding.Detail), "fix:", display.Line(finding.Fix))
			}
		}
		for _, note := range checkup.Notes {
			fmt.Fprintf(out, "  note  %s\n", display.Line(note))
		}
	}
}
