package classifier

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The providers.
const (
	Anthropic  = "anthropic"
	Bedrock    = "bedrock"
	Vertex     = "vertex"
	OpenAI     = "openai"
	Ollama     = "ollama"
	TeamServer = "autogate"
	// Agent is one of the person's own agent programs.
	Agent = "agent"
)

// The values of Config.Stages.
const (
	StagesBoth     = "both"
	StagesFast     = "fast"
	StagesThinking = "thinking"
)

// Config is the "classifier" object of the settings. A zero field means its
// default, and the zero Config names no model.
type Config struct {
	Provider string `json:"provider,omitzero"`
	Model    string `json:"model,omitzero"`
	// FallbackModels are tried in order when Model is unavailable.
	FallbackModels []string `json:"fallbackModels,omitempty"`
	// ModelByAgentModel maps an agent's model, or a pattern with *, to the model that judges it.
	ModelByAgentModel map[string]string `json:"modelByAgentModel,omitempty"`
	// PermittedModels, when set, holds the only names or patterns that may be used.
	PermittedModels []string `json:"permittedModels,omitempty"`

	// Agent names the agent that judges. Without it, that is the one whose call is being judged.
	Agent  string                  `json:"agent,omitzero"`
	Agents map[string]AgentProgram `json:"agents,omitempty"`

	BaseURL string `json:"baseURL,omitzero"`
	// APIKeyEnv names the variable that holds the key. APIKeyFile, an absolute path, beats it. Settings may start it with "~/".
	APIKeyEnv  string            `json:"apiKeyEnv,omitzero"`
	APIKeyFile string            `json:"apiKeyFile,omitzero"`
	Headers    map[string]string `json:"headers,omitempty"`
	// Proxy and CAFile stand in for the usual variables, which are ignored.
	Proxy  string `json:"proxy,omitzero"`
	CAFile string `json:"caFile,omitzero"`
	// Region is Bedrock's or Vertex's, Project is Vertex's, and Profile is AWS's.
	Region  string `json:"region,omitzero"`
	Project string `json:"project,omitzero"`
	Profile string `json:"profile,omitzero"`
	// APIVersion replaces Anthropic's version header, for gateways that expect an older one.
	APIVersion string   `json:"apiVersion,omitzero"`
	Betas      []string `json:"betas,omitempty"`
	// MaxTokensField is "max_tokens" or "max_completion_tokens", for OpenAI-compatible servers.
	MaxTokensField string `json:"maxTokensField,omitzero"`

	Stages string `json:"stages,omitzero"`
	// SeverityThreshold, from 1 to 100, turns severity mode on: a score at or above it blocks.
	SeverityThreshold       int     `json:"severityThreshold,omitzero"`
	MaxRetries              *int    `json:"maxRetries,omitzero"`
	UnavailableOuterRetries int     `json:"unavailableOuterRetries,omitzero"`
	Stage1TimeoutSeconds    float64 `json:"stage1TimeoutSeconds,omitzero"`
	Stage2TimeoutSeconds    float64 `json:"stage2TimeoutSeconds,omitzero"`
	// MaxConcurrent bounds the calls being judged at once, across processes.
	MaxConcurrent int `json:"maxConcurrent,omitzero"`
	// ContextTokens is the model's context window.
	ContextTokens int `json:"contextTokens,omitzero"`
	// TranscriptTokens is the most that earlier tool calls may take up.
	TranscriptTokens int `json:"transcriptTokens,omitzero"`
	// Evidence shows the model lines of earlier output that name a call's targets. See ShowsEvidence.
	Evidence *bool `json:"evidence,omitzero"`
	// Prices maps a model, or a pattern with *, to its price.
	Prices map[string]Price `json:"prices,omitempty"`

	// OnBlock is "deny" (default) or "ask". OnNoVerdict is "ask" (default) or "deny".
	OnBlock         string `json:"onBlock,omitzero"`
	OnNoVerdict     string `json:"onNoVerdict,omitzero"`
	MaxDenialsInRow int    `json:"maxDenialsInRow,omitzero"`
	MaxDenialsTotal int    `json:"maxDenialsTotal,omitzero"`
}

