package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/gate"
	"github.com/autogate/autogate/internal/host/adapters"
	"github.com/autogate/autogate/internal/redact"
)

// checkHost stands in the log for the calls that no agent made.
const checkHost = "check"

var errUnquoted = errors.New("put the command in quotes, as one argument")

type checkFlags struct {
	asJSON, headless, showPrompt            bool
	said                                    []string
	mode, settings, tool, input, transcript string
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [flags] 'COMMAND'",
		Short: "Show what the gate would answer, without running anything",
		Long: "Show what the gate would answer to a shell command or another tool call, and why. Nothing is run.\n\n" +
			"Exit status: 0 allow, 2 deny, 3 ask or defer, 1 misuse.",
		Example: `  autogate check 'git reset --hard'
  autogate check --user 'publish it to npm' 'npm publish'
  autogate check --tool Read --input '{"file_path": "~/.ssh/id_ed25519"}'`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.check(cmd, &f, args) },
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if cmd.Flags().NArg() > 0 {
			return fmt.Errorf("%w. If it belongs to the command, %w", err, errUnquoted)
		}
		return err
	})
	flags := cmd.Flags()
	flags.BoolVar(&f.asJSON, "json", false, "print the decision record")
	flags.StringArrayVar(&f.said, "user", nil, "`text` that the person said (repeatable)")
	flags.StringVar(&f.mode, "mode", "", modeUsage)
	flags.StringVar(&f.settings, "settings", "", settingsUsage)
	flags.BoolVar(&f.headless, "headless", false, "answer as if nobody could be asked")
	flags.StringVar(&f.tool, "tool", "Bash", "the tool's `name`")
	flags.StringVar(&f.input, "input", "", "the tool's input, as a `JSON` object")
	flags.StringVar(&f.transcript, "transcript", "", "an agent's transcript `file`, as the conversation so far")
	flags.BoolVar(&f.showPrompt, "show-prompt", false, "print what a model would be sent, and send nothing")
	return cmd
}

func (a *app) check(cmd *cobra.Command, f *checkFlags, args []string) error {
	request, err := f.request(args)
	if err != nil {
		return err
	}
	options := autogate.Options{Home: a.home, SettingsFile: f.settings, Mode: decision.Mode(f.mode), Ephemeral: f.showPrompt}
	checker, err := newGate(options, gate.Wiring{NeverRuns: true})
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if f.showPrompt {
		config, query, err := checker.Query(cmd.Context(), request)
		if err == nil {
			printPrompt(out, classifier.Render(config, query))
		}
		return err
	}
	d := checker.Decide(cmd.Context(), request)
	if f.asJSON {
		fmt.Fprintf(out, "%s\n", audit.AppendRecord(nil, &d))
	} else {
		printDecision(out, &d)
	}
	switch d.Decision {
	case decision.Allow:
		return nil
	case decision.Deny:
		return exitCode(2)
	}
	return exitCode(3)
}

func (f *checkFlags) request(args []string) (autogate.Request, error) {
	request := autogate.Request{Tool: f.tool, Input: []byte(f.input), Host: autogate.Host{Name: checkHost, Headless: f.headless}}
	var err error
	switch {
	case len(args) > 1:
		return request, errUnquoted
	case len(args) == 1 && (f.input != "" || f.tool != "Bash" && f.tool != "PowerShell"):
		return request, errors.New("give either a command, or --tool with --input")
	case len(args) == 1:
		request.Input, err = json.Marshal(map[string]string{"command": args[0]}, jsontext.AllowInvalidUTF8(true))
	case f.input == "":
		return request, errors.New("give a command, as in: autogate check 'git status', or --tool with --input")
	default:
		if err = json.Unmarshal(request.Input, new(map[string]any)); err != nil {
			err = fmt.Errorf("--input is not a JSON object: %w", err)
		}
	}
	if err != nil {
		return request, err
	}
	request.Session.History, err = f.conversation()
	return request, err
}

// conversation is the transcript, followed by what --user adds.
func (f *checkFlags) conversation() (events history.List, err error) {
	if f.transcript != "" {
		adapter, err := adapters.Recognize(f.transcript)
		if err == nil {
			_, err = adapter.Open(f.transcript).Read("", func(event history.Event) { events = append(events, event) })
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the transcript: %w", err)
		}
	}
	for _, text := range f.said {
		events = append(events, history.Event{Kind: history.Person, Text: text})
	}
	return events, nil
}

func printDecision(out io.Writer, d *autogate.Decision) {
	safe := func(text string) string { return display.Line(redact.Text(text)) }
	fmt.Fprintf(out, "%s: %s\n", d.Decision, safe(d.Reason))
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row := func(label, text string) {
		if text != "" {
			fmt.Fprintf(table, "  %s\t%s\n", label, safe(text))
		}
	}
	row("step", strings.TrimSpace(string(d.Layer)+" "+d.FastPath+d.Model))
	row("rule", d.Rule)
	row("withheld", string(d.Withheld))
	for _, line := range effectLines(d.Effects) {
		row("effect", line)
	}
	row("next", d.Hint)
	for _, warning := range d.Warnings {
		row("warning", warning)
	}
	table.Flush()
}

// effectLines describes the gravest effects, each once.
func effectLines(effects []effect.Effect) (lines []string) {
	const most = 12
	for _, e := range slices.SortedStableFunc(slices.Values(effects), func(a, b effect.Effect) int { return gravity(b) - gravity(a) }) {
		what := cmp.Or(e.Summary, strings.TrimSpace(string(e.Action)+" "+e.Target))
		line := fmt.Sprintf("%s (%s): %s", e.Kind, strings.TrimSuffix(string(e.Risk)+", "+string(e.Category), ", "), what)
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(lines) > most {
		return append(lines[:most], "… and more: see --json")
	}
	return lines
}

func gravity(e effect.Effect) int {
	switch {
	case e.Floor == effect.FloorDeny || e.Risk == effect.Hard:
		return 5
	case e.Floor == effect.FloorAsk:
		return 4
	case e.Routine():
		return 0
	case e.Irreversible:
		return 3
	case e.Risk == effect.Soft:
		return 2
	}
	return 1
}

func printPrompt(out io.Writer, requests []classifier.Request) {
	for i, request := range requests {
		if i == 0 {
			fmt.Fprintf(out, "===== system =====\n%s\n", display.Block(request.System))
		}
		fmt.Fprintf(out, "===== user, stage %d =====\n%s\n", request.Stage, display.Block(request.User()))
	}
}
