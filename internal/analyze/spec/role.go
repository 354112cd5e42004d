package spec

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/wordlist"
)

// Role is what an argument is for.
type Role string

// The roles.
const (
	Switch    Role = "switch"    // takes no value, and changes nothing that matters
	DryRun    Role = "dry-run"   // a switch that makes the command only report
	Rest      Role = "rest"      // a switch after which every argument is an operand, as after "--"
	Text      Role = "text"      // a value that is neither opened nor run
	Pair      Role = "pair"      // two such values
	Reads     Role = "reads"     // a file whose contents may be shown
	Keys      Role = "keys"      // a file that is used and never shown
	Writes    Role = "writes"    // a file that is replaced
	Fills     Role = "fills"     // a folder, log or cache that is added to
	Runs      Role = "runs"      // a command line
	Place     Role = "place"     // the host, account or environment that is meant
	Folder    Role = "folder"    // the folder to work in
	Listens   Role = "listens"   // an address that accepts connections
	Loads     Role = "loads"     // a file of settings or a plug-in, which may be code
	Empties   Role = "empties"   // a folder that is emptied first
	Reports   Role = "reports"   // formats, each with a file to write after any ":" or "="
	Variables Role = "variables" // a file of variables for whatever is run
	Property  Role = "property"  // a build's NAME=VALUE, which is judged by its name
	// Interpreter is a version or a path of the interpreter that a tool starts.
	Interpreter Role = "interpreter"
	// Unknown is never routine. It is for the exceptions to a pattern, and for options whose value must be skipped.
	Unknown Role = "unknown"
	// None is the role of operands where there should be none.
	None Role = "none"
)

// Options lists a command's options by role. Besides plain names a list may hold:
//
//	--[no-]color   both spellings
//	-i?            an option whose value, if any, is joined to it
//	--host??       one whose value may also be the next argument, unless that is an option
//	-I*            with one dash, that prefix; the rest is the value, unless it is a switch
//	--*-id         with two, a pattern for names
//	-#             a number, as in head -5
type Options struct {
	Switch      string `toml:"switch"`
	DryRun      string `toml:"dry-run"`
	Rest        string `toml:"rest"`
	Text        string `toml:"text"`
	Pair        string `toml:"pair"`
	Reads       string `toml:"reads"`
	Keys        string `toml:"keys"`
	Writes      string `toml:"writes"`
	Fills       string `toml:"fills"`
	Runs        string `toml:"runs"`
	Place       string `toml:"place"`
	Folder      string `toml:"folder"`
	Listens     string `toml:"listens"`
	Loads       string `toml:"loads"`
	Empties     string `toml:"empties"`
	Reports     string `toml:"reports"`
	Variables   string `toml:"variables"`
	Property    string `toml:"property"`
	Interpreter string `toml:"interpreter"`
	Unknown     string `toml:"unknown"`
}

// List is the options that have one role.
type List struct {
	Role  Role
	Names *string
}

// Lists returns the lists with the graver roles first, so that those win if two patterns match.
func (o *Options) Lists() [20]List {
	return [...]List{
		{Unknown, &o.Unknown}, {Runs, &o.Runs}, {Empties, &o.Empties}, {Loads, &o.Loads}, {Property, &o.Property}, {Reports, &o.Reports},
		{Interpreter, &o.Interpreter}, {Variables, &o.Variables}, {Writes, &o.Writes}, {Fills, &o.Fills}, {Listens, &o.Listens}, {Folder, &o.Folder},
		{Place, &o.Place}, {Keys, &o.Keys}, {Reads, &o.Reads}, {Rest, &o.Rest}, {Pair, &o.Pair}, {Text, &o.Text}, {DryRun, &o.DryRun}, {Switch, &o.Switch},
	}
}

// TakesValue reports whether an option with the role is followed by a value.
func (r Role) TakesValue() bool { return r != "" && r != Switch && r != DryRun && r != Rest }

// Arity says where an option that takes a value finds it.
type Arity int

// The arities, by how many question marks follow the option's name.
const (
	Required Arity = iota
	Joined
	Optional
)

// Named returns the role of the option that is listed by this very name, or "".
func (o *Options) Named(name string) (Role, Arity) {
	for _, list := range o.Lists() {
		switch {
		case !strings.Contains(*list.Names, name):
		case wordlist.Has(*list.Names, name, ' '):
			return list.Role, Required
		case wordlist.Has(*list.Names, name+"?", ' '):
			return list.Role, Joined
		case wordlist.Has(*list.Names, name+"??", ' '):
			return list.Role, Optional
		}
	}
	return "", Required
}

// Matching returns the longest pattern that an option matches, and its role.
func (o *Options) Matching(name string) (pattern string, role Role) {
	for _, list := range o.Lists() {
		if !strings.Contains(*list.Names, "*") {
			continue
		}
		for candidate := range strings.FieldsSeq(*list.Names) {
			if len(candidate) > len(pattern) && Matches(candidate, name) {
				pattern, role = candidate, list.Role
			}
		}
	}
	return pattern, role
}

// Starting returns the first listed option that the prefix is short for, or "".
func (o *Options) Starting(prefix string) string {
	for _, list := range o.Lists() {
		for name := range strings.FieldsSeq(*list.Names) {
			if strings.HasPrefix(name, prefix) && !strings.Contains(name, "*") {
				return strings.TrimRight(name, "?")
			}
		}
	}
	return ""
}

// Matches reports whether word is the pattern with some text in place of its "*".
func Matches(pattern, word string) bool {
	prefix, suffix, isPattern := strings.Cut(pattern, "*")
	rest, starts := strings.CutPrefix(word, prefix)
	return isPattern && starts && strings.HasSuffix(rest, suffix)
}

// Fits reports whether a value is one of the patterns, in which each "*" stands for any text.
func Fits(patterns, value string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool { return wordlist.Fits(pattern, value) })
}

// Chooses reports whether word is among the alternatives of one word of a subcommand's name.
func Chooses(alternatives, word string) bool {
	if wordlist.Has(alternatives, word, '|') {
		return true
	}
	if !strings.Contains(alternatives, "*") {
		return false
	}
	for pattern := range strings.SplitSeq(alternatives, "|") {
		if Matches(pattern, word) {
			return true
		}
	}
	return false
}
