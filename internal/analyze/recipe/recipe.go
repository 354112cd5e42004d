// Package recipe works out which shell commands a task runner would run for a
// target. It only reads text: files, variables and commands go through a Host.
package recipe

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

// Host is the world as a runner sees it. Paths are absolute, and texts may hold holes.
type Host interface {
	// Read returns a file's text. The error wraps fs.ErrNotExist only if it is provably absent.
	Read(path string) (string, error)
	// List returns the names in a folder, and whether they are known.
	List(dir string) ([]string, bool)
	Variable(name string) (value string, set bool)
	// Hole returns a stand-in for unknown text that is made from the given texts.
	Hole(label string, from ...string) string
	// Output analyses a command that the runner evaluates, and returns what it prints.
	Output(dir, command string) string
	Run(Step)
	// Spend counts bytes that the reading builds, and reports whether it may go on.
	Spend(bytes int) bool
}

// Step is one script that a runner starts.
type Step struct {
	// File holds the recipe called Name.
	File, Name string
	Dir        string
	// Script is shell, unless it starts with a "#!" line.
	Script string
	// Args are the script's positional parameters.
	Args []string
	// Env holds NAME=value pairs, which are set after those of EnvFiles.
	Env, EnvFiles []string
}

// ErrAbsent means that the runner provably has no such recipe.
var ErrAbsent = errors.New("there is no such recipe")

// Plain returns text without a byte order mark or Windows line ends.
func Plain(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
}

// Join resolves a path against a folder.
func Join(dir, name string) string {
	if filepath.IsAbs(name) || path.IsAbs(name) || trace.KnownPrefix(name) == "" && name != "" {
		return name
	}
	if !trace.Known(name) {
		return dir + "/" + name
	}
	return filepath.Join(dir, name)
}

// Quoted returns the words as shell text, each after a space.
func Quoted(words []string) string {
	var text strings.Builder
	for _, word := range words {
		text.WriteString(" '" + strings.ReplaceAll(word, "'", `'\''`) + "'")
	}
	return text.String()
}

// Glob returns the paths below dir that match a pattern, and whether they are all known.
// Segments without a wildcard are not checked to exist.
func Glob(host Host, dir, pattern string) (paths []string, known bool) {
	if filepath.IsAbs(pattern) {
		dir = "/"
	}
	paths = []string{dir}
	for segment := range strings.SplitSeq(path.Clean(pattern), "/") {
		var next []string
		for i := 0; i < len(paths); i++ {
			if !strings.ContainsAny(segment, "*?[") {
				next = append(next, filepath.Join(paths[i], segment))
				continue
			}
			names, ok := host.List(paths[i])
			if !ok || len(paths) > 4096 {
				return nil, false
			}
			if segment == "**" {
				next = append(next, paths[i])
			}
			for _, name := range names {
				switch matched, _ := path.Match(segment, name); {
				case name[0] == '.' && segment[0] != '.' || name == "node_modules":
				case segment == "**":
					paths = append(paths, filepath.Join(paths[i], name))
				case matched:
					next = append(next, filepath.Join(paths[i], name))
				}
			}
		}
		paths = next
	}
	return paths, trace.Known(pattern) && !strings.Contains(pattern, "{")
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) }
