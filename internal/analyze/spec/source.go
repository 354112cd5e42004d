package spec

import (
	"slices"
	"strings"
)

// Catalog returns the spec of a program, or nil if it has none. An error means that a faulty file may describe it.
type Catalog func(name string) (*Program, error)

// Program returns the file's spec of a program, or nil.
func (f *File) Program(name string) *Program {
	if i := f.Index(name); i >= 0 {
		return &f.Programs[i]
	}
	return nil
}

// Index returns the position of a program's spec, or -1.
func (f *File) Index(name string) int {
	return slices.IndexFunc(f.Programs, func(p Program) bool { return slices.Contains(strings.Fields(p.Name), name) })
}

const (
	programHeader = "[[program]]"
	setHeader     = "[options."
)

// section is a program or a set of options as it is written, and its first line.
type section struct {
	line int
	text string
}

func (f *File) sections(header string) (found []section) {
	number, inside := 0, false
	for line := range strings.Lines(f.Text) {
		number++
		if start := strings.TrimSpace(line); strings.HasPrefix(start, programHeader) || strings.HasPrefix(start, setHeader) {
			if inside = strings.HasPrefix(start, header); inside {
				found = append(found, section{line: number})
			}
		}
		if inside {
			found[len(found)-1].text += line
		}
	}
	return found
}

func (f *File) section(index int) section {
	if programs := f.sections(programHeader); len(programs) == len(f.Programs) {
		return programs[index]
	}
	return section{1, f.Text} // they are written as one array
}

// Line returns the first line, in the program at an index or else anywhere, that holds a text outside a comment.
func (f *File) Line(index int, text string) int {
	program := f.section(index)
	for _, within := range []section{program, {1, f.Text}} {
		for i, line := range strings.Split(within.text, "\n") {
			if strings.Contains(line, text) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
				return within.line + i
			}
		}
	}
	return program.line
}

// Source returns the program at an index as it is written, after the sets of options that it uses.
func (f *File) Source(index int) string {
	program := f.section(index).text
	var used []string
	for _, after := range strings.Split(program, `uses = "`)[1:] {
		names, _, _ := strings.Cut(after, `"`)
		used = append(used, strings.Fields(names)...)
	}
	var source strings.Builder
	for _, set := range f.sections(setHeader) {
		if slices.ContainsFunc(used, func(name string) bool { return strings.Contains(set.text, setHeader+name+"]") }) {
			source.WriteString(set.text)
		}
	}
	return strings.TrimSpace(source.String()+program) + "\n"
}
