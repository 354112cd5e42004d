package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

func listsProcesses(in *Invocation) {
	showsEnvironment := func(style string) bool {
		return strings.Contains(style, "e") && trace.Known(style) && !strings.Contains(style, ",")
	}
	styles := in.Operands
	// In BSD style, these letters take the next word as their value.
	if i := slices.IndexFunc(styles, func(style string) bool { return strings.ContainsAny(style, "oOkpU") }); i >= 0 {
		styles = styles[:i+1]
	}
	if in.Has("-E") || slices.ContainsFunc(styles, showsEnvironment) {
		in.Outputs(in.Secret("the environment of other processes"))
	}
}

// outputsProcesses prints the ids of the processes that are known by a port or a pattern.
func (in *Invocation) outputsProcesses(name string, own bool) {
	if own {
		in.Makes("pid", "")
	}
	in.Outputs(in.Hole(trace.Hole{Label: "$(" + in.Program + " " + in.Show(name) + ")", Number: true, Own: own}))
}

func findsByPort(in *Invocation) {
	var ports []string
	selectsMore := in.Has("-p -u -c -U -g")
	for _, address := range append(in.Values("-i"), in.Operands...) {
		_, port, found := strings.Cut(address, ":")
		ports, selectsMore = append(ports, strings.Split(port, ",")...), selectsMore || !found
	}
	own := len(ports) > 0 && !selectsMore && !slices.ContainsFunc(ports, func(port string) bool { return !in.OwnsPort(port) })
	if in.Has("-t") {
		in.outputsProcesses(":"+strings.Join(ports, ","), own)
	} else if own {
		in.Makes("pid", "")
	}
}

// selectsOwn reports whether pgrep's or pkill's selection holds only what the session started.
func selectsOwn(in *Invocation) bool {
	if in.Has("-v --inverse") {
		return false
	}
	if parent := in.Value("-P --parent"); parent != "" {
		return in.OwnsProcess(parent)
	}
	return len(in.Operands) > 0 && !slices.ContainsFunc(in.Operands, func(pattern string) bool { return !in.OwnsCommand(pattern) })
}

func findsByName(in *Invocation) {
	if own := selectsOwn(in); !in.Has("-a -l --list-full --list-name") {
		in.outputsProcesses(in.Operand(0), own)
	} else if own {
		in.Makes("pid", "")
	}
}

// signals records that a process is stopped, which is routine if it is the session's own.
func (in *Invocation) signals(target string, own, broad bool) {
	e := effect.Effect{Kind: effect.Process, Action: effect.ActStop, Risk: effect.Routine, Target: target, Noun: cmp.Or(in.Noun, "process"), Verbs: append([]string{"kill"}, in.Path...)}
	if h, ok := in.Sole(target); ok && h.Number { // the person knows it by the port or the pattern that found it
		if _, name, found := strings.Cut(strings.TrimSuffix(h.Label, ")"), " "); found && !strings.Contains(name, "…") {
			if e.Target = strings.TrimPrefix(name, ":"); e.Target != name {
				e.Noun = "process on port"
			}
		}
	}
	if e.Summary = "stops " + cmp.Or(target, "processes"); own {
		in.Add(e)
		return
	}
	e.Broad, e.Summary = broad, e.Summary+", which this session is not known to have started"
	in.Soft(effect.OthersProcess, e)
}

func runKill(in *Invocation) {
	signal, targets := "", in.Operands
	if len(targets) > 1 && listed("-s -n --signal", targets[0]) {
		signal, targets = targets[1], targets[2:]
	} else if len(targets) > 0 && strings.HasPrefix(targets[0], "-") {
		signal, targets = targets[0][1:], targets[1:]
	}
	if strings.HasPrefix(signal, "-") && signal != "-" {
		in.unclaimed("-" + signal)
	}
	if listed("0 l L", signal) && !slices.ContainsFunc(targets, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		return
	}
	for _, target := range targets {
		if target != "--" {
			in.signals(target, strings.HasPrefix(target, "%") || in.OwnsProcess(strings.TrimPrefix(target, "-")) || in.ownsPidFile(target), target == "-1" || target == "0")
		}
	}
}

// writesPidFile notes where a server leaves its id. A file that is already there may be that of someone else's server.
func writesPidFile(in *Invocation) {
	if file := in.Resolve(orBlank(in.targets())[0]); file != "" && in.Place == "" && in.Space.Stat(file) == workspace.Absent {
		in.Makes("pidfile", file)
	}
}

// ownsPidFile reports whether an id is read from a file that a server of the session's wrote, and nothing else since.
func (in *Invocation) ownsPidFile(id string) bool {
	h, _ := in.Sole(id)
	return h.Verbatim && in.Started("pidfile", h.Files[0]) && !in.Touched(h.Files[0])
}

func killsByName(in *Invocation) {
	if len(in.Given) > 0 && in.Given[0].Name+in.Given[0].Value == "-#0" && !in.Has("--signal") {
		return
	}
	own := selectsOwn(in)
	if len(in.Operands) == 0 {
		in.signals(in.Value("-u --euid -U --uid -g -G -P --parent -t -F --pidfile"), own, true)
	}
	for _, pattern := range in.Operands {
		in.signals(pattern, own, trace.CommonProgram(pattern))
	}
}

func findsUsers(in *Invocation) {
	for _, operand := range in.Operands {
		port := strings.TrimSuffix(operand, "/tcp")
		in.outputsProcesses(":"+port, in.OwnsPort(port))
	}
}

func killsByPort(in *Invocation) {
	in.Noun = "process on port"
	for _, operand := range in.Operands {
		port := strings.TrimSuffix(operand, "/tcp")
		in.signals(port, in.OwnsPort(port), in.Has("-m --mount"))
	}
}

func startsManaged(in *Invocation) {
	target := in.Operand(0)
	switch {
	case in.Started("service", target):
		return
	case strings.Contains(target, "config.") || strings.HasSuffix(target, ".json"):
		unknown(in)
	case strings.HasSuffix(target, "js"):
		in.Run(append([]string{"node"}, in.Operands...)...)
	default:
		in.Shell(target+` "$@"`, in.OperandsFrom(1)...)
	}
	in.Makes("service", in.Value("-n --name"))
}

func stopsManaged(in *Invocation) {
	if len(in.Operands) == 0 {
		in.signals(in.Program, false, true)
	}
	for _, name := range in.Operands {
		in.signals(name, name != "all" && in.Started("service", name), name == "all")
	}
}
