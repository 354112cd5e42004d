package powershell

import (
	"path"
	"slices"
	"strings"
)

// fromBatch marks the invocation of a program by cmd. The rest of cmd is read as the PowerShell that does the same.
const fromBatch = "cmd"

// Batch analyses what follows "cmd /c". The words are joined as PowerShell does it, which escapes no quote.
func (s *Session) Batch(words []string) {
	words = slices.Clone(words)
	for i, word := range words {
		if strings.ContainsAny(word, " \t") || word == "" {
			words[i] = `"` + word + `"`
		}
	}
	line := strings.Join(words, " ")
	// cmd drops the first quote and the last, unless they are all there is and hold a program's path.
	if last := strings.LastIndexByte(line, '"'); last > 0 && line[0] == '"' {
		if name := strings.ToLower(line[1:last]); !isRooted(name) || strings.ContainsAny(name, `"&<>()@^|`) || !listed(".exe .bat .cmd", path.Ext(name)) {
			line = line[1:last] + line[last+1:]
		}
	}
	s.finish(s.batch(line, nil))
}

// BatchFile analyses a .bat or .cmd file, with the arguments of the command that runs it.
func (s *Session) BatchFile(file string) {
	if isActivation(s.c, file) {
		return
	}
	if resolved, text, ok := s.c.Source(file); ok {
		args := append([]string{resolved}, s.c.Args...)
		if s.c, ok = s.c.Inside(resolved, text); ok {
			s.finish(s.batch(text, args))
		}
	}
}

// batch runs one statement after another, since cmd fills in a statement's variables before it reads it.
func (s *Session) batch(text string, args []string) value {
	var outputs []value
	var statement strings.Builder
	var labels []string
	depth := 0
	text = strings.NewReplacer("^\r\n", "", "^\n", "", "\r", "").Replace(strings.TrimPrefix(text, "\ufeff"))
	delayed := strings.Contains(strings.ToLower(text), "delayedexpansion")
	for line := range strings.Lines(text) {
		switch plain := strings.ToLower(strings.Trim(line, "@ \t\n")); {
		case strings.HasPrefix(plain, "::"), strings.HasPrefix(plain+" ", "rem "):
			continue
		case strings.HasPrefix(plain, ":"):
			labels = append(labels, strings.Fields(plain)[0][1:])
			for _, jumped := range s.jumps {
				s.merge(jumped)
			}
			continue
		default:
			depth += strings.Count(plain[max(len(plain)-1, 0):], "(") - strings.Count(plain[:min(len(plain), 1)], ")")
		}
		if statement.WriteString(line); depth > 0 {
			continue
		}
		rule := func(p *parser) *node { return (&batchParser{p, labels, 0}).statements() }
		if tree := s.read("cmd", s.fillIn(statement.String(), args, delayed), rule); tree != nil {
			outputs = append(outputs, s.eval(tree))
		}
		statement.Reset()
	}
	if depth > 0 {
		s.c.Unknown("cmd", "has a bracket that the gate cannot match in cmd")
	}
	return listOf(false, outputs...)
}

