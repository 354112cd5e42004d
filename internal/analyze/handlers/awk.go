package handlers

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/autogate/autogate/internal/analyze/coarse"
)

func runAwk(in *Invocation) {
	sources, files := in.Values("-e --source"), in.Operands
	for _, file := range in.Values("-f --file") {
		if _, text, ok := in.Source(file); ok {
			sources = append(sources, text)
		}
	}
	if !in.Has("-e --source -f --file") && len(files) > 0 {
		sources, files = files[:1], files[1:]
	}
	program, ok := in.Code(in.Program, strings.Join(sources, "\n"))
	if !ok {
		return
	}
	inPlace := in.Value("-i --include") == "inplace"
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return strings.Contains(file, "=") && !strings.Contains(file, "/") })
	text := in.Derived("$(awk …)", append(in.Values("-v --assign"), in.shownInput(files, nil), program)...)
	text = awkEffects(in, awkTokens(program), text)
	switch squeezed := strings.ReplaceAll(program, " ", ""); {
	case inPlace:
		for _, file := range files {
			in.Modify(file, "", "")
			in.CheckFilters(in.Resolve(file), in.filtered("", awkDrops(program), "", ""))
		}
	case in.Value("-F --field-separator") == "=" && strings.HasSuffix(squeezed, "{print$1}") && strings.Count(squeezed, "{") == 1:
		in.Outputs(in.Derived("$(awk …)")) // only the names of NAME=value lines
	default:
		in.Outputs(in.filtered(text, awkDrops(program), "", ""))
	}
}

// awkDrops returns the patterns whose lines a program leaves out: !/pattern/ and /pattern/ {next}.
func awkDrops(program string) (patterns []string) {
	parts := strings.Split(strings.ReplaceAll(program, " ", ""), "/")
	for i := 1; i+1 < len(parts); i++ {
		if strings.HasSuffix(parts[i-1], "!") || strings.HasSuffix(parts[i-1], "!~") || strings.HasPrefix(parts[i+1], "{next") {
			patterns = append(patterns, parts[i])
		}
	}
	return patterns
}

// awkEffects records the commands and files that a program uses, and returns what it may print.
func awkEffects(in *Invocation, tokens []string, text string) string {
	at := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ";"
		}
		return tokens[i]
	}
	// operand returns the string at i if it stands alone, with no more joined to it on the given side.
	operand := func(i, side int) string {
		if literal, ok := strings.CutPrefix(at(i), `"`); ok && listed("; { } ( ) > <", at(i+side)) {
			return literal
		}
		return in.Derived("…", text)
	}
	printing, depth := false, 0
	if coarse.Unbalanced(tokens) {
		in.Unknown(in.Program, "runs an awk program that does not parse")
	}
	for i, token := range tokens {
		switch token {
		case "print", "printf":
			printing, depth = true, 0
		case ";", "}":
			printing = false
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		case "system":
			in.Shell(operand(i+2, 1))
		case "|", "|&":
			if at(i+1) == "getline" {
				text = in.Derived("…", text, in.Capture("sh", "-c", operand(i-1, -1)))
			} else {
				in.Fed(text).Shell(operand(i+1, 1))
			}
		case ">", ">>":
			if printing && depth == 0 && token == ">" {
				in.Write(operand(i+1, 1), text)
			} else if printing && depth == 0 {
				in.Append(operand(i+1, 1), text)
			}
		case "<":
			if at(i-1) == "getline" || at(i-2) == "getline" {
				text = in.Derived("…", text, in.Read(operand(i+1, 1)))
			}
		case "ENVIRON":
			name, literal := strings.CutPrefix(at(i+2), `"`)
			if literal && at(i+3) == "]" {
				text = in.Derived("…", text, in.Env(name))
			} else {
				text = in.Derived("…", text, in.Secret("the environment"))
			}
		case "@", "ARGV":
			in.Unknown(in.Program, "runs an awk program that picks its own code or files")
		}
	}
	return text
}

// awkTokens splits a program. A string keeps only its opening quote, a regular expression becomes "0", and a newline ";".
func awkTokens(program string) []string {
	var tokens []string
	unescape := strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n", `\/`, "/")
	for last := ";"; program != ""; {
		c, n, token := program[0], 1, ""
		switch {
		case c == ' ' || c == '\t' || c == '\r':
		case c == '\\':
			n = 2
		case c == '#':
			line, _, _ := strings.Cut(program, "\n")
			n = len(line)
		case c == '\n':
			if !listed(", && ||", last) {
				token = ";"
			}
		case c == '"':
			n = awkLiteralLength(program)
			token = unescape.Replace(program[:max(1, n-1)])
		case c == '/' && !endsAwkValue(last):
			n, token = awkLiteralLength(program), "0"
		case awkWordByte(c):
			for n < len(program) && awkWordByte(program[n]) {
				n++
			}
			token = program[:n]
		case len(program) > 1 && listed("|| && >> >= <= |& ++ --", program[:2]):
			n, token = 2, program[:2]
		default:
			token = program[:1]
		}
		if token != "" {
			tokens = append(tokens, token)
		}
		last, program = cmp.Or(token, last), program[min(n, len(program)):]
	}
	return tokens
}

// endsAwkValue reports whether a "/" after the token divides, rather than starting a regular expression.
func endsAwkValue(token string) bool {
	if awkWordByte(token[0]) {
		return !listed("print printf return", token)
	}
	return strings.ContainsAny(token[:1], `")]`) || listed("++ --", token)
}

func awkWordByte(c byte) bool {
	return c >= utf8.RuneSelf || unicode.IsLetter(rune(c)) || strings.IndexByte("_.0123456789", c) >= 0
}

// awkLiteralLength returns the length of the string or regular expression that s starts with.
func awkLiteralLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0], '\n':
			return i + 1
		}
	}
	return len(s)
}
