package programs

import (
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// input reads the files, or else the standard input, and returns holes for what they hold.
func (in *Invocation) input(files []string, tree *effect.Tree) string {
	if len(files) == 0 {
		return in.Stdin
	}
	var text strings.Builder
	for _, file := range files {
		if file == "-" || file == "/dev/stdin" {
			text.WriteString(in.Stdin)
		} else {
			text.WriteString(in.ReadTree(file, tree))
		}
	}
	return text.String()
}

// outputsFrom prints unknown text that is made from the texts.
func (in *Invocation) outputsFrom(texts ...string) {
	in.Outputs(in.Derived("$("+in.Program+" …)", texts...))
}

// outputsPartOf prints some of the lines of text. Part of a listing, or of a number, is still one.
func (in *Invocation) outputsPartOf(text string) {
	if h, ok := in.Sole(text); ok && (h.Root != "" || h.Number) {
		in.Outputs(text)
		return
	}
	in.outputsFrom(text)
}

// namesOnly returns what is left of text's taint once the value of each NAME=value line is cut off.
func (in *Invocation) namesOnly(text string) string {
	for h := range in.Holes(text) {
		if h.Secret != "" && h.Secret != wholeEnvironment && !workspace.EnvFile(h.Secret) {
			return text // it has other lines, which are kept whole
		}
	}
	return ""
}
