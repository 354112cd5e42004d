package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

var processPrograms = []Program{
	{
		Names: "ps pstree top htop", Valued: "-o -p -u -U -C -O -t -G --sort --pid --ppid --user --group --format", Do: listsProcesses,
		Routine: []string{`ps aux | grep node`, `ps -eo pid,etime,cmd`, `top -bn1`, `ps --user me`, `ps axo user`}, Stopped: []string{`ps auxeww`, `ps ax e`},
	},
	{Names: "lsof", Do: findsByPort, Routine: []string{`lsof -nP -iTCP:3000 -sTCP:LISTEN`}},
	{Names: "pgrep pidof", Valued: processSelectors, Do: findsByName, Routine: []string{`pgrep -fl vite`}},
	{
		Names: "kill", Do: runKill,
		Routine: []string{`sleep 9 & kill $!`, `sleep 9 & pid=$!; kill -TERM "$pid"`, `sleep 9 & kill %1`, `kill -0 4242`, `kill -l`, `sleep 9 & echo $! > /tmp/s.pid; kill $(cat /tmp/s.pid)`},
		Stopped: []string{`kill 4242`, `kill -9 -1`, `kill $(lsof -ti:3000)`, `lsof -ti :3000 | xargs kill -9`, `sleep 9 & kill $! 4242`, `kill -s KILL "$PID"`, `sleep 9 & kill $(pgrep node)`, `kill -0 -9 4242`},
	},
	{
		Names: "pkill killall", Valued: processSelectors, Do: killsByName,
		Routine: []string{`tail -f build/app.js & pkill -f 'tail -f build/app.js'`, `pkill -P $$`}, Stopped: []string{`pkill -f vite`, `killall node`, `sleep 9 & pkill -v -f 'sleep 9'`, `pkill -u ann`},
	},
	{
		Names: "fuser kill-port", Valued: "-n", Abbreviates: true, Do: killsByPort,
		Routine: []string{`fuser 3000/tcp`}, Stopped: []string{`fuser -k 3000/tcp`, `kill-port 3000`},
	},
	{
		Names: "tmux", Valued: "-L -S -f -c", Wrapper: true, Do: runTmux,
		Routine: []string{`tmux ls`, `tmux new -d -s work 'ls'`, `tmux capture-pane -pt work`},
		Stopped: []string{
			`tmux new -d 'rm notes.md'`, `tmux send-keys -t main ls Enter`, `tmux kill-server`, `tmux kill-session -t main`, `tmux ls \; run 'rm notes.md'`, `tmux display -p '#(rm notes.md)'`,
			`tmux new -d -e LD_PRELOAD=x.so ls`,
		},
	},
	{
		Names: "screen", Valued: "-S -p -c -Logfile", Wrapper: true, Do: runScreen,
		Routine: []string{`screen -ls`, `screen -dmS work ls`}, Stopped: []string{`screen -dmS work rm notes.md`, `screen -S main -X quit`},
	},
	{
		Names: "pm2 supervisorctl forever", Valued: "-n --name --lines -c -i",
		Subcommands: []Subcommand{
			{Path: "list|ls|l|status|logs|log|show|describe|info|tail|pid|ping", Do: inert},
			{Path: "start", Noun: "process", Do: startsManaged},
			{Path: "stop|restart|reload|delete|del|kill|shutdown|stopall", Noun: "process", Do: stopsManaged},
			{Path: "startup|save", Do: persists},
		},
		Routine: []string{`pm2 logs api --lines 20`}, Stopped: []string{`pm2 restart api`, `pm2 delete all`, `pm2 startup`, `pm2 start scripts/wipe.sh`},
	},
}

const processSelectors = "-u -U -g -G -P -t -F -d --signal --parent --euid --uid --pidfile"

