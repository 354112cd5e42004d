package recipe

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// maxTOML bounds the keys and tables of a file, each of which is looked up among the earlier ones.
const maxTOML = 10_000

// ParseTOML reads a TOML document.
func ParseTOML(text string) (*Node, error) {
	if strings.Count(text, "=")+strings.Count(text, "[") > maxTOML {
		return nil, errTooComplex
	}
	root := &Node{table: true}
	current := root
	var p unstable.Parser
	for p.Reset([]byte(text)); p.NextExpression(); {
		switch expression := p.Expression(); expression.Kind {
		case unstable.KeyValue:
			setTOML(current, expression)
		case unstable.Table:
			current = descend(root, expression.Key())
		case unstable.ArrayTable:
			list := descend(root, expression.Key())
			current = &Node{table: true}
			list.items = append(list.items, current)
		}
	}
	return root, p.Error()
}

// descend returns the node that a dotted key names, and adds it if it is new.
func descend(n *Node, key unstable.Iterator) *Node {
	for key.Next() {
		for !n.table && len(n.items) > 0 { // the latest of an array of tables
			n = n.items[len(n.items)-1]
		}
		name := string(key.Node().Data)
		if next := n.Get(name); next != nil {
			n = next
		} else {
			n = n.add(name, &Node{})
		}
	}
	return n
}

func setTOML(table *Node, pair *unstable.Node) { *descend(table, pair.Key()) = *readTOML(pair.Value()) }

func readTOML(value *unstable.Node) *Node {
	if value.Kind != unstable.Array && value.Kind != unstable.InlineTable {
		return &Node{text: string(value.Data)}
	}
	n := &Node{table: value.Kind == unstable.InlineTable}
	for children := value.Children(); children.Next(); {
		if n.table {
			setTOML(n, children.Node())
		} else {
			n.items = append(n.items, readTOML(children.Node()))
		}
	}
	return n
}
