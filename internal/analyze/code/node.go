package code

// node is a piece of syntax. All languages share these few forms.
type node struct {
	kind nodeKind
	text string
	kids []*node
}

type nodeKind uint8

// Each comment gives the node's text, then its kids.
const (
	nodeOpaque   nodeKind = iota // parts that are evaluated, but give no known value and pass no data on
	nodeName                     // name
	nodeString                   // contents
	nodeNumber                   // digits
	nodeTemplate                 // parts
	nodeMember                   // name; object
	nodeIndex                    // object, keys
	nodeCall                     // callee, arguments
	nodeList                     // items
	nodeObject                   // pairs
	nodePair                     // key, value
	nodeSpread                   // value
	nodeBinary                   // operator; left, right
	nodeEither                   // "or" if the second is a fallback; first, second
	nodeAssign                   // target, value; in a pattern, the value is a default
	nodeDeclare                  // target, value
	nodeFunction                 // name; parameters, body
	nodeClass                    // body, bases
	nodeSequence                 // statements; the value is the last one's
	nodeBranch                   // condition, body
	nodeLoop                     // target, collection, body; the value lists the body's
	nodeReturn                   // value
	nodeImport                   // module
	nodeOuter                    // a name that belongs to an enclosing scope
)

func newNode(kind nodeKind, text string, kids ...*node) *node {
	return &node{kind: kind, text: text, kids: kids}
}

func opaque(kids ...*node) *node { return newNode(nodeOpaque, "", kids...) }

func sequence(kids ...*node) *node { return newNode(nodeSequence, "", kids...) }

func branch(condition, body *node) *node { return newNode(nodeBranch, "", condition, body) }

func loop(target, collection, body *node) *node {
	return newNode(nodeLoop, "", target, collection, body)
}

func assign(target, value *node) *node { return newNode(nodeAssign, "", target, value) }

func declare(name string, value *node) *node {
	return newNode(nodeDeclare, "", newNode(nodeName, name), value)
}

func pair(key string, value *node) *node {
	return newNode(nodePair, "", newNode(nodeString, key), value)
}

// mentions reports whether a name or member occurs within the first few levels of n.
func (n *node) mentions(name string, levels int) bool {
	if (n.kind == nodeName || n.kind == nodeMember) && n.text == name {
		return true
	}
	for _, kid := range n.kids {
		if levels > 0 && kid.mentions(name, levels-1) {
			return true
		}
	}
	return false
}
