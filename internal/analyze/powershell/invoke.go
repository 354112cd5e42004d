package powershell

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/platform"
)

// argument is a value, a parameter's name, or both if they are joined. A bare one had no quotes.
type argument struct {
	name         string
	value        value
	joined, bare bool
}

// AnyCmdlet names the spec for cmdlets that have none.
const AnyCmdlet = "*-*"

const (
	aliases = ` %=ForEach-Object foreach=ForEach-Object ?=Where-Object where=Where-Object select=Select-Object sort=Sort-Object measure=Measure-Object
 group=Group-Object compare=Compare-Object diff=Compare-Object tee=Tee-Object gu=Get-Unique gm=Get-Member ft=Format-Table fl=Format-List fw=Format-Wide
 fhx=Format-Hex oh=Out-Host echo=Write-Output write=Write-Output cls=Clear-Host clear=Clear-Host sls=Select-String
 cd=Set-Location chdir=Set-Location sl=Set-Location pushd=Push-Location popd=Pop-Location pwd=Get-Location gl=Get-Location rvpa=Resolve-Path
 ls=Get-ChildItem dir=Get-ChildItem gci=Get-ChildItem gi=Get-Item gp=Get-ItemProperty cat=Get-Content type=Get-Content gc=Get-Content
 ac=Add-Content clc=Clear-Content ni=New-Item md=New-Item mkdir=New-Item epcsv=Export-Csv ipcsv=Import-Csv
 rm=Remove-Item ri=Remove-Item del=Remove-Item erase=Remove-Item rd=Remove-Item rmdir=Remove-Item
 cp=Copy-Item copy=Copy-Item cpi=Copy-Item mv=Move-Item move=Move-Item mi=Move-Item ren=Rename-Item rni=Rename-Item
 ps=Get-Process gps=Get-Process kill=Stop-Process spps=Stop-Process start=Start-Process saps=Start-Process sleep=Start-Sleep gsv=Get-Service
 iwr=Invoke-WebRequest curl=Invoke-WebRequest wget=Invoke-WebRequest irm=Invoke-RestMethod iex=Invoke-Expression icm=Invoke-Command
 gcm=Get-Command ipmo=Import-Module sajb=Start-Job gjb=Get-Job rcjb=Receive-Job help=Get-Help `
	// unixNames are aliases on Windows, and programs elsewhere.
	unixNames = "ls cat rm rmdir cp mv mkdir ps kill sleep tee sort diff"
)

func alias(name string) string {
	_, rest, _ := strings.Cut(aliases, " "+name+"=")
	return rest[:max(strings.IndexAny(rest, " \n"), 0)]
}

func (s *Session) invoke(n *node, input *value) value {
	callee := s.eval(n.kids[0])
	var args []argument
	var redirections []*node
	for _, element := range n.kids[1:] {
		switch element.kind {
		case redirection:
			redirections = append(redirections, element)
		case parameter:
			args = append(args, argument{name: element.text, value: listOf(false, s.evalAll(element.kids)...), joined: len(element.kids) > 0})
		case splat:
			args = append(args, s.splat(element.text)...)
		default:
			args = append(args, argument{value: s.eval(element), bare: element.kind == bareword || element.kind == expandable})
		}
	}
	before := s.places
	output := s.inEachPlace(func() value { return s.dispatch(n.text, callee, args, input) })
	after := s.places
	s.places = before
	for _, redirection := range redirections {
		output = s.redirect(redirection, output)
	}
	s.places = after
	return output
}

func (s *Session) splat(name string) (args []argument) {
	v := s.get(name)
	if v.some || v.sort < list && !v.known() {
		s.c.Unknown("@"+name, "passes @"+name+", whose parameters are only known when it runs")
	}
	if v.sort != hash {
		for _, item := range v.each() {
			args = append(args, argument{value: item})
			if item.sort == dashed {
				args[len(args)-1] = argument{name: item.text}
			}
		}
	}
	for i, key := range v.keys {
		args = append(args, argument{name: "-" + key, value: v.items[i], joined: true})
	}
	return args
}

// dispatch runs whatever a command's name stands for. operator is the text of its invocation.
func (s *Session) dispatch(operator string, callee value, args []argument, input *value) value {
	if operator == fromBatch {
		return s.native(s.withExtension(callee.text), args, input)
	}
	if callee = callee.current(); callee.one {
		var branches []func() value
		for _, name := range callee.items {
			branches = append(branches, func() value { return s.dispatch(operator, name, args, input) })
		}
		return s.either(branches...)
	}
	var piped value
	if input != nil {
		piped = *input
	}
	if callee.sort != code {
		name := s.text(callee)
		defined, isFunction := s.vars["function:"+strings.ToLower(name)]
		if !isFunction || alias(strings.ToLower(name)) != "" {
			if script := s.scriptNamed(name); script != "" {
				return s.script(script, args, piped, operator == ".")
			}
			return s.run(name, args, input)
		}
		if callee = defined; callee.sort != code {
			s.c.Unknown(name, "calls "+name+", which may stand for other commands")
			return callee
		}
	}
	if operator == "." {
		return s.apply(callee.block, args, piped)
	}
	return s.scoped(func() value { return s.apply(callee.block, args, piped) })
}

