package command

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// Picks returns the arguments that one of spec.Sources stands for. Any other word stands for none.
func (b *Bound) Picks(name string) []string {
	switch name {
	case "$*":
		return b.Operands
	case "$1", "$2":
		return b.Operands[min(int(name[1]-'1'), len(b.Operands)):min(int(name[1]-'0'), len(b.Operands))]
	case "$rest":
		return b.OperandsFrom(1)
	case "$last":
		return b.OperandsFrom(max(len(b.Operands)-1, 0))
	case "$before":
		return b.BeforeDashes()
	case "$after":
		return b.AfterDashes()
	case "$command":
		return b.Path[max(len(b.Path)-1, 0):]
	}
	return nil
}

// Meets reports whether one of the command's If is given, should it list any, and none of its Unless.
func (b *Bound) Meets(c *spec.Command) bool {
	given := func(sources string) bool {
		return b.Has(sources) || slices.ContainsFunc(strings.Fields(sources), func(name string) bool { return len(b.Picks(name)) > 0 })
	}
	return (c.If == "" || given(c.If)) && !given(c.Unless)
}

// Fitting returns the values of the command's If that may fit its patterns, and whether there are some and all surely do.
func (b *Bound) Fitting(c *spec.Command) (fitting []string, surely bool) {
	values := b.Values(c.If)
	for name := range strings.FieldsSeq(c.If) {
		values = append(values, b.Picks(name)...)
	}
	surely = len(values) > 0
	for _, value := range values {
		fits := (c.Is == "" || spec.Fits(c.Is, value)) && !spec.Fits(c.IsNot, value)
		if fits || c.Is != "" && !trace.Known(value) {
			fitting = append(fitting, value)
		}
		surely = surely && fits && trace.Known(value)
	}
	return fitting, surely
}
