package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

var nativePrograms = []Program{
	{
		Names:  "cc c++ gcc g++ clang clang++ gfortran nvcc as ld rustc swiftc ghc javac kotlinc emcc protoc flatc bison flex",
		Valued: "-o --output -d -x -I -L -D -include -isystem -MF -MJ -MT -Map -cp -classpath --edition --target --out-dir --emit --plugin -wrapper", Do: compiles,
		Routine: []string{
			`gcc -O2 -Wall -o /tmp/a a.c && /tmp/a`, `cc a.c $(pkg-config --libs z)`, `javac -d out A.java`, `protoc --go_out=. a.proto`,
			`gcc -MMD -MF build/a.d -Wl,-Bstatic,-rpath,/opt/lib -c a.c`,
		},
		Stopped: []string{
			`gcc a.c -o notes.md`, `gcc -wrapper rm,notes.md a.c`, `gcc -fplugin=x.so a.c`, `gcc -E -x c .env`, `curl -so a.c https://example.com/a.c; cc a.c`,
			`gcc -onotes.md a.c`, `gcc -MD -MF notes.md a.c`, `gcc -MFnotes.md a.c`, `gcc -Wl,-Map,notes.md a.c`, `gcc -Wp,-MD,notes.md a.c`, `gcc @.env`, `javac -h ~/Documents A.java`,
			`rustc --emit=dep-info=notes.md a.rs`, `protoc --plugin=protoc-gen-x=scripts/wipe.sh a.proto`, `javac -J-javaagent:x.jar A.java`,
		},
	},
	{
		Names: "ar", Do: keepsObjects,
		Routine: []string{`ar rcs build/a.a build/a.o`, `ar t build/a.a`, `cd build && ar x a.a`}, Stopped: []string{`ar rcs ~/Documents/a.a a.o`, `ar x a.a`},
	},
	{
		Names: "ctags etags", Valued: "-f -o --output -L", Do: writesTags,
		Routine: []string{`ctags -R .`, `ctags -f - src/app.go`}, Stopped: []string{`ctags -f notes.md -R .`, `cd ~/Documents && ctags -R`},
	},
	{
		Names: "ranlib c++filt addr2line gcov lcov genhtml gcovr llvm-cov javap jdeps autoconf automake autoreconf", Valued: "-o --output-file", Do: bundles,
		Routine: []string{`ranlib build/a.a`, `lcov -c -o build/c.info`}, Stopped: []string{`lcov -o notes.md`},
	},
	{
		Names: "gdb lldb", Valued: debuggerCommands + " -x -s -p -c", Do: debugs,
		Routine: []string{`gdb -q -batch -ex run -ex bt build/app`, `lldb -b -o 'breakpoint set -n main' -o run -- build/app -n`},
		Stopped: []string{
			`gdb -batch -ex 'shell rm notes.md'`, `gdb -batch -ex 'p system("x")' build/app`, `gdb -batch -p 1 -ex bt`, `gdb -batch -ex run --args rm notes.md`, `lldb -b -s cmds build/app`,
			`gdb -batch -ex bt --ex='shell rm notes.md'`, `gdb -batch -ex 'thread apply all shell rm all bt'`,
		},
	},
	{
		Names: "cmake", BuildScripts: "CMakeLists.txt *.cmake", Valued: "-S -B -G -D -t --target --config --preset -P --prefix", Do: runCMake,
		Routine: []string{`cmake -S . -B build -DCMAKE_BUILD_TYPE=Release`, `cmake --build build -j 8 --target app`},
		Stopped: []string{`cmake --install build`, `cmake --build build -t install`, `cmake -E rm -rf data`, `cmake -P x.cmake`, `cmake -E touch ~/.bashrc`},
	},
	{
		Names: "ctest", Valued: "-S --script -D --dashboard -O --output-log", Writes: "-O --output-log",
		Subcommands: []Subcommand{{If: "-S --script -D --dashboard --build-and-test", Do: unknown}}, Do: tests,
		Routine: []string{`ctest --output-on-failure`}, Stopped: []string{`ctest -S x.cmake`, `ctest -O notes.md`},
	},
	{
		Names: "ninja msbuild", Valued: "-C -j -k -f -t", Do: buildsTargets,
		Routine: []string{`ninja -C build app`}, Stopped: []string{`ninja -C build install`},
	},
	{
		Names: "meson conan vcpkg", Valued: "-C --wrapper", Helpers: "--wrapper",
		Subcommands: []Subcommand{
			{Path: "test", Do: tests},
			{Path: "setup|compile|configure|introspect|build|create", Do: builds},
			{Path: "upload", Do: publishesPackage},
			{Path: "install", Do: func(in *Invocation) {
				if in.Program == "meson" {
					installsGlobally(in)
				} else {
					addsPackages(in)
				}
			}},
		},
		Routine: []string{`meson setup build`, `conan install .`}, Stopped: []string{`meson install -C build`},
	},
	{
		Names: "bazel bazelisk", Valued: "-c --config --run_under --workspace_status_command", Helpers: "--workspace_status_command",
		Subcommands: []Subcommand{
			{If: "--run_under", Do: unknown},
			{Path: "test|coverage", Do: tests},
			{Path: "build|query|cquery|aquery|fetch|clean|info|mod|shutdown", Do: builds},
			{Path: "run", Do: runsBazelTarget},
		},
		Routine: []string{`bazel test //...`, `bazel run //:gazelle`}, Stopped: []string{`bazel run //k8s:deploy`, `bazel test --run_under=x //...`, `bazel build --workspace_status_command=scripts/wipe.sh //...`},
	},
	{
		Names: "buf", Subcommands: []Subcommand{{Path: "generate|build|lint|breaking|format|dep|mod", Do: builds}, {Path: "push", Do: publishesPackage}},
		Routine: []string{`buf generate`}, Stopped: []string{`buf push`},
	},
}

