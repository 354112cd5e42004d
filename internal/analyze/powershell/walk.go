package powershell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/spec"
)

// Session is one process of PowerShell or cmd.
type Session struct {
	state
	c *shell.Cmd
	// cmdlet returns the spec of the cmdlet that has a name in any case, and its usual spelling.
	cmdlet func(name string) (*spec.Program, string)
	// start is the folder in which the process began, and anywhere a hole for a working folder.
	start, anywhere string
	// exported lists the variables that have been put in the environment.
	exported []string
	// callers holds the variables of each scope around this one, and running the script blocks that they have called.
	callers []map[string]value
	running []*node
	// jumps holds the states in which something may have been left early. While watched, any statement may be.
	jumps   []state
	watched int
	// stranded holds the places in which the statement at hand stays if it cannot change the folder.
	stranded []string
	// reached holds the places in which the last statement ends if it succeeds.
	reached []string
	// pushes is set once a folder has been pushed. Until then, only an earlier call can have pushed one.
	pushes bool

	depth, branches, alterations int
}

// Start returns a new process, whose output becomes that of c.
func Start(c *shell.Cmd, cmdlet func(name string) (*spec.Program, string)) *Session {
	s := &Session{c: c, cmdlet: cmdlet, start: c.Dir, anywhere: c.Derived("$PWD")}
	s.state = state{vars: map[string]value{}, places: []string{c.Dir}}
	if c.Piped {
		s.vars["input"] = fromOutput(c.Stdin, plain)
	}
	return s
}

// Run analyses PowerShell text.
func (s *Session) Run(text string) {
	s.finish(s.source("PowerShell", text))
	var early []string
	for _, jumped := range s.jumps {
		early = append(early, jumped.places...)
	}
	s.c.EndsIn, s.c.FailsIn = folders(s.union(s.reached, early)), folders(s.union(s.places, early))
}

func folders(places []string) (dirs []string) {
	for _, place := range places {
		dir, _, _ := strings.Cut(place, "\n")
		dirs = append(dirs, dir)
	}
	return dirs
}

// File analyses a script, with the arguments that follow -File.
func (s *Session) File(path string, words []string) {
	args := make([]argument, len(words))
	for i, word := range words {
		if args[i].value = textValue(word); strings.HasPrefix(word, "-") {
			name, joined, _ := strings.Cut(word, ":")
			args[i] = argument{name: name, value: fromOutput(joined, plain), joined: joined != ""}
		}
	}
	s.finish(s.file(path, args, value{}, false))
}

func (s *Session) finish(output value) { s.c.Outputs(s.joined(output, "\n")) }

// source runs text in the current scope.
func (s *Session) source(runner, text string) value {
	tree := s.read(runner, text, (*parser).script)
	if tree == nil {
		return value{}
	}
	return s.apply(tree, nil, s.vars["input"])
}

// read parses code. It returns nil, having recorded why, if there is none to follow.
func (s *Session) read(runner, text string, rule func(*parser) *node) *node {
	text, ok := s.c.Code(runner, text)
	if len(text) > shell.MaxText {
		s.c.Limit("is past the limit of 1 MiB for a command or script")
		return nil
	}
	if !ok || !s.c.Spend(8*len(text)) {
		return nil
	}
	for h := range s.c.Holes(text) {
		if !h.Number && h.Root == "" {
			s.c.Unknown(runner, "has "+runner+" run text with "+cmp.Or(h.Label, "…")+" in it, which is only known when it runs")
			break
		}
	}
	tree, err := parse(strings.TrimPrefix(text, "\ufeff"), rule)
	if err == nil {
		return tree
	}
	summary := "has syntax that the gate does not follow in " + runner + ", " + s.c.Show(err.Error())
	if s.c.Depth > 0 { // a file that is not understood is like any program that is not
		s.c.Unknown(runner, summary)
	} else {
		s.c.Reshapes()
		s.c.Limit(summary)
	}
	return nil
}

// enter counts a step and a level of nesting. If it returns true, leave must follow.
func (s *Session) enter() bool {
	if s.depth >= 4*maxNesting {
		s.c.Limit("is nested past the limit of 200 levels")
		return false
	}
	if !s.c.Spend(valueBytes) {
		return false
	}
	s.depth++
	return true
}

func (s *Session) leave() { s.depth-- }

