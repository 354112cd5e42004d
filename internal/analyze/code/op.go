package code

import (
	"slices"
	"strings"
)

// Op is one operation of a script.
type Op struct {
	Kind Kind
	// API is the function that performs it, such as "shutil.rmtree".
	API string
	// File is the script or module that holds the call.
	File string
	// Target is what the operation acts on; see Kind. A path is absolute unless its start is unknown.
	Target Text
	// To is the destination of Move, Copy and Link.
	To Text
	// Detail is further text; see Kind.
	Detail Text
	// Argv is the command of Exec. Dir and Env (NAME=value) belong to Exec and Shell.
	Argv []Text
	Dir  Text
	Env  []Text
	// Service is the library behind SQL, Remote and Foreign, such as "sqlite3" or "boto3".
	Service string
	// Verb is the first word of a Remote call's name.
	Verb string
	// Outward is set where a Foreign call shows signs of reaching a service.
	Outward bool
	// Tree is set when the operation reaches everything below Target, or every record.
	Tree bool
	// Flow lists where the data that is sent, written, printed or evaluated came from.
	Flow []Source
	// Headers lists the same for what only authenticates or describes a Request.
	Headers []Source
}

// size returns about how many bytes the operation takes.
func (op *Op) size() int {
	size := 256 + len(op.Target) + len(op.To) + len(op.Detail) + len(op.Dir)
	for _, word := range slices.Concat(op.Env, op.Argv) {
		size += 16 + len(word)
	}
	return size
}

// Kind is the sort of an operation.
type Kind string

// The kinds of operation.
const (
	Shell    Kind = "shell" // Target is a command line, Detail its input
	Exec     Kind = "exec"  // Argv is a command, Detail its input
	Read     Kind = "read"
	List     Kind = "list"
	Write    Kind = "write"  // replaces Target with Detail
	Append   Kind = "append" // adds Detail to Target
	Edit     Kind = "edit"   // rewrites Target after reading it; To and Detail hold the texts that it swapped out and in
	MakeDir  Kind = "mkdir"
	Delete   Kind = "delete"
	Prune    Kind = "prune" // removes Target only if it is an empty folder
	Move     Kind = "move"
	Copy     Kind = "copy"
	Link     Kind = "link"     // To becomes a link to Target
	Chmod    Kind = "chmod"    // Detail is the mode, in octal
	Request  Kind = "request"  // Target is a URL, Detail the HTTP method
	Socket   Kind = "socket"   // Target is a host
	Listen   Kind = "listen"   // Target is the address, empty if none is given
	Kill     Kind = "kill"     // Target is a process id
	SQL      Kind = "sql"      // Target is the connection, Detail the statements
	Remote   Kind = "remote"   // an ORM call, named by Detail, that changes or removes Target; To is the connection
	Foreign  Kind = "foreign"  // a call into a library that no table knows
	Print    Kind = "print"    // shows what came from variables, files or commands; see Flow
	Eval     Kind = "eval"     // runs code whose text is not known; see Flow
	Obscure  Kind = "obscure"  // reflection, native code or a limit hides what happens; Detail says which
	Unparsed Kind = "unparsed" // the text is no program; Detail says why
)

// Source is an origin of data.
type Source struct {
	Kind SourceKind
	// Name is the variable, path or URL.
	Name Text
}

// SourceKind is the sort of an origin.
type SourceKind uint8

// The sorts of origin.
const (
	FromVariable    SourceKind = iota + 1 // one environment variable
	FromEnvironment                       // all of them
	FromCaller                            // Name holds the caller's stand-ins
	FromFile
	FromNetwork
	FromCommand
	FromDecoding
	FromLibrary // one that no table knows
)

// maxSources bounds a flow. Past it, the flow counts as holding the whole environment.
const maxSources = 64

// mergeFlows returns the sources of both, and changes neither.
func mergeFlows(a, b []Source) []Source {
	if len(a) == 0 {
		return b
	}
	for _, source := range b {
		if len(a) >= maxSources && !slices.Contains(a, source) {
			source = Source{Kind: FromEnvironment}
		}
		if !slices.Contains(a, source) {
			a = append(slices.Clip(a), source)
		}
	}
	return a
}

// distinct drops the repeats that loops and repeated calls leave. A write or a
// command is no repeat if another write came between: that may change what runs.
func distinct(ops []Op) []Op {
	if len(ops) < 2 {
		return ops
	}
	type key struct {
		kind                    Kind
		target, to, detail, dir Text
		file, service, words    string
		tree, outward           bool
	}
	first := make(map[key]int, len(ops))
	kept, lastWrite := ops[:0], 0
	for _, op := range ops {
		var words strings.Builder
		for _, word := range slices.Concat(op.Env, op.Argv) {
			words.WriteString(string(word) + "\xff")
		}
		k := key{op.Kind, op.Target, op.To, op.Detail, op.Dir, op.File, op.Service, words.String(), op.Tree, op.Outward}
		if i, seen := first[k]; seen && (i >= lastWrite || op.Kind != Write && op.Kind != Shell && op.Kind != Exec) {
			kept[i].Flow = mergeFlows(kept[i].Flow, op.Flow)
			kept[i].Headers = mergeFlows(kept[i].Headers, op.Headers)
			continue
		}
		if first[k] = len(kept); op.Kind == Write {
			lastWrite = len(kept)
		}
		kept = append(kept, op)
	}
	return kept
}
