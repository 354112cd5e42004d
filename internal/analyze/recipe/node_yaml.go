package recipe

import (
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
)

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
		} else if n.Text() != "" {
			return nil, errors.New("it is text, and no YAML table")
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
