package code

import (
	"strconv"
	"strings"
)

func (m *machine) useFiles(does action, c *call) *value {
	first := c.arg(0)
	switch does {
	case opens:
		return m.open(c, first, c.arg(1).or("r").only())
	case opensFlags:
		return m.open(c, first, flagsMode(c.arg(1)))
	case reads:
		return m.readFile(c, first)
	case lists, listsPaths, walks, globs:
		return m.listFolder(does, c)
	case writes, appends:
		mode := Text("w")
		if does == appends || strings.HasPrefix(string(c.option("flag flags mode").only()), "a") {
			mode = "a"
		}
		file := m.open(c, first, mode)
		if data := c.arg(1); data.kind != isNothing {
			m.writeTo(file, data)
		}
		return file
	case editsLines:
		if first.kind == isNothing { // the standard input
			return unknown(nil)
		}
		lines := m.readFile(c, first)
		if inPlace := c.arg(1); inPlace.kind != isNothing && inPlace.only() != "0" {
			m.open(c, flatten(first), "w")
		}
		return unknown(lines.flow)
	case unpacks:
		m.unpack(c, c.arg(1))
	case archives:
		contents := m.readTree(c.name, c.arg(2).or("."))
		m.writeTo(m.open(c, concat(first, textValue(".zip")), "w"), contents)
		return contents
	case makesFolder:
		m.touch(Op{Kind: MakeDir, API: c.name}, first)
	case deletes:
		tree := c.option("recursive")
		m.touch(Op{Kind: Delete, API: c.name, Tree: tree.kind != isNothing && tree.only() != "0" || c.arg(1).kind == isUnknown}, first)
	case deletesTree:
		m.touch(Op{Kind: Delete, API: c.name, Tree: true}, first)
	case deletesGlob:
		m.touch(Op{Kind: Delete, API: c.name, Tree: true}, flatten(first).mapText(isText, globText))
	case prunes:
		if c.option("recursive").kind != isNothing {
			return m.useFiles(deletes, c)
		}
		m.touch(Op{Kind: Prune, API: c.name}, first)
	case moves:
		m.transfer(Op{Kind: Move, API: c.name, Tree: true}, first, c.arg(1))
	case copies, copiesTree:
		m.transfer(Op{Kind: Copy, API: c.name, Tree: does == copiesTree}, first, c.arg(1))
	case links:
		m.transfer(Op{Kind: Link, API: c.name}, first, c.arg(1))
	case changesMode:
		m.touch(Op{Kind: Chmod, API: c.name, Detail: octal(c.arg(1))}, first)
	}
	return unknown(nil)
}

// unpack records that an archive's files, which may have any names, are written into a folder.
func (m *machine) unpack(c *call, dir *value) {
	m.writeTo(m.open(c, concat(dir.or("."), textValue("/"+Unknown)), "w"), unknown(nil))
}

// flatten returns v, or its elements where it is a list.
func flatten(v *value) *value {
	return v.each(func(v *value) *value {
		if v.kind == isList {
			return v.element()
		}
		return v
	})
}

// touch records op once for each path that target may be, and returns those paths.
func (m *machine) touch(op Op, target *value) []Text {
	paths := m.paths(flatten(target))
	op.Flow = target.flow
	for _, op.Target = range paths {
		m.emit(op)
	}
	return paths
}

func (m *machine) transfer(op Op, from, to *value) {
	for _, op.To = range m.paths(to) {
		m.touch(op, from)
	}
}

func octal(mode *value) Text {
	text := string(mode.only())
	if mode.kind == isText {
		text = "0" + text
	}
	if bits, err := strconv.ParseUint(text, 0, 16); err == nil {
		return Text(strconv.FormatUint(bits, 8))
	}
	return Unknown
}

// flagsMode turns the flags of a low-level open into a mode of fopen.
func flagsMode(flags *value) Text {
	switch {
	case flags.kind == isText:
		return flags.text
	case flags.kind == isNothing || flags.kind == isFunction || strings.HasSuffix(flags.name, "O_RDONLY"):
		return "r"
	}
	return "w"
}