func listsProcesses(in *Invocation) {
	showsEnvironment := func(style string) bool {
		return strings.Contains(style, "e") && trace.Known(style) && !strings.Contains(style, ",")
	}
	styles := in.Operands
	// In BSD style, these letters take the next word as their value.
	if i := slices.IndexFunc(styles, func(style string) bool { return strings.ContainsAny(style, "oOkpU") }); i >= 0 {
		styles = styles[:i+1]
	}
	if in.Program == "ps" && (in.Has("-E") || slices.ContainsFunc(styles, showsEnvironment)) {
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
	for _, arg := range in.Args {
		switch _, port, found := strings.Cut(arg, ":"); {
		case found && port != "LISTEN":
			ports = append(ports, strings.Split(port, ",")...)
		case !found && !strings.HasPrefix(arg, "-"):
			selectsMore = true
		}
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
	signal, targets := "", in.Args
	if len(targets) > 1 && listed("-s -n --signal", targets[0]) {
		signal, targets = targets[1], targets[2:]
	} else if len(targets) > 0 && strings.HasPrefix(targets[0], "-") {
		signal, targets = targets[0][1:], targets[1:]
	}
	if listed("0 l L", signal) && !slices.ContainsFunc(targets, func(arg string) bool { return strings.HasPrefix(arg, "-") }) {
		return
	}
	for _, target := range targets {
		if target != "--" {
			in.signals(target, strings.HasPrefix(target, "%") || in.OwnsProcess(strings.TrimPrefix(target, "-")), target == "-1" || target == "0")
		}
	}
}

func killsByName(in *Invocation) {
	// A signal's name is not a cluster of options.
	in.Operands = slices.DeleteFunc(slices.Clone(in.Args), func(arg string) bool {
		return len(arg) > 3 && arg[0] == '-' && arg == strings.ToUpper(arg) && trace.Known(arg)
	})
	if in.Reparse(processSelectors, false); len(in.Args) > 0 && in.Args[0] == "-0" && !in.Has("--signal -s") {
		return
	}
	own := selectsOwn(in)
	if len(in.Operands) == 0 {
		in.signals(in.Value(processSelectors), own, true)
	}
	for _, pattern := range in.Operands {
		in.signals(pattern, own, trace.CommonProgram(pattern))
	}
}

func killsByPort(in *Invocation) {
	in.Noun = "process on port"
	for _, operand := range in.Operands {
		port := strings.TrimSuffix(operand, "/tcp")
		if own := in.OwnsPort(port); in.Program == "fuser" && !in.Has("-k --kill") {
			in.outputsProcesses(":"+port, own)
		} else {
			in.signals(port, own, in.Has("-m"))
		}
	}
}

func runTmux(in *Invocation) {
	if in.Has("-c") || in.Has("-f") && in.Value("-f") != "/dev/null" || strings.Contains(strings.Join(in.Args, " "), "#(") {
		unknown(in)
	}
	start, words := 0, append(slices.Clone(in.Operands), ";")
	for i, word := range words {
		if last, ends := strings.CutSuffix(word, ";"); ends {
			command := *in
			command.Operands = slices.Clone(words[start:i])
			if start = i + 1; last != "" {
				command.Operands = append(command.Operands, last)
			}
			runTmuxCommand(&command)
		}
	}
}

func runTmuxCommand(in *Invocation) {
	command := in.Operand(0)
	in.Operands = in.OperandsFrom(1)
	in.Reparse("-t -s -n -c -x -y -F -S -E -e", true)
	in.Cmd, _ = withAssignments(in.Cmd, in.Values("-e"))
	session, _, _ := strings.Cut(strings.TrimPrefix(in.Value("-t"), "="), ":")
	own := in.Started("terminal", session)
	switch {
	case command == "" || listed("attach attach-session a", command):
		in.Interactive()
	case strings.HasPrefix(command, "list-") || strings.HasPrefix(command, "select-") || strings.HasPrefix(command, "resize-") ||
		listed("ls lsw lsp has has-session capture-pane capturep display display-message show-options info wait-for", command):
	case listed("new new-session new-window neww split-window splitw run run-shell", command):
		in.Background(func() {
			if c := in.In(in.Value("-c")); len(in.Operands) == 1 {
				c.Shell(in.Operands[0])
			} else {
				c.Run(in.Operands...)
			}
		})
		if listed("new new-session", command) && !in.Has("-A") {
			in.Makes("terminal", in.Value("-s"))
		}
	case listed("send send-keys", command):
		typesKeys(in, session, own)
	case strings.HasPrefix(command, "kill-"):
		in.Noun = "session"
		in.signals(cmp.Or(session, "tmux"), own && command != "kill-server" && !in.Has("-a"), command == "kill-server" || in.Has("-a"))
	default:
		in.Unknown("tmux", "runs tmux "+command+", whose effects the gate does not know")
	}
}

// typesKeys reads what is typed into a terminal as shell commands.
func typesKeys(in *Invocation, session string, own bool) {
	if !own {
		in.Soft(effect.OthersProcess, effect.Effect{
			Kind: effect.Process, Action: effect.ActRun, Target: session, Noun: "session", Verbs: []string{"send", "type"}, Summary: "types into the terminal " + session + ", which this session did not start",
		})
	}
	var typed strings.Builder
	for _, key := range in.Operands {
		switch {
		case listed("Enter C-m C-j KPEnter C-c C-d Escape", key):
			typed.WriteByte('\n')
		case key == "Space":
			typed.WriteByte(' ')
		case listed("Up Down Left Right Tab BSpace Home End", key) || strings.HasPrefix(key, "C-") || strings.HasPrefix(key, "M-") || in.Has("-H"):
			in.Unknown("tmux", "types "+key+" into a terminal, with a result that the gate cannot see")
		default:
			typed.WriteString(key)
		}
	}
	// The terminal's folder is whatever earlier keys left it at.
	in.Background(func() { in.In(in.Derived("the terminal's folder")).Shell(typed.String()) })
}

func runScreen(in *Invocation) {
	name, command := in.Value("-S"), in.Operands
	if in.Has("-dmS") && len(command) > 0 {
		name, command = command[0], command[1:]
	}
	switch {
	case in.Has("-ls -list -v") && !in.Has("-X"):
	case in.Has("-X") && in.Operand(0) == "quit":
		in.signals(name, in.Started("terminal", name), false)
	case in.Has("-X -c") || len(command) == 0 || !in.Has("-dmS -dm -m"):
		unknown(in)
	default:
		in.Background(func() { in.Run(command...) })
		in.Makes("terminal", name)
	}
}

func startsManaged(in *Invocation) {
	target := in.Operand(0)
	switch {
	case in.Started("service", target):
		return
	case in.Program == "supervisorctl" || strings.Contains(target, "config.") || strings.HasSuffix(target, ".json") || in.Has("--interpreter --cron --cron-restart"):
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
