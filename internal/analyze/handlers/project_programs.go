package handlers

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/coarse"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/sql"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// runsWrittenFile looks through a build script that is a program, if this session wrote to it.
func (in *Invocation) runsWrittenFile(names ...string) {
	for _, name := range names {
		if path := in.Resolve(name); path != "" && in.Place == "" && in.Touched(path) {
			script.File(in.Cmd, code.LanguageOf(path), path)
		}
	}
}

// runsCompiled runs a program that is built from the sources in the working folder.
func runsCompiled(in *Invocation) {
	words := splitWords(strings.Join(slices.DeleteFunc(slices.Clone(in.Operands), func(arg string) bool { return strings.Contains(arg, " ") }), " "))
	switch {
	case anyListed("help dry", words):
	case anyListed("drop wipe reset purge truncate nuke", words) && anyListed("db database schema tables", words):
		resetsDatabase(in)
		return
	case anyListed("migrate migration migrations", words) && anyListed("down rollback", words):
		undoesMigration(in)
		return
	}
	if last := in.lastOperand(); !listed("--help -h help --version", last) {
		in.surveysProgram(strings.ReplaceAll(cmp.Or(in.described.Sources, ".zig .ex .exs .c .cc .cpp"), " ", "|"), in.programToRun())
	}
	runsProject(in)
}

// programToRun returns the name of the program among the sources, if one is given.
func (in *Invocation) programToRun() string {
	stem := func(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }
	switch in.Program {
	case "go":
		return ""
	case "cargo":
		return cmp.Or(in.Value("--bin --example"), in.Value("-p --package"))
	case "dotnet":
		return stem(in.Value("--project"))
	case "java", "kotlin", "scala":
		return strings.TrimSuffix(strings.TrimPrefix(path.Ext("."+in.Operand(0)), "."), "Kt")
	}
	return stem(in.Operand(0))
}

// surveysProgram checks the sources of a program: the files or the folder that have its name, or else all in the working folder.
func (in *Invocation) surveysProgram(extensions, name string) {
	dir := in.Resolve(".")
	if in.runsApplication = true; dir == "" || in.Place != "" {
		return
	}
	files, complete := script.SourcesIn(in.Cmd, dir, extensions)
	parts := func(file string) []string {
		rel, _ := workspace.Below(strings.TrimSuffix(file, filepath.Ext(file)), dir)
		return strings.Split(rel, "/")
	}
	named := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		names := parts(file)
		if strings.HasPrefix(extensions, ".java") { // a class, which src/main is not
			names = names[len(names)-1:]
		}
		return !slices.ContainsFunc(names, func(part string) bool { return coarse.Key(part) == coarse.Key(name) })
	})
	if len(named) == 0 {
		named = slices.DeleteFunc(files, func(file string) bool {
			otherPackage := extensions == ".go" && filepath.Dir(file) != dir
			otherProgram := extensions == ".rs" && anyListed("examples benches bin", parts(file))
			return otherPackage || otherProgram || filepath.Base(file) == "build.rs"
		})
	}
	if !complete {
		in.Unknown(in.Program, "runs a program with more files than the gate looks through")
	}
	c := in.Cmd
	if in.startedIn != "" {
		c = in.In(in.startedIn)
	}
	if anyListed("seed seeds seeder", splitWords(cmp.Or(name, filepath.Base(dir)))) && in.described != nil {
		started := *in
		started.Cmd = c
		if db := projectDatabase(&started); !db.unknown() && db.place(in) == "" && onlyCounts(in.Operands) {
			db.whole(in, sql.Add, "seed")
			script.Seeder(c, script.Files(c, named...), in.Operands...)
			return
		}
	}
	script.Survey(c, script.Custom, script.Files(c, named...), in.Operands...)
}

// onlyCounts reports whether a program's arguments, past its own path, are just options and numbers, so name no database.
func onlyCounts(args []string) bool {
	return !slices.ContainsFunc(args, func(arg string) bool {
		return !isDigits(arg[strings.IndexByte(arg, '=')+1:]) && !listed("-n --count -count -v", arg) && (!strings.HasPrefix(arg, "./") || arg != args[0])
	})
}

