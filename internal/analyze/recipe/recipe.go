// Package recipe works out which shell commands a task runner would run for a
// target. It only reads text: files, variables and commands go through a Host.
package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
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

var errTooComplex = errors.New("it is too involved to follow")

// Bounds on the work spent on one runner's files.
const (
	maxDepth    = 64
	maxWork     = 200_000
	maxText     = 1 << 20
	maxOutcomes = 64
)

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

// Matches reports whether a name fits a pattern in which "*" is any text.
func Matches(pattern, name string) bool {
	const slash = "\x00" // so that "*" crosses it
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", slash), strings.ReplaceAll(name, "/", slash))
	return matched || pattern == name
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) }

// evaluation is the state that every runner's reading shares.
type evaluation struct {
	Host
	err         error
	depth, work int
	// outputs and ran keep a command from being analysed again for another outcome.
	outputs map[string]string
	ran     map[string]bool
	// choices are the outcomes assumed for undecidable conditions, in the order that asked holds them.
	choices []bool
	asked   []string
}

func newEvaluation(host Host) *evaluation {
	return &evaluation{Host: host, outputs: map[string]string{}, ran: map[string]bool{}}
}

func (e *evaluation) fail(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
}

// enter bounds recursion and work. If it returns true, leave must follow.
func (e *evaluation) enter() bool {
	if e.work++; e.depth >= maxDepth || e.work > maxWork {
		e.giveUp()
		return false
	}
	e.depth++
	return true
}

func (e *evaluation) leave() { e.depth-- }

func (e *evaluation) giveUp() {
	e.work = maxWork
	e.fail("%w", errTooComplex)
}

// bounded stops variables that double each other from filling the memory.
func (e *evaluation) bounded(text string) string {
	if e.work += len(text) / 1024; len(text) > maxText {
		e.giveUp()
		return ""
	}
	return text
}

func (e *evaluation) output(dir, command string) string {
	key := dir + "\x00" + command
	if _, ok := e.outputs[key]; !ok {
		e.outputs[key] = strings.TrimRight(e.Output(dir, command), "\n")
	}
	return e.outputs[key]
}

// hole is Hole, but the same for the same inputs, so that outcomes agree on it.
func (e *evaluation) hole(label string, from ...string) string {
	key := "\x00" + label + strings.Join(from, "\x00")
	if _, ok := e.outputs[key]; !ok {
		e.outputs[key] = e.Hole(label, from...)
	}
	return e.outputs[key]
}

func (e *evaluation) run(step Step) {
	key := strings.Join(slices.Concat([]string{step.Dir, step.Script}, step.Args, step.Env), "\x00")
	if !e.ran[key] && strings.TrimSpace(step.Script) != "" {
		e.ran[key] = true
		e.Run(step)
	}
}

// equal compares two texts. If holes leave that open, everyOutcome tries both answers.
func (e *evaluation) equal(a, b string) bool {
	if a == b || trace.Known(a+b) {
		return a == b
	}
	return e.assume(a + "\x00" + b)
}

func (e *evaluation) assume(condition string) bool {
	i := slices.Index(e.asked, condition)
	if i < 0 {
		i, e.asked = len(e.asked), append(e.asked, condition)
	}
	if i == len(e.choices) {
		e.choices = append(e.choices, false)
	}
	return e.choices[i]
}

// everyOutcome repeats a reading for each combination of the conditions that it had to assume.
// found is whether any of them found the recipe.
func (e *evaluation) everyOutcome(read func() (found bool)) error {
	found := false
	for range maxOutcomes {
		e.asked = nil
		found = read() || found
		for len(e.choices) > 0 && e.choices[len(e.choices)-1] {
			e.choices = e.choices[:len(e.choices)-1]
		}
		switch {
		case e.err != nil:
			return e.err
		case len(e.choices) > 0:
			e.choices[len(e.choices)-1] = true
		case !found:
			return ErrAbsent
		default:
			return nil
		}
	}
	return errTooComplex
}

// fill replaces each {{ … }} in text with what value returns for its inside.
func (e *evaluation) fill(text string, value func(expression string) string) string {
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "{{")
		inside, after, closed := strings.Cut(rest, "}}")
		if !opened || !closed || out.Len() > maxText {
			return e.bounded(out.String() + text)
		}
		out.WriteString(before + value(strings.TrimSpace(inside)))
		text = after
	}
}

// opaque stands in for a template expression that is not understood, unless it could spell a command.
func (e *evaluation) opaque(expression string) string {
	if strings.ContainsAny(expression, ";&`$\\\n") || strings.Contains(expression, "exec") {
		e.fail("its template {{%s}} may run a command", expression)
	}
	return e.hole("{{" + expression + "}}")
}

func (e *evaluation) requireKnown(name string) {
	if !trace.Known(name) {
		e.fail("its task %s is only known when it runs", name)
	}
}
