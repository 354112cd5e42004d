package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

func lists(in *Invocation) {
	// Given files, ls prints their paths; given one folder, only the names in it.
	if len(in.Operands) > 1 || len(in.Operands) == 1 && (in.Has("-d") || in.isFile(in.Operands[0])) {
		if dir := filepath.Dir(in.Operands[0]); !slices.ContainsFunc(in.Operands, func(path string) bool { return filepath.Dir(path) != dir }) {
			tree := &effect.Tree{}
			for _, path := range in.Operands {
				tree.Include = append(tree.Include, "/"+filepath.Base(path))
			}
			in.Outputs(in.Listing("$(ls …)", dir, tree))
		}
		return
	}
	if h, ok := in.Sole(in.Operand(0)); ok && h.Root != "" {
		in.Outputs(in.Operand(0))
		return
	}
	in.Outputs(in.Listing("$(ls …)", ".", &effect.Tree{}))
}

func printsFolder(in *Invocation) {
	dir := in.Dir
	if in.Has("-P") {
		dir = cmp.Or(in.Resolve("."), dir)
	}
	in.Outputs(dir + "\n")
}

func printsParent(in *Invocation)   { in.respells(filepath.Dir(strings.TrimSuffix(in.Operand(0), "/"))) }
func printsRealPath(in *Invocation) { in.respells(in.Resolve(in.Operand(0))) }

// respells prints another spelling of its operand, if that is one known path.
func (in *Invocation) respells(spelling string) {
	switch h, sole := in.Sole(in.Operand(0)); {
	case sole && h.Root != "":
		in.Outputs(in.Hole(trace.Hole{Label: "$(" + in.Program + " …)", Root: h.Root}))
	case spelling == "" || !trace.Known(in.Operand(0)) || len(in.Operands) > 1 || in.Has("-s --relative-to --relative-base"):
		in.outputsFrom(in.Operands...)
	default:
		in.Outputs(spelling + "\n")
	}
}

func printsBaseName(in *Invocation) {
	if len(in.Given) > 0 || !trace.Known(strings.Join(in.Operands, "")) {
		in.outputsFrom(in.Operands...)
		return
	}
	in.Outputs(strings.TrimSuffix(filepath.Base(in.Operand(0)), in.Operand(1)) + "\n")
}
