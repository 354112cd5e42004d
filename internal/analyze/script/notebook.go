package script

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/shell"
)

// Notebook records the effects of running the code cells of a Jupyter notebook, in dir or else in its own folder.
// The parameters are variables that may be set to anything between its cells.
func Notebook(c *shell.Cmd, path, dir string, parameters ...string) {
	resolved, text, ok := c.Source(path)
	if !ok {
		return
	}
	var notebook struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source any    `json:"source"`
		} `json:"cells"`
	}
	if json.Unmarshal([]byte(text), &notebook) != nil {
		c.Unknown(path, "runs "+path+", which is not a notebook that the gate can read")
		return
	}
	c = c.In(cmp.Or(dir, filepath.Dir(resolved)))
	var python strings.Builder
	for _, cell := range notebook.Cells {
		if cell.Type == "code" {
			for _, name := range parameters {
				python.WriteString(name + " = input()\n")
			}
			python.WriteString(withoutMagics(c, cellText(cell.Source)) + "\n")
		}
	}
	Source(c, code.Python, resolved, python.String())
}

// cellText joins a cell's source, which is a string or a list of them.
func cellText(source any) string {
	if text, ok := source.(string); ok {
		return text
	}
	var text strings.Builder
	lines, _ := source.([]any)
	for _, line := range lines {
		text.WriteString(cellText(line))
	}
	return text.String()
}

// withoutMagics records the "!" and "%" lines of an IPython cell, and returns its plain Python.
func withoutMagics(c *shell.Cmd, cell string) string {
	if head, body, _ := strings.Cut(strings.TrimSpace(cell), "\n"); strings.HasPrefix(head, "%%bash") || strings.HasPrefix(head, "%%sh") {
		c.Shell(body)
		return ""
	}
	var python, commands strings.Builder
	for line := range strings.Lines(cell) {
		trimmed := strings.TrimSpace(line)
		if _, assigned, found := strings.Cut(trimmed, "= !"); found && !strings.ContainsAny(trimmed[:len(trimmed)-len(assigned)], `"'#`) {
			trimmed = "!" + assigned
		}
		command := strings.TrimLeft(trimmed, "!%")
		switch magic, rest, _ := strings.Cut(command, " "); {
		case command == trimmed || magic == "" && trimmed[0] == '%':
			python.WriteString(line)
		case trimmed[0] == '%' && slices.Contains([]string{"time", "timeit", "matplotlib", "load_ext", "autoreload"}, magic):
			python.WriteString(rest + "\n")
		default: // most other magics are named after the command that they run
			commands.WriteString(command + "\n")
		}
	}
	c.Shell(commands.String())
	return python.String()
}
