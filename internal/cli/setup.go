package cli

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/internal/setup"
	"github.com/autogate/autogate/provider"
)

const setupForms = `  autogate setup [--request-id UUID] [--wizard] [posture=work|open-source|hobby|mixed] [scope=user|project] [depth=project|history|repos] --propose
  autogate setup [--request-id UUID] [--apply-target user|project] --expect-sha256 HEX64 --apply-file ABSOLUTE_PATH`

func (a *app) setupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "setup",
		Short: "Propose autoMode settings from a scan; nothing is written before review",
		Long: "Alone, setup is a wizard. For programs, --propose saves a proposal and prints its path and hash,\n" +
			"and --apply-file applies exactly those bytes. Arguments must come in the order shown;\na choice that is left out takes its first value.",
		Example: "  autogate setup\n" + setupForms,
		// The order of the arguments is part of the protocol, and an error must not echo them.
		DisableFlagParsing: true,
		PersistentPreRun:   func(*cobra.Command, []string) {},
		RunE:               a.setup,
	}
}

// setupReply is what the two protocol steps print.
type setupReply struct {
	Version   int    `json:"version"`
	OK        bool   `json:"ok"`
	RequestID string `json:"requestId,omitzero"`

	*setup.Error `json:",inline"`

	// Path is the proposal's after --propose, and the settings file's after --apply-file.
	Path     string          `json:"path,omitzero"`
	SHA256   string          `json:"sha256,omitzero"`
	Source   string          `json:"source,omitzero"`
	Proposal *setup.Proposal `json:"proposal,omitzero"`

	*setup.Applied `json:",inline"`
}

func (a *app) setup(cmd *cobra.Command, args []string) error {
	request, err := parseSetupArgs(args)
	if request.help {
		return cmd.Help()
	}
	a.home = request.home
	sources, sourcesErr := a.setupSources()
	if sourcesErr != nil {
		return sourcesErr
	}
	defer catchInterrupts(cmd)()
	reply := setupReply{Version: 1, RequestID: request.id}
	switch {
	case err != nil:
	case request.file != "":
		var applied setup.Applied
		if applied, err = setup.ApplyFile(sources, request.file, request.sum, request.target); err == nil {
			reply.Applied, reply.Path = &applied, applied.Path
		}
	case request.choices != setup.Choices{}:
		err = reply.propose(cmd.Context(), sources, request.choices)
	default:
		return runSetupWizard(cmd, sources)
	}
	reply.OK = err == nil
	reply.Error, _ = errors.AsType[*setup.Error](err)
	return errors.Join(err, printJSON(cmd.OutOrStdout(), reply))
}

func (a *app) setupSources() (settings.Sources, error) {
	cwd, err := os.Getwd()
	err = errors.Join(err, a.resolveHome())
	return settings.Sources{Home: a.home, Project: settings.Checkout(a.home, cwd)}, err
}

func (r *setupReply) propose(ctx context.Context, sources settings.Sources, choices setup.Choices) error {
	model, _, err := setupModel(sources)
	if err != nil {
		return err
	}
	facts, err := setup.Scan(ctx, sources, choices, func(string) {})
	if err != nil {
		return err
	}
	proposal, byModel, err := setup.Propose(ctx, facts, model)
	if err != nil {
		return err
	}
	if r.Path, r.SHA256, err = setup.Save(proposal); err != nil {
		return err
	}
	r.Proposal, r.Source = &proposal, "scan"
	if byModel {
		r.Source = "model"
	}
	return nil
}

// setupModel returns the configured model and where it is, or nil if there is none that takes plain requests.
func setupModel(sources settings.Sources) (model setup.Model, destination string, err error) {
	loaded, err := setup.Load(sources)
	if err != nil {
		return nil, "", err
	}
	config, err := loaded.Classifier()
	if err != nil {
		return nil, "", setup.Refuse(setup.BrokenSettings, "fix the settings first: %v", err)
	}
	if !config.Configured() || config.Provider == classifier.TeamServer {
		return nil, "", nil
	}
	completer, err := provider.New(config, sources.Home)
	if err != nil {
		return nil, "", setup.Refuse(setup.BrokenSettings, "the configured model cannot be used: %v", err)
	}
	return classifier.New(config, completer, ""), cmp.Or(config.Model, "the model") + " at " + withoutPassword(provider.Destination(config)), nil
}
