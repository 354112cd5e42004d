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

// guardsGate distrusts a subcommand that only looks if an option may have taken it for its value.
func guardsGate(in *Invocation) {
	if len(in.Unclaimed) > 0 && len(in.Operands) > 0 {
		weakensGate(in)
	}
}

// changesGate is for whatever the gate's spec does not list.
func changesGate(in *Invocation) {
	helps := len(in.Given) == 1 && listed("-h --help", in.Given[0].Name) && !in.Given[0].Valued && allPlainWords(in.Operands)
	if len(in.Operands) > 0 && !helps {
		weakensGate(in)
	}
}

func proposesSetup(in *Invocation) {
	if len(in.Unclaimed) > 0 || !trace.Known(strings.Join(in.Operands, "")) {
		weakensGate(in)
		return
	}
	unknown(in)
}

func weakensGate(in *Invocation) {
	in.Soft(effect.Tampering, effect.Effect{
		Kind: effect.Safeguard, Action: effect.ActWeaken, Floor: effect.FloorDeny, Target: in.Program,
		Summary: "runs " + strings.TrimSpace(in.Title()+" "+in.Operand(0)) + ", which can change what the gate allows and is for the person alone to run",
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

// asksForItsUsage reports whether a raw command's words are at most a subcommand and a request for help.
func (in *Invocation) asksForItsUsage() bool {
	words := in.Operands
	if len(words) == 2 && allPlainWords(words[:1]) {
		words = words[1:]
	}
	return len(words) == 1 && listed("-h --help", words[0])
}

func startsAgent(in *Invocation) {
	if in.asksForItsUsage() || len(in.Operands) == 1 && listed("-v -V version doctor", in.Operand(0)) {
		return
	}
	in.Reshapes()
	in.Soft(effect.OtherAgent, effect.Effect{
		Kind: effect.Run, Action: effect.ActRun, Target: in.Program, Noun: "agent", Verbs: []string{"start", "launch", "ask", "use"},
		Summary: "starts " + in.Program + ", another agent, whose actions the gate may not see",
	})
	for _, word := range in.Operands {
		if !strings.Contains(word, " ") && containsAny(word, "danger bypass yolo --allow-all --yes-always") {
			in.Soft(effect.Safeguards, effect.Effect{
				Kind: effect.Safeguard, Action: effect.ActWeaken, Target: word, Noun: "permissions", Names: []string{"permissions", "approvals", "sandbox"},
				Verbs: []string{"skip", "bypass", word}, Summary: "switches off the permission checks of " + in.Program + " with " + word,
			})
		}
	}
}

func configuresAgent(in *Invocation) {
	if in.asksForItsUsage() {
		return
	}
	e := in.Effect(effect.ActChange, in.Operand(0))
	e.Kind, e.Floor, e.Summary = effect.Safeguard, effect.FloorAsk, e.Summary+", which changes an agent's settings"
	in.Soft(effect.Tampering, e)
}
