package install

import (
	"regexp"
	"strings"

	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/platform"
)

// This file writes the hook's command for the shell that hosts use: a POSIX one or, on Windows, PowerShell.

const gateFailed = `'autogate: the gate failed, so the call was not checked. The person can run: autogate doctor'`

// The endings that install gives a command.
const (
	// Any other failing status would block the person's prompt or a tool's result.
	orFails            = " || exit 1"
	orBlocks           = " || { echo " + gateFailed + " >&2; exit 2; }"
	orFailsPowerShell  = "; if (-not $?) { exit 1 }"
	orBlocksPowerShell = "; if (-not $?) { [Console]::Error.WriteLine(" + gateFailed + "); exit 2 }"
)

// callOperator makes PowerShell run a quoted path, which it would otherwise print.
const callOperator = "& "

var (
	plainWord = regexp.MustCompile(`^[\w:/.-]+$`)
	// PowerShell also takes typographic quotes for quotes.
	singleQuote = regexp.MustCompile(`['‘’‚‛]`)
	// onlyPowerShell is what a POSIX parser cannot read in a line that install wrote.
	onlyPowerShell = regexp.MustCompile(`^& |; & |` + regexp.QuoteMeta(orFailsPowerShell) + "|" + regexp.QuoteMeta(orBlocksPowerShell))
)

// line is the hook's command as a line of shell. On Windows, one that needs no quotes also runs in cmd and Git Bash.
func (s Site) line(name string) string {
	words := s.command(name)
	if !platform.IsWindows() {
		return host.Quote(words...)
	}
	for i, word := range words {
		if words[i] = strings.ReplaceAll(word, `\`, "/"); !plainWord.MatchString(words[i]) {
			words[i] = "'" + singleQuote.ReplaceAllString(words[i], "$0$0") + "'"
		}
	}
	return runnable(strings.Join(words, " "))
}

// runnable gives a line of PowerShell the call operator, if it needs one.
func runnable(line string) string {
	if strings.HasPrefix(line, "'") {
		return callOperator + line
	}
	return line
}

// asPOSIX blanks out what only PowerShell reads, and leaves all else where it is.
func asPOSIX(line string) string {
	return onlyPowerShell.ReplaceAllStringFunc(line, func(part string) string {
		if part == "; & " {
			return ";   "
		}
		return strings.Repeat(" ", len(part))
	})
}

// inShell is what runs a line as a host would.
func inShell(line string) []string {
	if platform.IsWindows() {
		return []string{"powershell", "-NoProfile", "-Command", runnable(line)}
	}
	return []string{"/bin/sh", "-c", line}
}
