package recipe

import (
	"path/filepath"
	"strings"
)

// justTokens splits off the first statement, which ends at a line end outside brackets and quotes.
func justTokens(text string) (tokens []string, rest string) {
	for depth := 0; text != ""; {
		n := 1
		switch c := text[0]; {
		case c == '\n' && depth <= 0:
			return tokens, text[1:]
		case c == '#':
			comment, _, _ := strings.Cut(text, "\n")
			text = text[len(comment):]
			continue
		case c == ' ' || c == '\t' || c == '\n' || strings.HasPrefix(text, "\\\n"):
			text = strings.TrimPrefix(text, "\\")[1:]
			continue
		case isQuoted(text):
			n = quotedLength(text)
		case isNameByte(c):
			for n < len(text) && isNameByte(text[n]) {
				n++
			}
		case strings.IndexByte("([{", c) >= 0:
			depth++
		case strings.IndexByte(")]}", c) >= 0:
			depth--
		case len(text) > 1 && strings.Contains(" := :: == != =~ !~ && || ", " "+text[:2]+" "):
			n = 2
		}
		tokens, text = append(tokens, text[:n]), text[n:]
	}
	return tokens, ""
}

// balanced reports whether every bracket and string of a statement closes.
func balanced(tokens []string) bool {
	depth := 0
	for _, token := range tokens {
		switch {
		case isQuoted(token):
			if quote := delimiter(token); !strings.HasSuffix(token[len(quote):], quote) {
				return false
			}
		case strings.Contains("([{", token):
			depth++
		case strings.Contains(")]}", token):
			depth--
		}
	}
	return depth == 0
}

func isNameByte(c byte) bool {
	return c == '_' || c == '-' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func isQuoted(token string) bool { return token != "" && strings.IndexByte("\"'`", token[0]) >= 0 }

func delimiter(quoted string) string {
	if triple := strings.Repeat(quoted[:1], 3); strings.HasPrefix(quoted, triple) {
		return triple
	}
	return quoted[:1]
}

func quotedLength(text string) int {
	quote := delimiter(text)
	for i := len(quote); i < len(text); i++ {
		if strings.HasPrefix(text[i:], quote) {
			return i + len(quote)
		}
		if text[i] == '\\' && quote[0] == '"' {
			i++
		}
	}
	return len(text)
}

func (j *justfile) value(name string) string {
	if _, ok := j.values[name]; !ok {
		if expression, assigned := j.assignments[name]; assigned {
			j.values[name] = j.evaluate(expression, nil)
		} else { // one of just's constants
			j.values[name] = j.hole("{{" + name + "}}")
		}
	}
	return j.values[name]
}

func (j *justfile) evaluate(expression string, locals map[string]string) string {
	tokens, _ := justTokens(expression)
	if len(tokens) == 0 {
		return ""
	}
	p := &justParser{justfile: j, tokens: tokens, locals: locals}
	value := p.expression()
	if len(p.tokens) > 0 {
		j.fail("the gate cannot read its expression %s", expression)
	}
	return value
}

// justParser evaluates as it parses, so it sees the backticks of branches that are not taken too.
type justParser struct {
	*justfile
	tokens []string
	locals map[string]string
}

func (p *justParser) next() string {
	if len(p.tokens) == 0 {
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *justParser) accept(token string) bool {
	return len(p.tokens) > 0 && p.tokens[0] == token && p.next() != ""
}

func (p *justParser) expression() string {
	value := ""
	if len(p.tokens) == 0 || p.tokens[0] != "/" {
		value = p.operand()
	}
	for {
		switch {
		case p.accept("+"):
			value = p.bounded(value + p.operand())
		case p.accept("/"):
			value = p.bounded(value + "/" + p.operand())
		default:
			return value
		}
	}
}

func (p *justParser) operand() string {
	token := p.next()
	if !p.enter() {
		return ""
	}
	defer p.leave()
	switch {
	case token == "if":
		return p.conditional()
	case token == "(" || token == "{":
		value := p.expression()
		p.next()
		return value
	case isQuoted(token):
		text := strings.TrimSuffix(strings.TrimPrefix(token, delimiter(token)), delimiter(token))
		switch token[0] {
		case '`':
			return p.output(p.Dir, text)
		case '"':
			return strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`).Replace(text)
		}
		return text
	}
	if value, ok := p.locals[token]; ok {
		return value
	}
	if _, assigned := p.assignments[token]; assigned || !p.accept("(") {
		return p.value(token)
	}
	var args []string
	for len(p.tokens) > 0 && !p.accept(")") {
		args = append(args, p.bounded(p.expression()))
		p.accept(",")
	}
	return p.function(token, args)
}

func (p *justParser) conditional() string {
	left, operator, right := p.expression(), p.next(), p.expression()
	then := p.operand()
	p.accept("else")
	otherwise := p.operand()
	if operator == "==" && p.equal(left, right) || operator == "!=" && !p.equal(left, right) || strings.HasSuffix(operator, "~") && p.assume(left+operator+right) {
		return then
	}
	return otherwise
}

func (p *justParser) function(name string, args []string) string {
	first := nth(args, 1)
	switch name {
	case "env", "env_var", "env_var_or_default":
		if value, set := p.Variable(first); set {
			return value
		}
		if len(args) > 1 && !p.enabled("dotenv-load") {
			return args[1]
		}
		if len(args) > 1 && p.assume("unset "+first) {
			return args[1]
		}
	case "justfile_directory", "justfile_dir", "source_directory", "source_dir":
		return filepath.Dir(p.File)
	case "justfile", "source_file":
		return p.File
	case "invocation_directory", "invocation_dir", "invocation_directory_native":
		return p.Invoked
	case "home_directory", "home_dir":
		home, _ := p.Variable("HOME")
		return home
	case "just_executable":
		return "just"
	case "require", "which", "trim":
		return strings.TrimSpace(first)
	case "quote":
		return p.bounded(strings.TrimSpace(Quoted(args)))
	case "join":
		return p.bounded(strings.Join(args, "/"))
	case "shell":
		return p.output(p.Dir, "sh -c"+Quoted(append([]string{first}, args...)))
	}
	return p.hole(name+"(…)", args...)
}
