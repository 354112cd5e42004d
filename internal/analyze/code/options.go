package code

import (
	"cmp"
	"strings"
)

// optionParser names the handle that stands for an argparse parser.
const optionParser = "<argparse>"

// option is one argument that a script's parser accepts.
type option struct {
	name      string
	flags     []string // none for a positional argument
	otherwise *value
	switched  bool // it takes no value
	many      bool
}

func (m *machine) callOptionParser(parser *value, method string, c *call) *value {
	switch method {
	case "add_argument":
		o := option{otherwise: c.option("default"), many: c.option("nargs").kind != isNothing && c.option("nargs").only() != "?"}
		action := string(c.option("action").only())
		o.switched, o.many = strings.HasPrefix(action, "store_") || action == "count", o.many || action == "append"
		for _, arg := range c.args {
			spelling := string(arg.only())
			if strings.HasPrefix(spelling, "-") {
				o.flags = append(o.flags, spelling)
			}
			if o.name == "" || strings.HasPrefix(spelling, "--") {
				o.name = strings.ReplaceAll(strings.TrimLeft(spelling, "-"), "-", "_")
			}
		}
		o.name = cmp.Or(c.option("dest").only().Prefix(), o.name)
		m.options = append(m.options, o)
	case "parse_args":
		if len(c.all()) == 0 {
			return m.parseOptions()
		}
		return unknown(c.flow())
	case "add_subparsers", "parse_known_args":
		m.options = append(m.options, option{many: true, otherwise: nothing()}) // positions are no longer certain
		return m.callUnknown(unknown(nil), c)
	}
	m.callUnknown(parser, c)
	return parser
}

// parseOptions matches the script's arguments to its options. If any is not understood, all are unknown.
func (m *machine) parseOptions() *value {
	m.steps += len(m.options) * (1 + len(m.proc.Args))
	given := map[string]*value{}
	for args := m.proc.Args; len(args) > 0; args = args[1:] {
		flag, attached, joined := strings.Cut(string(args[0]), "=")
		o := m.optionFor(flag, given)
		switch {
		case o == nil || o.many || args[0].Prefix() == "":
			return unknown(nil)
		case o.flags == nil || o.switched:
			given[o.name] = textValue(args[0])
		case joined:
			given[o.name] = textValue(Text(attached))
		case len(args) > 1:
			args = args[1:]
			given[o.name] = textValue(args[0])
		}
	}
	parsed := newObject()
	for _, o := range m.options {
		m.setField(parsed, o.name, cmp.Or(given[o.name], o.otherwise))
	}
	return parsed
}

// optionFor returns the option that a word is a flag of, or else the next positional one.
func (m *machine) optionFor(word string, given map[string]*value) *option {
	for i, o := range m.options {
		if hasWord(strings.Join(o.flags, " "), word) || o.flags == nil && given[o.name] == nil && !strings.HasPrefix(word, "-") {
			return &m.options[i]
		}
	}
	return nil
}
