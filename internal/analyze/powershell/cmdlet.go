package powershell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/spec"
)

// takesBlocks lists the cmdlets whose script blocks are run here. Any other is taken to run them on each item of its input.
const takesBlocks = "ForEach-Object Invoke-Command Start-Job Start-ThreadJob"

// words spells arguments as the binder reads them: a list has a line for each item, and a value never starts like a parameter.
func (s *Session) words(program *spec.Program, args []argument, input value) (words []string) {
	for _, arg := range args {
		var text string
		if arg.value.sort < list || input.sort == null || !hasBlock(arg.value) {
			text = s.joined(arg.value, "\n")
		} else {
			text = s.joined(s.withItem(input, func() value { return s.derived("{…}", arg.value) }), "\n")
		}
		name := arg.name
		if program != nil && name != "" {
			name = cmp.Or(command.Parameter(program, name), name)
		}
		switch {
		case arg.joined:
			words = append(words, name+":"+text)
		case name != "":
			words = append(words, name)
		case program != nil:
			words = append(words, command.Literal(text))
		default:
			words = append(words, text)
		}
	}
	return words
}

func hasBlock(v value) bool {
	return v.sort == code || slices.ContainsFunc(v.items, func(item value) bool { return item.sort >= hash })
}

// runCmdlet hands a cmdlet to its spec, and then follows what it does to the shell itself.
func (s *Session) runCmdlet(program *spec.Program, name, spelled string, args []argument, input *value) value {
	if name == "New-Object" && len(args) == 2 && args[0].name+args[1].name == "" && plainType(args[0].value.text) == "io.streamreader" {
		return s.static("io.streamreader", "new", args[1].value.each())
	}
	var items value
	if input != nil {
		items = *input
		if strings.HasSuffix(name, "Item") || name == "Get-Content" { // the same is done to each, so it does no harm to take them all
			input = &value{sort: list, items: items.each()}
		}
	}
	var blocks []*node
	args = slices.Clone(args)
	for i, arg := range args {
		if arg.value.sort == code && listed(takesBlocks, name) {
			blocks, args[i].value = append(blocks, arg.value.block), textValue("{…}")
		}
	}
	if listed("md mkdir", strings.ToLower(spelled)) {
		args = append(args, argument{name: "-ItemType"}, argument{value: textValue("Directory")})
	}
	words := s.words(program, args, items)
	position := len(s.c.Commands)
	output := s.fed(input, "\n").Launch(append([]string{name}, words...), nil)
	if spelled != name && position < len(s.c.Commands) {
		s.c.Commands[position].Plain = append([]string{spelled}, s.c.Commands[position].Words[1:]...)
	}
	given := command.Bind(program, words)
	switch name {
	case "ForEach-Object":
		return s.forEachObject(blocks, given.Value("-Process -MemberName"), items)
	case "Invoke-Command", "Start-Job", "Start-ThreadJob":
		return s.runElsewhere(name, blocks, given)
	case "Invoke-Expression":
		return s.source(name, cmp.Or(given.Value("-Command"), s.joined(items, "\n")))
	case "Where-Object":
		return listOf(true, s.narrowed(items, filterTest(args)))
	case "Sort-Object", "Get-Unique", "Select-Object":
		return s.filter(name, given, items, output)
	case "Tee-Object":
		if given.Has("-Variable") {
			s.set(given.Value("-Variable"), items)
		}
		return items
	case "Set-Location", "Push-Location", "Pop-Location":
		s.move(name, given)
		return value{}
	case "Invoke-WebRequest", "Invoke-RestMethod":
		if given.Has("-SessionVariable") { // it keeps the headers and cookies
			s.set(given.Value("-SessionVariable"), textValue(s.c.Derived("$session", append(words, output)...)))
		}
	case "Set-Item":
		if variable, ok := InEnvironment(given.Value("-Path")); ok && input == nil && !strings.ContainsAny(variable, "*?[\n") {
			s.set("env:"+variable, textValue(given.Value("-Value")))
		} else {
			s.c.Unknown(name, "has Set-Item change something that the gate does not follow")
		}
	case "Import-Module":
		return s.importModules(given.Value("-Name"))
	case "Remove-Item":
		for line := range strings.Lines(given.Value("-Path -LiteralPath")) {
			if variable, ok := InEnvironment(line); ok {
				s.set("env:"+variable, value{})
			}
		}
	case "Get-ChildItem", "Get-Item", "New-Item", "New-TemporaryFile":
		if variable, ok := InEnvironment(given.Value("-Path")); ok && strings.Trim(variable, "*") == "" {
			return fromOutput(output, environment)
		}
		return fromOutput(output, file)
	case "Get-Location", "Resolve-Path":
		return fromOutput(output, location)
	case "Test-Path":
		return s.someTruth()
	}
	return fromOutput(output, plain)
}

