package code

import (
	"cmp"
	"slices"
	"strings"
)

// start records a command, given in one of the ways that libraries take them.
func (m *machine) start(does action, c *call) *value {
	first := c.arg(0)
	shell := c.option("shell")
	viaShell := shell.kind != isNothing && shell.only() != "0"
	argv := listOf()
	switch does {
	case runsShell:
		return m.runShell(c, first)
	case runsCommand:
		if command := c.option("cmd"); command.kind != isNothing {
			first = command
		}
		return first.each(func(command *value) *value {
			switch {
			case viaShell && command.kind == isList:
				return m.runShell(c, command.at(0))
			case viaShell || command.kind != isList:
				return m.runShell(c, command)
			}
			if program := c.option("executable"); program.kind != isNothing {
				command = m.binary("+", listOf(program), command.from(1))
			}
			return m.runArgv(c, command)
		})
	case runsWords:
		if argv = c.list(0); strings.HasPrefix(c.name, "os.") { // os.execl(path, name, args…)
			argv = m.binary("+", listOf(first), c.list(2))
		}
	case runsManagement:
		if m.inMemory {
			return unknown(nil)
		}
		argv = c.on(textValue("django-admin")).list(0)
	case runsVector:
		argv.push(first, true)
		argv.extend(c.arg(1).from(1), true)
	case runsScript:
		argv.push(m.property("", interpreter), true)
		fallthrough
	case runsProgram:
		argv.push(first, true)
		if args := cmp.Or(c.arg(1).field("args"), c.arg(1)); args.kind != isNothing && args.kind != isObject && args.kind != isFunction {
			argv.extend(args, true)
		}
		if viaShell {
			return m.runShell(c, m.joinList(argv, textValue(" ")))
		}
	}
	return m.runArgv(c, argv)
}

func (m *machine) runShell(c *call, command *value) *value {
	for _, line := range command.texts() {
		m.emitCommand(c, Op{Kind: Shell, Target: line, Flow: command.flow})
	}
	return m.commandResult(c, command.only())
}

func (m *machine) runArgv(c *call, list *value) *value {
	commands := [][]Text{nil}
	for _, word := range list.items[:list.fixed] {
		texts := word.texts()
		if len(commands)*len(texts) > maxChoices {
			texts = []Text{Unknown}
		}
		for i := range len(commands) {
			for _, other := range texts[1:] {
				commands = append(commands, append(slices.Clone(commands[i]), other))
			}
			commands[i] = append(commands[i], texts[0])
		}
		m.steps += len(commands)
	}
	for _, argv := range commands {
		if list.loose || len(argv) == 0 {
			argv = append(argv, Unknown)
		}
		m.emitCommand(c, Op{Kind: Exec, Argv: argv, Flow: list.flow})
	}
	return m.commandResult(c, list.at(0).only())
}

func (m *machine) emitCommand(c *call, op Op) {
	op.API = c.name
	if input := c.option("input stdin"); input.kind != isNothing && input.kind != isAPI {
		op.Detail, op.Flow = input.only(), mergeFlows(op.Flow, input.flow)
	}
	for _, env := range [...]*scope{m.env, c.option("env").fields} {
		if env == nil {
			continue
		}
		m.steps += len(env.names)
		for _, name := range env.names {
			if Text(name).Known() {
				op.Env = append(op.Env, Text(name)+"="+env.vars[name].value.only())
			}
		}
	}
	for _, op.Dir = range m.paths(c.option("cwd").or("")) {
		m.emit(op)
	}
}

func (m *machine) commandResult(c *call, command Text) *value {
	result := &value{kind: isHandle, name: childProcess, flow: []Source{{FromCommand, command}}}
	if hasWord("env printenv", string(command)) {
		result.flow = append(result.flow, Source{Kind: FromEnvironment})
	}
	m.callUnknown(result, &call{args: c.args})
	if strings.Contains(c.name, "Popen") || strings.HasSuffix(c.name, "spawn") || strings.HasSuffix(c.name, "fork") {
		result.ops = []int{len(m.ops) - 1}
		return result
	}
	return unknown(result.flow)
}
