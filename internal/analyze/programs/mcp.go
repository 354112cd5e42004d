package programs

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/internal/analyze/shell"
)

// Tool records the effects of an MCP tool, or of another that the gate has no entry for.
func Tool(c *shell.Cmd, server, name string, _ jsontext.Value) {
	c.Unknown(name, "calls "+server+" "+name+", whose effects the gate does not know")
}
