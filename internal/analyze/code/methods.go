package code

import (
	"cmp"
	"strconv"
	"strings"
)

// member returns object.name.
func (m *machine) member(object *value, name string) *value {
	return object.each(func(object *value) *value {
		if v := object.field(name); v != nil {
			return union(v, cmp.Or(object.field(anyText), v))
		}
		switch {
		case hasWord("__subclasses__ __globals__ f_globals f_builtins mainModule", name):
			return &value{kind: isAPI, name: hiddenAPI}
		case name == "objects" && m.lang == Python && object.kind != isHandle:
			return &value{kind: isHandle, name: "django.db"}
		case name == "length" || name == "size" || name == "returncode" || name == "status" || name == "status_code":
			return number()
		case name == "default" && m.lang == JavaScript && object.kind != isAPI:
			return object
		}
		switch object.kind {
		case isAPI:
			return m.apiMember(object, name)
		case isModule:
			return m.moduleMember(object, name)
		case isHandle:
			if object.name != childProcess || name == "pid" || name == "stdin" {
				return object
			}
		case isObject:
			return cmp.Or(object.field(anyText), unknown(object.flow))
		case isPath, isFile, isText:
			return pathProperty(object, name)
		case isNumber:
			return number()
		}
		return unknown(object.flow)
	})
}

func (m *machine) moduleMember(module *value, name string) *value {
	for _, starred := range module.fields.unit.starred {
		if v := starred.field(name); v != nil {
			return v
		}
	}
	if m.lang == Python {
		dir, isPackage := strings.CutSuffix(module.fields.unit.path, "/__init__.py")
		if isPackage {
			if script, found := m.load(dir + "/" + name); found {
				return m.runModule(script, name)
			}
		}
	}
	return unknown(nil)
}

func pathProperty(p *value, name string) *value {
	switch {
	case p.kind == isFile && hasWord("name path", name), hasWord("path pathname href strpath", name):
		return p
	case name == "parent":
		return p.mapText(isPath, parentPath)
	case name == "parents":
		parents := listOf()
		for range 6 {
			p = p.mapText(isPath, parentPath)
			parents.push(p, true)
		}
		return parents
	case name == "name":
		return p.mapText(isText, baseName)
	case name == "stem":
		return p.mapText(isText, func(t Text) Text { return withoutExtension(baseName(t)) })
	}
	return unknown(p.flow)
}

// callMethod returns receiver.name(…).
func (m *machine) callMethod(receiver *value, name string, c *call) *value {
	if !m.spend(1) {
		return unknown(nil)
	}
	if method := receiver.field(name); method != nil {
		return m.apply(method, c)
	}
	if hasWord("replace replaceAll sub", name) && len(c.args) >= 2 {
		m.noteSwap(c.args[0], c.args[1])
	}
	var result *value
	switch receiver.kind {
	case isAPI, isFunction:
		result = m.callOnFunction(receiver, name, c)
	case isModule:
		result = m.apply(m.moduleMember(receiver, name), c)
	case isHandle:
		result = m.callHandle(receiver, name, c)
	case isList:
		result = m.callList(receiver, name, c)
	case isObject:
		result = m.callObject(receiver, name, c)
	case isFile, isContents:
		result = m.callFile(receiver, name, c)
	case isPath:
		result = m.callPath(receiver, name, c)
	case isNumber:
		result = number()
	}
	if result == nil && (receiver.kind == isText || receiver.kind == isPath || receiver.kind == isFile) {
		result = m.callText(receiver, name, c)
	}
	if result == nil {
		result = m.callAnyMethod(receiver, name, c)
	}
	return result
}

func (m *machine) callOnFunction(fn *value, name string, c *call) *value {
	switch {
	case m.isEnvironment(fn):
		return m.callEnvironment(fn, name, c)
	case fn.kind == isFunction || m.acts(fn.name):
		switch name {
		case "call":
			return m.apply(fn, &call{args: c.args[min(1, len(c.args)):], rest: c.rest})
		case "apply":
			return m.apply(fn, &call{rest: c.arg(1).element()})
		case "bind":
			m.callUnknown(fn, &call{args: c.on(fn).args[:1]})
			return fn
		}
	}
	if fn.kind == isFunction || name == "then" {
		return nil
	}
	return m.apply(m.member(fn, name), c)
}

