package powershell

import (
	"path"
	"strings"
	"unicode"

	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/workspace"
)

// Variable returns a variable of the environment, whose name has no case. The usual folders are known even if it is not set.
func Variable(c *shell.Cmd, name string) string {
	name = strings.ToUpper(name)
	if !trace.Known(name) || strings.ContainsAny(name, "*?") || name == "" {
		return c.Secret(shell.WholeEnvironment)
	}
	value := c.Env(name)
	if h, _ := c.Sole(value); !h.Unset || c.Place != "" {
		return value
	}
	switch name {
	case "USERPROFILE":
		return c.Space.Home
	case "TEMP", "TMP":
		return c.Space.TempDir()
	case "APPDATA":
		return c.Space.Home + "/AppData/Roaming"
	case "LOCALAPPDATA":
		return c.Space.Home + "/AppData/Local"
	}
	return value
}

// InEnvironment returns the variable that a path such as Env:\NAME stands for.
func InEnvironment(path string) (name string, ok bool) {
	drive, name, found := strings.Cut(strings.TrimSpace(path), ":")
	return strings.TrimLeft(name, `\/`), found && strings.EqualFold(drive, "env")
}

// OnOtherDrive reports whether a path leads into the registry, or something else that is not the disk.
func OnOtherDrive(path string) bool {
	drive, _, found := strings.Cut(path, ":")
	return found && len(drive) > 1 && !strings.ContainsAny(drive, `\/`) && trace.Known(drive) || strings.Contains(path, "::")
}

func hasDrive(path string) bool {
	return len(path) > 1 && path[1] == ':' && unicode.IsLetter(rune(path[0])) && (len(path) == 2 || among(`\/`, rune(path[2])))
}

func isRooted(path string) bool { return hasDrive(path) || strings.IndexAny(path, `\/`) == 0 }

// Path spells a path as the analysis reads it.
func Path(c *shell.Cmd, path string) string {
	path = strings.ReplaceAll(path, `\`, "/")
	switch {
	case path == "~" || strings.HasPrefix(path, "~/"):
		return Variable(c, "USERPROFILE") + path[1:]
	case hasDrive(path) && !platform.IsWindows(): // wherever it is, it is not in the working folder
		return "/" + path
	}
	return path
}

// Paths returns the files that each line of a text names, or matches if it may be a pattern.
func Paths(c *shell.Cmd, text string, patterns bool) (paths []string) {
	for line := range strings.SplitSeq(text, "\n") {
		switch path := Path(c, line); {
		case path == "":
		case OnOtherDrive(line):
			c.Unknown(line, "uses "+line+", which is not a file")
		case patterns && strings.ContainsAny(path, "*?["):
			paths = append(paths, c.Glob(strings.Replace(path, "*.*", "*", 1))...)
		default:
			paths = append(paths, path)
		}
	}
	return paths
}

// looksLikePath tells a program's argument in which a backslash separates folders from a pattern or code.
func looksLikePath(word string) bool {
	rooted := isRooted(word) || strings.HasPrefix(word, ".") || strings.HasPrefix(word, "~")
	return (rooted || strings.Contains(word, `\`) && !strings.ContainsAny(word, "()[]")) && !strings.ContainsAny(word, "\n|^$+{};\"'<>")
}

func isFile(c *shell.Cmd, path string) bool { return c.Exists(path) == workspace.File }

// InProgramFiles reports whether a path leads to where installers put programs, which takes an administrator.
func InProgramFiles(file string) bool {
	drive, rest, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(path.Clean(file)), "/"), "/")
	return hasDrive(drive) && (strings.HasPrefix(rest, "program files/") || strings.HasPrefix(rest, "program files (x86)/"))
}

const visualStudioSetups = "vcvars32.bat vcvars64.bat vcvarsall.bat vsdevcmd.bat launch-vsdevshell.ps1"

// isActivation reports whether a script only enters a Python environment, or Visual Studio's.
func isActivation(c *shell.Cmd, file string) bool {
	lower, resolved := strings.ToLower(file), c.Resolve(file)
	activates := listed("scripts/activate.ps1 bin/activate.ps1 scripts/activate.bat", path.Base(path.Dir(lower))+"/"+path.Base(lower))
	inEnvironment := isFile(c, path.Dir(file)+"/../pyvenv.cfg") || !isFile(c, file)
	setsUp := activates && inEnvironment || InProgramFiles(file) && listed(visualStudioSetups, path.Base(lower))
	return setsUp && resolved != "" && !c.Touched(resolved) && c.Origin(resolved) == ""
}

// splitArguments reads a command line as a Windows program does.
func splitArguments(line string) (words []string) {
	var word []byte
	quoted, started := false, false
	for i := 0; i < len(line); i++ {
		switch char := line[i]; {
		case char == '\\':
			run := len(line[i:]) - len(strings.TrimLeft(line[i:], `\`))
			kept := line[i : i+run]
			if i += run - 1; strings.HasPrefix(line[i+1:], `"`) {
				kept, i = kept[:run/2]+`"`[:run%2], i+run%2
			}
			word, started = append(word, kept...), true
		case char == '"':
			quoted, started = !quoted, true
		case quoted || char != ' ' && char != '\t':
			word, started = append(word, char), true
		case started:
			words, word, started = append(words, string(word)), nil, false
		}
	}
	if started {
		words = append(words, string(word))
	}
	return words
}