// run is dispatch for a cmdlet or a program.
func (s *Session) run(spelled string, args []argument, input *value) value {
	name := strings.ToLower(spelled)
	program, usual := s.cmdlet(name)
	if program == nil {
		program, usual = s.cmdlet(alias(name))
	}
	if program == nil {
		program, _ = s.cmdlet(AnyCmdlet)
		if usual = spelled; !LooksLikeCmdlet(spelled) {
			return s.native(spelled, args, input)
		}
	}
	if meansProgram(name, program, args, input != nil) {
		return s.native(spelled, args, input)
	}
	return s.runCmdlet(program, usual, spelled, args, input)
}

// LooksLikeCmdlet tells Get-AzVM from docker-compose.
func LooksLikeCmdlet(name string) bool {
	verb, noun, _ := strings.Cut(name, "-")
	return noun != "" && verb != strings.ToLower(verb) && !strings.ContainsFunc(verb+noun, func(r rune) bool { return !inName(r) })
}

// meansProgram reports whether a name such as rm is the Unix program: where that may be so, its options tell.
func meansProgram(name string, program *spec.Program, args []argument, piped bool) bool {
	mayBe := listed("curl wget", name) || listed(unixNames, name) && !platform.IsWindows()
	if !mayBe && !listed(unixNames, name) {
		return false
	}
	named, values := false, 0
	for _, arg := range args {
		switch {
		case arg.name == "" && arg.bare && strings.HasPrefix(arg.value.text, "-"):
			return true
		case arg.name == "":
			values++
		case command.Parameter(program, arg.name) == "", mayBe && len(arg.name) == len("-x") && arg.name != "-r":
			return true
		default:
			named = named || len(arg.name) > len("-x")
		}
	}
	return mayBe && !named && (values > len(strings.Fields(program.Positional)) || listed("sort diff", name) && !piped)
}

func (s *Session) fed(input *value, separator string) *shell.Cmd {
	c := s.here()
	if c.Stdin, c.Piped = "", input != nil; c.Piped {
		c.Stdin = s.joined(*input, separator)
	}
	return c
}