func (m *machine) callEnvironment(env *value, name string, c *call) *value {
	switch name {
	case "get", "fetch", "pop":
		return m.variableOr(c)
	case "setdefault":
		m.setVariable(c.arg(0).only(), m.variableOr(c))
	case "set":
		return m.compute(setsVariable, c)
	case "update":
		m.copyFields(&value{fields: m.env}, m.compute(toObject, c))
	case "copy", "toObject":
		return m.compute(toObject, c.on(env))
	case "items":
		return entriesOf(env)
	case "keys", "has", "hasOwnProperty", "delete", "clear":
	default:
		return m.callUnknown(env, c)
	}
	return unknown(nil)
}

func (m *machine) callList(list *value, name string, c *call) *value {
	sure := list.depth == m.branches
	switch name {
	case "append", "push", "add":
		list.extend(c.list(0), sure)
	case "extend":
		list.extend(c.arg(0), sure)
	case "insert", "unshift", "splice", "pop", "shift", "remove", "sort", "reverse":
		list.fixed, list.loose = 0, len(list.items) > 0
		if hasWord("insert unshift splice", name) {
			list.push(c.list(0).element(), false)
		}
		if name == "pop" || name == "shift" {
			return list.element()
		}
	case "concat":
		return m.binary("+", list, c.arg(0))
	case "join":
		return m.joinList(list, c.arg(0))
	case "slice":
		if start, err := strconv.Atoi(string(c.arg(0).only())); err == nil && start >= 0 && len(c.args) == 1 {
			return list.from(start)
		}
		return someOf(list.element())
	case "copy", "values":
	case "filter":
		m.callEach(c.arg(0), list)
		return someOf(list.element())
	case "find", "at", "first", "last":
		m.callEach(c.arg(0), list)
		return list.element()
	case "forEach", "map", "some", "every":
		if len(c.args) > 0 {
			return m.callEach(c.arg(0), list)
		}
	default:
		return nil
	}
	return list
}

func (m *machine) joinList(list, separator *value) *value {
	if list.kind != isList {
		return unknown(list.flow)
	}
	joined := textValue("")
	for i, item := range list.items {
		if i > 0 {
			joined = concat(joined, separator)
		}
		if i >= list.fixed {
			return concat(joined, unknown(list.flow))
		}
		if joined = concat(joined, item); !m.spend(1 + len(joined.text)/256 + len(joined.items)) {
			break
		}
	}
	return joined
}

func (m *machine) callObject(object *value, name string, c *call) *value {
	m.steps += len(object.fields.names) / 4
	switch name {
	case "get":
		if m.lang == Python {
			return union(m.keyed(object, c.arg(0)), c.arg(1))
		}
	case "items":
		return entriesOf(object)
	case "keys":
		return keysOf(object)
	case "values":
		return someOf(object.element())
	case "copy":
		return m.compute(toObject, c.on(object))
	case "update":
		m.copyFields(object, m.compute(toObject, c))
		return object
	}
	if unnamed := object.field(anyText); unnamed != nil && unnamed.is(isAPI) {
		return m.apply(unnamed, c)
	}
	return nil
}

func (m *machine) callFile(file *value, name string, c *call) *value {
	switch name {
	case "write", "writelines", "end":
		m.writeTo(file, c.arg(0))
		return number()
	case "add": // to a tar archive
		m.writeTo(file, m.readTree(name, c.arg(0)))
		return unknown(nil)
	case "read", "text", "toString", "decode":
		return &value{kind: isContents, text: file.text, flow: file.flow}
	case "exists", "close", "cleanup", "flush":
		return unknown(nil)
	case "delete", "writer":
		if m.lang == JavaScript { // Bun.file(…)
			return m.callPath(textValue(file.text), name, c)
		}
	}
	return nil
}

