package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"

	"github.com/autogate/autogate/classifier"
)

func codex() program {
	return program{
		name: "codex", title: "Codex CLI", login: "codex login", sigils: "@$",
		variables:  []string{"CODEX_HOME", "CODEX_API_KEY", "CODEX_CA_CERTIFICATE", "OPENAI_ORGANIZATION", "OPENAI_PROJECT"},
		connection: codexConnection, prepare: prepareCodex, read: readCodex,
	}
}

func codexConnection(a account) (map[string]any, error) {
	return readSettings(filepath.Join(a.folder("CODEX_HOME", ".codex"), "config.toml"), toml.Unmarshal,
		"model", "model_provider", "model_providers", "openai_base_url", "chatgpt_base_url", "forced_login_method", "forced_chatgpt_workspace_id", "cli_auth_credentials_store")
}

// prepareCodex gives Codex a folder of its own, since no option keeps it from reading AGENTS.md in the person's.
func prepareCodex(ctx context.Context, r *run) error {
	config, err := codexConnection(r.account)
	if err != nil {
		return err
	}
	if config["cli_auth_credentials_store"] == "keyring" {
		return errors.New(`its login is in the keyring, for its own folder only: set cli_auth_credentials_store = "file" and run codex login`)
	}
	features := object{}
	for _, feature := range []string{
		"shell_tool", "view_image", "image_generation", "goals", "sleep_tool", "multi_agent", "model_catalog_lookup", "tool_suggest",
		"hooks", "plugins", "apps", "memories", "shell_snapshot", "unbounded_connection_retries", "daemon_auto_start", "daemon_updates",
		"incremental_tools", "incremental_tools_legacy", // with these and no tools, the instructions are sent twice
	} {
		features[feature] = false
	}
	off := object{"enabled": false}
	maps.Copy(config, object{
		"model_instructions_file": r.path(systemFile), "model_reasoning_effort": r.effort(),
		"include_environment_context": false, "include_permissions_instructions": false,
		"include_apps_instructions": false, "include_collaboration_mode_instructions": false,
		"project_doc_max_bytes": 0, "project_root_markers": []string{}, "skills": object{"include_instructions": false, "bundled": off},
		"features": features, "agents": off, "web_search": "disabled", "tools": object{"experimental_request_user_input": off},
		"approval_policy": "never", "sandbox_mode": "read-only", "check_for_update_on_startup": false, "analytics": off,
	})
	writeConfig := func() error {
		data, err := toml.Marshal(config)
		return cmp.Or(err, r.write("codex/config.toml", data))
	}
	r.env["CODEX_HOME"] = r.path("codex")
	login := r.link("codex", r.folder("CODEX_HOME", ".codex"), "auth.json", "auth.lock", "models_cache.json", "installation_id")
	if err := errors.Join(login, writeConfig()); err != nil {
		return err
	}
	if err := writeToollessCatalog(ctx, r, "models.json"); err != nil {
		return err
	}
	config["model_catalog_json"] = r.path("models.json")
	r.args = []string{"exec", "--ephemeral", "--skip-git-repo-check", "--json"}
	r.option("--model", r.request.Model)
	r.args = append(r.args, "-")
	return writeConfig()
}

// writeToollessCatalog copies Codex's list of models without the tools that come with each, which no setting removes.
func writeToollessCatalog(ctx context.Context, r *run, name string) error {
	output, err := r.exec(ctx, "", "debug", "models")
	if err != nil {
		return err
	}
	var catalog struct {
		Models []object `json:"models"`
	}
	if json.Unmarshal(output, &catalog) != nil || len(catalog.Models) == 0 {
		return fmt.Errorf("%w: it lists no models", errUnreadable)
	}
	for _, model := range catalog.Models {
		delete(model, "tool_mode")
		delete(model, "multi_agent_version")
		delete(model, "apply_patch_tool_type")
		model["experimental_supported_tools"], model["supports_search_tool"] = []string{}, false
	}
	return r.writeJSON(name, catalog)
}

type codexEvent struct {
	Type string `json:"type"`
	Item struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"item"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
	Usage struct {
		Input      int `json:"input_tokens"`
		Output     int `json:"output_tokens"`
		CacheRead  int `json:"cached_input_tokens"`
		CacheWrite int `json:"cache_write_input_tokens"`
	} `json:"usage"`
}

func readCodex(output []byte) (reply classifier.Reply, err error) {
	for _, event := range events[codexEvent](output) {
		switch event.Item.Type {
		case "agent_message":
			reply.Text = event.Item.Text
		case "", "reasoning", "error": // an item of the last type is only a warning
		default:
			return reply, errTools
		}
		switch usage := event.Usage; event.Type {
		case "turn.failed":
			return reply, complaint{message: event.Error.Message}
		case "turn.completed":
			reply.Stop, reply.InputTokens, reply.OutputTokens = classifier.Finished, max(usage.Input-usage.CacheRead-usage.CacheWrite, 0), usage.Output
			reply.CacheReadTokens, reply.CacheWriteTokens = usage.CacheRead, usage.CacheWrite
			return reply, nil
		}
	}
	return reply, errUnreadable
}
