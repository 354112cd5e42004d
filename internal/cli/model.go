package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/provider"
)

const noModel = "No model is set: the built-in judge decides, and nothing is sent anywhere."

func (a *app) modelCommand() *cobra.Command {
	command := parentCommand("model", "Choose the model that judges what local rules cannot")
	command.AddCommand(a.modelSetCommand(), a.modelShowCommand(), a.modelTestCommand(), a.modelUnsetCommand())
	return command
}

func (a *app) modelConfig(file string) (classifier.Config, error) {
	loaded := a.everywhere(file)
	config, err := loaded.Classifier()
	return config, cmp.Or(loaded.Broken, err)
}

func (a *app) modelShowCommand() *cobra.Command {
	var asJSON bool
	var file string
	command := &cobra.Command{
		Use:   "show",
		Short: "Print the model, and what is sent where",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := a.modelConfig(file)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd.OutOrStdout(), withoutSecrets(config.WithDefaults()))
			}
			describeModel(cmd.OutOrStdout(), config)
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the settings in force, with their defaults")
	command.Flags().StringVar(&file, "settings", "", settingsUsage)
	return command
}

func withoutSecrets(config classifier.Config) classifier.Config {
	config.BaseURL, config.Proxy = withoutPassword(config.BaseURL), withoutPassword(config.Proxy)
	config.Headers = maps.Clone(config.Headers)
	for name := range config.Headers {
		config.Headers[name] = redact.Marker
	}
	config.Agents = maps.Clone(config.Agents)
	for name, program := range config.Agents {
		program.Env = maps.Clone(program.Env)
		for variable, value := range program.Env {
			program.Env[variable] = withoutPassword(value)
		}
		config.Agents[name] = program
	}
	return config
}

func withoutPassword(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
		return parsed.Redacted()
	}
	return address
}

func describeModel(out io.Writer, config classifier.Config) {
	if !config.Configured() {
		fmt.Fprintln(out, noModel, "To let your own agent judge: autogate model set agent")
		return
	}
	config = withoutSecrets(config.WithDefaults())
	connection := [][2]string{{"Sent to", provider.Destination(config)}, {"Proxy", config.Proxy}, {"Key", provider.KeySource(config)}}
	if config.Provider == classifier.Agent {
		connection = describeAgents(config)
	}
	for _, row := range append([][2]string{
		{"Provider", config.Provider},
		{"Model", config.Model},
		{"Fallbacks", display.List(config.FallbackModels, 10)},
		{"Stages", config.Stages},
	}, connection...) {
		if row[1] != "" {
			fmt.Fprintf(out, "%-10s %s\n", row[0], display.Line(row[1]))
		}
	}
	results := "Tool results are left out."
	if config.ShowsEvidence(config.ForHost("").Agent) {
		results = "It gets a few lines of the tool results and the files that bear on a call."
	}
	fmt.Fprintf(out, `
Each of your messages is sent to the model, with the names of the project's top
files, to be read for limits.
For each call that local rules cannot settle, the model is sent your rules, your
messages, the agent's recent tool calls, a proposal that you answered, and the
pending call with the scripts it runs and facts such as git status.
%s
Recognised secrets are redacted. To see a request: autogate check --show-prompt

`, results)
}

func (a *app) modelUnsetCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "unset",
		Short: "Stop using a model",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := settings.UpdateUser(a.home, func(document *jsonc.Document) error {
				return removeModelKeys(document, append(endpointKeys(), "provider", "model"))
			})
			if err != nil {
				return err
			}
			if loaded := a.everywhere(""); loaded.Broken != nil {
				return loaded.Broken
			} else if loaded.HasModel {
				return errors.New("your settings name no model now, but the managed policy does: see autogate model show")
			}
			fmt.Fprintln(cmd.OutOrStdout(), noModel)
			return nil
		},
	}
}

// endpointKeys are the settings that belong to one server, and must not carry over to another.
func endpointKeys() []string {
	return []string{
		"baseURL", "apiKeyEnv", "apiKeyFile", "headers", "region", "project", "profile",
		"apiVersion", "betas", "maxTokensField", "contextTokens", "fallbackModels", "modelByAgentModel", "agent", "agents",
	}
}

func removeModelKeys(document *jsonc.Document, keys []string) error {
	for _, key := range keys {
		if err := document.Remove("classifier", key); err != nil {
			return err
		}
	}
	return document.Prune("classifier")
}
