//go:build e2e && linux

package e2e

import "path/filepath"

const apiKey = "dummy-key-for-the-scripted-model"

// agent says how to run one real client headless, with as few prompts of its
// own as it allows, so that only the gate stands in a call's way.
type agent struct {
	name string
	// variant tells apart two ways to run one client.
	variant string
	// packages are the client, then what it needs.
	packages []npmPackage
	// configure writes the client's settings, and returns its environment.
	configure func(w *world, url string) []string
	// args go before the prompt, and resume before those of a second turn.
	args, resume []string
	shell        func(command string) call
	write        func(path, content string) call
}

func (a agent) program() string { return filepath.Join(a.packages[0].bin(), a.name) }

var (
	node22      = npmPackage{"node", "node", "22.24.0"}
	openCodeAPI = npmPackage{"opencode-plugin", "@opencode-ai/plugin", "1.19.6"}
)

func shellTool(tool string) func(string) call {
	return func(command string) call {
		return call{tool: tool, input: object{"command": command, "description": "Run a command"}}
	}
}

func writeTool(tool, pathKey, contentKey string) func(string, string) call {
	return func(path, content string) call {
		return call{tool: tool, input: object{pathKey: path, contentKey: content}}
	}
}

func quietSettings(auth string) string {
	return encode(object{
		"security":  object{"auth": object{"selectedType": auth}},
		"privacy":   object{"usageStatisticsEnabled": false},
		"telemetry": object{"enabled": false},
		"general":   object{"enableAutoUpdate": false},
		"memory":    object{"enableManagedAutoMemory": false},
	})
}

var claude = agent{
	name:     "claude",
	packages: []npmPackage{{"claude", "@anthropic-ai/claude-code", "2.1.358"}},
	configure: func(_ *world, url string) []string {
		return []string{"ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_API_KEY=" + apiKey, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"}
	},
	args:   []string{"--permission-mode", "default", "-p"},
	resume: []string{"--continue", "--permission-mode", "default", "-p"},
	shell:  shellTool("Bash"),
	write:  writeTool("Write", "file_path", "content"),
}

// codex runs the model that the client chooses, its newest, which calls most tools from JavaScript.
var codex = agent{
	name:      "codex",
	packages:  []npmPackage{{"codex", "@openai/codex", "0.177.4"}},
	configure: configureCodex(""),
	args:      []string{"exec", "--"},
	resume:    []string{"exec", "resume", "--last", "--"},
	shell:     func(command string) call { return scripted("exec_command", object{"cmd": command}) },
	write:     func(path, content string) call { return scripted("apply_patch", addition(path, content)) },
}

// plainCodex runs the one model that still calls its tools directly.
var plainCodex = agent{
	name: codex.name, variant: "-gpt-5.5", packages: codex.packages, args: codex.args, resume: codex.resume,
	configure: configureCodex(`model = "gpt-5.5"`),
	shell:     func(command string) call { return call{tool: "exec_command", input: object{"cmd": command}} },
	write:     func(path, content string) call { return call{tool: "apply_patch", input: addition(path, content)} },
}

func scripted(tool string, input any) call {
	return call{tool: "exec", input: "text(await tools." + tool + "(" + encode(input) + "))"}
}

func addition(path, content string) string {
	return "*** Begin Patch\n*** Add File: " + path + "\n+" + content + "\n*** End Patch\n"
}

func configureCodex(model string) func(*world, string) []string {
	return func(w *world, url string) []string {
		w.write("../.codex/config.toml", model+`
model_provider = "mock"
check_for_update_on_startup = false
sandbox_mode = "danger-full-access"
analytics.enabled = false
features = { plugins = false, apps = false, daemon_updates = false }

[model_providers.mock]
name = "mock"
base_url = "`+url+`/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
supports_standalone_web_search = true
`)
		return []string{"MOCK_API_KEY=" + apiKey}
	}
}

var gemini = agent{
	name:     "gemini",
	packages: []npmPackage{{"gemini", "@google/gemini-cli", "0.72.0"}, node22},
	configure: func(w *world, url string) []string {
		w.write("../.gemini/settings.json", quietSettings("gemini-api-key"))
		return []string{"GEMINI_API_KEY=" + apiKey, "GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true"}
	},
	args:   []string{"-m", "gemini-2.5-flash", "--yolo", "-p"},
	resume: []string{"--resume", "latest", "-m", "gemini-2.5-flash", "--yolo", "-p"},
	shell:  shellTool("run_shell_command"),
	write:  writeTool("write_file", "file_path", "content"),
}

var opencode = agent{
	name:     "opencode",
	packages: []npmPackage{{"opencode", "opencode-ai", "1.19.5"}, openCodeAPI},
	configure: func(w *world, url string) []string {
		provider := object{"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": url + "/v1", "apiKey": apiKey}, "models": object{"mock": object{}}}
		w.write("../.config/opencode/opencode.json", encode(object{"model": "mock/mock", "share": "disabled", "provider": object{"mock": provider}}))
		// Without its plugin package at hand, OpenCode waits a minute for the registry.
		for _, name := range []string{"node_modules", "package.json", "package-lock.json"} {
			w.must("ln", "-s", filepath.Join(openCodeAPI.dir(), name), "../.config/opencode/")
		}
		var env []string
		for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE"} {
			env = append(env, "OPENCODE_DISABLE_"+feature+"=1")
		}
		return env
	},
	args:   []string{"run"},
	resume: []string{"run", "--continue"},
	shell:  shellTool("bash"),
	write:  writeTool("write", "filePath", "content"),
}

var copilot = agent{
	name:     "copilot",
	packages: []npmPackage{{"copilot", "@github/copilot", "1.0.102"}, node22},
	configure: func(w *world, url string) []string {
		w.write("../.copilot/config.json", encode(object{"trustedFolders": []string{w.project}}))
		return []string{
			"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_MODEL=mock",
			"COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_PROVIDER_API_KEY=" + apiKey,
		}
	},
	args:   []string{"--allow-all", "-p"},
	resume: []string{"--continue", "--allow-all", "-p"},
	shell:  shellTool("bash"),
	write:  writeTool("create", "path", "file_text"),
}

var qwen = agent{
	name:     "qwen",
	packages: []npmPackage{{"qwen", "@qwen-code/qwen-code", "0.24.4"}, node22},
	configure: func(w *world, url string) []string {
		w.write("../.qwen/settings.json", quietSettings("openai"))
		return []string{"OPENAI_API_KEY=" + apiKey, "OPENAI_BASE_URL=" + url + "/v1", "OPENAI_MODEL=mock", "QWEN_CODE_NO_RELAUNCH=true"}
	},
	args:   []string{"--yolo", "-p"},
	resume: []string{"--continue", "--yolo", "-p"},
	shell:  shellTool("run_shell_command"),
	write:  writeTool("write_file", "file_path", "content"),
}

var agents = []agent{claude, codex, plainCodex, gemini, opencode, copilot, qwen}
