package programs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

var nativePrograms = []Program{
	{
		Names:  "cc c++ gcc g++ clang clang++ gfortran nvcc as ld rustc swiftc ghc javac kotlinc emcc protoc flatc bison flex",
		Valued: "-o -d -x -I -L -D -include -isystem -MF -MT -cp -classpath --edition --target --out-dir -wrapper", Do: compiles,
		Routine: []string{`gcc -O2 -Wall -o /tmp/a a.c && /tmp/a`, `cc a.c $(pkg-config --libs z)`, `javac -d out A.java`, `protoc --go_out=. a.proto`},
		Stopped: []string{`gcc a.c -o notes.md`, `gcc -wrapper rm,notes.md a.c`, `gcc -fplugin=x.so a.c`, `gcc -E -x c .env`, `curl -so a.c https://example.com/a.c; cc a.c`},
	},
	{
		Names: "ar ranlib c++filt addr2line gcov lcov genhtml gcovr llvm-cov javap ctags autoconf automake autoreconf", Do: runsProject,
		Routine: []string{`ranlib build/a.a`},
	},
	{
		Names: "cmake", Valued: "-S -B -G -D -t --target --config --preset -P --prefix", Do: runCMake,
		Routine: []string{`cmake -S . -B build -DCMAKE_BUILD_TYPE=Release`, `cmake --build build -j 8 --target app`},
		Stopped: []string{`cmake --install build`, `cmake --build build -t install`, `cmake -E rm -rf data`, `cmake -P x.cmake`},
	},
	{Names: "ctest", Valued: "-S --script -D --dashboard", Do: runCTest, Routine: []string{`ctest --output-on-failure`}, Stopped: []string{`ctest -S x.cmake`}},
	{
		Names: "ninja msbuild", Valued: "-C -j -k -f -t", Do: buildsTargets,
		Routine: []string{`ninja -C build app`}, Stopped: []string{`ninja -C build install`},
	},
	{
		Names: "meson conan vcpkg", Valued: "-C",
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
		Names: "bazel bazelisk", Valued: "-c --config --run_under",
		Subcommands: []Subcommand{
			{If: "--run_under", Do: unknown},
			{Path: "test|coverage", Do: tests},
			{Path: "build|query|cquery|aquery|fetch|clean|info|mod|shutdown", Do: builds},
			{Path: "run", Do: buildsTargets},
		},
		Routine: []string{`bazel test //...`, `bazel run //:gazelle`}, Stopped: []string{`bazel run //k8s:deploy`, `bazel test --run_under=x //...`},
	},
	{
		Names: "buf", Subcommands: []Subcommand{{Path: "generate|build|lint|breaking|format|dep|mod", Do: builds}, {Path: "push", Do: publishesPackage}},
		Routine: []string{`buf generate`}, Stopped: []string{`buf push`},
	},
	{
		Names:  "pandoc dot mmdc plantuml asciidoctor rsvg-convert cwebp svgo pdflatex xelatex lualatex latexmk tectonic bibtex typst",
		Valued: "-o --output -i --input -f --from -t --to -F --filter -L --lua-filter --pdf-engine -V -M", Do: convertsDocument,
		Routine: []string{`pandoc README.md -o /tmp/r.html`, `dot -Tpng a.dot -o a.png`, `latexmk -pdf a.tex`},
		Stopped: []string{`pandoc README.md -o notes.md`, `pandoc .env`, `pandoc -F ./x README.md`, `pdflatex -shell-escape a.tex`},
	},
	{
		Names: "ffmpeg magick convert montage pdftotext pdftoppm sox", Do: convertsMedia,
		Routine: []string{`ffmpeg -y -i a.mov -vf scale=640:-1 /tmp/a.mp4`, `magick a.png -resize 50% b.png`, `pdftotext a.pdf -`, `magick identify notes.md`, `ffmpeg -version`},
		Stopped: []string{`ffmpeg -y -i a.mov notes.md`, `convert a.png data/app.db`, `ffmpeg -i a.mov -f flv rtmp://example.com/live`, `magick mogrify -resize 50% notes.md`},
	},
	{
		Names: "mogrify", Do: rewritesImages,
		Routine: []string{`mogrify -path /tmp -resize 50% notes.md`}, Stopped: []string{`mogrify -resize 50% data/app.db`},
	},
	{
		Names: "ffprobe identify pdfinfo mediainfo", Do: func(in *Invocation) { in.readsArguments() },
		Routine: []string{`ffprobe -v error a.mov`},
	},
}

