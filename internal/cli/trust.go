package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/repoenv"
	"github.com/autogate/autogate/internal/rule"
	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/internal/workspace"
)

func (a *app) trustCommand() *cobra.Command {
	var yes bool
	command := &cobra.Command{
		Use:   "trust [FOLDER]",
		Short: "Review and accept what a repository's settings and specs ask for",
		Long: "A repository's own settings can only tighten the gate. This shows the allow rules, extra folders,\n" +
			"code-running variables and program specs that it asks for, and accepts them. Whatever is added or\n" +
			"changed later needs another look.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := filepath.Abs(filepath.Join(args...))
			if err == nil {
				folder, err = filepath.EvalSymlinks(folder)
			}
			if err != nil {
				return err
			}
			return a.trust(cmd, folder, yes)
		},
	}
	command.Flags().BoolVarP(&yes, "yes", "y", false, "accept without asking")
	command.AddCommand(a.trustListCommand(), a.trustRevokeCommand())
	return command
}

func (a *app) trust(cmd *cobra.Command, folder string, yes bool) error {
	loaded := settings.Load(settings.Sources{Home: a.home, Project: folder, ReadOnly: true})
	if loaded.Broken != nil {
		return loaded.Broken
	}
	asked := settings.Grants{Directories: loaded.UntrustedDirectories}
	for _, r := range loaded.UntrustedRules {
		asked.Allow = append(asked.Allow, r.Text)
	}
	space := workspace.New(cmd.Context(), workspace.Layout{Home: a.home, Project: folder})
	for _, variable := range repoenv.Find(space, "") {
		asked.Variables = append(asked.Variables, variable.Grant())
	}
	var specs strings.Builder
	for _, file := range loaded.SpecFiles() {
		if !file.Untrusted {
			continue
		}
		if _, err := file.Parse(); err != nil {
			return err
		}
		asked.Programs = append(asked.Programs, file.Grant())
		fmt.Fprintf(&specs, "\n# %s\n%s\n", display.Line(file.Path), display.Block(strings.ReplaceAll(file.Text, "\r\n", "\n")))
	}
	asked.Tidy()
	out, repository := cmd.OutOrStdout(), settings.Repository(a.home, folder)
	if asked.Len() == 0 {
		fmt.Fprintf(out, "Nothing new to trust in %s.\n", display.Line(repository))
		return nil
	}
	fmt.Fprintf(out, "%s asks for:\n", display.Line(repository))
	printGrants(out, asked)
	fmt.Fprint(out, &specs)
	if !yes && !confirm(cmd, "Trust these, here and in this repository's worktrees?") {
		return errors.New("nothing was trusted (--yes accepts without asking)")
	}
	err := settings.UpdateTrust(a.home, repository, func(trusted *settings.Grants) {
		trusted.Allow = append(trusted.Allow, asked.Allow...)
		trusted.Directories = append(trusted.Directories, asked.Directories...)
		trusted.Variables = append(trusted.Variables, asked.Variables...)
		trusted.Programs = append(trusted.Programs, asked.Programs...)
	})
	if err == nil {
		fmt.Fprintln(out, `Trusted. "autogate trust revoke" takes it back.`)
	}
	return err
}

func printGrants(out io.Writer, grants settings.Grants) {
	for _, text := range grants.Allow {
		caution := ""
		if risk := rule.Risk(text); risk != "" {
			caution = "  (careful: " + risk + ")"
		}
		fmt.Fprintf(out, "  allow   %s%s\n", display.Line(text), caution)
	}
	for _, directory := range grants.Directories {
		fmt.Fprintf(out, "  folder  %s  (counts as part of the project)\n", display.Line(directory))
	}
	for _, variable := range grants.Variables {
		fmt.Fprintf(out, "  env     %s  (careful: runs code with every command)\n", display.Line(variable))
	}
	for _, grant := range grants.Programs {
		fmt.Fprintf(out, "  specs   %s  (says what its programs do)\n", display.Line(specName(grant)))
	}
}

func specName(grant string) string { return grant[:max(strings.LastIndexByte(grant, '@'), 0)] }

func (a *app) trustListCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "list",
		Short: "Print what is trusted, by repository",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := cmd.OutOrStdout()
			all, err := settings.ListTrust(a.home)
			if asJSON {
				return errors.Join(err, printJSON(out, all))
			}
			if len(all) == 0 {
				fmt.Fprintln(out, "No repository is trusted.")
			}
			for _, trust := range all {
				fmt.Fprintln(out, display.Line(trust.Repository))
				printGrants(out, trust.Grants)
			}
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func (a *app) trustRevokeCommand() *cobra.Command {
	var folder string
	command := &cobra.Command{
		Use:   "revoke [RULE|FOLDER|NAME=VALUE|SPEC-FILE]...",
		Short: "Take back this repository's trust, or part of it",
		RunE: func(cmd *cobra.Command, texts []string) error {
			folder, err := filepath.Abs(folder)
			if err != nil {
				return err
			}
			repository, revoked := settings.Repository(a.home, folder), 0
			err = settings.UpdateTrust(a.home, repository, func(trusted *settings.Grants) {
				named := func(text string) bool { return len(texts) == 0 || slices.Contains(texts, text) }
				before := trusted.Len()
				trusted.Allow = slices.DeleteFunc(trusted.Allow, named)
				trusted.Directories = slices.DeleteFunc(trusted.Directories, named)
				trusted.Variables = slices.DeleteFunc(trusted.Variables, named)
				trusted.Programs = slices.DeleteFunc(trusted.Programs, func(grant string) bool { return named(specName(grant)) })
				revoked = before - trusted.Len()
			})
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Revoked %d in %s.\n", revoked, display.Line(repository))
			if revoked < len(texts) {
				return errors.New(`not everything named was trusted: see "autogate trust list"`)
			}
			return nil
		},
	}
	command.Flags().StringVar(&folder, "repository", ".", "the repository's folder")
	return command
}
