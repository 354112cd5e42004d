package recipe

import (
	"bytes"
	"errors"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/autogate/autogate/internal/jsonc"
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
		return parseINI(text), nil
	}
	return parseTOML(text)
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

func parseJSON(text string) (*Node, error) {
	strict, err := jsonc.Standard([]byte(text))
	if err != nil {
		return nil, err
	}
	return readJSON(jsontext.NewDecoder(bytes.NewBuffer(strict)))
}

// ScriptsIn reads part of a package.json, and takes each "name": "text" line for a script.
func ScriptsIn(fragment string) *Node {
	root := &Node{}
	scripts := root.add("scripts", &Node{})
	for line := range strings.Lines(fragment) {
		pairs, _ := parseJSON("{" + line + "}") // other lines hold no script
		for name, text := range pairs.All() {
			scripts.add(name, text)
		}
	}
	return root
}

func readJSON(decoder *jsontext.Decoder) (*Node, error) {
	token, err := decoder.ReadToken()
	kind := token.Kind()
	if err != nil || kind == 'n' {
		return nil, err
	}
	if kind != '{' && kind != '[' {
		return &Node{text: token.String()}, nil
	}
	n := &Node{table: kind == '{'}
	for next := decoder.PeekKind(); next != '}' && next != ']'; next = decoder.PeekKind() {
		item, err := readJSON(decoder)
		if err != nil {
			return nil, err
		}
		if n.table && len(n.keys) == len(n.items) {
			n.keys = append(n.keys, item.Text())
		} else {
			n.items = append(n.items, item)
		}
	}
	_, err = decoder.ReadToken()
	return n, err
}

func parseTOML(text string) (*Node, error) {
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

// maxYAML bounds the text given to a parser that takes quadratic time on some input.
const maxYAML = 128 << 10

func parseYAML(text string) (*Node, error) {
	if len(text) > maxYAML || strings.Count(text, "[")+strings.Count(text, "{") > 4096 {
		return nil, errTooComplex
	}
	file, err := parser.ParseBytes([]byte(text), 0)
	if err != nil {
		return nil, errors.New("it is not valid YAML")
	}
	for _, document := range file.Docs {
		if n := (anchors{}).read(document.Body); n.Table() {
			return n, nil
		}
	}
	return nil, nil
}

type anchors map[string]*Node

func (a anchors) read(value ast.Node) *Node {
	switch value := value.(type) {
	case nil, *ast.NullNode:
		return nil
	case *ast.MappingNode:
		return a.readTable(value.Values)
	case *ast.MappingValueNode:
		return a.readTable([]*ast.MappingValueNode{value})
	case *ast.SequenceNode:
		n := &Node{}
		for _, item := range value.Values {
			n.items = append(n.items, a.read(item))
		}
		return n
	case *ast.AnchorNode:
		n := a.read(value.Value)
		a[value.Name.GetToken().Value] = n
		return n
	case *ast.AliasNode:
		return a[value.Value.GetToken().Value]
	case *ast.TagNode:
		return a.read(value.Value)
	case *ast.MappingKeyNode:
		return a.read(value.Value)
	case *ast.LiteralNode:
		return &Node{text: value.Value.Value}
	case *ast.StringNode:
		return &Node{text: value.Value}
	default:
		return &Node{text: value.GetToken().Value}
	}
}

func (a anchors) readTable(pairs []*ast.MappingValueNode) *Node {
	n := &Node{table: true}
	var merged []*Node
	for _, pair := range pairs {
		if value := a.read(pair.Value); pair.Key.IsMergeKey() {
			merged = append(merged, value.Items()...)
		} else {
			n.add(a.read(pair.Key).Text(), value)
		}
	}
	for _, base := range merged {
		for key, value := range base.All() {
			if !slices.Contains(n.keys, key) {
				n.add(key, value)
			}
		}
	}
	return n
}

// parseINI reads Python's configparser format, where an indented line continues a value.
func parseINI(text string) *Node {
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
		}
	}
	return root
}