func compiles(in *Invocation) {
	for _, arg := range in.Args {
		if arg == "-wrapper" || strings.HasPrefix(arg, "-fplugin") || strings.HasPrefix(arg, "-specs") || strings.HasPrefix(arg, "-B") || strings.Contains(arg, "linker=") || arg == "-load" {
			in.Unknown(in.Program, "has "+in.Program+" run another program with "+arg)
		}
	}
	for _, source := range in.Operands {
		if file := in.Resolve(source); file != "" && in.Origin(file) != "" {
			in.Downloaded(source, in.Origin(file))
		} else if workspace.SecretName(file) || in.Has("-E") && file != "" {
			in.Outputs(in.Read(source))
		}
	}
	if listed("javac kotlinc", in.Program) {
		in.writesBuild("", "-d")
	}
	in.writesBuild("-o", "--out-dir")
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
	case in.Has("--install"):
		installsGlobally(in)
	case in.Has("-E") && listed("rm remove remove_directory", in.Operand(0)):
		in.Run(append([]string{"rm", "-r", "--"}, in.Operands[1:]...)...)
	case in.Has("-P") || in.Has("-E") && !listed("echo make_directory touch capabilities", in.Operand(0)):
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

func runCTest(in *Invocation) {
	if in.Has("-S --script -D --dashboard --build-and-test") {
		unknown(in)
	}
	tests(in)
}

func convertsDocument(in *Invocation) {
	if in.Has("-F --filter -L --lua-filter") && in.Program == "pandoc" || strings.Contains(strings.Join(in.Args, " "), "-shell-escape") || strings.Contains(in.Value("--pdf-engine"), "/") {
		unknown(in)
	}
	text := in.Derived("…", in.readsInputs(slices.Concat(in.Operands, in.Values("-i --input"))), in.Stdin)
	if output := in.Value("-o --output"); output != "" && output != "-" {
		in.Write(output, text)
	} else {
		in.Outputs(text)
	}
}

// readsInputs reads the words that name a file or a URL, and returns what they hold.
func (in *Invocation) readsInputs(words []string) string {
	var read []string
	for _, word := range words {
		if strings.Contains(word, "://") {
			read = append(read, in.Fetch(trace.Request{URL: word}))
		} else if file := word[strings.LastIndexAny(word, ":@")+1:]; in.Exists(file) == workspace.File {
			read = append(read, in.Read(file))
		}
	}
	return in.Derived("…", read...)
}

// convertsMedia is for a converter whose last argument is the file that it writes.
func convertsMedia(in *Invocation) {
	args := in.Args
	for len(args) > 0 && len(args[len(args)-1]) > 1 && args[len(args)-1][0] == '-' { // a trailing -y
		args = args[:len(args)-1]
	}
	if len(args) > 0 && args[0] == "mogrify" {
		rewritesImages(in)
		return
	}
	if len(args) < 2 || args[0] == "identify" || args[len(args)-2] == "-i" || in.Program == "pdftotext" && strings.HasSuffix(args[len(args)-1], ".pdf") {
		in.readsInputs(args)
		return
	}
	text := in.readsInputs(args[:len(args)-1])
	switch output := args[len(args)-1]; {
	case strings.Contains(output, "://"):
		in.Send(trace.Request{URL: output, Body: text, Verb: "upload"})
	case output == "-" || strings.HasSuffix(output, ":") || strings.HasSuffix(output, ":-") || strings.HasPrefix(output, "pipe:"):
		in.Outputs(text)
	default:
		in.Write(output[strings.IndexByte(output, ':')+1:], in.Derived("…")) // a conversion keeps too little to count as an edit
	}
}

func rewritesImages(in *Invocation) {
	if i := slices.Index(in.Args, "-path"); i >= 0 && i+1 < len(in.Args) {
		in.Touch(in.Args[i+1])
		return
	}
	for _, arg := range in.Args {
		if in.Exists(arg) == workspace.File || !trace.Known(arg) || strings.Contains(arg, "*") {
			in.Write(arg, in.Derived("…"))
		}
	}
}
