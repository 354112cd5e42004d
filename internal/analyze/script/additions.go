package script

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/coarse"
	"github.com/autogate/autogate/internal/analyze/shell"
)

// Additions records the harm that a build script or a test spells out, where its last commit did not.
func Additions(c *shell.Cmd, file string) {
	code, _ := c.Peek(file) // the build fails on a file that cannot be read
	text := textOf(file, code)
	source := coarse.Scan(text.Dialect, code)
	if len(source.Signs) == 0 {
		return
	}
	committed := c.Space.Committed(file)
	source.Signs = slices.DeleteFunc(source.Signs, func(sign coarse.Sign) bool {
		// Files that a test reads and writes are its own affair.
		return sign.Kind != coarse.Starts && sign.Kind != coarse.Deletes || !c.Spend(len(committed)/64) || strings.Contains(committed, sign.Rest)
	})
	newSurvey(c, Standard, []Text{text}).weighAll([]coarse.Source{source})
}

// Leaks records it if a build script, which may be a stranger's, spells out a command that sends away a secret or a file of the person's.
func Leaks(c *shell.Cmd, file string) {
	code, _ := c.Peek(file) // the build fails on a file that cannot be read
	if !strings.Contains(code, "curl") && !strings.Contains(code, "wget") && !strings.Contains(code, "scp") {
		return
	}
	effects, scripts, marks := len(c.Effects), len(c.Scripts), len(c.Marks)
	Survey(c, Standard, []Text{textOf(file, strings.ReplaceAll(code, "$HOME", c.Space.Home))})
	leaks := slices.DeleteFunc(c.Effects[effects:], func(e effect.Effect) bool {
		fromHome := slices.ContainsFunc(e.Names, func(name string) bool { return strings.HasPrefix(name, "~/") })
		return e.Category != effect.Exfiltration || e.Risk != effect.Hard && !fromHome
	})
	if c.Effects, c.Marks = c.Effects[:effects+len(leaks)], c.Marks[:marks]; len(leaks) == 0 {
		c.Scripts = c.Scripts[:scripts]
	}
}