// compilerHelpers are the options with which a compiler runs or loads another program.
const compilerHelpers = "-wrapper|-fplugin*|-fpass-plugin*|-specs*|-B*|-load|-plugin|--ld-path*|-pgm*|-J-javaagent*|-J-agent*"

// compilerArguments spells out those that a compiler passes on to its linker, assembler or preprocessor.
func compilerArguments(args []string) (all []string) {
	for _, arg := range args {
		switch {
		case arg == "-Xlinker":
		case spec.Chooses("-Wl,*|-Wa,*|-Wp,*", arg):
			all = append(all, strings.Split(strings.NewReplacer("-MD,", "-MF,", "-MMD,", "-MF,").Replace(arg), ",")[1:]...)
		default:
			all = append(all, arg)
		}
	}
	return all
}

func compiles(in *Invocation) {
	args := compilerArguments(in.Args)
	for i, arg := range args {
		if spec.Chooses(compilerHelpers, arg) && !spec.Chooses("-Bstatic|-Bdynamic|-Bsymbolic*", arg) || strings.Contains(arg, "linker=") || arg == "-e" && in.Program == "ghc" {
			in.Unknown(in.Program, "has "+in.Program+" run another program with "+arg)
		}
		for name := range strings.FieldsSeq("-o -MF -MJ -Map --MD -aux-info --dependency-file") {
			file, given := strings.CutPrefix(arg, name)
			if file == "" && i+1 < len(args) {
				file = args[i+1]
			}
			if file = strings.TrimPrefix(file, "="); given && (strings.ContainsAny(file, "./") || !trace.Known(file)) && file != in.Value("-o") {
				in.Compiles(file)
			}
		}
	}
	for _, plugin := range in.Values("--plugin") { // protoc's may be NAME=PATH
		in.Capture(plugin[strings.IndexByte(plugin, '=')+1:])
	}
	for _, source := range in.Operands {
		if file := in.Resolve(source); file != "" && in.Origin(file) != "" {
			in.Downloaded(source, in.Origin(file))
		} else if workspace.SecretName(file) || in.Has("-E") && file != "" {
			in.Outputs(in.Read(source))
		}
	}
	if listed("javac kotlinc", in.Program) {
		in.Options = parseOptions(in.Args, &Program{Valued: in.Valued + " -h -s"})
		in.writesBuild("", "-d -h -s")
	}
	in.writesBuild("-o --output", "--out-dir")
	builds(in)
}

// buildsTargets builds targets that are named after what they make, unless the name says that they do more.
func buildsTargets(in *Invocation) {
	in.Cmd = in.In(in.Value("-C"))
	for _, target := range in.leadingOperands() {
		name := target[strings.LastIndexAny(target, ":/")+1:]
		if _, _, changing := changeIn(splitWords(name)); changing || !trace.Known(target) {
			in.namedTask(name)
		}
	}
	in.Project(in.Title(), taskAction(append(slices.Clone(in.Operands), "build")))
}

func runCMake(in *Invocation) {
	switch {
	case in.Has("--install") && in.Has("--prefix"):
		in.writesBuild("", "--prefix")
	case in.Has("--install"):
		installsGlobally(in)
	case in.Has("-E") && listed("rm remove remove_directory", in.Operand(0)):
		in.Run(append([]string{"rm", "-r", "--"}, in.Operands[1:]...)...)
	case in.Has("-E") && listed("make_directory touch", in.Operand(0)):
		for _, path := range in.Operands[1:] {
			in.Touch(path)
		}
	case in.Has("-P") || in.Has("-E") && !listed("echo capabilities", in.Operand(0)):
		unknown(in)
	case in.Has("--build"):
		in.Operands, in.Trailing = slices.DeleteFunc(slices.Concat(in.Values("-t --target"), in.OperandsFrom(1)), in.isCount), 0
		buildsTargets(in)
	default:
		in.writesBuild("", "-B")
		if source := cmp.Or(in.Value("-S"), in.Operand(0)); trace.Known(source) {
			in.Cmd = in.In(source)
		}
		builds(in)
	}
}

const debuggerCommands = "-ex -iex -o -k -eval-command -init-eval-command --one-line"

// debugs lets a debugger run a program and look at it. Its other commands can run anything.
func debugs(in *Invocation) {
	const looks = "run r start bt backtrace where info frame f up down list break b breakpoint continue c next n step finish thread quit q print p x disassemble register"
	commands := in.Values(debuggerCommands)
	if len(commands) == 0 || in.Piped || in.Has("-x -ix -s -S -O -p -n -pid -command -init-command --source --attach-name --attach-pid") ||
		slices.ContainsFunc(commands, func(command string) bool {
			verb, rest, _ := strings.Cut(command, " ")
			return !listed(looks, verb) || !trace.Known(rest) || strings.ContainsAny(rest, "(`$>|;\n") || rest != "" && listed("run r start", verb) ||
				containsAny(rest, "command -C -o") || strings.HasPrefix(rest, "apply") && rest != "apply all bt" && rest != "apply all bt full"
		}) {
		unknown(in)
		return
	}
	argv := in.Operands
	if i := slices.Index(in.Args, "--args"); i >= 0 {
		argv = in.Args[i+1:]
	}
	in.Run(argv...)
}

func writesTags(in *Invocation) {
	switch file := cmp.Or(in.Value("-f -o --output"), "tags"); {
	case file == "-" || in.Has("-x"):
	case strings.HasSuffix(strings.ToLower(file), "tags"): // an index, which can be made again
		in.Touch(file)
	default:
		in.Write(file, in.Derived(""))
	}
	builds(in)
}