func (s *Session) eval(n *node) value {
	if !s.enter() {
		return value{}
	}
	defer s.leave()
	switch n.kind {
	case group:
		return s.statements(n)
	case invocation:
		return s.invoke(n, nil)
	case pipeline:
		return s.pipeline(n.kids)
	case chain:
		return s.chain(n)
	case background:
		return s.detached(func() value { return s.eval(n.kids[0]) })
	case assignment:
		return s.assign(n)
	case choice:
		return s.choose(n.kids)
	case selection:
		return s.selects(n)
	case loop:
		return s.repeat(func() value { return s.statements(n) })
	case each:
		return s.forEach(n.kids[0].text, s.eval(n.kids[1]), func() value { return s.eval(n.kids[2]) })
	case batchLoop:
		return s.batchLoop(n)
	case attempt:
		return s.attempt(n.kids)
	case function:
		if name := strings.ToLower(n.text); listed("prompt out-default", name) || alias(name) != "" {
			s.c.Unknown(n.text, "defines "+n.text+", a name that PowerShell already uses")
		}
		s.vars["function:"+strings.ToLower(n.text)] = s.eval(n.kids[0])
		return value{}
	case jump:
		output := s.statements(n)
		if n.text != "return" {
			s.c.Print(s.text(output))
			output = value{}
		}
		s.jumps = append(s.jumps, s.snapshot())
		return output
	}
	return s.expression(n)
}

func (s *Session) statements(n *node) value {
	var outputs []value
	for _, statement := range n.kids {
		if s.watched > 0 {
			s.jumps = append(s.jumps, s.snapshot())
		}
		if output := s.eval(statement); statement.kind != assignment || n.text == "(" {
			s.c.Spend(valueBytes * len(output.items))
			outputs = append(outputs, output)
		}
		s.strand()
	}
	if n.text == "(" {
		return outputs[0]
	}
	result := listOf(false, outputs...)
	if n.text == "@(" && result.sort != list {
		return value{sort: list, items: result.each(), altered: new("")}
	}
	return result
}

func (s *Session) strand() {
	if s.reached = s.places; len(s.stranded) > 0 {
		s.places, s.stranded = s.union(s.places, s.stranded), nil
	}
}

func (s *Session) chain(n *node) value {
	left := s.eval(n.kids[0])
	if n.text == "||" {
		s.strand()
		return listOf(true, left, s.perhaps(func() value { return s.eval(n.kids[1]) }))
	}
	// Only an error keeps the right side from running, so its writes are taken to happen.
	before, stranded := s.snapshot(), s.stranded
	s.stranded = nil
	s.branches++
	right := s.eval(n.kids[1])
	s.branches--
	s.stranded, before.places = slices.Concat(s.stranded, stranded, before.places), s.places
	s.merge(before)
	return listOf(true, left, right)
}

func (s *Session) pipeline(stages []*node) (output value) {
	for i, stage := range stages {
		input := output
		run := func() value { return s.invoke(stage, &input) }
		switch {
		case stage.kind == redirection:
			run = func() value { return s.redirect(stage, input) }
		case i == 0:
			run = func() value { return s.eval(stage) }
		}
		if i == len(stages)-1 {
			return run()
		}
		output = s.untilError(run) // later stages run between its statements
	}
	return output
}

// redirect returns what is left of a command's output.
func (s *Session) redirect(n *node, output value) value {
	if len(n.kids) == 0 {
		return output
	}
	text, target := s.c.Derived(""), s.text(s.eval(n.kids[0]))
	if strings.IndexByte("1*>", n.text[0]) >= 0 {
		text, output = s.joined(output, "\n")+"\n", value{}
	}
	if target == "" || strings.EqualFold(target, "nul") {
		return output
	}
	s.inEachPlace(func() value {
		c := s.here()
		for _, path := range Paths(c, target, n.kids[0].kind != literal || strings.Contains(target, "*")) {
			if strings.HasSuffix(n.text, ">>") {
				c.Append(path, text)
			} else if slices.Contains(c.Taint(text).Files, c.Resolve(path)) {
				c.Write(path, "") // it may be emptied before it is read
			} else {
				c.Write(path, text)
			}
		}
		return value{}
	})
	return output
}

// detached runs something in a process of its own, which goes on running.
func (s *Session) detached(run func() value) (output value) {
	before := s.snapshot()
	s.c.Background(func() { output = run() })
	s.state, s.stranded = before, nil
	s.c.Print(s.text(output))
	return s.derived("$job")
}

