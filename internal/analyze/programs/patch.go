package programs

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

func patches(in *Invocation) {
	if in.Program != "patch" {
		Patch(in.Scope, in.Operand(0)+in.Stdin)
		return
	}
	text := in.Stdin
	if file := cmp.Or(in.Value("-i --input"), in.Operand(1)); file != "" {
		text = in.Read(file)
	}
	scope := in.In(in.Value("-d --directory")).Scope
	switch {
	case in.Has("--dry-run"):
	case len(in.Operands) > 0:
		scope.Modify(in.Operand(0), "", text)
	default:
		Patch(scope, text)
	}
}

// Patch records the edits of a unified diff or of the apply_patch format.
func Patch(scope trace.Scope, text string) {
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
			before, after := diffName(line, "a/"), diffName(lines[i+1], "b/")
			if file.path, file.adds, file.deletes = after, before == "/dev/null", after == "/dev/null"; file.deletes {
				file.path = before
			}
			i++
		case strings.HasPrefix(line, "+"):
			file.added.WriteString(line[1:] + "\n")
		case strings.HasPrefix(line, "-"):
			file.removed.WriteString(line[1:] + "\n")
		}
	}
	if file.finish(); file.count == 0 && strings.TrimSpace(text) != "" {
		scope.Unknown("patch", "applies a patch that names no file")
	}
}

func diffName(line, prefix string) string {
	name, _, _ := strings.Cut(line[len("--- "):], "\t")
	return strings.TrimPrefix(strings.Trim(name, `" `), prefix)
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
