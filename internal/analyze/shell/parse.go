package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parse reads Bash, or failing that zsh, which agents use on macOS.
func (w *walker) parse(text string) ([]*syntax.Stmt, bool) {
	if len(text) > MaxText {
		w.Limit("is past the limit of 1 MiB for a command or script")
		return nil, false
	}
	file, err := parseAs(syntax.LangBash, text)
	if errors.Is(err, errTooDeep) {
		w.Limit("is nested past the limit of 200 levels")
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
	return file.Stmts, true
}

func parseAs(language syntax.LangVariant, text string) (*syntax.File, error) {
	return syntax.NewParser(syntax.Variant(language)).Parse(&shallowReader{Reader: strings.NewReader(text)}, "")
}

var errTooDeep = errors.New("nested too deeply")

// shallowReader stops the parser, which has no depth limit of its own, before
// hostile nesting grows its stack without bound.
type shallowReader struct {
	io.Reader
	reads int
}

// maxFrames is far more stack frames than maxNesting levels need.
const maxFrames = 40 * maxNesting

func (r *shallowReader) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if r.reads++; r.reads > 2 && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(p)
}
