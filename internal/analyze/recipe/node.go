package recipe

import (
	"iter"
	"path"
)

// Node is a value in a JSON, TOML, YAML or INI file: text, a list, or a table
// whose keys name its items. A nil Node is a missing value, and safe to use.
type Node struct {
	text  string
	keys  []string
	items []*Node
	table bool
}

// Load reads a file in the format that its name implies. Only the libraries'
// parsers are used, because their decoders cost the hook time at every start.
func Load(host Host, file string) (*Node, error) {
	text, err := host.Read(file)
	if err != nil {
		return nil, err
	}
	switch text = Plain(text); path.Ext(file) {
	case ".json", ".jsonc":
		return parseJSON(text)
	case ".yml", ".yaml":
		return parseYAML(text)
	case ".ini", ".cfg":
		return parseINI(text)
	}
	return ParseTOML(text)
}

// Get follows keys down through tables. Of repeated keys the last counts, as in npm.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if n == nil {
			break
		}
		i := len(n.keys) - 1
		for i >= 0 && n.keys[i] != key {
			i--
		}
		if i < 0 {
			return nil
		}
		n = n.items[i]
	}
	return n
}

// Text returns a scalar's text, or "".
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Table reports whether the node has keys.
func (n *Node) Table() bool { return n != nil && n.table }

// Items returns a list's items. Any other value is a list of itself.
func (n *Node) Items() []*Node {
	switch {
	case n == nil:
		return nil
	case n.table || n.text != "":
		return []*Node{n}
	}
	return n.items
}

// Texts returns the text of each of the Items that is a scalar.
func (n *Node) Texts() []string {
	var texts []string
	for _, item := range n.Items() {
		if item.Text() != "" {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// All yields a table's entries in order.
func (n *Node) All() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		for i := 0; n != nil && i < len(n.keys); i++ {
			if !yield(n.keys[i], n.items[i]) {
				return
			}
		}
	}
}

func (n *Node) add(key string, value *Node) *Node {
	n.table, n.keys, n.items = true, append(n.keys, key), append(n.items, value)
	return value
}
