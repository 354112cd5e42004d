package rule

import (
	"strings"

	"github.com/autogate/autogate/internal/names"
)

// family groups the tools that share a kind of specifier.
type family int

const (
	otherTool family = iota
	shellTool
	powerShellTool
	readTool
	editTool
	webTool
	agentTool
	skillTool
	// placeRule is no tool: Place(…) is about where the changes of any tool land.
	placeRule
)

func (f family) runsCommands() bool { return f == shellTool || f == powerShellTool }

var knownTools = [...]struct {
	name   string
	family family
}{
	{"Bash", shellTool}, {"Read", readTool}, {"Edit", editTool}, {"WebFetch", webTool},
	{"Write", editTool}, {"MultiEdit", editTool}, {"NotebookEdit", editTool}, {"Patch", editTool},
	{"Grep", readTool}, {"Glob", readTool}, {"LS", readTool}, {"NotebookRead", readTool},
	{"Monitor", shellTool}, {"PowerShell", powerShellTool},
	{"Agent", agentTool}, {"Task", agentTool}, {"Skill", skillTool}, {"Place", placeRule},
}

// lookUp returns a tool's family and its usual spelling.
func lookUp(tool string) (family, string) {
	for i := range knownTools {
		if known := &knownTools[i]; len(known.name) == len(tool) && strings.EqualFold(known.name, tool) {
			return known.family, known.name
		}
	}
	return otherTool, tool
}

// Names reports whether a rule's tool name, server name or glob takes in a tool.
func Names(name, tool string) bool {
	if strings.Contains(name, "*") {
		return wildcard(name, tool, "*")
	}
	if isServer(name) && strings.HasPrefix(tool, name) {
		return len(tool) == len(name) || strings.HasPrefix(tool[len(name):], "__")
	}
	if strings.EqualFold(name, tool) {
		return true
	}
	switch name {
	case "Bash", "Read", "Edit", "Agent", "Task":
		named, _ := lookUp(name)
		called, _ := lookUp(tool)
		return named == called
	}
	return false
}

// isServer reports whether name is "mcp__server".
func isServer(name string) bool {
	server, ok := strings.CutPrefix(name, "mcp__")
	return ok && !strings.Contains(server, "__")
}

// mayAllow reports whether an allow rule may use the name: a glob must stay
// within one MCP server, and a known tool must be spelled as it is.
func mayAllow(name string) bool {
	fixed, _, wild := strings.Cut(name, "*")
	if wild {
		return strings.HasPrefix(fixed, "mcp__") && !isServer(fixed)
	}
	_, usual := lookUp(name)
	return usual == name
}

// matchesDomain matches "domain:example.com" against a host. A leading "*."
// stands for any subdomains; any other star stays between two dots.
func matchesDomain(specifier, place string) bool {
	pattern, host := names.Host(strings.TrimSpace(strings.TrimPrefix(specifier, "domain:"))), names.Host(place)
	if host == "" || pattern == "*" {
		return host != ""
	}
	pattern, subdomains := strings.CutPrefix(pattern, "*.")
	extra := strings.Count(host, ".") - strings.Count(pattern, ".")
	if extra < 0 || subdomains != (extra > 0) {
		return false
	}
	for range extra {
		_, host, _ = strings.Cut(host, ".")
	}
	return wildcard(pattern, host, "*") // as many dots on both sides, so no star spans one
}
