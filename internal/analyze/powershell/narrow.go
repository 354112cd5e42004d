package powershell

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// filterTest returns the test that Where-Object is given, as a block or as in "Name -like x". It is nil for any other form.
func filterTest(args []argument) *node {
	if len(args) > 0 && args[0].value.sort == code {
		block := args[0].value.block
		if body := block.kids[len(block.kids)-1]; len(body.kids) == 1 {
			return body.kids[0]
		}
	}
	if len(args) != 3 || args[0].name+args[2].name != "" || args[2].value.sort != plain || !args[2].value.known() {
		return nil
	}
	property := newNode(member, ".", newNode(variable, "_"), newNode(literal, args[0].value.text))
	return newNode(binary, strings.ToLower(strings.TrimPrefix(args[1].name, "-")), property, newNode(literal, args[2].value.text))
}

// narrowed returns a listing of files or variables as a test of their names leaves it.
func (s *Session) narrowed(items value, test *node) value {
	listings := items.each()
	if len(listings) != 1 || test == nil {
		return items
	}
	if names := namesThatPass(test, "eq like in match"); listings[0].sort == environment && names != nil {
		return s.run("Get-Item", []argument{{value: textValue("Env:" + strings.Join(names, "\nEnv:"))}}, nil)
	}
	h, _ := s.c.Sole(listings[0].text)
	names := namesThatPass(test, "eq like in")
	if h.Tree == nil || len(h.Tree.Include) > 0 || names == nil {
		return items
	}
	h.Tree = &effect.Tree{Include: names}
	return value{sort: listings[0].sort, text: s.c.Hole(h)}
}

// namesThatPass returns patterns for the names that pass a test such as $_.Name -eq 'bin'. It is nil if any may.
func namesThatPass(test *node, operators string) (names []string) {
	if test.kind != binary {
		return nil
	}
	left, right := test.kids[0], test.kids[1]
	if listed("and or", test.text) {
		a, b := namesThatPass(left, operators), namesThatPass(right, operators)
		if test.text == "or" && (a == nil || b == nil) {
			return nil
		}
		return slices.Concat(a, b)
	}
	if !listed(operators, test.text) || left.kind != member || left.kids[0].text != "_" || !strings.EqualFold(left.kids[1].text, "name") {
		return nil
	}
	for right.kind == group && len(right.kids) == 1 {
		right = right.kids[0]
	}
	items := []*node{right}
	if right.kind == array {
		items = right.kids
	}
	for _, item := range items {
		if item.kind != literal || strings.Trim(item.text, "*?.") == "" || strings.ContainsAny(item.text, `[{\/`) {
			return nil
		}
		if test.text == "match" {
			return wordsMatched(item.text)
		}
		names = append(names, item.text, strings.ToLower(item.text))
	}
	return slices.Compact(names)
}

// wordsMatched returns patterns for a regular expression that only lists words, or else nil.
func wordsMatched(expression string) (patterns []string) {
	for word := range strings.SplitSeq(expression, "|") {
		if word = strings.Trim(word, "^$"); word == "" || strings.ContainsFunc(word, func(r rune) bool { return !inName(r) }) {
			return nil
		}
		patterns = append(patterns, "*"+word+"*")
	}
	return patterns
}
