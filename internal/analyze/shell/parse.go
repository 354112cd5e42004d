package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// treeSize returns about how many bytes the syntax tree of a text takes.
func treeSize(text string) int {
	const perByte, perNode = 8, 160
	size := perByte * len(text)
	for _, mark := range [...]string{";", "\n", "&", "|", "$"} {
		size += perNode * strings.Count(text, mark)
	}
	return size
}

// parse reads Bash, or failing that zsh, which agents use on macOS.
func (w *walker) parse(text string) ([]*syntax.Stmt, bool) {
	if len(text) > MaxText {
		w.Limit("is past the limit of 1 MiB for a command or script")
		return nil, false
	}
	if stmts, done := w.shared.parsed[text]; done {
		return stmts, true
	}
	if !w.Spend(treeSize(text)) {
		return nil, false
	}
	file, err := parseAs(syntax.LangBash, text)
	if err != nil && strings.Contains(err.Error(), "nesting is deeper") { // the parser's own limit, far past ours
		w.Limit(tooDeep)
		return nil, false
	}
	if err != nil {
		var zshErr error
		if file, zshErr = parseAs(syntax.LangZsh, text); zshErr != nil {
			w.Reshapes()
			w.Limit("cannot be parsed as shell (" + err.Error() + ")")
			return nil, false
		}
	}
	w.shared.parsed[text] = file.Stmts
	return file.Stmts, true
}

func parseAs(language syntax.LangVariant, text string) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(text), "")
}
