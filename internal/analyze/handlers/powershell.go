package handlers

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/powershell"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// PowerShell analyses text that a new PowerShell runs.
func PowerShell(c *shell.Cmd, text string) { powershell.Start(c, cmdletNamed).Run(text) }

// cmdletNamed returns the built-in spec of a cmdlet, and the usual spelling of its name.
func cmdletNamed(name string) (*spec.Program, string) {
	if !strings.Contains(name, "-") {
		return nil, ""
	}
	for i := range compiled {
		if !compiled[i].Cmdlet {
			continue
		}
		for usual := range strings.FieldsSeq(compiled[i].Name) {
			if strings.EqualFold(usual, name) {
				return &compiled[i], usual
			}
		}
	}
	return nil, ""
}

// runsCmdlet is runNamed for a cmdlet. It reports whether the command is one.
func runsCmdlet(c *shell.Cmd) bool {
	program, name := cmdletNamed(c.Name)
	if program == nil && powershell.LooksLikeCmdlet(c.Name) && !BuiltIn(strings.ToLower(c.Name)) {
		own, err := ownSpec(c, c.Name)
		if program, name = cmp.Or(own, Spec(powershell.AnyCmdlet)), c.Name; err != nil {
			return false
		}
	}
	if program != nil {
		invoke(c, name, program)
	}
	return program != nil
}

// runsPowerShell reads the options of pwsh, which may be cut short, and end at a command or a file.
func runsPowerShell(in *Invocation) {
	is := func(name, whole string) bool { return strings.HasPrefix(whole, name) }
	c, args := in.Cmd, in.Operands
	for ; len(args) > 0 && (command.IsOption(args[0]) || strings.LastIndexByte(args[0], '/') == 0); args = args[1:] {
		name, rest := strings.ToLower(strings.TrimLeft(args[0], "-/")), args[1:]
		switch {
		case listed("v version help ?", name) && len(rest) == 0:
			return
		case listed("nop noprofile nol nologo noni noninteractive sta mta", name):
		case len(rest) == 0, name == "":
			in.unclaimed(args[0])
		case is(name, "command"):
			runsPowerShellText(c, rest)
			return
		case is(name, "file"):
			powershell.Start(c, cmdletNamed).File(rest[0], rest[1:])
			return
		case is(name, "encodedcommand") || name == "ec":
			if text, ok := in.decoded(rest[0]); ok {
				PowerShell(c, text)
			}
			return
		case listed("wd workingdirectory", name):
			c, args = c.In(powershell.Path(c, rest[0])), rest
		case name == "ep" || is(name, "executionpolicy") || is(name, "windowstyle") || listed("outputformat inputformat", name):
			args = rest
		default:
			in.unclaimed(args[0])
		}
	}
	if in.Program == "pwsh" && len(args) > 0 {
		powershell.Start(c, cmdletNamed).File(args[0], args[1:])
	} else {
		runsPowerShellText(c, args)
	}
}

func runsPowerShellText(c *shell.Cmd, words []string) {
	switch text := strings.Join(words, " "); {
	case text != "" && text != "-":
		PowerShell(c, text)
	case c.Piped:
		PowerShell(c.Fed(""), c.Stdin)
	case c.UnseenInput:
		c.Unknown(c.Name, "starts "+c.Name+", which runs whatever is typed into it later")
	}
}

// testsPowerShell looks through the Pester tests that the session wrote. As in other languages, a test is stopped for
// the harm that it spells out, and not for what is unknown, such as Pester's own commands.
func testsPowerShell(in *Invocation) {
	before := len(in.Effects)
	for _, file := range in.TouchedFiles(in.Space.Project) {
		if strings.HasSuffix(strings.ToLower(file), ".tests.ps1") {
			pester := powershell.Start(in.Cmd, cmdletNamed)
			pester.Run(`$TestDrive = "$env:TEMP/Pester"`)
			pester.File(file, nil)
		}
	}
	found := slices.DeleteFunc(in.Effects[before:], func(e effect.Effect) bool {
		pastLimit := e.Kind == effect.Opaque && e.Floor != ""
		return e.Risk == effect.Unknown && !pastLimit
	})
	in.Effects = in.Effects[:before+len(found)]
	tests(in)
}

