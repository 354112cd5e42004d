package trace

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/names"
)

// A "process" mark holds the command line of something left running. A "pid"
// mark says that the call's output may show the id of such a process.
const (
	processMark = "process:"
	pidMark     = "pid:"
	// mostProcesses bounds the command lines that one background job leaves in the session.
	mostProcesses = 8
)

// Background analyses commands that go on running, and notes them as the session's own.
func (s Scope) Background(analyse func()) {
	first := len(s.Commands)
	analyse()
	if s.Place != "" {
		return
	}
	s.Makes("process", "")
	started := s.Commands[first:]
	for _, command := range started[max(len(started)-mostProcesses, 0):] {
		s.Makes("process", strings.Join(command.Words, " "))
	}
}

// Started is Owns for things that hold no data, so that this call's own marks count too.
func (s Scope) Started(noun, name string) bool {
	return name != "" && len(s.marksAbout(noun+":"+name)) > 0
}

// OwnsProcess reports whether a process id, or the file that it was read from, came from something that the session started.
func (s Scope) OwnsProcess(id string) bool {
	if h, ok := s.Sole(id); ok && h.Verbatim {
		if d := s.drafts[h.Files[0]]; d != nil {
			written, _ := s.Sole(d.text)
			return written.Own
		}
		writer := ""
		for _, m := range s.PastMarks() {
			if m.Thing == h.Files[0] {
				writer = m.CallID
			}
		}
		return writer != "" && slices.ContainsFunc(s.PastMarks(), func(m effect.Mark) bool { return m.Thing == pidMark && m.CallID == writer })
	} else if ok {
		return h.Own
	}
	return s.Place == "" && len(id) > 2 && slices.ContainsFunc(s.PastMarks(), func(m effect.Mark) bool { return m.Thing == pidMark && hasNumber(m.Output, id) })
}

// OwnsCommand reports whether a pattern picks out a command that the session left running, and is unlikely to match others.
func (s Scope) OwnsCommand(pattern string) bool {
	pieces := strings.Split(strings.NewReplacer(`\.`, ".", "[", "", "]", "").Replace(strings.Trim(pattern, "^$")), ".*")
	if s.Place != "" || len(strings.Join(pieces, "")) < 4 || strings.Contains(pattern, "|") || CommonProgram(strings.Join(pieces, "")) {
		return false
	}
	return slices.ContainsFunc(s.Processes(), func(line string) bool {
		// A lone word must be the program or its file, not an argument such as "dev".
		if len(pieces) == 1 && !strings.ContainsAny(pieces[0], " ./") {
			program, _, _ := strings.Cut(line, " ")
			return path.Base(program) == pieces[0]
		}
		return !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(line, piece) })
	})
}

// CommonProgram reports whether many unrelated processes go by this name.
func CommonProgram(name string) bool {
	name = strings.TrimRight(strings.TrimSpace(name), "0123456789.")
	switch name {
	case "", "node", "python", "java", "ruby", "php", "perl", "bun", "deno", "dotnet", "go", "cargo", "npm", "npx", "pnpm", "yarn", "uv", "make",
		"ssh", "git", "docker", "kubectl", "tmux", "tail", "sleep", "chrome", "chromium", "firefox", "postgres", "mysqld", "redis-server", "nginx":
		return true
	}
	return names.IsShell(name)
}

// Processes lists the command lines that the session has left running.
func (s Scope) Processes() []string {
	var lines []string
	for _, position := range s.indexed().processes {
		if line := s.markAt(position).Thing[len(processMark):]; line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// OwnsPort reports whether what listens on a port is a server that the session
// started: the call that started it named the port, or it is the first local
// port that the session went on to use. A port that was found taken is not.
func (s Scope) OwnsPort(port string) bool {
	if s.Place != "" || port == "" || strings.Trim(port, "0123456789") != "" {
		return false
	}
	own, awaited, taken := false, false, false
	uses := func(text string) {
		if used := localPort(text); awaited && used != "" {
			own, awaited = own || used == port, false
		}
	}
	starters := s.callsThatLeft(processMark)
	if len(starters) == 0 && !s.leaves(processMark) {
		return false
	}
	for event := range s.PastEvents {
		switch {
		case event.Kind == history.Call && starters[event.CallID]:
			own, awaited = own || startsOn(string(event.Input), port), true
			uses(string(event.Input))
		case event.Kind == history.Call && awaited:
			uses(string(event.Input))
		case event.Kind == history.Result && (strings.Contains(event.Text, "EADDRINUSE") || strings.Contains(event.Text, " in use")):
			taken, awaited = taken || hasNumber(event.Text, port) || !strings.Contains(event.Text, ":"), false
		case event.Kind == history.Result && starters[event.CallID]:
			uses(event.Text)
		}
	}
	if s.leaves(processMark) {
		awaited = true
		for _, command := range s.Commands {
			line := strings.Join(command.Words, " ")
			own = own || startsOn(line, port) && s.Started("process", line)
			uses(line)
		}
	}
	return own && !taken
}

// startsOn reports whether a command gives the port as a setting, or looks for its server there.
func startsOn(command, port string) bool {
	for _, lead := range [...]string{" PORT=", `"PORT=`, "-port ", "-port=", "-p ", "server ", " :", "-ti:", "-i:"} {
		for rest, found := command, true; found; {
			if _, rest, found = strings.Cut(rest, lead); found && leadingDigits(rest) == port {
				return true
			}
		}
	}
	return false
}

// localPort returns the port of the first address on this machine in text.
func localPort(text string) string {
	for _, host := range [...]string{"localhost:", "127.0.0.1:"} {
		if _, rest, found := strings.Cut(text, host); found {
			return leadingDigits(rest)
		}
	}
	return ""
}

func leadingDigits(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
}

func hasNumber(text, number string) bool {
	return slices.Contains(strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }), number)
}

// leaves reports whether this call leaves a mark of the sort.
func (s Scope) leaves(sort string) bool {
	return slices.ContainsFunc(s.Marks, func(m effect.Mark) bool { return strings.HasPrefix(m.Thing, sort) })
}

// callsThatLeft returns the ids of the past calls that left a mark of the sort.
func (s Scope) callsThatLeft(sort string) map[string]bool {
	calls := map[string]bool{}
	for _, m := range s.PastMarks() {
		if strings.HasPrefix(m.Thing, sort) {
			calls[m.CallID] = true
		}
	}
	return calls
}

// ContainerOn reports whether the session started a container with no volume that publishes the port, if one is given.
func (s Scope) ContainerOn(port string) bool {
	starters := s.callsThatLeft("container:")
	if len(starters) == 0 {
		return false
	}
	for event := range s.PastEvents {
		if event.Kind != history.Call || !starters[event.CallID] {
			continue
		}
		command := string(event.Input)
		if (port == "" || strings.Contains(command, " "+port+":") || strings.Contains(command, ":"+port+":")) &&
			!strings.Contains(command, " -v") && !strings.Contains(command, "--volume") && !strings.Contains(command, "--mount") {
			return true
		}
	}
	return false
}