// pathMethods are the methods of a path object; params leaves out the path itself.
// Those marked sure are a path's whatever the receiver, since little else has the name.
var pathMethods = []struct {
	function
	sure bool
}{
	{function{names: "unlink", does: deletes}, true},
	{function{names: "rmtree rmSync rmdirSync unlinkSync", does: deletesTree}, true},
	{function{names: "rmdir", does: prunes}, true},
	{function{names: "write_text write_bytes", does: writes, params: "_ data"}, true},
	{function{names: "read_text read_bytes", does: reads}, true},
	{function{names: "chmod", does: changesMode, params: "_ mode"}, true},
	{function{names: "iterdir", does: listsPaths}, true},
	{function{names: "joinpath", does: toPath}, true},
	{function{names: "delete remove", does: deletesTree}, false},
	{function{names: "write writer", does: writes}, false},
	{function{names: "touch", does: appends}, false},
	{function{names: "mkdir", does: makesFolder}, false},
	{function{names: "open", does: opens, params: "_ mode"}, false},
	{function{names: "rename replace move", does: moves, params: "_ target"}, false},
	{function{names: "copy", does: copiesTree, params: "_ target"}, false},
	{function{names: "walk", does: walks}, false},
	{function{names: "expanduser", does: expandsHome}, false},
	{function{names: "join mktemp", does: toPath}, false},
}

func (m *machine) callPathMethod(p *value, name string, c *call, onlySure bool) *value {
	for _, method := range pathMethods {
		if !hasWord(method.names, name) || onlySure && !method.sure {
			continue
		}
		c = c.on(p)
		c.name, c.params = name, method.params
		if method.does < prints {
			return m.compute(method.does, c)
		}
		return m.perform(method.does, c)
	}
	return nil
}

func (m *machine) callPath(p *value, name string, c *call) *value {
	switch name {
	case "resolve", "absolute", "realpath":
		return m.absolute(isPath, p)
	case "with_suffix":
		return combine(isPath, p, c.arg(0), func(p, suffix Text) Text { return withoutExtension(p) + suffix })
	case "with_name":
		return combine(isPath, p.mapText(isPath, parentPath), c.arg(0), joinPath)
	case "glob", "rglob":
		if name == "rglob" {
			p = combine(isPath, p, textValue(anyDepth), joinPath)
		}
		found := combine(isPath, p, c.arg(0).mapText(isText, globText), joinPath)
		m.touch(Op{Kind: List, API: name}, found)
		return someOf(found)
	case "symlink_to", "hardlink_to":
		m.transfer(Op{Kind: Link, API: name}, c.arg(0), p)
		return unknown(nil)
	case "replace":
		if len(c.args) == 2 { // of a string
			return nil
		}
	}
	return m.callPathMethod(p, name, c, false)
}

func (m *machine) callText(text *value, name string, c *call) *value {
	switch name {
	case "strip", "trim":
		if len(c.args) == 0 {
			return text.mapText(isText, func(t Text) Text { return Text(strings.TrimSpace(string(t))) })
		}
	case "encode", "decode", "toString", "as_posix":
		if len(c.args) == 0 || strings.HasPrefix(strings.ToLower(string(c.arg(0).only())), "utf") {
			return text
		}
	case "format":
		return m.format(text, c, '{')
	case "join":
		return c.arg(0).each(func(list *value) *value { return m.joinList(list, text) })
	case "split":
		if len(c.args) == 0 || c.arg(0).only() == " " {
			return splitWords(text)
		}
	case "replace", "replaceAll":
		old, replacement := c.arg(0).only(), c.arg(1).only()
		if old.Known() && old != "" && text.text.Known() && len(c.args) == 2 && len(text.text)*len(replacement) < maxText {
			count := -1
			if m.lang == JavaScript && name == "replace" {
				count = 1
			}
			return textValue(Text(strings.Replace(string(text.text), string(old), string(replacement), count))).carrying(mergeFlows(text.flow, c.flow()))
		}
	}
	return nil
}