// decoded returns the text of an encoded command.
func (in *Invocation) decoded(encoded string) (string, bool) {
	encoded, ok := in.Code(in.Program, encoded)
	bytes, err := base64.StdEncoding.DecodeString(encoded)
	if ok && err != nil {
		in.unclaimed("an encoded command that is not Base64")
	}
	var units []uint16
	for ; len(bytes) >= 2; bytes = bytes[2:] {
		units = append(units, binary.LittleEndian.Uint16(bytes))
	}
	return string(utf16.Decode(units)), ok && err == nil
}

func runsCmd(in *Invocation) {
	for i, arg := range in.Operands {
		switch option := strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(arg, "/"), "/")); {
		case option == "c":
			powershell.Start(in.Cmd, cmdletNamed).Batch(in.OperandsFrom(i + 1))
			return
		case !listed("d s q", option):
			in.unclaimed(arg)
			return
		}
	}
	unknown(in)
}

// allGiven returns all that a cmdlet is given, a line for each item.
func (in *Invocation) allGiven() string {
	texts := slices.Clone(in.Operands)
	for _, given := range in.Given {
		if given.Valued && !listed("-ErrorAction -EA -WarningAction -ForegroundColor", given.Name) {
			texts = append(texts, given.Value)
		}
	}
	if in.Piped {
		texts = append(texts, in.Stdin)
	}
	return strings.Join(texts, "\n")
}

func passesInput(in *Invocation)    { in.Outputs(in.allGiven()) }
func convertsInput(in *Invocation)  { in.outputsFrom(in.allGiven()) }
func discardsInput(in *Invocation)  { in.Outputs("") }
func outputsNothing(in *Invocation) { in.outputsFrom() }

func showsInput(in *Invocation) {
	in.Print(in.allGiven())
	in.Outputs("")
}

// measuresInput counts. The least and the greatest are items of the input.
func measuresInput(in *Invocation) {
	if in.Has("-Minimum -Maximum -AllStats") {
		convertsInput(in)
	} else {
		outputsNumber(in)
	}
}

// outputsDate is digits, unless a format may make a path of it.
func outputsDate(in *Invocation) {
	if format := in.Value("-Format -UFormat"); !trace.Known(format) || containsAny(format, `/ \ ..`) {
		convertsInput(in)
	} else {
		outputsNumber(in)
	}
}

func makesObject(in *Invocation) {
	if name, _, _ := strings.Cut(in.Value("-TypeName"), "("); !powershell.IsPlainType(name) {
		in.unclaimed(name)
	}
	convertsInput(in)
}

// loadsAssemblies is routine for the framework's own. Their types are judged where they are used.
func loadsAssemblies(in *Invocation) {
	const framework = "io.compression io.compression.filesystem web web.extensions net.http drawing xml.linq security windows.forms"
	for name := range strings.FieldsSeq(in.Value("-AssemblyName")) {
		if rest, ok := strings.CutPrefix(strings.ToLower(name), "system."); !ok || !listed(framework, rest) {
			in.unclaimed(name)
		}
	}
}

func requestsPage(in *Invocation) {
	request := httpRequest{method: in.Value("-Method"), body: in.Value("-Body") + in.Stdin, insecure: in.Has("-SkipCertificateCheck")}
	request.headers = strings.Join(in.Values("-Headers -UserAgent -Token -Credential -WebSession"), " ")
	for _, file := range in.paths("-InFile") {
		request.body += in.Read(file)
	}
	reply := request.send(in, in.Value("-Uri"))
	in.Outputs(reply)
	for _, file := range in.paths("-OutFile") {
		in.Write(in.Into(remoteName(in.Value("-Uri")), file), reply)
	}
}

