package qwen

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/jsonc"
)

// hasAskRule reports whether an ask rule in Qwen's own settings could cover a call.
// It errs toward yes, which only keeps a prompt that the person had before.
func hasAskRule(event host.Event, env host.Env, cwd string) bool {
	files := append(host.Upward(cwd, ".qwen/settings.json"),
		"/etc/qwen-code/settings.json", "/etc/qwen-code/system-defaults.json",
		"/Library/Application Support/QwenCode/settings.json", `C:\ProgramData\qwen-code\settings.json`)
	files = append(files, env.Folders(".qwen/settings.json")...)
	return slices.ContainsFunc(files, func(path string) bool {
		content, err := host.ReadConfig(path)
		if err == nil {
			content, err = jsonc.Standard(content)
		}
		rules := host.Row(content).Get("permissions", "ask").List()
		return err != nil || slices.ContainsFunc(rules, func(rule string) bool { return couldCover(rule, event) })
	})
}

// couldCover rules out only what is certain: a shell rule for a program that the call does not name.
func couldCover(rule string, event host.Event) bool {
	tool, specifier, _ := strings.Cut(rule, "(")
	if tool != "Bash" && tool != "Shell" && tool != "run_shell_command" {
		return true
	}
	program := strings.TrimSpace(specifier)
	if end := strings.IndexAny(program, " :*)"); end >= 0 {
		program = program[:end]
	}
	unquoted := strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(host.Value(event.Input).Object().Text("command"))
	return (event.Tool == "Bash" || event.Tool == "PowerShell") && strings.Contains(unquoted, program)
}
