package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/workspace"
)

func (in *Invocation) buildsInto(path string) {
	if strings.HasSuffix(path, "/") || in.Exists(path) == workspace.Dir {
		in.Touch(path)
	} else if path != "-" {
		in.Compiles(path)
	}
}

// scaffolds writes a well-known template into a folder.
func scaffolds(in *Invocation) {
	for _, source := range slices.Concat(in.Operands, in.Values("-t --template -e --example")) {
		if isAddress(source) {
			in.installsFrom(source)
		}
	}
	dir := cmp.Or(in.Operand(0), ".")
	if in.Has("--overwrite --force") && len(in.Operands) == 0 {
		in.DeleteTree(dir, &effect.Tree{})
	}
	in.Touch(dir)
	in.Routine(effect.Install, effect.ActAddDep, in.Program)
	builds(in)
}

// buildsIntoSecond is for a tool that takes a source and then its result, or pairs of them with a colon between.
func buildsIntoSecond(in *Invocation) {
	for i, operand := range in.Operands {
		switch {
		case strings.Contains(operand, ":"):
			in.uses(spec.Reports, operand)
		case i == 1 && filepath.Ext(operand) == "" && in.Exists(operand) != workspace.File:
			in.Touch(operand)
		case i == 1:
			in.buildsInto(operand)
		}
	}
	builds(in)
}

// servesFolder listens on every interface, unless it is given more than a port.
func servesFolder(in *Invocation) {
	dir, address := in.Value("-d --directory"), in.Value("-b --bind -l --listen -a --host")
	if isDigits(address) {
		address = ""
	}
	if dir == "" && !isDigits(in.Operand(0)) {
		dir = in.Operand(0)
	}
	in.Serves(cmp.Or(dir, "."), address)
}