func (s *Session) forEachObject(blocks []*node, name string, items value) value {
	run := func(block *node) value { return s.eval(block.kids[len(block.kids)-1]) }
	switch {
	case len(blocks) == 0 && listed(textProperties, strings.ToLower(name)):
		return s.property(items, name)
	case len(blocks) == 0: // it calls a method of that name, if there is one
		return s.method(items, name, nil)
	case len(blocks) == 1:
		return s.withItem(items, func() value { return run(blocks[0]) })
	}
	return s.withItem(items, func() (output value) {
		for _, block := range blocks {
			output = listOf(true, output, s.repeat(func() value { return run(block) }))
		}
		return output
	})
}

// filter returns the items that may pass, which are still the files or processes that they were.
func (s *Session) filter(name string, given command.Bound, items value, output string) value {
	switch {
	case given.Has("-InputObject"), name == "Select-Object" && given.Has("-Property"):
		return s.part(items, textValue(output))
	case given.Has("-ExpandProperty"):
		items = s.property(items, given.Value("-ExpandProperty"))
	}
	return listOf(true, items)
}

// runElsewhere runs script blocks as a job, on other machines, or only in a scope of their own.
func (s *Session) runElsewhere(name string, blocks []*node, given command.Bound) value {
	if len(blocks) == 0 {
		s.c.Unknown(name, "has "+name+" run code that is only known when it runs")
	}
	var args []argument
	for _, item := range fromOutput(given.Value("-ArgumentList"), plain).each() {
		args = append(args, argument{value: item})
	}
	run := func() (output value) {
		for _, block := range blocks {
			output = listOf(false, output, s.scoped(func() value { return s.apply(block, args, s.derived("$input")) }))
		}
		return output
	}
	if name != "Invoke-Command" {
		return s.detached(run)
	}
	if machines := strings.Fields(given.Value("-ComputerName -HostName")); len(machines) > 0 {
		outer, before := s.c, s.snapshot()
		s.c = s.c.On(strings.Join(machines, " "), false)
		s.places = []string{s.c.Dir}
		defer func() { s.c, s.state, s.stranded = outer, before, nil }()
	}
	return run()
}

// move changes the working folder. If that fails, the script goes on where it was.
func (s *Session) move(name string, given command.Bound) {
	c := s.here()
	_, pushed, stacked := strings.Cut(s.places[0], "\n")
	if name == "Pop-Location" {
		if stacked {
			s.places = []string{pushed}
		} else if !s.pushes {
			s.places = []string{s.anywhere}
		}
		return
	}
	target := given.Value("-Path -LiteralPath")
	if name == "Push-Location" {
		target, pushed, stacked, s.pushes = cmp.Or(target, "."), s.places[0], true, true
	}
	dir := s.anywhere
	if found := Paths(c, target, given.Has("-Path")); len(found) == 1 && !listed("- +", target) && !c.Piped {
		dir = c.Abs(found[0])
	}
	stops := strings.EqualFold(cmp.Or(given.Value("-ErrorAction -EA"), s.vars["erroractionpreference"].text), "stop")
	if !stops && !c.SurelyFolder(dir) {
		s.stranded = append(s.stranded, s.places...)
	}
	if stacked {
		dir += "\n" + pushed
	}
	s.places = []string{dir}
	delete(s.vars, "pwd")
}

// importModules looks through the modules that are files. One that is installed is loaded whenever its commands are used.
func (s *Session) importModules(names string) value {
	for name := range strings.SplitSeq(names, "\n") {
		if lower := strings.ToLower(name); strings.HasSuffix(lower, ".psm1") || strings.HasSuffix(lower, ".ps1") {
			s.file(name, nil, value{}, true)
		} else if name == "" || strings.HasSuffix(lower, ".dll") || strings.ContainsFunc(name, func(r rune) bool { return !inName(r) && !among(".-", r) }) {
			s.c.Unknown(name, "loads the module "+name+", which the gate does not read")
		}
	}
	return value{}
}
