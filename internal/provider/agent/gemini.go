package agent

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/jsonc"
)

// geminiIdleTool only sets a title. It is left because Google refuses the empty list of tools that Gemini CLI would send.
const geminiIdleTool = "update_topic"

func gemini() program {
	return program{
		name: "gemini", title: "Gemini CLI", login: "gemini", loggedOutStatus: 41, sigils: "@",
		variables: []string{
			"GEMINI_CLI_HOME", "GEMINI_API_KEY", "GEMINI_FORCE_*_STORAGE", "GOOGLE_API_KEY", "GOOGLE_GENAI_*", "GOOGLE_*_BASE_URL", "GOOGLE_CLOUD_*",
		},
		connection: geminiConnection, prepare: prepareGemini, read: readGemini,
	}
}

func geminiFolder(a account) string { return filepath.Join(a.folder("GEMINI_CLI_HOME"), ".gemini") }

func decodeJSONC(data []byte, value any) error { return jsonc.Unmarshal(data, value) }

func geminiConnection(a account) (map[string]any, error) {
	settings, err := readSettings(filepath.Join(geminiFolder(a), "settings.json"), decodeJSONC, "security")
	if security, ok := settings["security"].(object); ok {
		maps.DeleteFunc(security, func(name string, _ any) bool { return name != "auth" })
	}
	return settings, err
}

// prepareGemini gives Gemini CLI a folder of its own, since it always saves the session.
func prepareGemini(_ context.Context, r *run) error {
	settings, err := geminiConnection(r.account)
	if err != nil {
		return err
	}
	off := object{"enabled": false}
	maps.Copy(settings, object{
		"tools": object{"core": []string{geminiIdleTool}}, "hooksConfig": off, "skills": off, "experimental": object{"enableAgents": false},
		"context": object{"includeDirectoryTree": false, "fileName": "no-instructions.md"},
		"general": object{"enableAutoUpdate": false, "maxAttempts": 1}, "privacy": object{"usageStatisticsEnabled": false}, "telemetry": off,
	})
	r.set(map[string]string{"GEMINI_CLI_HOME": r.dir, "GEMINI_SYSTEM_MD": r.path(systemFile), "GEMINI_CLI_NO_RELAUNCH": "true"})
	r.args = []string{"--skip-trust", "--extensions=none", "--output-format=stream-json", "--model=" + cmp.Or(r.request.Model, "flash")}
	login := r.link(".gemini", geminiFolder(r.account), "oauth_creds.json", "gemini-credentials.json", "google_accounts.json", "installation_id", ".env")
	return errors.Join(login, r.writeJSON(".gemini/settings.json", settings))
}

type geminiEvent struct {
	Type    string `json:"type"`
	Role    string `json:"role"`
	Content string `json:"content"`
	Tool    string `json:"tool_name"`
	Status  string `json:"status"`
	Error   struct {
		Message string `json:"message"`
	} `json:"error"`
	Stats struct {
		Input     int `json:"input"`
		Output    int `json:"output_tokens"`
		CacheRead int `json:"cached"`
	} `json:"stats"`
}

func readGemini(output []byte) (reply classifier.Reply, err error) {
	for _, event := range events[geminiEvent](output) {
		switch {
		case event.Type == "tool_use" && event.Tool != geminiIdleTool:
			return reply, errTools
		case event.Type == "tool_use":
			reply.Text = ""
		case event.Type == "message" && event.Role == "assistant":
			reply.Text += event.Content
		case event.Type == "result" && event.Status != "success":
			return reply, complaint{message: event.Error.Message}
		case event.Type == "result":
			reply.Stop, reply.InputTokens, reply.OutputTokens, reply.CacheReadTokens = classifier.Finished, event.Stats.Input, event.Stats.Output, event.Stats.CacheRead
			return reply, nil
		}
	}
	return reply, errUnreadable
}
