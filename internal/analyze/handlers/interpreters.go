package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
)

// runsUnreadCode is for an interpreter whose language the gate does not read.
func runsUnreadCode(in *Invocation) {
	if len(in.Operands) == 1 && in.Operand(0) == "-v" && !in.Piped {
		return
	}
	if _, ok := in.Code(in.Program, strings.Join(in.Operands, " ")+" "+in.Stdin+"."); ok {
		in.Unknown(in.Program, "runs "+in.Program+" code, which the gate does not read")
	}
}

// runsScript runs the file that the first word names or, with none or "-", what is piped in.
func runsScript(in *Invocation, lang code.Language, words []string) {
	if len(words) > 0 && words[0] != "-" && words[0] != "/dev/stdin" {
		script.File(in.Cmd, lang, words[0], words[1:]...)
		return
	}
	runsInput(in, lang, words[min(1, len(words)):])
}

func runsInput(in *Invocation, lang code.Language, args []string) {
	if in.Piped {
		script.Inline(in.Fed(""), lang, in.Stdin, args...)
	} else {
		in.Interactive()
	}
}

func runPerl(in *Invocation) {
	for _, module := range in.Values("-M -m") {
		script.Inline(in.Cmd, code.Perl, "use "+module) // the rest of the word is code
	}
	runsOneLiner(in, code.Perl, in.Values("-e -E"))
}

func runRuby(in *Invocation) { runsOneLiner(in, code.Ruby, in.Values("-e")) }

// checksSyntax reads files that are parsed and not run. An error quotes its line.
func checksSyntax(in *Invocation) {
	in.outputsFrom(in.readsInputs(append(in.Values("-f"), in.Operands...)), in.Stdin)
}

// requiresRuby looks through the files that options load first.
func requiresRuby(in *Invocation) {
	for _, library := range in.Values("-r --require") {
		if library == "un" { // makes -e name a shell-like command
			unknown(in)
		} else if strings.HasPrefix(library, ".") || strings.HasPrefix(library, "/") {
			script.File(in.Cmd, code.Ruby, strings.TrimSuffix(library, ".rb")+".rb")
		}
	}
}

// runsOneLiner handles Perl and Ruby, where -n, -p and -i loop over the files that follow the code.
func runsOneLiner(in *Invocation, lang code.Language, lines []string) {
	files := in.Operands
	switch {
	case len(lines) > 0:
		script.Inline(in.Cmd, lang, strings.Join(lines, "\n"), files...)
	case len(files) == 0 && in.Has("-v -V -h"):
	default:
		runsScript(in, lang, files)
		files = in.OperandsFrom(1)
	}
	switch {
	case in.Has("-i"):
		removed, added := substitution(strings.Join(lines, "\n"))
		for _, file := range files {
			in.ModifyWithBackup(file, in.Value("-i"), removed, added)
		}
	case in.Has("-n -p -a") || slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, "<>") || strings.Contains(line, "ARGF") }):
		in.Outputs(in.Derived("…", in.input(files, nil)))
	}
}

// substitution returns what a one-liner such as s/old/new/ takes out and puts in.
func substitution(line string) (removed, added string) {
	if len(line) > 2 && line[0] == 's' {
		if parts := strings.Split(line[2:], line[1:2]); len(parts) == 3 {
			return parts[0], parts[1]
		}
	}
	return "", ""
}

func runPHP(in *Invocation) {
	switch lines := in.Values("-r -B -R -E"); {
	case len(lines) > 0:
		script.Inline(in.Cmd, code.PHP, strings.Join(lines, "\n"), in.Operands...)
	case in.Has("-l --syntax-check"):
		checksSyntax(in)
	case in.Has("-h -v -m -i --ini --modules --info --ri --rf --rc --re"):
	case in.Has("-S"):
		in.runsApplication = true
		runsProject(in)
	case in.Has("-f"):
		script.File(in.Cmd, code.PHP, in.Value("-f"), in.Operands...)
	case strings.Contains(in.Operand(0), "vendor/bin/") && BuiltIn(filepath.Base(in.Operand(0))) && installed(in.Cmd, in.Operand(0), filepath.Base(in.Operand(0))):
		in.Run(in.Operands...)
	case !runsLauncher(in, code.PHP, "artisan console composer.phar phpunit"):
		runsScript(in, code.PHP, in.Operands)
	}
}
