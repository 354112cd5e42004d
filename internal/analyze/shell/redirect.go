package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/autogate/autogate/internal/analyze/trace"
)

// output is a file that a statement's standard output goes to.
type output struct {
	path    string
	appends bool
}

// redirected runs a statement with its redirections.
func (w *walker) redirected(stmt *syntax.Stmt, s state) flow {
	if stdin, piped := w.Stdin, w.Piped; !isBareExec(stmt) {
		defer func() { w.Stdin, w.Piped = stdin, piped }()
	}
	var outputs []output
	toStderr := false
	for _, r := range stmt.Redirs {
		stdout := r.N == nil || r.N.Value == "1"
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			w.Stdin, w.Piped = w.heredoc(r, &s), true
		case syntax.WordHdoc:
			w.Stdin, w.Piped = w.text(r.Word, &s)+"\n", true
		case syntax.DplIn:
			w.text(r.Word, &s)
		case syntax.RdrIn, syntax.RdrInOut:
			for _, path := range w.targets(r.Word, &s) {
				if w.Stdin, w.Piped = w.at(s).Read(path), true; path == "/dev/null" {
					w.Stdin = ""
				}
				if r.Op == syntax.RdrInOut {
					w.at(s).Modify(path, "", w.Derived(""))
				}
			}
		default:
			appends := strings.Contains(r.Op.String(), ">>")
			for _, path := range w.targets(forcedTarget(stmt, r), &s) {
				switch {
				case r.Op == syntax.DplOut && (path == "-" || isNumber(path)), path == "/dev/stderr", path == "/dev/tty", path == "/dev/stdout":
					toStderr = toStderr || stdout && path != "1" && path != "/dev/stdout"
				case stdout:
					outputs = append(outputs, output{path, appends})
				case path != "/dev/null":
					w.store(output{path, appends}, w.Derived(""), s)
				}
			}
		}
	}
	run := func() flow { return w.command(stmt.Cmd, []state{s}) }
	if len(outputs) == 0 && !toStderr {
		return run()
	}
	var result flow
	text := w.captured(func() { result = run() })
	if toStderr {
		w.Print(text)
	}
	for _, out := range outputs {
		w.store(out, text, s)
	}
	return result
}

// forcedTarget returns the file that a redirection writes. To Bash, the "!" of zsh's ">! file" is the file's name.
func forcedTarget(stmt *syntax.Stmt, r *syntax.Redirect) *syntax.Word {
	first, ok := r.Word.Parts[0].(*syntax.Lit)
	if !ok || !strings.HasPrefix(first.Value, "!") {
		return r.Word
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && r.Word.Lit() == "!" {
		if i := slices.IndexFunc(call.Args, func(arg *syntax.Word) bool { return arg.Pos().After(r.Pos()) }); i >= 0 {
			return call.Args[i]
		}
	}
	return &syntax.Word{Parts: append([]syntax.WordPart{&syntax.Lit{Value: first.Value[1:]}}, r.Word.Parts[1:]...)}
}

// isBareExec reports whether a statement's redirections last for the rest of the shell.
func isBareExec(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 1 && call.Args[0].Lit() == "exec"
}

func (w *walker) targets(word *syntax.Word, s *state) []string {
	paths, _ := w.fields([]*syntax.Word{word}, s)
	return paths
}

// at returns the scope for effects that happen in a state.
func (w *walker) at(s state) trace.Scope {
	scope := w.Scope
	scope.Dir, scope.Conditional = s.dir, w.Conditional || w.branches > 0
	return scope
}

func (w *walker) store(out output, text string, s state) {
	scope := w.at(s)
	switch {
	case out.path == "/dev/null":
	case out.appends:
		scope.Append(out.path, text)
	case slices.Contains(w.Taint(text).Files, scope.Resolve(out.path)):
		scope.Write(out.path, "")                         // the shell empties the file before the command reads it
		scope.CheckFilters(scope.Resolve(out.path), text) // unless the text came by way of another file
	default:
		scope.Write(out.path, text)
	}
}

func (w *walker) heredoc(r *syntax.Redirect, s *state) string {
	if r.Hdoc == nil {
		return ""
	}
	var text string
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		text = r.Hdoc.Lit()
	} else {
		x := expansion{walker: w, state: s, whole: true}
		x.quoted(r.Hdoc.Parts, "$`\\\n")
		text = string(x.text)
	}
	if r.Op == syntax.DashHdoc {
		var out strings.Builder
		for line := range strings.Lines(text) {
			out.WriteString(strings.TrimLeft(line, "\t"))
		}
		text = out.String()
	}
	return text
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