// fillIn expands %NAME%, and in a file %1, %* and %~dp0.
func (s *Session) fillIn(text string, args []string, delayed bool) string {
	var out strings.Builder
	for p := (&parser{text: text}); p.peek() != end && !s.c.Exhausted(); {
		filling, start := "", p.at
		switch r := p.next(); {
		case r == '!' && delayed:
			filling = s.c.Derived("!…!")
		case r != '%':
			filling = text[start:p.at]
		case args != nil && p.takes("%"):
			filling = "%"
		case args != nil && p.takes("*"):
			filling = strings.Join(args[1:], " ")
		case args != nil && p.takes("~dp0"):
			filling = strings.ReplaceAll(path.Dir(Path(s.c, args[0])), "/", `\`) + `\`
		case args != nil && (isDigit(p.peek()) || p.sees("~") && isDigit(p.ahead(1))):
			p.take("~")
			filling = append(args, "")[min(int(p.next()-'0'), len(args))]
		default:
			name := p.while(func(r rune) bool { return r != '%' && r != '\n' })
			plain, _, _ := strings.Cut(strings.ToLower(name), ":")
			_, isSet := s.vars["env:"+plain]
			if closed := p.takes("%"); args == nil && (!closed || !isSet && strings.Contains(plain, " ")) { // as between two uses of a loop's variable
				filling, p.at = "%", start+1
			} else if filling = s.text(s.get("env:" + name)); strings.EqualFold(name, "cd") {
				filling = s.here().Dir
			} else if listed("errorlevel random", strings.ToLower(name)) {
				filling = s.someNumber().text
			}
			s.c.Spend(len(filling))
		}
		out.WriteString(filling)
	}
	return out.String()
}

// withExtension returns the program in the working folder, or at a path, that a name stands for. Failing that, it returns the name.
func (s *Session) withExtension(name string) string {
	c := s.here()
	for _, extension := range [...]string{"", ".exe", ".bat", ".cmd"} {
		if file := Path(c, name) + extension; path.Ext(file) != "" && isFile(c, file) {
			return strings.TrimSuffix(path.Dir(file), "/") + "/" + path.Base(file)
		}
	}
	return name
}

type batchParser struct {
	*parser
	// labels are those already passed, and open counts the brackets around this place.
	labels []string
	open   int
}

func (p *batchParser) statements() *node {
	list := newNode(group, "")
	for {
		if p.while(func(r rune) bool { return among("@ \t\n", r) }); p.peek() == end || p.open > 0 && p.sees(")") {
			return list
		}
		list.kids = append(list.kids, p.line())
	}
}

// line reads commands up to the end of the line, or of the brackets around them.
func (p *batchParser) line() *node {
	result := p.stages()
	for p.sees("&&") || p.sees("||") {
		result = newNode(chain, p.take("&&", "||"), result, p.stages())
	}
	if p.takes("&") {
		defer p.nest()()
		return newNode(group, "", result, p.line())
	}
	return result
}

func (p *batchParser) stages() *node {
	result := p.command()
	for !p.sees("||") && p.takes("|") {
		next := p.command()
		p.require(next.kind == invocation)
		result = newNode(pipeline, "", result, next)
	}
	return result
}

// word reads up to a space outside quotes.
func (p *batchParser) word() string {
	p.while(isBlank)
	quoted := false
	return p.while(func(r rune) bool {
		quoted = quoted != (r == '"')
		return r != '\n' && (quoted || !among(" \t&|<>()", r))
	})
}

func (p *batchParser) command() *node {
	defer p.nest()()
	if p.while(func(r rune) bool { return among("@ \t", r) }); p.takes("(") {
		p.open++
		list := p.statements()
		p.open--
		p.require(p.takes(")"))
		p.while(isBlank)
		p.require(!p.sees(">") && !isDigit(p.peek()))
		return list
	}
	ahead := *p.parser
	if word := strings.ToLower(ahead.while(inName)); listed("if for", word) && isBlank(ahead.peek()) {
		if *p.parser = ahead; word == "for" {
			return p.loop()
		}
		return p.choice()
	}
	text, redirections := p.simple()
	result := p.builtin(text)
	if result.kind == invocation {
		result.kids = append(result.kids, redirections...)
	} else if len(redirections) > 0 {
		result = newNode(pipeline, "", append([]*node{newNode(group, "", result)}, redirections...)...)
	}
	return result
}

func (p *batchParser) choice() *node {
	test := p.word()
	for listed("/i not", strings.ToLower(test)) {
		test = p.word()
	}
	if !listed("exist defined errorlevel", strings.ToLower(test)) && !strings.Contains(test, "==") {
		test = p.word()
		p.require(strings.HasPrefix(test, "==") || listed("equ neq lss leq gtr geq", strings.ToLower(test)))
	}
	if !strings.Contains(test, "==") || strings.HasSuffix(test, "==") {
		p.word()
	}
	result := newNode(choice, "", newNode(variable, "?"), p.line())
	if ahead := *p.parser; strings.EqualFold(ahead.while(inName), "else") {
		*p.parser = ahead
		result.kids = append(result.kids, p.line())
	}
	return result
}

// simple returns a command's text without its escapes and redirections.
func (p *batchParser) simple() (_ string, redirections []*node) {
	var text strings.Builder
	for quoted := false; p.peek() != end && !p.sees("\n"); {
		switch {
		case quoted || p.sees(`"`):
			quoted = quoted != p.sees(`"`)
		case among("&|", p.peek()), p.sees(")") && p.open > 0:
			return text.String(), redirections
		case p.take("2>&1", "1>&2", ">&2", "<nul") != "":
			continue
		case p.sees(">") || among("12", p.peek()) && p.ahead(1) == '>' && strings.HasSuffix(text.String(), " "):
			operator := p.take("1", "2") + p.take(">>", ">")
			redirections = append(redirections, newNode(redirection, operator, newNode(literal, strings.ReplaceAll(p.word(), `"`, ""))))
			continue
		default:
			p.require(!p.sees("<"))
			p.take("^")
		}
		text.WriteRune(p.next())
	}
	return text.String(), redirections
}

// builtin reads a simple command.
func (p *batchParser) builtin(text string) *node {
	cut := strings.IndexAny(text+" ", " \t/\\.,;=:(")
	name, rest := strings.ToLower(text[:cut]), strings.TrimSpace(text[cut:])
	cmdlet := func(name string, args ...string) *node { return commandNode("", literal, name, args) }
	if strings.HasPrefix(rest, ".") && !listed("cd chdir echo", name) && text[cut] == '.' {
		name = "" // a program, such as copy.exe
	}
	if name == "timeout" && !strings.HasPrefix(rest, "/") { // it may be the one that runs a command
		name = ""
	}
	switch name {
	case "rem", "setlocal", "endlocal", "title", "cls", "color", "ver", "pause", "timeout":
		return newNode(group, "")
	case "echo":
		return cmdlet("Write-Output", rest)
	case "exit", "goto":
		p.require(!slices.Contains(p.labels, strings.ToLower(strings.TrimPrefix(rest, ":"))))
		return newNode(jump, name)
	case "cd", "chdir", "pushd":
		if strings.HasPrefix(strings.ToLower(rest), "/d ") {
			rest = strings.TrimSpace(rest[len("/d "):])
		}
		if rest == "" {
			return cmdlet("Get-Location")
		}
		return cmdlet(name, strings.ReplaceAll(rest, `"`, ""))
	case "popd":
		return cmdlet(name)
	case "set":
		if strings.HasPrefix(rest, `"`) {
			rest = rest[1:max(strings.LastIndexByte(rest, '"'), 1)]
		}
		key, assigned, assigns := strings.Cut(rest, "=")
		if p.require(!strings.HasPrefix(key, "/")); !assigns {
			return cmdlet("Get-Item", "Env:"+key+"*")
		}
		return newNode(group, "", newNode(assignment, "=", newNode(variable, "env:"+key), newNode(literal, assigned)))
	case "type":
		return cmdlet("Get-Content", strings.Join(builtinWords(rest), "\n"))
	case "rd", "rmdir", "del", "erase", "md", "mkdir", "copy", "move", "ren", "rename", "dir", "mklink":
		usual := strings.NewReplacer("rmdir", "rd", "mkdir", "md", "erase", "del", "rename", "ren").Replace(name)
		return commandNode(fromBatch, literal, usual, builtinWords(rest))
	case "call":
		p.require(!strings.HasPrefix(rest, ":") && !strings.Contains(rest, "%"))
		defer p.nest()()
		return p.builtin(rest)
	}
	words := splitArguments(text)
	if len(words) == 0 {
		return newNode(group, "")
	}
	p.require(!listed("for start path shift", name) && !strings.HasSuffix(words[0], ":"))
	return commandNode(fromBatch, bareword, words[0], words[1:])
}

func commandNode(operator string, of kind, name string, args []string) *node {
	result := newNode(invocation, operator, newNode(literal, name))
	for _, arg := range args {
		result.kids = append(result.kids, newNode(of, arg))
	}
	return result
}

// builtinWords splits the arguments of cmd's own commands, for which a backslash never escapes a quote.
func builtinWords(text string) []string {
	quoted := false
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '"':
			quoted = !quoted
			return -1
		case !quoted && among(" \t,;=", r):
			return '\n'
		}
		return r
	}, text)
	return strings.FieldsFunc(text, isNewline)
}
