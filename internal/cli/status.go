package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/install"
	"github.com/autogate/autogate/internal/presence"
	"github.com/autogate/autogate/internal/settings"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{Use: "status", Short: "Show whether the gate is on, what it did today and what waits", Args: cobra.NoArgs, RunE: a.status}
}

func (a *app) status(cmd *cobra.Command, _ []string) error {
	sources, _ := a.here() // the user's own settings still tell most of it
	loaded := settings.Load(sources)
	var stopped *decision.Record
	consulted := false // as through a managed hook, which no settings of the user's show
	counts, err := a.countCalls(time.Now().Add(-24*time.Hour), func(r *decision.Record) {
		if consulted = true; isStop(r) {
			stopped = r
		}
	})
	waiting, waitingErr := a.waiting(time.Now().Add(-offeredFor))
	if err = cmp.Or(err, waitingErr); err != nil {
		return err
	}
	var agents []string
	for _, agent := range install.Agents() {
		if agent.Registered(install.Site{Env: a.hostEnv(cmd)}) {
			agents = append(agents, agent.Title)
		}
	}
	judge, undo := "built in", "on"
	if config, _ := loaded.Classifier(); loaded.HasModel { // doctor says what is wrong with it
		judge = strings.TrimSpace(config.Provider + " " + config.Model)
	}
	if loaded.Undo.Off {
		undo = "off"
	}
	state := describe(presence.Read(a.home))
	if state == gateIsOn && len(agents) == 0 && !consulted {
		state = "No agent is known to use the gate."
	}
	say(cmd, "%s", state)
	say(cmd, "  agents    %s", cmp.Or(strings.Join(agents, ", "), "none in your own settings: run `autogate install`"))
	say(cmd, "  settings  %s, undo %s", checkSettings(loaded).Detail, undo)
	say(cmd, "  rules     %d deny, %d ask, %d allow", len(loaded.Rules.Deny), len(loaded.Rules.Ask), len(loaded.Rules.Allow))
	say(cmd, "  judge     %s", judge)
	say(cmd, "  24 hours  %s", counts)
	if stopped != nil {
		say(cmd, "  stopped   %s: `autogate why %s`", display.Shorten(stopped.Call, 60), stopped.ID)
	}
	if len(waiting) > 0 {
		say(cmd, "  waiting   %s: `autogate approve`", display.Count(len(waiting), "call"))
	}
	return nil
}

func (a *app) whyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "why [ID]",
		Short: "Explain the last question or denial, or any decision",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.findRecord(strings.Join(args, ""), isStop)
			if err == nil {
				say(cmd, "%s  %s  %s  %s", r.ID, r.Time.Local().Format(localTime), r.Host, r.Cwd)
				say(cmd, "%s  %s", r.Tool, r.Call)
				printDecision(cmd.OutOrStdout(), r)
			}
			return err
		},
	}
}
