// Package sql lists what SQL text would do. It reads statements only as far as
// is needed to tell reads, additions, changes and losses apart.
package sql

import (
	"slices"
	"strings"
)

// Dialect decides how text is split into strings, comments and code.
type Dialect uint8

// The dialects. Any reads the text as each of the others, and lists all that they would do.
const (
	Any Dialect = iota
	Postgres
	MySQL
	SQLite
)

// Op is one thing that a statement does.
type Op struct {
	Kind Kind
	// Verb is the statement's own word for it, in lower case.
	Verb string
	// Noun is the sort of thing that Target is, such as "table" or "database".
	Noun   string
	Target string
	// Values are the names and values that pick out rows or columns.
	Values []string
	// Broad is set when nothing narrows the rows.
	Broad bool
}

// Kind is the sort of an operation.
type Kind uint8

// The kinds of operation.
const (
	Unknown   Kind = iota
	Read           // Target is a table, and Values are the columns
	Create         // fails if Target exists
	Add            // loses nothing
	Update         // replaces values
	Destroy        // removes rows or objects
	Grant          // changes who may do what
	Configure      // changes the server
	Kill           // ends another connection
	Shell          // Target is a command line for the client's machine
	Include        // Target is a file of statements
	ReadFile
	WriteFile
	Call // Verb is a function that is not known to only compute
	Use  // Target is the database that later statements run in
)

// Analyze lists, in order, what the statements and client commands in text would do.
func Analyze(text string, dialect Dialect) []Op {
	text = strings.TrimPrefix(text, "\ufeff")
	if dialect != Any {
		return script(text, dialect, 0)
	}
	ops := script(text, Postgres, 0)
	if !strings.ContainsAny(text, "\\#$`[") && !strings.Contains(text, "/*") && !strings.Contains(text, "--") {
		return ops
	}
	// Text in the wrong dialect is mostly unreadable, so the others add only what they do recognise.
	for _, other := range [...]Dialect{MySQL, SQLite} {
		first := ops[:min(len(ops), 64)]
		for _, op := range script(text, other, 0) {
			if op.Kind != Unknown && !slices.ContainsFunc(first, func(known Op) bool {
				return known.Kind == op.Kind && known.Target == op.Target && known.Broad == op.Broad
			}) {
				ops = append(ops, op)
			}
		}
	}
	return ops
}

// maxDepth bounds statements within statements.
const maxDepth = 16

func script(text string, dialect Dialect, depth int) []Op {
	r := reader{dialect: dialect, depth: depth}
	tokens, start := append(tokenize(text, dialect), token{symbol, ";"}), 0
	inTrigger := false
	for i, t := range tokens {
		switch {
		case t.kind == client:
			r.statement(tokens[start:i])
			r.clientCommand(t.text)
			start = i + 1
		case t.is("trigger") && i > start && tokens[start].is("create"):
			inTrigger = true
		case t.is("begin") && inTrigger: // its body is read like any other statements
			r.statement(tokens[start:i])
			start, inTrigger = i+1, false
		case t.is(";"):
			r.statement(tokens[start:i])
			start, inTrigger = i+1, false
		}
	}
	if malformed(tokens) {
		r.add(Unknown, "text that does not parse", "")
	}
	return r.ops
}

// malformed reports whether a string, comment or parenthesis is left open, or a clause is left empty.
func malformed(tokens statement) bool {
	depth := 0
	for i, t := range tokens {
		next := tokens.at(i + 1)
		switch {
		case t.kind == unclosed, depth < 0:
			return true
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case t.is("from where and or into join = , @") && !tokens.at(i-1).is(". as") && next.is("; where ,"):
			return true
		}
	}
	return depth != 0
}

type reader struct {
	dialect Dialect
	depth   int
	ops     []Op
}

func (r *reader) add(kind Kind, verb, target string) {
	r.ops = append(r.ops, Op{Kind: kind, Verb: verb, Target: target})
}

// clientCommand reads a backslash command of psql or mysql, or a dot command of sqlite3.
func (r *reader) clientCommand(line string) {
	if command, ok := strings.CutPrefix(line, `\!`); ok {
		r.add(Shell, "shell", command)
		return
	}
	end := strings.IndexAny(line+" ", " \t")
	name, argument := strings.TrimRight(strings.ToLower(line[:end]), ";+"), strings.Trim(line[end:], " \t;'\"")
	named := func(names string) bool { return token{word, name}.is(names) }
	switch {
	case strings.Contains(argument, "`") && name != "use", name == `\set` && strings.Contains(argument, ";"):
		r.add(Unknown, name, "")
	case r.dialect == MySQL && name[0] == '\\' && argument != "" && !named(`\. \u`): // a new delimiter, or more statements
		r.add(Unknown, name, "")
	case named(".shell .system system pager"):
		r.add(Shell, name, argument)
	case named(`\o \out \g \gx \w .output .once .read`) && strings.HasPrefix(argument, "|"):
		r.add(Shell, name, argument[1:])
	case named(`\i \ir \include .read source`), name == `\.` && argument != "":
		r.add(Include, name, argument)
	case named(`\o \out \g \gx \w .output .once .backup .save .clone tee`):
		if argument != "" && argument != "stdout" {
			r.add(WriteFile, name, argument[strings.LastIndexByte(argument, ' ')+1:])
		}
	case named(`\c \connect \u use`) && !strings.ContainsAny(argument, " =:"):
		r.add(Use, name, strings.Trim(argument, "`"))
	case name == `\copy`:
		r.copy(tokenize(line[1:], r.dialect), true)
	case name == ".import":
		if words := strings.Fields(argument); len(words) >= 2 && !strings.Contains(argument, "|") {
			r.add(ReadFile, name, strings.Trim(words[len(words)-2], `'"`))
			r.add(Add, "import", words[len(words)-1])
		} else {
			r.add(Unknown, name, "")
		}
	case name == ".restore":
		r.ops = append(r.ops, Op{Kind: Destroy, Verb: "restore", Noun: "database", Broad: true})
	case strings.HasPrefix(name, `\d`), named(`\ \\ \. \l \list \x \q \a \t \z \timing \pset \echo \conninfo \sf \sv \encoding \set \unset \restrict \unrestrict ` +
		`.tables .table .schema .fullschema .indexes .indices .databases .dbinfo .dump .mode .header .headers .width .separator .nullvalue .timer .timeout .print .echo .bail .changes .show .help .quit .exit`):
		r.add(Read, name, "")
	default:
		r.add(Unknown, name, "")
	}
}
