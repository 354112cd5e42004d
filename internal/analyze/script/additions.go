package script

import (
	"slices"
	"strings"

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
