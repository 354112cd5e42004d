package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/provider/agent"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/settings"
)

func (a *app) modelSetCommand() *cobra.Command {
	var (
		choice  classifier.Config
		timeout time.Duration
		noTest  bool
	)
	command := &cobra.Command{
		Use:   "set PROVIDER MODEL | set agent [" + strings.Join(agent.Names(), "|") + "] [MODEL]",
		Short: "Test a model, and save it if it passes",
		Example: `  autogate model set agent
  autogate model set agent claude haiku
  autogate model set anthropic claude-sonnet-5-5
  autogate model set ollama qwen3:8b
  autogate model set openai my-model --base-url http://127.0.0.1:8080/v1`,
		Args: cobra.MaximumNArgs(3),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, field := range []*string{&choice.Provider, &choice.Agent, &choice.Model} {
				if field == &choice.Agent && choice.Provider != classifier.Agent {
					continue
				}
				if *field == "" && len(args) > 0 {
					*field, args = args[0], args[1:]
				}
			}
			if choice.Provider == "" || len(args) > 0 {
				return errors.New("name one provider and one model, as in: autogate model set anthropic claude-sonnet-5-5")
			}
			if redact.Contains(choice.APIKeyEnv) || strings.ContainsAny(choice.APIKeyEnv, "-=$ ") {
				return errors.New("--api-key-env takes the name of a variable, such as ANTHROPIC_API_KEY, and not the key")
			}
			if choice.APIKeyFile != "" {
				var err error
				if choice.APIKeyFile, err = filepath.Abs(paths.Expand(a.home, choice.APIKeyFile)); err != nil {
					return err
				}
			}
			choice.Stage1TimeoutSeconds, choice.Stage2TimeoutSeconds = timeout.Seconds(), timeout.Seconds()
			if choice.Provider == classifier.Agent {
				var err error
				if choice.Agents, err = a.pinAgents(choice.Agent, agent.Names()); err != nil {
					return err
				}
			}
			return a.setModel(cmd, choice, !noTest)
		},
	}
	flags := command.Flags()
	flags.StringVar(&choice.Provider, "provider", "", "agent, anthropic, bedrock, vertex, openai (and compatible servers), ollama or autogate")
	flags.StringVar(&choice.Model, "model", "", "the model's name")
	flags.StringVar(&choice.BaseURL, "base-url", "", "the server, if not the provider's own")
	flags.StringVar(&choice.APIKeyEnv, "api-key-env", "", "the `variable` that holds the key")
	flags.StringVar(&choice.APIKeyFile, "api-key-file", "", "the `file` that holds the key")
	flags.StringVar(&choice.Region, "region", "", "the Bedrock or Vertex region")
	flags.StringVar(&choice.Project, "project", "", "the Vertex project")
	flags.StringVar(&choice.Profile, "profile", "", "the AWS profile")
	flags.StringVar(&choice.Stages, "stages", "", "both (default), fast or thinking")
	flags.StringSliceVar(&choice.FallbackModels, "fallback", nil, "`models` to try when the first is unavailable")
	flags.IntVar(&choice.ContextTokens, "context-tokens", 0, "the model's context window")
	flags.DurationVar(&timeout, "timeout", 0, "the deadline of each stage")
	flags.BoolVar(&noTest, "no-test", false, "save without calling the model")
	command.MarkFlagsMutuallyExclusive("api-key-env", "api-key-file")
	return command
}

func (a *app) setModel(cmd *cobra.Command, choice classifier.Config, test bool) error {
	out, file, loaded := cmd.OutOrStdout(), paths.UserSettings(a.home), a.everywhere("")
	if loaded.Broken != nil {
		return loaded.Broken
	}
	if loaded.Locks.Classifier {
		return errors.New("the managed policy locks the model: see autogate model show")
	}
	config, dropped, err := previewModel(file, choice)
	if err != nil {
		return err
	}
	before, _ := loaded.Classifier() // a faulty choice is what this command replaces
	config.PermittedModels = before.PermittedModels
	if err := config.Validate(); err != nil {
		return err
	}

	describeModel(out, config)
	if test {
		failed, err := a.testEach(cmd.Context(), out, config)
		if err != nil && len(failed) >= len(choice.Agents) {
			return fmt.Errorf("%w\nNothing was saved. To save it anyway, add --no-test", err)
		}
		if err != nil {
			maps.DeleteFunc(choice.Agents, func(name string, _ classifier.AgentProgram) bool { return slices.Contains(failed, name) })
			fmt.Fprintf(out, "Left out, so that %s judges in its place:\n%s\n", agent.Title(choice.ForHost("").Agent), display.Block(err.Error()))
		}
	}
	err = settings.UpdateUser(a.home, func(document *jsonc.Document) error {
		_, err := writeModel(document, choice)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "Saved in", display.Line(file))
	if len(dropped) > 0 {
		fmt.Fprintln(out, "Removed what belonged to the earlier choice:", strings.Join(dropped, ", "))
	}
	inForce, err := a.modelConfig("")
	if err == nil && (inForce.Provider != config.Provider || inForce.Model != config.Model || inForce.BaseURL != config.BaseURL) {
		return errors.New("the managed policy overrides this choice: see autogate model show")
	}
	return err
}

// previewModel returns the user's "classifier" object as it would be after the choice.
func previewModel(file string, choice classifier.Config) (config classifier.Config, dropped []string, err error) {
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return config, nil, err
	}
	document, err := jsonc.Parse(data)
	if err == nil {
		dropped, err = writeModel(document, choice)
	}
	if err == nil {
		_, err = document.Get(&config, "classifier")
	}
	if err != nil {
		return config, nil, fmt.Errorf("%s: %w", file, err)
	}
	return config, dropped, nil
}

// writeModel sets the choice's keys, and removes and returns those that it makes stale.
func writeModel(document *jsonc.Document, choice classifier.Config) (dropped []string, err error) {
	var current map[string]any
	if _, err := document.Get(&current, "classifier"); err != nil {
		return nil, err
	}
	var chosen map[string]jsontext.Value
	data, err := json.Marshal(choice, json.Deterministic(true))
	if err = cmp.Or(err, json.Unmarshal(data, &chosen)); err != nil {
		return nil, err
	}

	var stale []string
	address, _ := current["baseURL"].(string)
	if current["provider"] != nil && (current["provider"] != choice.Provider || address != choice.BaseURL) {
		stale = append(endpointKeys(), "model")
	} else if before, _ := current["agent"].(string); choice.Provider == classifier.Agent {
		stale = []string{"agent", "model"}
		if before != choice.Agent {
			stale = append(stale, "fallbackModels", "modelByAgentModel")
		}
	} else if choice.APIKeyEnv != "" {
		stale = []string{"apiKeyFile"} // it would win
	}
	dropped = slices.DeleteFunc(stale, func(key string) bool { return current[key] == nil || chosen[key] != nil })

	for _, key := range slices.Concat([]string{"provider"}, slices.Sorted(maps.Keys(chosen))) {
		if err := document.Set(chosen[key], "classifier", key); err != nil {
			return nil, err
		}
	}
	return dropped, removeModelKeys(document, dropped)
}
