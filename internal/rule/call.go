package rule

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/jsonc"
)

// Call is a tool call and what it will do.
type Call struct {
	Tool     string
	Input    []byte
	Analysis *effect.Analysis
	// Cwd, Project and Home are absolute. They may lead through symlinks.
	Cwd, Project, Home string
	// FoldCase is set on a volume that ignores the case of names.
	FoldCase bool
	// Reaches returns the first file at or below under that a recursive effect
	// really reaches and that match accepts. Without it, every file counts as reached.
	Reaches func(e effect.Effect, under string, match func(path string) bool) (path string, ok bool)
	// Wrapped returns the commands that may hide in the arguments of others. Only deny and ask rules match them. It may be nil.
	Wrapped func() []effect.Command
}

// matcher holds what is worked out about one call while rules are tried on it.
type matcher struct {
	Call
	family    family
	onDisk    bool
	params    map[string]string
	command   string
	spellings []spelling
	links     links
	// guessed holds the commands from Wrapped, where they count.
	guessed []effect.Command
	// inPowerShell is kept by folded.
	inPowerShell *matcher
}

func newMatcher(call Call) *matcher {
	if call.Analysis == nil {
		call.Analysis = &effect.Analysis{}
	}
	family, _ := lookUp(call.Tool)
	return &matcher{Call: call, family: family, onDisk: slices.ContainsFunc(call.Analysis.Effects, effect.Effect.OnDisk)}
}

// param returns a top-level string, number or boolean of the input, as text.
func (m *matcher) param(name string) (string, bool) {
	m.readInput()
	value, ok := m.params[name]
	return value, ok
}

func (m *matcher) readInput() {
	if m.params == nil {
		m.params = scalars(m.Input)
		m.command = strings.TrimSpace(m.params["command"])
	}
}

// line returns a shell tool's command as the agent wrote it.
func (m *matcher) line() string {
	m.readInput()
	return m.command
}

func scalars(object []byte) map[string]string {
	values := map[string]string{}
	for _, member := range jsonc.Row(object) {
		switch member.Value.Kind() {
		case '{', '[':
		case '"':
			values[member.Name] = member.Value.Text()
		default:
			values[member.Name] = string(member.Value)
		}
	}
	return values
}

// matchesParam matches "name:value" against the input.
func (m *matcher) matchesParam(specifier string) bool {
	name, pattern, ok := splitParam(specifier)
	if !ok || pattern == "*" && m.family == shellTool { // "timeout:*" is a command's prefix
		return false
	}
	value, ok := m.param(name)
	return ok && wildcard(pattern, value, "*")
}

func splitParam(specifier string) (name, pattern string, ok bool) {
	end := 0
	for end < len(specifier) && isNameByte(specifier[end]) {
		end++
	}
	pattern, ok = strings.CutPrefix(strings.TrimLeft(specifier[end:], " "), ":")
	return specifier[:end], strings.TrimSpace(pattern), ok && end > 0
}

// matchesSubject matches the specifier of a tool whose subject is in its input, not its effects.
func (m *matcher) matchesSubject(specifier string) bool {
	switch m.family {
	case agentTool:
		agent, _ := m.param("subagent_type")
		if agent == "" {
			agent = "general-purpose"
		}
		return wildcard(specifier, agent, "*")
	case skillTool:
		skill, _ := m.param("skill")
		args, _ := m.param("args")
		skill = strings.TrimPrefix(skill, "/")
		pattern := linePattern(strings.TrimPrefix(specifier, "/"))
		return pattern.matches(skill) || pattern.matches(skill+" "+args)
	case powerShellTool:
		return linePattern(foldSpecifier(specifier)).matches(fold(m.line()))
	}
	return false
}
