package handlers

import (
	"path"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/powershell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// files returns the operands as paths, with patterns expanded.
func (in *Invocation) files() []string {
	return powershell.Paths(in.Cmd, strings.Join(in.Operands, "\n"), true)
}

func removesFolders(in *Invocation) {
	if in.Operands = powershell.Paths(in.Cmd, strings.Join(in.Operands, "\n"), false); !in.Has("-s") {
		removesEmpty(in)
		return
	}
	for _, folder := range in.Operands {
		in.DeleteTree(folder, &effect.Tree{})
	}
}

// erasesFiles is del, which empties a folder, and with /s looks for a name at every depth.
func erasesFiles(in *Invocation) {
	if !in.Has("-s") {
		in.Operands = in.files()
	}
	for _, file := range powershell.Paths(in.Cmd, strings.Join(in.Operands, "\n"), false) {
		if folder, name := path.Split(file); in.Has("-s") && trace.Known(file) && in.Exists(file) != workspace.Dir {
			file = in.matching(folder+".", []string{name}, true)
		}
		in.DeleteTree(file, &effect.Tree{})
	}
}

func makesWindowsFolders(in *Invocation) {
	for _, folder := range in.files() {
		in.Mkdir(folder, true)
	}
}

// transfersFiles is copy, xcopy, move and ren, which take a source and a target.
func transfersFiles(in *Invocation) {
	sources, target := powershell.Paths(in.Cmd, in.Operand(0), true), powershell.Paths(in.Cmd, in.Operand(1), false)
	switch {
	case len(in.Operands) > 2 || strings.ContainsAny(in.Operand(1), "*?") || strings.Contains(in.Operand(0), "+"):
		in.unclaimed(in.Operand(len(in.Operands) - 1))
	case in.Program == "ren":
		in.renamesEach(sources, in.Operand(1))
	case in.Program == "move":
		in.transfers(in.Move, sources, target)
	case len(sources) == 1 && len(target) == 1 && in.Exists(sources[0]) == workspace.Dir: // its contents
		in.Copy(sources[0], target[0])
	default:
		in.transfers(in.Copy, sources, target)
	}
}

func mirrorsFolder(in *Invocation) {
	source, target := powershell.Path(in.Cmd, in.Operand(0)), powershell.Path(in.Cmd, in.Operand(1))
	if in.Rehearses() || target == "" {
		return
	}
	if in.Has("-mir -purge") {
		in.DeleteTree(target, &effect.Tree{})
	}
	if in.Copy(source, target); in.Has("-mov -move") {
		in.DeleteTree(source, &effect.Tree{})
	}
}

func makesLink(in *Invocation) {
	in.Link(powershell.Path(in.Cmd, in.Operand(1)), powershell.Path(in.Cmd, in.Operand(0)), !in.Has("-h"))
}

func findsStrings(in *Invocation) {
	patterns := in.Values("-c")
	if len(patterns) == 0 {
		patterns, in.Operands = strings.Fields(in.Operand(0)), in.OperandsFrom(1)
	}
	if in.Has("-v") {
		patterns = []string{""}
	}
	files := in.files()
	if in.Has("-s") {
		files = nil
		for _, operand := range in.Operands {
			folder, name := path.Split(powershell.Path(in.Cmd, operand))
			files = append(files, in.matching(folder+".", []string{name}, true))
		}
	}
	in.outputsFrom(in.narrowSecret(in.input(files, nil), patterns), in.secretsMatching(patterns, files, nil, false))
}

func erasesDrive(in *Invocation) {
	e := in.Effect(effect.ActDelete, "")
	e.Floor, e.Broad, e.Summary = effect.FloorDeny, true, "erases a whole disk with "+in.Program
	in.Unclaimed = nil
	in.Soft(effect.DataLoss, e)
}
