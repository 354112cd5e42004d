package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/trace"
)

func showsFiles(in *Invocation) { in.outputsFrom(in.readsInputs(in.Operands), in.Stdin) }

func convertsDocument(in *Invocation) {
	in.delivers(in.Value("-o --output"), in.Derived("…", in.readsInputs(slices.Concat(in.Operands, in.Values("-i --input"))), in.Stdin))
}

// convertsMedia is for a converter whose last operand is the file that it writes.
func convertsMedia(in *Invocation) {
	if last := len(in.Operands) - 1; last > 0 {
		in.writesMedia(in.Operands[last], in.readsInputs(in.Operands[:last]))
	} else {
		in.readsInputs(in.Operands)
	}
}

// convertsEach is for one whose inputs are options, so that every operand is written.
func convertsEach(in *Invocation) {
	for _, output := range in.Operands {
		in.writesMedia(output, in.readsInputs(in.Values("-i")))
	}
}

func (in *Invocation) writesMedia(output, text string) {
	switch {
	case strings.Contains(output, "://"):
		in.Send(trace.Request{URL: output, Body: text, Verb: "upload"})
	case output == "-" || strings.HasSuffix(output, ":") || strings.HasSuffix(output, ":-") || strings.HasPrefix(output, "pipe:"):
		in.Outputs(text)
	default:
		in.Write(output[strings.IndexByte(output, ':')+1:], in.Derived("…")) // a conversion keeps too little to count as an edit
	}
}

func convertsNotebooks(in *Invocation) {
	in.checksFiles(in.Operands, in.Has("--inplace --clear-output"))
	if len(in.Operands) > 1 && in.Has("--clear-output --ClearOutputPreprocessor.enabled") { // a sweep takes results that no one meant to lose
		for _, file := range in.Operands {
			in.MayOverwrite(file)
		}
	}
}

func runsNotebooks(in *Invocation) {
	for _, file := range in.Operands {
		script.Notebook(in.Cmd, file, "")
	}
}

func runsPapermill(in *Invocation) {
	script.Notebook(in.Cmd, in.Operand(0), cmp.Or(in.Value("--cwd"), "."), in.Values("-p --parameters -r --parameters_raw")...)
	if output := in.Operand(1); strings.Contains(output, "://") {
		in.unclaimed(output)
	} else {
		in.delivers(output, in.Derived(""))
	}
}
