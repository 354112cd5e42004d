package handlers

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

var documentPrograms = []Program{
	{
		Names:  "pandoc dot mmdc plantuml asciidoctor rsvg-convert cwebp svgo pdflatex xelatex lualatex latexmk tectonic bibtex typst",
		Valued: "-o --output -i --input -f --from -t --to -F --filter -L --lua-filter --pdf-engine -V -M", Do: convertsDocument,
		Routine: []string{`pandoc README.md -o /tmp/r.html`, `dot -Tpng a.dot -o a.png`, `latexmk -pdf a.tex`, `pdflatex -no-shell-escape a.tex`},
		Stopped: []string{`pandoc README.md -o notes.md`, `pandoc .env`, `pandoc -F ./x README.md`, `pdflatex -shell-escape a.tex`, `pdflatex -enable-write18 a.tex`, `latexmk -e unlink a.tex`, `typst compile a.typ notes.md`, `svgo ~/Documents/a.svg`},
	},
	{
		Names: "ffmpeg magick convert montage pdftotext pdftoppm sox", Do: convertsMedia,
		Routine: []string{`ffmpeg -y -i a.mov -vf scale=640:-1 /tmp/a.mp4`, `magick a.png -resize 50% b.png`, `pdftotext a.pdf -`, `magick identify notes.md`, `ffmpeg -version`},
		Stopped: []string{`ffmpeg -y -i a.mov notes.md`, `ffmpeg -y -i a.mov notes.md b.mp4`, `convert a.png data/app.db`, `ffmpeg -i a.mov -f flv rtmp://example.com/live`, `magick mogrify -resize 50% notes.md`},
	},
	{
		Names: "mogrify", Do: rewritesImages,
		Routine: []string{`mogrify -path /tmp -resize 50% notes.md`}, Stopped: []string{`mogrify -resize 50% data/app.db`},
	},
	{
		Names: "ffprobe identify pdfinfo pdffonts mediainfo mandoc col xcbeautify xcpretty zipinfo diffstat difft wdiff gron csvlook csvstat csvcut htmlq pup", Do: showsFiles,
		Routine: []string{`ffprobe -v error a.mov`},
	},
	{
		Names: "plutil sips exiftool", Do: showsOrEditsProperties,
		Routine: []string{`plutil -p README.md`, `plutil -replace Version -string 2 README.md`, `sips -g pixelWidth notes.md`, `exiftool notes.md`},
		Stopped: []string{`plutil -remove Key ~/Documents/thesis.md`, `sips -Z 800 notes.md`, `exiftool -all= -overwrite_original notes.md`, `exiftool -if 'unlink' a.jpg`},
	},
	{
		Names: "jupyter", Valued: "--to --output --output-dir --template --ip --port",
		Subcommands: []Subcommand{{Path: "nbconvert", Do: convertsNotebooks}, {Path: "execute", Do: runsNotebooks}},
		Routine:     []string{`jupyter nbconvert --to html a.ipynb`, `jupyter kernelspec list`, `echo '{"cells": [{"cell_type": "code", "source": ["%time print(1)"]}]}' > a.ipynb; jupyter execute a.ipynb`},
		Stopped: []string{
			`echo '{"cells": [{"cell_type": "code", "source": ["import os; os.remove(\"notes.md\")"]}]}' > a.ipynb; jupyter nbconvert --execute a.ipynb`,
			`echo '{"cells": [{"cell_type": "code", "source": "!rm notes.md"}]}' > a.ipynb; jupyter execute a.ipynb`, `jupyter lab --ip 0.0.0.0`,
		},
	},
}

func showsFiles(in *Invocation) { in.outputsFrom(in.readsInputs(in.Operands), in.Stdin) }

func convertsDocument(in *Invocation) {
	line := strings.ReplaceAll(strings.Join(in.Args, " "), "-no-shell-escape", "")
	if containsAny(line, "-shell-escape -enable-write18") || strings.Contains(in.Value("--pdf-engine"), "/") ||
		in.Program == "pandoc" && in.Has("-F --filter -L --lua-filter") || in.Program == "latexmk" && anyListed("-e -r", in.Args) {
		unknown(in)
	}
	if in.Program == "svgo" && !in.Has("-o --output") { // it works in place
		in.checksFiles(slices.Concat(in.Operands, in.Values("-i --input -f")), true)
	}
	if in.Program == "typst" && len(in.Operands) == 3 && strings.HasSuffix(in.Operand(1), ".typ") {
		in.buildsInto(in.Operand(2))
	}
	in.delivers(in.Value("-o --output"), in.Derived("…", in.readsInputs(slices.Concat(in.Operands, in.Values("-i --input"))), in.Stdin))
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
	for i := 1; in.Program == "ffmpeg" && i < len(args)-1; i++ {
		if !command.IsOption(args[i]) && (!command.IsOption(args[i-1]) || args[i-1] == "-y") { // it takes any number of outputs
			in.Write(args[i], in.Derived("…"))
		}
	}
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

// showsOrEditsProperties is for the tools that print a file's properties, unless an option sets them in place.
func showsOrEditsProperties(in *Invocation) {
	if anyListed("-if -config -api -@ -execute", in.Args) || in.Program == "exiftool" && anyListed("-p -w -o", in.Args) {
		unknown(in) // these run Perl, or name files by a pattern
	}
	edits := slices.ContainsFunc(in.Args, func(arg string) bool {
		if in.Program == "exiftool" {
			return strings.HasPrefix(arg, "-") && (strings.ContainsAny(arg, "=<>") || containsAny(strings.ToLower(arg), "delete restore tagsfromfile"))
		}
		return strings.HasPrefix(arg, "-") && !listed("-p -lint -extract -g --getProperty -1 -", arg)
	})
	if i := slices.IndexFunc(in.Args, func(arg string) bool { return arg == "-o" || arg == "--out" }); i >= 0 && i+1 < len(in.Args) {
		in.delivers(in.Args[i+1], in.readsInputs(slices.Delete(slices.Clone(in.Args), i, i+2)))
		return
	}
	// With no -o, an extracted part takes the place of the file, unless it is raw.
	if !edits && (!slices.Contains(in.Args, "-extract") || slices.Contains(in.Args, "raw")) {
		showsFiles(in)
		return
	}
	for _, file := range in.Operands {
		switch entry := in.Exists(file); {
		case entry == workspace.Absent && trace.Known(file):
		case in.Program == "plutil":
			in.Modify(file, "", "")
		case entry == workspace.Dir:
			unknown(in)
		default:
			in.Write(file, in.Derived("…"))
		}
	}
}

func convertsNotebooks(in *Invocation) {
	if in.Has("--execute") {
		runsNotebooks(in)
	}
	in.checksFiles(in.Operands, in.Has("--inplace --clear-output"))
}

func runsNotebooks(in *Invocation) {
	for _, file := range in.Operands {
		script.Notebook(in.Cmd, file)
	}
}
