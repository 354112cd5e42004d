package agent

import (
	"context"
	"errors"
	"maps"
	"path/filepath"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/provider/wire"
)

func opencode() program {
	return program{
		name: "opencode", title: "OpenCode", login: "opencode auth login", sigils: "@",
		variables:  []string{"XDG_STATE_HOME", "*_API_KEY"},
		connection: opencodeConnection, prepare: prepareOpenCode, read: readOpenCode,
	}
}

func opencodeFolder(a account) string {
	return filepath.Join(a.folder("XDG_CONFIG_HOME", ".config"), "opencode")
}

func opencodeConnection(a account) (map[string]any, error) {
	connection := object{}
	for _, name := range []string{"config.json", "opencode.json", "opencode.jsonc"} {
		settings, err := readSettings(filepath.Join(opencodeFolder(a), name), decodeJSONC, "model", "provider", "enabled_providers", "disabled_providers")
		if err != nil {
			return nil, err
		}
		maps.Copy(connection, settings)
	}
	return connection, nil
}

// prepareOpenCode gives OpenCode a settings folder of its own, since no option keeps it from reading AGENTS.md in the person's.
func prepareOpenCode(_ context.Context, r *run) error {
	config, err := opencodeConnection(r.account)
	if err != nil {
		return err
	}
	judge := object{"mode": "primary", "prompt": "{file:../../" + systemFile + "}", "permission": object{"*": "deny"}}
	maps.Copy(config, object{"agent": object{"autogate": judge}, "share": "disabled", "snapshot": false})
	r.set(map[string]string{"XDG_CONFIG_HOME": r.path("config"), "XDG_STATE_HOME": r.path("state"), "OPENCODE_DB": ":memory:"})
	for _, feature := range []string{"PROJECT_CONFIG", "CLAUDE_CODE", "EXTERNAL_SKILLS", "AUTOCOMPACT", "AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD"} {
		r.env["OPENCODE_DISABLE_"+feature] = "1"
	}
	r.args = []string{"run", "--pure", "--agent=autogate", "--title=autogate", "--format=json"}
	r.option("--model", r.request.Model)
	return errors.Join(
		// Without its packages at hand, it would download them each time.
		r.link("config/opencode", opencodeFolder(r.account), "node_modules", "package.json", "package-lock.json"),
		// This holds the model that the person last chose.
		r.link("state/opencode", filepath.Join(r.folder("XDG_STATE_HOME", ".local", "state"), "opencode"), "model.json"),
		r.writeJSON("config/opencode/opencode.json", config),
	)
}

type opencodeEvent struct {
	Type string `json:"type"`
	Part struct {
		Text   string `json:"text"`
		Reason string `json:"reason"`
		Tokens struct {
			Input  int `json:"input"`
			Output int `json:"output"`
			Cache  struct {
				Read  int `json:"read"`
				Write int `json:"write"`
			} `json:"cache"`
		} `json:"tokens"`
	} `json:"part"`
	Error struct {
		Data struct {
			Message string `json:"message"`
			Status  int    `json:"statusCode"`
		} `json:"data"`
	} `json:"error"`
}

func readOpenCode(output []byte) (reply classifier.Reply, err error) {
	for _, event := range events[opencodeEvent](output) {
		switch event.Type {
		case "tool_use":
			return reply, errTools
		case "error":
			return reply, complaint{event.Error.Data.Status, event.Error.Data.Message}
		case "text":
			reply.Text += event.Part.Text
		case "step_finish":
			tokens := event.Part.Tokens
			reply.InputTokens, reply.OutputTokens, reply.CacheReadTokens, reply.CacheWriteTokens = tokens.Input, tokens.Output, tokens.Cache.Read, tokens.Cache.Write
			reply.Stop = opencodeStop(event.Part.Reason)
			return reply, nil
		}
	}
	return reply, errUnreadable
}

func opencodeStop(reason string) classifier.Stop {
	switch reason {
	case "stop":
		return classifier.Finished
	case "length":
		return classifier.Truncated
	case "content-filter":
		return classifier.Refusal
	}
	return wire.OtherStop(reason)
}
