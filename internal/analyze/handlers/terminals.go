package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/spec"
)

// endsAtSemicolon cuts tmux's operands at the end of their command, and returns a function that analyses the rest.
func endsAtSemicolon(in *Invocation) (rest func()) {
	values := in.Values("-t -s -n -c -e -f -F -S -E -T -x -y -l -p")
	ends := func(word string) bool { return strings.HasSuffix(word, ";") }
	settings := in.Leading.Value("-f")
	if slices.ContainsFunc(values, ends) || strings.Contains(strings.Join(append(values, in.Operands...), " "), "#(") || settings != "" && settings != "/dev/null" {
		unknown(in)
	}
	words := in.Operands
	end := slices.IndexFunc(words, ends)
	if end < 0 {
		return func() {}
	}
	if in.Operands = words[:end:end]; words[end] != ";" {
		in.Operands = append(in.Operands, strings.TrimSuffix(words[end], ";"))
	}
	return func() { in.Run(append([]string{"tmux"}, words[end+1:]...)...) }
}

func looksAtTerminal(in *Invocation) { endsAtSemicolon(in)() }

func attachesTerminal(in *Invocation) {
	if len(in.Operands) > 0 {
		unknown(in)
	} else if !in.Has("-V") {
		in.Interactive()
	}
}

func runsInTerminal(in *Invocation) {
	defer endsAtSemicolon(in)()
	c, _ := withAssignments(in.In(in.Value("-c")), in.Values("-e"))
	in.Background(func() {
		if len(in.Operands) == 1 {
			c.Shell(in.Operands[0])
		} else {
			c.Run(in.Operands...)
		}
	})
}

func tmuxSession(in *Invocation) (name string, own bool) {
	name, _, _ = strings.Cut(strings.TrimPrefix(in.Value("-t"), "="), ":")
	return name, in.Started("terminal", name)
}

func killsTerminal(in *Invocation) {
	defer endsAtSemicolon(in)()
	session, own := tmuxSession(in)
	all := in.Path[0] == "kill-server" || in.Has("-a")
	in.signals(cmp.Or(session, "tmux"), own && !all, all)
}

// typesKeys reads what is typed into a terminal as shell commands.
func typesKeys(in *Invocation) {
	defer endsAtSemicolon(in)()
	if session, own := tmuxSession(in); !own {
		in.Soft(effect.OthersProcess, effect.Effect{
			Kind: effect.Process, Action: effect.ActRun, Target: session, Noun: "session", Verbs: []string{"send", "type"},
			Summary: "types into the terminal " + session + ", which this session did not start",
		})
	}
	var typed strings.Builder
	for _, key := range in.Operands {
		switch {
		case listed("Enter C-m C-j KPEnter C-c C-d Escape", key):
			typed.WriteByte('\n')
		case key == "Space":
			typed.WriteByte(' ')
		case spec.Chooses("Up|Down|Left|Right|Tab|BSpace|Home|End|C-*|M-*", key):
			in.Unknown("tmux", "types "+key+" into a terminal, with a result that the gate cannot see")
		default:
			typed.WriteString(key)
		}
	}
	// The terminal's folder is whatever earlier keys left it at.
	in.Background(func() { in.In(in.Derived("the terminal's folder")).Shell(typed.String()) })
}

func startsScreen(in *Invocation) {
	in.Background(func() { in.Run(in.Operands...) })
	in.Makes("terminal", in.Value("-S -dmS"))
}

func quitsScreen(in *Invocation) {
	in.signals(in.Value("-S"), in.Started("terminal", in.Value("-S")), false)
}
