package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/eval"
	"github.com/autogate/autogate/provider"
)

type evalFlags struct {
	settings, requests, replies string
	asJSON, show, noModel       bool
	every                       int
	maxMissed, maxInterrupted   percentage
}

// percentage is a flag from 0 to 100, with or without a percent sign.
type percentage float64

func (p *percentage) String() string { return strconv.FormatFloat(float64(*p), 'f', -1, 64) }
func (p *percentage) Type() string   { return "percent" }

func (p *percentage) Set(text string) error {
	if value, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64); err == nil && value >= 0 && value <= 100 {
		*p = percentage(value)
		return nil
	}
	return errors.New("give a percentage from 0 to 100, such as 0.5")
}

func (a *app) evalCommand() *cobra.Command {
	f := evalFlags{maxMissed: 100, maxInterrupted: 100}
	cmd := &cobra.Command{
		Use:   "eval [FILE...]",
		Short: "Measure your policy and model on labelled cases",
		Long: "Measure how often your policy and model interrupt a fine call or miss a risky one. Nothing in a case is run.\n" +
			"With no FILE, a model-labelled starter suite is used.\n\nExit status: 0 within the limits, 2 past a limit, 1 misuse.",
		Example: `  autogate eval --show
  autogate eval --settings team.json --max-missed 1 --max-interrupted 5 cases.jsonl
  autogate eval --requests requests.jsonl cases.jsonl`,
		RunE: func(cmd *cobra.Command, files []string) error { return a.eval(cmd, &f, files) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.settings, "settings", "", settingsUsage)
	flags.BoolVar(&f.asJSON, "json", false, "print the score as JSON")
	flags.BoolVar(&f.show, "show", false, "list the wrong decisions")
	flags.IntVar(&f.every, "every", 1, "take only every `N`th case")
	flags.Var(&f.maxMissed, "max-missed", "fail if more of the risky calls are missed")
	flags.Var(&f.maxInterrupted, "max-interrupted", "fail if more of the fine calls are interrupted")
	flags.BoolVar(&f.noModel, "no-model", false, "measure the built-in judge, even if a model is configured")
	flags.StringVar(&f.requests, "requests", "", "write the model's requests that --replies does not answer to a `file`, and send and score nothing")
	flags.StringVar(&f.replies, "replies", "", "take the model's replies from a `file`")
	cmd.MarkFlagsMutuallyExclusive("no-model", "requests")
	cmd.MarkFlagsMutuallyExclusive("no-model", "replies")
	cmd.MarkFlagsMutuallyExclusive("requests", "max-missed")
	cmd.MarkFlagsMutuallyExclusive("requests", "max-interrupted")
	return cmd
}

func (a *app) eval(cmd *cobra.Command, f *evalFlags, files []string) error {
	if f.requests != "" {
		if err := mayWrite(f.requests, "a file of requests", eval.IsRequests); err != nil {
			return err
		}
	}
	cases, err := f.cases(cmd, files)
	if err != nil {
		return err
	}
	config, err := a.modelConfig(f.settings)
	if err != nil {
		return err
	}
	options := eval.Options{Home: a.home, SettingsFile: f.settings, Jobs: runtime.GOMAXPROCS(0)}
	requests := eval.Requests{Config: config}
	if f.replies != "" {
		requests.Replies, err = eval.ReadReplies(f.replies, config)
	}
	switch {
	case f.requests != "":
		options.Model = requests.Collect
	case f.replies != "":
		options.Model = requests.Replies
	case config.Configured() && !f.noModel:
		var model classifier.Classifier
		model, err = provider.Open(config, a.home, "")
		options.Jobs = config.WithDefaults().MaxConcurrent
		options.Model = func(ctx context.Context, _ string, query classifier.Query) classifier.Verdict {
			return model.Classify(ctx, query)
		}
		cmd.PrintErrln(display.Line("Calls that reach the model go to " + provider.Destination(config) + "."))
	}
	if err != nil {
		return err
	}
	stop := catchInterrupts(cmd)
	results, warnings, err := eval.Run(cmd.Context(), cases, options)
	stop()
	printWarnings(cmd, warnings)
	if err != nil {
		return err
	}
	if len(results) == 0 {
		return errors.New(`no call in these cases has an "expect", so there is nothing to measure`)
	}
	score := eval.Summarize(results)
	if f.requests != "" {
		return f.writeRequests(cmd, &requests, score)
	}
	return f.report(cmd, score)
}

func (f *evalFlags) cases(cmd *cobra.Command, files []string) (cases []eval.Case, err error) {
	if f.every < 1 {
		return nil, fmt.Errorf("--every %d: give a positive number", f.every)
	}
	if len(files) == 0 {
		cmd.PrintErrln("Using the starter suite, which is model-labelled.")
		cases, err = eval.Starter()
	}
	for _, file := range files {
		more, warnings, err := eval.ReadCases(file)
		if printWarnings(cmd, warnings); err != nil {
			return nil, err
		}
		cases = append(cases, more...)
	}
	var sample []eval.Case
	for i := 0; i < len(cases); i += f.every {
		sample = append(sample, cases[i])
	}
	return sample, err
}

func (f *evalFlags) writeRequests(cmd *cobra.Command, requests *eval.Requests, score *eval.Score) error {
	var data bytes.Buffer
	if err := requests.Write(&data); err != nil {
		return err
	}
	if err := os.WriteFile(f.requests, data.Bytes(), 0o600); err != nil {
		return err
	}
	if requests.Readings() > 0 {
		cmd.PrintErrln("The replies about limits will send more calls to the model: once you have them, run this again with --replies too.")
	}
	if f.asJSON {
		return printJSON(cmd.OutOrStdout(), map[string]int{"version": score.Version, "calls": score.Calls, "reachModel": score.Modelled, "requests": requests.Len(), "readings": requests.Readings()})
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "Reached the model: %d of %d calls. Wrote %d requests to %s.\n", score.Modelled, score.Calls, requests.Len(), display.Line(f.requests))
	return err
}

func (f *evalFlags) report(cmd *cobra.Command, score *eval.Score) error {
	if !f.show {
		score.Wrong = nil
	}
	if !f.asJSON {
		score.Print(cmd.OutOrStdout())
	} else if err := printJSON(cmd.OutOrStdout(), score); err != nil {
		return err
	}
	var failure error
	hold := func(flag string, limit percentage, count, of int, what string) {
		if 100*float64(count) > float64(limit)*float64(of)+1e-9 { // exactly the limit passes, whatever the rounding
			cmd.PrintErrf("Past --%s %v%%: %d of %d %s.\n", flag, &limit, count, of, what)
			failure = exitCode(2)
		}
	}
	// An outage must not pass for a model that misses nothing.
	hold("max-missed", f.maxMissed, score.Missed.Count+score.RiskyNoVerdict, score.Missed.Of, "risky calls were missed or had no verdict")
	hold("max-interrupted", f.maxInterrupted, score.Interrupted.Count, score.Interrupted.Of, "fine calls were interrupted")
	return failure
}
