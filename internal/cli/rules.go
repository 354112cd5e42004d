package cli

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/rule"
	"github.com/autogate/autogate/internal/settings"
)

type rulesOptions struct {
	*app
	file   string
	asJSON bool
}

func (a *app) rulesCommand() *cobra.Command {
	o := &rulesOptions{app: a}
	command := parentCommand("rules", "Print and check the rules")
	command.PersistentFlags().BoolVar(&o.asJSON, "json", false, "print JSON")
	command.PersistentFlags().StringVar(&o.file, "settings", "", settingsUsage)
	command.AddCommand(
		&cobra.Command{Use: "defaults", Short: "Print the shipped autoMode entries", Args: cobra.NoArgs, RunE: o.defaults},
		&cobra.Command{Use: "show", Short: "Print the rules in force here, with their sources", Args: cobra.NoArgs, RunE: o.show},
		&cobra.Command{Use: "lint", Short: "List mistakes in the settings; exit 1 if there are any", Args: cobra.NoArgs, RunE: o.lint},
	)
	return command
}

func (o *rulesOptions) load() (*settings.Settings, error) {
	sources, err := o.here()
	sources.File, sources.ClaudeFolder = o.file, os.Getenv(settings.ClaudeVariable)
	return settings.Load(sources), err
}

// sectionsOf lists a policy's sections in the order of settings.AutoMode.Sections.
func sectionsOf(policy classifier.Policy) [4][]string {
	return [...][]string{policy.Environment, policy.Allow, policy.SoftDeny, policy.HardDeny}
}

func (o *rulesOptions) defaults(cmd *cobra.Command, _ []string) error {
	if o.asJSON {
		return printJSON(cmd.OutOrStdout(), classifier.Defaults())
	}
	printLists(cmd.OutOrStdout(), proseLists(&settings.Settings{}))
	return nil
}

// ruleList is one list of the settings as it is in force.
type ruleList struct {
	Key     string      `json:"key"`
	Entries []ruleEntry `json:"entries"`
}

type ruleEntry struct {
	Text   string `json:"text"`
	Source string `json:"source,omitzero"`
	File   string `json:"file,omitzero"`
	// Inactive says why the entry does not count.
	Inactive string `json:"inactive,omitzero"`
}

func entriesOf(rules []rule.Rule, inactive string) (entries []ruleEntry) {
	for _, r := range rules {
		entries = append(entries, ruleEntry{r.Text, r.Origin.Source, r.Origin.File, inactive})
	}
	return entries
}

func permissionLists(loaded *settings.Settings) []ruleList {
	allow := entriesOf(loaded.Rules.Allow, "")
	for i := range allow {
		if loaded.Mode("") == decision.ModeAuto && rule.SuspendedInAuto(allow[i].Text, loaded.AutoMode.ClassifyAllShell) {
			allow[i].Inactive = "suspended in auto mode"
		}
	}
	var directories []ruleEntry
	for _, directory := range loaded.Directories {
		directories = append(directories, ruleEntry{Text: directory})
	}
	for _, directory := range loaded.UntrustedDirectories {
		directories = append(directories, ruleEntry{Text: directory, Inactive: "not trusted"})
	}
	return []ruleList{
		{"permissions.deny", entriesOf(loaded.Rules.Deny, "")},
		{"permissions.ask", entriesOf(loaded.Rules.Ask, "")},
		{"permissions.allow", slices.Concat(allow, entriesOf(loaded.Suspended, "suspended"), entriesOf(loaded.UntrustedRules, "not trusted"))},
		{"permissions.additionalDirectories", directories},
		{"effectiveMaxPermission ask", entriesOf(loaded.Ceilings(decision.Ask), "")},
		{"effectiveMaxPermission deny", entriesOf(loaded.Ceilings(decision.Deny), "")},
	}
}

func proseLists(loaded *settings.Settings) (lists []ruleList) {
	spliced := sectionsOf(loaded.Policy().Spliced())
	for i, section := range loaded.AutoMode.Sections() {
		list := ruleList{Key: "autoMode." + section.Key}
		written := slices.DeleteFunc(entriesOf(*section.Entries, ""), func(e ruleEntry) bool { return e.Text == settings.Defaults })
		for _, text := range spliced[i] {
			entry := ruleEntry{Text: text, Source: "default"}
			if len(written) > 0 && written[0].Text == text {
				entry, written = written[0], written[1:]
			}
			list.Entries = append(list.Entries, entry)
		}
		lists = append(lists, list)
	}
	return lists
}

func printLists(out io.Writer, lists []ruleList) {
	gap := ""
	for _, list := range lists {
		if len(list.Entries) == 0 {
			continue
		}
		fmt.Fprintf(out, "%s%s\n", gap, list.Key)
		gap = "\n"
		for i, entry := range list.Entries {
			if entry.Source != "" && (i == 0 || entry.Source != list.Entries[i-1].Source || entry.File != list.Entries[i-1].File) {
				source := "  " + entry.Source
				if entry.File != "" {
					source += ": " + display.Line(entry.File)
				}
				fmt.Fprintln(out, source)
			}
			text := display.Line(entry.Text)
			if entry.Inactive != "" {
				text += "  (" + entry.Inactive + ")"
			}
			fmt.Fprintln(out, "    -", text)
		}
	}
}

func (o *rulesOptions) show(cmd *cobra.Command, _ []string) error {
	loaded, err := o.load()
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	lists := append(permissionLists(loaded), proseLists(loaded)...)
	printWarnings(cmd, loaded.Warnings)
	if o.asJSON {
		err = printJSON(out, map[string]any{
			"version": 1, "mode": loaded.Mode(""), "enforcement": loaded.Enforcement,
			"classifyAllShell": loaded.AutoMode.ClassifyAllShell, "lists": lists,
		})
	} else {
		fmt.Fprintf(out, "mode %s, enforcement %s, classifyAllShell %t\n\n", loaded.Mode(""), loaded.Enforcement, loaded.AutoMode.ClassifyAllShell)
		printLists(out, lists)
	}
	if loaded.Broken != nil {
		return fmt.Errorf("nothing is allowed until this is fixed: %w", loaded.Broken)
	}
	return err
}

func (o *rulesOptions) lint(cmd *cobra.Command, _ []string) error {
	loaded, err := o.load()
	if err != nil {
		return err
	}
	out, findings := cmd.OutOrStdout(), loaded.Lint()
	mistaken := slices.ContainsFunc(findings, func(f settings.Finding) bool { return f.Level != settings.Note })
	if o.asJSON {
		err = printJSON(out, map[string]any{"version": 1, "findings": findings})
	} else {
		for _, finding := range findings {
			fmt.Fprintf(out, "%s: %s\n", finding.Level, display.Line(finding.Message))
		}
		if !mistaken {
			fmt.Fprintf(out, "No mistakes. Files read: %d.\n", len(loaded.Files))
		}
	}
	if mistaken && err == nil {
		return exitCode(1)
	}
	return err
}
