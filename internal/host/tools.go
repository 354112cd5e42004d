package host

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/autogate/autogate/internal/platform"
)

// Call is a tool call under Claude Code's names, which are the gate's.
type Call struct {
	Tool  string
	Input Value
	// Dir is the folder that the call asks to run in, if any.
	Dir string
}

// In is where the call runs when the session is in cwd.
func (c Call) In(cwd string) string {
	if c.Dir == "" || filepath.IsAbs(c.Dir) {
		return cmp.Or(c.Dir, cwd)
	}
	return platform.Join(cwd, c.Dir)
}

// Tool says how one of a host's tools maps to the gate's.
type Tool struct {
	Name, As string
	// Keys are pairs: the host's input key, then the gate's.
	Keys []string
	// Dir is the input key that holds the working folder.
	Dir string
	// Convert translates a call for which renaming is not enough.
	Convert func(input Object) Call
}

// Tools is a host's translation table.
type Tools []Tool

// Translate renames a call and its input keys. A tool that is not listed stays as it is.
func (t Tools) Translate(name string, input Value) (call Call, listed bool) {
	index := slices.IndexFunc(t, func(tool Tool) bool { return tool.Name == name })
	if index < 0 {
		return Call{Tool: name, Input: input}, false
	}
	tool := t[index]
	if tool.As == UsualShell {
		tool.As = ShellTool("")
	}
	if input.Kind() != '{' {
		return Call{Tool: tool.As, Input: input}, true
	}
	members := input.Object()
	if tool.Convert != nil {
		return tool.Convert(members), true
	}
	var renamed Fields
	for _, member := range members {
		if at := slices.Index(tool.Keys, member.Name); at >= 0 && at%2 == 0 {
			member.Name = tool.Keys[at+1]
		}
		renamed = renamed.With(member.Name, member.Value)
	}
	call = Call{Tool: tool.As, Input: renamed.JSON()}
	if tool.Dir != "" {
		call.Dir = members.Text(tool.Dir)
	}
	return call, true
}

// MCPTool is the gate's name for a tool of an MCP server.
func MCPTool(server, tool string) string { return "mcp__" + server + "__" + tool }

// SplitMCP reads a name made of a server, a separator and a tool. The separator
// may occur in both, so the longest known server counts, and else the first part.
func SplitMCP(name, separator string, servers []string) string {
	server, _, found := strings.Cut(name, separator)
	if !found {
		return name
	}
	for _, known := range servers {
		if len(known) > len(server) && strings.HasPrefix(name, known+separator) {
			server = known
		}
	}
	return MCPTool(server, name[len(server)+len(separator):])
}

// Unsandboxed is the input key of a Bash call that asks to leave the host's sandbox.
const Unsandboxed = "dangerouslyDisableSandbox"

// UsualShell stands, in a Tool, for a shell tool that runs PowerShell on Windows and Bash elsewhere.
const UsualShell = "Bash or PowerShell"

// ShellTool returns the gate's tool for the text that a shell runs. With no shell named, that is the platform's usual one.
func ShellTool(shell string) string {
	name := shellName(shell)
	if name == "pwsh" || name == "powershell" || shell == "" && platform.IsWindows() {
		return "PowerShell"
	}
	return "Bash"
}

// RunBy restates a call of a shell tool for the program that runs its text, as ShellTool takes it.
func (c Call) RunBy(shell string) Call {
	command := c.Input.Object().Get("command")
	if c.Tool = ShellTool(shell); shellName(shell) == "cmd" && command.Kind() == '"' {
		c.Input = Shell(Quote("cmd", "/c", command.Text())).Input
	}
	return c
}

func shellName(shell string) string {
	return platform.Program(strings.ToLower(shell[strings.LastIndexAny(shell, `/\`)+1:]))
}

// Shell is a call of one command line.
func Shell(command string) Call { return Call{Tool: "Bash", Input: With("command", command).JSON()} }

// Quote joins words into a POSIX command line in which each stays one literal word.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.ContainsFunc(word, isSpecial) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func isSpecial(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-", r)
}
