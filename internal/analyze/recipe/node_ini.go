package recipe

import (
	"errors"
	"strings"
)

// parseINI reads Python's configparser format, where an indented line continues a value.
func parseINI(text string) (*Node, error) {
	root, section, value := &Node{table: true}, &Node{}, &Node{}
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
		case line[0] == ' ' || line[0] == '\t':
			value.text += "\n" + trimmed
		case trimmed[0] == '[':
			section = root.add(strings.Trim(trimmed, "[]"), &Node{table: true})
		case strings.ContainsAny(trimmed, "=:"):
			i := strings.IndexAny(trimmed, "=:")
			value = section.add(strings.TrimSpace(trimmed[:i]), &Node{text: strings.TrimSpace(trimmed[i+1:])})
		default:
			return nil, errors.New("it has a line that is no setting")
		}
	}
	return root, nil
}
