package rule

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/names"
)

// launcher is a kind of command whose arguments choose the code that runs.
type launcher int

const (
	// takesScript is followed by a script or a recipe's name.
	takesScript launcher = iota
	// takesCommand is followed by a command.
	takesCommand
	// takesPlace is followed by a machine or container, and then a command.
	takesPlace
)

// launchers lists commands, with "+" between the words of one.
var launchers = [...]struct {
	kind     launcher
	commands string
}{
	{takesScript, names.ScriptLaunchers + " " + names.TaskLaunchers},
	{takesCommand, names.CommandLaunchers},
	{takesPlace, names.MachineLaunchers},
	// What a shell does itself has no spec.
	{takesScript, "source . fish"},
	{takesCommand, plainWrappers + " eval iex icm start saps"},
}

// RunsAnyCode reports whether an allow rule amounts to running any code, and
// so is suspended in auto mode.
func RunsAnyCode(text string) bool {
	tool, specifier, _ := parse(text)
	switch family, _ := lookUp(tool); {
	case family == agentTool || tool == "Monitor":
		return true
	case !family.runsCommands():
		return false
	case specifier == "":
		return true
	case family == powerShellTool:
		specifier = foldSpecifier(specifier)
	}
	pattern := linePattern(specifier)
	_, words := pattern.words("")
	return pattern.wild() && leavesCodeOpen(fixedWords(words))
}

// SuspendedInAuto reports whether auto mode sets an allow rule aside.
func SuspendedInAuto(text string, classifyAllShell bool) bool {
	tool, _, _ := parse(text)
	family, _ := lookUp(tool)
	return RunsAnyCode(text) || classifyAllShell && family.runsCommands()
}

// fixedWords returns the words that narrow a pattern before its first wildcard,
// and the start of the word that the wildcard completes.
func fixedWords(words []string) (fixed []string, partial string) {
	for _, word := range words {
		start, _, wild := strings.Cut(word, star)
		// Flags, assignments and numbers, as in "timeout -k 5s", choose no code.
		narrows := start != "" && start[0] != '-' && (start[0] < '0' || start[0] > '9' || len(fixed) == 0) && assignedName(start) == ""
		switch {
		case wild && narrows:
			return fixed, start
		case wild:
			return fixed, ""
		case narrows:
			fixed = append(fixed, word)
		}
	}
	return fixed, ""
}

func leavesCodeOpen(fixed []string, partial string) bool {
	if len(fixed) > 0 {
		fixed = append([]string{unversioned(fixed[0])}, fixed[1:]...)
	} else if strings.HasSuffix(partial, "/") {
		return partial == "/" || partial == "./" || listed(systemFolders, partial)
	} else {
		partial = unversioned(partial)
	}
	for _, group := range launchers {
		for command := range strings.SplitSeq(group.commands, " ") {
			if (len(fixed) == 0 || strings.HasPrefix(command, fixed[0])) && group.kind.opens(strings.Split(command, "+"), fixed, partial) {
				return true
			}
		}
	}
	return false
}

// opens reports whether a pattern lets one launcher run anything.
func (kind launcher) opens(command, fixed []string, partial string) bool {
	shared := min(len(command), len(fixed))
	if !slices.Equal(command[:shared], fixed[:shared]) {
		return false
	}
	rest := fixed[shared:]
	switch {
	case shared < len(command):
		// "docker *" is of use for much else, and what it runs through the wildcard is never covered.
		return strings.HasPrefix(command[shared], partial) && (kind != takesPlace || len(command) == 1)
	case kind == takesScript:
		return len(rest) == 0 && partial == ""
	case kind == takesPlace:
		return len(rest) == 0 || leavesCodeOpen(rest[1:], partial)
	}
	return leavesCodeOpen(rest, partial)
}