// findsProcesses prints the processes that are picked by id, by name or by port.
func findsProcesses(in *Invocation) {
	switch port := in.Value("-LocalPort"); {
	case in.Has("-Id"):
		in.Outputs(in.Value("-Id"))
	case port != "":
		in.outputsProcesses(":"+port, !slices.ContainsFunc(strings.Fields(port), func(port string) bool { return !in.OwnsPort(port) }))
	default:
		in.outputsProcesses(cmp.Or(in.Value("-Name"), "…"), in.OwnsCommand(in.Value("-Name")))
	}
}

func stopsProcesses(in *Invocation) {
	if in.Rehearses() {
		return
	}
	for _, id := range strings.Fields(strings.Join(append(in.Values("-Id -InputObject -pid"), in.Stdin), " ")) {
		h, _ := in.Sole(id)
		in.signals(id, in.OwnsProcess(id), h.Label != "" && !strings.Contains(h.Label, " :"))
	}
	for _, name := range strings.Fields(strings.Join(in.Values("-Name -im -fi"), " ")) {
		name = strings.TrimSuffix(name, ".exe")
		in.signals(name, !in.Has("-fi") && in.OwnsCommand(name), trace.CommonProgram(name) || strings.Contains(name, "*"))
	}
}

func startsProcess(in *Invocation) {
	if in.Has("-Verb") {
		elevates(in)
	}
	c := in.Cmd
	for _, dir := range in.paths("-WorkingDirectory") {
		c = c.In(dir)
	}
	program, line := in.Value("-FilePath"), strings.ReplaceAll(in.Value("-ArgumentList -Args"), "\n", " ")
	output := ""
	switch start := func() { output = powershell.Start(c, cmdletNamed).Program(program, line) }; {
	case strings.HasPrefix(program, "http://") || strings.HasPrefix(program, "https://"):
		in.Fetch(trace.Request{URL: program})
	case powershell.OnOtherDrive(program) || program == "":
		in.unclaimed(program)
	case in.Has("-Wait"):
		start()
	default:
		c.Background(start)
	}
	if !in.Has("-RedirectStandardOutput") {
		in.Print(output)
	}
	for _, file := range in.paths("-RedirectStandardOutput -RedirectStandardError") {
		in.Write(file, output)
	}
	in.Makes("pid", "")
	in.Outputs(in.Hole(trace.Hole{Label: "$process", Number: true, Own: true}))
}

// setsExecutionPolicy is routine for one process, which could as well be started with that policy.
func setsExecutionPolicy(in *Invocation) {
	if !strings.EqualFold(in.Value("-Scope"), "process") {
		in.does("weaken")
	}
}

// otherCmdlet is the general reading of a cmdlet that has no spec, by its verb. What it is given goes to the judge with it.
func otherCmdlet(in *Invocation) {
	words := splitWords(in.Program)
	var parameters []string
	for _, given := range in.Given {
		parameters = append(parameters, splitWords(given.Name)...)
	}
	if len(words) > 2 && listed("az ad mg", words[1]) { // the module's prefix
		words = slices.Delete(words, 1, 2)
	}
	const doesMore = "out output destination file path script command repair fix download install force credential uri url variable ov"
	action, category, changing := changeIn(words[:1])
	switch in.Noun, in.Path = strings.Join(words[1:], " "), nil; {
	case listed("get search find", words[0]) && !anyListed(doesMore, parameters) && !anyListed("ref content clipboard variable", words):
		onlyNames := strings.EqualFold(in.Program, "Get-AzKeyVaultSecret") && strings.EqualFold(strings.Join(parameters, ""), "vaultname") && len(in.Args) == 2 && !in.Piped
		if in.Unclaimed = nil; !onlyNames && (namesSecret(words) || anyListed("key keys connection profile", words)) {
			printsSecret(in)
		} else {
			queries(in)
			in.Print(in.allGiven())
		}
	case changing && action != effect.ActChange && !in.Piped:
		in.Unclaimed = nil
		in.at(in.Values("-ComputerName")...)
		e := in.Effect(action, cmp.Or(in.Value("-Name -Identity -Id"), in.Operand(0)))
		e.Verbs = words[:1]
		in.Reshapes()
		in.Soft(category, e)
	default:
		in.Unclaimed = nil
		unknown(in)
	}
}
