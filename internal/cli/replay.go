package cli

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/gate"
	"github.com/autogate/autogate/internal/replay"
	"github.com/autogate/autogate/internal/report"
	"github.com/autogate/autogate/provider"
)

// replaying is one run of the replay command.
type replaying struct {
	reporter
	cmd            *cobra.Command
	home, settings string
	withModel, yes bool
	found          replay.Found
}

func (a *app) replayCommand() *cobra.Command {
	r := &replaying{}
	r.cmd = &cobra.Command{
		Use:   "replay [FILE|DIR...]",
		Short: "Show what the gate would have done in past sessions",
		Long: "Show what the gate would have done in your agents' past sessions, or in the given transcripts.\n" +
			"Nothing is run or changed, and no model is called without --model.",
		Example: "  autogate replay --html replay.html\n  autogate replay --settings stricter.json",
		RunE: func(_ *cobra.Command, paths []string) error {
			r.home = a.home
			config, err := a.modelConfig(r.settings)
			if err != nil {
				return err
			}
			if r.withModel && !config.Configured() {
				return errors.New("--model needs a model: choose one with `autogate model set`")
			}
			if err := r.find(paths); err != nil {
				return err
			}
			return r.report(r.cmd, func() error { return r.gather(config) })
		},
	}
	r.addFlags(r.cmd)
	flags := r.cmd.Flags()
	flags.StringVar(&r.settings, "settings", "", "add a settings `file`, and show which decisions it flips")
	flags.BoolVar(&r.withModel, "model", false, "ask the configured model, after a cost estimate")
	flags.BoolVarP(&r.yes, "yes", "y", false, "accept the cost estimate")
	return r.cmd
}

func (r *replaying) find(paths []string) (err error) {
	if len(paths) == 0 {
		r.found, paths = replay.FindAll(r.home), []string{r.home}
	} else if r.found, err = replay.Find(paths); err != nil {
		return err
	}
	if r.warn(r.found.Skipped); len(r.found.Sessions) == 0 {
		r.cmd.PrintErrln(display.Line("No sessions of a supported agent found in " + display.List(paths, 3) + "."))
	}
	return nil
}

func (r *replaying) warn(problems []error) {
	for _, problem := range problems {
		printWarnings(r.cmd, []string{problem.Error()})
	}
}

func (r *replaying) gather(config classifier.Config) error {
	jobs := runtime.GOMAXPROCS(0)
	if r.withModel {
		if err := r.agreeToCost(); err != nil {
			return err
		}
		jobs = config.WithDefaults().MaxConcurrent
	}
	s := r.summary
	if r.settings != "" {
		s.Flips = &report.Tally{}
	}
	unread, err := r.play(jobs, func() modelFactory { return provider.StatelessFactory(r.home) }, r.add)
	r.warn(unread)
	if s.Sessions = len(r.found.Sessions); s.Sessions > 0 && s.Calls == 0 && err == nil {
		r.cmd.PrintErrln("These sessions hold no tool calls.")
	}
	s.Notes = append(s.Notes, "Facts about files and git come from today's disk, which may differ from what the agent saw.")
	if config.Configured() && !r.withModel {
		s.Notes = append(s.Notes, fmt.Sprintf("No model was called: the built-in judge answered %d calls in its place. Add --model to ask yours.", s.Judged))
	}
	return err
}

type modelFactory = func(classifier.Config) classifier.Classifier

// play replays the sessions once. With --settings, the policy without that file is the baseline.
func (r *replaying) play(jobs int, models func() modelFactory, visit func(answer, before *decision.Record)) (unread []error, err error) {
	options := func(settings string) gate.Options {
		return gate.Options{Home: r.home, SettingsFile: settings, Classifier: models()}
	}
	run := &replay.Run{Gate: options(r.settings), Jobs: jobs, Visit: visit}
	if !r.withModel {
		run.Judge = gate.BuiltInJudge
	}
	if r.settings != "" {
		run.Baseline = new(options(""))
	}
	defer debug.SetGCPercent(debug.SetGCPercent(300)) // the live heap is small, so the default collects all the time
	size := float64(max(r.found.Size(), 1))
	defer progressBar(func() float64 { return float64(run.Done.Load()) / size })()
	return run.Play(r.cmd.Context(), r.found.Sessions)
}

// agreeToCost replays the sessions with a stand-in for the model, and asks whether to go on.
func (r *replaying) agreeToCost() error {
	var estimate replay.Estimate
	_, err := r.play(runtime.GOMAXPROCS(0), func() modelFactory { return estimate.Classifier }, func(_, _ *decision.Record) {})
	if err != nil || estimate.Least.Requests == 0 {
		return err
	}
	least, most := estimate.Least, estimate.Most
	for _, model := range estimate.Models {
		r.cmd.PrintErrln(display.Line("Calls and conversations would go, redacted, to " + strings.TrimSpace(model.Model+" at "+provider.Destination(model)) + "."))
	}
	cost := fmt.Sprintf("$%.2f to $%.2f", least.CostUSD, most.CostUSD)
	if most.CostUSD == 0 {
		cost = "unknown (classifier.prices can name the model's price)"
	}
	r.cmd.PrintErrf("Estimate, before any cache: %d to %d requests, %d to %d input tokens, cost %s.\n", least.Requests, most.Requests, least.InputTokens, most.InputTokens, cost)
	out := r.cmd.OutOrStdout()
	r.cmd.SetOut(r.cmd.ErrOrStderr()) // the question is no part of the report
	defer r.cmd.SetOut(out)
	if !r.yes && !confirm(r.cmd, "Send them?") {
		return errors.New("nothing was sent; --yes accepts the estimate")
	}
	return nil
}
