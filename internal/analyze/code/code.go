// Package code lists what a script would do, without running it or touching the disk.
//
// One tokenizer and one forgiving parser turn Python and JavaScript into the same
// small syntax tree. An evaluator walks that tree with approximate values and
// looks each call up in the API tables. It takes every branch, so the list is
// what the script may do; what it cannot work out it reports as unknown.
//
// Characters from U+100000 up, in any text given to the package, are the
// caller's stand-ins for text that it does not know. They are passed through.
package code

import (
	"path"
	"strings"
)

// Language is a programming language that the package reads.
type Language uint8

// The languages. JavaScript includes TypeScript. Analyze reads only the first two, and package coarse the rest.
const (
	Python Language = iota + 1
	JavaScript
	Ruby
	Perl
	PHP
	Go
)

// LanguageOf returns the language that a file's extension stands for, or 0.
func LanguageOf(file string) Language {
	switch strings.ToLower(path.Ext(file)) {
	case ".py", ".pyw":
		return Python
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx":
		return JavaScript
	case ".rb", ".rake":
		return Ruby
	case ".pl", ".pm":
		return Perl
	case ".php":
		return PHP
	case ".go":
		return Go
	}
	return 0
}

// Script is source text and, unless it was given inline, its absolute path.
type Script struct {
	Path string
	Text string
}

// Process describes how a script is started. Paths use forward slashes.
type Process struct {
	// Dir is the working folder. Empty means unknown.
	Dir     string
	Home    string
	TempDir string
	// Args are the script's own arguments.
	Args []Text
	// Env returns a variable's value, and whether it is known to be set. dotEnv
	// says that the script has loaded a .env file by then. It may be nil.
	Env func(name string, dotEnv bool) (value string, set bool)
	// Load returns the local module that the file at from imports, if it should
	// be looked through. Only its top level and the functions that get called
	// count. A Python name is given as a path: "a/b" for a.b, "../c" for ..c.
	// A file that is included by its path is given as an absolute one. It may be nil.
	Load func(name, from string) (Script, bool)
	// Spend counts bytes that the evaluation builds, and reports whether it may go on.
	Spend func(bytes int) bool
}

// Analyze lists, in order and without repeats, the operations that running the script may perform.
func Analyze(lang Language, script Script, proc Process) []Op {
	m := newMachine(lang, proc)
	m.runMain(script)
	return distinct(m.ops)
}