// runsBuiltProgram checks the sources of a compiled program of the project's, where its place or name tells which they are.
func runsBuiltProgram(c *shell.Cmd, file string) {
	in := &Invocation{Cmd: c, startedIn: c.Dir}
	in.Operands = c.Args
	crate, _, inTarget := strings.Cut(filepath.ToSlash(file), "/target/")
	switch command := filepath.Join(c.Space.Project, "cmd", filepath.Base(file)); {
	case listed("--help -h help --version", in.lastOperand()):
		return
	case inTarget:
		in.Cmd = c.In(crate)
		in.surveysProgram(".rs", filepath.Base(file))
	case c.Space.Stat(c.Original(file)) == workspace.Dir:
		in.Cmd = c.In(c.Original(file))
		in.surveysProgram(".go", "")
	case c.Space.Stat(command) == workspace.Dir:
		in.Cmd = c.In(command)
		in.surveysProgram(".go", "")
	default:
		return
	}
	in.Cmd, in.Program = c, filepath.Base(file)
	in.checksTargets(application)
}

// goToolOwners publish the tools that Go projects run by their import paths.
const goToolOwners = "golang.org/x/ honnef.co/go/tools/ mvdan.cc/ gotest.tools/ go.uber.org/ google.golang.org/ sigs.k8s.io/ github.com/golangci/ " +
	"github.com/sqlc-dev/ github.com/securego/ github.com/vektra/ github.com/swaggo/ github.com/a-h/templ/ github.com/oapi-codegen/ github.com/rhysd/ github.com/bufbuild/ " +
	"github.com/99designs/ github.com/matryer/ github.com/mfridman/ github.com/onsi/ github.com/google/"

func runsGoProgram(in *Invocation) {
	target := in.Operand(0)
	module, _, versioned := strings.Cut(target, "@")
	for owner := range strings.FieldsSeq(goToolOwners) {
		if strings.HasPrefix(module, owner) && BuiltIn(path.Base(module)) {
			in.Run(append([]string{path.Base(module)}, in.Operands[1:]...)...)
			return
		}
	}
	switch {
	case versioned:
		in.Downloaded(module, target)
	case !trace.Known(target):
		unknown(in)
	case strings.HasSuffix(target, ".go"):
		n := 1
		for strings.HasSuffix(in.Operand(n), ".go") {
			n++
		}
		for _, file := range in.Operands[:n] {
			script.File(in.Cmd, code.Go, file, in.Operands[n:]...)
		}
		in.runsApplication = true
		runsProject(in)
	default:
		if dir, own := in.goPackage(target); own {
			in.startedIn, in.Cmd = in.Dir, in.In(dir)
			runsCompiled(in)
			in.Cmd = in.In(in.startedIn)
		} else {
			in.Unknown(target, "runs "+target+", a program from another module")
		}
	}
}

// notesGoSources remembers which package a program is built from.
func (in *Invocation) notesGoSources() {
	output := in.Value("-o")
	if output == "" {
		return
	}
	if dir, own := in.goPackage(in.Operand(0)); own {
		in.Mark(effect.Made, "build:"+in.Resolve(output), in.Resolve(cmp.Or(dir, ".")))
	}
}

// goPackage returns the folder of a package that is given by its path or its import path. own is false for another module's.
func (in *Invocation) goPackage(target string) (dir string, own bool) {
	if strings.HasSuffix(target, ".go") {
		return filepath.Dir(target), true
	}
	if target == "" || strings.HasPrefix(target, ".") || filepath.IsAbs(target) {
		return strings.TrimSuffix(target, "/..."), true
	}
	root, module := script.GoModule(in.Cmd)
	rest, inModule := strings.CutPrefix(target+"/", module+"/")
	return filepath.Join(root, rest), inModule
}

// ranCompiled reports whether the command's only effect is to run a compiled program.
func ranCompiled(c *shell.Cmd) bool {
	n := len(c.Effects)
	return n > 0 && c.Effects[n-1].Command == c.Command && c.Effects[n-1].Kind == effect.Run && c.Effects[n-1].Routine()
}
