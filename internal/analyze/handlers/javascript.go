package handlers

import (
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/trace"
)

func runNode(in *Invocation) {
	preloads(in, "-r --require --import --loader --experimental-loader")
	switch {
	case runsInlineJavaScript(in):
	case in.Has("-c --check"):
		checksSyntax(in)
	case len(in.Operands) == 0 && in.Has("-v -h"):
	case in.Has("--test"):
		testsJavaScript(in)
	case in.Has("--run"):
		in.Run(append([]string{"npm", "run", in.Value("--run")}, in.Operands...)...)
	default:
		runsJavaScriptFile(in)
	}
}

// preloads handles what a runtime does before the script: a debugger port, and the modules that the options name.
func preloads(in *Invocation, options string) {
	for _, address := range in.Values("--inspect --inspect-brk --inspect-wait") {
		if strings.ContainsAny(address, ".:") {
			in.Listen(address)
		}
	}
	for _, module := range in.Values(options) {
		if trace.Known(module) {
			script.Inline(in.Cmd, code.JavaScript, "import("+strconv.Quote(module)+")")
		} else {
			in.Code(in.Program, in.Derived(in.Show(module), module))
		}
	}
}

// runsInlineJavaScript handles -e and -p, and reports whether either is given.
func runsInlineJavaScript(in *Invocation) bool {
	if !in.Has("-e --eval -p --print") {
		return false
	}
	text, args := strings.Join(in.Values("-e --eval -p --print"), "\n"), in.Operands
	if text == "" && len(args) > 0 { // Node's -p takes no value
		text, args = args[0], args[1:]
	}
	if in.Has("-p --print") {
		text = "console.log((\n" + text + "\n))"
	}
	script.Inline(in.Cmd, code.JavaScript, text, args...)
	return true
}

// runsJavaScriptFile runs the first operand, which may leave out its extension or name a package's folder.
func runsJavaScriptFile(in *Invocation) {
	file := in.Operand(0)
	if _, binary, installed := strings.Cut(file, "node_modules/.bin/"); installed && !in.Touched(in.Resolve(file)) {
		in.Run(append([]string{binary}, in.OperandsFrom(1)...)...)
		return
	}
	if strings.Contains(file, "://") {
		in.Downloaded(file, file)
		return
	}
	if source := in.writtenSourceOf(file); source != "" {
		script.File(in.Cmd, code.JavaScript, source, in.OperandsFrom(1)...)
	}
	if file == "" || file == "-" || in.isFile(file) {
		runsScript(in, code.JavaScript, in.Operands)
		return
	}
	candidates := []string{file + ".js", file + ".ts", file + "/index.js", file + "/index.ts"}
	if stem, compiled := strings.CutSuffix(file, ".js"); compiled {
		candidates = []string{stem + ".ts"}
	}
	if in.isFile(file + "/package.json") {
		in.Unknown(file, "runs the package in "+file+", whose main file the gate does not look up")
	} else if i := slices.IndexFunc(candidates, func(path string) bool { return in.isFile(path) }); i >= 0 {
		file = candidates[i]
	}
	script.File(in.Cmd, code.JavaScript, file, in.OperandsFrom(1)...)
}

// writtenSourceOf returns the TypeScript file that a built file comes from, if this session wrote to it.
func (in *Invocation) writtenSourceOf(built string) string {
	dir, rest, _ := strings.Cut(strings.TrimPrefix(built, "./"), "/")
	if stem, compiled := strings.CutSuffix(rest, ".js"); compiled && listed("dist build out lib", dir) {
		for _, source := range [...]string{"src/" + stem + ".ts", stem + ".ts"} {
			if path := in.Resolve(source); path != "" && in.Touched(path) {
				return source
			}
		}
	}
	return ""
}

func testsJavaScript(in *Invocation) {
	preloads(in, "-r --require --preload")
	script.Tests(in.Cmd, code.JavaScript, slices.DeleteFunc(slices.Clone(in.Operands), func(word string) bool { return word == "run" })...)
	tests(in)
}

func evaluatesInDeno(in *Invocation) {
	if !runsInlineJavaScript(in) {
		script.Inline(in.Cmd, code.JavaScript, in.Operand(0), in.OperandsFrom(1)...)
	}
}

func runsDenoModule(in *Invocation) {
	preloads(in, "--preload")
	switch module := in.Operand(0); {
	case strings.HasPrefix(module, "npm:") || strings.HasPrefix(module, "jsr:"):
		in.Downloaded(module, module)
	case module == "" && in.Has("-h -V -v"):
	case len(in.Path) == 0 && module != "" && code.LanguageOf(module) != code.JavaScript:
		in.unclaimed(module)
	default:
		runsJavaScriptFile(in)
	}
}
