package recipe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

var errTooComplex = errors.New("it is too involved to follow")

// Bounds on the work spent on one runner's files.
const (
	maxDepth    = 64
	maxWork     = 200_000
	maxText     = 1 << 20
	maxOutcomes = 64
)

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
	if len(text) > maxText || !e.affords(len(text)) {
		e.giveUp()
		return ""
	}
	return text
}

// affords reports whether so many more bytes may be built.
func (e *evaluation) affords(bytes int) bool {
	if e.work >= maxWork || !e.Spend(bytes) {
		e.giveUp()
		return false
	}
	return true
}

// join is strings.Join, if the result may be built.
func (e *evaluation) join(texts []string, separator string) string {
	size := 0
	for _, text := range texts {
		size += len(text) + len(separator)
	}
	if !e.affords(size) {
		return ""
	}
	return strings.Join(texts, separator)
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
	key := "\x00" + label + e.join(from, "\x00")
	if _, ok := e.outputs[key]; !ok {
		e.outputs[key] = e.Hole(label, from...)
	}
	return e.outputs[key]
}

func (e *evaluation) run(step Step) {
	key := e.join(slices.Concat([]string{step.Dir, step.Script}, step.Args, step.Env), "\x00")
	if key != "" && !e.ran[key] && strings.TrimSpace(step.Script) != "" {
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
		if opened && !closed {
			e.fail("it has a {{ that is not closed")
		}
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
