package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

func (in *Invocation) isFile(path string) bool { return in.Exists(path) == workspace.File }

func removes(in *Invocation) {
	var tree *effect.Tree
	if in.Has("-r -R --recursive") || !trace.Known(strings.Join(in.Operands, "")) {
		tree = &effect.Tree{}
	}
	for _, path := range in.Operands {
		in.DeleteTree(path, tree)
	}
}

// removesMatching is for programs that remove folders whole, and may expand patterns themselves.
func removesMatching(in *Invocation) {
	for _, path := range in.Operands {
		if i := strings.IndexAny(path, "*?[{"); i >= 0 && !in.isFile(path) {
			dir := path[:strings.LastIndexByte(path[:i], '/')+1]
			if pattern := path[len(dir):]; strings.Trim(pattern, "*/") != "" {
				path = in.Listing(path, dir+".", &effect.Tree{Include: []string{"/" + pattern}, SkipHidden: true})
			} else {
				path = dir + "*"
			}
		}
		in.DeleteTree(path, &effect.Tree{})
	}
}

func removesEmpty(in *Invocation) {
	for _, path := range in.Operands {
		in.Routine(effect.Delete, effect.ActDelete, in.Resolve(path))
	}
}

func makesFolders(in *Invocation) {
	for _, path := range in.Operands {
		in.Mkdir(path, in.Has("-p --parents"))
	}
}

// pairs calls do with each source and the exact path that it goes to, unless a file is there and is kept.
func (in *Invocation) pairs(do func(source, target string), keeps bool) {
	sources, target := in.Operands, in.Value("-t --target-directory")
	switch n := len(sources); {
	case target != "":
		target += "/"
	case n > 2:
		sources, target = sources[:n-1], sources[n-1]+"/"
	case n == 2:
		sources, target = sources[:1], sources[1]
	default:
		in.unresolved()
		return
	}
	for _, source := range sources {
		to := target
		if in.Has("--parents") {
			to += "/" + source
		} else if !in.Has("-T --no-target-directory") {
			to = in.Into(source, target)
		}
		if !keeps || in.Has("-f --force") || !in.isFile(to) {
			do(source, to)
		}
	}
}

func copies(in *Invocation) { in.pairs(in.Copy, in.Has("-n --no-clobber")) }

func moves(in *Invocation) {
	in.pairs(func(source, target string) {
		if h, isListing := in.Sole(target); isListing && h.Root != "" && !in.Has("-n --no-clobber -b --backup") {
			in.Flattens(source)
		}
		in.Move(source, target)
	}, in.Has("-n --no-clobber"))
}

func links(in *Invocation) {
	if len(in.Operands) == 1 && !in.Has("-t --target-directory") && !in.unresolved() {
		in.Operands = []string{in.Operand(0), "./"}
	}
	link := func(source, target string) { in.Link(source, target, in.Has("-s --symbolic --symbolic-link")) }
	if len(in.Operands) == 2 && in.Has("-n -h --no-dereference") && in.Space.Stat(in.Abs(in.Operand(1))) == workspace.Link {
		link(in.Operand(0), in.Operand(1)) // it replaces a link to a folder, instead of entering it
		return
	}
	in.pairs(link, false)
}

func tees(in *Invocation) {
	for _, path := range in.Operands {
		if !in.Has("-a --append") && slices.Contains(in.Taint(in.Stdin).Files, in.Resolve(path)) {
			in.Write(path, "") // it may empty the file before the pipeline has read it
		}
	}
	soaksUp(in)
}

func soaksUp(in *Invocation) {
	write := in.Write
	if in.Has("-a --append") {
		write = in.Append
	}
	for _, path := range in.Operands {
		write(path, in.Stdin)
	}
	in.Outputs(in.Stdin)
}

func splits(in *Invocation) {
	in.Write(cmp.Or(in.Operand(1), "x")+"aa", in.Derived("", in.input(in.Operands[:min(1, len(in.Operands))], nil)))
	in.Reshapes()
}

func copiesBlocks(in *Invocation) {
	text, output := in.Stdin, ""
	for _, operand := range in.Operands {
		if path, ok := strings.CutPrefix(operand, "if="); ok {
			text = in.Read(path)
		} else if path, ok := strings.CutPrefix(operand, "of="); ok {
			output = path
		}
	}
	in.unresolved()
	in.delivers(output, in.Derived("$(dd …)", text))
}

// makesTemp prints a name that stands for the random one.
func makesTemp(in *Invocation) {
	dir, template := in.Value("-p --tmpdir"), in.Operand(0)
	if dir == "" && (template == "" || in.Has("-t --tmpdir")) {
		dir = in.Space.TempDir()
	}
	path := filepath.Join(dir, template+"tmp."+strconv.FormatUint(uint64(in.Site), 36))
	if in.Has("-d --directory") {
		in.Mkdir(path, true)
	} else {
		in.Append(path, "")
	}
	in.Outputs(path + "\n")
}
