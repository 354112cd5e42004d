package script

import (
	"strings"

	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/shell"
)

// Argument records the effects of code that a tool takes as an argument. The
// hints, such as a "language" argument and the tool's name, say which language
// it is in. If none does, it is read as both Python and JavaScript.
func Argument(c *shell.Cmd, text string, hints ...string) {
	for _, hint := range hints {
		for word := range strings.FieldsFuncSeq(strings.ToLower(hint), func(r rune) bool { return r < 'a' || r > 'z' }) {
			if word == "bash" || word == "sh" || word == "shell" || word == "zsh" {
				c.Shell(text)
				return
			}
			if lang := languageNamed(word); lang != 0 {
				notebookCell(c, lang, text)
				return
			}
		}
	}
	notebookCell(c, code.Python, text)
	Inline(c, code.JavaScript, text)
}

func languageNamed(word string) code.Language {
	switch word {
	case "python", "py", "ipython", "jupyter", "notebook":
		return code.Python
	case "javascript", "js", "typescript", "ts", "node", "nodejs", "deno", "bun", "browser", "playwright", "puppeteer":
		return code.JavaScript
	case "ruby":
		return code.Ruby
	case "perl":
		return code.Perl
	case "php":
		return code.PHP
	case "golang":
		return code.Go
	}
	return 0
}

// notebookCell is Inline for code in which, if it is Python, "!" and "%" lines leave the language.
func notebookCell(c *shell.Cmd, lang code.Language, text string) {
	if lang != code.Python {
		Inline(c, lang, text)
		return
	}
	if head, body, _ := strings.Cut(strings.TrimSpace(text), "\n"); strings.HasPrefix(head, "%%bash") || strings.HasPrefix(head, "%%sh") {
		c.Shell(body)
		return
	}
	var python, commands strings.Builder
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if _, assigned, found := strings.Cut(trimmed, "= !"); found && !strings.ContainsAny(trimmed[:len(trimmed)-len(assigned)], `"'#`) {
			trimmed = "!" + assigned
		}
		command := strings.TrimLeft(trimmed, "!%")
		switch magic, rest, _ := strings.Cut(command, " "); {
		case command == trimmed || magic == "" && trimmed[0] == '%':
			python.WriteString(line)
		case trimmed[0] == '%' && (magic == "time" || magic == "timeit" || magic == "matplotlib"):
			python.WriteString(rest + "\n")
		default: // most other magics are named after the command that they run
			commands.WriteString(command + "\n")
		}
	}
	c.Shell(commands.String())
	Inline(c, lang, python.String())
}
