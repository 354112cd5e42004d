package handlers

import (
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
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

// inputsOf reads the files that the options name, and returns holes for what they hold.
func (in *Invocation) inputsOf(options string) (texts []string) {
	for _, file := range in.Values(options) {
		texts = append(texts, in.input([]string{file}, nil))
	}
	return texts
}

// shownInput is input for a program that prints what it reads: a listing of files may hold one with secrets.
func (in *Invocation) shownInput(files []string, tree *effect.Tree) string {
	return in.input(files, tree) + in.secretsMatching([]string{""}, files, nil, true)
}

// filtered is text after a filter that takes out removed, and the lines that hold a pattern, and puts in added.
func (in *Invocation) filtered(text string, patterns []string, removed, added string) string {
	h := in.Taint(text, added)
	h.Label = "$(" + in.Program + " …)"
	h.Edits = append(h.Edits, &trace.Edit{Drops: patterns, Removed: removed, Added: added})
	return in.Hole(h)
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

// outputsSecretIn prints the texts if they hold a secret, and else leaves the output as it is.
func (in *Invocation) outputsSecretIn(texts ...string) {
	if in.Taint(texts...).Secret != "" {
		in.outputsFrom(texts...)
	}
}

// orHere returns the paths, or the working folder if there are none.
func orHere(paths []string) []string {
	if len(paths) == 0 {
		return []string{"."}
	}
	return paths
}
