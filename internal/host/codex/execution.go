package codex

import (
	"bytes"
	"path"
	"strings"

	"github.com/autogate/autogate/internal/host"
)

// rowsToTry bounds a search from a transcript's end.
const rowsToTry = 500

// execution is a shell call with all that the hook payload leaves out.
type execution struct {
	id, command, dir, shell string
	escalated               bool
	// computed means that a script works out the folder or the shell as it runs.
	computed bool
}

func (e execution) call() host.Call {
	command, tool := e.command, host.ShellTool(e.shell)
	switch {
	case strings.EqualFold(strings.TrimSuffix(e.shell, ".exe"), "cmd"):
		command = host.Quote(e.shell, "/c", command)
	case tool == "PowerShell" && !strings.ContainsAny(e.shell, `/\`):
	case e.shell != "" && (!isUsualShell(e.shell) || path.Base(e.shell) == "zsh"): // zsh expands words in its own way
		command, tool = host.Quote(e.shell, "-c", command), "Bash"
	}
	if e.computed {
		command = `cd "$workdir_computed_by_script" || exit` + "\n" + command
	}
	input := host.With("command", command)
	if e.escalated {
		input = input.With(host.Unsandboxed, true)
	}
	return host.Call{Tool: tool, Input: input.JSON(), Dir: e.dir}
}

func isUsualShell(program string) bool {
	switch dir, name := path.Split(program); dir {
	case "", "/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/":
		return name == "bash" || name == "sh" || name == "zsh"
	}
	return false
}

// findExecution looks for a call at the transcript's end, which Codex writes
// before it runs hooks. Without an id, it takes the latest call of that command.
func findExecution(transcript, id, command string) execution {
	found := execution{id: id, command: command}
	nested, rows := strings.HasPrefix(id, nestedPrefix), 0
	_ = host.Backward(transcript, func(line []byte) bool { // without a transcript, the payload is all there is
		if rows++; !bytes.Contains(line, []byte(`_call"`)) {
			return rows < rowsToTry
		}
		item := host.Row(line).Get("payload").Object()
		switch kind := item.Text("type"); {
		case kind == "custom_tool_call" && item.Text("name") == "exec" && (nested || id == ""):
			found.readScript(item.Text("input"))
			return false
		case kind == "function_call":
			run := executionOf(item.Get("arguments").Embedded().Object())
			if run.id = item.Text("call_id"); run.id == id || id == "" && run.command == command {
				run.command = command
				found = run
				return false
			}
		}
		return true
	})
	return found
}
