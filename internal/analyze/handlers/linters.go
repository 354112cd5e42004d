package handlers

import (
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// toolFiles returns the files and folders that a linter is pointed at. A pattern counts as its folder.
func (in *Invocation) toolFiles() []string {
	var files []string
	for _, operand := range in.Operands {
		if i := strings.IndexAny(operand, "*?{"); i >= 0 {
			operand = filepath.Dir(operand[:i] + "x")
		}
		if operand != "-" {
			files = append(files, strings.TrimSuffix(operand, "..."))
		}
	}
	return files
}

// checksFiles reads or rewrites the files that a tool is pointed at.
func (in *Invocation) checksFiles(files []string, rewrites bool) {
	if len(files) == 0 && rewrites && !in.Piped {
		files = []string{"."}
	}
	var shown []string
	for _, file := range files {
		switch entry := in.Exists(file); {
		case rewrites && entry == workspace.File:
			in.Modify(file, "", "")
		case rewrites && entry == workspace.Dir:
			in.touchesAllIn(file)
		case rewrites:
			in.Touch(file)
		case entry == workspace.File:
			shown = append(shown, in.Read(file))
		}
	}
	in.Outputs(in.Derived("$("+in.Program+" …)", append(shown, in.Stdin)...)) // findings quote their lines
	if in.inDownload() || in.Place != "" {
		runsProject(in) // its settings and plugins are code
	} else {
		in.Routine(effect.Run, effect.ActRun, in.Title())
	}
}

// touchesAllIn records a change to any of a folder's files, so that a boundary around some of them holds.
func (in *Invocation) touchesAllIn(dir string) {
	in.Touch(in.Listing(dir, dir, &effect.Tree{SkipHidden: true, SkipIgnored: true}))
}

// loadsConfig looks through a tool's JavaScript settings, if this session wrote them.
func loadsConfig(in *Invocation) {
	stem := in.Program + ".config."
	in.runsWrittenFile(stem+"js", stem+"mjs", stem+"cjs", stem+"ts", stem+"mts")
}

// lints is for a tool that only reports unless it is told to fix, formats for one that rewrites unless it is told to check.
func lints(in *Invocation) {
	in.checksFiles(in.toolFiles(), in.Has("--fix --write") && !in.Rehearses())
}

func formats(in *Invocation) { in.checksFiles(in.toolFiles(), !in.Rehearses()) }
