package agent

import (
	"cmp"
	"context"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/provider/wire"
)

type object = map[string]any

func claude() program {
	return program{
		name: "claude", title: "Claude Code", login: "claude auth login", sigils: "@",
		variables: []string{
			"CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_CLIENT_*", "CLAUDE_CODE_SKIP_*_AUTH",
			"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY", "CLAUDE_CODE_USE_MANTLE",
			"ANTHROPIC_*", "CLOUD_ML_REGION", "VERTEX_REGION_*",
		},
		prepare: prepareClaude, read: readClaude,
	}
}

func prepareClaude(_ context.Context, r *run) error {
	// One retry lets it renew its login. The rest are the classifier's.
	env := map[string]string{"CLAUDE_CODE_MAX_RETRIES": "1", "DISABLE_AUTOUPDATER": "1", "DISABLE_COMPACT": "1"}
	for _, feature := range []string{
		"ATTACHMENTS", "ENVIRONMENT_INFO", "CURRENT_DATE", "CLAUDE_MDS", "AUTO_MEMORY", "ADVISOR_TOOL",
		"REFUSAL_FALLBACK", "REFUSAL_RETRY", "NONESSENTIAL_TRAFFIC",
	} {
		env["CLAUDE_CODE_DISABLE_"+feature] = "1"
	}
	if !r.request.Think {
		env["MAX_THINKING_TOKENS"] = "0"
	}
	r.set(env)
	// The person's settings are loaded because they may hold the login. These undo what else they could add.
	settings := object{"env": env, "disableAllHooks": true, "outputStyle": "default", "language": "", "fastMode": false}
	r.args = []string{
		"--print", "--safe-mode", "--tools=", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence",
		"--setting-sources=user", "--settings=" + r.path("settings.json"), "--system-prompt-file=" + r.path(systemFile),
		"--permission-mode=default", "--input-format=stream-json", "--output-format=stream-json", "--verbose",
		"--model=" + cmp.Or(r.request.Model, "sonnet"), "--effort=" + r.effort(),
	}
	// A message that is marked as composed by a program is passed on as it is.
	message, err := json.Marshal(object{"type": "user", "client_composed": true, "message": object{"role": "user", "content": r.input}}, jsontext.AllowInvalidUTF8(true))
	r.input = string(message) + "\n"
	return cmp.Or(err, r.writeJSON("settings.json", settings))
}

type claudeEvent struct {
	Type       string   `json:"type"`
	Tools      []string `json:"tools"`
	Result     string   `json:"result"`
	IsError    bool     `json:"is_error"`
	Error      string   `json:"api_error"`
	Status     int      `json:"api_error_status"`
	StopReason string   `json:"stop_reason"`
	Turns      int      `json:"num_turns"`
	Usage      struct {
		Input      int `json:"input_tokens"`
		Output     int `json:"output_tokens"`
		CacheRead  int `json:"cache_read_input_tokens"`
		CacheWrite int `json:"cache_creation_input_tokens"`
	} `json:"usage"`
}

func readClaude(output []byte) (classifier.Reply, error) {
	var result claudeEvent
	for _, event := range events[claudeEvent](output) {
		if len(event.Tools) > 0 {
			return classifier.Reply{}, errTools
		}
		if event.Type == "result" {
			result = event
		}
	}
	reply := classifier.Reply{
		Text: result.Result, Stop: classifier.Finished, InputTokens: result.Usage.Input, OutputTokens: result.Usage.Output,
		CacheReadTokens: result.Usage.CacheRead, CacheWriteTokens: result.Usage.CacheWrite,
	}
	switch {
	case result.StopReason == "refusal":
		reply.Stop = classifier.Refusal
	case result.Error == "no_credential":
		return reply, complaint{http.StatusUnauthorized, result.Result}
	case result.IsError:
		return reply, complaint{result.Status, result.Result}
	case result.Turns == 0:
		return reply, errUnreadable
	case result.Turns > 1: // it had the model go on, and gives only the last part
		reply.Stop = classifier.Truncated
	case result.StopReason != "end_turn":
		reply.Stop = wire.OtherStop(result.StopReason)
	}
	return reply, nil
}