// choose runs conditions and bodies. In what the agent typed, even a branch that cannot be taken is judged.
func (s *Session) choose(parts []*node) value {
	if len(parts) < 2 {
		return s.statements(newNode(group, "", parts...))
	}
	yes, no := func() value { return s.eval(parts[1]) }, func() value { return s.eval(newNode(choice, "", parts[2:]...)) }
	switch holds, known := s.eval(parts[0]).truth(); {
	case !known || s.c.Depth == 0 && len(s.callers) == 0:
		return s.either(yes, no)
	case holds:
		return yes()
	}
	return no()
}

func (s *Session) selects(n *node) value {
	subject := s.eval(n.kids[0])
	return s.withItem(subject, func() value {
		var outputs []value
		for i := 1; i < len(n.kids); i += 2 {
			label := s.eval(n.kids[i])
			s.lines(label)
			if differs, known := s.compare("ne", subject, label).truth(); !known || !differs || n.text != "" || strings.EqualFold(label.text, "default") || s.c.Depth == 0 {
				outputs = append(outputs, s.perhaps(func() value { return s.eval(n.kids[i+1]) }))
			}
		}
		return listOf(true, outputs...)
	})
}

// forEach runs a body with a variable set to each item.
func (s *Session) forEach(name string, collection value, body func() value) value {
	items := collection.each()
	if len(items) > mostItems {
		items = []value{s.part(collection)}
	}
	var outputs []value
	for _, item := range items {
		round := func() value {
			s.set(name, item)
			return body()
		}
		switch h, unknown := s.c.Sole(item.text); {
		case unknown:
			if h.MayBeEmpty || h.Verbatim { // this is one of the files, or one of the lines
				h.MayBeEmpty, h.Verbatim = false, false
				item.text = s.c.Hole(h)
			}
			outputs = append(outputs, s.repeat(round))
		case collection.some:
			outputs = append(outputs, s.repeat(round))
		default:
			outputs = append(outputs, s.untilJump(round))
		}
	}
	return listOf(false, outputs...)
}

// withItem is forEach for $_.
func (s *Session) withItem(collection value, body func() value) value {
	outer := s.get("_")
	delete(s.vars, "_")
	if collection.sort == null { // the body is judged all the same
		collection = s.derived("$_")
	}
	output := s.forEach("_", collection, body)
	s.vars["_"] = outer
	return output
}

func (s *Session) attempt(parts []*node) value {
	outputs := []value{s.untilError(func() value { return s.eval(parts[0]) })}
	for _, handler := range parts[1 : len(parts)-1] {
		outputs = append(outputs, s.withItem(value{}, func() value { return s.eval(handler) }))
	}
	return listOf(false, append(outputs, s.eval(parts[len(parts)-1]))...)
}

func (s *Session) assign(n *node) value {
	v := s.eval(n.kids[1])
	switch operator := strings.TrimSuffix(n.text, "="); {
	case operator == "++":
		v = s.someNumber()
	case operator != "":
		v = s.operate(operator, s.eval(n.kids[0]), v)
	}
	s.store(n.kids[0], v)
	return v
}

// settings are the static properties that only change how text is encoded and sent.
const settings = "console::outputencoding console::inputencoding net.servicepointmanager::securityprotocol"

const fileTimes = "lastwritetime lastwritetimeutc lastaccesstime creationtime"

func (s *Session) store(target *node, v value) {
	switch {
	case target.kind == variable:
		s.set(target.text, v)
	case target.kind == cast:
		s.store(target.kids[0], s.convert(target.text, v))
	case target.kind == array:
		for _, item := range target.kids {
			s.store(item, s.part(v))
		}
	case target.text == "::" && listed(settings, target.kids[0].text+"::"+strings.ToLower(target.kids[1].text)):
	case target.kind == member && target.text == ".", target.kind == index:
		root := target.kids[0]
		for root.kind == member || root.kind == index {
			root = root.kids[0]
		}
		object := s.eval(target.kids[0])
		if object.sort == file && target.kind == member && listed(fileTimes, strings.ToLower(target.kids[1].text)) {
			s.native("touch", []argument{{name: "-c"}, {value: object}}, nil)
			return
		}
		if name, _ := unscoped(root.text); root.kind != variable || object.sort == file || listed(readOnly+" psdefaultparametervalues", name) {
			s.c.Unknown("", "sets a property of an object that the gate does not follow")
			return
		}
		s.alter(object, v, s.eval(target.kids[1]))
		s.alter(s.get(root.text), v)
	default:
		s.c.Unknown("", "assigns to something that the gate does not follow")
	}
}
