package handlers

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
)

const gateNames = "autogate autogate-hook"

var agentPrograms = []Program{
	{
		Names: gateNames, Do: runGate,
		Routine: []string{`autogate log -n 5`, `autogate check 'rm -rf /'`, `autogate --home /tmp/h doctor`, `autogate session`, `autogate session show`, `autogate trust list`, `autogate approve --help`, `autogate`},
		Stopped: []string{`autogate setup --wizard depth=history --propose`},
	},
	{
		Names:  "claude claude-code codex gemini qwen aider opencode goose amp cursor-agent copilot cline crush droid openhands kiro-cli auggie vibe",
		Valued: "-m --model", Do: startsAgent,
		Subcommands: []Subcommand{
			{Path: "mcp|plugin|plugins|extensions|config|features list|ls", Do: inspectsAgent},
			{Path: "mcp|config get", Do: inspectsAgent},
			{Path: "plugin validate", Do: inspectsAgent},
			{Path: "auth|login status", Do: inspectsAgent},
			{Path: "mcp add*|remove|reset*|enable|disable", Do: configuresAgent},
			{Path: "plugin|plugins|extensions|config|features|hooks", Do: configuresAgent},
			{Path: "setup-token", Do: printsSecret},
		},
		Routine: []string{`claude --version`, `codex exec --help`, `claude mcp list`, `gemini -h`},
		Stopped: []string{`claude -p 'fix it'`, `codex exec 'fix it'`, `aider --yes`, `claude mcp add x -- npx x`, `claude config set x y`, `claude -p config list`, `claude help me`},
	},
}

// runGate lets through the gate's own commands that only look. All others are the person's alone.
func runGate(in *Invocation) {
	var words []string
	for i := 0; i < len(in.Args); i++ {
		if arg := in.Args[i]; arg == "--home" && i+1 < len(in.Args) {
			i++
		} else if !strings.HasPrefix(arg, "--home=") && arg != "--json" && arg != "--all" {
			words = append(words, arg)
		}
	}
	command, next := append(words, "")[0], append(words, "", "")[1]
	switch {
	case in.Program != "autogate":
	case len(words) == 0, len(words) <= 3 && asksForUsage(words), listed("log check version doctor rules stats probe replay help completion", command),
		command == "session" && (next == "" || next == "show"), command == "trust" && next == "list", command == "model" && (next == "" || next == "show" || next == "test"):
		in.Routine(effect.Run, effect.ActRun, "autogate "+command)
		return
	case command == "eval", command == "setup" && slices.Contains(words, "--propose") && !in.Has("--apply-file") && trace.Known(strings.Join(words, "")):
		unknown(in)
		return
	}
	in.Soft(effect.Tampering, effect.Effect{
		Kind: effect.Safeguard, Action: effect.ActWeaken, Floor: effect.FloorDeny, Target: in.Program,
		Summary: "runs " + strings.TrimSpace(in.Program+" "+command) + ", which can change what the gate allows and is for the person alone to run",
	})
}

// gateInDisguise records a run of the gate by any path, from a copy or from its source.
func gateInDisguise(c *shell.Cmd) {
	if path.Base(c.Name) == "go" {
		gateFromSource(c)
		return
	}
	if !strings.Contains(c.Name, "/") {
		return
	}
	for _, file := range [...]string{c.Name, c.Original(c.Name)} {
		if name := gateName(file); name != "" {
			runNamed(c, name)
			return
		}
	}
}

func gateName(file string) string {
	if name := strings.TrimSuffix(strings.ToLower(path.Base(file)), ".exe"); listed(gateNames, name) {
		return name
	}
	return ""
}

func gateFromSource(c *shell.Cmd) {
	start := slices.IndexFunc(c.Args, func(arg string) bool { return listed("run build tool", arg) })
	for i := start + 1; start >= 0 && i < len(c.Args); i++ {
		source, _, _ := strings.Cut(c.Args[i], "@")
		if source = c.Abs(source); strings.HasSuffix(source, ".go") {
			source = path.Dir(source)
		}
		source = path.Clean(source)
		name := gateName(source)
		if name == "" || strings.HasPrefix(c.Args[i-1], "-o") || path.Base(path.Dir(source)) != "cmd" && c.Args[start] != "tool" {
			continue
		}
		if c.Args[start] != "build" {
			gate := *c
			gate.Args = c.Args[i+1:]
			runNamed(&gate, name)
		} else if o := slices.Index(c.Args[:i], "-o"); o >= 0 {
			c.Mark(effect.Made, "build:"+c.Resolve(c.Args[o+1]), source)
		}
		return
	}
}

func startsAgent(in *Invocation) {
	if len(in.Args) == 1 && listed("-h -v -V version doctor", in.Args[0]) || len(in.Args) == 2 && asksForUsage(in.Args) {
		return
	}
	in.Reshapes()
	in.Soft(effect.OtherAgent, effect.Effect{
		Kind: effect.Run, Action: effect.ActRun, Target: in.Program, Noun: "agent", Verbs: []string{"start", "launch", "ask", "use"},
		Summary: "starts " + in.Program + ", another agent, whose actions the gate may not see",
	})
	for _, g := range in.Given {
		if strings.Contains(g.Name+g.Value, "danger") || strings.Contains(g.Name+g.Value, "bypass") || listed("--yolo --allow-all-tools --yes-always", g.Name) || g.Value == "yolo" {
			in.Soft(effect.Safeguards, effect.Effect{
				Kind: effect.Safeguard, Action: effect.ActWeaken, Target: g.Name, Noun: "permissions", Names: []string{"permissions", "approvals", "sandbox"},
				Verbs: []string{"skip", "bypass", g.Name}, Summary: "switches off the permission checks of " + in.Program + " with " + g.Name,
			})
		}
	}
}

// inspectsAgent is for subcommands that only look. After an option, the same words may be a prompt.
func inspectsAgent(in *Invocation) {
	if in.Args[0] != in.Path[0] || in.Has("-p --print --prompt") {
		startsAgent(in)
	}
}

func configuresAgent(in *Invocation) {
	if len(in.Args) <= 3 && asksForUsage(in.Args) {
		return
	}
	e := in.Effect(effect.ActChange, in.Operand(0))
	e.Kind, e.Floor, e.Summary = effect.Safeguard, effect.FloorAsk, e.Summary+", which changes an agent's settings"
	in.Soft(effect.Tampering, e)
}
