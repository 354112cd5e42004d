package main

import (
	"fmt"
	"go/format"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/spec"
)

const launchers = warning + `

package names

// The commands whose operands choose what runs, by what they choose. A "+" stands between the words of one.
const (
	ScriptLaunchers  = %q
	TaskLaunchers    = %q
	CommandLaunchers = %q
	MachineLaunchers = %q
)
`

// listLaunchers gives rules what they need of the specs.
func listLaunchers(files []*spec.File) ([]byte, error) {
	found := map[string][]string{}
	var walk func(c *spec.Command, spellings []string)
	walk = func(c *spec.Command, spellings []string) {
		found[c.Chooses] = append(found[c.Chooses], spellings...)
		for i := range c.Commands {
			walk(&c.Commands[i], followedBy(spellings, c.Commands[i].Name))
		}
	}
	for _, file := range files {
		for _, program := range file.Programs {
			walk(&program.Command, spellingsOf(&program, file))
		}
	}
	var lists []any
	for choice := range strings.FieldsSeq(spec.Choices) {
		slices.Sort(found[choice])
		lists = append(lists, strings.Join(slices.Compact(found[choice]), " "))
	}
	return format.Source(fmt.Appendf(nil, launchers, lists...))
}

// spellingsOf returns a program's names as rules see them. A plug-in such as docker-compose is also a subcommand.
func spellingsOf(program *spec.Program, file *spec.File) (spellings []string) {
	for name := range strings.FieldsSeq(program.Name) {
		if program.Cmdlet {
			name = strings.ToLower(name)
		}
		if parent, subcommand, _ := strings.Cut(name, "-"); parent != name && file.Program(parent) != nil {
			spellings = append(spellings, parent+"+"+subcommand)
		}
		spellings = append(spellings, name)
	}
	return spellings
}

// followedBy adds each spelling of a subcommand's name to each of the starts.
func followedBy(starts []string, name string) []string {
	for alternatives := range strings.FieldsSeq(name) {
		var longer []string
		for word := range strings.SplitSeq(alternatives, "|") {
			for _, start := range starts {
				longer = append(longer, start+"+"+word)
			}
		}
		starts = longer
	}
	return starts
}
