package script

import (
	"strings"

	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/names"
)

// Argument records the effects of code that a tool takes as an argument. The
// hints, such as a "language" argument and the tool's name, say which language
// it is in. If none does, it is read as both Python and JavaScript.
func Argument(c *shell.Cmd, text string, hints ...string) {
	for _, hint := range hints {
		for word := range strings.FieldsFuncSeq(strings.ToLower(hint), func(r rune) bool { return r < 'a' || r > 'z' }) {
			if word == "shell" || names.IsShell(word) {
				c.Shell(text)
				return
			}
			if lang := languageNamed(word); lang != 0 {
				if lang == code.Python {
					text = withoutMagics(c, text)
				}
				Inline(c, lang, text)
				return
			}
		}
	}
	Inline(c, code.Python, withoutMagics(c, text))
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
