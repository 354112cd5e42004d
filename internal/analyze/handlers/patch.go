package handlers

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

func appliesPatch(in *Invocation) { Patch(in.Scope, in.Operand(0)+in.Stdin) }

func patches(in *Invocation) {
	text := in.Stdin
	if file := cmp.Or(in.Value("-i --input"), in.Operand(1)); file != "" {
		text = in.Read(file)
	}
	switch output := in.Value("-o --output"); {
	case in.Rehearses():
	case output != "":
		in.Write(output, in.Derived("", text))
	case len(in.Operands) > 0:
		in.Modify(in.Operand(0), "", text)
	default:
		applyPatch(in.Scope, text, in.diffStyle(allFolders))
	}
}

// diffStyle is how a program reads a unified diff.
type diffStyle struct {
	// strip is how many leading folders it takes off each name.
	strip    int
	reversed bool
}

const allFolders = math.MaxInt

// diffStyle reads -p and -R. usual is what the program strips without -p.
func (in *Invocation) diffStyle(usual int) diffStyle {
	strip, err := strconv.Atoi(in.Value("-p --strip"))
	if err != nil {
		strip = usual
	}
	return diffStyle{strip: strip, reversed: in.Has("-R --reverse")}
}

// name returns the file in a "---" or "+++" line.
func (d diffStyle) name(line string) string {
	name, _, _ := strings.Cut(line[len("--- "):], "\t")
	name = strings.Trim(name, `" `)
	for n := d.strip; n > 0 && name != noFile && strings.Contains(name, "/"); n-- {
		_, name, _ = strings.Cut(name, "/")
		name = strings.TrimLeft(name, "/")
	}
	return name
}

const noFile = "/dev/null"

// Patch records the edits that an agent's patch tool makes. The names in its diffs may have git's prefixes, or none.
func Patch(scope trace.Scope, text string) {
	applyPatch(scope, strings.NewReplacer("--- a/", "--- ", "+++ b/", "+++ ", `--- "a/`, `--- "`, `+++ "b/`, `+++ "`).Replace(scope.Text(text)), diffStyle{})
}

// applyPatch records the edits of a unified diff or of the apply_patch format.
func applyPatch(scope trace.Scope, text string, style diffStyle) {
	text = scope.Text(text)
	if _, unreadable := scope.Sole(text); unreadable {
		scope.Unknown("patch", "applies a patch that the gate cannot read")
		return
	}
	file := patchedFile{scope: scope}
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		header, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case header == "*** Add File" || header == "*** Update File" || header == "*** Delete File":
			file.finish()
			file.path, file.adds, file.deletes = name, header == "*** Add File", header == "*** Delete File"
		case header == "*** Move to":
			file.movesTo = name
		case strings.HasPrefix(line, "rename from ") && i+1 < len(lines):
			file.finish()
			scope.Move(strings.TrimPrefix(line, "rename from "), strings.TrimPrefix(lines[i+1], "rename to "))
		case strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ "):
			file.finish()
			before, after := style.name(line), style.name(lines[i+1])
			if style.reversed {
				before, after = after, before
			}
			if file.path, file.adds, file.deletes = after, before == noFile, after == noFile; file.deletes {
				file.path = before
			} else if !file.adds && before != after && scope.Exists(before) == workspace.File {
				scope.Modify(before, "", "") // either of the two may be the one that is patched
			}
			i++
		case strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-"):
			if adds := line[0] == '+'; adds != style.reversed {
				file.added.WriteString(line[1:] + "\n")
			} else {
				file.removed.WriteString(line[1:] + "\n")
			}
		case strings.HasPrefix(line, " ") && file.path != "": // context, which says what a changed line belongs to
			file.added.WriteString(line[1:] + "\n")
			file.removed.WriteString(line[1:] + "\n")
		}
	}
	if file.finish(); file.count == 0 && strings.TrimSpace(text) != "" {
		scope.Unknown("patch", "applies a patch that names no file")
	}
}

// patchedFile gathers one file's part of a patch.
type patchedFile struct {
	scope          trace.Scope
	path, movesTo  string
	adds, deletes  bool
	added, removed strings.Builder
	count          int
}

func (f *patchedFile) finish() {
	switch {
	case f.path == "":
		return
	case f.deletes:
		f.scope.Delete(f.path)
	case f.adds:
		f.scope.Write(f.path, f.added.String())
	default:
		f.scope.Modify(f.path, f.removed.String(), f.added.String())
	}
	if f.movesTo != "" {
		f.scope.Move(f.path, f.movesTo)
	}
	*f = patchedFile{scope: f.scope, count: f.count + 1}
}
