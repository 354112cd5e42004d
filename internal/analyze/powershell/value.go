package powershell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/wordlist"
)

// value is what an expression gives. The zero value is $null. Its text may hold holes, and a hole may stand for several items.
type value struct {
	sort sort
	text string
	// items are those of a list, or the values of a hash under its keys.
	items []value
	keys  []string
	// some is set if any of the items may be missing or repeated.
	// With one, they are known texts of which there is just one.
	some, one bool
	block     *node
	// altered is shared by every copy, as the object is. Once that is changed in place, it holds a hole for the result.
	altered *string
}

type sort uint8

const (
	null sort = iota
	plain
	numeric
	boolean
	// dashed is a parameter's name in $args.
	dashed
	// environment is the listing of every variable.
	environment
	// stream is the body of a reply, which is not a file's name.
	stream
	// The text of these two is a path. A location has it as Path, and a file or folder as FullName.
	location
	file
	list
	hash
	code
)

const (
	// mostItems is how many items a loop follows one by one.
	mostItems = 64
	// valueBytes is about what a value, or a step of the walk, takes.
	valueBytes = 96
)

func listed(list, word string) bool { return wordlist.Has(list, word, ' ') }

func textValue(text string) value { return value{sort: plain, text: text} }

func truthValue(holds bool) value {
	if holds {
		return value{sort: boolean, text: "True"}
	}
	return value{sort: boolean, text: "False"}
}

// listOf joins outputs as a pipeline does: a lone item stands for itself.
func listOf(some bool, outputs ...value) value {
	result := value{sort: list, some: some, altered: new("")}
	for _, v := range outputs {
		result.items, result.some = append(result.items, v.each()...), result.some || v.some
	}
	switch {
	case len(result.items) == 0:
		return value{}
	case len(result.items) == 1 && !result.some:
		return result.items[0]
	}
	return result
}

// current returns the value as changes in place have left it.
func (v value) current() value {
	if v.altered == nil || *v.altered == "" {
		return v
	}
	return value{sort: v.vagueSort(), text: *v.altered, altered: v.altered}
}

func (v value) vagueSort() sort {
	if v.sort == file || slices.ContainsFunc(v.items, func(item value) bool { return item.sort == file }) {
		return file
	}
	return plain
}

// each returns the items that a pipeline would carry.
func (v value) each() []value {
	switch v = v.current(); v.sort {
	case null:
		return nil
	case list:
		return v.items
	}
	return []value{v}
}

func (v value) known() bool { return v.sort < list && trace.Known(v.text) }

// truth returns how a condition takes the value, if that is known.
func (v value) truth() (holds, known bool) {
	if v.sort == boolean {
		return v.text == "True", v.known()
	}
	return v.text != "", v.sort <= plain && v.known()
}

func (v value) whole() (int, bool) {
	n, err := strconv.Atoi(v.text)
	return n, err == nil
}

func (v value) equal(other value) bool {
	if v.altered != nil || other.altered != nil {
		return v.altered == other.altered
	}
	return v.sort == other.sort && v.text == other.text && v.block == other.block
}

// lines returns the text of each item. Whatever takes a script block for a value may run it.
func (s *Session) lines(v value) (texts []string) {
	if !s.enter() {
		return nil
	}
	defer s.leave()
	switch v = v.current(); v.sort {
	case null:
		return nil
	case code:
		return s.lines(s.repeat(func() value { return s.eval(v.block.kids[len(v.block.kids)-1]) }))
	case list, hash:
		for _, item := range v.items {
			texts = append(texts, s.lines(item)...)
		}
		return texts
	}
	s.c.Spend(len(v.text))
	return []string{v.text}
}

// joined returns the value as one text.
func (s *Session) joined(v value, separator string) string {
	v = v.current()
	texts := s.lines(v)
	if !s.c.Spend(len(texts) * len(separator)) {
		return ""
	}
	text := strings.Join(texts, separator)
	// Some of a listing is still one, and so are some numbers.
	exact := func(text string) bool { h, _ := s.c.Sole(text); return h.Root == "" && !h.Number }
	if v.sort > list || v.some && slices.ContainsFunc(texts, exact) {
		return s.c.Derived("…", text)
	}
	return text
}

func (s *Session) text(v value) string { return s.joined(v, " ") }

// derived returns an unknown value that is made from others.
func (s *Session) derived(label string, from ...value) value {
	return textValue(s.c.Derived(label, s.lines(value{sort: list, items: from})...))
}

// part is derived for something that is reached from an object, and may be another file if that is one.
func (s *Session) part(of value, from ...value) value {
	result := s.derived("…", append(from, of)...)
	result.sort = of.vagueSort()
	return result
}

func (s *Session) someNumber() value {
	return value{sort: numeric, text: s.c.Hole(trace.Hole{Label: "N", Number: true})}
}

func (s *Session) someTruth() value { return value{sort: boolean, text: s.c.Derived("…")} }

// fromOutput returns the items that a command printed.
func fromOutput(text string, of sort) value {
	var items []value
	for line := range strings.Lines(text) {
		items = append(items, value{sort: of, text: strings.TrimSuffix(line, "\n")})
	}
	return listOf(false, items...)
}
