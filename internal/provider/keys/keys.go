// Package keys finds the key of a model's API. It links no network code, so the hook can use it.
package keys

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/classifier"
)

// Variable names the variable that holds the key, if any. A vendor's usual
// one counts only at the vendor's own address, so that a key is never sent to
// another server unasked.
func Variable(config classifier.Config) string {
	if config.APIKeyEnv != "" {
		return config.APIKeyEnv
	}
	own := func(domain string) bool { return config.BaseURL == "" || IsAt(config.BaseURL, domain) }
	switch {
	case config.Provider == classifier.Anthropic && own("api.anthropic.com"):
		return "ANTHROPIC_API_KEY"
	case config.Provider == classifier.OpenAI && own("api.openai.com"):
		return "OPENAI_API_KEY"
	}
	return ""
}

// IsAt reports whether an address is a vendor's own: https at the domain, or at a region below it.
func IsAt(address, domain string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Scheme == "https" && strings.HasSuffix("."+parsed.Hostname(), "."+domain)
}

// Read returns the configured credential, or "" if there is none.
func Read(config classifier.Config) (string, error) {
	if config.APIKeyFile != "" {
		return ReadFile("apiKeyFile", config.APIKeyFile)
	}
	variable := Variable(config)
	if variable == "" {
		return "", nil
	}
	key := strings.TrimSpace(os.Getenv(variable))
	if key == "" {
		return "", fmt.Errorf("the variable %s holds no API key: set it where the agent runs, or set classifier.apiKeyFile", variable)
	}
	return key, nil
}

// ReadFile returns the trimmed text of the file that a setting names. A
// relative path is refused, because it would lead into the agent's project.
func ReadFile(setting, path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("classifier.%s must be an absolute path, or start with ~/", setting)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("classifier.%s: %w", setting, err)
	}
	text := strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF"))
	if text == "" {
		return "", fmt.Errorf("classifier.%s: %s is empty", setting, path)
	}
	return text, nil
}

// ChoosesAccount reports whether a variable may decide whose account the requests go to.
func ChoosesAccount(config classifier.Config, variable string) bool {
	switch {
	case config.APIKeyFile != "":
		return false
	case Variable(config) != "":
		return variable == Variable(config)
	case config.Provider == classifier.Bedrock:
		return config.Profile == "" && strings.HasPrefix(variable, "AWS_") && !strings.HasSuffix(variable, "_REGION")
	}
	return config.Provider == classifier.Vertex && variable == "GOOGLE_APPLICATION_CREDENTIALS"
}
