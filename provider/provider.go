// Package provider connects the classifier to a model's server: Anthropic,
// Bedrock, Vertex, OpenAI and compatible servers, Ollama, the person's own agent, or a team's autogate.
// Most programs need only Factory, for the Classifier of autogate.Options.
package provider

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"sync"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/provider/agent"
	"github.com/autogate/autogate/internal/provider/anthropic"
	"github.com/autogate/autogate/internal/provider/keys"
	"github.com/autogate/autogate/internal/provider/ollama"
	"github.com/autogate/autogate/internal/provider/openai"
	"github.com/autogate/autogate/internal/provider/team"
)

// New returns the Completer that the settings describe. It sends nothing yet.
func New(config classifier.Config, home string) (classifier.Completer, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	switch config.Provider {
	case classifier.Anthropic:
		return anthropic.New(config)
	case classifier.Bedrock:
		return anthropic.NewBedrock(config, home)
	case classifier.Vertex:
		return anthropic.NewVertex(config)
	case classifier.OpenAI:
		return openai.New(config)
	case classifier.Ollama:
		return ollama.New(config)
	case classifier.Agent:
		return agent.New(config, home)
	}
	return nil, fmt.Errorf("the provider %q takes no plain requests", config.Provider)
}

// Destination says where requests go, for people to read.
func Destination(config classifier.Config) string {
	switch config.Provider {
	case classifier.Anthropic:
		return cmp.Or(config.BaseURL, anthropic.DefaultURL)
	case classifier.Bedrock:
		return anthropic.BedrockURL(config)
	case classifier.Vertex:
		return cmp.Or(config.BaseURL, "Google Vertex AI, project "+config.Project+", region "+config.Region)
	case classifier.OpenAI:
		return cmp.Or(config.BaseURL, openai.DefaultURL)
	case classifier.Ollama:
		return cmp.Or(config.BaseURL, ollama.DefaultURL)
	case classifier.Agent:
		return "the service that " + agent.Title(config.ForHost("").Agent) + " uses"
	}
	return config.BaseURL
}

// KeySource says where the credential comes from, for people to read.
func KeySource(config classifier.Config) string {
	switch variable := keys.Variable(config); {
	case config.APIKeyFile != "":
		return "the file " + config.APIKeyFile
	case variable != "":
		return "the variable " + variable
	case config.Provider == classifier.Bedrock:
		return "your AWS credentials"
	case config.Provider == classifier.Vertex:
		return "Google's Application Default Credentials"
	}
	return "none (apiKeyEnv or apiKeyFile names one)"
}

// Open returns the Classifier that the settings describe. Classifiers with the
// same stateDir share a breaker and a queue; with "" there are none.
func Open(config classifier.Config, home, stateDir string) (classifier.Classifier, error) {
	if config.Provider == classifier.TeamServer {
		return team.New(config, stateDir)
	}
	completer, err := New(config, home)
	if err != nil {
		return nil, err
	}
	return classifier.New(config, completer, stateDir), nil
}

// Factory returns a function that gives the in-process Classifier for the
// settings of the moment, and keeps it until they change. Settings that cannot
// be used give a Classifier that has no verdict and says why.
func Factory(home string) func(classifier.Config) classifier.Classifier {
	return factory(home, filepath.Join(paths.State(home), "model"))
}

// StatelessFactory is Factory without the breaker and the queue, so it writes nothing.
func StatelessFactory(home string) func(classifier.Config) classifier.Classifier {
	return factory(home, "")
}

func factory(home, stateDir string) func(classifier.Config) classifier.Classifier {
	var (
		lock     sync.Mutex
		settings classifier.Config
		current  classifier.Classifier
	)
	return func(config classifier.Config) classifier.Classifier {
		lock.Lock()
		defer lock.Unlock()
		if current == nil || !reflect.DeepEqual(config, settings) {
			opened, err := Open(config, home, stateDir)
			if err != nil {
				return unusable{err}
			}
			settings, current = config, opened
		}
		return current
	}
}

type unusable struct{ err error }

func (u unusable) Classify(context.Context, classifier.Query) classifier.Verdict {
	return classifier.Unavailable("configuration", "the model cannot be used: "+u.err.Error())
}
