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

func spellsPath(in *Invocation) {
	path := in.Operand(0)
	h, sole := in.Sole(path)
	switch {
	case in.Program == "pwd" && in.Has("-P"):
		in.Outputs(cmp.Or(in.Resolve("."), in.Dir) + "\n")
	case in.Program == "pwd":
		in.Outputs(in.Dir + "\n")
	case sole && h.Root != "" && in.Program != "basename":
		in.Outputs(in.Hole(trace.Hole{Label: "$(" + in.Program + " …)", Root: h.Root}))
	case !trace.Known(path) || len(in.Operands) > 1 && in.Program != "basename" || in.Has("-s --relative-to"):
		in.Outputs(in.Derived("$("+in.Program+" …)", in.Operands...))
	case in.Program == "dirname":
		in.Outputs(filepath.Dir(strings.TrimSuffix(path, "/")) + "\n")
	case in.Program == "basename":
		in.Outputs(strings.TrimSuffix(filepath.Base(path), in.Operand(1)) + "\n")
	case in.Resolve(path) != "":
		in.Outputs(in.Resolve(path) + "\n")
	}
}
