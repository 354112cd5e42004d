package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"charm.land/huh/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/internal/setup"
)

// widestText keeps lines readable on a wide terminal.
const widestText = 100

type setupWizard struct {
	ctx     context.Context
	out     io.Writer
	width   int
	sources settings.Sources
}

func runSetupWizard(cmd *cobra.Command, sources settings.Sources) error {
	width, _, err := term.GetSize(os.Stdout.Fd())
	if err != nil || !term.IsTerminal(os.Stdin.Fd()) {
		return errors.New("the wizard needs a terminal. Without one, propose and then apply:\n" + setupForms)
	}
	w := setupWizard{cmd.Context(), cmd.OutOrStdout(), min(max(width, 40), widestText), sources}
	err = w.run()
	if errors.Is(err, huh.ErrUserAborted) || err != nil && w.ctx.Err() != nil {
		fmt.Fprintln(w.out, "Cancelled. Nothing was written.")
		return exitCode(1)
	}
	return err
}

func (w setupWizard) run() error {
	model, destination, err := setupModel(w.sources)
	if err != nil {
		return err
	}
	w.introduce(destination)
	choices, err := w.choose()
	if err != nil {
		return err
	}
	var facts setup.Facts
	var proposal setup.Proposal
	err = w.withProgress(func(progress func(string)) (err error) {
		if facts, err = setup.Scan(w.ctx, w.sources, choices, progress); err != nil {
			return err
		}
		progress("Wording the proposal")
		proposal, _, err = setup.Propose(w.ctx, facts, model)
		return err
	})
	if err != nil {
		return err
	}
	accepted, err := w.review(&proposal, facts.Flagged)
	if err != nil {
		return err
	}
	if !accepted {
		fmt.Fprintln(w.out, "Declined. Nothing was written.")
		return nil
	}
	applied, err := setup.Apply(w.sources, proposal)
	if err == nil {
		w.report(applied)
	}
	return err
}

func (w setupWizard) introduce(destination string) {
	goes := "It all stays on this machine."
	if destination != "" {
		goes = "The names found, and your risky allow rules, go to " + destination + ". No file's text, message or secret does."
	}
	w.section("Setup reads", []string{
		"The project " + w.sources.Project + ": its remotes, branches, and build and deployment files.",
		"Your allow rules, and the commands in your agents' sessions of the last 30 days.",
		"If you choose so: the command words of your shell history, and the remotes of your other repositories.",
	})
	w.section("Where that goes", []string{goes, "Nothing is written before you have reviewed it."})
}

func (w setupWizard) choose() (choices setup.Choices, err error) {
	question := func(title string, into *string, values []string, meanings ...string) *huh.Group {
		options := make([]huh.Option[string], len(values))
		for i, value := range values {
			options[i] = huh.NewOption(fmt.Sprintf("%-12s %s", value, meanings[i]), value)
		}
		return huh.NewGroup(huh.NewSelect[string]().Title(title).Options(options...).Value(into))
	}
	err = w.ask(
		question("What kind of work is this?", &choices.Posture, setup.Postures(),
			"private code, shared systems", "public code, strangers' contributions", "your own projects", "some of each"),
		question("Where should the entries hold?", &choices.Scope, setup.Scopes(), "in all your projects", "in this repository alone"),
		question("How much may setup read?", &choices.Depth, setup.Depths(),
			"the project and agent sessions", "also the command words of shell history", "also the remotes of other repositories"),
	)
	return choices, err
}

func (w setupWizard) ask(groups ...*huh.Group) error {
	return huh.NewForm(groups...).WithWidth(w.width).RunWithContext(w.ctx)
}

// withProgress runs work in the background, and shows its latest step on one line.
func (w setupWizard) withProgress(work func(progress func(step string)) error) error {
	var step atomic.Value
	step.Store("Starting")
	done := make(chan error, 1)
	go func() { done <- work(func(text string) { step.Store(text) }) }()

	const clearLine = "\r\x1b[K"
	defer fmt.Fprint(w.out, clearLine)
	frames, ticks := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), time.Tick(100*time.Millisecond)
	for frame := 0; ; frame++ {
		fmt.Fprintf(w.out, "%s%c %.*s", clearLine, frames[frame%len(frames)], w.width-3, step.Load())
		select {
		case err := <-done:
			return err
		case <-w.ctx.Done():
			return w.ctx.Err()
		case <-ticks:
		}
	}
}

// review shows the proposal, and narrows it to what the person accepts.
func (w setupWizard) review(proposal *setup.Proposal, flagged []setup.Flagged) (accepted bool, err error) {
	w.section("Environment", proposal.Environment)
	w.section("Allow carve-outs", proposal.Allow)
	w.section("Soft blocks", proposal.SoftDeny)
	w.section("Hard blocks", proposal.HardDeny)
	w.section("Notes", proposal.Notes)
	accepted, err = w.confirm("Add these entries?", "They are appended to "+display.Line(paths.UserSettings(w.sources.Home))+", where you can edit them.")
	if err != nil || !accepted || len(proposal.Remove) == 0 {
		return accepted, err
	}

	var risks []string
	for _, text := range proposal.Remove {
		risks = append(risks, text+": "+flagged[slices.IndexFunc(flagged, func(f setup.Flagged) bool { return f.Rule == text })].Why)
	}
	w.section("Risky allow rules", risks)
	remove, err := w.confirm("Remove these allow rules too?", "One in an agent's own file stays there, but autogate no longer honours it.")
	if !remove {
		proposal.Remove = nil
	}
	return true, err
}

func (w setupWizard) confirm(title, description string) (yes bool, err error) {
	err = w.ask(huh.NewGroup(huh.NewConfirm().Title(title).Description(description).Value(&yes)))
	return yes, err
}

func (w setupWizard) section(title string, entries []string) {
	lines := []string{lipgloss.NewStyle().Bold(true).Render(title)}
	for _, entry := range entries {
		if entry != settings.Defaults {
			wrapped := lipgloss.Wrap(display.Line(entry), w.width-len("  - "), "")
			lines = append(lines, "  - "+strings.ReplaceAll(wrapped, "\n", "\n    "))
		}
	}
	if len(lines) == 1 {
		lines = append(lines, "  none")
	}
	_, _ = lipgloss.Fprintln(w.out, strings.Join(lines, "\n")+"\n") // a terminal that is gone fails the next question
}

func (w setupWizard) report(applied setup.Applied) {
	added := 0
	for _, count := range applied.Added {
		added += count
	}
	w.section("Saved", slices.Concat([]string{
		fmt.Sprintf("%s: %d added, %d removed, %d suspended.", applied.Path, added, len(applied.Removed), len(applied.Suspended)),
		`"autogate rules show" prints what is in force.`,
	}, applied.Warnings))
}