// native runs a program, which gets its arguments as text.
func (s *Session) native(name string, args []argument, input *value) value {
	c := s.fed(input, "\n")
	if strings.TrimRight(name, `:/\`) != name { // D: and cd\ change the folder
		c.Unknown(name, "runs "+name+", which the gate does not follow")
	}
	if strings.ContainsAny(name, `/\`) {
		name = s.withExtension(name)
	}
	argv := []string{Path(c, name)}
	program := strings.TrimSuffix(strings.ToLower(path.Base(argv[0])), ".exe")
	if listed("timeout timeout.exe", strings.ToLower(name)) && len(args) > 0 && strings.EqualFold(args[0].value.text, "/t") { // Windows' only waits
		return value{}
	}
	takesCode := listed("cmd pwsh powershell wsl bash sh ssh", program)
	for _, arg := range args {
		words := s.lines(arg.value)
		if arg.value.some || arg.value.sort > list && program != "pwsh" && program != "powershell" {
			words = []string{s.c.Derived("…", words...)}
		} else if arg.value.sort == code { // it has been judged here
			words = []string{"$null"}
		}
		if arg.joined {
			words = []string{arg.name + ":" + strings.Join(words, ",")}
		} else if arg.name != "" {
			words = []string{arg.name}
		}
		for _, word := range words {
			if !takesCode && looksLikePath(word) {
				word = Path(c, word)
			}
			if arg.bare && !takesCode && strings.ContainsAny(word, "*?") {
				argv = append(argv, c.Glob(word)...)
			} else {
				argv = append(argv, word)
			}
		}
	}
	return fromOutput(c.Launch(argv, nil), plain)
}

// scriptNamed returns the path of the script that a command's name stands for, or "".
func (s *Session) scriptNamed(name string) string {
	c := s.here()
	switch name = Path(c, name); {
	case !trace.Known(name):
	case strings.EqualFold(path.Ext(name), ".ps1"):
		return c.ScriptPath(name)
	case strings.Contains(name, "/") && !strings.Contains(name, "/.bin/") && isFile(c, name+".ps1"):
		return name + ".ps1"
	}
	return ""
}

// script runs a file as a command of its own, so that rules can name it.
func (s *Session) script(file string, args []argument, input value, inScope bool) (output value) {
	c := s.here()
	c.Launch(append([]string{file}, s.words(nil, args, value{})...), func(c *shell.Cmd) {
		outer := s.c
		s.c = c
		output = s.file(file, args, input, inScope)
		s.c = outer
	})
	return output
}

func (s *Session) file(name string, args []argument, input value, inScope bool) value {
	c := s.here()
	if name = Path(c, name); isActivation(c, name) {
		return value{}
	}
	resolved, text, ok := c.Source(name)
	if !ok {
		return s.derived("…")
	}
	inner, ok := s.c.Inside(resolved, text)
	if !ok {
		return value{}
	}
	outer, root, self := s.c, s.get("PSScriptRoot"), s.get("PSCommandPath")
	s.c = inner
	defer func() { s.c, s.vars["psscriptroot"], s.vars["pscommandpath"] = outer, root, self }()
	tree := s.read(s.c.Space.Show(resolved), text, (*parser).script)
	if tree == nil {
		return value{}
	}
	s.vars["psscriptroot"], s.vars["pscommandpath"] = textValue(path.Dir(Path(c, resolved))), textValue(resolved)
	run := func() value { return s.apply(tree, args, input) }
	if inScope {
		return s.untilJump(run)
	}
	return s.scoped(run)
}

// apply binds arguments to a script block's parameters, and runs it.
func (s *Session) apply(block *node, args []argument, input value) value {
	if slices.Contains(s.running, block) {
		s.c.Unknown("", "calls a function from within itself, which the gate does not follow")
		return value{}
	}
	s.running = append(s.running, block)
	defer func() { s.running = s.running[:len(s.running)-1] }()
	declared := block.kids[:len(block.kids)-1]
	bound, rest := bindNames(declared, args)
	// An attribute may bind by another name, in another order or from the pipeline.
	irregular := slices.ContainsFunc(rest, func(v value) bool { return v.sort == dashed }) || slices.ContainsFunc(declared, func(d *node) bool {
		return len(rest) > 0 && (strings.Contains(d.text, "position") || strings.Contains(d.text, "remaining")) || input.sort != null && strings.Contains(d.text, "pipeline")
	})
	for _, d := range declared {
		v, given := bound[d]
		isSwitch := strings.Contains(d.text, "[switch]")
		switch {
		case given:
		case irregular:
			v = s.derived("$"+d.kids[0].text, append(rest, input, s.eval(d.kids[1]))...)
		case len(rest) > 0 && !isSwitch:
			v, rest = rest[0], rest[1:]
		default:
			v = s.eval(d.kids[1])
		}
		for attribute := range strings.SplitSeq(strings.ReplaceAll(d.text, "][", "]\n["), "\n") {
			if name := strings.TrimSuffix(strings.TrimPrefix(attribute, "["), "]"); name != "" && !strings.Contains(name, "(") && !IsPlainType(name) {
				v = s.convert(name, v)
			}
		}
		s.set(d.kids[0].text, v)
		if checks := d.kids[2:]; len(checks) > 0 {
			s.withItem(v, func() value { return s.derived("", s.evalAll(checks)...) })
		}
	}
	s.vars["args"], s.vars["input"] = value{sort: list, items: rest, altered: new("")}, input
	return s.eval(block.kids[len(block.kids)-1])
}

// bindNames returns the arguments that are given by name, and the others.
func bindNames(declared []*node, args []argument) (bound map[*node]value, rest []value) {
	bound = map[*node]value{}
	for i := 0; i < len(args); i++ {
		name := strings.ToLower(strings.TrimPrefix(args[i].name, "-"))
		at := slices.IndexFunc(declared, func(d *node) bool { return strings.EqualFold(d.kids[0].text, name) })
		if at < 0 {
			at = slices.IndexFunc(declared, func(d *node) bool { return strings.HasPrefix(strings.ToLower(d.kids[0].text), name) })
		}
		switch {
		case name == "":
			rest = append(rest, args[i].value)
		case at < 0:
			rest = append(append(rest, value{sort: dashed, text: args[i].name}), args[i].value.each()...)
		case args[i].joined:
			bound[declared[at]] = args[i].value
		case strings.Contains(declared[at].text, "[switch]") || i+1 == len(args):
			bound[declared[at]] = truthValue(true)
		default:
			i++
			bound[declared[at]] = args[i].value
		}
	}
	return bound, rest
}

// Program analyses a program that is started with a command line, and returns its output.
func (s *Session) Program(name, line string) string {
	var args []argument
	for _, word := range splitArguments(line) {
		args = append(args, argument{value: textValue(word)})
	}
	if listed("cmd cmd.exe", strings.ToLower(name)) { // it reads the line in its own way
		args = args[:min(len(args), 1)]
		_, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		args = append(args, argument{value: textValue(rest)})
	}
	return s.joined(s.native(name, args, nil), "\n")
}