// AgentProgram is an agent as `autogate model set agent` found it.
type AgentProgram struct {
	// Path is the program's absolute path.
	Path string `json:"path"`
	// Env is its environment. KeyEnv has a digest for each variable that holds a key, which is passed on while it matches.
	Env    map[string]string `json:"env,omitempty"`
	KeyEnv map[string]string `json:"keyEnv,omitempty"`
}

// ForHost settles which agent judges the calls of a host: the named one, the host itself, or else the first.
func (c Config) ForHost(host string) Config {
	if c.Provider != Agent || c.Agent != "" || len(c.Agents) == 0 {
		return c
	}
	c.Agent = host
	if _, pinned := c.Agents[host]; !pinned {
		c.Agent = slices.Min(slices.Collect(maps.Keys(c.Agents)))
	}
	return c
}

// Price is in US dollars per million tokens.
type Price struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cacheRead,omitzero"`
	CacheWrite float64 `json:"cacheWrite,omitzero"`
}

// Configured reports whether the person has chosen a model.
func (c Config) Configured() bool { return c.Provider != "" }

// ShowsEvidence is true by default only where a host judges its own calls, since its model has seen that output already.
func (c Config) ShowsEvidence(host string) bool {
	return *cmp.Or(c.Evidence, new(c.Provider == Agent && c.ForHost(host).Agent == host))
}

// WithDefaults fills in every field that has a default.
func (c Config) WithDefaults() Config {
	c.Stages = cmp.Or(c.Stages, StagesBoth)
	c.MaxRetries = cmp.Or(c.MaxRetries, new(4))
	c.Stage1TimeoutSeconds = cmp.Or(c.Stage1TimeoutSeconds, 60)
	c.Stage2TimeoutSeconds = cmp.Or(c.Stage2TimeoutSeconds, 120)
	c.MaxConcurrent = cmp.Or(c.MaxConcurrent, 8)
	c.TranscriptTokens = cmp.Or(c.TranscriptTokens, 5000)
	c.OnBlock = cmp.Or(c.OnBlock, "deny")
	c.OnNoVerdict = cmp.Or(c.OnNoVerdict, "ask")
	c.MaxDenialsInRow = cmp.Or(c.MaxDenialsInRow, 3)
	c.MaxDenialsTotal = cmp.Or(c.MaxDenialsTotal, 20)
	if c.Provider == Ollama {
		// Ollama sets memory aside for the whole window.
		c.ContextTokens = cmp.Or(c.ContextTokens, 32_768)
	}
	c.ContextTokens = cmp.Or(c.ContextTokens, 200_000)
	return c
}

// Validate names every field that is wrong.
func (c Config) Validate() error {
	problems := []error{
		oneOf("provider", c.Provider, Anthropic, Bedrock, Vertex, OpenAI, Ollama, TeamServer, Agent),
		oneOf("stages", c.Stages, StagesBoth, StagesFast, StagesThinking),
		oneOf("onBlock", c.OnBlock, "deny", "ask"),
		oneOf("onNoVerdict", c.OnNoVerdict, "ask", "deny"),
		oneOf("maxTokensField", c.MaxTokensField, "max_tokens", "max_completion_tokens"),
		within("maxRetries", *c.WithDefaults().MaxRetries, 100),
		within("unavailableOuterRetries", c.UnavailableOuterRetries, 10),
		within("severityThreshold", c.SeverityThreshold, 100),
		within("stage1TimeoutSeconds", c.Stage1TimeoutSeconds, 3600),
		within("stage2TimeoutSeconds", c.Stage2TimeoutSeconds, 3600),
		within("maxConcurrent", c.MaxConcurrent, 1024),
		within("contextTokens", c.ContextTokens, 100_000_000),
		within("transcriptTokens", c.TranscriptTokens, 100_000_000),
		within("maxDenialsInRow", c.MaxDenialsInRow, 1_000_000),
		within("maxDenialsTotal", c.MaxDenialsTotal, 1_000_000),
		needs(c.Provider != "" || c.Model == "", "provider", "a model is named"),
		needs(c.Model != "" || c.Provider == "" || c.Provider == TeamServer || c.Provider == Agent, "model", "a provider is named"),
		needs(c.BaseURL != "" || c.Provider != TeamServer, "baseURL", "the provider is a team server"),
		needs(c.Region != "" || c.Provider != Bedrock && c.Provider != Vertex, "region", "the provider is "+c.Provider),
		needs(c.Project != "" || c.Provider != Vertex, "project", "the provider is vertex"),
	}
	if c.Provider == Agent {
		problems = append(problems, c.agentProblems()...)
	}
	if c.BaseURL != "" && !strings.HasPrefix(c.BaseURL, "https://") && !strings.HasPrefix(c.BaseURL, "http://") {
		problems = append(problems, errors.New("classifier.baseURL must start with https:// or http://"))
	}
	for _, model := range slices.Concat([]string{c.Model}, c.FallbackModels, slices.Sorted(maps.Values(c.ModelByAgentModel))) {
		if model != "" && !c.permits(model) {
			problems = append(problems, fmt.Errorf("model %q is not in classifier.permittedModels (%s)", model, strings.Join(c.PermittedModels, ", ")))
		}
	}
	return errors.Join(problems...)
}