func (m *machine) open(c *call, file *value, mode Text) *value {
	if file.kind == isNumber { // a descriptor
		return unknown(nil)
	}
	replaces := strings.ContainsAny(string(mode), "wx"+anyText)
	if !replaces && !strings.ContainsAny(string(mode), "a+") {
		return m.readFile(c, file).each(func(contents *value) *value {
			return &value{kind: isFile, text: contents.text, flow: contents.flow}
		})
	}
	opened := nothing()
	for _, target := range m.paths(file) {
		op := Op{Kind: Append, API: c.name, Target: target}
		switch {
		case replaces && m.read[target]:
			op.Kind = Edit
		case replaces:
			op.Kind = Write
		}
		m.emit(op)
		opened = union(opened, &value{kind: isFile, text: target, depth: m.branches, ops: []int{len(m.ops) - 1}})
	}
	return opened
}

func (m *machine) readFile(c *call, file *value) *value {
	if file.kind == isNumber {
		return unknown(nil)
	}
	if strings.Contains(file.only().Prefix(), "://") {
		return m.request(c, file, textValue("GET"))
	}
	contents := nothing()
	if m.read == nil {
		m.read = map[Text]bool{}
	}
	for _, target := range m.touch(Op{Kind: Read, API: c.name}, file) {
		m.read[target] = true
		contents = union(contents, &value{kind: isContents, text: target, flow: []Source{{FromFile, target}}})
	}
	m.callUnknown(contents, &call{args: c.args})
	return contents
}

// writeTo adds data to the operations behind an open file, request or process.
func (m *machine) writeTo(sink, data *value) {
	for _, sink := range sink.choices() {
		if sink.kind == isFile && sink.ops == nil { // a temporary file
			m.emit(Op{Kind: Write, API: "write", Target: sink.text, Detail: data.only(), Flow: data.flow})
		}
		for _, i := range sink.ops {
			if i < 0 || m.stopped {
				continue
			}
			op := &m.ops[i]
			op.Flow = mergeFlows(op.Flow, data.flow)
			switch {
			case op.Kind == Edit:
				op.To, op.Detail = op.To+m.removed, op.Detail+m.added
				m.removed, m.added = "", ""
			case op.Kind == Request || op.Kind == Socket:
			case op.Detail == "" && (sink.depth == m.branches || sink.kind != isFile):
				op.Detail = data.only()
			default:
				op.Detail = Unknown
			}
		}
	}
}

// noteSwap remembers a replacement of text, for the edit that writes its result.
func (m *machine) noteSwap(old, replacement *value) {
	if len(m.removed)+len(m.added) < maxText && replacement.kind == isText {
		m.removed += Text(old.only().Prefix()) + "\n"
		m.added += Text(replacement.text.Prefix()) + "\n"
	}
}

// readTree records that everything below a folder is read, as into an archive.
func (m *machine) readTree(api string, dir *value) *value {
	var flow []Source
	for _, target := range m.touch(Op{Kind: Read, API: api, Tree: true}, dir) {
		flow = append(flow, Source{FromFile, target})
	}
	return unknown(flow)
}

func (m *machine) listFolder(does action, c *call) *value {
	dir := c.arg(0).or(".")
	below := func(pattern Text) *value { return combine(isPath, dir, textValue(pattern), joinPath) }
	if does == globs {
		if root := c.option("root_dir cwd"); root.kind != isNothing {
			return someOf(unknown(nil))
		}
		found := flatten(dir).mapText(isText, globText)
		m.touch(Op{Kind: List, API: c.name}, found)
		return someOf(found)
	}
	m.touch(Op{Kind: List, API: c.name, Tree: does == walks}, dir)
	names := someOf(textValue(anyName))
	switch {
	case does == walks:
		return someOf(listOf(below(anyDepth), names, names))
	case does == listsPaths:
		return someOf(below(anyName))
	case c.option("recursive").isTrue():
		return someOf(textValue(anyDepth + "/" + anyName))
	}
	return names
}
