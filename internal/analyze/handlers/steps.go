package handlers

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/spec"
)

// takesSteps records what the commands' specs say that they also do. Each step is read as a subcommand of its own.
func (in *Invocation) takesSteps(commands []*spec.Command) {
	for _, c := range commands {
		for i := range c.Also {
			step, also := *in, &c.Also[i]
			if !in.Meets(also) || in.Rehearses() && also.Effect != "" && !listed(despiteDryRun, also.Effect) {
				continue
			}
			if also.Is+also.IsNot != "" {
				if step.Operands, _ = in.Fitting(also); len(step.Operands) == 0 {
					continue
				}
				step.Trailing = 0
			}
			if step.Chain, step.isStep = append(slices.Clip(in.Chain), also), true; also.Noun != "" {
				step.Noun = also.Noun
			}
			switch do, ok := also.Do.(Handler); {
			case ok:
				do(&step)
			case also.Effect == "unknown":
				step.unclaimed(strings.Join(append(step.chosenBy(), step.Operands...), " "))
			case also.Effect != "":
				step.does(also.Effect)
			}
			step.takesSteps([]*spec.Command{also})
		}
	}
}

// chosenBy returns the options that call for a step, as they are given.
func (in *Invocation) chosenBy() (options []string) {
	for name := range strings.FieldsSeq(in.Spec().If) {
		if in.isStep && in.Has(name) {
			options = append(options, name)
		}
	}
	return options
}

// targets returns what the command acts on, as its spec says.
func (in *Invocation) targets() []string {
	if in.Spec().Target == "" {
		return in.Operands
	}
	return in.pick(in.Spec().Target)
}

// pick returns the values of the options in a list, or else those of the first of its other words that has any.
func (in *Invocation) pick(list string) []string {
	values := in.Values(list)
	for word := range strings.FieldsSeq(list) {
		switch {
		case len(values) > 0:
		case word == "$program":
			values = []string{in.Program}
		case word == "$place":
			values = []string{in.Where}
		case word[0] == '$':
			values = in.Picks(word)
		case strings.HasPrefix(word, "~/"):
			values = []string{in.Space.Home + in.expand(word[1:])[0]}
		case word[0] != '-' && word != "none":
			values = in.expand(word)
		}
	}
	return values
}

// expand fills each {a|b} in a word with the last value that pick finds. A word that is nothing else stands for them all.
func (in *Invocation) expand(word string) []string {
	before, rest, found := strings.Cut(word, "{")
	if !found {
		return []string{word}
	}
	list, after, _ := strings.Cut(rest, "}")
	values := in.pick(strings.ReplaceAll(list, "|", " "))
	if before == "" && after == "" {
		return values
	}
	return []string{before + strings.Join(values[max(len(values)-1, 0):], "") + strings.Join(in.expand(after), " ")}
}

// fill expands each word of a template.
func (in *Invocation) fill(template string) (words []string) {
	for word := range strings.FieldsSeq(template) {
		words = append(words, in.expand(word)...)
	}
	return words
}