func (c Config) agentProblems() []error {
	_, pinned := c.Agents[c.ForHost("").Agent]
	problems := []error{
		needs(pinned, strings.TrimSuffix("agents."+c.Agent, "."), "the provider is agent: run `autogate model set agent`"),
		needs(c.Agent != "" || c.Model == "" && len(c.FallbackModels) == 0, "agent", "a model is named, since each agent has its own"),
		needs(c.Model != "" || len(c.PermittedModels) == 0, "model", "only some models are permitted"),
	}
	if c.BaseURL+c.APIKeyEnv+c.APIKeyFile+c.Region+c.Project+c.Profile != "" {
		problems = append(problems, errors.New("the provider agent takes no address, key, region, project or profile: the agent uses its own"))
	}
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		if !filepath.IsAbs(c.Agents[name].Path) {
			problems = append(problems, fmt.Errorf("classifier.agents.%s.path must be an absolute path", name))
		}
	}
	return problems
}

func oneOf(key, value string, valid ...string) error {
	if value == "" || slices.Contains(valid, value) {
		return nil
	}
	return fmt.Errorf("classifier.%s is %q: use one of %s", key, value, strings.Join(valid, ", "))
}

func within[N int | float64](key string, value, most N) error {
	if value >= 0 && value <= most {
		return nil
	}
	return fmt.Errorf("classifier.%s is %v: use a number from 0 to %v", key, value, most)
}

func needs(met bool, key, when string) error {
	if met {
		return nil
	}
	return fmt.Errorf("classifier.%s is needed when %s", key, when)
}

func (c Config) permits(model string) bool {
	return len(c.PermittedModels) == 0 ||
		slices.ContainsFunc(c.PermittedModels, func(pattern string) bool { return matches(pattern, model) })
}

// models lists the models to try for an agent's model, first choice first.
func (c Config) models(agentModel string) []string {
	mapped, _ := lookUp(c.ModelByAgentModel, agentModel)
	models := []string{cmp.Or(mapped, c.Model)}
	for _, model := range c.FallbackModels {
		if !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	return models
}

func (c Config) timeout(stage int) time.Duration {
	if stage == 1 {
		return time.Duration(c.Stage1TimeoutSeconds * float64(time.Second))
	}
	return time.Duration(c.Stage2TimeoutSeconds * float64(time.Second))
}

// lookUp finds a model's own entry, or else that of the longest pattern that matches it.
func lookUp[V any](table map[string]V, model string) (V, bool) {
	best := model
	if _, exact := table[model]; !exact {
		best = ""
		for _, pattern := range slices.Sorted(maps.Keys(table)) {
			if len(pattern) > len(best) && matches(pattern, model) {
				best = pattern
			}
		}
	}
	value, ok := table[best]
	return value, ok
}

// matches lets * span the slashes in names such as "vendor/model".
func matches(pattern, model string) bool {
	ok, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(model, "/", "\x00"))
	return ok || pattern == model
}
