package code

import (
	"slices"
	"strings"
)

// perform records what a library function does, and returns its result.
func (m *machine) perform(does action, c *call) *value {
	first := c.arg(0)
	switch does {
	case prints:
		m.print(c)
		return unknown(nil)
	case imports:
		return m.importDynamic(c)
	case includes:
		m.include(c.name, first)
	case includesSecond:
		m.include(c.name, c.arg(1))
	case evaluates:
		return m.evaluate(c)
	case unpickles:
		if slices.ContainsFunc(c.flow(), func(s Source) bool { return s.Kind == FromNetwork || s.Kind == FromDecoding }) || first.kind == isText {
			m.emit(Op{Kind: Eval, API: c.name, Flow: c.flow()})
		}
	case native:
		m.obscure(c.name, "calls native or generated code")
	case changesFolder:
		m.update(m.cwd, m.absolute(isText, first))
	case visitsFolder:
		m.update(m.cwd, union(m.cwd.value, m.absolute(isText, first)))
	case runsShell, runsCommand, runsProgram, runsWords, runsVector, runsScript, runsManagement:
		return m.start(does, c)
	case requests, requestsMethod, downloads, dials, listens:
		return m.communicate(does, c)
	case kills:
		m.kill(c)
	default:
		return m.useFiles(does, c)
	}
	return unknown(c.flow())
}

func (m *machine) print(c *call) {
	if file := c.keyword("file"); file != nil && file.kind == isFile {
		m.writeTo(file, unknown(c.flow()))
		return
	}
	if flow := c.flow(); slices.ContainsFunc(flow, func(s Source) bool { return s.Kind < FromNetwork || s.Kind == FromCommand }) {
		m.emit(Op{Kind: Print, API: c.name, Flow: flow})
	}
}

func (m *machine) importDynamic(c *call) *value {
	return c.arg(0).each(func(name *value) *value {
		if t := name.only(); t.Known() && !t.hasStandIn() {
			return m.importModule(string(t))
		}
		m.emit(Op{Kind: Eval, API: c.name, Target: name.only(), Flow: name.flow})
		return unknown(nil)
	})
}

// evaluate follows code that is given as a string, when the string is known.
func (m *machine) evaluate(c *call) *value {
	source := c.arg(0)
	if strings.HasSuffix(c.name, "Function") && len(c.args) > 0 {
		source = c.args[len(c.args)-1] // the parameters come first
	}
	return source.each(func(source *value) *value {
		switch t := source.only(); {
		case source.kind == isContents:
			m.include(c.name, textValue(source.text))
		case source.kind == isFunction:
			return m.invokeBlind(source.fn)
		case t.Known() && m.loads < maxLoadDepth:
			m.loads++
			defer func() { m.loads-- }()
			return m.run(string(t))
		default:
			m.emit(Op{Kind: Eval, API: c.name, Flow: source.flow})
		}
		return unknown(source.flow)
	})
}

func (m *machine) kill(c *call) {
	pid, signal := c.arg(0), c.arg(1)
	if signal.only() == "0" { // only asks whether the process exists
		return
	}
	for _, target := range pid.choices() {
		if target.name != childProcess {
			m.emit(Op{Kind: Kill, API: c.name, Target: target.only()})
		}
	}
}
