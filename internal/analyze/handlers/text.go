package handlers

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

func looksUpNames(in *Invocation) {
	if strings.Contains(strings.Join(in.Operands, " "), "=") { // zsh's hash name=path
		unknown(in)
	}
}

func concatenates(in *Invocation) {
	if text := in.shownInput(in.Operands, nil); len(in.Given) == 0 {
		in.Outputs(text)
	} else {
		in.outputsFrom(text)
	}
}

func selectsLines(in *Invocation) {
	in.outputsPartOf(in.shownInput(slices.DeleteFunc(slices.Clone(in.Operands), func(arg string) bool { return strings.HasPrefix(arg, "+") }), nil))
}

// translates is tr. A listing with other separators is still one.
func translates(in *Invocation) {
	if strings.Trim(strings.Join(in.Operands, ""), `\n0r `) == "" {
		in.outputsPartOf(in.Stdin)
	}
}

// transforms prints its files. An operand may be an option's value, which leaves the input to be read.
func transforms(in *Invocation) { in.outputsFrom(in.shownInput(in.Operands, nil), in.Stdin) }

// compares is transforms for a program that, given folders, prints their files.
func compares(in *Invocation) {
	in.outputsFrom(in.shownInput(append(in.Values("--from-file --to-file"), in.Operands...), &effect.Tree{}), in.Stdin)
}

// converts is transforms for a program that may write its result to a file.
func converts(in *Invocation) {
	in.delivers(in.Value("-o --output"), in.Derived("$("+in.Program+" …)", in.shownInput(in.Operands, nil), in.Stdin))
}

// listsLibraries is ldd, which may run the loader that a file names.
func listsLibraries(in *Invocation) {
	for _, file := range in.Operands {
		if root, _ := in.Extent(file); root != "" && in.Origin(root) != "" {
			in.Downloaded(file, in.Origin(root))
		}
	}
	transforms(in)
}

// pages is for a pager, which obeys the keys after a "+".
func pages(in *Invocation) {
	if slices.ContainsFunc(in.Operands, func(arg string) bool {
		return strings.HasPrefix(arg, "+") && !listed("+ +G +F", strings.TrimRight(arg, "0123456789"))
	}) {
		unknown(in)
	}
	transforms(in)
}

func measures(in *Invocation) {
	in.input(in.Operands, nil)
	outputsNumber(in)
}

// filtersInto is for a filter whose operands are its input and then its output.
func filtersInto(in *Invocation) {
	switch text := in.shownInput(in.Operands[:min(1, len(in.Operands))], nil); {
	case len(in.Operands) > 2:
		in.unclaimed(in.Operand(2))
	case len(in.Operands) == 2:
		in.delivers(in.Operand(1), in.Derived("", text))
	default:
		in.outputsPartOf(text)
	}
}

func cuts(in *Invocation) {
	text := in.shownInput(in.Operands, nil)
	if in.Value("-d --delimiter") == "=" && in.Value("-f --fields") == "1" && !in.Has("--complement") {
		text = in.namesOnly(text)
	}
	in.outputsFrom(text)
}

func runJq(in *Invocation) {
	filter, files := in.Operand(0), in.OperandsFrom(1)
	carried := in.variablesIn(filter)
	if in.Has("-f --from-file") {
		carried = append(carried, in.Read(filter))
	}
	for _, given := range in.Given {
		if listed("--slurpfile --rawfile", given.Name) {
			given.Second = in.Read(given.Second)
		}
		carried = append(carried, given.Second)
	}
	if !in.Has("-i --inplace --in-place") {
		in.outputsFrom(append(carried, in.input(files, nil))...)
		return
	}
	for _, file := range files {
		in.Modify(file, "", filter+strings.Join(carried, " "))
	}
}

func runYq(in *Invocation) {
	if listed("e eval ea eval-all", in.Operand(0)) {
		in.Operands = in.Operands[1:]
	}
	if containsAny(in.Operand(0), "load( load_ system(") { // these open the files, or run the commands, that an expression names
		unknown(in)
	}
	if len(in.Operands) == 1 && !in.Piped && !in.Has("-n --null-input") {
		in.Operands = []string{".", in.Operand(0)}
	}
	runJq(in)
}

// replacesText is sd, which edits in place the files that it is given.
func replacesText(in *Invocation) {
	if files := in.OperandsFrom(2); len(files) == 0 || in.Has("-p --preview") {
		in.Outputs(in.filtered(in.shownInput(files, nil), nil, in.Operand(0), in.Operand(1)))
	} else {
		in.rewrites(files, in.Operand(0), in.Operand(1))
	}
}

func rewritesCode(in *Invocation) {
	in.rewrites(orHere(in.Operands), in.Value("-p --pattern"), in.Value("-r --rewrite"))
}

// rewrites records an edit to files, and to any of the source files in folders.
func (in *Invocation) rewrites(paths []string, removed, added string) {
	for _, path := range paths {
		if in.Exists(path) == workspace.Dir {
			path = in.Listing(path, path, &effect.Tree{SkipHidden: true, SkipIgnored: true})
		}
		in.Modify(path, removed, added)
	}
}

// variablesIn returns the values that a filter of jq or yq takes from the environment.
func (in *Invocation) variablesIn(filter string) (values []string) {
	if !containsAny(filter, "env ENV") {
		return nil
	}
	filter = strings.NewReplacer("env:", "", "strenv(", "env.", "env(", "env.").Replace(filter) // "env:" is an object's key
	for word := range strings.FieldsFuncSeq(filter, func(r rune) bool { return strings.ContainsRune(" \n|()[]{},+:=;", r) }) {
		if object, name, one := strings.Cut(word, "."); listed("env $ENV", object) && one {
			values = append(values, in.Env(name))
		} else if listed("env $ENV", object) {
			values = append(values, in.Secret(wholeEnvironment))
		}
	}
	return values
}
